package content_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/awx-krm/awx-krm/generators/internal/rendertest"
)

func template(fields string) string {
	return "controller_templates: [{name: deploy, project: site, playbook: a.yml, inventory: servers, " + fields + "}]\n"
}

func survey(question string) string {
	return template("survey_enabled: true, survey: {spec: [{question_name: q, variable: v, required: true, " + question + "}]}")
}

func nodes(list string) string {
	return "controller_workflows: [{name: flow, workflow_nodes: [" + list + "]}]\n"
}

func schedule(fields string) string {
	return "controller_schedules: [{name: s, unified_job_template: deploy, " + fields + "}]\n"
}

func rule(text string) string { return schedule(`rrule: "` + text + `"`) }

func credential(kind, inputs string) string {
	return "controller_credentials: [{name: c, organization: Ops, credential_type: " + kind + ", inputs: {" + inputs + "}}]\n"
}

func ownType(field, injectors string) string {
	return "controller_credential_types: [{name: Own, inputs: {fields: [{id: a, label: A, " + field + "}]}, injectors: {" + injectors + "}}]\n"
}

func notification(fields string) string {
	return "controller_notifications: [{name: n, organization: Ops, notification_type: slack, " + fields + "}]"
}

const (
	daily   = "DTSTART:20300101T030000Z RRULE:FREQ=DAILY;INTERVAL=1"
	literal = "is a secret, which would be readable"
	vaults  = "controller_credentials: [{name: a, credential_type: Vault, inputs: {vault_id: a}}, {name: b, credential_type: Vault, inputs: {vault_id: b}}, " +
		"{name: c, credential_type: Vault, inputs: {vault_id: b}}, {name: m, credential_type: Machine}, {name: n, credential_type: Machine}]\n"
)

const fullAWX = `external_url: https://awx.example.org
extra_settings: [{setting: "AWX_TASK_ENV['A']", value: 1}]
extra_settings_files: {secrets: [{name: py, key: a.py}]}
ldap_password_secret: ldap
container_groups: [{name: pods}]`

// Each case has one fault, and must give one error.
func TestWhatAWXWouldRefuseIsAnError(t *testing.T) {
	for _, c := range [][2]string{
		{template("playbxok: a"), "[0].playbxok: unknown field; did you mean playbook"},
		{"controller_team: []", "did you mean controller_teams"},
		{"controller_teams_all: []", "spec.controller_teams_all: unknown field"},
		{"controller_teams: {name: a}", "must be a list"},
		{"controller_teams: [{name: a}]", "[0].organization: is required"},
		{"controller_teams: [{name: " + strings.Repeat("a", 513) + ", organization: Ops}]", "must have 1 to 512"},
		{template("job_type: scan"), "must be one of run, check"},
		{template("verbosity: 6"), "at most 5"},
		{template("ask_tags: true, ask_tags_on_launch: false"), "means the same as ask_tags"},
		{template("limit: {secretKeyRef: {name: a, key: b}}"), "cannot come from a Secret"},
		{template("extra_vars: '- a'"), "must be a map"},
		{template("extra_vars: 'a: !vault b'"), "has a tag in its line 1"},
		{template("extra_vars: 'a: 2030-01-01'"), "has a date"},
		{template("extra_vars: {a: .inf}"), "JSON cannot hold"},
		{template("extra_vars: {a: {secretKeyRef: {name: a}}}"), "extra_vars.a.secretKeyRef.key: is required"},

		{"controller_teams: [{name: a, organization: Ops}, {name: a, organization: Ops}]", `[1]: declares the team "a" (Ops), and so does AWXContent a, spec.controller_teams[0]`},
		{"controller_organizations: [{name: Ops}]", "and so does AWXContent a"},
		{"controller_projects: [{name: site}]", "or give each its organization"},
		{"controller_organizations: [{name: a, new_name: b}, {name: a}]", "keep one"},
		{"controller_inventories: [{name: servers, organization: Dev}]\ncontroller_hosts: [{name: a, inventory: servers}]", `write {name: "servers", organization: "Dev"}`},
		{"controller_workflows: [{name: site, organization: Ops}]\ncontroller_schedules: [{name: s, unified_job_template: site}]", "type: workflow_job_template"},
		{"controller_organizations: [{name: a, state: absent}]\ncontroller_teams: [{name: t, organization: a}]", "which is absent"},

		{"controller_user_accounts: [{username: a, password: b}]", literal},
		{"controller_user_accounts: [{username: a b}]", "may have only letters"},
		{credential("Machine", "password: b"), literal},
		{credential("Machine", "usernxme: b"), "did you mean username"},
		{credential("Network", "authorize: perhaps"), "true or false"},
		{credential("Unknown", "api_token: b"), literal},
		{ownType("secret: true", "") + credential("Own", "a: b"), literal},
		{ownType("choices: [x]", "") + credential("Own", "a: b"), "must be one of x"},
		{ownType("type: boolean, secret: true", ""), "only for type: string"},
		{ownType("", "env: {A: '{{ b }}'}"), "uses b, which is the id of no input"},
		{ownType("", "env: {ANSIBLE_A: b}"), "lets no credential set"},
		{"controller_credential_types: [{name: Machine}]", "is built in"},
		{"controller_credentials: [{name: a, credential_type: Machine, organization: Ops, user: admin}]", "has one owner"},
		{credential("Machine", "") + "controller_projects: [{name: a, credential: c}]", "is of the kind ssh"},
		{credential("Machine", "") + "controller_credential_input_sources: [{target_credential: c, input_field_name: passwxrd}]", "did you mean password"},
		{credential("HashiCorp Vault Secret Lookup", "") + "controller_credential_input_sources: [{target_credential: t, input_field_name: a, source_credential: c, metadata: {secret_path: a}}]", "secret_key: is required"},
		{vaults + template("credentials: [m, n]"), "has the same type"},
		{vaults + template("credentials: [b, c]"), "has the same vault_id"},
		{notification("notification_configuration: {token: a, channels: [a]}"), literal},
		{notification("notification_configuration: {token: $encrypted$}"), "lacks channels"},
		{notification("messages: {sxccess: {message: a}}"), "did you mean success"},
		{notification(`messages: {error: {message: "a\n"}}`), "must be one line"},

		{"controller_projects: [{name: a, scm_type: svn, scm_url: a, scm_refspec: b}]", "only for scm_type: git"},
		{"controller_projects: [{name: a, scm_type: manual, scm_clean: true}]", "not for a manual project"},
		{"controller_execution_environments: [{name: a, image: a b}]", "must be an image"},
		{"controller_inventories: [{name: a, organization: Ops, kind: smart}]", "host_filter: is required"},
		{"controller_inventories: [{name: a, organization: Ops, kind: federated}]", "only Ascender"},
		{"controller_inventories: [{name: a, organization: Ops, kind: constructed}]\ncontroller_hosts: [{name: h, inventory: a}]", "can have no host"},
		{"controller_inventory_sources: [{name: a, inventory: servers, source: scm}]", "source_project: is required"},
		{"controller_inventory_sources: [{name: a, inventory: servers, source: ec2, source_path: a}]", "only for source: scm"},
		{"controller_hosts: [{name: 'a:b', inventory: servers}]", "for a port"},
		{"controller_hosts: [{name: a, inventory: servers}]\ncontroller_groups: [{name: a, inventory: servers}]", "also that of a host"},
		{"controller_groups: [{name: all, inventory: servers}]", "is reserved"},
		{"controller_groups: [{name: a, inventory: servers, children: [b]}, {name: b, inventory: servers, children: [a]}]", "circle a -> b -> a"},

		{"controller_templates: [{name: a, project: site, playbook: a.yml}]", "or ask_inventory_on_launch"},
		{template("scm_branch: a"), "needs allow_override"},
		{template("webhook_credential: a"), "needs webhook_service"},
		{template("survey: {name: a, spec: []}"), "must have a question"},
		{survey("type: txt"), "must be one of text"},
		{survey("type: multiplechoice"), "choices: is required"},
		{survey("type: multiplechoice, choices: [a], default: b"), "among the choices"},
		{survey("type: integer, default: a"), "whole number"},
		{survey("type: password, default: a"), literal},
		{survey("type: text}, {question_name: r, variable: v, required: true, type: text"), "earlier question"},
		{survey("type: password") + schedule("extra_data: {v: a}"), literal},
		{survey("type: text, default: a") + schedule(""), "lacks v"},
		{survey("type: integer, max: 3") + schedule("extra_data: {v: 4}"), "above the max"},
		{template("") + schedule("limit: a"), "set ask_limit_on_launch: true"},
		{template("") + schedule("extra_data: {a: b}"), `has "a", which no survey asks for`},
		{template("") + nodes("{identifier: a, unified_job_template: deploy, credentials: [c]}"), "set ask_credential_on_launch"},
		{"controller_templates: [{name: deploy, project: site, playbook: a.yml, ask_inventory: true}]\n" + schedule(""), "inventory: is required"},
		{nodes("{identifier: a, unified_job_template: site, forks: 3}"), "takes none"},

		{nodes("{identifier: a, success_nodes: [b]}, {identifier: b, always_nodes: [a]}"), "circle a -> b -> a"},
		{nodes("{identifier: first, success_nodes: [secxnd]}, {identifier: second}"), `no node "secxnd"; did you mean "second"?`},
		{nodes("{identifier: a, success_nodes: [b], failure_nodes: [b]}, {identifier: b}"), "one link between two nodes"},
		{nodes("{identifier: a}, {identifier: a}"), "keep one"},
		{nodes("{unified_job_template: site}"), "identifier: is required"},
		{nodes("{identifier: a, unified_job_template: site, approval_node: {name: b}}"), "make two nodes"},

		{rule("RRULE:FREQ=DAILY;INTERVAL=1"), "one DTSTART"},
		{rule("DTSTART:20300101T030000 RRULE:FREQ=DAILY;INTERVAL=1"), "one time zone"},
		{rule("DTSTART:20301301T030000Z RRULE:FREQ=DAILY;INTERVAL=1"), "no date and time"},
		{rule("DTSTART:20300101T030000Z RRULE:FREQ=DAILY"), "FREQ and INTERVAL"},
		{rule("DTSTART:20300101T030000Z RRULE:FREQ=SECONDLY;INTERVAL=1"), "use MINUTELY"},
		{rule(daily + ";"), "no ; at the end"},
		{rule(daily + ";BYDAY=1MO"), "number in BYDAY"},
		{rule(daily + ";BYHOUR=1,24"), "out of range"},
		{rule("DTSTART:20300101T030000Z RRULE:FREQ=DAILY;INTERVAL=0"), "out of range"},
		{rule(daily + ";COUNT=1000"), "above 999"},
		{rule(daily + ";COUNT=1;UNTIL=20310101T000000Z"), "both COUNT and UNTIL"},
		{rule(daily + ";UNTIL=20310101"), "cannot read"},
		{rule(daily + " EXDATE:20300102T030000Z"), "has EXDATE"},

		{"controller_roles: [{user: a, role: execute, project: site}]", "has no role execute"},
		{"controller_roles: [{team: a, role: member, organization: Ops}]", "a team cannot be member"},
		{"controller_roles: [{user: a, role: use}]", "nothing to give the role on"},
		{"controller_roles: [{role: use, project: site}]", "to nobody"},
		{"controller_roles: [{user: a, role: use, project: site}, {user: a, role: use, project: site, state: absent}]", "keep one"},
		{credential("Machine", "") + "controller_roles: [{team: {name: t, organization: Dev}, role: use, credential: c}]", "its own organization"},

		{"controller_settings: {AWX_TASK_ENV: {}}", "fixed in a file by extra_settings"},
		{"controller_settings: {TOWER_URL_BASE: a}", "fixed in a file by external_url"},
		{"controller_settings: {AUTH_LDAP_BIND_PASSWORD: $encrypted$}", "fixed in a file by ldap_password_secret"},
		{"controller_settings: {SCHEDULE_MAX_JOBS: 1}", "fixed in a file by extra_settings_files"},
		{"controller_settings: {INSTALL_UUID: a}", "cannot be changed"},
		{"controller_settings: {RADIUS_SECRET: a}", literal},
		{"controller_settings: {MAX_FORKS: many}", "whole number"},
		{"controller_settings: [{MAX_FORKS: 1}, {name: MAX_FORKS, value: 2}]", "keep one"},

		{"controller_instances: [{hostname: hop}]", "belongs to an AWXMeshIngress"},
		{"controller_instances: [{hostname: a, peers_from_control_nodes: true}]", "listener_port: is required"},
		{"controller_instances: [{hostname: a, peers: [b]}, {hostname: b}]", "has no listener_port"},
		{"controller_instance_groups: [{name: pods}]", "container_groups"},
		{"controller_instance_groups: [{name: controlplane, state: absent}]", "cannot be renamed or deleted"},
		{"controller_instance_groups: [{name: a, is_container_group: true, instances: [b]}]", "has no nodes"},
	} {
		t.Run(c[1], func(t *testing.T) {
			hop := rendertest.Resource("awx.ansible.com/v1alpha1", "AWXMeshIngress", "hop", "deployment_name: demo")

			out := try(t, fullAWX, hop, rendertest.Secret("py", `a.py: "SCHEDULE_MAX_JOBS = 5\nMAX_FORKS = None"`), resource("a", c[0]))

			require.Len(t, out.Errors, 1, c[0])
			assert.Contains(t, out.Errors[0], c[1])
		})
	}
}

func TestWhatAWXAcceptsIsAccepted(t *testing.T) {
	for _, spec := range []string{
		"controller_teams: [{name: a, organization: Ops}, {name: a, organization: Dev}]",
		"controller_credentials: [{name: a, credential_type: Machine}, {name: a, credential_type: Vault}]",
		"controller_templates: [{name: existing, limit: a}]",
		"controller_hosts: [{name: '2001:db8::1', inventory: servers, variables: '---'}]",
		"controller_groups: [{name: a, inventory: servers, children: [b, c]}, {name: b, inventory: servers, children: [c]}, {name: c, inventory: servers}]",
		vaults + template("credentials: [a, b, m]"),
		ownType("ask_at_runtime: false", "file: {template: '{% set b = a %}{{ b }}'}, env: {A: '{{ tower.filename }}'}"),
		template("limit: a, extra_vars: 'b: 1'") + schedule("limit: a, extra_data: {b: 1}, inventory: servers, verbosity: 0, job_type: run, job_slice_count: 1, diff_mode: false"),
		survey("type: text") + nodes("{identifier: a, unified_job_template: deploy}"),
		survey("type: multiselect, choices: \"a\\nb\", default: \"a\\nb\"") + schedule("extra_data: {v: [a]}"),
		"controller_workflows: [{name: deploy, state: exists}]\n" + schedule("limit: a"),
		rule(`DTSTART;TZID=Europe/Berlin:20300101T030000\nRRULE:FREQ=MONTHLY;INTERVAL=1;BYDAY=-1FR\nEXRULE:FREQ=YEARLY;INTERVAL=1;BYMONTH=8`),
		rule("DTSTART;TZID=Etc/GMT+3:20300101T030000 RRULE:FREQ=DAILY;INTERVAL=1;BYHOUR=0,23;BYMONTHDAY=-1"),
		template("extra_vars: {a: {__ansible_vault: $ANSIBLE_VAULT;1.1}}"),
		rule(daily + ";BYDAY=MO,2FR EXDATE;TZID=UTC:20300102T030000"),
	} {
		out := try(t, "", resource("a", spec))

		assert.Empty(t, out.Errors, spec)
		assert.Empty(t, out.Warnings, spec)
	}
}

func TestTwoResourcesCannotGiveOneRoleButTwoAWXsMayShareNames(t *testing.T) {
	const grant = "controller_roles: [{user: admin, role: admin, organization: Default}]"
	other := rendertest.Resource("awx.ansible.com/v1beta1", "AWX", "other", "{}")

	assert.Regexp(t, "declares the role .* and so does AWXContent a", try(t, "", resource("a", grant), resource("b", grant)).Errors)
	assert.Empty(t, try(t, "", other, resource("a", grant), strings.Replace(resource("b", grant), "demo", "other", 1)).Errors)
}
