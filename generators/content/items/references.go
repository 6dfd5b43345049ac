package items

import (
	"cmp"
	"maps"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/awx-krm/awx-krm/generators/content/format"
	"github.com/awx-krm/awx-krm/internal/content"
	"github.com/awx-krm/awx-krm/internal/yamlnode"
)

// reference is a name as it was written. Once resolved, its Ref is that of its target, if it has one.
type reference struct {
	place
	content.Ref
	target   *object
	resolved bool
}

// runnable are the types that a reference to unified_job_templates can mean.
var runnable = []string{templates, workflows, projects, inventorySources, systemJobs}

// readReference gives a nil *reference for an empty name.
func (p place) readReference(n *yaml.Node, list string) (any, bool) {
	r := &reference{place: p, Ref: content.Ref{Type: list}}
	switch {
	case isEmpty(n):
		return (*reference)(nil), true
	case n.Kind == yaml.SequenceNode:
		p.errorf("must be one name, not a list")
	case n.Kind == yaml.ScalarNode:
		p.doc.decoder.Value(p.path, n, &r.Name, "")
	default:
		r.readParts(n)
	}
	if r.Name = strings.TrimSpace(r.Name); r.Name == "" && !p.failed() {
		p.errorf("has no name; add one")
	}
	return r, !p.failed()
}

func (r *reference) readParts(n *yaml.Node) {
	// A source's inventory may be given by its organization alone.
	if inventory := yamlnode.Lookup(n, "inventory"); len(yamlnode.Entries(inventory)) == 1 && yamlnode.Lookup(inventory, organization) != nil {
		n = without(n, "inventory")
		n.Content = append(n.Content, inventory.Content...)
	}
	e := r.readEntry(n, reflect.TypeFor[format.Reference](), r.doc.isFile()) // `awx export` may write the whole object
	r.Name = e.text("name")
	if written := e.text("type"); written != "" && r.Type == anyTemplate {
		if r.Type = strings.TrimSuffix(written, "s") + "s"; !slices.Contains(runnable, r.Type) {
			e.at("type").errorf("must be one of job_template, workflow_job_template, project, inventory_source, system_job_template, not %q", written)
		}
	}
	for _, key := range []string{organization, "credential_type", "inventory"} {
		if part := get[*reference](e, key); part != nil {
			r.qualify(key, &part.Ref)
		} else if yamlnode.Lookup(n, key) != nil && key == organization {
			r.qualify(key, nil)
		}
	}
}

// qualify adds a part of the identity, unless that is written already.
func (r *reference) qualify(key string, part *content.Ref) {
	if _, written := r.Of[key]; written {
		return
	}
	if r.Of == nil {
		r.Of = map[string]*content.Ref{}
	}
	r.Of[key] = part
}

// resolve finds what a field of an object refers to.
func (c *catalog) resolve(from *object, f format.Field) {
	for _, r := range from.references(f.Key) {
		if r.resolved {
			continue
		}
		r.resolved, r.Type = true, cmp.Or(r.Type, from.Type)
		if scope := from.scope(); scope != nil && f.Tag.Get("scope") == "uses" {
			r.qualify(organization, &scope.Ref)
		}
		if parent, ok := parents[r.Type]; ok {
			r.Of = map[string]*content.Ref{parent: from.Of[parent]}
		}
		c.find(r, from)
	}
}

func (c *catalog) find(r *reference, from *object) {
	r.Ref = c.withKnownParts(r.Ref)
	found := c.matching(r.Ref)
	if from.State != content.Absent {
		found = preferring(found, func(o *object) bool { return o.State != content.Absent })
	}
	if home := from.home(); home != nil {
		found = preferring(found, func(o *object) bool { return isIn(o.Ref, home) })
	}
	switch {
	case len(found) > 1:
		r.errorf("%q may be %s or %s; write %s", r.Name, title(found[0].Ref), title(found[1].Ref), spelling(found[0].Ref, r.Type == anyTemplate))
	case len(found) == 0 && from.State != content.Absent:
		if home := from.home(); r.Type == labels && home != nil {
			r.qualify(organization, home)
		}
		c.undeclared = append(c.undeclared, r)
	case len(found) == 0:
	case found[0].State == content.Absent && from.State != content.Absent:
		r.errorf("refers to %s, which is absent in %s; remove one of the two", title(found[0].Ref), found[0].place)
	default:
		r.Ref, r.target = found[0].Ref, found[0]
	}
}

// withKnownParts gives each part the Ref of its declaration, and drops those that the type's identity lacks.
func (c *catalog) withKnownParts(ref content.Ref) content.Ref {
	if ref.Of = maps.Clone(ref.Of); ref.Type == inventorySources && ref.Of["inventory"] != nil && ref.Of[organization] != nil {
		inventory := reference{Ref: *ref.Of["inventory"]}
		inventory.qualify(organization, ref.Of[organization])
		ref.Of = map[string]*content.Ref{"inventory": &inventory.Ref}
	}
	for key, part := range ref.Of {
		if !hasPart(ref.Type, key) {
			delete(ref.Of, key)
		} else if part != nil {
			known := c.withKnownParts(*part)
			if found := c.matching(known); len(found) == 1 {
				known = found[0].Ref
			}
			ref.Of[key] = &known
		}
	}
	return ref
}

func hasPart(list, key string) bool {
	if list == anyTemplate || list == inventorySources {
		return key == organization || key == "inventory"
	}
	return parents[list] == key || slices.ContainsFunc(fieldsOf(list), func(f format.Field) bool { return f.Key == key && f.Tag.Get("identity") == "part" })
}

// matching lists what a Ref may mean: the declared objects, or else those that had the name, or that AWX has by itself.
func (c *catalog) matching(ref content.Ref) (found []*object) {
	lists := []string{ref.Type}
	if ref.Type == anyTemplate {
		lists = runnable
	}
	for _, names := range []index{c.declared, c.otherNames} {
		for _, ref.Type = range lists {
			for _, o := range names[keyOf(ref)] {
				if partsAgree(ref, o.Ref) {
					found = append(found, o)
				}
			}
		}
		if found != nil {
			break
		}
	}
	return found
}

func preferring(objects []*object, wanted func(*object) bool) []*object {
	if len(objects) < 2 || !slices.ContainsFunc(objects, wanted) {
		return objects
	}
	return slices.DeleteFunc(objects, func(o *object) bool { return !wanted(o) })
}

// partsAgree says that nothing known tells the two apart. A part that one leaves out may be anything.
func partsAgree(a, b content.Ref) bool {
	for key, part := range a.Of {
		other, known := b.Of[key]
		if key == organization {
			other, known = organizationOf(b)
		}
		if known && !mayBeSame(part, other) {
			return false
		}
	}
	return true
}

func mayBeSame(a, b *content.Ref) bool {
	if a == nil || b == nil {
		return a == b
	}
	return a.Name == b.Name && (a.Type == b.Type || a.Type == anyTemplate || b.Type == anyTemplate) && partsAgree(*a, *b)
}

// organizationOf also looks at what the object is part of.
func organizationOf(ref content.Ref) (owner *content.Ref, known bool) {
	if ref.Type == organizations {
		return &ref, true
	}
	for _, key := range []string{"inventory", parents[ref.Type]} {
		if parent := ref.Of[key]; parent != nil {
			return organizationOf(*parent)
		}
	}
	owner, known = ref.Of[organization]
	return owner, known
}

func isIn(ref content.Ref, home *content.Ref) bool {
	owner, _ := organizationOf(ref)
	return owner != nil && owner.Name == home.Name
}

// title names an object in a message, as in: the credential "git" (Source Control, Platform).
func title(ref content.Ref) string {
	var parts []string
	for _, key := range slices.Sorted(maps.Keys(ref.Of)) {
		if part := ref.Of[key]; part != nil {
			parts = append(parts, part.Name)
		}
	}
	text := "the " + noun(ref.Type) + " " + strconv.Quote(ref.Name)
	if parts != nil {
		text += " (" + strings.Join(parts, ", ") + ")"
	}
	return text
}

func noun(list string) string {
	switch list {
	case inventories:
		return "inventory"
	case workflows:
		return "workflow"
	case nodes:
		return "node"
	case anyTemplate:
		return "template"
	default:
		return strings.ReplaceAll(strings.TrimSuffix(list, "s"), "_", " ")
	}
}

// spelling is a reference that can mean nothing else.
func spelling(ref content.Ref, withType bool) string {
	text := "{name: " + strconv.Quote(ref.Name)
	if withType {
		text += ", type: " + strings.TrimSuffix(ref.Type, "s")
	}
	for _, key := range slices.Sorted(maps.Keys(ref.Of)) {
		switch part := ref.Of[key]; {
		case part == nil:
			text += ", " + key + `: ""`
		case len(part.Of) == 0:
			text += ", " + key + ": " + strconv.Quote(part.Name)
		default:
			text += ", " + key + ": " + spelling(*part, false)
		}
	}
	return text + "}"
}
