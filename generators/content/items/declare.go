package items

import (
	"cmp"
	"reflect"
	"slices"
	"strings"
	"unicode/utf8"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/awx-krm/awx-krm/generators/content/format"
	"github.com/awx-krm/awx-krm/internal/content"
)

// index finds objects by name.
type index map[key][]*object

// key has enough of an identity that few objects share one.
type key struct{ list, name, parent, grantee string }

func keyOf(ref content.Ref) key {
	k := key{list: ref.Type, name: ref.Name}
	if parent := ref.Of[parents[ref.Type]]; parent != nil {
		k.parent = parent.Name
	}
	if grantee := cmp.Or(ref.Of["user"], ref.Of["team"]); grantee != nil {
		k.grantee = grantee.Type + "/" + grantee.Name
	}
	return k
}

func (i index) add(o *object, name string) {
	k := keyOf(o.Ref)
	k.name = name
	i[k] = append(i[k], o)
}

// declareAll takes the value of one of the format's keys.
func (c *catalog) declareAll(list format.Field, at place, n *yaml.Node) {
	if list.API == settings {
		c.declareSettings(at, n)
		return
	}
	value, _ := at.read(n, list.Type, "")
	entries, _ := value.([]*entry)
	for _, e := range entries {
		switch o := newObject(list.API, e); {
		case list.API == roles:
			c.grants = append(c.grants, o)
		case list.Type.Elem() == reflect.TypeFor[format.BulkHosts]():
			c.declareBulk(o)
		default:
			c.declare(o)
		}
	}
}

func newObject(list string, e *entry) *object {
	o := &object{entry: e, hadError: e.failed(), Item: content.Item{Ref: content.Ref{Type: list}, Resource: e.doc.resource.Name}}
	if state := e.text("state"); state != "present" {
		o.State = content.State(state)
	}
	if e.text("node_state") == "deprovisioning" {
		o.State = content.Absent
	}
	return o
}

func (c *catalog) declareBulk(bulk *object) {
	c.resolveFields(bulk)
	inventory := get[*reference](bulk.entry, "inventory")
	if inventory == nil {
		return
	}
	for _, e := range get[[]*entry](bulk.entry, "hosts") {
		e.values["inventory"], e.fields = inventory, fieldsOf(hosts)
		c.declare(newObject(hosts, e))
	}
}

// declare gives an object its identity. One that has none has an error, and is left out.
func (c *catalog) declare(o *object) {
	for _, f := range o.fields {
		switch identity := f.Tag.Get("identity"); {
		case identity != "" && o.at(f.Key).failed():
			return
		case identity == "name":
			o.setName(f.Key)
		case identity == "part" && o.has(f.Key):
			c.resolve(o, f)
			put(&o.Of, f.API, get[*reference](o.entry, f.Key).ref())
		}
	}
	if o.Type == templates { // AWX copies the organization from the project
		c.resolve(o, o.fields[fieldNamed(o.fields, "project")])
		if project := get[*reference](o.entry, "project"); project != nil {
			if owner, known := organizationOf(project.Ref); known {
				put(&o.Of, organization, owner)
			}
		}
	}
	if o.Type == credentials && o.isSet("user") && !o.has(organization) {
		put(&o.Of, organization, nil)
	}
	if o.Name == "" || !c.claim(o) {
		return
	}
	switch {
	case o.State == content.Absent:
	case o.Type == workflows:
		c.declareNodes(o)
	case o.Type == users && o.isSet(organization):
		c.grants = append(c.grants, membership(o))
	}
}

func (o *object) setName(key string) {
	o.Name = strings.TrimSpace(o.text(key))
	if renamed := strings.TrimSpace(o.text("new_" + key)); renamed != "" && renamed != o.Name && o.State != content.Absent {
		o.Name, o.FormerName, key = renamed, o.Name, "new_"+key
	}
	most := cmp.Or(map[string]int{users: 150, instances: 250, instanceGroups: 250, inputSources: 1024}[o.Type], 512)
	if length := utf8.RuneCountInString(o.Name); length == 0 || length > most {
		o.at(key).errorf("must have 1 to %d characters", most)
	}
}

// claim adds an object, unless another entry may mean the same one.
func (c *catalog) claim(o *object) bool {
	for _, name := range o.names() {
		k := keyOf(o.Ref)
		k.name = name
		for _, other := range slices.Concat(c.declared[k], c.otherNames[k]) {
			// Two entries may swap or hand on a name, but the Job could not tell afterwards which object is which.
			if other.doc == nil || !mayBeSame(&content.Ref{Of: o.Of}, &content.Ref{Of: other.Of}) {
				continue
			}
			// Entries of controller_roles overlap by their nature.
			if o.Type != roles || other.Resource != o.Resource || other.State != o.State {
				o.errorf("declares %s, and so does %s; keep one%s", title(content.Ref{Type: o.Type, Name: name, Of: o.Of}), other.place, hintToTellApart(o, other))
			}
			return false
		}
	}
	c.objects = append(c.objects, o)
	c.declared.add(o, o.Name)
	for _, name := range o.names()[1:] {
		c.otherNames.add(o, name)
	}
	return true
}

// names lists the name, and then the others under which the object may be in AWX.
func (o *object) names() []string {
	names := []string{o.Name}
	if o.FormerName != "" {
		names = append(names, o.FormerName)
	}
	if name, _, ok := hostAndPort(o); ok {
		names = append(names, name)
	}
	return names
}

// hostAndPort splits a host's name as AWX does. With more colons, it is an IPv6 address.
func hostAndPort(o *object) (name, port string, ok bool) {
	name, port, _ = strings.Cut(o.Name, ":")
	return name, port, o.Type == hosts && strings.Count(o.Name, ":") == 1
}

func hintToTellApart(a, b *object) string {
	if len(a.Of) != len(b.Of) {
		return ", or give each its organization"
	}
	return ""
}

func (c *catalog) resolveFields(o *object) {
	for _, f := range o.fields {
		if o.uses(f.Key) {
			c.resolve(o, f)
		}
	}
}
