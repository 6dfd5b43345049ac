package decode

import (
	"reflect"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/awx-krm/awx-krm/generators/internal/encode"
	"github.com/awx-krm/awx-krm/generators/internal/input"
	"github.com/awx-krm/awx-krm/internal/yamlnode"
)

// Reader lends the decoder's rules and messages to a kind that walks part of its YAML itself.
type Reader struct{ d decoder }

// NewReader returns one that reports on o.
func NewReader(o *input.Object) Reader {
	return Reader{newDecoder(o, reflect.TypeFor[struct{}]())}
}

// Value decodes n into what the pointer points to, and says whether that gave a value.
func (r Reader) Value(path string, n *yaml.Node, pointer any, tag reflect.StructTag) bool {
	return r.d.value(path, n, reflect.ValueOf(pointer).Elem(), tag)
}

// Entries lists the entries of a map, and reports a key that is written twice.
func (r Reader) Entries(path string, n *yaml.Node) []yamlnode.Entry {
	return r.d.entries(path, n)
}

// Unknown reports an entry of the map n that is no field of the struct t.
func (r Reader) Unknown(path string, n *yaml.Node, entry yamlnode.Entry, t reflect.Type) {
	r.d.unknown(path, n, entry, encode.Fields(t))
}
