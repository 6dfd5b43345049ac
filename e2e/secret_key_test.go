//go:build e2e && doubles

package e2e

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/awx-krm/awx-krm/e2e/harness"
)

func keySecret(t *testing.T, name, key string) string {
	return harness.Secret(t, name, map[string]string{"secret_key": key})
}

func TestRotateTheSecretKeyAndCopyToStaging(t *testing.T) {
	t.Parallel()
	production := harness.New(t)
	login := harness.Secret(t, "s3", map[string]string{"AWS_ACCESS_KEY_ID": "tester", "AWS_SECRET_ACCESS_KEY": "test-password"})
	s3 := fmt.Sprintf("s3: {bucket: backups, prefix: awx, endpoint: 'http://s3.%s.svc:9000', credentials_secret: s3}", production.Name)
	production.Apply(harness.Join(minio, login))
	ns, db := production.AsAdmin(), production.Database("awx", 15)
	awx := func(spec string) string { return harness.AWX(t, "awx", spec) }
	newKey := keySecret(t, "new", "the new key")
	rotated := harness.Join(awx("{secret_key_secret: new, previous_secret_key_secret: awx-secret-key}"), newKey)

	staging := harness.New(t).AsAdmin()
	var staged string
	startCopy := func(name string) {
		staged = staging.Render(harness.AWX(t, "awx", "{task_replicas: 0, secret_key_secret: own}"), keySecret(t, "own", "staging's key"), login,
			dataResource("AWXRestore", name, "awx", "force_drop_db: true, "+s3))
		staging.Reconcile(staged)
	}
	assertIsACopy := func(credential string) {
		staging.Healthy(staged)
		assert.True(t, runStatus(t, staging, "").Instances[0].AutomationHeld)
		assert.Equal(t, "hunter2", staging.Credential("awx", credential))
		assert.Equal(t, "staging's key", staging.Secret("own", "secret_key"))
		assert.True(t, staging.HasPassword("awx", "admin", staging.Secret("awx-admin-password", "password")))
		assert.False(t, staging.HasPassword("awx", "admin", ns.Secret("awx-admin-password", "password")))
		assert.NotEqual(t, ns.Secret("awx-receptor-ca", "tls.key"), staging.Secret("awx-receptor-ca", "tls.key"))
		assert.NotContains(t, staging.Field("persistentvolumeclaims", "{.items[*].metadata.name}"), "backup")
	}

	var web []string
	harness.Stage(t, "install, store a credential, and back up", func() {
		ns.Converge(awx("{}"))
		ns.StoreCredential("awx", "first", "hunter2")
		production.Wait("pod/s3", "condition=Ready")
		ns.Converge(awx("{}"), dataResource("AWXBackup", "monday", "awx", s3))
		web = ns.Pods(harness.Web("awx"))
		startCopy("monday") // which goes on beside the next stages
	})

	harness.Stage(t, "a wrong previous key is refused, and the old pod serves on", func() {
		ns.Reconcile(ns.Render(awx("{secret_key_secret: new, previous_secret_key_secret: old}"), newKey, keySecret(t, "old", "wrong")))

		awaitCause(t, ns, "awx", "refused", "does not open the stored secrets", "awx-secret-key-copy-")
		assert.Contains(t, ns.Pods(harness.Web("awx")), web[0])
		assert.Equal(t, "hunter2", ns.Credential("awx", "first"))
	})

	harness.Stage(t, "the right one rotates the key, also in two Jobs at once", func() {
		assert.Equal(t, []string{"downtime Deployment awx-task", "downtime Deployment awx-web"}, predict(t, writeTemp(t, "old.yaml", awx("{}")), rotated, ns, "downtime", "data-risk"))
		const stored = "SELECT inputs FROM main_credential WHERE name = 'first'"
		before, manifests := db.SQL(stored), ns.Render(rotated)
		twin := harness.Find(t, manifests, "Job", "awx-migration").Twin()
		ns.Reconcile(harness.Join(manifests, twin.YAML))

		run := runStatus(t, ns, "", "--wait")
		require.Zero(t, run.exitCode, "%+v", run.Instances[0].Cause)
		ns.JobComplete(twin.Name)
		assert.NotEqual(t, before, db.SQL(stored))
		assert.NotContains(t, ns.Pods(harness.Web("awx")), web[0])
		assert.Equal(t, "hunter2", ns.Credential("awx", "first"))
	})

	harness.Stage(t, "staging has the data from before, under its own key and password", func() { assertIsACopy("first") })

	harness.Stage(t, "taking the field out restarts nothing, and a new name refreshes staging", func() {
		ns.StoreCredential("awx", "second", "hunter2")
		web = ns.Pods(harness.Web("awx"))
		ns.Converge(awx("secret_key_secret: new"), newKey, dataResource("AWXBackup", "tuesday", "awx", s3))
		assert.Equal(t, web, ns.Pods(harness.Web("awx")))

		startCopy("tuesday")
		assertIsACopy("second")
	})

	harness.Stage(t, "a revert to the old key is refused, and one to the old name leaves staging's data", func() {
		startCopy("monday")
		ns.Reconcile(ns.Render(awx("{}")))

		awaitCause(t, ns, "awx", "refused", "previous_secret_key_secret")
		assert.Contains(t, ns.Pods(harness.Web("awx")), web[0])
		assert.Equal(t, "hunter2", ns.Credential("awx", "second"))
		assertIsACopy("second")
	})
}
