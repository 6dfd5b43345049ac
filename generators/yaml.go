package generators

import (
	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/awx-krm/awx-krm/generators/internal/yamlnode"
	"github.com/awx-krm/awx-krm/internal/limits"
)

// What a host needs to read YAML by the same rules as the generators.
type (
	// Budget must admit each document before Render gets it.
	Budget     = yamlnode.Budget
	LimitError = limits.Error
)

// ParseYAML parses the documents in text, or its values if it is JSON.
func ParseYAML(text []byte) ([]*yaml.Node, error) {
	return yamlnode.Parse(text)
}

// Lookup follows keys down from n, through aliases and merge keys. It returns nil where one is missing.
func Lookup(n *yaml.Node, keys ...string) *yaml.Node {
	return yamlnode.Lookup(n, keys...)
}

// Text returns the scalar under keys, or "".
func Text(n *yaml.Node, keys ...string) string {
	return yamlnode.Text(n, keys...)
}
