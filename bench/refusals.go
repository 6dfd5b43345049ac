package main

import (
	"bufio"
	"bytes"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"
)

const jsonService = `{
  "apiVersion": "v1",
  "kind": "Service",
  "metadata": {"name": "other-%[1]d", "labels": {"app": "other-%[1]d"}},
  "spec": {"ports": [{"name": "http", "port": 80, "targetPort": 8080}]}
}
`

// The refusals say these.
const tooLarge, tooDeep, tooManyAliases = "is larger than the limit", "nest deeper than the limit", "expand beyond the limit"

// refusals reports the worst of inputs that are beyond a limit, each with its fault at the very end.
func (b *bench) refusals() {
	documents, objects, keys := otherObjects(1000), repeated(jsonService, 1000), repeated("  key-%d: an ordinary value\n", 1000)
	items := strings.ReplaceAll(strings.ReplaceAll("\n"+documents, "\n", "\n  "), "\n  ---\n  ", "\n- ")
	deep := strings.Repeat("[", 200) + strings.Repeat("]", 200)
	aliases := "a0: &a0 x\n"
	for i := range 30 {
		aliases += fmt.Sprintf("a%d: &a%[1]d [*a%[2]d, *a%[2]d]\n", i+1, i)
	}
	runaway := fmt.Sprintf("  node_selector: %q\n", aliases)
	longInstances := repeated(awx+"  extra_settings:\n"+repeated("  - {setting: SETTING_%d, value: some text}\n", 250), 1000)
	const (
		size    = 127
		list    = "apiVersion: v1\nkind: List\nlabels: &shared {a: b}\nitems:"
		sharing = "\n- apiVersion: awx.ansible.com/v1beta1\n  kind: AWX\n  metadata: {name: a, labels: *shared}\n  spec:\n  "
	)
	folder, kustomization, resources := b.newFolder(), b.newFolder(), "resources:\n"
	for i, part := range megabytes(size, "", documents, aliases) {
		name := fmt.Sprintf("%04d.yaml", i)
		b.write(filepath.Join(folder, name), part)
		b.write(filepath.Join(kustomization, name), part)
		resources += "- " + name + "\n"
	}
	b.write(filepath.Join(kustomization, "kustomization.yaml"), resources)
	resourceList := b.save(megabytes(size, "kind: ResourceList\nitems:", items, "\n- "+deep)...)

	var seconds, peak float64
	for _, s := range []sample{
		b.refused(tooLarge, os.DevNull, b.render(megabytes(150, "", documents, "")...)),
		b.refused(tooManyAliases, os.DevNull, b.render(megabytes(size, "", documents, "---\n"+aliases)...)),
		b.refused(tooDeep, os.DevNull, b.render(megabytes(size, "data:\n", keys, "a: "+deep)...)),
		b.refused(tooDeep, os.DevNull, b.render(megabytes(size, "", shuffled("?\n", "a:\n", "a: b\n", "a:\n-\n", "\n"), "a: "+deep)...)),
		b.refused(tooDeep, os.DevNull, b.render(megabytes(size, "[", shuffled("a,", "[],", "{},", "'',", "a: ,", " "), deep+"]")...)),
		b.refused(tooDeep, os.DevNull, b.render(megabytes(size, "[&a,*a,", shuffled("&a,", "&b,"), deep+"]")...)),
		b.refused(tooDeep, os.DevNull, b.render(megabytes(size, "", strings.Repeat(strings.Repeat("- ", 100)+"\n", 1000), "- "+deep)...)),
		b.refused(tooDeep, os.DevNull, b.render(megabytes(size, "", objects, deep)...)),
		b.refused(tooDeep, os.DevNull, b.render(megabytes(size, `{"items": [`, strings.ReplaceAll(objects, "\n}", "\n},"), deep+"]}")...)),
		b.refused(tooManyAliases, os.DevNull, b.render(megabytes(size-12, "", repeated(service, 1000), longInstances+runaway)...)),
		b.refused(tooManyAliases, os.DevNull, b.render(megabytes(size, "", instances(1000), runaway)...)),
		b.refused(tooManyAliases, os.DevNull, b.render(megabytes(size, list, items, sharing+runaway)...)),
		b.refused(tooManyAliases, os.DevNull, []string{binary, "render", folder}),
		b.refused(tooManyAliases, os.DevNull, []string{binary, "build", kustomization}),
		b.refused(tooDeep, resourceList, []string{binary}),
	} {
		seconds, peak = max(seconds, s.median().Seconds()), max(peak, s.peakMiB())
	}
	b.rows = append(b.rows, row{"Input beyond a limit, seconds to refuse", "", seconds, 2}, row{"Input beyond a limit, peak memory in MiB", "", peak, 512})
}

// megabytes repeats the body. The input comes in parts because Linux counts our own
// peak memory as that of a process that we start.
func megabytes(count int, head, body, tail string) []string {
	return slices.Concat([]string{head}, slices.Repeat([]string{body}, count<<20/len(body)+1), []string{tail})
}

// shuffled gives tokens in an order that a processor cannot predict, the same in each run.
func shuffled(tokens ...string) string {
	var text strings.Builder
	for random := rand.New(rand.NewPCG(1, 1)); text.Len() < 1<<18; {
		text.WriteString(tokens[random.IntN(len(tokens))])
	}
	return text.String()
}

// refused runs a command three times. Each must end by naming the limit.
func (b *bench) refused(limit, stdin string, command []string) (s sample) {
	for range 3 {
		if b.err == nil {
			b.err = s.addRefusal(limit, stdin, command)
		}
	}
	return s
}

func (s *sample) addRefusal(limit, stdin string, command []string) error {
	input, err := os.Open(stdin)
	if err != nil {
		return err
	}
	defer func() { _ = input.Close() }()
	process, start := exec.Command(command[0], command[1:]...), time.Now()
	process.Stdin = bufio.NewReader(input) // so that it is a pipe, as from kustomize
	if output, err := process.CombinedOutput(); err == nil || !bytes.Contains(output, []byte(limit)) {
		return fmt.Errorf("%s did not say %q (%s): %.200s", command, limit, process.ProcessState, output)
	}
	s.add(time.Since(start), process.ProcessState)
	return nil
}
