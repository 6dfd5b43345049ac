//go:build e2e && doubles

package e2e

import (
	"fmt"
	"maps"
	"net/http"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/awx-krm/awx-krm/e2e/harness"
)

// rotatingSpec keeps up with the load while other tests use the node. Each ping logs in to PostgreSQL.
const rotatingSpec = `
service_type: NodePort
postgres_configuration_secret: db
uwsgi_processes: 2
web_resource_requirements: {requests: {cpu: 50m}}
postgres_resource_requirements: {requests: {cpu: 100m}}`

func managedLogin(t *testing.T, password string) string {
	return harness.Secret(t, "db", map[string]string{"type": "managed", "database": "awx", "username": "awx", "password": password})
}

// awaitPassword waits until the server, asked from another pod, accepts the password. It has only one.
func awaitPassword(ns *harness.Namespace, host, password string) {
	const logIn = "import sys, psycopg; psycopg.connect(host=sys.argv[1], user='awx', dbname='awx', password=sys.stdin.read())"
	ns.Eventually(func() error {
		_, err := ns.TryExec(password, "deployment/awx-web", "awx-web", "awx-python", "-c", logIn, host)
		return err
	})
}

// withNoInterruption demands that the change fails no request, and that no pod restarts for it.
func withNoInterruption(t *testing.T, ns *harness.Namespace, change func()) {
	t.Helper()
	containers := func() string {
		return ns.Kubectl("get", "pods", "-l", "!batch.kubernetes.io/job-name", "-o", "jsonpath={..containerStatuses[*].containerID}")
	}
	before, ping := containers(), succeeds(http.MethodGet, "http://"+ns.NodePort("awx-service")+"/api/v2/ping/")
	ns.Eventually(ping)
	harness.UnderLoad(t, func() {
		change()
		require.NoError(t, ping())
		// The probe is a new process each time, and needs the database.
		ns.Exec("deployment/awx-task", "awx-task", "awx-python", "/opt/awx-krm", "task_probe")
	}, ping)
	assert.Equal(t, before, containers())
	assert.NotContains(t, ns.Logs(harness.Task("awx"), "awx-task"), "authentication failed")
}

func TestPasswordsChangeWithACommit(t *testing.T) {
	t.Parallel()
	ns := harness.New(t).WithMeshKeys("awx")
	instance := harness.AWX(t, "awx", rotatingSpec)
	admin := harness.Secret(t, "awx-admin-password", map[string]string{"password": "supplied"})
	ns.Install(instance, managedLogin(t, "first"))
	commit := func(documents ...string) {
		ns.Reconcile(ns.Render(append(documents, instance)...))
		run := runStatus(t, ns, "", "--wait")
		require.Zero(t, run.exitCode, "%+v", run.Instances[0].Cause)
	}

	harness.Stage(t, "a Secret in place of the generated one changes the admin's password", func() {
		commit(admin, managedLogin(t, "first"))
		assert.True(t, ns.HasPassword("awx", "admin", "supplied"))
	})

	harness.Stage(t, "what a probe that timed out leaves behind does not crash the server", func() {
		ns.Exec("awx-postgres-15-0", "postgres", "sh", "-c", "sh -c '(sleep 1; exit 2) &'; sleep 3")
		assert.NotContains(t, ns.Kubectl("logs", "awx-postgres-15-0"), "terminating any other active server processes")
	})

	harness.Stage(t, "status waits until sclorg's image has the database's new password", func() {
		ns.SetPassword("awx", "admin", "chosen in the UI")
		withNoInterruption(t, ns, func() {
			commit(admin, managedLogin(t, hostilePassword))
			assert.Contains(t, ns.Logs(harness.Migration("awx"), "migration-job"), "authentication failed", "the server gives the pods time")
			awaitPassword(ns, "awx-postgres-15", hostilePassword)
		})
		assert.True(t, ns.HasPassword("awx", "admin", "chosen in the UI"))
	})

	harness.Stage(t, "a revert brings both passwords back", func() {
		commit(harness.Secret(t, "awx-admin-password", map[string]string{"password": "changed"}), managedLogin(t, hostilePassword))
		require.True(t, ns.HasPassword("awx", "admin", "changed"))

		commit(admin, managedLogin(t, "first"))
		awaitPassword(ns, "awx-postgres-15", "first")
		assert.True(t, ns.HasPassword("awx", "admin", "supplied"))
	})
}

func TestDockersPostgresFollowsASecretOutsideGit(t *testing.T) {
	t.Parallel()
	ns := harness.New(t).WithMeshKeys("awx")
	ns.Apply(managedLogin(t, "first"))
	ns.Install(harness.AWX(t, "awx", rotatingSpec, `{postgres_managed: true, postgres_major_version: 13, postgres_image: postgres, postgres_image_version: "13"}`))

	harness.Stage(t, "while it runs", func() {
		withNoInterruption(t, ns, func() {
			ns.Apply(managedLogin(t, hostilePassword))
			awaitPassword(ns, "awx-postgres-13", hostilePassword)
		})
	})

	harness.Stage(t, "while it is down", func() {
		ns.Kubectl("scale", "statefulset/awx-postgres-13", "--replicas=0")
		ns.Wait("pod/awx-postgres-13-0", "delete")
		ns.Apply(managedLogin(t, "third"))
		ns.Kubectl("scale", "statefulset/awx-postgres-13", "--replicas=1")

		awaitPassword(ns, "awx-postgres-13", "third")
		ns.Eventually(succeeds(http.MethodGet, "http://"+ns.NodePort("awx-service")+"/api/v2/ping/"))
	})
}

func TestAnExternalServersPasswordChanges(t *testing.T) {
	t.Parallel()
	ns := harness.New(t).WithMeshKeys("awx")
	db := ns.ExternalPostgres(harness.Postgres{})
	ns.Apply(db.Secret("db"))
	ns.Install(harness.AWX(t, "awx", rotatingSpec, "postgres_managed: false"))
	onServer := func(password string) { db.AdminSQL(fmt.Sprintf("ALTER ROLE awx PASSWORD '%s'", password)) }
	inSecret := func(password string) {
		values := maps.Clone(db.Values)
		values["password"] = password
		ns.Apply(harness.Secret(t, "db", values))
		for _, app := range []string{"awx-web", "awx-task"} {
			ns.Eventually(func() error {
				_, err := ns.TryExec(password, "deployment/"+app, app, "grep", "-qFf", "-", "/etc/awx-krm/database/password")
				return err
			})
		}
	}

	for name, steps := range map[string][]func(string){"Secret first": {inSecret, onServer}, "server first": {onServer, inSecret}} {
		harness.Stage(t, name, func() {
			withNoInterruption(t, ns, func() {
				for _, step := range steps {
					step(strings.ReplaceAll(name, " ", "-"))
				}
			})
		})
	}
}
