package argocd

import (
	"cmp"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
)

const checkout = "../.."

// run returns a program's standard output, trimmed.
func run(t *testing.T, stdin, program string, args ...string) string {
	t.Helper()
	var stderr strings.Builder
	command := exec.Command(program, args...)
	command.Stdin, command.Stderr = strings.NewReader(stdin), &stderr
	output, err := command.Output()
	require.NoError(t, err, "%s %v\n%s%s", program, args, output, &stderr)
	return strings.TrimSpace(string(output))
}

// installAWXKRM puts bin/awx-krm, or the binary that AWX_KRM names, on PATH under the name that plugin.yaml runs.
func installAWXKRM(t *testing.T) {
	t.Helper()
	binary, err := filepath.Abs(cmp.Or(os.Getenv("AWX_KRM"), filepath.Join(checkout, "bin/awx-krm")))
	require.NoError(t, err)
	require.FileExists(t, binary, "run make build")
	dir := t.TempDir()
	require.NoError(t, os.Symlink(binary, filepath.Join(dir, "awx-krm")))
	t.Setenv("PATH", dir+string(os.PathListSeparator)+os.Getenv("PATH"))
}

// installPlugin does what the sidecar's init container does, and returns the folder with plugin.yaml.
func installPlugin(t *testing.T, flags ...string) string {
	t.Helper()
	installAWXKRM(t)
	dir := t.TempDir()
	run(t, "", "awx-krm", append([]string{"install-plugin", dir}, flags...)...)
	return dir
}

// installKSOPS puts its stand-in on PATH, and gives sops a new age key.
func installKSOPS(t *testing.T) {
	t.Helper()
	programs, err := filepath.Abs("testdata/bin")
	require.NoError(t, err)
	t.Setenv("PATH", programs+string(os.PathListSeparator)+os.Getenv("PATH"))
	key := filepath.Join(t.TempDir(), "keys.txt")
	run(t, "", "age-keygen", "-o", key)
	t.Setenv("SOPS_AGE_KEY_FILE", key)
	t.Setenv("SOPS_AGE_RECIPIENTS", run(t, "", "age-keygen", "-y", key))
}

// argoManifest reads a file that Argo CD is installed from.
func argoManifest(t *testing.T, name string) string {
	t.Helper()
	return readFile(t, run(t, "", "go", "list", "-m", "-f", "{{.Dir}}", "github.com/argoproj/argo-cd/v3"), "manifests", name)
}

// socketDir stands in for t.TempDir, whose path is too long for a socket.
func socketDir(t *testing.T) string {
	t.Helper()
	dir, err := os.MkdirTemp("", "argocd")
	require.NoError(t, err)
	t.Cleanup(func() { require.NoError(t, os.RemoveAll(dir)) })
	return dir
}
