//go:build e2e && doubles

package e2e

import (
	"os"
	"os/exec"
	"path/filepath"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/awx-krm/awx-krm/e2e/harness"
)

const helmRelease = "tower"

func (h *handOver) helm(args ...string) {
	output, err := exec.CommandContext(h.t.Context(), "helm", append(args, "--namespace", h.Name)...).CombinedOutput()
	require.NoError(h.t, err, "%s", output)
}

// moveIntoRelease gives Helm the operator, the AWX, the namespace, and the Secrets and claims that hold the data.
func (h *handOver) moveIntoRelease() {
	resources := harness.ReadFile(h.t, "e2e/operator/resources.yaml")
	file := filepath.Join(h.t.TempDir(), "resources.yaml")
	require.NoError(h.t, os.WriteFile(file, []byte(harness.Join(
		harness.Find(h.t, resources, "Deployment", "awx-operator-controller-manager").YAML,
		harness.Find(h.t, resources, "Secret", "own-admin-password").YAML,
		harness.Find(h.t, resources, "AWX", "awx").YAML,
	)), 0o600))
	// Two revisions, since a rollback copies an earlier one.
	for range 2 {
		h.helm("upgrade", "--install", "--take-ownership", "--server-side=false", helmRelease, harness.Path(h.t, "e2e/operator/chart"), "--set-file", "resources="+file)
	}
}

func (h *handOver) uninstallRelease() {
	h.helm("uninstall", "--keep-history", helmRelease)

	assert.Equal(h.t, "awx.awx.ansible.com/awx",
		h.Kubectl("get", "awx/awx", "deployment/awx-operator-controller-manager", "configmap/delete-hook", "--ignore-not-found", "-o", "name"))
	require.Equal(h.t, "Active", h.Field("namespace/"+h.Name, "{.status.phase}"))
	// A claim in use outlives its deletion, until its pod restarts.
	assert.Empty(h.t, h.Field("persistentvolumeclaims", "{.items[*].metadata.deletionTimestamp}"))
}
