package export

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"reflect"
	"slices"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/awx-krm/awx-krm/generators/content/format"
	"github.com/awx-krm/awx-krm/internal/yamlnode"
)

// value writes JSON that AWX stores as it is. Its type in the format, if any, orders the keys and says what can be a secret.
func (e *entry) value(value any, t reflect.Type, at place) *yaml.Node {
	switch v := value.(type) {
	case map[string]any:
		return e.mapValue(v, t, at)
	case []any:
		if t != nil && t.Kind() == reflect.Slice {
			t = t.Elem()
		}
		n := sequence()
		for i, item := range v {
			n.Content = append(n.Content, e.value(item, t, at.item(i, item)))
		}
		return n
	case nil:
		return literal("null")
	case bool:
		return literal(fmt.Sprint(v))
	}
	text := fmt.Sprint(value)
	if takesSecret(t) && at.holdsSecret(text) {
		return e.secret(at)
	} else if _, isNumber := value.(json.Number); isNumber {
		return literal(yamlnode.CanonicalScalar(literal(text)))
	}
	return yamlnode.String(text)
}

func (e *entry) mapValue(values map[string]any, t reflect.Type, at place) *yaml.Node {
	var fields []format.Field
	if t != nil && t.Kind() == reflect.Struct {
		fields = format.Fields(t)
	}
	// A key that the format lacks has the last position, and no type.
	position := func(key string) uint {
		return uint(slices.IndexFunc(fields, func(f format.Field) bool { return f.Key == key }))
	}
	n := mapping()
	for _, key := range slices.SortedFunc(maps.Keys(values), func(a, b string) int { return cmp.Or(cmp.Compare(position(a), position(b)), cmp.Compare(a, b)) }) {
		var inner reflect.Type
		if i := position(key); i < uint(len(fields)) {
			inner = fields[i].Type
		}
		put(n, key, e.value(values[key], inner, at.key(key, values)))
	}
	return n
}
