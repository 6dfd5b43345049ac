package input

import (
	"cmp"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/awx-krm/awx-krm/internal/yamlnode"
)

// Part returns an object for a file that o has read. Its fields are those of node, and its diagnostics count as o's.
func (o *Object) Part(node *yaml.Node, locate func(field string) (file string, line int)) *Object {
	part := &Object{Object: o.Object, locate: locate, set: o.set, isPart: true}
	part.Node = node
	part.File, _ = locate("")
	o.parts = append(o.parts, part)
	return part
}

// Origin is where a text that an object holds was written.
type Origin struct {
	File string
	// Offset is how many lines of the file stand before the text.
	Offset int
}

// OriginIn is for the text under a key of a ConfigMap that is written in a file. Only a literal
// block has lines of that file. Otherwise the key stands for the file, which it is usually named after.
func OriginIn(file string, configMap *yaml.Node, key string) Origin {
	if text := yamlnode.Lookup(configMap, "data", key); file != "" && text != nil && text.Style&yaml.LiteralStyle != 0 {
		return Origin{file, text.Line}
	}
	return Origin{File: key}
}

// OriginOf finds where the text under a key of a ConfigMap was written.
func (o *Object) OriginOf(key, text string) Origin {
	if o.originOf != nil {
		return cmp.Or(o.originOf(key, text), Origin{File: key})
	}
	return OriginIn(o.File, o.Node, key)
}
