package reference_test

import (
	"bytes"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/santhosh-tekuri/jsonschema/v6"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	kyaml "sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/awx-krm/awx-krm/generators"
	"github.com/awx-krm/awx-krm/generators/internal/encode"
	"github.com/awx-krm/awx-krm/generators/internal/rendertest"
	"github.com/awx-krm/awx-krm/internal/yamlnode"
)

// compileSchema also checks it against the draft's own schema.
func compileSchema(t *testing.T) *jsonschema.Schema {
	t.Helper()
	text, err := generators.Manual().Schema()
	require.NoError(t, err)
	document, err := jsonschema.UnmarshalJSON(bytes.NewReader(text))
	require.NoError(t, err)
	compiler := jsonschema.NewCompiler()
	require.NoError(t, compiler.AddResource("awx-krm.json", document))
	schema, err := compiler.Compile("awx-krm.json")
	require.NoError(t, err)
	return schema
}

// validate reads YAML 1.2, as editors do.
func validate(t *testing.T, schema *jsonschema.Schema, stream string) error {
	t.Helper()
	for document := range strings.SplitSeq(stream, "\n---\n") {
		var value any
		require.NoError(t, kyaml.Unmarshal([]byte(document), &value), document)
		if err := schema.Validate(value); err != nil {
			return err
		}
	}
	return nil
}

func TestSchemaAcceptsEveryExample(t *testing.T) {
	const examples = "../../../examples"
	schema, resources := compileSchema(t), 0
	require.NoError(t, filepath.WalkDir(examples, func(path string, _ fs.DirEntry, err error) error {
		if err != nil || filepath.Ext(path) != ".yaml" {
			return err
		}
		text, err := os.ReadFile(path)
		assert.NoError(t, validate(t, schema, string(text)), path)
		resources += strings.Count(string(text), "\nkind: AWX\n")
		return err
	}))
	assert.Positive(t, resources)
}

// Each sort of field gets each spelling. If the render has no objection to the field, the schema must have none.
func TestSchemaAcceptsWhatTheDecoderAccepts(t *testing.T) {
	spellings := []string{
		"null", `""`, "[]", "{}", "text", "20", `"20"`, `" 20 "`, "20.0", `"0x14"`, "1", "true", `"False"`, "yes", "OFF",
		"[a]", "[1]", "[null]", `"[a]"`, "{a: b}", "{a: 1}", "{a: true}", `"a: b"`, `"${VARIABLE}"`,
	}
	schema, accepted, seen := compileSchema(t), 0, map[string]bool{}
	for _, kind := range generators.Manual().Kinds {
		for _, field := range encode.Fields(kind.Spec) {
			_, rules, _ := strings.Cut(string(field.Tag), " ")
			sort := field.Type.String() + rules
			if seen[sort] {
				continue
			}
			seen[sort] = true
			for _, value := range append(strings.Split(strings.ToUpper(field.Tag.Get("enum")), ","), spellings...) {
				resource := rendertest.Resource(kind.APIVersion, kind.Name, "demo", field.Key+": "+value)
				// Objections to other fields, such as a required one that is absent, are not under test.
				path := "/spec/" + field.Key
				if err := validate(t, schema, resource); err == nil || !strings.Contains(err.Error(), "at '"+path) {
					accepted++
					continue
				}
				problems := strings.Join(rendertest.Try(t, resource).Errors, "\n")
				assert.Contains(t, problems, "spec."+field.Key, "only the schema refuses %s: %s", field.Key, value)
			}
		}
	}
	assert.Positive(t, accepted)
}

func TestSchemaKnowsContent(t *testing.T) {
	fixture, err := os.ReadFile("../../../kustomization-tests/content/content.yaml")
	require.NoError(t, err)
	schema := compileSchema(t)
	workflow := func(fields string) string {
		return rendertest.Resource("awx-krm.dev/v1alpha1", "AWXContent", "a", "deployment_name: a\ncontroller_workflows: [{name: a, "+fields+"}]")
	}

	assert.NoError(t, validate(t, schema, string(fixture)))
	assert.NoError(t, validate(t, schema, workflow("job_tags: [a], inventory: {name: a, organization: b}, "+
		"survey: {spec: [{question_name: a, variable: a, type: text, required: true, new_question: true}]}")))
	assert.Error(t, validate(t, schema, workflow("workflow_nodes: [{identifier: a, limxt: a}]")))
}

func TestSchemaAcceptsNestedValuesAsPeopleWriteThem(t *testing.T) {
	resource := rendertest.AWX(`
tolerations: [{key: a, operator: exists, effect: NOEXECUTE, tolerationSeconds: "30"}]
web_tolerations: |
  - {key: a, operator: Exists}
task_resource_requirements: {limits: {cpu: 2, memory: 2Gi}, requests: "cpu: 0.5"}
security_context_settings: {runAsUser: "1000", readOnlyRootFilesystem: "no"}
extra_settings: [{setting: A, value: {any: [thing]}}]
postgres_extra_settings: [{setting: max_connections, value: 500}]
skip_checks: [Renamed]`, rendertest.Secret("other", "a: b"))

	rendertest.Render(t, resource)
	assert.NoError(t, validate(t, compileSchema(t), resource))
}

func TestSchemaCatchesMistakes(t *testing.T) {
	schema := compileSchema(t)
	mistakes := map[string]string{
		rendertest.AWX("ingres_type: ingress"):                          "ingres_type",
		rendertest.AWX("ingress_type: ingres"):                          "/spec/ingress_type",
		rendertest.AWX("ingress_hosts: [{hostname: a, tlsSecret: b}]"):  "tlsSecret",
		rendertest.AWX("ingress_hosts: [{tls_secret: b}]"):              "hostname",
		rendertest.AWX("web_resource_requirements: {request: {}}"):      "request",
		rendertest.AWX("extra_volumes: [{name: a, secret: {name: b}}]"): "/spec/extra_volumes/0/secret",
		rendertest.AWX("replicas: many"):                                "/spec/replicas",
		rendertest.AWX("replicas: -1"):                                  "/spec/replicas",
		rendertest.AWX("task_privileged: maybe"):                        "/spec/task_privileged",
		rendertest.AWX("hostname: [a]"):                                 "/spec/hostname",
		rendertest.AWX("tolerations: {key: a}"):                         "/spec/tolerations",
		rendertest.AWX("") + "replicas: 2":                              "replicas",
		rendertest.Resource("awx.ansible.com/v1beta1", "Awx", "a", ""):  "/kind",
		rendertest.Resource("awx.ansible.com/v1", "AWX", "a", ""):       "/apiVersion",
	}
	for _, kind := range generators.Manual().Kinds {
		mistakes[rendertest.Resource(kind.APIVersion, kind.Name, "a", "misspelt: 1")] = "misspelt"
	}
	for resource, want := range mistakes {
		assert.Contains(t, fmt.Sprint(validate(t, schema, resource)), want, resource)
	}
}

func TestSchemaGivesEditorsDescriptionsDefaultsAndChoices(t *testing.T) {
	text, err := generators.Manual().Schema()
	require.NoError(t, err)
	field := yamlnode.Lookup(kyaml.MustParse(string(text)).YNode(), "definitions", "awx.spec.Spec", "properties", "ingress_type")

	assert.Contains(t, yamlnode.Text(field, "description"), "from outside the cluster")
	assert.Equal(t, "none", yamlnode.Text(field, "default"))
	assert.Equal(t, "httproute", yamlnode.Lookup(yamlnode.Lookup(field, "anyOf").Content[0], "enum").Content[3].Value)
}
