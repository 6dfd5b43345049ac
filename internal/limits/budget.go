package limits

import (
	"slices"

	"sigs.k8s.io/kustomize/kyaml/yaml"
)

// Budget counts what aliases add to parsed documents.
type Budget struct {
	values, bytes int
}

// Admit returns an *Error if n nests too deeply, or if its aliases loop or add too much.
func (b *Budget) Admit(n *yaml.Node) error {
	return b.walk(n, 0, nil)
}

// walk visits what a loader would build. The limits bound its own work as well.
func (b *Budget) walk(n *yaml.Node, depth int, aliases []*yaml.Node) error {
	line := n.Line
	if len(aliases) > 0 {
		if line = aliases[0].Line; !b.spend(1, len(n.Value)) {
			return tooManyAliases(line)
		}
	}
	switch n.Kind {
	case yaml.AliasNode:
		if slices.Contains(aliases, n) {
			return aliasLoop(n.Line, n.Value)
		}
		return b.walk(n.Alias, depth, append(aliases, n))
	case yaml.MappingNode, yaml.SequenceNode:
		if depth++; depth > MaxDepth {
			return TooDeep(line)
		}
	}
	for _, child := range n.Content {
		if err := b.walk(child, depth, aliases); err != nil {
			return err
		}
	}
	return nil
}

// spend says whether the budget still holds.
func (b *Budget) spend(values, bytes int) bool {
	b.values += values
	b.bytes += bytes
	return b.values <= maxAliasValues && b.bytes <= maxAliasBytes
}
