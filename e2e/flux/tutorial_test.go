//go:build e2e

package flux

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/fluxcd/pkg/ssa/utils"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/awx-krm/awx-krm/e2e/harness"
)

func TestTheTutorialWorksUnderFlux(t *testing.T) {
	t.Parallel()
	ns := harness.New(t)
	ns.DefineMakersKinds("github.com/fluxcd/source-controller", "config/crd/bases/source.toolkit.fluxcd.io_gitrepositories.yaml")
	ns.DefineMakersKinds("github.com/fluxcd/kustomize-controller", "config/crd/bases/kustomize.toolkit.fluxcd.io_kustomizations.yaml")
	origin, clone := t.TempDir(), t.TempDir()
	git(t, origin, "init", "--bare", "--initial-branch=main")
	git(t, origin, "clone", ".", clone)
	reader := exec.CommandContext(t.Context(), "go", "run", "./e2e/tutorial", "docs/tutorial.md", "Flux", clone,
		"awx-tutorial", ns.Name, "flux-system", ns.Name)
	reader.Dir, reader.Stdout, reader.Stderr = harness.Path(t, "."), t.Output(), t.Output()
	reader.Env = append(os.Environ(), "PATH="+harness.Path(t, "bin")+":"+os.Getenv("PATH"))

	done := make(chan error, 1)
	go func() { done <- reader.Run() }()
	var flux *controller
	var applied, dir string
	for ; len(done) == 0; time.Sleep(time.Second) {
		owners, err := utils.ReadObjects(strings.NewReader(ns.Kubectl("get", "kustomizations", ns.Name, "--ignore-not-found", "-o", "yaml")))
		require.NoError(t, err)
		if len(owners) == 0 {
			continue
		}
		if flux == nil {
			flux = newController(t, owners[0], "")
		}
		source, _, _ := unstructured.NestedString(owners[0].Object, "spec", "sourceRef", "name")
		path, _, _ := unstructured.NestedString(owners[0].Object, "spec", "path")
		if revision := git(t, origin, "rev-parse", ns.Field("gitrepository/"+source, "{.spec.ref.branch}")); revision != applied {
			artifact := t.TempDir()
			git(t, origin, "worktree", "add", "--detach", artifact, revision)
			applied, dir = revision, filepath.Join(artifact, path)
			flux.reconcile(dir)
		}
	}

	require.NoError(t, <-done)
	assert.Empty(t, flux.reconcile(dir), "drift")
}

func git(t *testing.T, dir string, args ...string) string {
	t.Helper()
	output, err := exec.Command("git", append([]string{"-C", dir}, args...)...).CombinedOutput()
	require.NoError(t, err, "%s", output)
	return strings.TrimSpace(string(output))
}
