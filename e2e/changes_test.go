//go:build e2e && doubles

package e2e

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/awx-krm/awx-krm/e2e/harness"
)

func TestChangesRollOnlyWhatUsesThem(t *testing.T) {
	t.Parallel()
	ns := harness.New(t).WithMeshKeys("awx")
	var spec []string
	ns.Converge(harness.AWX(t, "awx"))
	db := ns.Database("awx", 15)

	// change adds fields to the spec, and requires that they roll just these workloads.
	change := func(fields string, want ...string) {
		before := ns.Revisions()
		spec = append(spec, fields)
		ns.Converge(harness.AWX(t, "awx", spec...))
		var rolled []string
		for name, revision := range ns.Revisions() {
			if revision != before[name] {
				rolled = append(rolled, name)
			}
		}
		require.ElementsMatch(t, want, rolled, "rolled by %s", fields)
	}

	harness.Stage(t, "settings roll web and task, and a password changed in AWX stays", func() {
		ns.SetPassword("awx", "admin", "chosen in the UI")
		change("extra_settings: [{setting: MAX_PAGE_SIZE, value: 500}]", "awx-web", "awx-task")
		assert.Equal(t, "500", ns.Python("awx", "from django.conf import settings\nprint(settings.MAX_PAGE_SIZE)"))
		assert.True(t, ns.HasPassword("awx", "admin", "chosen in the UI"))
	})

	harness.Stage(t, "nginx's settings roll web alone, and admin_password_sync puts the Secret's password back", func() {
		change("{nginx_client_max_body_size: 50, admin_password_sync: true}", "awx-web")
		assert.True(t, ns.HasPassword("awx", "admin", ns.Secret("awx-admin-password", "password")))
	})

	harness.Stage(t, "scheduling rolls its own pods", func() {
		change("{task_node_selector: &linux 'kubernetes.io/os: linux', postgres_selector: *linux}", "awx-task", "awx-postgres-15")
	})

	harness.Stage(t, "a new AWX migrates before its pods start, though its Job is killed and runs twice", func() {
		database := ns.Revisions()["awx-postgres-15"]
		db.SQL("CREATE SCHEMA hold_migration")
		manifests := ns.Render(harness.AWX(t, "awx", append(spec, "{image: quay.io/ansible/awx, image_version: 24.7.0, skip_checks: [backup_before_upgrade]}")...))
		job := harness.Find(t, manifests, "Job", "awx-migration-")
		ns.Reconcile(manifests)

		ns.WaitForLog(harness.Job(job.Name), "migration-job", "migration held")
		ns.Kubectl("delete", "pods", "-l", harness.Job(job.Name), "--grace-period=1")
		ns.WaitForLog(harness.Job(job.Name), "migration-job", "migration held")
		ns.Apply(job.Twin().YAML)
		ns.WaitForLog(harness.Job(job.Twin().Name), "migration-job", "Waiting for another migration")
		for _, pods := range []string{harness.Web("awx"), harness.Task("awx")} {
			pods += ",app.kubernetes.io/version=24.7.0"
			ns.WaitForLog(pods, "init-database", "Waiting for the migration Job")
			assertNotStarted(t, ns, pods)
		}

		db.SQL("DROP SCHEMA hold_migration")
		ns.Healthy(harness.Join(manifests, job.Twin().YAML))
		assert.Equal(t, "1", ns.Field("job/"+job.Name, "{.status.failed}"))
		assert.Equal(t, "1", db.SQL("SELECT count(*) FROM django_migrations WHERE name = '0003_next_version'"))
		assert.Equal(t, database, ns.Revisions()["awx-postgres-15"])
	})

	harness.Stage(t, "a gate that crashes does not open", func() {
		db.SQL("ALTER TABLE django_migrations RENAME name TO unreadable")
		ns.Kubectl("delete", "pods", "-l", harness.Task("awx"), "--grace-period=1")
		ns.WaitForLog(harness.Task("awx"), "init-database", "Traceback")
		assertNotStarted(t, ns, harness.Task("awx"))
		db.SQL("ALTER TABLE django_migrations RENAME unreadable TO name")
	})

	harness.Stage(t, "an image that is rolled back is refused", func() {
		assertRefused(t, ns, ns.Render(harness.AWX(t, "awx", spec...)), "awx_version", "migrated by a newer AWX: it has main.0003_next_version")
	})
}
