package backup

import (
	"strings"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/awx-krm/awx-krm/generators/internal/input"
	"github.com/awx-krm/awx-krm/internal/yamlnode"
)

// specToSave prints an AWX's spec for the backup's awx_object file. It drops comments and sorts
// the keys, so that reformatting the resource does not run the backup again.
func specToSave(instance *input.Object) string {
	var text strings.Builder
	if err := yaml.NewEncoder(&text).Encode(plainValue(yamlnode.Lookup(instance.Node, "spec"))); err != nil {
		panic(err) // maps, lists and scalars always encode
	}
	return text.String()
}

func plainValue(n *yaml.Node) any {
	switch n = yamlnode.Resolve(n); {
	case yamlnode.IsNull(n):
		return nil
	case n.Kind == yaml.MappingNode:
		entries := map[string]any{}
		for _, entry := range yamlnode.Entries(n) {
			entries[entry.Key] = plainValue(entry.Value)
		}
		return entries
	case n.Kind == yaml.SequenceNode:
		items := make([]any, len(n.Content))
		for i, item := range n.Content {
			items[i] = plainValue(item)
		}
		return items
	case n.ShortTag() == yaml.NodeTagInt || n.ShortTag() == yaml.NodeTagBool || n.ShortTag() == yaml.NodeTagFloat:
		return &yaml.Node{Kind: yaml.ScalarNode, Value: n.Value}
	default:
		return n.Value
	}
}
