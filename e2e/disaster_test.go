//go:build e2e && doubles

package e2e

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/awx-krm/awx-krm/e2e/harness"
)

const minio = `
apiVersion: v1
kind: Service
metadata: {name: s3}
spec:
  selector: {app: s3}
  ports: [{port: 9000}]
---
apiVersion: v1
kind: Pod
metadata: {name: s3, labels: {app: s3}}
spec:
  terminationGracePeriodSeconds: 0
  containers:
    - name: s3
      image: quay.io/minio/minio:latest
      command: [sh, -c, mkdir /data/backups && exec minio server /data]
      env:
        - {name: HOME, value: /tmp}
        - {name: MINIO_ROOT_USER, value: tester}
        - {name: MINIO_ROOT_PASSWORD, value: test-password}
        - {name: MINIO_UPDATE, value: "off"}
        - {name: MINIO_BROWSER, value: "off"}
      readinessProbe: {httpGet: {path: /minio/health/ready, port: 9000}, periodSeconds: 2, timeoutSeconds: 10}
      volumeMounts: [{name: data, mountPath: /data}]
  volumes: [{name: data, emptyDir: {}}]
`

func TestScheduleToS3AndRecoveryElsewhere(t *testing.T) {
	t.Parallel()
	home := harness.New(t)
	login := harness.Secret(t, "s3", map[string]string{"AWS_ACCESS_KEY_ID": "tester", "AWS_SECRET_ACCESS_KEY": "test-password\n"})
	s3 := fmt.Sprintf("s3: {bucket: backups, prefix: awx, endpoint: 'http://s3.%s.svc:9000', credentials_secret: s3}", home.Name)
	home.Apply(harness.Join(minio, login))
	source := home.Database("awx", 15)
	manifests := home.Render(
		harness.AWX(t, "awx", noPods, "{secret_key_secret: key, postgres_configuration_secret: db, postgres_secret_keys: {username: user}}"),
		harness.Secret(t, "key", map[string]string{"secret_key": "the-original-key"}),
		harness.Secret(t, "db", map[string]string{"user": "first", "password": hostilePassword, "database": "tower", "type": "managed"}),
	)
	// As kustomize's hash would, this renames the Secret in every reference but not in text.
	home.Apply(strings.NewReplacer("name: key\n", "name: key-7h2k4m9fgt\n", "secretName: key\n", "secretName: key-7h2k4m9fgt\n").Replace(manifests))
	// This server outlives the namespaces that use it.
	target := home.ExternalPostgres(harness.Postgres{User: "second", Database: "other"})
	home.Healthy(manifests)
	home.Wait("pod/s3", "condition=Ready")
	source.SQL(seedRows)

	t.Log("a schedule without its AWX keeps its newest backups, and spares all others")
	home.Apply(home.Render(dataResource("AWXBackup", "nightly", "awx", "schedule: 0 0 29 2 *, time_zone: Europe/Paris, keep: 2, "+s3)))
	night := func(job string) string {
		home.Kubectl("create", "job", job, "--from=cronjob/nightly-backup")
		return job
	}
	backups := openShelf(t, home, "awx-backup-claim")
	home.JobComplete(night("first"))
	first, operators, others := backups.folders()[0], "tower-openshift-backup-2001-01-01-000000", "tower-openshift-backup-2002-01-01-000000"
	backups.run(fmt.Sprintf("cp -r %s %s; rm %[2]s/awx-krm.json; cp -r %[1]s %[3]s; sed -i s/nightly/weekly/ %[3]s/awx-krm.json", first, operators, others))
	home.JobComplete(night("second"))
	before := backups.folders()

	t.Log("a killed backup fails, leaves nothing, and removes nothing")
	// The server inherits this process, and would take its failure for a crash.
	home.Exec(source.Pod, "postgres", "sh", "-c", `{ psql -d tower -c 'BEGIN; LOCK main_organization; SELECT pg_sleep(3600)' || true; } >/dev/null 2>&1 &`)
	awaitSleeper(home, source)
	home.WaitForLog(harness.Job(night("killed")), "dump", "Dumping")
	home.Kubectl("delete", "pod", "-l", harness.Job("killed"))
	home.JobFailed("killed")
	assert.Equal(t, before, backups.folders())

	t.Log("one that is stuck fails at its deadline, so the schedule goes on")
	home.Apply(home.Render(dataResource("AWXBackup", "stuck", "awx", "schedule: 0 0 29 2 *, timeout_seconds: 5")))
	home.Kubectl("create", "job", "stuck", "--from=cronjob/stuck-backup")
	home.JobFailed("stuck")
	assert.Contains(t, home.Field("job/stuck", "{.status.conditions[*].reason}"), "DeadlineExceeded")
	backups.run("rm -rf .unfinished_stuck_*") // as its next run would
	source.AdminSQL("SELECT pg_terminate_backend(pid) FROM pg_stat_activity WHERE wait_event = 'PgSleep'")

	source.SQL(addRows)
	home.JobComplete(night("third"))
	kept := backups.folders()
	require.Len(t, kept, 4)
	assert.Equal(t, []string{operators, others, before[3]}, kept[:3])
	assert.Equal(t, kept[2:], strings.Fields(home.Exec("s3", "s3", "ls", "/data/backups/awx")))

	t.Log("an empty namespace gets the data and the Secrets, under another name and user")
	assertSecretsRestored := func(ns *harness.Namespace) {
		assert.Equal(t, "the-original-key", ns.Secret("copy-secret-key", "secret_key"))
		for secret, key := range map[string]string{"-admin-password": "password", "-receptor-ca": "tls.key"} {
			assert.Equal(t, home.Secret("awx"+secret, key), ns.Secret("copy"+secret, key))
		}
	}
	instance := harness.Join(harness.AWX(t, "copy", noPods, "postgres_configuration_secret: db"), target.Secret("db"), login)
	recovery := harness.Join(instance, dataResource("AWXRestore", "recover", "copy", s3))
	elsewhere := harness.New(t)
	elsewhere.Install(recovery)
	assert.Equal(t, rowsOf(source), rowsOf(target.Database))
	assertSecretsRestored(elsewhere)
	assert.True(t, runStatus(t, elsewhere, "").Instances[0].AutomationHeld)

	t.Log("a new namespace over the surviving database gets the Secrets, and the data stays")
	target.SQL(addRows)
	current := rowsOf(target.Database)
	again := harness.New(t)
	again.JobComplete(startJob(t, again, "recover-restore", recovery))
	assert.Equal(t, current, rowsOf(target.Database))
	assertSecretsRestored(again)

	t.Log("postgres_skip_data carries the Secrets alone")
	secretsOnly := "postgres_skip_data: true, " + strings.Replace(s3, "prefix: awx", "prefix: keys", 1)
	again.JobComplete(startJob(t, again, "keys-backup", recovery, dataResource("AWXBackup", "keys", "copy", secretsOnly)))
	assert.ElementsMatch(t, []string{"awx-krm.json", "awx_object", "secrets.yml"}, strings.Fields(home.Exec("s3", "s3", "sh", "-c", "ls /data/backups/keys/*")))
	last := harness.New(t)
	last.JobComplete(startJob(t, last, "keys-restore", instance, dataResource("AWXRestore", "keys", "copy", secretsOnly)))
	assert.Equal(t, current, rowsOf(target.Database))
	assertSecretsRestored(last)
}

// The backup in testdata was written by 0.1.0, and must stay as it is.
func TestSyncFirstAndRestoreTheFirstFormat(t *testing.T) {
	t.Parallel()
	ns := harness.New(t)
	// On 13, AWX's user does not own the schema public, so the tables are moved one by one.
	const spec = "{postgres_major_version: 13, task_replicas: 0}"
	awx, db := harness.AWX(t, "new", spec), ns.Database("new", 13)
	ns.Install(awx, "{apiVersion: v1, kind: PersistentVolumeClaim, metadata: {name: old}, spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}}")
	db.SQL(seedRows + addRows)
	current, generatedKey := rowsOf(db), ns.Secret("new-secret-key", "secret_key")
	backups := openShelf(t, ns, "old")
	backups.put("e2e/testdata/backup-format-1", "first")
	backups.putDamaged("first", "damaged")
	restore := func(folder string, documents ...string) string {
		resource := dataResource("AWXRestore", "recover", "new", "force_drop_db: true, backup_pvc: old, backup_dir: "+folder)
		return startJob(t, ns, "recover-restore", append(documents, resource)...)
	}

	t.Log("a damaged dump changes neither data nor Secrets")
	jobFails(t, ns, restore("damaged", awx), "The database is as it was")
	assert.Equal(t, current, rowsOf(db))
	assert.Equal(t, generatedKey, ns.Secret("new-secret-key", "secret_key"))

	t.Log("nor does a kill")
	killDuringLoad(ns, db, func() string { return restore("first", awx) })
	assert.Equal(t, current, rowsOf(db))
	ns.RolledOut("deployment/new-web")

	t.Log("a good one replaces the generated Secrets, and AWX starts with the backup's key")
	ns.Converge(awx, dataResource("AWXRestore", "recover", "new", "force_drop_db: true, backup_pvc: old, backup_dir: first"))
	assert.Equal(t, "200", db.SQL("SELECT count(*) FROM main_jobevent"))
	assert.Equal(t, "awx_krm", ourSchemas(db))
	assert.Equal(t, "kept for ever", ns.Credential("new", "fixture"))
	assert.True(t, ns.HasPassword("new", "admin", ns.Secret("new-admin-password", "password")))
	assert.Equal(t, generatedKey, ns.Secret("new-secret-key-before-recover", "secret_key"))
}
