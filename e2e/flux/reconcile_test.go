//go:build e2e

package flux

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/fluxcd/cli-utils/pkg/kstatus/polling"
	"github.com/fluxcd/pkg/ssa"
	"github.com/fluxcd/pkg/ssa/normalize"
	"github.com/fluxcd/pkg/ssa/utils"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/client/config"

	"github.com/awx-krm/awx-krm/e2e/harness"
)

const fluxGroup = "kustomize.toolkit.fluxcd.io"

// controller applies, prunes and waits for one Kustomization.
type controller struct {
	t         *testing.T
	owner     *unstructured.Unstructured
	manager   *ssa.ResourceManager
	inventory []*unstructured.Unstructured
}

func newController(t *testing.T, owner *unstructured.Unstructured, namespace string) *controller {
	cluster, err := config.GetConfig()
	require.NoError(t, err)
	kube, err := client.New(cluster, client.Options{})
	require.NoError(t, err)
	poller := polling.NewStatusPoller(kube, kube.RESTMapper(), polling.Options{})
	c := &controller{t: t, owner: owner, manager: ssa.NewResourceManager(kube, poller, ssa.Owner{Field: "kustomize-controller", Group: fluxGroup})}
	c.set(namespace, "targetNamespace")
	return c
}

func (c *controller) set(value string, path ...string) {
	require.NoError(c.t, unstructured.SetNestedField(c.owner.Object, value, append([]string{"spec"}, path...)...))
}

// reconcile returns what it changed, as "Kind/name action".
func (c *controller) reconcile(dir string) []string {
	c.t.Helper()
	changed, err := c.tryReconcile(dir)
	require.NoError(c.t, err)
	return changed
}

func (c *controller) tryReconcile(dir string) ([]string, error) {
	c.t.Helper()
	objects, err := utils.ReadObjects(strings.NewReader(build(c.t, dir, c.owner)))
	require.NoError(c.t, err)
	require.NoError(c.t, normalize.UnstructuredList(objects))
	c.manager.SetOwnerLabels(objects, c.owner.GetName(), c.owner.GetNamespace())
	options := ssa.DefaultApplyOptions()
	options.ForceSelector = map[string]string{fluxGroup + "/force": "enabled"}
	applied, err := c.manager.ApplyAllStaged(c.t.Context(), objects, options)
	if err != nil {
		return nil, err
	}

	gone := slices.DeleteFunc(c.inventory, func(old *unstructured.Unstructured) bool {
		_, kept := applied.ToMap()[utils.FmtUnstructured(old)]
		return kept
	})
	c.inventory = objects
	return changes(append(applied.Entries, c.prune(gone)...)), nil
}

func (c *controller) prune(objects []*unstructured.Unstructured) []ssa.ChangeSetEntry {
	c.t.Helper()
	pruned, err := c.manager.DeleteAll(c.t.Context(), objects, ssa.DeleteOptions{
		PropagationPolicy: metav1.DeletePropagationBackground,
		Exclusions:        map[string]string{fluxGroup + "/prune": "disabled"},
	})
	require.NoError(c.t, err)
	return pruned.Entries
}

func (c *controller) awaitReady() {
	c.t.Helper()
	require.NoError(c.t, c.manager.Wait(c.inventory, ssa.WaitOptions{Interval: 2 * time.Second, Timeout: 20 * time.Minute, FailFast: true}))
}

func changes(entries []ssa.ChangeSetEntry) []string {
	var list []string
	for _, entry := range entries {
		if entry.Action != ssa.UnchangedAction {
			list = append(list, entry.ObjMetadata.GroupKind.Kind+"/"+entry.ObjMetadata.Name+" "+entry.Action.String())
		}
	}
	return list
}

// publishExample renders the example, made light enough for a shared node, with more fields and documents.
func publishExample(t *testing.T, fields string, others ...string) string {
	source := t.TempDir()
	require.NoError(t, os.CopyFS(source, os.DirFS(harness.Path(t, "examples/flux/awx"))))
	documents := harness.Join(append(others, harness.ReadFile(t, "examples/flux/awx/awx.yaml"))...)
	require.NoError(t, os.WriteFile(filepath.Join(source, "awx.yaml"), []byte(documents), 0o644))
	kustomization := harness.ReadFile(t, "examples/flux/awx/kustomization.yaml") + "patches: [{path: patch.yaml}]\n"
	require.NoError(t, os.WriteFile(filepath.Join(source, "kustomization.yaml"), []byte(kustomization), 0o644))
	require.NoError(t, os.WriteFile(filepath.Join(source, "patch.yaml"), []byte(harness.AWX(t, "awx", fields)), 0o644))
	return publish(t, "build", source)
}

func TestTheExampleLivesItsLifeUnderFlux(t *testing.T) {
	t.Parallel()
	ns := harness.New(t)
	flux := newController(t, exampleKustomization(t), ns.Name)
	dir := publishExample(t, "{}", `{apiVersion: awx-krm.dev/v1alpha1, kind: AWXContent, metadata: {name: platform},
  spec: {deployment_name: awx, controller_organizations: [{name: Ops}]}}`)

	assert.Contains(t, flux.reconcile(dir), "Deployment/awx-web created")
	flux.awaitReady()
	assert.Equal(t, "1 1", ns.Field("deployments", "{.items[*].status.availableReplicas}"))
	assert.Equal(t, "awx.example.com", ns.Field("ingress/awx-ingress", "{.spec.rules[0].host}"))
	assert.Equal(t, "1", ns.Database("awx", 15).SQL("SELECT count(*) FROM main_organization WHERE name = 'Ops'"))

	assert.Empty(t, flux.reconcile(dir), "drift")

	// The files are the same, so Jobs keep their names although their templates may change.
	flux.set("example.org", "postBuild", "substitute", "DOMAIN")
	assert.Subset(t, flux.reconcile(dir), []string{"Deployment/awx-web configured", "Deployment/awx-task configured"})
	assert.Empty(t, flux.reconcile(dir), "drift after a variable changed")

	migration := harness.Find(t, build(t, dir, flux.owner), "Job", "awx-migration").Name
	assert.Subset(t, flux.reconcile(publishExample(t, "{replicas: 0, admin_user: boss, projects_persistence: false}")),
		[]string{"Job/" + migration + " deleted", "PersistentVolumeClaim/awx-projects-claim skipped"})

	assert.Subset(t, changes(flux.prune(flux.inventory)), []string{"StatefulSet/awx-postgres-15 deleted", "Namespace/" + ns.Name + " skipped"})
	assert.Equal(t, "awx-projects-claim postgres-15-awx-postgres-15-0", ns.Field("pvc", "{.items[*].metadata.name}{.items[*].metadata.deletionTimestamp}"))
	assert.NotEmpty(t, ns.Secret("awx-secret-key", "secret_key"))
}
