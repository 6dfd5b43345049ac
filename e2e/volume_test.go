//go:build e2e && doubles

package e2e

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/awx-krm/awx-krm/e2e/harness"
)

// The API server's rules are real. The cluster's volumes have no resizer, so the test writes the PVC's status as one would.
func TestDatabaseVolumeGrows(t *testing.T) {
	t.Parallel()
	ns := harness.New(t, enforceRestricted).AsAdmin().WithMeshKeys("awx")
	const claim = "pvc/postgres-15-awx-postgres-15-0"
	awx := func(fields string) string {
		return harness.AWX(t, "awx", noPods, "{pod_security: restricted, postgres_storage_class: "+ns.Name+"}", fields)
	}
	commit := func(size string) (job string) {
		manifests := ns.Render(awx("postgres_volume_size: " + size))
		ns.Reconcile(manifests)
		return harness.Find(t, manifests, "Job", "awx-postgres-volume").Name
	}
	report := func(status string) {
		ns.Kubectl("patch", claim, "--subresource=status", "--type=merge", "--patch", `{"status": `+status+`}`)
	}
	request := func() string { return ns.Field(claim, "{.spec.resources.requests.storage}") }

	// A class of its own, since the test changes it. The volume is a folder of the node's that nothing else uses.
	storage := fmt.Sprintf(`
{apiVersion: storage.k8s.io/v1, kind: StorageClass, metadata: {name: %[1]s}, provisioner: kubernetes.io/no-provisioner}
---
apiVersion: v1
kind: PersistentVolume
metadata: {name: %[1]s}
spec: {storageClassName: %[1]s, capacity: {storage: 8Gi}, accessModes: [ReadWriteOnce], hostPath: {path: /nonexistent/%[1]s, type: Directory}}`, ns.Name)
	_, err := harness.TryKubectl(storage, "create", "-f", "-")
	require.NoError(t, err)
	t.Cleanup(func() {
		_, err := harness.TryKubectl(storage, "delete", "--wait=false", "-f", "-")
		assert.NoError(t, err)
	})

	// That folder does not exist, so PostgreSQL is down throughout, as it is on a full volume.
	harness.Stage(t, "a class that cannot expand is refused", func() {
		jobRefuses(t, ns, commit("20Gi"), "Set allowVolumeExpansion")
		awaitCause(t, ns, "awx", "refused", "must support resize", "allowVolumeExpansion")
		assert.Equal(t, "8Gi", request())
	})
	revisions, server := ns.Revisions(), ns.Field("pod/awx-postgres-15-0", "{.metadata.uid}")

	harness.Stage(t, "a size that the storage cannot give is reported", func() {
		ns.Kubectl("patch", "storageclass", ns.Name, "--patch", `{"allowVolumeExpansion": true}`)
		commit("300Gi")
		ns.Wait(claim, "jsonpath={.spec.resources.requests.storage}=300Gi")
		report(`{"conditions": [{"type": "ControllerResizeError", "status": "True", "message": "the pool is full"}]}`)
		awaitCause(t, ns, "awx", "volume-stuck", "the pool is full", "spec.postgres_volume_size")
	})

	harness.Stage(t, "a lower one takes its place, and is followed to its end", func() {
		job := commit("30Gi")
		ns.Wait(claim, "jsonpath={.spec.resources.requests.storage}=30Gi")
		report(`{"conditions": [{"type": "Resizing", "status": "True"}]}`)
		ns.WaitForLog(harness.Job(job), "", "to grow from 8Gi to 30Gi")
		report(`{"conditions": null, "capacity": {"storage": "30Gi"}}`)
		assert.Contains(t, jobSucceeds(ns, job), "has 30Gi")
	})

	harness.Stage(t, "a smaller one is refused", func() {
		jobRefuses(t, ns, commit("20Gi"), "a volume cannot shrink")
		assert.Equal(t, "30Gi", request())
	})

	harness.Stage(t, "a revert that removes the field keeps the size, and nothing has restarted", func() {
		ns.Reconcile(ns.Render(awx("{}")))
		assert.Equal(t, "30Gi", request())
		assert.Equal(t, revisions, ns.Revisions())
		assert.Equal(t, server, ns.Field("pod/awx-postgres-15-0", "{.metadata.uid}"))
	})
}
