package awx_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/awx-krm/awx-krm/generators/internal/rendertest"
)

func TestOnlyAMovingTagIsWarnedOf(t *testing.T) {
	for spec, moving := range map[string]bool{
		"image: example.com/awx:latest":                                      true,
		"image: example.com/awx\nimage_version: devel":                       true,
		"image: example.com/awx\nimage_version: 24.6.1":                      false,
		"image: example.com/awx:latest@sha256:" + strings.Repeat("0123", 16): false,
	} {
		warnings := strings.Join(rendertest.Render(t, rendertest.AWX(spec)).Warnings, "\n")
		assert.Equal(t, moving, strings.Contains(warnings, "the migration would not run again"), "%s: %s", spec, warnings)
	}
}

func TestATaskPodDrainsForAnHourUnlessToldNotTo(t *testing.T) {
	for spec, want := range map[string]*int64{"": new(int64(3600)), "termination_grace_period_seconds: 0": nil} {
		pod := rendertest.Render(t, rendertest.AWX(spec)).Pod("Deployment", "demo-task").Spec

		assert.Equal(t, want, pod.TerminationGracePeriodSeconds, spec)
		for _, c := range pod.Containers {
			assert.NotNil(t, c.Lifecycle.PreStop, "with 0 too, since the hook ends the playbooks")
		}
	}
}

func TestOnlyAProbeThatTheUserAskedForTakesASlowWebPodOutOfTheService(t *testing.T) {
	byDefault := rendertest.Render(t, rendertest.AWX("")).Container("Deployment", "demo-web", "demo-web")
	asked := rendertest.Render(t, rendertest.AWX("web_readiness_period: 5")).Container("Deployment", "demo-web", "demo-web")

	assert.NotNil(t, byDefault.ReadinessProbe.TCPSocket)
	assert.Equal(t, "/api/v2/ping/", byDefault.StartupProbe.HTTPGet.Path)
	assert.Equal(t, "/api/v2/ping/", asked.ReadinessProbe.HTTPGet.Path)
}

func TestACrunchyUserWithoutASchemaGetsANote(t *testing.T) {
	notes := func(rest string) []string {
		cluster := "{apiVersion: postgres-operator.crunchydata.com/v1beta1, kind: PostgresCluster, metadata: {name: db, namespace: ns" + rest + "}}"
		return rendertest.Render(t, rendertest.AWX("postgres_configuration_secret: db-pguser-db", cluster)).Notes
	}

	assert.Contains(t, strings.Join(notes("}, spec: {postgresVersion: 17"), ""), "autoCreateUserSchema")
	assert.Empty(t, notes("}, spec: {postgresVersion: 14"))
	assert.Empty(t, notes("}, spec: {postgresVersion: 17, databaseInitSQL: {name: grants, key: init.sql}"))
}
