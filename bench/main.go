// Command bench measures whole runs of bin/awx-krm beside helm, and prints the table in docs/performance.md.
package main

import (
	"errors"
	"fmt"
	"log"
	"os"
	"runtime"
)

const binary = "bin/awx-krm"

// row is one line of the table. Its figure must not be above the target.
type row struct {
	what, measured string
	figure, target float64
}

func main() {
	log.SetFlags(0)
	if err := run(); err != nil {
		log.Fatal(err)
	}
}

func run() (err error) {
	dir, err := os.MkdirTemp("", "awx-krm-bench")
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, os.RemoveAll(dir)) }()

	b := bench{dir: dir}
	b.againstHelm("One AWX", 1, 41, 0.3)
	b.againstHelm("200 AWXs", 200, 3, 0.75)
	peak := b.growth("1,000 AWXs against 100", instances, 100)
	b.rows = append(b.rows, row{"1,000 AWXs, peak memory in MiB", "", peak, 400})
	b.growth("20,000 other objects against 2,000", otherObjects, 2000)
	b.growth("20,000 `extra_settings` against 2,000", extraSettings, 2000)
	if b.err != nil {
		return b.err
	}

	fmt.Printf("%s/%s, %d cores, %s\n\n", runtime.GOOS, runtime.GOARCH, runtime.NumCPU(), runtime.Version())
	fmt.Println("| Case | Median times | Result | At most |\n| --- | --- | --- | --- |")
	for _, r := range b.rows {
		fmt.Printf("| %s | %s | %.3g | %g |\n", r.what, r.measured, r.figure, r.target)
		if r.figure > r.target {
			err = errors.Join(err, fmt.Errorf("missed the target: %s", r.what))
		}
	}
	return err
}

// bench collects rows. After its first error it does nothing more.
type bench struct {
	dir  string
	rows []row
	err  error
}

func (b *bench) againstHelm(what string, count, rounds int, target float64) {
	render := b.render(instances(count))
	samples := b.sideBySide(rounds, render, []string{"helm", "template", b.chartOf(render)})
	ours, helm := samples[0], samples[1]
	b.rows = append(b.rows, row{what + " against `helm template`", fmt.Sprintf("%s against %s", ours, helm), ours.over(helm), target})
}

// growth compares an input with one ten times its size, and returns the larger's peak memory in MiB.
func (b *bench) growth(what string, input func(count int) string, count int) float64 {
	samples := b.sideBySide(3, b.render(input(10*count)), b.render(input(count)))
	large, small := samples[0], samples[1]
	b.rows = append(b.rows, row{what, fmt.Sprintf("%s against %s", large, small), large.over(small), 11})
	return large.peakMiB()
}
