package reference

import (
	"encoding/json"
	"maps"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/awx-krm/awx-krm/generators/internal/decode"
)

// schema is a JSON Schema of draft 7, the newest that all editors know.
type schema map[string]any

// Schema returns the JSON Schema of one YAML document. Documents of other kinds
// pass, because a file often holds a Secret too. It is as lenient about spelling
// as the decoder, and leaves rules that span fields to a render.
func (m Manual) Schema() ([]byte, error) {
	b := schemaBuilder{Manual: m, definitions: scalarDefinitions()}
	var names, versions, groups []string
	var rules []schema
	for _, k := range m.Kinds {
		group, _, _ := strings.Cut(k.APIVersion, "/")
		names, versions, groups = append(names, k.Name), append(versions, k.APIVersion), append(groups, regexp.QuoteMeta(group))
		rules = append(rules, when("kind", schema{"const": k.Name}, b.resource(k)))
	}
	knownKinds := schema{"required": []string{"kind"}, "properties": schema{"kind": schema{"enum": names}}, "allOf": rules}
	root := when("apiVersion", schema{"pattern": "^(" + strings.Join(distinct(groups), "|") + ")/"}, knownKinds)
	root["$schema"] = "http://json-schema.org/draft-07/schema#"
	root["title"] = "awx-krm"
	root["properties"] = schema{"apiVersion": schema{"examples": distinct(versions)}}
	root["definitions"] = b.definitions
	return json.MarshalIndent(root, "", "  ")
}

func distinct(texts []string) []string {
	return slices.Compact(slices.Sorted(slices.Values(texts)))
}

func when(key string, matches, then schema) schema {
	return schema{"if": schema{"type": "object", "required": []string{key}, "properties": schema{key: matches}}, "then": then}
}

type schemaBuilder struct {
	Manual
	definitions map[string]schema
}

func (b schemaBuilder) resource(k Kind) schema {
	return schema{
		"description":          b.about(k.Spec),
		"required":             []string{"metadata"},
		"additionalProperties": false,
		"properties": schema{
			"apiVersion": schema{"const": k.APIVersion},
			"kind":       schema{},
			"metadata":   schema{"type": "object", "required": []string{"name"}},
			"spec":       b.value(k.Spec, ""),
			"status":     schema{},
		},
	}
}

func (b schemaBuilder) value(t reflect.Type, tag reflect.StructTag) schema {
	switch {
	case specialTypes[t] == "":
	case specialTypes[t] == "any" || isContent(t):
		return schema{}
	default:
		return refer("text")
	}
	switch t.Kind() {
	case reflect.Pointer:
		if decode.IsSwitch(tag) {
			return schema{"anyOf": []schema{b.value(t.Elem(), ""), refer("boolean")}}
		}
		return b.value(t.Elem(), tag)
	case reflect.Struct:
		name := qualifiedName(t)
		if b.definitions[name] == nil {
			b.definitions[name] = b.object(t)
			b.definitions[name]["additionalProperties"] = tag.Get("open") == "true"
		}
		if isReference(t) { // `awx export` describes an approval in the place of one
			return schema{"anyOf": []schema{refer(name), refer("text"), {"required": []string{"type"}}}}
		}
		return refer(name)
	case reflect.Map:
		return lenient(schema{"additionalProperties": b.value(t.Elem(), "")}, "object")
	case reflect.Slice:
		list := lenient(schema{"items": b.value(t.Elem(), tag)}, "array")
		if isReference(t.Elem()) {
			return schema{"anyOf": []schema{list, b.value(t.Elem(), tag)}}
		}
		return list
	case reflect.Float64:
		return refer("text")
	case reflect.Bool:
		return refer("boolean")
	case reflect.String:
		if tag.Get("list") == "true" {
			return schema{"anyOf": []schema{refer("text"), b.value(reflect.SliceOf(t), "")}}
		}
		if values := decode.Enum(t, tag); values != nil {
			pattern := anyCase(values...)
			if decode.AllowsVariable(t, tag) {
				pattern += `|\$\{`
			}
			return schema{"anyOf": []schema{{"enum": values}, lenient(schema{"pattern": pattern})}}
		}
		return refer("text")
	default:
		number := refer("integer")
		for key, keyword := range map[string]string{"min": "minimum", "max": "maximum"} {
			if bound, ok := tag.Lookup(key); ok {
				number[keyword] = json.Number(bound)
			}
		}
		return number
	}
}

func (b schemaBuilder) object(t reflect.Type) schema {
	properties, required := schema{}, []string{}
	for _, f := range b.fields(t) {
		property := b.value(f.Type, f.Tag)
		if f.description != "" {
			property["description"] = f.description
		}
		var value any
		if yaml.Unmarshal([]byte(f.defaultText()), &value) == nil && value != nil {
			property["default"] = value
		}
		// To delete an object takes only its identity.
		if f.required() && f.Aliases() == nil && (f.Tag.Get("identity") != "" || !slices.Contains(b.keys(t), "state")) {
			required = append(required, f.Key)
		}
		for _, key := range append(f.Aliases(), f.Key) {
			properties[key] = property
		}
	}
	object := lenient(schema{"properties": properties}, "object")
	if len(required) > 0 {
		object["required"] = required
	}
	return object
}

func scalarDefinitions() map[string]schema {
	return map[string]schema{
		"text":    lenient(nil, "number", "boolean"),
		"integer": lenient(schema{"pattern": `^\s*([-+]?([0-9][0-9_]*|0[xXoObB][0-9a-fA-F_]+)(\.0)?)?\s*$`}, "integer"),
		"boolean": lenient(schema{"pattern": anyCase("true", "false", "yes", "no", "y", "n", "on", "off", "1", "0"), "minimum": 0, "maximum": 1}, "boolean", "integer"),
	}
}

// lenient gives s its types, and adds what the decoder takes for any type: a
// string that holds the value, and null, [] or {} for no value.
func lenient(s schema, types ...string) schema {
	limits := schema{"maxItems": 0, "maxProperties": 0}
	types = append(types, "string", "null")
	switch types[0] {
	case "array":
		delete(limits, "maxItems")
		types = append(types, "object")
	case "object":
		delete(limits, "maxProperties")
		types = append(types, "array")
	default:
		types = append(types, "array", "object")
	}
	limits["type"] = types
	maps.Copy(limits, s)
	return limits
}

// refer wraps the reference, because draft 7 ignores whatever stands beside one.
func refer(definition string) schema {
	return schema{"allOf": []schema{{"$ref": "#/definitions/" + definition}}}
}

// anyCase matches one of the words, or none. A schema's patterns take no flags.
func anyCase(words ...string) string {
	var pattern strings.Builder
	for _, letter := range strings.ReplaceAll(regexp.QuoteMeta(strings.Join(words, ",")), ",", "|") {
		if unicode.IsLetter(letter) {
			pattern.WriteString("[" + string(unicode.ToLower(letter)) + string(unicode.ToUpper(letter)) + "]")
		} else {
			pattern.WriteRune(letter)
		}
	}
	return `^\s*(` + pattern.String() + `)?\s*$`
}
