package diff

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/awx-krm/awx-krm/internal/content"
	"github.com/awx-krm/awx-krm/internal/instance"
	"github.com/awx-krm/awx-krm/internal/object"
)

func contentNamed(name string, fields ...string) string {
	const text = "---\napiVersion: awx-krm.dev/v1alpha1\nkind: AWXContent\nmetadata: {name: %s}\nspec: {deployment_name: awx, %s}\n"
	return fmt.Sprintf(text, name, strings.Join(fields, ", "))
}

func site(fields ...string) string { return awxWith("") + contentNamed("site", fields...) }

const (
	prune      = "prune: true"
	ops        = "controller_organizations: [{name: Ops}]"
	prod       = "controller_inventories: [{name: prod, organization: Ops}]"
	web        = "controller_hosts: [{name: web, inventory: prod}]"
	credential = "controller_credentials: [{name: login, organization: Ops, credential_type: Machine, inputs: {password: {secretKeyRef: {name: it, key: a}}}}]"
)

func templateWith(fields string) string {
	return "controller_projects: [{name: p, organization: Ops, scm_type: git, scm_url: 'https://example.org/p'}], " +
		"controller_templates: [{name: t, project: p, playbook: a.yml, ask_inventory_on_launch: true, " + fields + "}]"
}

func workflowOf(nodes ...string) string {
	for i, name := range nodes {
		nodes[i] = "{identifier: " + name + ", approval_node: {name: ok}}"
	}
	return "controller_workflows: [{name: w, organization: Ops, simplified_workflow_nodes: [" + strings.Join(nodes, ", ") + "]}]"
}

func contentSummary(r Report) (lines []string) {
	for _, c := range r.Content {
		lines = append(lines, withoutMarks(fmt.Sprint(c.Effect, " ", noun(c.Type, 1), " ", c.Name, c.describe())))
	}
	return lines
}

func TestWhatAChangeDoesToContent(t *testing.T) {
	const safe, doubtful, risky = "Nothing is refused, and no data is at risk.", "cannot tell whether data is at risk", "puts data at risk"
	hostWith := func(fields string) string { return "controller_hosts: [{name: web, inventory: prod, " + fields + "}]" }
	for name, c := range map[string]struct {
		old, new, verdict string
		want              []string
	}{
		"the first content": {awxWith(""), site(ops, prune), safe, []string{"create organization Ops"}},
		"fields change, and one is left out": {
			site(ops, prod, hostWith("description: a, variables: {a: 1, b: 2}")), site(ops, prod, hostWith("enabled: false, variables: {a: 1, b: 3, c: 4}")), safe,
			[]string{"update host web: enabled, variables.b, variables.c; no longer declared, so left as it is: description"},
		},
		"variables are only spelt otherwise": {site(ops, prod, hostWith("variables: {a: 1}")), site(ops, prod, hostWith(`variables: "a: 1 # one"`)), safe, nil},
		"a Secret changes": {
			site(ops, credential) + secret("it", "a: one, b: one"), site(ops, credential) + secret("it", "a: two, b: one"), safe, []string{"update credential login: inputs.password"},
		},
		"another key of it changes": {site(ops, credential) + secret("it", "a: one, b: one"), site(ops, credential) + secret("it", "a: one, b: two"), safe, nil},
		"an order changes": {
			site(ops, templateWith("instance_groups: [a, b], labels: [a, b]")), site(ops, templateWith("instance_groups: [b, a], labels: [b, a]")), safe,
			[]string{"update job template t: instance_groups"},
		},
		"a rename keeps what belongs to it": {
			site(ops, prod, web, prune),
			site(ops, "controller_inventories: [{name: prod, new_name: live, organization: Ops}], controller_hosts: [{name: web, inventory: live}]", prune), safe,
			[]string{"rename inventory live: was prod"},
		},
		"a revert undoes a rename": {
			site(ops, "controller_inventories: [{name: prod, new_name: live, organization: Ops}], controller_hosts: [{name: web, inventory: live}]", prune),
			site(ops, prod, web, prune), safe, []string{"rename inventory prod: was live"},
		},
		"a move to another resource": {site(ops, prod, prune), site(ops, prune) + contentNamed("other", prod), safe, nil},
		"without prune it stays":     {site(ops, prod), site(ops), safe, []string{"stay inventory prod: left in AWX, since prune is off"}},
		"the whole resource leaves": {
			site(ops, prune), awxWith(""), safe, []string{"stay organization Ops: left in AWX, since removing an AWXContent deletes nothing"},
		},
		"the resource is emptied": {site(ops, prune), site(prune), safe, []string{"stay organization Ops: left in AWX, since an empty AWXContent prunes nothing"}},
		"a template is pruned": {
			site(ops, templateWith(""), prune), site(ops, prune), safe, []string{"delete job template t: by prune", "delete project p: by prune"},
		},
		"a workflow's node goes without prune": {
			site(ops, workflowOf("a", "b")), site(ops, workflowOf("a")), safe,
			[]string{"delete workflow job template node b: as the workflow no longer lists it", "update workflow job template w: workflow_nodes"},
		},
		"an inventory is pruned": {
			site(ops, prod, web, prune), site(ops, prune), risky, []string{"delete host web: along with the inventory", "delete inventory prod: by prune"},
		},
		"an inventory is pruned while AWX is idle": {
			awxWith("idle_deployment: true") + contentNamed("site", ops, prod, prune), awxWith("idle_deployment: true") + contentNamed("site", ops, prune), risky,
			[]string{"delete inventory prod: by prune"},
		},
		"a credential is pruned": {site(ops, credential, prune), site(ops, prune), risky, []string{"delete credential login: by prune"}},
		"an inventory that Git never had is absent": {
			site(ops), site(ops, "controller_inventories: [{name: prod, organization: Ops, state: absent}]"), risky, []string{"delete inventory prod: by state: absent"},
		},
		"an organization goes with all that it has": {
			site(ops, prod, prune), site("controller_organizations: [{name: Ops, state: absent}]", prune), risky,
			[]string{"delete inventory prod: by prune", "delete organization Ops: by state: absent"},
		},
		"an organization alone is absent": {
			site(ops), site("controller_organizations: [{name: Ops, state: absent}]"), risky, []string{"delete organization Ops: by state: absent"},
		},
		"an organization is still in use": {
			site(ops, prod, prune), site(prod, prune), safe, []string{"stay organization Ops: left in AWX, since the input still refers to it"},
		},
		"an inventory is pruned once nothing uses it": {
			site(ops, prod, "controller_workflows: [{name: w, inventory: prod, state: exists}]", prune),
			site(ops, "controller_workflows: [{name: w, inventory: prod, state: exists}]", prune), risky,
			[]string{"stay inventory prod: left in AWX, since the input still refers to it"},
		},
		"a credential is pruned once the resource is filled again": {
			site(credential, prune), site(prune), risky, []string{"stay credential login: left in AWX, since an empty AWXContent prunes nothing"},
		},
		"an input is left out": {
			site(ops, credential), site(ops, "controller_credentials: [{name: login, organization: Ops, credential_type: Machine, inputs: {username: a}}]"), safe,
			[]string{"update credential login: inputs.username; no longer declared, so left as it is: inputs.password"},
		},
		"prune is turned on":    {site(ops), site(ops, prune), risky, nil},
		"prune is turned off":   {site(ops, prune), site(ops), safe, nil},
		"a host may have facts": {site(ops, prod, web, prune), site(ops, prod, prune), doubtful, []string{"delete host web: by prune"}},
		"a host has facts": {
			site(ops, prod, web, templateWith("use_fact_cache: true"), prune), site(ops, prod, templateWith("use_fact_cache: true"), prune), risky,
			[]string{"delete host web: by prune"},
		},
		"a node gets a port": {
			site("controller_instances: [{hostname: n}]"), site("controller_instances: [{hostname: n, listener_port: 27199}]"), "needs attention",
			[]string{"update instance n: listener_port"},
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			for _, old := range []*Side{side(t, c.old), side(t, manifests(t, c.old)), dump(t, c.old)} {
				report := Compare(old, side(t, c.new))

				assert.Equal(t, c.want, contentSummary(report))
				assert.Contains(t, report.verdict(), c.verdict)
				assert.Empty(t, summary(report, Restart, Downtime, Refused))
				assert.NotRegexp(t, "(create|update|delete) .*ConfigMap awx-content", report.Text(false))
			}
		})
	}
}

func TestNoFormatShowsAValueOfContent(t *testing.T) {
	input := func(value string) string {
		return manifests(t, site(ops, prod, "controller_hosts: [{name: web, inventory: prod, variables: {pin: "+value+"}}]"))
	}
	const part = "\n  name: awx-content-items\n"
	// With other changes to a ConfigMap of items, its own diff is shown.
	for _, more := range []string{"", "  finalizers: [a]\n"} {
		report := Compare(side(t, input("s3cret-one")), side(t, strings.Replace(input("s3cret-two"), part, part+more, 1)))
		require.Equal(t, more != "", strings.Contains(report.Markdown(), "(content, changed)"))
		var asJSON strings.Builder
		require.NoError(t, report.WriteJSON(&asJSON))

		for _, text := range []string{report.Text(false), report.Markdown(), asJSON.String()} {
			assert.Contains(t, text, "variables.pin")
			assert.NotContains(t, text, "s3cret")
		}
	}
}

func TestManyObjectsTakeFewLines(t *testing.T) {
	input := func(count int, variable func(int) string) string {
		var hosts []string
		for i := range count {
			hosts = append(hosts, fmt.Sprintf("{name: h%04d, inventory: prod, variables: {%s}}", i, variable(i)))
		}
		return site(ops, prod, "controller_hosts: ["+strings.Join(hosts, ", ")+"]")
	}

	new := side(t, input(2000, func(i int) string { return fmt.Sprintf("a: 1, v%04d: 1", i) }))
	require.Greater(t, len(slices.DeleteFunc(slices.Clone(new.objects), func(o *object.Object) bool { return !content.IsPart(o) })), 1)

	report := Compare(side(t, input(100, func(int) string { return "a: 1" })), new)

	assert.Len(t, report.Content, 2000)
	assert.Contains(t, report.Text(false), `
Content of AWX ns/awx
  update     100 hosts h0000, h0001, h0002, h0003, h0004, h0005 and 94 more: variables.v0000, variables.v0001, variables.v0002, variables.v0003, variables.v0004, variables.v0005 and 94 more
  create     1900 hosts h0100, h0101, h0102, h0103, h0104, h0105 and 1894 more (inventory prod, organization Ops)

`)
	assert.Contains(t, report.Text(false), "which restarts no pod")
}

func TestContentThatCannotBeReadIsADoubt(t *testing.T) {
	old := side(t, site(ops, prod, prune))
	for _, o := range old.objects {
		if content.IsPart(o) {
			fields := o.Fields()
			fields.At("data")[content.PartKey] = "{"

			assert.Contains(t, Compare(old, replacing(old, o, fields)).Text(false), "cannot tell whether content is deleted")
			return
		}
	}
	t.Error("there is no part")
}

// Unlike a backup's, these workloads decide nothing about where data is.
func TestNoLeafOfAContentWorkloadIsARisk(t *testing.T) {
	t.Parallel()
	old := side(t, site(ops, credential, prune, "schedule: '@hourly'"))
	workloads := old.instances[0].All(instance.Content)
	require.Len(t, workloads, 2)
	for _, w := range workloads {
		fields := w.Fields()
		mutate(fields, nil, func(l leaf, way string) {
			if l.isUnder("spec") {
				assert.Empty(t, summary(predict(old, replacing(old, w.Object, fields)), DataRisk, Attention), "%s %v", way, l.path)
			}
		})
	}
}
