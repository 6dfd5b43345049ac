package input

import (
	"cmp"
	"slices"

	"github.com/awx-krm/awx-krm/internal/instance"
	"github.com/awx-krm/awx-krm/internal/limits"
	"github.com/awx-krm/awx-krm/internal/object"
	"github.com/awx-krm/awx-krm/internal/operatorapi"
	"github.com/awx-krm/awx-krm/internal/secrets"
)

// Set is the whole input of a render.
type Set struct {
	Objects []*Object

	options  Options
	embedded limits.Budget
	byName   map[key][]*Object
	// anywhere indexes the objects without their namespaces.
	anywhere map[key][]Located
	byKind   map[string][]*Object
	// hidingNames may make Secrets that are not in the index.
	hidingNames []*Object
}

type key struct{ kind, namespace, name string }

// NewSet indexes the items.
func NewSet(items []Item, options Options) *Set {
	s := &Set{options: options, byName: map[key][]*Object{}, anywhere: map[key][]Located{}, byKind: map[string][]*Object{}}
	for _, item := range items {
		s.Add(item)
	}
	return s
}

// Add indexes one more item.
func (s *Set) Add(item Item) {
	o := &Object{Object: *object.New(item.Node), File: item.File, locate: item.Locate, originOf: item.OriginOf}
	o.Namespace = cmp.Or(o.Namespace, s.options.Namespace)
	s.add(o)
}

// AddCopy adds an object of another set, without its reports, in the namespace that an overlay has given its objects.
func (s *Set) AddCopy(o *Object, namespace string) *Object {
	moved := o.In(namespace)
	moved.Needs = o.Needs
	s.add(moved)
	return moved
}

func (s *Set) add(o *Object) {
	o.set = s
	s.Objects = append(s.Objects, o)
	kind := operatorapi.AWXKind(o.Kind) // so that an AWXBackup finds an Ascender, and the reverse
	s.index(kind, o.Namespace, o, o.Names()...)
	for _, made := range o.madeSecrets() {
		s.index(secretSource, made.Namespace, o, made.names...)
	}
	if secrets.HidesNames(&o.Object) {
		s.hidingNames = append(s.hidingNames, o)
	}
	s.byKind[kind] = append(s.byKind[kind], o)
}

func (s *Set) index(kind, namespace string, o *Object, names ...string) {
	for _, name := range names {
		k := key{kind, namespace, name}
		s.byName[k] = append(s.byName[k], o)
		k.namespace = ""
		s.anywhere[k] = append(s.anywhere[k], Located{o, namespace})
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

// NamedAWX returns the AWX of the input that the resource's deployment_name names, or nil.
func (o *Object) NamedAWX() *Object {
	return o.Find(instance.KindAWX, o.Written("spec", "deployment_name"))
}

func (o *Object) findIn(namespace, kind, name string) *Object {
	candidates := o.set.byName[key{kind, namespace, name}]
	if i := slices.IndexFunc(candidates, func(c *Object) bool { return o.IsRenamedLike(&c.Object) }); i >= 0 {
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
	for _, other := range o.set.byKind[kind] {
		if other.Namespace == o.Namespace {
			names = append(names, other.Name)
		}
	}
	return names
}

// All lists the input's objects of a kind.
func (o *Object) All(kind string) []*Object {
	return o.set.byKind[kind]
}

// Located is an object of the input, with the namespace in which it is, or makes a Secret.
type Located struct {
	Source    *Object
	Namespace string
}

// Elsewhere lists the objects of that kind and name in other namespaces than o's. For a Secret, its sources count too.
func (o *Object) Elsewhere(kind, name string) []Located {
	found := slices.Clone(o.set.anywhere[key{kind: kind, name: name}])
	if kind == object.Secret {
		found = append(found, o.set.anywhere[key{kind: secretSource, name: name}]...)
	}
	found = slices.DeleteFunc(found, func(other Located) bool { return other.Namespace == o.Namespace })
	slices.SortStableFunc(found, func(a, b Located) int { return cmp.Compare(a.Namespace, b.Namespace) })
	return slices.Compact(found)
}

// In returns a view of the input from another namespace. What is reported on it is lost.
func (o *Object) In(namespace string) *Object {
	view := &Object{Object: o.Object, File: o.File, locate: o.locate, set: o.set}
	view.Namespace = namespace
	return view
}
