package export

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"sigs.k8s.io/kustomize/kyaml/yaml"
)

func exportVariables(text string) *yaml.Node {
	return (&entry{}).variables(text, place{list: hosts, path: []string{"variables"}})
}

func TestVariablesBecomeAMapWithoutTheirSecrets(t *testing.T) {
	const secret = "{secretKeyRef: {}}"
	for text, want := range map[string]string{
		`{"b": "yes", "a": [1, 0.5, true], "on": "#"}`: `{a: [1, 0.5, true], b: "yes", "on": '#'}`,
		"---\nb: Off\r\na: 10.0.0.1\r\n":               `{a: 10.0.0.1, b: false}`,
		"{a: b}":                                       `{a: b}`,
		"db_pass: x\nuse_password: no\nno_token: ''":   `{db_pass: ` + secret + `, no_token: "", use_password: false}`,
		"passwords: {root: x}":                         `{passwords: {root: ` + secret + `}}`,
		"env: [{name: DB_PASSWORD, value: x}]":         `{env: [{name: DB_PASSWORD, value: ` + secret + `}]}`,
		"db: postgres://app:x@db/app":                  `{db: ` + secret + `}`,
		"dsn: host=db password=x":                      `{dsn: ` + secret + `}`,
		"password: '{{ fetched }}'":                    `{password: '{{ fetched }}'}`,
		"password: {__ansible_vault: $ANSIBLE_VAULT;}": `{password: {__ansible_vault: $ANSIBLE_VAULT;}}`,
		"authorization: Bearer {{ a }}":                `{authorization: 'Bearer {{ a }}'}`,
		"password: {__ansible_unsafe: '{{x'}":          `{password: {__ansible_unsafe: ` + secret + `}}`,
		"password: 1234":                               secret,
		"a: b # password: x":                           secret,
		"passwords:\n  root: x # old":                  secret,
		"[broken\npassword: x":                         secret,
		"a: b\n---\npassword: x":                       secret,
	} {
		printed, err := printYAML(flow(exportVariables(text)))
		require.NoError(t, err)
		assert.Equal(t, want, strings.TrimSpace(string(printed)), text)
	}
}

func TestASecretWithinATemplateIsNotWrittenOut(t *testing.T) {
	for template, isSecret := range map[string]bool{
		`{{ 'hunter2' | password_hash('sha512') }}`:     true,
		`{{ lookup('env', 'A') | default('hunter2') }}`: true,
		`{{ a or 'hunter2' }}`:                          true,
		`{{ a | password_hash('sha512') }}`:             false,
		`{{ lookup('env', 'A') | default('') }}`:        false,
	} {
		for _, comment := range []string{"", " # why"} {
			printed, err := printYAML(exportVariables(`password: "` + template + `"` + comment))
			require.NoError(t, err)
			assert.Equal(t, isSecret, strings.Contains(string(printed), "secretKeyRef"), template)
		}
	}
}

func TestVariablesStayTextWhereAMapWouldLoseSomething(t *testing.T) {
	for _, text := range []string{
		"a: b # why", "# nothing yet", "a: !unsafe '{{ b }}'", "a: !!str 1", "a: &x 1\nb: *x", "a: 1\na: 2", "1: a", "on: a", "a:", `{"a": null}`,
		"a: 0644", "a: 1.0", "a: 1.10", "a: 1e3", "a: 1_000", "a: 1:30", "a: 0x1F", "a: .inf", "a: 2024-01-01", `{"a": 12345678901234567890}`,
		"a: {secretKeyRef: {name: b, key: c}}", "$patch: delete", `{"a": "\u0085"}`, "a: b\n---\nc: d", "[broken", "password: !vault |\n  $ANSIBLE_VAULT;1.1;AES256\n  3132",
	} {
		assert.Equal(t, text, exportVariables(text).Value)
	}
}

func TestEmptyVariablesAreLeftOut(t *testing.T) {
	for _, text := range []string{"---", "---\n", "{}", "---\n{}\n"} {
		assert.Nil(t, exportVariables(text), text)
	}
}
