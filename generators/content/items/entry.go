package items

import (
	"strconv"

	"github.com/awx-krm/awx-krm/generators/content/format"
	"github.com/awx-krm/awx-krm/generators/internal/decode"
	"github.com/awx-krm/awx-krm/generators/internal/input"
	"github.com/awx-krm/awx-krm/internal/diag"
)

// document is a resource, or one of its files.
type document struct {
	*input.Object
	decoder  decode.Reader
	resource *input.Object
}

func (d *document) isFile() bool { return d.Object != d.resource }

// place is where something is written.
type place struct {
	doc  *document
	path string
}

func (p place) key(key string) place {
	if p.path == "" {
		return place{p.doc, key}
	}
	return place{p.doc, p.path + "." + key}
}

func (p place) index(i int) place { return place{p.doc, p.path + "[" + strconv.Itoa(i) + "]"} }

func (p place) errorf(text string, args ...any) { p.doc.Errorf(p.path, text, args...) }

func (p place) warnf(code diag.WarningCode, text string, args ...any) {
	p.doc.Warnf(code, p.path, text, args...)
}

func (p place) notef(code diag.NoteCode, text string, args ...any) {
	p.doc.Notef(code, p.path, text, args...)
}

func (p place) failed() bool { return p.doc.Failed(p.path) }

// String names the place in a message about another.
func (p place) String() string {
	text := p.doc.Kind + " " + p.doc.Name + ", " + p.path
	if p.doc.TooManyDiagnostics() {
		return text
	}
	if file, line := p.doc.Locate(p.path); file != "" && line > 0 {
		text += " (" + file + ":" + strconv.Itoa(line) + ")"
	}
	return text
}

// entry is a map that was read by the fields of one of format's structs.
type entry struct {
	place
	fields []format.Field
	// values has what was given, by the field's own name: a JSON value, a content.Secret, a *reference or an *entry, or a list of those.
	values map[string]any
	// moved has the places of the fields that were written under an alias, or under `related`.
	moved map[string]place
}

// at is the place of a field, written or not.
func (e *entry) at(key string) place {
	if p, ok := e.moved[key]; ok {
		return p
	}
	return e.key(key)
}

func (e *entry) has(key string) bool {
	_, ok := e.values[key]
	return ok
}

// isSet says that a field has more than an empty value.
func (e *entry) isSet(key string) bool { return !isZero(e.values[key]) }

func (e *entry) text(key string) string { return get[string](e, key) }

// get gives a field's value, or the zero value if it has none of that type.
func get[T any](e *entry, key string) T {
	value, _ := e.values[key].(T)
	return value
}

// references gives those of a field, be it one or a list.
func (e *entry) references(key string) []*reference {
	if one := get[*reference](e, key); one != nil {
		return []*reference{one}
	}
	return get[[]*reference](e, key)
}

// target is the declared object that a field refers to, or nil.
func (e *entry) target(key string) *object {
	if r := get[*reference](e, key); r != nil {
		return r.target
	}
	return nil
}

func isZero(value any) bool {
	switch v := value.(type) {
	case *reference:
		return v == nil
	case []*reference:
		return len(v) == 0
	case *entry:
		return len(v.values) == 0
	case []*entry:
		return len(v) == 0
	case []any:
		return len(v) == 0
	case map[string]any:
		return len(v) == 0
	case string, bool, int, nil:
		return v == "" || v == false || v == 0 || v == nil
	default:
		return false
	}
}

// asJSON turns entries into maps with the API's keys.
func asJSON(value any) any {
	switch v := value.(type) {
	case *entry:
		plain := make(map[string]any, len(v.values))
		for key, inner := range v.values {
			plain[key] = asJSON(inner)
		}
		return plain
	case []*entry:
		plain := make([]any, len(v))
		for i, inner := range v {
			plain[i] = asJSON(inner)
		}
		return plain
	default:
		return value
	}
}
