//go:build e2e

package e2e

import (
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/awx-krm/awx-krm/e2e/harness"
)

const hostilePassword = `it's "a" pa\ss $HOME $(id) %s`

func TestAnyOrderConvergesAndStays(t *testing.T) {
	t.Parallel()
	ns := harness.New(t)
	input := func(spec string) string {
		return harness.Join(
			harness.AWX(t, "awx", "ee_pull_credentials_secret: registry", spec),
			harness.Secret(t, "registry", map[string]string{"url": "registry.example.com", "username": "robot", "password": "registry-password"}),
			harness.Secret(t, "awx-postgres-configuration", map[string]string{
				"type": "managed", "host": "awx-postgres-15", "database": "awx", "username": "awx", "password": hostilePassword,
			}),
		)
	}
	manifests := ns.Render(input(""))
	db := ns.Database("awx", 15)

	harness.Stage(t, "objects in reverse order and a database two minutes late end as a plain install does", func() {
		late := time.After(2 * time.Minute)
		for _, o := range slices.Backward(harness.Objects(t, manifests)) {
			if o.Kind != "StatefulSet" {
				ns.Apply(o.YAML)
			}
		}
		ns.WaitForLog(harness.Web("awx"), "init-database", "Waiting for the database")
		ns.WaitForLog(harness.Task("awx"), "init-database", "Waiting for the database")
		ns.WaitForLog(harness.Migration("awx"), "migration-job", "Waiting for the database")
		<-late
		ns.Apply(manifests)
		ns.Healthy(manifests)
		assertFreshlyInstalled(t, ns, "awx", manifests)
	})

	harness.Stage(t, "no secret value is in a log, a command line or an object that is no Secret", func() {
		visible := ns.Logs("app.kubernetes.io/part-of=awx", "") + ns.Kubectl("get", "pods,configmaps,events", "-o", "go-template={{.}}")
		for pod, container := range map[string]string{"deployment/awx-web": "awx-web", "deployment/awx-task": "awx-task", db.Pod: "postgres"} {
			visible += ns.Exec(pod, container, "sh", "-c", "cat /proc/[0-9]*/cmdline || true")
		}
		require.Contains(t, visible, "AWX is migrated and set up.")
		for _, value := range []string{
			hostilePassword, "$(id)", "registry-password",
			ns.Secret("awx-admin-password", "password"),
			ns.Secret("awx-secret-key", "secret_key"),
			ns.Secret("awx-broadcast-websocket", "secret"),
			strings.Split(ns.Secret("awx-receptor-ca", "tls.key"), "\n")[1],
		} {
			assert.False(t, strings.Contains(visible, value), "%s shows", value)
		}
	})

	harness.Stage(t, "applying the same output again changes nothing", func() {
		snapshot := func() []any {
			return []any{ns.Revisions(), ns.Field("pods,jobs", "{..metadata.uid}"), ns.Field("secrets", "{..data}")}
		}
		before := snapshot()
		for _, apply := range []func(string, ...string) string{ns.Apply, ns.ApplyServerSide} {
			apply(ns.Render(input("")))
			ns.Healthy(manifests)
			assert.Equal(t, before, snapshot())
		}
	})

	harness.Stage(t, "the database's volume grows and keeps its data", func() {
		const claim = "persistentvolumeclaim/postgres-15-awx-postgres-15-0"
		ns.StoreCredential("awx", "kept", "hunter2")
		uids := func() string { return ns.Field(claim, "{.metadata.uid}") + ns.Field("pod/"+db.Pod, "{.metadata.uid}") }
		before := uids()
		ns.Apply(ns.Render(input("postgres_volume_size: 120Gi")))
		ns.Wait(claim, "jsonpath={.spec.resources.requests.storage}=120Gi")
		progress, _ := harness.TryCommand(t, "", "status", "--namespace", ns.Name)
		assert.Contains(t, progress, "is growing")

		// The cluster's volumes have no resizer, so this reports as one would.
		ns.Kubectl("patch", claim, "--subresource=status", "--patch", `{"status": {"capacity": {"storage": "120Gi"}}}`)
		_, err := harness.TryCommand(t, "", "status", "--namespace", ns.Name, "--wait")
		require.NoError(t, err)
		assert.Equal(t, before, uids(), "the claim and the database's pod")
		assert.Equal(t, "hunter2", ns.Credential("awx", "kept"))
	})
}

func TestSecretsJobNeverChangesOrReadsAValue(t *testing.T) {
	t.Parallel()
	ns := harness.New(t)
	manifests := ns.Render(harness.AWX(t, "awx", "idle_deployment: true"))
	job := harness.Find(t, manifests, "Job", "awx-secrets-")
	twin := job.Twin()

	ns.Apply(harness.Join(manifests, twin.YAML))
	ns.JobComplete(job.Name)
	ns.JobComplete(twin.Name)
	logs := ns.Logs("app.kubernetes.io/name=awx-secrets", "secrets")
	assert.Equal(t, []int{6, 6}, []int{strings.Count(logs, ": created"), strings.Count(logs, ": exists")}, logs)

	const state = "{.items[*].data}{.items[*].metadata.resourceVersion}"
	before := ns.Field("secrets", state)
	ns.Kubectl("delete", "job", job.Name)
	ns.Apply(manifests)
	ns.JobComplete(job.Name)
	assert.Equal(t, before, ns.Field("secrets", state))

	can := func(verb, object string) string {
		answer, _ := ns.TryKubectl("", "auth", "can-i", verb, object, "--as=system:serviceaccount:"+ns.Name+":awx-secrets") // No is exit 1.
		return answer
	}
	assert.Equal(t, "yes", can("create", "secrets"))
	for _, verb := range []string{"get", "list", "watch", "update", "patch", "delete"} {
		assert.Equal(t, "no", can(verb, "secrets/awx-secret-key"), verb)
	}
}
