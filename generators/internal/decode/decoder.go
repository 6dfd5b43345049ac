package decode

import (
	"reflect"
	"slices"
	"strconv"
	"strings"
	"sync"

	"k8s.io/apimachinery/pkg/api/resource"
	"k8s.io/apimachinery/pkg/util/intstr"
	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/awx-krm/awx-krm/generators/internal/check"
	"github.com/awx-krm/awx-krm/generators/internal/encode"
	"github.com/awx-krm/awx-krm/generators/internal/input"
	"github.com/awx-krm/awx-krm/internal/diag"
	"github.com/awx-krm/awx-krm/internal/pattern"
	"github.com/awx-krm/awx-krm/internal/yamlnode"
)

type decoder struct {
	*input.Object
	// spec is the type of the resource's spec.
	spec         reflect.Type
	allowUnknown bool
	// written maps the path of a list that lost null or invalid entries to the original indexes of the rest.
	written map[string][]int
}

// value decodes n into v, and says whether that gave a value.
func (d decoder) value(path string, n *yaml.Node, v reflect.Value, tag reflect.StructTag) bool {
	n = yamlnode.Resolve(n)
	if yamlnode.IsNull(n) || tag.Get("decode") == "-" {
		return false
	}
	switch target := v.Addr().Interface().(type) {
	case **yaml.Node:
		*target = n
		return true
	case *resource.Quantity:
		return d.isScalar(path, n, "a quantity such as 500m or 2Gi") && d.quantity(path, n, target, tag)
	case *intstr.IntOrString:
		if !d.isScalar(path, n, "a number or text") {
			return false
		}
		*target = intstr.Parse(n.Value)
		return true
	}

	switch v.Kind() {
	case reflect.Pointer:
		v.Set(reflect.New(v.Type().Elem()))
		// To Kubernetes an empty storage class is not the same as none.
		keepsEmpty := v.Type() == reflect.TypeFor[*string]() && isEmptyText(n)
		if keepsEmpty || d.value(path, n, v.Elem(), tag) {
			return true
		}
		v.SetZero()
		return false
	case reflect.Struct:
		if IsSwitch(tag) && isWord(n) {
			return d.switched(path, n, v)
		}
		n = d.collection(path, n, yaml.MappingNode, v.Type())
		return n != nil && d.structure(path, n, v)
	case reflect.Map:
		n = d.collection(path, n, yaml.MappingNode, v.Type())
		return n != nil && d.mapping(path, n, v, tag)
	case reflect.Slice:
		n = d.collection(path, n, yaml.SequenceNode, v.Type())
		return n != nil && d.list(path, n, v, tag)
	default:
		return d.scalar(path, n, v, tag)
	}
}

// collection returns n as a map or a list, which the operator's CRD often wants inside a string.
func (d decoder) collection(path string, n *yaml.Node, kind yaml.Kind, t reflect.Type) *yaml.Node {
	written := n
	if n.Kind == yaml.ScalarNode {
		var err error
		if n, err = d.ParseEmbedded(path, n.Value); err != nil {
			d.Errorf(path, "must be %s; as YAML it fails: %s", describeCollection(t, written), strings.TrimPrefix(err.Error(), "yaml: "))
			return nil
		}
		if yamlnode.IsNull(n) {
			return nil
		}
	}
	if n.Kind == kind {
		return n
	}
	if n.Kind != yaml.ScalarNode && len(n.Content) == 0 {
		return nil // {} for [] or the reverse: both say "none"
	}
	d.Errorf(path, "must be %s", describeCollection(t, written))
	return nil
}

func describeCollection(t reflect.Type, written *yaml.Node) string {
	switch {
	case t.Kind() == reflect.Slice && t.Elem().Kind() == reflect.String && written.Kind == yaml.ScalarNode:
		return "a list; write each name or argument as an entry of its own, as in [a, b]"
	case t.Kind() == reflect.Slice:
		return "a list; begin each entry with `- `"
	}
	if key, value, ok := strings.Cut(strings.TrimSpace(written.Value), "="); ok && !strings.ContainsAny(value, "=\n") {
		if !plainWord.MatchString(value) {
			value = strconv.Quote(value)
		}
		return "a map; write `" + key + ": " + value + "`"
	}
	return "a map; write `key: value` lines"
}

var plainWord = pattern.New(`^[A-Za-z][\w./-]*$`)

func (d decoder) structure(path string, n *yaml.Node, v reflect.Value) bool {
	fields := fieldsOf(v.Type())
	given := make([]bool, len(fields))
	for _, entry := range d.entries(path, n) {
		i := slices.IndexFunc(fields, func(f encode.Field) bool { return f.Key == entry.Key })
		if i < 0 {
			i = slices.IndexFunc(fields, func(f encode.Field) bool { return slices.Contains(f.Aliases(), entry.Key) })
		}
		if i < 0 {
			d.unknown(path, n, entry, fields)
			continue
		}
		given[i] = d.value(child(path, entry.Key), entry.Value, v.FieldByIndex(fields[i].Index), fields[i].Tag)
	}
	for i, field := range fields {
		if !given[i] {
			d.absent(path, field, v.FieldByIndex(field.Index))
		}
	}
	if n != nil {
		check.Fragment(d.Object, path, v.Addr().Interface())
	}
	return true
}

func (d decoder) absent(parent string, field encode.Field, v reflect.Value) {
	if text, ok := field.Tag.Lookup("default"); ok {
		d.value(child(parent, field.Key), parseDefault(text), v, field.Tag)
	} else if field.Tag.Get("required") == "true" {
		d.Errorf(child(parent, field.Key), "is required; add it")
	} else if v.Kind() == reflect.Struct && !isKubernetesType(v.Type()) {
		d.structure(child(parent, field.Key), nil, v)
	}
}

var defaults sync.Map

func parseDefault(text string) *yaml.Node {
	n, ok := defaults.Load(text)
	if !ok {
		n = yaml.MustParse(text).YNode()
		defaults.Store(text, n)
	}
	return n.(*yaml.Node)
}

func (d decoder) mapping(path string, n *yaml.Node, v reflect.Value, tag reflect.StructTag) bool {
	v.Set(reflect.MakeMap(v.Type()))
	format := tag.Get("format")
	for _, entry := range d.entries(path, n) {
		value, entryPath := reflect.New(v.Type().Elem()).Elem(), path+"["+entry.Key+"]"
		if d.item(entryPath, entry.Value, value, "") {
			v.SetMapIndex(reflect.ValueOf(entry.Key).Convert(v.Type().Key()), value)
			check.MapEntry(d.Object, entryPath, format, entry.Key, value.String())
		} else if format == "labels" && yamlnode.IsNull(entry.Value) {
			d.Warnf(diag.EmptyLabel, entryPath, `has no value, so it is left out; for an empty value write ""`)
		}
	}
	if format == "annotations" {
		check.AnnotationsSize(d.Object, path, v.Interface().(map[string]string))
	}
	return true
}

func (d decoder) list(path string, n *yaml.Node, v reflect.Value, tag reflect.StructTag) bool {
	entries := reflect.MakeSlice(v.Type(), len(n.Content), len(n.Content))
	var kept []int
	for i, entry := range n.Content {
		if d.item(path+"["+strconv.Itoa(i)+"]", entry, entries.Index(len(kept)), tag) {
			kept = append(kept, i)
		}
	}
	v.Set(entries.Slice3(0, len(kept), len(kept)))
	if len(kept) < len(n.Content) {
		d.written[path] = kept
	}
	check.Fragment(d.Object, path, v.Addr().Interface())
	return true
}

// item decodes a member of a list or a map. Unlike in a field, "" counts as a value there, unless a format or an enum applies.
func (d decoder) item(path string, n *yaml.Node, v reflect.Value, tag reflect.StructTag) bool {
	isFreeText := v.Type() == reflect.TypeFor[string]() && tag.Get("format") == "" && tag.Get("enum") == ""
	return isFreeText && isEmptyText(yamlnode.Resolve(n)) || d.value(path, n, v, tag)
}

func (d decoder) entries(path string, n *yaml.Node) []yamlnode.Entry {
	return slices.DeleteFunc(yamlnode.Entries(n), func(entry yamlnode.Entry) bool {
		if entry.Repeated {
			d.Errorf(child(path, entry.Key), "is written twice; keep one")
		}
		return entry.Repeated
	})
}

func isEmptyText(n *yaml.Node) bool {
	return n.Kind == yaml.ScalarNode && n.Value == "" && !yamlnode.IsNull(n)
}

func child(path, key string) string {
	if path == "" {
		return key
	}
	return path + "." + key
}
