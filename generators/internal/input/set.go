package input

import (
	"cmp"
	"slices"

	"github.com/awx-krm/awx-krm/internal/limits"
	"github.com/awx-krm/awx-krm/internal/yamlnode"
)

// Set is the whole input of a render.
type Set struct {
	Objects []*Object

	options  Options
	embedded limits.Budget
	byName   map[key][]*Object
}

type key struct{ kind, namespace, name string }

// NewSet indexes the items.
func NewSet(items []Item, options Options) *Set {
	s := &Set{options: options, byName: make(map[key][]*Object, len(items))}
	for _, item := range items {
		metadata := yamlnode.Lookup(item.Node, "metadata")
		o := &Object{
			Item: item,
			Ref: Ref{
				APIVersion: yamlnode.Text(item.Node, "apiVersion"),
				Kind:       yamlnode.Text(item.Node, "kind"),
				Namespace:  cmp.Or(yamlnode.Text(metadata, "namespace"), options.Namespace),
				Name:       yamlnode.Text(metadata, "name"),
			},
			Annotations: yamlnode.Strings(metadata, "annotations"),
			set:         s,
		}
		s.Objects = append(s.Objects, o)
		s.index(o.Kind, o, o.Names())
		if target := o.secretTarget(); target != "" {
			s.index(secretSource, o, []string{target})
		}
	}
	return s
}

func (s *Set) index(kind string, o *Object, names []string) {
	for _, name := range names {
		k := key{kind, o.Namespace, name}
		s.byName[k] = append(s.byName[k], o)
	}
}

// FindApplied is Find, but also finds an object with no namespace. That is
// applied together with o, and gets the same one.
func (o *Object) FindApplied(kind, name string) *Object {
	return cmp.Or(o.Find(kind, name), o.findIn("", kind, name))
}

// Find returns the object of that kind and name in o's namespace, or nil. Kustomize adds prefixes and
// suffixes to names but does not update the references in a spec, so an object's earlier names count too.
func (o *Object) Find(kind, name string) *Object {
	return o.findIn(o.Namespace, kind, name)
}

func (o *Object) findIn(namespace, kind, name string) *Object {
	candidates := o.set.byName[key{kind, namespace, name}]
	if i := slices.IndexFunc(candidates, o.renamedLike); i >= 0 {
		return candidates[i]
	}
	if len(candidates) == 0 {
		return nil
	}
	// The one with the shortest name, so that the order of the input does not matter.
	return slices.MinFunc(candidates, func(a, b *Object) int {
		return cmp.Or(len(a.Name)-len(b.Name), cmp.Compare(a.Name, b.Name))
	})
}

// CurrentName returns the name that the object written as name has now.
func (o *Object) CurrentName(kind, name string) string {
	if found := o.Find(kind, name); found != nil {
		return found.Name
	}
	return name
}

// Siblings lists the names of a kind in o's namespace.
func (o *Object) Siblings(kind string) []string {
	var names []string
	for _, other := range o.set.Objects {
		if other.Kind == kind && other.Namespace == o.Namespace {
			names = append(names, other.Name)
		}
	}
	return names
}
