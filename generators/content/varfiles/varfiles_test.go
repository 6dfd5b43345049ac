package varfiles_test

import (
	"encoding/base64"
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/text/encoding/unicode"

	"github.com/awx-krm/awx-krm/generators/content/varfiles"
	"github.com/awx-krm/awx-krm/generators/internal/decode"
	"github.com/awx-krm/awx-krm/generators/internal/input"
	"github.com/awx-krm/awx-krm/internal/yamlnode"
)

func role(key string) varfiles.Role {
	switch {
	case strings.HasPrefix(key, "controller_"):
		return varfiles.Content
	case strings.HasPrefix(key, "hub_"):
		return varfiles.Skipped
	default:
		return varfiles.Variable
	}
}

// load reads the files a.yml, b.yml and so on. It gives each one's content as JSON, and a line for each diagnostic.
func load(t *testing.T, spec string, files ...string) (content []string, diagnostics []string) {
	t.Helper()
	data := map[string][]byte{}
	for i, text := range files {
		data[fmt.Sprintf("%c.yml", 'a'+i)] = []byte(text)
	}
	encoded, err := json.Marshal(data)
	require.NoError(t, err)
	documents, err := yamlnode.Parse([]byte("metadata: {name: c}\nspec: {config_maps: [files], " + spec + "}\n---\n" +
		"{apiVersion: v1, kind: ConfigMap, metadata: {name: files}, binaryData: " + string(encoded) + "}"))
	require.NoError(t, err)
	o := input.NewSet([]input.Item{{Node: documents[0]}, {Node: documents[1]}}, input.Options{}).Objects[0]
	_, s := decode.Resource[varfiles.Files](o)
	for _, part := range varfiles.Load(o, s, role, nil) {
		text, err := json.Marshal(part.Get())
		require.NoError(t, err)
		content = append(content, string(text))
	}
	for _, d := range o.Diagnostics() {
		diagnostics = append(diagnostics, fmt.Sprintf("%s:%d %s %s: %s", d.File, d.Line, d.Severity, d.Field, d.Message))
	}
	return content, diagnostics
}

const variables = `
n: 5
s5: "5"
f: 1.50
b: yes
nul: ~
l: [a, 1, true, null, "it's"]
m: {k: v, n: 1, 3: x}
e: ""
u: !unsafe "{{ x }}"
ul: !unsafe ["{{ x }}", [1, "{{ y }}"]]
indirect: "{{ m }}"
broken: "{{ nope }}"
own: {a: 1, b: "{{ own.a }}"}
unused: "{{ lookup('file', 'x') | upper }}"
locked: !vault |
  $ANSIBLE_VAULT;1.1;AES256
  3132
loop: "{{ pool }}"
pool: ["{{ loop }}"]
`

func assertValues(t *testing.T, spec string, wanted map[string]string) {
	t.Helper()
	for written, want := range wanted {
		content, diagnostics := load(t, spec, "controller_x: "+written+"\n", variables)
		assert.Empty(t, diagnostics, written)
		assert.JSONEq(t, `{"controller_x": `+want+`}`, content[0], written)
	}
}

// The answers are those of ansible-core 2.14.
func TestValuesAreReadAsAnsibleReadsThem(t *testing.T) {
	assertValues(t, "", map[string]string{
		`[y, n, on, Off, yEs, TRUE, "yes", Null, ""]`:                                                                         `["y", "n", true, false, "yEs", true, "yes", null, ""]`,
		`[0644, 0o644, 089, 0x1F, 0b11, 1_000, +1, -0_7]`:                                                                     `[420, "0o644", "089", 31, 3, 1000, 1, -7]`,
		`["1:30", 1:30, 1:08, 80:80, 1:30.5]`:                                                                                 `["1:30", 90, 68, "80:80", 90.5]`,
		`[1e3, 1.0e+3, 1.0e3, .5, -.5, 1., 1.10, 1.2.3]`:                                                                      `["1e3", 1000, "1.0e3", 0.5, "-.5", 1, 1.1, "1.2.3"]`,
		`[2024-01-02, !!str 5, !!int "5", !unsafe 5]`:                                                                         `["2024-01-02", "5", 5, "5"]`,
		`{"{{ n }}": 1, yes: 2, 010: 3}`:                                                                                      `{"{{ n }}": 1, "true": 2, "8": 3}`,
		`[&a {p: 1, q: 2}, {<<: *a, q: 3}, {<<: [{p: 0}, *a]}]`:                                                               `[{"p": 1, "q": 2}, {"p": 1, "q": 3}, {"p": 0, "q": 2}]`,
		`["{{ n }}", "{{s5}}", "{{ f }}", "{{ b }}", "{{ nul }}"]`:                                                            `[5, "5", 1.5, true, null]`,
		`["{{ m }}", "{{ l }}\n", "{{ s5 }}\n", " {{ n }}"]`:                                                                  `[{"k": "v", "n": 1, "3": "x"}, ["a", 1, true, null, "it's"], "5\n", " 5"]`,
		`"{{ m[3] }}{{ l.0 }}{{ l[-1] }}{{ m['k'] }}{{ indirect.k }}"`:                                                        `"xait'svv"`,
		`"{{ n }} {{ f }} {{ b }} [{{ nul }}] {{ l }} {{ own }}."`:                                                            `"5 1.5 True [] ['a', 1, True, None, \"it's\"] {'a': 1, 'b': 1}."`,
		`["{{ u }}", "a {{ u }}", "{{ ul }}", "{{ ul[1][1] }}"]`:                                                              `["{{ x }}", "a {{ x }}", ["{{ x }}", [1, "{{ y }}"]], "{{ y }}"]`,
		`["{{ nope | default(false) }}", "{{ nope | d('x') }}", "{{ nope | default([]) }}", "{{ nope | default }}"]`:          `[false, "x", [], ""]`,
		`"{{ nope.a.b | default('1') }}{{ m.zz | default('2') }}{{ broken | default('3') }}{{ s5 | default(nope) }}"`:         `"1235"`,
		`"{{ e | default('1') }}{{ e | default('2', true) }}{{ nul | default('3', boolean=True) }}"`:                          `"23"`,
		`"{{ lookup('env', 'NOPE') | default('x', true) }}{{ lookup('ansible.builtin.env', 'NOPE', default='z') }}"`:          `"xz"`,
		`{a: "{{ omit }}", b: "{{ nope | default(omit) }}", c: 1}`:                                                            `{"c": 1}`,
		`["{{ '{{' }} a }}", "{{ 'a\\nb' }}", "{{ 'a}}b' }}", "a {{- n -}} b", "a{# c #}b", "a }} b"]`:                        `["{{ a }}", "a\\nb", "a}}b", "a5b", "ab", "a }} b"]`,
		`["{% raw %}{{ a }}{% endraw %}", "{% raw %}\n{{ a }}\n{% endraw %}\nb\n", "a {%- raw -%} {{ a }} {%- endraw -%} b"]`: `["{{ a }}", "\n{{ a }}\nb\n", "a{{ a }}b"]`,
	})
}

func TestAWholeValueKeepsItsType(t *testing.T) {
	assertValues(t, "", map[string]string{`["{{ m.n }}", "{{ nope | default(1) }}", "{{ nope | default(none) }}", "{{ n | default(unused | upper) }}"]`: `[1, 1, null, 5]`})
}

func TestBracesThatTheRolesHideAreForAWX(t *testing.T) {
	assertValues(t, "", map[string]string{
		`["{  { a }}  b", "{% raw %}{  % if a %  }{  { a }  }{% endraw %}", "{_~~remove~~_{ a }}", "a  }  }"]`: `["{{ a }}  b", "{% if a %}{{ a }}", "{{ a }}", "a  }  }"]`,
	})
}

func TestTheSpecsVariablesAreLiteralAndWin(t *testing.T) {
	assertValues(t, `variables: {n: 6, locked: open, nul: ~, b: ~, deep: {list: [{a: "{{ n }}"}]}, PORT: 80}`, map[string]string{
		`["{{ n }}", "{{ locked }}", "{{ b }}", "{{ deep.list[0].a }}", "{{ lookup('env', 'PORT') }}"]`: `[6, "open", null, "{{ n }}", "80"]`,
	})
}

func TestSecretsStayReferences(t *testing.T) {
	const token = `{"name": "s", "key": "k"}`
	assertValues(t, `secret_variables: {locked: {name: s, key: k}, TOKEN: {name: s, key: k, optional: true}}, variables: {vault: {a: {secretKeyRef: {name: s, key: k}}}}`, map[string]string{
		`"{{ locked | default('', true) }}"`:           `{"awx-krm.dev/secret": [` + token + `]}`,
		`"Bearer {{ n }} {{ vault.a }}{{ locked }}\n"`: `{"awx-krm.dev/secret": [{"text": "Bearer 5 "}, ` + token + `, ` + token + `, {"text": "\n"}]}`,
		`"{{ lookup('env', 'TOKEN') }}"`:               `{"awx-krm.dev/secret": [{"name": "s", "key": "k", "optional": true}]}`,
	})
}

func TestWhatCannotBeEvaluatedHasItsLineAndARemedy(t *testing.T) {
	t.Setenv("STAGE", "of the process")
	for written, want := range map[string]string{
		`"{{ indirekt }}"`:               "the variable indirekt is not defined; .*did you mean indirect",
		`"{{ m.zz }}"`:                   "a variable here has no member zz",
		`"{{ broken }}"`:                 "uses b.yml:13, where the variable nope is not defined",
		`"{{ lookup('env', 'STAGE') }}"`: "a render reads no environment; set STAGE in variables",
		`"{{ lookup('file', 'key') }}"`:  "the value calls lookup.*secret_variables",
		`"{{ lookup() }}"`:               "the value calls lookup",
		`"{{ nope | upper | d('x') }}"`:  "the value uses the filter upper; .*!unsafe",
		`"{{ l + l }}"`:                  "the value has a Jinja operator",
		`"{{ 'a' if b else 'c' }}"`:      "the value has a Jinja operator",
		`"hunter2{{"`:                    "the value has a Jinja operator",
		`"hunter2{#"`:                    "the value opens a Jinja comment",
		`"{% raw %}hunter2"`:             "the value opens a Jinja comment or raw block",
		`"{% if b %}a{% endif %}"`:       "the value has a Jinja statement",
		`{{ n }}`:                        "a key here is a map .* lacks its quotes",
		`"{{ locked | default('') }}"`:   "uses b.yml:16, where the value is encrypted.*secret_variables",
		`!hunter2 ""`:                    "the value has a YAML tag",
		`"a{{ omit }}"`:                  "omit stands within a text",
		`"a{{ [token] }}"`:               "a list or a map with a secret",
		`"{{ controller_x[0].a }}"`:      "the value depends on itself",
		`"a{{ loop }}"`:                  "uses b.yml:\\d+, where the value depends on itself",
	} {
		content, diagnostics := load(t, "secret_variables: {token: {name: s, key: k}}", "controller_x:\n- name: x\n  a: "+written+"\n", variables)
		require.Len(t, diagnostics, 1, written)
		assert.Regexp(t, `^a.yml:3 error controller_x\[0\].a: `+want, diagnostics[0], written)
		assert.NotContains(t, diagnostics[0], "hunter2")
		assert.JSONEq(t, `{"controller_x": [{"name": "x", "a": null}]}`, content[0])
	}
}

func TestAnErrorInAnotherFilesListNamesThatFile(t *testing.T) {
	_, diagnostics := load(t, "", `controller_x: "{{ list }}"`, "\nlist:\n- a\n- \"{{ nope }}\"\n")
	require.Len(t, diagnostics, 1)
	assert.Regexp(t, `^b.yml:4 error controller_x\[1\]: the variable nope`, diagnostics[0])
}

func TestVariablesCannotFillTheMemory(t *testing.T) {
	for _, twice := range []string{`"{{ v%d }}{{ v%[1]d }}"`, `["{{ v%d }}", "{{ v%[1]d }}"]`, `"{{ v%d | d(v%[1]d) }}"`} {
		text := "controller_x: '{{ v60 }}'\nv0: " + strings.Repeat("x", 1000) + "\n"
		for i := range 60 {
			text += fmt.Sprintf("v%d: %s\n", i+1, fmt.Sprintf(twice, i))
		}
		_, diagnostics := load(t, "", text)
		if !strings.Contains(twice, "|") { // which only has to end
			require.NotEmpty(t, diagnostics, twice)
			assert.Contains(t, diagnostics[0], "variables expand beyond the limit")
		}
	}
}

func TestEachFileGivesItsContentOnce(t *testing.T) {
	content, diagnostics := load(t, "",
		"org: first\nhub_url: u\nhub_roles: []\nhub_users: '{{ nope }}'\ncontroller_teams_all: ['{{ org }}', '{{ hub_url }}']",
		"org: last\ncontroller_teams: '{{ controller_teams_all }}'\ncontroller_labels: '{{ controller_teams_all }}'",
		"controller_teams: [more]\ncontroller_hosts: '{{ hosts | default(omit) }}'")
	assert.Empty(t, diagnostics)
	assert.Equal(t, []string{`{"controller_teams_all":["last","u"],"hub_users":null}`, `{"controller_labels":["last","u"]}`, `{"controller_teams":["more"]}`}, content)
}

func TestALineThatOnlyJoinsSuffixedListsIsLeftOut(t *testing.T) {
	const lists = "controller_x_all: [a]\ncontroller_x_dev: [b]\nother: [c]"
	for joined, isLeftOut := range map[string]bool{
		"controller_x_all + controller_x_dev": true, "controller_x_all | combine(controller_x_dev, list_merge='append')": true,
		"controller_x_all + other": false, "controller_x_all + controller_x_prod": false,
	} {
		content, diagnostics := load(t, "", `controller_x: "{{ `+joined+` }}"`, lists)
		assert.Equal(t, isLeftOut, content[0] == "{}", joined)
		assert.Equal(t, isLeftOut, len(diagnostics) == 0, joined)
	}
}

func TestFilesAsEditorsSaveThem(t *testing.T) {
	const text = "---\ncontroller_x:\n  - é: |\n      a\n      b\n  - '{{ nope }}'\n...\n"
	utf16, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(text)
	require.NoError(t, err)
	for _, saved := range []string{text, "\ufeff" + text, strings.ReplaceAll(text, "\n", "\r\n"), strings.ReplaceAll(text, "\n", "\r"), utf16} {
		content, diagnostics := load(t, "", saved)
		assert.Equal(t, []string{`{"controller_x":[{"é":"a\nb\n"},null]}`}, content, base64.StdEncoding.EncodeToString([]byte(saved)))
		assert.Regexp(t, "^a.yml:6 ", diagnostics[0])
	}
	content, _ := load(t, "", "{\n\t\"controller_x\": [\"5\", \"true\", 1e3, 10, true, null, \"\\/{{ n }}\"], \"n\": 1}")
	assert.Equal(t, []string{`{"controller_x":["5","true",1000,10,true,null,"/1"]}`}, content)
}

func TestFaultsOfAWholeFile(t *testing.T) {
	for text, want := range map[string]string{
		"$ANSIBLE_VAULT;1.1;AES256\n3132\n": "1 error : the file is encrypted.*secret_variables",
		"a: 1\n\tb: 2\n":                    "2 error : not valid YAML.*indent with spaces",
		"a: 1\nb: *hunter2\n":               "2 error : not valid YAML or JSON: unknown anchor;",
		"a: &a [*a]\n":                      "1 error : an alias is inside its own anchor",
		"a: 1\n---\nb: 2\n":                 "2 error : a variable file holds one document",
		"- hosts: all\n":                    "1 error : a variable file is a map",
		"---\n# nothing yet\n":              "1 note : the file has no variables",
		"a: 1\nb: 1\nb: 2\n":                "2 warning : a key is written twice",
	} {
		_, diagnostics := load(t, "", "c: 1", text)
		require.Len(t, diagnostics, 1, text)
		assert.Regexp(t, "^b.yml:"+want, diagnostics[0])
	}
}

func TestAnExportBecomesTheFormatsLists(t *testing.T) {
	content, diagnostics := load(t, "variables: {stage: dev}", `
projects: [{name: a variable}]
credentials: neither
users:
- {username: joe, natural_key: {type: user, username: joe}, related: {roles: [{name: System Auditor}, {name: Ad Hoc, content_object: {type: inventory, name: i}}]}}
inventory:
- name: "{{ stage }}"
  variables: "a: {{ b }}"
  natural_key: {type: inventory}
  related: {hosts: [&host {name: h, natural_key: {type: host, name: h}, related: {groups: [g]}}]}
- {name: smart, kind: smart, natural_key: {type: inventory}, related: {hosts: [*host]}}
job_templates:
- name: j
  inventory: i
  natural_key: &j {type: job_template}
  related: {schedules: [&s {name: s, inventory: i, unified_job_template: *j, natural_key: {type: schedule}}, {name: t}]}
schedules: [*s]
controller_templates: [{name: "{{ projects[0].name }}"}]
`)
	assert.Empty(t, diagnostics)
	assert.JSONEq(t, `{
		"controller_user_accounts": [{"username": "joe", "natural_key": {"type": "user", "username": "joe"}, "related": {}}],
		"controller_roles": [{"role": "adhoc", "user": {"type": "user", "username": "joe"}, "inventory": {"type": "inventory", "name": "i"}}],
		"controller_inventories": [
			{"name": "dev", "variables": "a: {{ b }}", "natural_key": {"type": "inventory"}, "related": {}},
			{"name": "smart", "kind": "smart", "natural_key": {"type": "inventory"}, "related": {}}],
		"controller_hosts": [{"name": "h", "natural_key": {"type": "host", "name": "h"}, "related": {}}],
		"controller_templates": [{"name": "a variable"}, {"name": "j", "inventory": "i", "natural_key": {"type": "job_template"}, "related": {}}],
		"controller_schedules": [{"name": "s", "unified_job_template": {"type": "job_template"}, "natural_key": {"type": "schedule"}}, {"name": "t"}]}`, content[0])
}
