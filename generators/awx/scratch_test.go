package awx_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"

	"github.com/awx-krm/awx-krm/generators/internal/rendertest"
)

const readOnlyRoot = "security_context_settings: &readOnly {readOnlyRootFilesystem: true}\npostgres_security_context_settings: *readOnly\n"

func TestWithAReadOnlyRootEachContainerHasAVolumeWhereItWrites(t *testing.T) {
	outputs := everyPod(t, readOnlyRoot)
	containers := everyContainerOf(outputs...)

	for name, paths := range map[string][]string{
		webMain:                {"/tmp", "/var/run/supervisor", "/var/lib/awx/job_status", "/var/lib/nginx", "/var/lib/nginx/tmp", "/var/log/nginx"},
		taskMain:               {"/tmp", "/var/run/supervisor", "/var/lib/awx/job_status"},
		webRsyslog:             {"/tmp", "/var/run/supervisor", "/var/lib/awx/rsyslog"},
		taskRsyslog:            {"/tmp", "/var/run/supervisor", "/var/lib/awx/rsyslog"},
		"task/ee":              {"/tmp", "/runner", "/etc/passwd"},
		"web/init":             {"/tmp"},
		webGate:                {"/tmp"},
		migration:              {"/tmp"},
		"postgres-13/postgres": {"/tmp", "/var/lib/pgsql", "/var/run/postgresql"},
		"postgres-15/postgres": {"/tmp", "/var/lib/pgsql", "/var/run/postgresql"},

		"metrics-utility-report/metrics-utility-report": {"/tmp"},
	} {
		var writable []string
		for _, mount := range containers[name].VolumeMounts {
			if !mount.ReadOnly {
				writable = append(writable, mount.MountPath)
			}
		}
		assert.Subset(t, writable, paths, name)
	}
	assert.NotEqual(t, mountsOf(containers[webMain])["/tmp"], mountsOf(containers[webRsyslog])["/tmp"], "a sidecar's preStop hook would remove nginx's /tmp/stopping")
	checkMountsAreSound(t, outputs...)
}

func TestWithAReadOnlyRootTheConfigurationNamesWritableFolders(t *testing.T) {
	out := renderFile(t, "read-only-root.yaml")
	files := rendertest.Get[corev1.ConfigMap](out, "ConfigMap", "demo-awx-configmap").Data

	assert.Contains(t, files["uwsgi_conf"], "master-fifo = /tmp/")
	assert.Contains(t, files["nginx_conf"], "error_log stderr;")
	assert.Contains(t, files["settings"], `LOG_AGGREGATOR_MAX_DISK_USAGE_PATH = "/var/lib/awx/rsyslog"`)
	assert.NotContains(t, mountsOf(everyContainerOf(out)["postgres-15/postgres"]), "/tmp", "PostgreSQL has its own field")
}

func TestTheUsersOwnVolumeTakesThePlaceOfAScratchVolume(t *testing.T) {
	out := rendertest.Render(t, rendertest.AWX(readOnlyRoot+"extra_volumes: [{name: mine, emptyDir: {}}]\nweb_extra_volume_mounts: [{name: mine, mountPath: /tmp/}]"))
	mounts := mountsOf(everyContainerOf(out)[webMain])

	require.Equal(t, "mine", mounts["/tmp/"])
	assert.NotContains(t, mounts, "/tmp")
	assert.NotContains(t, out.Text("Deployment", "demo-web"), "awx-krm-web-tmp")
}
