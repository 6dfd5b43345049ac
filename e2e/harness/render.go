package harness

import (
	"cmp"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
	"sigs.k8s.io/yaml"
)

// baseSpec lets many instances share one small node, and become ready soon.
// A CPU request is also a weight: with less, pods starve beside those of a default spec.
const baseSpec = `
web_resource_requirements: &tiny {requests: {cpu: 10m, memory: 1Mi}}
task_resource_requirements: *tiny
ee_resource_requirements: *tiny
redis_resource_requirements: *tiny
rsyslog_resource_requirements: *tiny
init_container_resource_requirements: *tiny
postgres_resource_requirements: *tiny
uwsgi_processes: 1
web_readiness_initial_delay: 1
task_readiness_initial_delay: 30
`

// AWX returns an AWX resource whose spec is a light base with each of the given YAML
// maps laid over it, field by field.
func AWX(t testing.TB, name string, specs ...string) string {
	t.Helper()
	return Instance(t, "AWX", name, append([]string{baseSpec}, specs...)...)
}

// Instance is AWX with no base, for the kind AWX or Ascender.
func Instance(t testing.TB, kind, name string, specs ...string) string {
	t.Helper()
	spec := map[string]any{}
	for _, fields := range specs {
		var layer map[string]any
		require.NoError(t, yaml.Unmarshal([]byte(fields), &layer))
		maps.Copy(spec, layer)
	}
	return YAML(t, map[string]any{
		"apiVersion": strings.ToLower(kind) + ".ansible.com/v1beta1",
		"kind":       kind,
		"metadata":   map[string]any{"name": name},
		"spec":       spec,
	})
}

// Secret returns a Secret with the given entries.
func Secret(t testing.TB, name string, values map[string]string) string {
	t.Helper()
	return YAML(t, map[string]any{
		"apiVersion": "v1",
		"kind":       "Secret",
		"metadata":   map[string]any{"name": name},
		"stringData": values,
	})
}

// YAML returns the value as one document.
func YAML(t testing.TB, value any) string {
	t.Helper()
	text, err := yaml.Marshal(value)
	require.NoError(t, err)
	return string(text)
}

// Path returns the path of a file in the checkout.
func Path(t testing.TB, relative string) string {
	t.Helper()
	dir, err := os.Getwd()
	require.NoError(t, err)
	for {
		if _, err := os.Stat(filepath.Join(dir, "e2e", "harness")); err == nil {
			return filepath.Join(dir, relative)
		}
		require.NotEqual(t, filepath.Dir(dir), dir, "the test runs outside the checkout")
		dir = filepath.Dir(dir)
	}
}

// ReadFile returns the text of a file in the checkout.
func ReadFile(t testing.TB, relative string) string {
	t.Helper()
	text, err := os.ReadFile(Path(t, relative))
	require.NoError(t, err)
	return string(text)
}

// TryCommand runs bin/awx-krm, or the binary that AWX_KRM names, and returns its standard output.
func TryCommand(t testing.TB, stdin string, args ...string) (string, error) {
	t.Helper()
	return run(stdin, cmp.Or(os.Getenv("AWX_KRM"), Path(t, "bin/awx-krm")), args...)
}

// Render renders the documents for this namespace.
func (ns *Namespace) Render(documents ...string) string {
	ns.t.Helper()
	return ns.must(TryCommand(ns.t, Join(slices.Concat(documents, ns.alwaysRendered)...), "render", "--namespace", ns.Name, "-"))
}

// Install renders and applies the documents, waits until all is healthy, and returns the manifests.
func (ns *Namespace) Install(documents ...string) string {
	ns.t.Helper()
	manifests := ns.Render(documents...)
	ns.Apply(manifests, "--validate=strict")
	ns.Healthy(manifests)
	return manifests
}

// Object is one document of a manifest stream.
type Object struct {
	APIVersion, Kind, Namespace, Name string
	YAML                              string
}

var separator = regexp.MustCompile(`(?m)^---\s*$`)

// Objects splits a manifest stream.
func Objects(t testing.TB, manifests string) []Object {
	t.Helper()
	var objects []Object
	for _, document := range separator.Split(manifests, -1) {
		var head struct {
			APIVersion, Kind string
			Metadata         struct{ Namespace, Name string }
		}
		require.NoError(t, yaml.Unmarshal([]byte(document), &head))
		if head.Kind != "" {
			objects = append(objects, Object{head.APIVersion, head.Kind, head.Metadata.Namespace, head.Metadata.Name, document})
		}
	}
	return objects
}

// Find returns the one object of the kind whose name starts with the prefix.
func Find(t testing.TB, manifests, kind, prefix string) Object {
	t.Helper()
	found := slices.DeleteFunc(Objects(t, manifests), func(o Object) bool {
		return o.Kind != kind || !strings.HasPrefix(o.Name, prefix)
	})
	require.Equal(t, 1, len(found), "number of objects that match %s/%s*", kind, prefix)
	return found[0]
}

// Join makes one stream of the documents.
func Join(documents ...string) string {
	var stream strings.Builder
	for _, document := range documents {
		stream.WriteString("---\n" + strings.TrimSuffix(document, "\n") + "\n")
	}
	return stream.String()
}
