package generators_test

import (
	"encoding/json"
	"maps"
	"os"
	"reflect"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	kyaml "sigs.k8s.io/kustomize/kyaml/yaml"
	"sigs.k8s.io/yaml"

	"github.com/awx-krm/awx-krm/generators"
	"github.com/awx-krm/awx-krm/generators/internal/decode"
	"github.com/awx-krm/awx-krm/generators/internal/encode"
	"github.com/awx-krm/awx-krm/generators/internal/reference"
	"github.com/awx-krm/awx-krm/generators/internal/rendertest"
	"github.com/awx-krm/awx-krm/internal/instance"
	"github.com/awx-krm/awx-krm/internal/operatorapi"
)

func TestEveryFieldChangesTheOutputOrSaysWhyNot(t *testing.T) {
	var trials struct {
		Settings map[string][]map[string]any
		Samples  map[string]any
		Types    map[string][]any
	}
	text, err := os.ReadFile("testdata/field-samples.yaml")
	require.NoError(t, err)
	require.NoError(t, yaml.Unmarshal(text, &trials))

	manual := generators.Manual()
	for _, kind := range manual.Kinds {
		if operatorapi.IsAscender(kind.Name) {
			continue // it has the fields of its twin
		}
		for _, field := range encode.Fields(kind.Spec) {
			t.Run(kind.Name+"."+field.Key, func(t *testing.T) {
				t.Parallel()
				entry, err := manual.Explain(kind.Name + "." + field.Key)
				require.NoError(t, err)
				samples := samplesOfType(field, trials.Types)
				if sample, ok := trials.Samples[field.Key]; ok {
					samples = []any{sample}
					if several, ok := sample.([]any); ok && field.Type.Kind() == reflect.String {
						samples = several
					}
				}

				changes, refusals := tryField(t, kind, field.Key, samples, trials.Settings[kind.Name])

				if strings.Contains(entry, "DESCRIPTION:\n    No effect:") {
					assert.False(t, changes, "the reference says that it has no effect")
				} else {
					assert.True(t, changes, "give it a sample, or begin its comment with \"No effect:\" and the reason; refused: %v", refusals)
				}
			})
		}
	}
}

func tryField(t *testing.T, kind reference.Kind, key string, samples []any, settings []map[string]any) (changes bool, refusals []string) {
	require.NotEmpty(t, settings)
	for _, setting := range settings {
		outputs := map[string]bool{}
		for _, value := range append([]any{nil, setting[key]}, samples...) {
			spec := maps.Clone(setting)
			spec[key] = value
			out := renderSample(t, kind, spec)
			if refusals = append(refusals, out.Errors...); out.Errors == nil {
				outputs[fingerprint(out)] = true
			}
		}
		if len(outputs) > 1 {
			return true, nil
		}
	}
	return false, refusals
}

func renderSample(t *testing.T, kind reference.Kind, spec map[string]any) rendertest.Output {
	document, err := json.Marshal(map[string]any{
		"apiVersion": kind.APIVersion, "kind": kind.Name, "spec": spec,
		"metadata": map[string]any{"name": "demo", "namespace": "ns", "labels": map[string]string{"team": "a"}},
	})
	require.NoError(t, err)
	documents := []string{string(document)}
	if _, refersToAWX := spec["deployment_name"]; refersToAWX {
		for _, name := range []string{"one", "two"} {
			documents = append(documents, rendertest.Resource("awx.ansible.com/v1beta1", "AWX", name, "postgres_managed: false"))
		}
	}
	if kind.Name == instance.KindContent {
		documents = append(documents, `{apiVersion: v1, kind: ConfigMap, metadata: {name: sample, namespace: ns},
  data: {a.yml: "controller_user_accounts: [{user: '{{ a | default(0) }}', password: '{{ b | default(omit) }}'}]"}}`)
	}
	return rendertest.Try(t, strings.Join(documents, "\n---\n"))
}

// fingerprint is much quicker than printing the objects.
func fingerprint(out rendertest.Output) string {
	var text strings.Builder
	var add func(*kyaml.Node)
	add = func(n *kyaml.Node) {
		text.WriteString(n.Value + "\x00")
		for _, child := range n.Content {
			add(child)
		}
	}
	for _, object := range out.Objects {
		add(object.Node())
	}
	return text.String()
}

func samplesOfType(field encode.Field, byType map[string][]any) (samples []any) {
	plain := field.Type
	if plain.Kind() == reflect.Pointer {
		plain = plain.Elem()
	}
	for _, value := range decode.Enum(plain, field.Tag) {
		if plain.Kind() == reflect.Slice {
			samples = append(samples, []string{value})
		} else {
			samples = append(samples, value)
		}
	}
	if samples == nil {
		return byType[plain.String()]
	}
	return samples
}
