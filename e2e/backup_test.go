//go:build e2e && doubles

package e2e

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/awx-krm/awx-krm/e2e/harness"
)

func TestBackupAndRestoreOverItsSource(t *testing.T) {
	t.Parallel()
	ns := harness.New(t, enforceRestricted).AsAdmin()
	// As on OpenShift, the database's image has no name for the user.
	const restricted = "{pod_security: restricted, postgres_security_context_settings: {runAsUser: 1000650000}}"
	awx, db := harness.AWX(t, "awx", restricted, liveWriter), ns.Database("awx", 15)
	once := dataResource("AWXBackup", "once", "awx", "verify: true")
	ns.Install(awx)
	db.SQL(seedRows)
	backedUp := rowsOf(db)

	t.Log("a backup has the operator's layout, is private, and is verified in a restricted pod")
	backupJob := startJob(t, ns, "once-backup", awx, once)
	backups := openShelf(t, ns, "awx-backup-claim")
	ns.JobComplete(backupJob)
	require.Len(t, backups.folders(), 1)
	folder := backups.folders()[0]
	assert.Regexp(t, `^tower-openshift-backup-\d{4}-\d\d-\d\d-\d{6}$`, folder)
	assert.ElementsMatch(t, []string{"awx-krm.json", "awx_object", "secrets.yml", "tower.db"}, strings.Fields(backups.run("ls "+folder)))
	assert.Empty(t, backups.run("find "+folder+" -perm /o=rwx -o -user root"))
	assert.Contains(t, backups.run("cat "+folder+"/awx_object"), "previous_deployment_name: awx")
	assert.Contains(t, backups.run("cat "+folder+"/awx-krm.json"), `"verified": true`)
	assert.Equal(t, "t", db.SQL("SELECT to_regclass('main_jobevent_' || to_char(now() + '1h', 'YYYYMMDD_HH24')) IS NOT NULL"))

	t.Log("it does not run again, and a full disk leaves nothing")
	ns.Kubectl("delete", "job", backupJob)
	fullDisk := startJob(t, ns, "full-backup", awx, once, dataResource("AWXBackup", "full", "awx", "pg_dump_suffix: --file=/dev/full"))
	assert.Contains(t, jobSucceeds(ns, backupJob), "was made before")
	jobFails(t, ns, fullDisk, "No space left on device")
	assert.Equal(t, []string{folder}, backups.folders())

	t.Log("a backup shows its refusal too")
	unquoted := startJob(t, ns, "unquoted-backup", awx, once, dataResource("AWXBackup", "unquoted", "awx", `pg_dump_suffix: "-T 'a"`))
	jobRefuses(t, ns, unquoted, "pg_dump_suffix is not a list of arguments")

	t.Log("a restore that refuses leaves AWX running, and lets a pod start")
	db.SQL(addRows)
	writer := ns.Pods(harness.Task("awx"))[0]
	listing := dataResource("AWXRestore", "back", "awx", "backup_name: once, force_drop_db: true, backup_dir: list")
	jobRefuses(t, ns, startJob(t, ns, "back-restore", awx, once, listing), folder)
	assert.Equal(t, []string{writer}, ns.Pods(harness.Task("awx")))
	ns.Kubectl("delete", "pod", writer)
	ns.RolledOut("deployment/awx-task")
	writer = ns.Pods(harness.Task("awx"))[0]

	t.Log("one that is taken out of the input gives up, though nothing prunes its Job")
	db.SQL("INSERT INTO main_unifiedjob (name, status, controller_node) VALUES ('j', 'running', '" + writer + "')")
	withdrawn := startJob(t, ns, "withdrawn-restore", awx, once, dataResource("AWXRestore", "withdrawn", "awx", "backup_name: once, force_drop_db: true"))
	ns.WaitForLog(harness.Job(withdrawn), "finish", "Waiting for 1 jobs to finish")
	ns.Apply(ns.Render(awx, once))
	jobRefuses(t, ns, withdrawn, "taken out of the input")
	assert.Equal(t, []string{writer}, ns.Pods(harness.Task("awx")))

	t.Log("a good one stops AWX itself, and nothing that AWX wrote survives it")
	db.SQL("UPDATE main_unifiedjob SET status = 'successful'")
	manifests := ns.Converge(awx, once, dataResource("AWXRestore", "back", "awx", "backup_name: once, force_drop_db: true"))
	restoreJob := harness.Find(t, manifests, "Job", "back-restore").Name
	assert.NotContains(t, ns.Pods(harness.Task("awx")), writer)
	assert.Equal(t, backedUp, rowsOf(db))
	assert.Equal(t, "0", db.SQL("SELECT count(*) FROM main_jobevent WHERE stdout = '"+writer+"'"))
	assert.Equal(t, "awx_krm", ourSchemas(db))
	ns.WaitForLog(harness.Task("awx"), "awx-task", "wrote event")

	t.Log("it does not run again")
	db.SQL(addRows)
	current, restarted := rowsOf(db), ns.Pods(harness.Task("awx"))
	awx = harness.AWX(t, "awx", restricted, noPods)
	ns.Kubectl("delete", "job", restoreJob)
	ns.Apply(manifests)
	assert.Contains(t, jobSucceeds(ns, restoreJob), "was done before")
	assert.Equal(t, current, rowsOf(db))
	assert.Equal(t, restarted, ns.Pods(harness.Task("awx")))

	t.Log("a refusal, a damaged dump and a kill leave the data as it was")
	restore := func(name, fields string) string {
		return startJob(t, ns, name+"-restore", awx, dataResource("AWXRestore", name, "awx", "backup_pvc: awx-backup-claim, "+fields))
	}
	jobRefuses(t, ns, restore("unforced", "backup_dir: "+folder), "Set force_drop_db: true")
	backups.putDamaged(folder, "damaged")
	jobRefuses(t, ns, restore("damaged", "force_drop_db: true, backup_dir: /backups/damaged"), "the dump is damaged. The database is as it was")
	assert.Equal(t, "awx_krm", ourSchemas(db))
	killDuringLoad(ns, db, func() string { return restore("killed", "force_drop_db: true, backup_dir: "+folder) })
	assert.Equal(t, current, rowsOf(db))

	t.Log("the next try goes through, passing over a newer backup that is damaged")
	backups.run("cp -r " + folder + " tower-openshift-backup-2999-01-01-000000; echo >>tower-openshift-backup-2999-01-01-000000/tower.db")
	assert.Contains(t, jobSucceeds(ns, restore("killed", "force_drop_db: true, backup_name: once")), "its checksum is wrong")
	assert.Equal(t, backedUp, rowsOf(db))
	assert.Equal(t, "awx_krm", ourSchemas(db))
}
