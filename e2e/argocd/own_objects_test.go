//go:build e2e && doubles

package argocd

import (
	"slices"
	"testing"

	"github.com/argoproj/argo-cd/v3/pkg/apis/application/v1alpha1"
	"github.com/argoproj/argo-cd/v3/util/argo"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

const ownIngress = `{apiVersion: networking.k8s.io/v1, kind: Ingress, metadata: {name: own},
  spec: {defaultBackend: {service: {name: awx-service, port: {number: 80}}}}}`

const content = `{apiVersion: awx-krm.dev/v1alpha1, kind: AWXContent, metadata: {name: platform},
  spec: {deployment_name: awx, controller_organizations: [{name: Ops}]}}`

func (a *application) ownClaim(name, annotations string) string {
	return `{apiVersion: v1, kind: PersistentVolumeClaim, metadata: {name: ` + name + `, annotations: {` + annotations + `}},
  spec: {storageClassName: ` + a.classThatBindsOnFirstUse() + `, accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}}`
}

func testOwnObjectsWithServerSideApply(a *application) {
	policy := a.app.Spec.SyncPolicy
	policy.SyncOptions = policy.SyncOptions.AddOption("ServerSideApply=true")

	a.stage("a claim, an Ingress and content with no wave", func(t *testing.T) {
		a.pushAWX("projects_persistence: true, projects_existing_claim: own", a.ownClaim("own", ""), ownIngress, content)

		app := a.await("all but the Ingress to be Healthy", func(app *v1alpha1.Application) bool {
			return a.isSynced(app) && !slices.ContainsFunc(app.Status.Resources, func(r v1alpha1.ResourceStatus) bool {
				return r.Kind != "Ingress" && !isHealthy(r)
			})
		})
		assert.Equal(t, v1alpha1.SyncStatusCodeSynced, a.resource(app, "StatefulSet", "awx-postgres").Status)
		// The cluster has no Ingress controller to do this.
		a.kubectl("patch", "ingress", "own", "--subresource=status", "-p", `{"status": {"loadBalancer": {"ingress": [{"hostname": "awx.example.com"}]}}}`)
		a.awaitSyncedAndHealthy()
		assert.Equal(t, "1", a.sql("awx-postgres-15-0", "SELECT count(*) FROM main_organization WHERE name = 'Ops'"))
	})

	a.stage("a second sync applies nothing", func(t *testing.T) {
		jobs := a.identities("jobs")

		_, err := argo.SetAppOperation(a.client, a.app.Name, &v1alpha1.Operation{Sync: &v1alpha1.SyncOperation{Prune: true, SyncOptions: policy.SyncOptions}})
		require.NoError(t, err)

		assert.Empty(t, a.awaitSyncedAndHealthy().Status.OperationState.SyncResult.Resources)
		assert.Equal(t, jobs, a.identities("jobs"))
	})

	a.stage("a Job that is deleted runs again", func(t *testing.T) {
		job := a.resource(a.refresh(), "Job", "awx-secrets").Name

		a.kubectl("delete", "job", job)

		a.awaitOutput("Complete", "get", "job", job)
	})

	a.stage("a prune keeps the data", func(t *testing.T) {
		a.pushAWX("projects_persistence: true, replicas: 0")
		a.awaitSyncedAndHealthy()
		data := a.identities("persistentvolumeclaims,secrets")
		require.Len(t, data, 2+7)

		a.write("awx/awx.yaml", "{apiVersion: v1, kind: ConfigMap, metadata: {name: all-that-is-left}}")
		a.push()

		a.await("only the claim to be left", func(app *v1alpha1.Application) bool { return syncSucceeded(app) && len(app.Status.Resources) == 2 })
		assert.Empty(t, a.identities("statefulsets,deployments,jobs"))
		assert.Equal(t, data, a.identities("persistentvolumeclaims,secrets"))
		assert.Empty(t, a.kubectl("get", "persistentvolumeclaims", "-o", "jsonpath={.items[*].metadata.deletionTimestamp}"))

		a.kubectl("delete", "persistentvolumeclaim", "awx-projects-claim")
		a.awaitSyncedAndHealthy()
	})

	// Earlier releases needed this annotation.
	a.stage("a claim in wave 3", func(t *testing.T) {
		a.pushAWX("projects_persistence: true, projects_existing_claim: late", a.ownClaim("late", `argocd.argoproj.io/sync-wave: "3"`))

		a.awaitSyncedAndHealthy()
		assert.Equal(t, "Bound", a.kubectl("get", "persistentvolumeclaim", "late", "-o", "jsonpath={.status.phase}"))
	})
}
