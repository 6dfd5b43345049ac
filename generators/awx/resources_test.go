package awx_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	corev1 "k8s.io/api/core/v1"

	"github.com/awx-krm/awx-krm/generators/internal/rendertest"
)

// sized gives the same requirements to every container that keeps running.
func sized(requirements string) string {
	var fields strings.Builder
	for _, container := range []string{"web", "task", "ee", "redis", "rsyslog", "postgres"} {
		fields.WriteString(container + "_resource_requirements: " + requirements + "\n")
	}
	return fields.String()
}

func TestAQuotaOnLimitsAdmitsEveryPod(t *testing.T) {
	const requestsOnly = "{requests: {cpu: 1500m}}"
	all := sized("{requests: {cpu: 10m, memory: 1Mi}, limits: {cpu: 500m, memory: 2Gi}}") + "postgres_data_volume_init: true\n"
	for name, outputs := range map[string][]rendertest.Output{
		"every field":   {renderFile(t, "quota-demands-limits.yaml")},
		"no init field": everyPod(t, all),
		"requests only": everyPod(t, all+"init_container_resource_requirements: "+requestsOnly+"\npostgres_init_container_resource_requirements: "+requestsOnly),
		"a backup":      {rendertest.Render(t, rendertest.AWX(all, dataJob("AWXBackup", "once", "backup_resource_requirements: "+requestsOnly)))},
	} {
		for container, c := range everyContainerOf(outputs...) {
			for _, resource := range []corev1.ResourceName{corev1.ResourceCPU, corev1.ResourceMemory} {
				request, limit := c.Resources.Requests[resource], c.Resources.Limits[resource]
				assert.True(t, request.Sign() > 0 && request.Cmp(limit) <= 0, "%s: %s of %s is %s to %s", name, resource, container, &request, &limit)
			}
		}
	}
}

func TestLimitsOfContainersWithoutAField(t *testing.T) {
	const tinyInit = "init_container_resource_requirements: {limits: {cpu: 50m, memory: 64Mi}}\n"
	for name, c := range map[string]struct{ fields, container, cpu, memory string }{
		"none are given":          {"", migration, "0", "0"},
		"not for a hop node":      {"", "inner/inner-mesh-ingress", "0", "0"},
		"a migration is fed":      {tinyInit, migration, "1", "1Gi"},
		"and so is a move":        {tinyInit, "postgres-upgrade/load", "1", "1Gi"},
		"a gate fits":             {tinyInit, webGate, "50m", "256Mi"},
		"the field stands":        {tinyInit, "task/init-receptor", "50m", "64Mi"},
		"a large task":            {tinyInit + "task_resource_requirements: {limits: {cpu: 4, memory: 8Gi}}", migration, "4", "8Gi"},
		"memory alone":            {"web_resource_requirements: {limits: {memory: 3Gi}}", migration, "0", "1Gi"},
		"a pod that has not all":  {"web_resource_requirements: {limits: {memory: 3Gi}}", webGate, "0", "0"},
		"a hop node is as the ee": {"ee_resource_requirements: {limits: {cpu: 2, memory: 1Gi}}", "inner/inner-mesh-ingress", "2", "1Gi"},
	} {
		containers := everyContainerOf(everyPod(t, c.fields)...)
		limits := containers[c.container].Resources.Limits

		assert.Contains(t, containers, c.container)
		assert.Equal(t, []string{c.cpu, c.memory}, []string{limits.Cpu().String(), limits.Memory().String()}, name)
	}
}

func TestARequestThatFluxFillsInCannotExceedALimit(t *testing.T) {
	out := rendertest.Render(t, rendertest.AWX("init_container_resource_requirements: {requests: {memory: '${A}'}, limits: {memory: '${B}'}}"))
	job := out.Container("Job", "demo-migration", "migration-job").Resources

	assert.Equal(t, "128Mi", job.Requests.Memory().String())
	assert.Equal(t, "1Gi", job.Limits.Memory().String())
	assert.Contains(t, out.Text("Deployment", "demo-web"), "memory: ${B}")
	assert.NotContains(t, out.Text("Deployment", "demo-web"), "256Mi")
}
