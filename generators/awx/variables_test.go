package awx_test

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/awx-krm/awx-krm/generators/internal/rendertest"
)

func TestAVariableThatMayBeSecretReachesNoPodsMetadata(t *testing.T) {
	for fields, noted := range map[string]string{
		`extra_settings: [{setting: AUTH_LDAP_BIND_PASSWORD, value: '"${X}"'}]`:                                       "spec.extra_settings[0].value",
		`extra_settings: [{setting: MINE, value: {url: "https://u:${X}@h"}}]`:                                         "spec.extra_settings[0].value.url",
		`extra_settings: [{setting: MINE, value: '"${HOST:=${X}}"'}]` + "\nhostname: ${HOST}":                         "spec.extra_settings[0].value",
		`postgres_extra_settings: [{setting: archive_command, value: "put ${X}"}]`:                                    "spec.postgres_extra_settings[0].value",
		`container_groups: [{name: g, pod: {spec: {containers: [{name: worker, env: [{name: A, value: "${X}"}]}]}}}]`: "spec.container_groups[0].pod.spec.containers[0].env[0].value",
		// These pods restart anyway, since their environment has it.
		"https_proxy: ${X}": "",
	} {
		outputs := everyPod(t, fields)

		for name, pod := range podsOf(outputs...) {
			assert.NotContains(t, fmt.Sprint(pod.Annotations, pod.Labels), "${X}", "%s: %s", name, fields)
		}
		notes := notesWith(outputs[0], "does not restart")
		if noted == "" {
			assert.Empty(t, notes, fields)
		} else if assert.Len(t, notes, 1, fields) {
			assert.Contains(t, notes[0], noted+": ")
		}
	}
}

func TestPodsFollowAVariableThatIsKnownToBeHarmless(t *testing.T) {
	const mine = `extra_settings: [{setting: MINE, value: '"${X}"'}]` + "\n"
	for _, c := range []struct{ input, kind, workload string }{
		{rendertest.AWX("external_url: https://awx.${X}"), "Deployment", "demo-web"},
		{rendertest.AWX("receptor_log_level: ${X}"), "Deployment", "demo-task"},
		{rendertest.AWX(external + "postgres_connection: {host: '${X}'}"), "Deployment", "demo-task"},
		{rendertest.AWX(`extra_settings: [{setting: TOWER_URL_BASE, value: '"https://${X}"'}]`), "Deployment", "demo-web"},
		{rendertest.AWX(mine + "ingress_type: ingress\nhostname: awx.${X}"), "Deployment", "demo-task"},
		{rendertest.AWX(mine + "annotations: {restart-on: 'x${X}'}"), "Job", "demo-migration"},
		{rendertest.AWX("postgres_extra_settings: [{setting: shared_buffers, value: '${X}'}]"), "StatefulSet", "demo-postgres-15"},
		{rendertest.AWX("container_groups: [{name: g, pod: {spec: {containers: [{name: worker, resources: {limits: {memory: '${X}'}}}]}}}]"), "Job", "demo-migration"},
		{rendertest.AWX("", hopNode("hop", "external_hostname: hop.${X}")), "Job", "demo-migration"},
	} {
		out := rendertest.Render(t, c.input)

		assert.Equal(t, "${X}\n", out.Pod(c.kind, c.workload).Annotations["awx-krm.dev/variables"], c.input)
		assert.Empty(t, notesWith(out, "does not restart"), c.input)
	}
}

func TestAPartOfAVariableInPublicSaysNothingOfTheRest(t *testing.T) {
	out := rendertest.Render(t, rendertest.AWX(`extra_settings: [{setting: MINE, value: '"${X}"'}]`+"\nannotations: {length: 'x${#X}'}"))

	assert.NotContains(t, out.Pod("Deployment", "demo-web").Annotations, "awx-krm.dev/variables")
}
