package varfiles

import (
	"sigs.k8s.io/kustomize/kyaml/yaml"
)

func add(mapping *yaml.Node, key string, line int, value *yaml.Node) {
	name := scalar(yaml.NodeTagString, key)
	name.Line = line
	mapping.Content = append(mapping.Content, name, value)
}

func scalar(tag, value string) *yaml.Node {
	return &yaml.Node{Kind: yaml.ScalarNode, Tag: tag, Value: value}
}

func null() *yaml.Node { return scalar(yaml.NodeTagNull, "null") }

func mapOf(key string, value *yaml.Node) *yaml.Node {
	n := &yaml.Node{Kind: yaml.MappingNode}
	add(n, key, 0, value)
	return n
}
