//go:build e2e

package e2e

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/awx-krm/awx-krm/e2e/harness"
)

func TestOneApplyInstallsTheMinimalExample(t *testing.T) {
	t.Parallel()
	ns := harness.New(t)
	example := harness.ReadFile(t, "examples/minimal/awx.yaml")
	name := harness.Find(t, example, "AWX", "").Name

	assertFreshlyInstalled(t, ns, name, ns.Install(example))
}

func TestAGateThatIsAheadOfTheMigrationJobRaisesNoAlarm(t *testing.T) {
	t.Parallel()
	ns := harness.New(t).WithMeshKeys("awx")
	manifests := ns.Render(harness.AWX(t, "awx", "task_replicas: 0"))

	ns.Apply(strings.Replace(manifests, harness.Find(t, manifests, "Job", "awx-migration-").YAML, "\n", 1))

	assert.NotContains(t, ns.WaitForLog(harness.Web("awx"), "init-database", "migrations are pending"), "delete")
}

func assertFreshlyInstalled(t *testing.T, ns *harness.Namespace, name, manifests string) {
	t.Helper()
	for secret, key := range map[string]string{
		"admin-password":         "password",
		"secret-key":             "secret_key",
		"broadcast-websocket":    "secret",
		"postgres-configuration": "password",
		"receptor-ca":            "tls.key",
		"receptor-work-signing":  "work-private-key.pem",
	} {
		assert.NotEmpty(t, ns.Secret(name+"-"+secret, key), secret)
	}
	for _, job := range []string{"-secrets-", "-migration-"} {
		tries := ns.Field("job/"+harness.Find(t, manifests, "Job", name+job).Name, "{.status.succeeded}/{.status.failed}")
		assert.Equal(t, "1/", tries, "succeeded/failed tries of %s", job)
	}
	// The database's minReadySeconds keeps it from ever counting as available.
	assert.Equal(t, "1", ns.Field("statefulset/"+name+"-postgres-15", "{.status.readyReplicas}"), "the database")
	for _, workload := range []string{"deployment/%s-web", "deployment/%s-task"} {
		workload = fmt.Sprintf(workload, name)
		assert.Equal(t, "1", ns.Field(workload, "{.status.availableReplicas}"), workload)
	}
	assert.True(t, ns.HasPassword(name, "admin", ns.Secret(name+"-admin-password", "password")))

	// The task pod writes its name into the database, and the web pod reads it from there.
	task := ns.Pods(harness.Task(name))[0]
	ns.Eventually(func() error {
		ping, err := ns.TryGet(name+"-service:80", "/api/v2/ping/")
		if err == nil && !strings.Contains(ping, task) {
			return fmt.Errorf("%s is not among the instances: %s", task, ping)
		}
		return err
	})
	assert.Contains(t, ns.Logs(harness.Web(name), name+"-web"), `"GET /api/v2/ping/ HTTP/1.1" 200`, "nginx's access log")
	assert.Regexp(t, `^[0 ]+$`, ns.Field("pods", "{..restartCount}"), "restarts")
}
