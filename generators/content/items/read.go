package items

import (
	"math"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/awx-krm/awx-krm/generators/content/format"
	"github.com/awx-krm/awx-krm/generators/internal/decode"
	"github.com/awx-krm/awx-krm/internal/diag"
	"github.com/awx-krm/awx-krm/internal/yamlnode"
)

// read reads a value of one of format's types, and says whether that gave one.
func (p place) read(n *yaml.Node, t reflect.Type, tag reflect.StructTag) (any, bool) {
	if n = yamlnode.Resolve(n); yamlnode.IsNull(n) {
		return nil, false
	}
	switch t {
	case reflect.TypeFor[format.Value]():
		return p.plain(n), true
	case reflect.TypeFor[format.Map]():
		return p.readMap(n)
	case reflect.TypeFor[format.Variables]():
		return p.readVariables(n)
	case reflect.TypeFor[format.Document]():
		return p.readDocument(n)
	case reflect.TypeFor[format.Secret]():
		return p.readSecretText(n)
	}
	if isSecret(n) {
		p.errorf("cannot come from a Secret, since the render must know it; write the value")
		return nil, false
	}
	switch {
	case t == reflect.TypeFor[format.Reference]() || t == reflect.TypeFor[format.Name]():
		return p.readReference(n, tag.Get("ref"))
	case t == reflect.TypeFor[[]format.Reference]():
		return readList[*reference](p, n, t.Elem(), tag)
	case t.Kind() == reflect.Slice && t.Elem().Kind() == reflect.Struct:
		return readList[*entry](p, n, t.Elem(), tag)
	case t.Kind() == reflect.Slice:
		return readList[any](p, n, t.Elem(), tag)
	case t.Kind() == reflect.Struct:
		e := p.readEntry(n, t, tag.Get("open") == "true")
		return e, e != nil
	case t.Kind() == reflect.Float64:
		number, err := strconv.ParseFloat(n.Value, 64)
		if !isEmpty(n) && (err != nil || number < 0 || number >= 10 || math.IsNaN(number)) {
			p.errorf("must be a number such as 0.5")
		}
		return number, !isEmpty(n) && !p.failed()
	case tag.Get("list") == "true" && n.Kind == yaml.SequenceNode:
		members, _ := readList[string](p, n, t, "")
		return strings.Join(members.([]string), ","), true
	case t.Kind() == reflect.String && isEmpty(n):
		// An empty choice is one of its own only where a new object has it.
		return "", tag.Get("enum") == "" || tag.Get("awx") == "" && tag.Get("default") == "" && tag.Get("required") == ""
	default:
		value := reflect.New(t)
		ok := p.doc.decoder.Value(p.path, n, value.Interface(), tag)
		return value.Elem().Interface(), ok
	}
}

// readList also takes a single name or choice for a list of one.
func readList[T any](p place, n *yaml.Node, t reflect.Type, tag reflect.StructTag) (any, bool) {
	list := []T{}
	add := func(at place, member *yaml.Node) {
		if value, ok := at.read(member, t, tag); ok && (t != reflect.TypeFor[format.Reference]() || !isZero(value)) {
			list = append(list, value.(T))
		}
	}
	switch {
	case isEmpty(n):
	case n.Kind == yaml.SequenceNode:
		for i, member := range n.Content {
			add(p.index(i), member)
		}
	case tag.Get("ref") != "" || tag.Get("enum") != "":
		add(p, n)
	default:
		p.errorf("must be a list; begin each entry with `- `")
		return nil, false
	}
	return list, true
}

func isEmpty(n *yaml.Node) bool { return n.Value == "" && len(n.Content) == 0 }

// readEntry reads a map by the fields of a struct. An open one keeps nulls and other keys.
func (p place) readEntry(n *yaml.Node, t reflect.Type, open bool) *entry {
	if n.Kind != yaml.MappingNode && !isEmpty(n) {
		p.errorf("must be a map; write `key: value` lines")
		return nil
	}
	e := &entry{place: p, fields: format.Fields(t), values: map[string]any{}}
	if isEmpty(n) && !strings.HasSuffix(p.path, "]") {
		return e // it says "none"
	}
	for _, written := range p.entries(n) {
		i := fieldNamed(e.fields, written.Key)
		switch {
		case open && (i < 0 || yamlnode.IsNull(written.Value) && !isRequired(e.fields[i])):
			e.warnIfTypo(written.Key, keysOf(e.fields))
			e.values[written.Key] = p.key(written.Key).plain(written.Value)
		case i < 0 && p.doc.isFile() && isLeftover(written):
			p.key(written.Key).notef(diag.ContentSkipped, "is skipped: AWX has no such field, and the roles ignore it too")
		case i < 0:
			p.doc.decoder.Unknown(p.path, n, written, t)
		case written.Key == "related":
			e.readRelated(written.Value)
		default:
			e.set(e.fields[i], p.key(written.Key), written.Value)
		}
	}
	e.complete()
	return e
}

// isLeftover knows the unknown fields that files have from the roles' own examples, or from an export of Ansible Tower.
func isLeftover(field yamlnode.Entry) bool {
	return field.Key == "schedules" && isEmpty(field.Value) || slices.Contains([]string{"concurrent_jobs_enabled", "source_regions", "instance_filters", "group_by"}, field.Key)
}

func fieldNamed(fields []format.Field, key string) int {
	for i := range fields {
		if fields[i].Key == key || slices.Contains(fields[i].Aliases, key) {
			return i
		}
	}
	return -1
}

func keysOf(fields []format.Field) []string {
	keys := make([]string, len(fields))
	for i, f := range fields {
		keys[i] = f.Key
	}
	return keys
}

func isRequired(f format.Field) bool { return f.Tag.Get("required") == "true" }

// readRelated takes the fields that `awx export` keeps apart.
func (e *entry) readRelated(n *yaml.Node) {
	related := e.key("related")
	if n.Kind != yaml.MappingNode && !isEmpty(n) && !yamlnode.IsNull(n) {
		related.errorf("must be a map; write `key: value` lines")
	}
	for _, written := range related.entries(n) {
		if i := fieldNamed(e.fields, written.Key); i >= 0 {
			e.set(e.fields[i], related.key(written.Key), written.Value)
		} else if !isEmpty(written.Value) && !yamlnode.IsNull(written.Value) {
			related.key(written.Key).notef(diag.ContentSkipped, "is skipped; declare these objects under a key of their own")
		}
	}
}

func (e *entry) set(f format.Field, at place, n *yaml.Node) {
	if f.Key == "unified_job_template" && strings.HasPrefix(yamlnode.Text(n, "type"), "workflow_approval") && fieldNamed(e.fields, "approval_node") >= 0 {
		f, n = e.fields[fieldNamed(e.fields, "approval_node")], without(n, "type", "organization")
	}
	value, ok := at.read(n, f.Type, f.Tag)
	if !ok && !at.failed() || ok && isZero(value) && e.leavesOutEmpty(f) {
		return
	}
	if configuration, _ := value.(map[string]any); f.Key == "notification_configuration" {
		at.key("headers").notePlainSecrets(configuration["headers"], false)
	} else if f.Type == reflect.TypeFor[format.Variables]() || f.Key == "scm_url" {
		at.notePlainSecrets(value, false)
	}
	if ok && e.isSet(f.Key) {
		if value, ok = joined(e.values[f.Key], value); !ok {
			at.errorf("means the same as %s, which has another value; keep one", strings.TrimPrefix(e.at(f.Key).path, e.path+"."))
		}
	}
	if ok {
		e.values[f.Key] = value
	}
	if at.path[len(e.path)+1:] != f.Key {
		if e.moved == nil {
			e.moved = map[string]place{}
		}
		e.moved[f.Key] = at
	}
}

// leavesOutEmpty holds where an empty value says nothing: beside another spelling, as a name, or as a file's boilerplate.
func (e *entry) leavesOutEmpty(f format.Field) bool {
	return e.has(f.Key) && f.Type.Kind() != reflect.Bool || isRequired(f) && f.Tag.Get("identity") != "" || f.Tag.Get("empty") == "spec" && e.doc.isFile()
}

// joined is the value of a field that has two spellings in one entry, as `user` beside `users`.
func joined(first, second any) (any, bool) {
	switch first := first.(type) {
	case []*reference:
		return append(first, second.([]*reference)...), true
	case *reference:
		return first, first.Name == second.(*reference).Name
	case []any:
		return append(first, second.([]any)...), true
	default:
		return first, reflect.DeepEqual(asJSON(first), asJSON(second))
	}
}

func without(n *yaml.Node, keys ...string) *yaml.Node {
	rest := &yaml.Node{Kind: yaml.MappingNode}
	for _, written := range yamlnode.Entries(n) {
		if !slices.Contains(keys, written.Key) {
			rest.Content = append(rest.Content, yamlnode.String(written.Key), written.Value)
		}
	}
	return rest
}

// complete fills in the defaults, and reports what is missing. To delete an object takes only its identity.
func (e *entry) complete() {
	isAbsent := e.text("state") == "absent"
	for _, f := range e.fields {
		if e.has(f.Key) {
			continue
		}
		if text, ok := f.Tag.Lookup("default"); ok {
			e.values[f.Key] = strings.Trim(text, "'")
		} else if isRequired(f) && !e.at(f.Key).failed() && (!isAbsent || f.Tag.Get("identity") != "" || f.Key == "roles") {
			e.at(f.Key).errorf("is required; add it")
		}
	}
}

// warnIfTypo is for a key that AWX stores or ignores, whatever its name.
func (p place) warnIfTypo(key string, known []string) {
	if advice, meant := decode.Successor("", key, known); meant != nil && !slices.Contains(known, key) {
		p.key(key).warnf(diag.ContentNearMiss, "means nothing to AWX; %s", advice)
	}
}
