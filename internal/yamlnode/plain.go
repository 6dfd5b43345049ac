package yamlnode

import "sigs.k8s.io/kustomize/kyaml/yaml"

// Plain gives a node as maps, lists and nil, with what scalar makes of every other value.
func Plain(n *yaml.Node, scalar func(*yaml.Node) any) any {
	switch n = Resolve(n); {
	case IsNull(n):
		return nil
	case n.Kind == yaml.MappingNode:
		entries := map[string]any{}
		for _, entry := range Entries(n) {
			entries[entry.Key] = Plain(entry.Value, scalar)
		}
		return entries
	case n.Kind == yaml.SequenceNode:
		items := make([]any, len(n.Content))
		for i, item := range n.Content {
			items[i] = Plain(item, scalar)
		}
		return items
	default:
		return scalar(n)
	}
}
