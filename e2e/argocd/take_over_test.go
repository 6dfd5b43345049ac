//go:build e2e && doubles

package argocd

import (
	"os/exec"
	"path/filepath"
	"strings"

	"github.com/argoproj/argo-cd/v3/pkg/apis/application/v1alpha1"
	"github.com/stretchr/testify/assert"
)

func testTakeOverFromTheOperator(a *application) {
	t, namespace, operator := a.t, a.app.Spec.Destination.Namespace, filepath.Join(checkout, "e2e/operator")
	t.Cleanup(func() {
		// Only a failed test leaves these, so an error here adds nothing.
		_ = exec.Command("kubectl", "-n", a.app.Namespace, "delete", "application", a.app.Name).Run()
		_ = exec.Command("kubectl", "-n", namespace, "patch", "awxbackup/last-year", "awxmeshingress/hop", "--type=merge", "-p", `{"metadata":{"finalizers":null}}`).Run()
		a.kubectl("delete", "--ignore-not-found", "--timeout=2m", "-f", filepath.Join(operator, "crds.yaml"))
	})

	// Like the operator's own kustomization, the Application holds the namespace and the CRDs.
	a.write("operator/namespace.yaml", "{apiVersion: v1, kind: Namespace, metadata: {name: "+namespace+"}}")
	a.write("operator/crds.yaml", readFile(t, operator, "crds.yaml"))
	a.write("operator/resources.yaml", readFile(t, operator, "resources.yaml"))
	withPlugin := a.app.Spec.DeepCopy()
	a.app.Spec.Source.Path, a.app.Spec.Source.Plugin = "operator", nil
	a.push()
	a.await("the operator's resources", a.isSynced)
	run(t, readFile(t, operator, "instance.yaml"), filepath.Join(operator, "install.sh"), namespace, "--save-config")
	a.sql("awx-postgres-15-0", "CREATE TABLE kept AS SELECT 'a row' AS text")
	const lasting, exceptTheKeysCopy = "statefulsets,services,persistentvolumeclaims,secrets", "--selector=app.kubernetes.io/component!=secret-key-copy"
	identities, secrets := a.identities(lasting), a.kubectl("get", "secrets", "-o", "jsonpath={.items[*].data}")

	withPlugin.Source.Path = "adopted"
	dir := filepath.Join(a.root, withPlugin.Source.Path)
	kinds := strings.Fields(a.kubectl("api-resources", "--namespaced", "--verbs=list,patch", "-o", "name"))
	report := run(t, a.kubectl("get", strings.Join(kinds, ","), "-o", "yaml"), "awx-krm", "adopt", "--output-dir", dir, "-")
	assert.Contains(t, report, "argocd app set "+a.app.Name+" --sync-policy none")
	a.patch("spec", map[string]any{"syncPolicy": nil})
	run(t, "", "sh", filepath.Join(dir, "hand-over/hand-over.sh"))
	workloads := func() string {
		return a.kubectl("get", "deployment/awx-web", "deployment/awx-task", "deployment/hop", "statefulset/awx-postgres-15", "-o", "jsonpath={.items[*].spec}")
	}
	handedOver := workloads()

	a.push()
	a.patch("spec", withPlugin)
	a.await("the plugin to take over", func(app *v1alpha1.Application) bool { return app.Status.Sync.ComparedTo.Source.Plugin != nil })
	a.awaitSyncedAndHealthy()
	assert.Empty(t, a.identities("awxs,awxmeshingresses,awxbackups,awxrestores"))
	assert.Equal(t, "awx-task awx-web hop", a.kubectl("get", "deployments", "-o", "jsonpath={.items[*].metadata.name}"), "the operator is pruned")
	assert.Equal(t, "Active", a.kubectl("get", "namespace", namespace, "-o", "jsonpath={.status.phase}"))
	// Argo CD does not track CRDs, so it leaves them for the user to delete.
	a.kubectl("delete", "--timeout=2m", "-f", filepath.Join(operator, "crds.yaml"))

	assert.Equal(t, identities, a.identities(lasting, exceptTheKeysCopy))
	assert.Equal(t, secrets, a.kubectl("get", "secrets", exceptTheKeysCopy, "-o", "jsonpath={.items[*].data}"))
	assert.Equal(t, handedOver, workloads(), "the first sync rolls nothing")
	assert.Equal(t, "a row", a.sql("awx-postgres-15-0", "SELECT text FROM kept"))
}
