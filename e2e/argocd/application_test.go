//go:build e2e && doubles

package argocd

import (
	"cmp"
	"encoding/json"
	"fmt"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/argoproj/argo-cd/v3/pkg/apis/application/v1alpha1"
	"github.com/argoproj/argo-cd/v3/pkg/client/clientset/versioned"
	client "github.com/argoproj/argo-cd/v3/pkg/client/clientset/versioned/typed/application/v1alpha1"
	"github.com/argoproj/gitops-engine/pkg/health"
	"github.com/stretchr/testify/require"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/client-go/tools/clientcmd"
)

// application is the example's Application, with a repository and a destination of its own.
type application struct {
	*repository
	client client.ApplicationInterface
	// revision is the last commit, and is empty until the Application is created.
	revision string
}

func newApplication(t *testing.T, argoNamespace string) *application {
	config, err := clientcmd.BuildConfigFromFlags("", os.Getenv("KUBECONFIG"))
	require.NoError(t, err)
	a := &application{repository: newRepository(t), client: versioned.NewForConfigOrDie(config).ArgoprojV1alpha1().Applications(argoNamespace)}
	name := newNamespaceName()
	a.app.Name, a.app.Namespace, a.app.Spec.Destination.Namespace = name, argoNamespace, name
	a.serve()
	t.Cleanup(func() {
		if t.Failed() {
			t.Log("\n" + a.kubectl("get", "pods,jobs,persistentvolumeclaims") + "\n" + a.kubectl("events", "--types=Warning"))
		}
		// The Application goes first, or it would bring the namespace back.
		run(t, "", "kubectl", "delete", "--namespace", argoNamespace, "application", name, "--ignore-not-found")
		a.kubectl("delete", "namespace", name, "--wait=false", "--ignore-not-found")
	})
	return a
}

// stage runs a step that `go test -run` can pick. The test ends with the first that fails.
func (a *application) stage(name string, step func(t *testing.T)) {
	parent := a.t
	passed := parent.Run(name, func(t *testing.T) {
		a.t = t
		step(t)
	})
	a.t = parent
	if !passed {
		parent.FailNow()
	}
}

// push commits the files and tells Argo CD, as a webhook would. The first push creates the Application.
func (a *application) push() {
	a.t.Helper()
	first := a.revision == ""
	a.revision = a.commit()
	if first {
		_, err := a.client.Create(a.t.Context(), &a.app, metav1.CreateOptions{})
		require.NoError(a.t, err)
	}
	a.refresh()
}

// refresh returns once Argo CD has looked at Git and the cluster again.
func (a *application) refresh() *v1alpha1.Application {
	a.t.Helper()
	a.patch("metadata", map[string]any{"annotations": map[string]any{v1alpha1.AnnotationKeyRefresh: v1alpha1.RefreshTypeNormal}})
	return a.await("a refresh", func(app *v1alpha1.Application) bool {
		_, pending := app.IsRefreshRequested()
		return !pending
	})
}

func (a *application) patch(field string, value any) {
	a.t.Helper()
	patch, err := json.Marshal(map[string]any{field: value})
	require.NoError(a.t, err)
	_, err = a.client.Patch(a.t.Context(), a.app.Name, types.MergePatchType, patch, metav1.PatchOptions{})
	require.NoError(a.t, err)
}

// awaitSyncedAndHealthy waits until the last commit is applied, no sync is running, and all is Healthy.
func (a *application) awaitSyncedAndHealthy() *v1alpha1.Application {
	a.t.Helper()
	return a.await("Synced and Healthy", func(app *v1alpha1.Application) bool {
		return a.isSynced(app) && app.Status.Health.Status == health.HealthStatusHealthy
	})
}

func (a *application) isSynced(app *v1alpha1.Application) bool {
	return app.Status.Sync.Revision == a.revision && app.Status.Sync.Status == v1alpha1.SyncStatusCodeSynced && syncSucceeded(app)
}

func syncSucceeded(app *v1alpha1.Application) bool {
	return app.Operation == nil && app.Status.OperationState != nil && app.Status.OperationState.Phase.Successful()
}

func (a *application) await(what string, done func(*v1alpha1.Application) bool) *v1alpha1.Application {
	a.t.Helper()
	patience, err := time.ParseDuration(cmp.Or(os.Getenv("E2E_TIMEOUT"), "20m"))
	require.NoError(a.t, err)
	for started := time.Now(); ; time.Sleep(time.Second) {
		app, err := a.client.Get(a.t.Context(), a.app.Name, metav1.GetOptions{})
		require.NoError(a.t, err)
		if done(app) {
			return app
		}
		if time.Since(started) > patience {
			a.t.Fatalf("timed out waiting for %s at %s\n%s", what, a.revision, describe(&app.Status))
		}
	}
}

func describe(status *v1alpha1.ApplicationStatus) string {
	text := fmt.Sprintln(status.Sync.Status, status.Health.Status, status.Conditions)
	if sync := status.OperationState; sync != nil {
		text += fmt.Sprintf("sync of %s: %s: %s\n", sync.Operation.Sync.Revision, sync.Phase, sync.Message)
	}
	for _, r := range status.Resources {
		if r.Status != v1alpha1.SyncStatusCodeSynced || !isHealthy(r) {
			text += fmt.Sprintf("%s/%s %s %v\n", r.Kind, r.Name, r.Status, r.Health)
		}
	}
	return text
}

func isHealthy(r v1alpha1.ResourceStatus) bool {
	return r.Health == nil || r.Health.Status == health.HealthStatusHealthy
}

// resource returns what the Application shows of the only object of that kind whose name starts so.
func (a *application) resource(app *v1alpha1.Application, kind, prefix string) v1alpha1.ResourceStatus {
	a.t.Helper()
	var found []v1alpha1.ResourceStatus
	for _, r := range app.Status.Resources {
		if r.Kind == kind && strings.HasPrefix(r.Name, prefix) {
			found = append(found, r)
		}
	}
	require.Len(a.t, found, 1, "%s %s*", kind, prefix)
	return found[0]
}
