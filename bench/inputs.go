package main

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

const awx = `---
apiVersion: awx.ansible.com/v1beta1
kind: AWX
metadata:
  name: awx-%[1]d
  namespace: team-%[1]d
spec:
  ingress_type: ingress
  hostname: awx-%[1]d.example.com
`

const service = `---
apiVersion: v1
kind: Service
metadata:
  name: other-%[1]d # not ours
  labels: {app: other-%[1]d}
spec:
  selector: {app: other-%[1]d}
  ports:
  - {name: http, port: 80, targetPort: 8080}
`

func instances(count int) string {
	return repeated(awx, count)
}

func otherObjects(count int) string {
	return instances(1) + repeated(service, count)
}

func extraSettings(count int) string {
	return instances(1) + "  extra_settings:\n" + repeated("  - {setting: SETTING_%[1]d, value: '[\"text\", %[1]d]'}\n", count)
}

func repeated(format string, count int) string {
	var text strings.Builder
	for i := range count {
		fmt.Fprintf(&text, format, i)
	}
	return text.String()
}

// render saves an input, and returns the command that renders it.
func (b *bench) render(parts ...string) []string {
	return []string{binary, "render", b.save(parts...)}
}

func (b *bench) save(parts ...string) string {
	path := filepath.Join(b.newFolder(), "input.yaml")
	b.write(path, parts...)
	return path
}

// chartOf makes a chart that holds a command's output and nothing else.
func (b *bench) chartOf(command []string) string {
	var output strings.Builder
	b.execute(command, &output)
	chart := b.newFolder()
	b.write(filepath.Join(chart, "Chart.yaml"), "apiVersion: v2\nname: peer\nversion: 1.0.0\n")
	// Helm refuses a file above 5 MiB.
	for i, documents := range slices.Collect(slices.Chunk(strings.Split(output.String(), "\n---\n"), 100)) {
		b.write(filepath.Join(chart, "templates", fmt.Sprintf("%d.yaml", i)), strings.Join(documents, "\n---\n")+"\n")
	}
	return chart
}

func (b *bench) newFolder() string {
	folder, err := os.MkdirTemp(b.dir, "")
	b.err = cmp.Or(b.err, err)
	return folder
}

func (b *bench) write(path string, parts ...string) {
	b.err = cmp.Or(b.err, os.MkdirAll(filepath.Dir(path), 0o755))
	file, err := os.Create(path)
	if b.err = cmp.Or(b.err, err); b.err != nil {
		return
	}
	for _, part := range parts {
		_, err := file.WriteString(part)
		b.err = cmp.Or(b.err, err)
	}
	b.err = cmp.Or(b.err, file.Close())
}
