package export

import (
	"encoding/json"
	"fmt"
	"reflect"
	"strings"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/awx-krm/awx-krm/generators/content/format"
	"github.com/awx-krm/awx-krm/internal/redact"
	"github.com/awx-krm/awx-krm/internal/yamlnode"
)

// entry is an item of a list in an AWXContent.
type entry struct {
	snapshot *snapshot
	kind     *kind
	// object is nil for roles and settings.
	object *object
	home   *object
	node   *yaml.Node
	// uses are the objects that it refers to.
	uses []*object
	// targets are those of a role.
	targets []*object
	secrets []*secretUse
	// omitted has the reason for each field that is left out.
	omitted map[string]string
}

func (s *snapshot) entries() (entries []*entry) {
	if len(s.settings) > 0 {
		entries = append(entries, s.settingsEntry())
	}
	for _, k := range catalog() {
		if k.key == "" {
			continue
		}
		for _, o := range s.exported(k.list) {
			e := &entry{snapshot: s, kind: k, object: o, home: s.home(o)}
			e.node = e.fields(k.fields, o.row, place{list: k.list})
			entries = append(entries, e)
		}
	}
	return append(entries, s.roleEntries()...)
}

// fields writes those of a row's fields that the format has.
func (e *entry) fields(fields []format.Field, r row, at place) *yaml.Node {
	n := mapping()
	for _, f := range fields {
		if f.API != "" {
			put(n, f.Key, e.field(f, r, at.enter(f.API)))
		} else if strings.HasPrefix(f.Key, "preserve_existing_") && r.is(f.Key) {
			put(n, f.Key, literal("true"))
		}
	}
	return n
}

// field returns nil for a field to leave out.
func (e *entry) field(f format.Field, r row, at place) *yaml.Node {
	value := r[f.API]
	if text, ok := value.(string); ok && f.Type.Kind() == reflect.Float64 {
		value = json.Number(yamlnode.CanonicalScalar(literal(text))) // the API gives a decimal as text
	}
	switch {
	case f.API == "workflow_nodes":
		var items []*yaml.Node
		for _, node := range e.object.nodes {
			items = append(items, e.fields(node.fields, node.row, place{list: nodes, path: []string{node.ownName()}}))
		}
		return sequenceOrNil(items)
	case value == nil && f.Tag.Get("identity") == "part":
		return yamlnode.String("") // left out, it would match any
	case isDefault(f, value):
		return nil
	case !e.isAskedFor(f, r):
		return e.omit(at, "Overrides that their template does not ask for, so that AWX ignores them")
	case isLink(f):
		return e.link(f, r.list(f.API), at)
	case f.Ref != "":
		if target := e.snapshot.find(f.Ref, value); target != nil && !target.nameless {
			return e.reference(f.Ref, target)
		}
		return e.omit(at, refersToLeftOut)
	}
	switch v := value.(type) {
	case row:
		return e.fields(format.Fields(f.Type), v, at)
	case []row:
		var items []*yaml.Node
		for _, item := range v {
			items = append(items, e.fields(format.Fields(f.Type.Elem()), item, at))
		}
		return sequenceOrNil(items)
	}
	switch text := fmt.Sprint(value); {
	case uncarried.MatchString(text):
		return e.omit(at, withControlCharacter)
	case f.Type == reflect.TypeFor[format.Variables]():
		return e.variables(text, at)
	case f.Type == reflect.TypeFor[string]() && f.Tag.Get("identity") == "" && redact.InText(text):
		return e.omit(at, "Text that holds a secret, in a field that cannot take one from a Secret")
	default:
		return e.value(value, f.Type, at)
	}
}

func isDefault(f format.Field, value any) bool {
	switch awx := f.Tag.Get("awx"); {
	case value == nil:
		return true
	case f.Tag.Get("required") != "":
		return false
	case awx != "":
		return fmt.Sprint(value) == awx
	default:
		return isEmpty(value) || value == false || value == json.Number("0")
	}
}

func isEmpty(value any) bool {
	v := reflect.ValueOf(value)
	return value == nil || v.Kind() != reflect.Bool && v.Len() == 0
}

// isAskedFor is false for an override that is left from a time when the template allowed it. AWX would refuse it today.
func (e *entry) isAskedFor(f format.Field, r row) bool {
	template := e.snapshot.find(anyTemplate, r["unified_job_template"])
	return template == nil || template.row[f.Tag.Get("ask")] != false || f.API == "extra_data" && template.row.is("survey_enabled")
}

// omit leaves a field out, so that the Job leaves it alone.
func (e *entry) omit(at place, reason string) *yaml.Node {
	if e.omitted == nil {
		e.omitted = map[string]string{}
	}
	e.omitted[e.describe(at)] = reason
	return nil
}

func (e *entry) describe(at place) string {
	if e.object == nil {
		return "setting " + strings.Join(at.path, ".")
	}
	return strings.Join(at.path, ".") + " of " + e.object.title()
}
