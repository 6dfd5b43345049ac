//go:build e2e && doubles

package e2e

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/awx-krm/awx-krm/e2e/harness"
)

func TestBackupsToS3Alone(t *testing.T) {
	t.Parallel()
	ns := harness.New(t).AsAdmin().WithMeshKeys("awx")
	const s3 = "s3: {bucket: backups, prefix: awx, endpoint: 'http://s3:9000', credentials_secret: s3}"
	login := harness.Secret(t, "s3", map[string]string{"AWS_ACCESS_KEY_ID": "tester", "AWS_SECRET_ACCESS_KEY": "test-password"})
	withBackup := func(where string) string {
		return harness.Join(harness.AWX(t, "awx", noPods), login, dataResource("AWXBackup", "nightly", "awx", "schedule: 0 0 29 2 *, keep: 1, verify: true, "+where))
	}
	input := withBackup("s3_only: true, " + s3)
	db := ns.Database("awx", 15)
	ns.Apply(minio)
	ns.Install(input)
	ns.Wait("pod/s3", "condition=Ready")
	inBucket := func() []string { return strings.Fields(ns.Exec("s3", "s3", "ls", "/data/backups/awx")) }
	night := func(job string) (folders []string) {
		ns.Kubectl("create", "job", job, "--from=cronjob/nightly-backup")
		assert.Contains(t, jobSucceeds(ns, job), "Verified")
		return inBucket()
	}

	harness.Stage(t, "the bucket keeps the newest, and the database has the only claim", func() {
		first := night("first")
		db.SQL(seedRows)
		second := night("second")
		assert.Len(t, second, 1)
		assert.NotEqual(t, first, second)
		assert.Equal(t, "postgres-15-awx-postgres-15-0", ns.Field("pvc", "{.items[*].metadata.name}"))
		assert.NotNil(t, runStatus(t, ns, "").Instances[0].LastBackup)
	})

	harness.Stage(t, "it is restored from there", func() {
		backedUp := rowsOf(db)
		db.SQL(addRows)
		ns.JobComplete(startJob(t, ns, "back-restore", input, dataResource("AWXRestore", "back", "awx", "force_drop_db: true, "+s3)))
		assert.Equal(t, backedUp, rowsOf(db))
	})

	harness.Stage(t, "after a revert the backups have a claim again, and go on to the bucket", func() {
		before := inBucket()
		ns.Converge(withBackup(s3))
		assert.NotEqual(t, before, night("third"))
		assert.Contains(t, ns.Field("pvc", "{.items[*].metadata.name}"), "backup")
	})
}
