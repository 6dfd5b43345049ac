package stream

import (
	"cmp"
	"strings"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/awx-krm/awx-krm/internal/yamlnode"
)

// Members returns the items of a list. Each stands alone: an alias to an anchor outside it is written out.
func Members(list *yaml.Node) []*yaml.Node {
	if list = yamlnode.Lookup(list); list == nil || list.Kind != yaml.SequenceNode {
		return nil
	}
	members := make([]*yaml.Node, len(list.Content))
	for i, member := range list.Content {
		members[i] = detach(member, map[*yaml.Node]bool{})
		makePrintable(members[i], false)
	}
	return members
}

func detach(n *yaml.Node, anchors map[*yaml.Node]bool) *yaml.Node {
	if n.Kind == yaml.AliasNode && !anchors[n.Alias] {
		return writtenOut(n)
	}
	if n.Anchor != "" {
		anchors[n] = true
	}
	for i, child := range n.Content {
		n.Content[i] = detach(child, anchors)
	}
	return n
}

func writtenOut(n *yaml.Node) *yaml.Node {
	copied := *cmp.Or(n.Alias, n)
	copied.Anchor, copied.Content = "", nil
	copied.HeadComment, copied.LineComment, copied.FootComment = n.HeadComment, n.LineComment, n.FootComment
	for _, child := range cmp.Or(n.Alias, n).Content {
		copied.Content = append(copied.Content, writtenOut(child))
	}
	return &copied
}

// makePrintable changes the styles in which the printer would alter a value.
func makePrintable(n *yaml.Node, inFlow bool) {
	isBlock := n.Style&(yaml.LiteralStyle|yaml.FoldedStyle) != 0 || n.Style == 0 && strings.Contains(n.Value, "\n")
	switch {
	case n.Kind != yaml.ScalarNode:
		for i, child := range n.Content {
			isKey := n.Kind == yaml.MappingNode && i%2 == 0
			makePrintable(child, inFlow || isKey || n.Style&yaml.FlowStyle != 0)
		}
	case inFlow && n.Value == "" && n.ShortTag() == yaml.NodeTagNull:
		n.Value = "null"
	case isBlock && (strings.TrimLeft(n.Value, " \t\n") != n.Value || strings.ContainsAny(n.Value, "\u2028\u2029")):
		n.Style = n.Style&yaml.TaggedStyle | yaml.DoubleQuotedStyle
	case n.Style&yaml.FoldedStyle != 0 && (strings.Contains(n.Value, "\n ") || strings.Contains(n.Value, "\n\t") || strings.HasSuffix(n.Value, "\n\n")):
		n.Style = n.Style&yaml.TaggedStyle | yaml.LiteralStyle
	}
}
