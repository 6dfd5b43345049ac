package decode

import (
	"reflect"
	"strings"

	"sigs.k8s.io/kustomize/kyaml/yaml"
)

// IsSwitch says whether a pointer to a struct may be written as true, for the struct's defaults, or as false, for none.
func IsSwitch(tag reflect.StructTag) bool {
	return tag.Get("switch") == "true"
}

// isWord tells a scalar such as true from one that holds a map.
func isWord(n *yaml.Node) bool {
	return n.Kind == yaml.ScalarNode && n.Value != "" && !strings.Contains(n.Value, ": ") && !strings.Contains(n.Value, ":\n") && !strings.HasPrefix(n.Value, "{")
}

func (d decoder) switched(path string, n *yaml.Node, v reflect.Value) bool {
	on, ok := Boolean(n.Value)
	if !ok {
		return d.mustBe(path, n, "true, false or a map")
	}
	return on && d.structure(path, nil, v)
}
