//go:build e2e && doubles

package argocd

import (
	"os/exec"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
)

func TestTheTutorialWorksUnderArgoCD(t *testing.T) {
	testTheTutorial(newApplication(t, startArgoCD(t)))
}

func testTheTutorial(a *application) {
	t, clone := a.t, a.t.TempDir()
	a.git("config", "receive.denyCurrentBranch", "ignore")
	a.git("clone", ".", clone)
	reader := exec.CommandContext(t.Context(), "go", "run", "-C", checkout, "./e2e/tutorial", "docs/tutorial.md", "Argo CD", clone,
		"awx-tutorial", a.app.Name,
		"namespace: argocd", "namespace: "+a.app.Namespace,
		"https://git.example.com/platform/awx.git", a.app.Spec.Source.RepoURL)
	reader.Stdout, reader.Stderr = t.Output(), t.Output()

	done := make(chan error, 1)
	go func() { done <- reader.Run() }()
	for ; len(done) == 0; time.Sleep(time.Second) {
		// Argo CD would take three minutes to see a later commit, so it is told, as by a webhook.
		seen := a.revision
		if a.revision = a.git("for-each-ref", "--format=%(objectname)"); seen != "" && seen != a.revision {
			a.refresh()
		}
	}

	require.NoError(t, <-done)
	a.awaitSyncedAndHealthy()
}
