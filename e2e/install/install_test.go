//go:build tools

// Package install tests the ways to get awx-krm, from outside the checkout.
package install

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/awx-krm/awx-krm/e2e/harness"
)

const module = "github.com/awx-krm/awx-krm"

// shell runs a script in dir, where $CHECKOUT is the checkout.
func shell(t *testing.T, dir, script string) string {
	t.Helper()
	var stderr strings.Builder
	command := exec.Command("bash", "-euo", "pipefail", "-c", script)
	command.Dir, command.Stderr = dir, &stderr
	command.Env = append(os.Environ(), "CHECKOUT="+harness.Path(t, ""), "CGO_ENABLED=0")
	stdout, err := command.Output()
	require.NoError(t, err, "%s\n%s", script, &stderr)
	return string(stdout)
}

// assertWorks tries the program that is in dir, with nothing else on PATH.
func assertWorks(t *testing.T, dir, version string) {
	t.Helper()
	require.NoError(t, os.CopyFS(filepath.Join(dir, "example"), os.DirFS(harness.Path(t, "examples/minimal"))))
	assert.Contains(t, shell(t, dir, "PATH=$PWD awx-krm version"), version)
	for _, command := range []string{"build example", "render --namespace awx example/awx.yaml"} {
		assert.Equal(t, "awx", harness.Find(t, shell(t, dir, "PATH=$PWD awx-krm "+command), "Deployment", "awx-web").Namespace)
	}
}

func TestTheArchive(t *testing.T) {
	dir := t.TempDir()

	shell(t, dir, fmt.Sprintf(`
		DIST=$PWD VERSION=v1.2.3 TARGETS=%[1]s/%[2]s "$CHECKOUT/hack/dist.sh"
		shasum --check checksums.txt
		tar -xzf awx-krm_v1.2.3_%[1]s_%[2]s.tar.gz`, runtime.GOOS, runtime.GOARCH))

	assertWorks(t, dir, "v1.2.3")

	t.Run("after helm template", func(t *testing.T) {
		manifests := shell(t, dir, `helm template prod "$CHECKOUT/e2e/install/testdata/chart" --set replicas=3 | ./awx-krm render --strict --namespace awx -`)

		assert.Contains(t, harness.Find(t, manifests, "Deployment", "prod-web").YAML, "\n  replicas: 3\n")
		assert.Contains(t, harness.Find(t, manifests, "Secret", "prod-admin").YAML, "password: example-only")
		assert.NotContains(t, manifests, "\nkind: AWX\n")
	})
}

func TestGoInstall(t *testing.T) {
	origin, dir := t.TempDir(), t.TempDir()
	commit := strings.TrimSpace(shell(t, origin, `
		(cd "$CHECKOUT" && git ls-files -z | tar -c --null -T -) | tar -x
		git init --quiet
		git add --all
		git -c user.name=test -c user.email=test@example.com commit --quiet --message test
		git rev-parse --short=12 HEAD`))
	// With a module cache of its own, every dependency would be compiled again.
	t.Cleanup(func() {
		shell(t, dir, `cd "$(go env GOMODCACHE)"
			chmod -R u+w `+module+`@*-`+commit+` && rm -r `+module+`@*-`+commit+` cache/download/`+module+`/@v/*-`+commit+`.*`)
	})

	// Git reads the module's address as the local repository, and may reach no other.
	shell(t, dir, fmt.Sprintf(`
		export GIT_CONFIG_COUNT=1 GIT_CONFIG_KEY_0=url.file://%[1]s.insteadOf GIT_CONFIG_VALUE_0=https://%[2]s GIT_ALLOW_PROTOCOL=file
		GONOPROXY=github.com/awx-krm GOSUMDB=off GOBIN=$PWD go install %[2]s/{cmd/awx-krm,fn}@%[3]s`, origin, module, commit))

	assertWorks(t, dir, commit)
	assert.Equal(t, shell(t, dir, "./awx-krm version"), shell(t, dir, "./fn version"), "the first import path")
}
