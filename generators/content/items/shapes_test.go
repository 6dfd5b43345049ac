package items

import (
	"os"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/awx-krm/awx-krm/generators/awx/spec"
	"github.com/awx-krm/awx-krm/generators/internal/input"
	"github.com/awx-krm/awx-krm/internal/yamlnode"
)

// Each value of the fixture in turn gets each shape, in the spec and in a file.
func TestNoShapeOfAValueCrashes(t *testing.T) {
	var documents []*yaml.Node
	for _, name := range []string{"content.yaml", "releases.yml"} {
		text, err := os.ReadFile("../../../kustomization-tests/content/" + name)
		require.NoError(t, err)
		parsed, err := yamlnode.Parse(text)
		require.NoError(t, err)
		documents = append(documents, yamlnode.Resolve(parsed[0]))
	}
	load := func() {
		resource := input.NewSet([]input.Item{{Node: documents[0]}}, input.Options{}).Objects[0]
		file := resource.Part(documents[1], func(string) (string, int) { return "a.yml", 1 })
		Load(&spec.AWX{}, []Source{{resource, []*input.Object{file}}})
	}
	shapes := yaml.MustParse(`[null, "", [], [a, [b], ""], {a: b}, {secretKeyRef: {name: a, key: b}}]`).YNode().Content
	var vary func(n *yaml.Node)
	vary = func(n *yaml.Node) {
		for i, original := range slices.Clone(n.Content) {
			if n.Kind == yaml.MappingNode && i%2 == 0 {
				continue
			}
			for _, n.Content[i] = range shapes {
				assert.NotPanics(t, load, "line %d", original.Line)
			}
			n.Content[i] = original
			vary(original)
		}
	}
	vary(yamlnode.Lookup(documents[0], "spec"))
	vary(documents[1])
}
