package encode

import (
	"reflect"
	"slices"
	"strings"
	"sync"
)

// Field is a struct field under the name that YAML gives it.
type Field struct {
	reflect.StructField
	Key       string
	OmitEmpty bool
}

// Aliases lists the other spellings that the field's alias tag gives it.
func (f Field) Aliases() []string {
	if aliases := f.Tag.Get("alias"); aliases != "" {
		return strings.Split(aliases, ",")
	}
	return nil
}

var fieldsByType sync.Map

// Fields lists the fields that a struct's json tags name, with those of
// embedded structs in their place.
func Fields(t reflect.Type) []Field {
	if cached, ok := fieldsByType.Load(t); ok {
		return cached.([]Field)
	}
	fields := make([]Field, 0, t.NumField())
	for f := range t.Fields() {
		key, options, _ := strings.Cut(f.Tag.Get("json"), ",")
		switch {
		case key == "" && f.Anonymous:
			for _, inner := range Fields(f.Type) {
				inner.Index = slices.Concat(f.Index, inner.Index)
				fields = append(fields, inner)
			}
		case key != "" && key != "-":
			fields = append(fields, Field{StructField: f, Key: key, OmitEmpty: strings.Contains(options, "omit")})
		}
	}
	// Kubernetes declares kind first, but manifests begin with apiVersion.
	if len(fields) > 1 && fields[0].Key == "kind" && fields[1].Key == "apiVersion" {
		fields[0], fields[1] = fields[1], fields[0]
	}
	fieldsByType.Store(t, fields)
	return fields
}
