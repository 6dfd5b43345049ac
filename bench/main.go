// Command bench measures whole runs of bin/awx-krm beside helm and kustomize, and prints the table in docs/reference/performance.md.
package main

import (
	"fmt"
	"log"
	"os"
	"path/filepath"
	"runtime"
)

const binary = "bin/awx-krm"

type bench struct {
	// dir holds the inputs. It stays if a command fails, so that this can be run again by hand.
	dir    string
	missed []string
}

func main() {
	log.SetFlags(0)
	dir, err := os.MkdirTemp("", "awx-krm-bench")
	check(err)
	b := bench{dir: dir}

	fmt.Printf("%s/%s, %d cores, %s\n\n", runtime.GOOS, runtime.GOARCH, runtime.NumCPU(), runtime.Version())
	fmt.Println("| Case | Measured | Result | At most |\n| --- | --- | --- | --- |")
	// These come first: on Linux a child's peak memory is at least ours, which the large chart raises.
	b.functionAgainstRender("5,000 other objects", otherObjects(5000))
	b.functionAgainstRender("20,000 other objects", otherObjects(20000))
	b.functionAgainstRender("100 AWXs", instances(100))
	b.againstHelm("One AWX", 1, 41, 0.25)
	b.againstHelm("200 AWXs", 200, 3, 0.75)
	peak := b.growth("1,000 AWXs against 100", instances, 100)
	b.row("1,000 AWXs, peak memory in MiB", "", peak, 400)
	b.growth("20,000 other objects against 2,000", otherObjects, 2000)
	b.growth("20,000 `extra_settings` against 2,000", extraSettings, 2000)
	b.buildAgainstKustomize("One AWX and 200 other objects", otherObjects(200))
	b.diffs()

	check(os.RemoveAll(dir))
	if b.missed != nil {
		log.Fatalf("missed the target: %q", b.missed)
	}
}

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}

// row prints one line of the table. Its figure must not be above the target.
func (b *bench) row(what, measured string, figure, target float64) {
	fmt.Printf("| %s | %s | %.3g | %g |\n", what, measured, figure, target)
	if figure > target {
		b.missed = append(b.missed, what)
	}
}

// compareTimes prints a row for the first sample's time over the second's.
func (b *bench) compareTimes(what string, samples []sample, target float64) {
	first, second := samples[0].medianMilliseconds(), samples[1].medianMilliseconds()
	b.row(what, fmt.Sprintf("%.0f ms against %.0f ms", first, second), first/second, target)
}

func (b *bench) againstHelm(what string, count, rounds int, target float64) {
	render := b.render(instances(count))
	samples := sideBySide(rounds, render, command{args: []string{"helm", "template", b.chartOf(render)}})
	b.compareTimes(what+" against `helm template`", samples, target)
}

func (b *bench) functionAgainstRender(what, documents string) {
	samples := sideBySide(5, b.function(documents), b.render(documents))
	what += ", the function against `render`"
	b.compareTimes(what, samples, 2)
	function, render := samples[0].peakMiB, samples[1].peakMiB
	b.row(what+", peak memory", fmt.Sprintf("%.0f MiB against %.0f MiB", function, render), function/render, 2)
}

// buildAgainstKustomize runs the kustomize that go.mod pins, which is the one within build.
func (b *bench) buildAgainstKustomize(what, documents string) {
	kustomize, dir := filepath.Join(b.dir, "kustomize"), b.kustomizationOf(documents)
	command{args: []string{"go", "build", "-o", kustomize, "sigs.k8s.io/kustomize/kustomize/v5"}}.run(nil)
	samples := sideBySide(11,
		command{args: []string{binary, "build", dir}},
		command{args: []string{kustomize, "build", "--enable-alpha-plugins", "--enable-exec", dir}})
	b.compareTimes(what+", `build` against `kustomize build`", samples, 1)
}

// growth compares an input with one ten times its size, and returns the larger's peak memory in MiB.
func (b *bench) growth(what string, input func(count int) string, count int) float64 {
	samples := sideBySide(3, b.render(input(10*count)), b.render(input(count)))
	b.compareTimes(what, samples, 11)
	return samples[0].peakMiB
}
