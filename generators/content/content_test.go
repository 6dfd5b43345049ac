package content_test

import (
	"encoding/json"
	"fmt"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/awx-krm/awx-krm/generators"
	"github.com/awx-krm/awx-krm/generators/internal/rendertest"
	"github.com/awx-krm/awx-krm/internal/content"
	"github.com/awx-krm/awx-krm/internal/object"
	"github.com/awx-krm/awx-krm/internal/yamlnode"
)

func resource(name, spec string) string {
	return rendertest.Resource("awx-krm.dev/v1alpha1", "AWXContent", name, "deployment_name: demo\n"+spec)
}

func file(text string) string {
	return resource("a", "config_maps: [files]") + "---\n{apiVersion: v1, kind: ConfigMap, metadata: {name: files, namespace: ns}, data: {a.yml: " + strconv.Quote(text) + "}}"
}

// base has the objects that most cases refer to.
var base = resource("base", `
controller_organizations: [{name: Ops}, {name: Dev}]
controller_projects: [{name: site, organization: Ops, scm_type: git, scm_url: "https://git.example.org/a"}]
controller_inventories: [{name: servers, organization: Ops}]`)

func try(t testing.TB, awx string, documents ...string) rendertest.Output {
	t.Helper()
	return rendertest.Try(t, rendertest.AWX(awx, append(documents, base)...))
}

// itemsOf has each item as JSON, under its type and name.
func itemsOf(t *testing.T, out rendertest.Output) map[string][]string {
	t.Helper()
	require.Empty(t, out.Errors)
	items := map[string][]string{}
	for _, o := range out.Objects {
		if o.Kind != object.ConfigMap {
			continue
		}
		for line := range strings.Lines(yamlnode.Text(o.Node(), "data", content.PartKey)) {
			var item content.Item
			require.NoError(t, json.Unmarshal([]byte(line), &item))
			items[item.Type+"/"+item.Name] = append(items[item.Type+"/"+item.Name], strings.ReplaceAll(line, `\u0024`, "$"))
		}
	}
	return items
}

const (
	ops     = `{"type":"organizations","name":"Ops"}`
	inOps   = `"of":{"organization":` + ops + `}`
	servers = `{"type":"inventories","name":"servers",` + inOps + `}`
)

func TestEntriesAreTranslated(t *testing.T) {
	for name, c := range map[string]struct{ spec, item, want string }{
		"an omitted field stays omitted": {"controller_teams: [{name: a, organization: Ops, description: null}]", "teams/a", inOps + `,"resource":"a"}`},
		"empty means empty": {`controller_organizations: [{name: a, description: "", default_environment: "", instance_groups: []}]`, "organizations/a",
			`"fields":{"description":""},"refs":{"default_environment":null},"links":{"instance_groups":[]}}`},
		"aliases":                    {"aap_user_accounts: [{user: a, firstname: A, superuser: 'yes'}]", "users/a", `"fields":{"first_name":"A","is_superuser":true}}`},
		"an empty password is none":  {`controller_user_accounts: [{username: a, password: "", update_secrets: true}]`, "users/a", `"resource":"a"}`},
		"a stored password":          {`controller_user_accounts: [{username: a, password: $encrypted$}]`, "users/a", `"password":"$encrypted$"`},
		"a user's organization":      {"controller_user_accounts: [{username: a, organization: Ops}]", "roles/member", `"of":{"resource":` + ops + `,"user":{"type":"users","name":"a"}}`},
		"a rename":                   {"controller_teams: [{name: a, new_name: b, organization: Ops}]", "teams/b", `"former_name":"a"`},
		"a former name":              {"controller_organizations: [{name: a, new_name: b}]\ncontroller_teams: [{name: t, organization: a}]", "teams/t", `"organizations","name":"b"`},
		"absent needs no more":       {"controller_execution_environments: [{name: a, state: absent, pull: never}]", "execution_environments/a", `"resource":"a","state":"absent"}`},
		"a copy":                     {"controller_inventories: [{name: a, organization: Ops, copy_from: servers}]", "inventories/a", `"copy_from":` + servers},
		"a manual project":           {"controller_projects: [{name: a, scm_type: manual, job_timeout: 5, wait: true}]", "projects/a", `"fields":{"scm_type":"","timeout":5}}`},
		"the project's organization": {"controller_templates: [{name: a, project: {name: site}, playbook: a.yml, ask_inventory: true}]", "job_templates/a", `"name":"a",` + inOps},
		"the own organization first": {"controller_inventories: [{name: servers, organization: Dev}]\ncontroller_workflows: [{name: a, organization: Ops, inventory: servers}]",
			"workflow_job_templates/a", servers},
		"a qualified name": {"controller_inventories: [{name: servers, organization: Dev}]\ncontroller_hosts: [{name: a, inventory: {name: servers, organization: {name: Ops}}}]", "hosts/a", servers},
		"a user's own credential": {"controller_credentials: [{name: a, credential_type: Machine, user: admin, inputs: {username: 7, password: ASK}}]", "credentials/a",
			`"organization":null},"resource":"a","fields":{"inputs":{"password":"ASK","username":"7"}}`},
		"bulk hosts":         {"controller_bulk_hosts: [{inventory: servers, hosts: [{name: a, instance: i-1}]}]", "hosts/a", servers + `},"resource":"a","fields":{"instance_id":"i-1"}`},
		"variables as text":  {`controller_hosts: [{name: a, inventory: servers, variables: "# why\na: 1\n"}]`, "hosts/a", `"variables":"# why\na: 1\n"`},
		"a host with a port": {`controller_hosts: [{name: "h:22", inventory: servers}]` + "\ncontroller_groups: [{name: a, inventory: servers, hosts: [h, h]}]", "groups/a", `"hosts":[{"type":"hosts","name":"h:22","of":{"inventory":` + servers + `}}]`},
		"a constructed inventory's source": {"controller_inventories: [{name: a, organization: Ops, kind: constructed}]\ncontroller_inventory_sources: [{name: auto, inventory: a, limit: web}]",
			"inventories/a", `"fields":{"kind":"constructed","limit":"web"}`},
		"tags as a list":             {"controller_workflows: [{name: a, job_tags: [b, c]}]", "workflow_job_templates/a", `"job_tags":"b,c"`},
		"a new label":                {"controller_workflows: [{name: a, organization: Ops, labels: new}]", "workflow_job_templates/a", `"labels":[{"type":"labels","name":"new",` + inOps},
		"settings by name and value": {`controller_settings: [{name: MAX_FORKS, value: "20"}]`, "settings/MAX_FORKS", `"value":20`},
		"settings under settings":    {"controller_settings: {settings: {AUTH_LDAP_REQUIRE_GROUP: null}}", "settings/AUTH_LDAP_REQUIRE_GROUP", `"value":null`},
		"a survey keeps its extras": {"controller_workflows: [{name: a, survey: {spec: [{question_name: q, variable: v, type: integer, required: false, default: '3', min: null, new_question: true}]}}]",
			"workflow_job_templates/a", `{"description":"","name":"","spec":[{"default":3,"min":null,"new_question":true,"question_name":"q","required":false,`},
		"exported nodes": {"controller_workflows: [{name: a, related: {workflow_nodes: [{identifier: m}, {identifier: n, unified_job_template: {name: ok, type: workflow_approval, timeout: 9}, related: {failure_nodes: [{identifier: m}]}}]}}]",
			"workflow_job_template_nodes/n", `"fields":{"approval":{"name":"ok","timeout":9}},"links":{"always_nodes":[],"failure_nodes":[{"type":"workflow_job_template_nodes","name":"m"`},
		"an absent node":  {"controller_workflows: [{name: a, workflow_nodes: [{identifier: m, state: absent}]}]", "workflow_job_templates/a", `"workflow_nodes":[]`},
		"a leaving node":  {"controller_instances: [{hostname: a, node_state: deprovisioning}]", "instances/a", `"state":"absent"`},
		"a pod is a text": {"controller_instance_groups: [{name: a, is_container_group: true, pod_spec_override: {a: {secretKeyRef: {name: b}}}}]", "instance_groups/a", `"pod_spec_override":"a:\n  secretKeyRef:\n    name: b"`},
	} {
		t.Run(name, func(t *testing.T) {
			out := try(t, "", resource("a", c.spec))

			items := itemsOf(t, out)[c.item]

			require.Len(t, items, 1)
			assert.Contains(t, items[0], c.want)
			assert.Empty(t, out.Warnings)
		})
	}
}

func TestARoleEntryGivesEveryGrantOnce(t *testing.T) {
	items := itemsOf(t, try(t, "", resource("a", `controller_roles:
  - {user: a, users: [b], roles: [use, read], project: site, inventories: [servers], lookup_organization: Ops}
  - {user: a, role: use, project: site}
  - {user: a, role: admin, project: site, state: absent}`)))

	assert.Len(t, items["roles/use"], 4)
	assert.Len(t, items["roles/read"], 4)
	assert.Contains(t, items["roles/admin"][0], `"state":"absent"`)
}

func TestAFileIsReadAsTheRolesReadIt(t *testing.T) {
	out := try(t, "", file(`
controller_teams_all: [{name: a, organization: {name: Ops, natural_key: {name: Ops}}}]
aap_teams_dev: [{name: b, organization: Ops}]
controller_projects_dir: /tmp
controller_credentials: [{name: a, credential_type: Machine, inputs: {}}]
controller_workflows: [{name: a, workflow_nodes: [], survey_spec: {}, schedules: []}]
controller_schedules: [{name: a, unified_job_template: {name: a}, rrule: "DTSTART:20300101T000000Z RRULE:FREQ=DAILY;INTERVAL=1", limit: "", verbosity: 0}]
controller_launch_jobs: [{name: a}]
hub_namespaces: [{name: a}]
controller_job_templates: [{name: a}]`))

	items := itemsOf(t, out)

	assert.Len(t, append(items["teams/a"], items["teams/b"]...), 2)
	assert.NotContains(t, items["credentials/a"][0], "fields")
	assert.JSONEq(t, `{"type":"workflow_job_templates","name":"a","resource":"a"}`, items["workflow_job_templates/a"][0])
	assert.NotRegexp(t, "limit|verbosity", items["schedules/a"][0])
	assert.Equal(t, []string{"controller_job_templates: declares nothing; did you mean controller_templates?"}, out.Warnings)
	assert.Contains(t, out.Notes, "hub_namespaces: is skipped: it is for another product")
	assert.Contains(t, out.Notes, "controller_launch_jobs: is skipped: it starts or stops jobs, and describes no state")
}

func TestAscendersFieldsAreForAscenderAlone(t *testing.T) {
	declared := resource("a", `controller_inventory_sources: [{name: a, inventory: servers, source: controller}]
controller_workflows: [{name: a, workflow_nodes: [{identifier: m}, {identifier: n, max_retries: 2, condition_nodes: [{identifier: m, artifact_key: k}]}]}]`)

	onAWX, onAscender := try(t, "", declared), itemsOf(t, try(t, "image: ghcr.io/ctrliq/ascender\nimage_version: 25.5.1", declared))

	assert.Len(t, onAWX.Warnings, 2)
	assert.NotRegexp(t, "condition|max_retries", itemsOf(t, onAWX)["workflow_job_template_nodes/n"][0])
	assert.Contains(t, onAscender["workflow_job_template_nodes/n"][0], `[{"artifact_key":"k","expected_value":"","identifier":"m","operator":"eq","trigger":"success"}],"max_retries":2`)
	assert.Contains(t, onAscender["workflow_job_template_nodes/n"][0], `"condition_nodes":[{"type":"workflow_job_template_nodes","name":"m"`)
	assert.Contains(t, onAscender["inventory_sources/a"][0], `"source":"ascender"`)
}

func TestACredentialTypeOfTheOtherProductIsNotBuiltIn(t *testing.T) {
	declared := resource("a", "controller_credentials: [{name: a, credential_type: Insights}]")

	assert.NotRegexp(t, "Insights", try(t, "", declared).Notes)
	assert.Regexp(t, `"Insights" is not in the input`, try(t, "image: ghcr.io/ctrliq/ascender\nimage_version: 25.5.1", declared).Notes)
}

func TestUndeclaredNamesAreNotedOnceAndTyposWarnedOf(t *testing.T) {
	var many []string
	for i := range 50 {
		many = append(many, fmt.Sprint("web", i))
	}
	out := try(t, "", resource("a", `controller_teams: [{name: a, organization: Sales}, {name: b, organization: Sales}, {name: c, organization: ops}]
controller_hosts: [{name: web99, inventory: servers}, {name: b, inventory: srevers}]
controller_groups: [{name: a, inventory: servers, hosts: [`+strings.Join(many, ", ")+`]}]`))

	notes := strings.Join(out.Notes, "\n")
	assert.Empty(t, out.Errors)
	assert.Equal(t, 1, strings.Count(notes, `"Sales"`))
	assert.Equal(t, 10, strings.Count(notes, "the host "))
	assert.Contains(t, notes, "the same goes for 40 more")
	assert.Equal(t, []string{
		`spec.controller_teams[2].organization: the input declares no organization "ops"; did you mean "Ops"?`,
		`spec.controller_hosts[1].inventory: the input declares no inventory "srevers"; did you mean "servers"?`,
	}, out.Warnings)
}

func TestAnUnknownTimeZoneIsWarnedOf(t *testing.T) {
	out := try(t, "", resource("a", rule("DTSTART;TZID=Europe/Berln:20300101T030000 RRULE:FREQ=DAILY;INTERVAL=1")))

	assert.Empty(t, out.Errors)
	assert.Regexp(t, "unknown time zone Europe/Berln.*did you mean Europe/Berlin", out.Warnings)
}

func TestVariablesThatAnsibleWouldReadOtherwiseArePointedOut(t *testing.T) {
	out := try(t, "", resource("a", template("extra_vars: {users: [{admin: no, password: !vault $ANSIBLE_VAULT;1.1}]}")))

	assert.Regexp(t, `users\[0\].admin: is the text "no"`, out.Notes)
	assert.Regexp(t, `users\[0\].password: reaches a playbook still encrypted`, out.Warnings)
}

func TestWhatSeemsToBeASecretInClearIsNotedAndNotQuoted(t *testing.T) {
	out := try(t, "", resource("a", `
controller_hosts:
  - {name: a, inventory: servers, variables: {ansible_password: hunter2, ansible_user: deploy, api_token: "{{ fetched }}"}}
  - {name: b, inventory: servers, variables: "ansible_become_pass: hunter2"}
controller_projects: [{name: p, organization: Ops, scm_type: git, scm_url: "https://me:hunter2@git.example.org/p"}]
controller_notifications:
  - {name: n, organization: Ops, notification_type: webhook, notification_configuration: {url: "https://example.org", headers: {X-Api-Token: hunter2}}}`))

	notes := strings.Join(out.Notes, "\n")
	assert.Equal(t, 4, strings.Count(notes, "seems to hold a secret"), notes)
	assert.NotContains(t, notes, "hunter2")
}

func BenchmarkLargeContent(b *testing.B) {
	for _, hosts := range []int{1000, 10000} {
		var spec strings.Builder
		list := func(key, entry string, count int) {
			spec.WriteString(key + ":\n")
			for i := range count {
				spec.WriteString("- " + strings.ReplaceAll(entry, "#", strconv.Itoa(i)) + "\n")
			}
		}
		list("controller_hosts", "{name: host#, inventory: servers, variables: {ansible_host: h#.example.org}}", hosts)
		list("controller_groups", "{name: group#, inventory: servers, hosts: [host#, other#]}", hosts/10)
		list("controller_templates", "{name: deploy#, project: site, playbook: a.yml, inventory: servers, labels: [a]}", hosts/10)
		list("controller_roles", "{team: t, role: execute, job_template: deploy#}", hosts/10)
		documents, err := yamlnode.Parse([]byte(rendertest.AWX("", base, resource("a", spec.String()))))
		require.NoError(b, err)
		var items []generators.Item
		for _, document := range documents {
			items = append(items, generators.Item{Node: document})
		}
		b.Run(fmt.Sprint(hosts, " hosts"), func(b *testing.B) {
			for b.Loop() {
				require.False(b, generators.Render(items, generators.Options{}).Failed())
			}
		})
	}
}
