package varfiles

import (
	"slices"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/awx-krm/awx-krm/generators/internal/input"
	"github.com/awx-krm/awx-krm/internal/yamlnode"
)

// givenVariables are literal, like all of a spec. Their nodes have no lines.
func givenVariables(o *input.Object, s Files) map[string]*yaml.Node {
	given := map[string]*yaml.Node{}
	for _, entry := range yamlnode.Entries(o.Lookup("spec", "variables")) {
		given[entry.Key] = null() // which the decoder leaves out
	}
	for name, value := range s.Variables {
		given[name] = literal(value)
	}
	for name, secret := range s.SecretVariables {
		if given[name] != nil {
			o.Errorf("spec.secret_variables["+name+"]", "is in variables too; keep one")
		}
		given[name] = secret.node()
	}
	return given
}

func literal(n *yaml.Node) *yaml.Node {
	n = yamlnode.Resolve(n)
	copied := &yaml.Node{Kind: n.Kind}
	for _, entry := range yamlnode.Entries(n) {
		add(copied, entry.Key, 0, literal(entry.Value))
	}
	for _, item := range yamlnode.Items(n) {
		copied.Content = append(copied.Content, literal(item))
	}
	switch {
	case n.Kind != yaml.ScalarNode:
		return copied
	case yamlnode.IsNull(n):
		return null()
	case slices.Contains([]string{yaml.NodeTagBool, yaml.NodeTagInt, yaml.NodeTagFloat}, n.ShortTag()):
		return scalar(n.ShortTag(), yamlnode.CanonicalScalar(n))
	default:
		return scalar(unsafeTag, yamlnode.CanonicalScalar(n))
	}
}
