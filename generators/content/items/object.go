package items

import (
	"cmp"
	"reflect"
	"slices"
	"strings"

	"github.com/awx-krm/awx-krm/generators/content/format"
	"github.com/awx-krm/awx-krm/internal/content"
)

// object is an object of AWX, with the entry that declares it. That is empty for one that AWX has by itself.
type object struct {
	*entry
	// Item has the identity from the start, and gets the entry's values when it is translated.
	content.Item
	// nodes are those of a workflow.
	nodes []*object
	// hadError says that a field could not be read, so that rules which span fields would only guess.
	hadError bool
	// merged says that another object has taken its values, so it gives no item.
	merged bool
}

// scope is the organization in which the entry says to look for what it refers to, or nil.
func (o *object) scope() *reference {
	for _, key := range []string{"lookup_organization", organization} {
		if r := get[*reference](o.entry, key); r != nil && o.fields[fieldNamed(o.fields, key)].Tag.Get("scope") == "sets" {
			return r
		}
	}
	return nil
}

// home is the organization whose objects are meant where several have one name, or nil.
func (o *object) home() *content.Ref {
	if owner, _ := organizationOf(o.Ref); owner != nil {
		return owner
	}
	if r := cmp.Or(o.scope(), get[*reference](o.entry, organization)); r != nil {
		return &r.Ref
	}
	return nil
}

// isWhole says that the entry alone describes the object, so that what it leaves out has AWX's default.
func (o *object) isWhole() bool {
	return o != nil && o.doc != nil && o.State == "" && !o.hadError && !o.has("copy_from") && o.missing() == nil
}

// missing lists the fields that AWX needs for a new object, and that the entry lacks.
func (o *object) missing() (keys []string) {
	for _, f := range o.fields {
		if f.Tag.Get("create") == "true" && !o.isSet(f.Key) {
			keys = append(keys, f.Key)
		}
	}
	return keys
}

// uses says whether a key is there and counts. Of an absent credential the owner does, which tells namesakes apart.
func (o *object) uses(key string) bool {
	isOwner := o.Type == credentials && (key == "user" || key == "team")
	return o.has(key) && (o.State != content.Absent || o.Type == roles || isOwner)
}

func (o *object) translate() content.Item {
	item := o.Item
	if item.State == content.Absent {
		item = content.Item{Ref: item.Ref, Resource: item.Resource, State: item.State}
	} else if original := get[*reference](o.entry, "copy_from"); original != nil {
		item.CopyFrom = &original.Ref
	}
	for _, f := range o.fields {
		if !o.uses(f.Key) || f.API == "" || f.Tag.Get("identity") != "" {
			continue
		}
		switch value := o.values[f.Key].(type) {
		case *reference:
			put(&item.Refs, f.API, value.ref())
		case []*reference:
			put(&item.Links, f.API, refsOf(value))
		case string:
			if f.Type != reflect.TypeFor[format.Variables]() { // AWX trims all other text
				value = strings.TrimSpace(value)
			}
			put(&item.Fields, f.API, any(value))
		default:
			put(&item.Fields, f.API, asJSON(value))
		}
	}
	return item
}

func (r *reference) ref() *content.Ref {
	if r == nil {
		return nil
	}
	return &r.Ref
}

// refsOf keeps the first of those that mean one object.
func refsOf(references []*reference) []content.Ref {
	refs, byKey := []content.Ref{}, map[key][]content.Ref{}
	for _, r := range references {
		if k := keyOf(r.Ref); !slices.ContainsFunc(byKey[k], func(other content.Ref) bool { return reflect.DeepEqual(other, r.Ref) }) {
			refs, byKey[k] = append(refs, r.Ref), append(byKey[k], r.Ref)
		}
	}
	return refs
}

func put[T any](m *map[string]T, key string, value T) {
	if *m == nil {
		*m = map[string]T{}
	}
	(*m)[key] = value
}
