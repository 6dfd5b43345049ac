//go:build docker

// Package container tests the image that `docker build -t localhost/awx-krm:local .` gives.
// It compares with bin/awx-krm, so run `make build` too.
package container

import (
	"cmp"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"sigs.k8s.io/yaml"

	"github.com/awx-krm/awx-krm/e2e/harness"
)

const image = "localhost/awx-krm:local"

func output(t *testing.T, stdin, program string, args ...string) string {
	t.Helper()
	var stderr strings.Builder
	command := exec.Command(program, args...)
	command.Stdin, command.Stderr = strings.NewReader(stdin), &stderr
	stdout, err := command.Output()
	require.NoError(t, err, "%s: %s", command, &stderr)
	return string(stdout)
}

func runConfined(t *testing.T, stdin string, args ...string) string {
	t.Helper()
	confined := []string{"run", "--rm", "--interactive", "--network=none", "--read-only", "--cap-drop=ALL", "--security-opt=no-new-privileges"}
	return output(t, stdin, "docker", append(confined, args...)...)
}

func native(t *testing.T, stdin string, args ...string) string {
	t.Helper()
	manifests, err := harness.TryCommand(t, stdin, args...)
	require.NoError(t, err)
	require.Contains(t, manifests, "kind: Deployment")
	return manifests
}

func TestTheImageIsSmallAndNotRoot(t *testing.T) {
	user, size, _ := strings.Cut(strings.TrimSpace(output(t, "", "docker", "inspect", "--format", "{{.Config.User}} {{.Size}}", image)), " ")
	bytes, err := strconv.Atoi(size)
	require.NoError(t, err)

	assert.Equal(t, "65534:65534", user)
	assert.Less(t, bytes, 35_000_000)
}

func TestKustomizeGetsTheSameFromTheImageAndTheProgram(t *testing.T) {
	kustomize := filepath.Join(t.TempDir(), "kustomize")
	output(t, "", "go", "build", "-o", kustomize, "sigs.k8s.io/kustomize/kustomize/v5")
	example, withExec := harness.Path(t, "examples/kustomize"), t.TempDir()
	require.NoError(t, os.CopyFS(withExec, os.DirFS(example)))
	renderer := strings.Replace(harness.ReadFile(t, "examples/minimal/renderer.yaml"), "path: awx-krm", "path: "+cmp.Or(os.Getenv("AWX_KRM"), harness.Path(t, "bin/awx-krm")), 1)
	require.NoError(t, os.WriteFile(filepath.Join(withExec, "renderer.yaml"), []byte(renderer), 0o644))

	fromImage := output(t, "", kustomize, "build", "--enable-alpha-plugins", example)

	assert.Contains(t, fromImage, "kind: Deployment")
	assert.Equal(t, output(t, "", kustomize, "build", "--enable-alpha-plugins", "--enable-exec", withExec), fromImage)
}

func TestTheFunctionRunsConfined(t *testing.T) {
	const list = "kind: ResourceList\nitems: [{apiVersion: awx.ansible.com/v1beta1, kind: AWX, metadata: {name: awx}}]"
	for _, user := range []string{"nobody", "999"} {
		assert.Equal(t, native(t, list), runConfined(t, list, "--user", user, image), user)
	}
}

func TestThePluginInTheImageRunsAsArgoCDRunsIt(t *testing.T) {
	container := strings.TrimSpace(output(t, "", "docker", "create", image))
	t.Cleanup(func() { output(t, "", "docker", "rm", container) })
	archive := output(t, "", "docker", "cp", container+":/home/argocd/cmp-server/config/plugin.yaml", "-")
	var plugin struct {
		Spec struct{ Generate struct{ Command []string } }
	}
	require.NoError(t, yaml.Unmarshal([]byte(output(t, archive, "tar", "-xO")), &plugin))
	command := plugin.Spec.Generate.Command
	require.NotEmpty(t, command)
	app := t.TempDir()
	require.NoError(t, os.Chmod(app, 0o755))
	require.NoError(t, os.WriteFile(filepath.Join(app, "kustomization.yaml"), []byte("resources: [awx.yaml]"), 0o644))
	require.NoError(t, os.WriteFile(filepath.Join(app, "awx.yaml"), []byte(harness.ReadFile(t, "examples/minimal/awx.yaml")), 0o644))

	manifests := runConfined(t, "", append([]string{
		"--user=999", "--volume=" + app + ":/tmp/app:ro", "--workdir=/tmp/app", "--env=ARGOCD_APP_NAMESPACE=destination",
		"--entrypoint=" + command[0], image,
	}, command[1:]...)...)

	assert.Equal(t, native(t, "", "build", "--namespace", "destination", app), manifests)
}

// OpenShift runs the init container as any user of the group root.
func TestTheImageInstallsThePluginAsAnyUser(t *testing.T) {
	volume := t.TempDir()
	require.NoError(t, os.Chmod(volume, 0o777))

	runConfined(t, "", "--user=1000680000:0", "--volume="+volume+":/awx-krm", image, "install-plugin", "/awx-krm")

	assert.FileExists(t, filepath.Join(volume, "plugin.yaml"))
	assert.Equal(t, runConfined(t, "", image, "version"), output(t, "", filepath.Join(volume, "awx-krm"), "version"))
}
