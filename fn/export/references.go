package export

import (
	"slices"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/awx-krm/awx-krm/generators/content/format"
	"github.com/awx-krm/awx-krm/internal/yamlnode"
)

const refersToLeftOut = "Fields that refer to something that is left out"

// orderedLinks are those whose order AWX keeps and uses.
var orderedLinks = []string{"instance_groups", "galaxy_credentials", "input_inventories"}

// link is whole or left out, since the Job detaches what a list lacks.
func (e *entry) link(f format.Field, ids []any, at place) *yaml.Node {
	var targets []*object
	for _, id := range ids {
		target := e.snapshot.find(f.Ref, id)
		if target == nil || target.nameless {
			return e.omit(at, refersToLeftOut)
		}
		targets = append(targets, target)
	}
	if !slices.Contains(orderedLinks, f.API) {
		sortObjects(targets)
	}
	n := sequence()
	for _, target := range targets {
		n.Content = append(n.Content, e.reference(f.Ref, target))
	}
	return n
}

// reference is a name, with whatever tells the object from others of that name in the list.
func (e *entry) reference(list string, o *object) *yaml.Node {
	if o == nil {
		return yamlnode.String("")
	}
	e.uses = append(e.uses, o)
	name := yamlnode.String(o.ownName())
	if list == hosts || list == groups || list == nodes { // which are looked up in their own inventory or workflow
		return name
	}
	namesakes := e.snapshot.namesakes[namesake{list, o.ownName()}]
	n := flow(put(mapping(), "name", name))
	if slices.ContainsFunc(namesakes, func(other *object) bool { return other.kind != o.kind }) {
		put(n, "type", yamlnode.String(singular(o.list)))
	}
	for i, part := range o.parts {
		if slices.ContainsFunc(namesakes, func(other *object) bool { return other.kind == o.kind && other.within[i] != o.within[i] }) {
			put(n, part.Key, e.reference(part.Ref, o.within[i]))
		}
	}
	if len(n.Content) == 2 {
		return name
	}
	return n
}
