// Package encode builds YAML nodes from typed objects, by their json tags. Going through
// JSON would cost more than all the rest of a render, and would leave `status: {}` everywhere.
package encode

import (
	"fmt"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"k8s.io/apimachinery/pkg/api/resource"
	"k8s.io/apimachinery/pkg/util/intstr"
	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/awx-krm/awx-krm/generators/internal/flux"
	"github.com/awx-krm/awx-krm/internal/yamlnode"
)

// Node builds new nodes for a value, which the caller may change.
func Node(value any) *yaml.Node {
	return node(reflect.ValueOf(value))
}

func node(v reflect.Value) *yaml.Node {
	switch v.Kind() {
	case reflect.Invalid:
		return yamlnode.Scalar(yaml.NodeTagNull, "null")
	case reflect.Pointer, reflect.Interface:
		return node(v.Elem())
	case reflect.String:
		return yamlnode.String(v.String())
	case reflect.Bool:
		return yamlnode.Scalar(yaml.NodeTagBool, strconv.FormatBool(v.Bool()))
	case reflect.Int, reflect.Int32, reflect.Int64:
		return yamlnode.Scalar(yaml.NodeTagInt, strconv.FormatInt(v.Int(), 10))
	case reflect.Slice:
		list := &yaml.Node{Kind: yaml.SequenceNode, Content: make([]*yaml.Node, v.Len())}
		for i := range list.Content {
			list.Content[i] = node(v.Index(i))
		}
		return list
	case reflect.Map:
		return mapping(v)
	case reflect.Struct:
		return structure(v)
	default:
		panic(fmt.Sprintf("no YAML form for %s", v.Type()))
	}
}

func mapping(v reflect.Value) *yaml.Node {
	keys := v.MapKeys()
	slices.SortFunc(keys, func(a, b reflect.Value) int { return strings.Compare(a.String(), b.String()) })
	n := &yaml.Node{Kind: yaml.MappingNode}
	for _, key := range keys {
		n.Content = append(n.Content, yamlnode.String(key.String()), node(v.MapIndex(key)))
	}
	return n
}

func structure(v reflect.Value) *yaml.Node {
	switch v.Type() {
	case reflect.TypeFor[resource.Quantity]():
		return yamlnode.String(flux.QuantityText(v.Interface().(resource.Quantity)))
	case reflect.TypeFor[intstr.IntOrString]():
		port := v.Interface().(intstr.IntOrString)
		if port.Type == intstr.Int {
			return Node(port.IntVal)
		}
		return Node(port.StrVal)
	}
	n, fields := &yaml.Node{Kind: yaml.MappingNode}, Fields(v.Type())
	for i := range fields {
		if value := v.FieldByIndex(fields[i].Index); !isOmitted(value, fields[i].OmitEmpty) {
			n.Content = append(n.Content, yamlnode.String(fields[i].Key), node(value))
		}
	}
	return n
}

func isOmitted(v reflect.Value, omitEmpty bool) bool {
	switch v.Kind() {
	case reflect.Map, reflect.Slice:
		return v.IsNil() || omitEmpty && v.Len() == 0
	case reflect.Pointer, reflect.Interface:
		return v.IsNil()
	default:
		return omitEmpty && v.IsZero()
	}
}
