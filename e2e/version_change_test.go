//go:build e2e && doubles

package e2e

import (
	"regexp"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"github.com/awx-krm/awx-krm/e2e/harness"
)

func TestANewVersionWaitsForABackupAndForRunningJobs(t *testing.T) {
	t.Parallel()
	ns := harness.New(t).WithMeshKeys("awx").AsAdmin()
	const (
		spec     = "web_replicas: 0"
		next     = "{image: quay.io/ansible/awx, image_version: 24.7.0}"
		migrated = "SELECT to_regclass('main_nextversion') IS NOT NULL"
	)
	ns.Install(harness.AWX(t, "awx", spec))
	db := ns.Database("awx", 15)
	launch := func(name string) {
		db.SQL("INSERT INTO main_unifiedjob (name, status, controller_node) VALUES ('" + name + "', 'pending', '')")
	}
	stateOf := func(job string) string {
		return "SELECT status, controller_node FROM main_unifiedjob WHERE name = '" + job + "'"
	}

	nightly := dataResource("AWXBackup", "nightly", "awx", "schedule: 0 0 29 2 *")
	refusal := func(documents ...string) string {
		manifests := ns.Render(documents...)
		ns.Reconcile(manifests)
		return ns.JobRefused(harness.Find(t, manifests, "Job", "awx-migration-").Name)
	}

	harness.Stage(t, "with no backup the upgrade is refused, and the old version goes on", func() {
		assert.Contains(t, refusal(harness.AWX(t, "awx", spec, next)), "kind: AWXBackup")
		assert.Equal(t, "f", db.SQL(migrated))
		assert.Equal(t, "1", ns.Field("deployment/awx-task", "{.status.availableReplicas}"))
	})

	harness.Stage(t, "the schema stays until the running job has ended, and a job launched meanwhile runs on the new version", func() {
		old := ns.Pods(harness.Task("awx") + ",app.kubernetes.io/version=24.6.1")[0]
		launch("running")
		db.Await(stateOf("running"), "running|"+old)

		manifests := ns.Render(harness.AWX(t, "awx", spec, next), nightly)
		ns.Reconcile(manifests)
		ns.WaitForLog(harness.Migration("awx"), "migration-job", "Waiting for 1 jobs to finish")
		launch("meanwhile")
		ns.WaitForLog(harness.Task("awx")+",app.kubernetes.io/version=24.7.0", "init-database", "lets the running jobs finish first")
		time.Sleep(5 * time.Second) // The old pod looks for pending jobs every second.
		assert.Equal(t, "f", db.SQL(migrated))
		assert.Equal(t, "running|"+old, db.SQL(stateOf("running")))
		assert.Equal(t, "pending|", db.SQL(stateOf("meanwhile")))
		assert.Equal(t, old, db.SQL("SELECT hostname FROM main_instance WHERE enabled AND node_state = 'ready'"), "AWX still accepts launches")

		db.SQL("UPDATE main_unifiedjob SET status = 'successful' WHERE name = 'running'")
		ns.Healthy(manifests)
		assert.Equal(t, "t", db.SQL(migrated))
		db.Await(stateOf("meanwhile"), "running|"+ns.Pods(harness.Task("awx"))[0])
		db.SQL("UPDATE main_unifiedjob SET status = 'successful'")
	})

	// A node that only the database knows stands for a version with the same schema.
	harness.Stage(t, "with nothing to migrate a new task pod waits too, and only for the grace period", func() {
		db.SQL(`
INSERT INTO main_instance (hostname, uuid, node_type, node_state, enabled, managed, version, last_seen)
	VALUES ('older', '', 'control', 'ready', true, true, '24.6.9', now() + interval '1 hour');
INSERT INTO main_unifiedjob (name, status, controller_node) VALUES ('endless', 'running', 'older')`)
		ns.Kubectl("label", "pods", "-l", harness.Task("awx"), "old=true")
		manifests := ns.Render(harness.AWX(t, "awx", spec, next, "termination_grace_period_seconds: 60"))
		ns.Reconcile(manifests)

		ns.WaitForLog(harness.Task("awx")+",!old", "init-database", "lets the running jobs finish first")
		ns.WaitForLog(harness.Migration("awx"), "migration-job", "After 60 seconds, going on without waiting for 1 jobs")
		ns.RolledOut("deployment/awx-task")
		db.SQL("DELETE FROM main_instance WHERE hostname = 'older'")
		ns.Healthy(manifests)
	})

	harness.Stage(t, "after a revert, the restore that the refusal names leads back", func() {
		ns.Converge(harness.AWX(t, "awx", spec), regexp.MustCompile(`{.*}`).FindString(refusal(harness.AWX(t, "awx", spec))))
		assert.Equal(t, "f", db.SQL(migrated))
		assert.Equal(t, "canceled|", db.SQL(stateOf("running"))[:len("canceled|")], "it was running in the backup")
	})
}
