//go:build e2e && doubles

package e2e

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/awx-krm/awx-krm/e2e/harness"
)

func TestUpgradeFrom13To15AndCopyElsewhere(t *testing.T) {
	t.Parallel()
	ns := harness.New(t).WithMeshKeys("awx")
	old, current := ns.Database("awx", 13), ns.Database("awx", 15)
	ns.Install(harness.AWX(t, "awx", liveWriter, "postgres_major_version: 13"))
	old.SQL(seedRows)
	ns.WaitForLog(harness.Task("awx"), "awx-task", "wrote event")
	writer, server := ns.Pods(harness.Task("awx"))[0], ns.Field("pod/"+old.Pod, "{.metadata.uid}")

	t.Log("an upgrade brings every row that AWX wrote until it stopped")
	upgrade := harness.AWX(t, "awx", liveWriter, "postgres_upgrade_from: 13")
	manifests := ns.Install(upgrade)
	written := "SELECT count(*), max(id) FROM main_jobevent WHERE stdout = '" + writer + "'"
	require.Regexp(t, `^[1-9]`, old.SQL(written))
	assert.Equal(t, old.SQL(written), current.SQL(written))
	assert.Equal(t, rowsOf(old), rowsOf(current))
	assert.Equal(t, "15", current.SQL("SHOW server_version_num")[:2])
	assert.Equal(t, server, ns.Field("pod/"+old.Pod, "{.metadata.uid}"), "the old server was not restarted")
	ns.WaitForLog(harness.Task("awx"), "awx-task", "wrote event")

	t.Log("it does not run again, and the field can go")
	current.SQL(addRows)
	rows := rowsOf(current)
	job := harness.Find(t, manifests, "Job", "awx-postgres-upgrade").Name
	ns.Kubectl("delete", "job", job)
	ns.Apply(manifests)
	assert.Contains(t, jobSucceeds(ns, job), "was done before")
	ns.Install(harness.AWX(t, "awx", noPods))
	assert.Equal(t, rows, rowsOf(current))

	t.Log("another instance copies the database in, once")
	other := harness.New(t).WithMeshKeys("copy")
	copied := other.Database("copy", 15)
	manifests = other.Install(
		harness.AWX(t, "copy", noPods, "old_postgres_configuration_secret: old"),
		harness.Secret(t, "old", map[string]string{
			"host": "awx-postgres-15." + ns.Name + ".svc", "database": "awx", "username": "awx", "password": ns.Secret("awx-postgres-configuration", "password"),
		}),
	)
	assert.Equal(t, rows, rowsOf(copied))
	copied.SQL(addRows)
	rows = rowsOf(copied)
	copyJob := harness.Find(t, manifests, "Job", "copy-postgres-copy")
	other.Kubectl("delete", "job/"+copyJob.Name, "secret/old")
	other.Apply(copyJob.YAML)
	other.JobComplete(copyJob.Name)
	assert.Equal(t, rows, rowsOf(copied))

	t.Log("the stale claim is refused, as a database and as a source, even with no record of the move in the cluster")
	ns.Kubectl("delete", "configmap/awx-state", "job/"+job)
	migration := startJob(t, ns, "awx-migration", harness.AWX(t, "awx", noPods, "postgres_major_version: 13", "admin_email: back@example.com"))
	ns.WaitForLog(harness.Job(migration), "", "what is in 13 is stale")
	ns.Kubectl("delete", "job", migration)
	current.AdminSQL("DROP SCHEMA awx_krm, public CASCADE; CREATE SCHEMA public AUTHORIZATION pg_database_owner")
	jobRefuses(t, ns, startJob(t, ns, "awx-postgres-upgrade", harness.AWX(t, "awx", noPods, "postgres_upgrade_from: 13")), "was moved before, and is stale")
	assert.Equal(t, "Bound", ns.Field("pvc/postgres-13-"+old.Pod, "{.status.phase}"))
}

func TestMovingFromTheManagedDatabaseToAnExternalOne(t *testing.T) {
	t.Parallel()
	ns := harness.New(t).WithMeshKeys("awx").AsAdmin()
	managed, external := ns.Database("awx", 15), ns.ExternalPostgres(harness.Postgres{})
	ns.Install(harness.AWX(t, "awx", liveWriter))
	managed.SQL(seedRows)
	ns.WaitForLog(harness.Task("awx"), "awx-task", "wrote event")
	writer := ns.Pods(harness.Task("awx"))[0]

	manifests := ns.Converge(external.Secret("new"), harness.AWX(t, "awx", liveWriter,
		"{postgres_configuration_secret: new, old_postgres_configuration_secret: awx-postgres-configuration}"))

	harness.Find(t, manifests, "StatefulSet", "awx-postgres-15")
	written := "SELECT count(*), max(id) FROM main_jobevent WHERE stdout = '" + writer + "'"
	assert.Equal(t, managed.SQL(written), external.SQL(written))
	assert.Equal(t, rowsOf(managed), rowsOf(external.Database))
}
