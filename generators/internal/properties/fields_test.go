package properties

import (
	"math/rand/v2"
	"reflect"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/awx-krm/awx-krm/generators/internal/decode"
	"github.com/awx-krm/awx-krm/generators/internal/encode"
	"github.com/awx-krm/awx-krm/generators/internal/rendertest"
)

// textField is a field that holds text, at any depth of the spec types.
type textField struct {
	path string
	// with gives a spec's fields with this one set.
	with func(text string) any
}

func textFields(path string, t reflect.Type, tag reflect.StructTag) []textField {
	var found []textField
	within := func(inner []textField, wrap func(any) any) {
		for _, f := range inner {
			found = append(found, textField{f.path, func(text string) any { return wrap(f.with(text)) }})
		}
	}
	switch _, foreign := samplesByType[t.Name()]; {
	case t.Name() == "Quantity", t.Kind() == reflect.String && (decode.Enum(t, tag) == nil || decode.AllowsVariable(t, tag)):
		return []textField{{path, func(text string) any { return text }}}
	case foreign:
	case t.Kind() == reflect.Pointer:
		return textFields(path, t.Elem(), tag)
	case t.Kind() == reflect.Slice:
		within(textFields(path+"[0]", t.Elem(), tag), func(value any) any { return []any{value} })
	case t.Kind() == reflect.Map:
		within(textFields(path+"[a]", t.Elem(), ""), func(value any) any { return fields{"a": value} })
	case t.Kind() == reflect.Struct:
		for _, field := range encode.Fields(t) {
			within(textFields(path+"."+field.Key, field.Type, field.Tag), func(value any) any {
				given := fields{field.Key: value}
				for _, other := range encode.Fields(t) {
					if path != "spec" && other.Key != field.Key && other.Tag.Get("required") == "true" {
						given[other.Key] = sample(rand.New(rand.NewPCG(0, 0)), other.Type, other.Tag)
					}
				}
				return given
			})
		}
	}
	return found
}

// These choose among the objects of the input, or what is rendered.
var neededWhenRendering = []string{"spec.deployment_name", "spec.backup_name", "spec.cluster"}

func TestAFluxVariableMayStandInAnyTextField(t *testing.T) {
	for _, k := range kinds {
		for _, field := range textFields("spec", k.spec, "") {
			if slices.Contains(neededWhenRendering, field.path) {
				continue
			}
			// Set by itself a field may conflict with others, but not because of its text.
			for _, problem := range rendertest.Try(t, k.stream(t, field.with("${VAR}").(fields))).Errors {
				assert.NotContains(t, problem, "VAR", k.name)
				assert.NotContains(t, problem, field.path+": must", k.name)
			}
		}
	}
}

func TestNullAndEmptyAreUnsetInEveryField(t *testing.T) {
	for _, k := range kinds {
		want := rendertest.Render(t, k.stream(t, nil))
		for _, empty := range []any{nil, ""} {
			given, least := fields{}, parsed[fields](k.least)
			for _, field := range encode.Fields(k.spec) {
				// To Kubernetes an empty storage class is not the same as none.
				if least[field.Key] == nil && (empty == nil || field.Type != reflect.TypeFor[*string]()) {
					given[field.Key] = empty
				}
			}
			got := rendertest.Render(t, k.stream(t, given))
			assert.True(t, reflect.DeepEqual(want.Objects, got.Objects), "%s with %#v", k.name, empty)
			assert.Equal(t, want.Warnings, got.Warnings, k.name)
		}
	}
}
