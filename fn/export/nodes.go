package export

import (
	"bytes"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/awx-krm/awx-krm/internal/pattern"
	"github.com/awx-krm/awx-krm/internal/yamlnode"
)

// uncarried are the characters that kustomize refuses or changes, however they are escaped.
var uncarried = pattern.New(`[\x{7f}-\x{9f}\x{fffe}\x{ffff}]`)

func mapping() *yaml.Node { return &yaml.Node{Kind: yaml.MappingNode} }

func sequence(items ...*yaml.Node) *yaml.Node {
	return &yaml.Node{Kind: yaml.SequenceNode, Content: items}
}

func sequenceOrNil(items []*yaml.Node) *yaml.Node {
	if len(items) == 0 {
		return nil
	}
	return sequence(items...)
}

// literal is a number, a boolean or null.
func literal(text string) *yaml.Node { return &yaml.Node{Kind: yaml.ScalarNode, Value: text} }

func flow(n *yaml.Node) *yaml.Node {
	n.Style = yaml.FlowStyle
	return n
}

// put adds a key to a mapping, unless its value is nil.
func put(n *yaml.Node, key string, value *yaml.Node) *yaml.Node {
	if value != nil {
		n.Content = append(n.Content, yamlnode.String(key), value)
	}
	return n
}

func printYAML(n *yaml.Node) ([]byte, error) {
	var text bytes.Buffer
	err := yaml.NewEncoderWithOptions(&text, &yaml.EncoderOptions{SeqIndent: yaml.WideSequenceStyle}).Encode(n)
	return text.Bytes(), err
}
