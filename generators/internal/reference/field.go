package reference

import (
	"path"
	"reflect"
	"strings"

	"k8s.io/apimachinery/pkg/api/resource"
	"k8s.io/apimachinery/pkg/util/intstr"
	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/awx-krm/awx-krm/generators/content/format"
	"github.com/awx-krm/awx-krm/generators/internal/decode"
	"github.com/awx-krm/awx-krm/generators/internal/encode"
	"github.com/awx-krm/awx-krm/generators/internal/kube"
)

// field is a field as users see it.
type field struct {
	encode.Field
	// group is the struct that declares it, which may be an embedded one.
	group       reflect.Type
	description string
}

// fields lists the fields of a struct, or of the items of a list or a map.
func (m Manual) fields(t reflect.Type) []field {
	if t = innermost(t); !isObject(t) {
		return nil
	}
	var fields []field
	for _, decoded := range encode.Fields(t) {
		f := field{Field: decoded, group: t}
		if embedding := f.Index[:len(f.Index)-1]; len(embedding) > 0 {
			f.group = t.FieldByIndex(embedding).Type
		}
		if !isKubernetes(f.group) {
			f.description = m.Comment(sourceName(f.group)+"."+f.Name) + f.remarks()
		}
		fields = append(fields, f)
	}
	return fields
}

// remarks puts into words the tags that have no column of their own.
func (f field) remarks() string {
	var text string
	if f.Tag.Get("create") == "true" {
		text += " A new object needs it."
	}
	if ask := f.Tag.Get("ask"); ask != "" {
		text += " The template needs `" + ask + "`."
	}
	if value := f.Tag.Get("awx"); value != "" && value != "null" {
		text += " A new object gets `" + value + "`."
	}
	if f.Tag.Get("only") == "ascender" {
		text += " Only Ascender has it."
	}
	if aliases := f.Aliases(); aliases != nil {
		text += " Also written `" + strings.Join(aliases, "`, `") + "`."
	}
	return text
}

func (f field) required() bool {
	return f.Tag.Get("required") == "true"
}

// defaultText is the default as a user would write it, or "".
func (f field) defaultText() string {
	text := f.Tag.Get("default")
	if text == "" && f.Type.Kind() == reflect.Bool && !isKubernetes(f.group) && !isContent(f.group) {
		return "false"
	}
	if strings.Contains(text, ": ") && !strings.ContainsAny(text[:1], `[{'"`) {
		return "{" + text + "}"
	}
	return text
}

// allowed says in words what the field's values may be, or returns "".
func (f field) allowed(quote string) string {
	least, most := f.Tag.Get("min"), f.Tag.Get("max")
	switch values := decode.Enum(innermost(f.Type), f.Tag); {
	case values != nil:
		return quote + strings.Join(values, quote+", "+quote) + quote
	case least != "" && most != "":
		return least + " to " + most
	case least != "":
		return least + " or more"
	case most != "":
		return "up to " + most
	default:
		return ""
	}
}

// specialTypes are those that the decoder does not read field by field.
var specialTypes = map[reflect.Type]string{
	reflect.TypeFor[yaml.Node]():          "any",
	reflect.TypeFor[resource.Quantity]():  "quantity",
	reflect.TypeFor[intstr.IntOrString](): "integer or string",
	reflect.TypeFor[format.Value]():       "any",
	reflect.TypeFor[format.Map]():         "map",
	reflect.TypeFor[format.Variables]():   "map or string",
	reflect.TypeFor[format.Document]():    "map or string",
	reflect.TypeFor[format.Secret]():      "string or secretKeyRef",
	reflect.TypeFor[format.Name]():        "reference",
}

func (f field) typeName() string {
	if decode.IsSwitch(f.Tag) {
		return "boolean or " + typeName(f.Type)
	}
	return typeName(f.Type)
}

func typeName(t reflect.Type) string {
	switch {
	case specialTypes[t] != "":
		return specialTypes[t]
	case isReference(t):
		return "reference"
	case t == reflect.TypeFor[kube.Security]():
		return "PodSecurityContext and SecurityContext"
	}
	switch t.Kind() {
	case reflect.Pointer:
		return typeName(t.Elem())
	case reflect.Slice:
		return "list of " + typeName(t.Elem())
	case reflect.Map:
		return "map of " + typeName(t.Elem())
	case reflect.Struct:
		if isKubernetes(t) {
			return t.Name()
		}
		return "object"
	case reflect.String:
		return "string"
	case reflect.Bool:
		return "boolean"
	case reflect.Float64:
		return "number"
	default:
		return "integer"
	}
}

// innermost looks through pointers, lists and maps.
func innermost(t reflect.Type) reflect.Type {
	for specialTypes[t] == "" && (t.Kind() == reflect.Pointer || t.Kind() == reflect.Slice || t.Kind() == reflect.Map) {
		t = t.Elem()
	}
	return t
}

func isObject(t reflect.Type) bool {
	return t.Kind() == reflect.Struct && specialTypes[t] == ""
}

func isReference(t reflect.Type) bool {
	return t == reflect.TypeFor[format.Reference]()
}

// isContent says that the type describes an object in AWX, where a field that is left out has no default.
func isContent(t reflect.Type) bool {
	return t.PkgPath() == reflect.TypeFor[format.Content]().PkgPath()
}

// isKubernetes says that Kubernetes' own reference describes the type's fields.
func isKubernetes(t reflect.Type) bool {
	return strings.HasPrefix(t.PkgPath(), "k8s.io/") || t == reflect.TypeFor[kube.Security]()
}

// qualifiedName tells apart types of one name, as in core.v1.Volume.
func qualifiedName(t reflect.Type) string {
	return path.Base(path.Dir(t.PkgPath())) + "." + path.Base(t.PkgPath()) + "." + t.Name()
}
