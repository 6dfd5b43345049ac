//go:build e2e && doubles

package e2e

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/awx-krm/awx-krm/e2e/harness"
)

func TestAnInstanceOfTheFirstReleaseTakesTheNewOutput(t *testing.T) {
	t.Parallel()
	for name, apply := range map[string]func(*harness.Namespace, string, ...string) string{
		"client-side": (*harness.Namespace).Apply,
		"server-side": (*harness.Namespace).ApplyServerSide,
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			ns := harness.New(t)
			released := strings.ReplaceAll(harness.ReadFile(t, "e2e/testdata/efe65d3/output.yaml"), "the-namespace", ns.Name)
			apply(ns, released)
			ns.Healthy(released)

			db, oldTask := ns.Database("awx", 15), ns.Pods(harness.Task("awx"))[0]
			db.SQL(seedRows)
			db.Await("SELECT node_state FROM main_instance", "ready")
			db.SQL("INSERT INTO main_unifiedjob (name, status, controller_node) VALUES ('j', 'running', '" + oldTask + "')")
			ns.StoreCredential("awx", "kept", "hunter2")
			stored := func() []string {
				return []string{
					rowsOf(db),
					ns.Field("secrets,persistentvolumeclaims", "{.items[*].metadata.uid} {.items[*].data} {.items[*].spec}"),
					ns.Field("configmap/awx-state", "{.data.database_id} {.data.postgres_major_version} {.data.completed_steps}"),
					ns.Field("pod/"+db.Pod, "{.metadata.uid}"),
				}
			}
			before := stored()

			current := ns.Render(harness.ReadFile(t, "e2e/testdata/efe65d3/input.yaml"))
			// An old pod sees the new scripts, and must still be able to drain and to pass its gate.
			apply(ns, harness.Find(t, current, "ConfigMap", "awx-scripts").YAML)
			ns.Eventually(func() error {
				_, err := ns.TryExec("", oldTask, "awx-task", "grep", "awx_krm", "/opt/awx-krm/drain.sh")
				return err
			})
			ns.Kubectl("delete", "pod", "-l", harness.Web("awx"))
			ns.WaitForLog(harness.Web("awx"), "init-database", "The database is ready")
			ns.Kubectl("label", "pod", oldTask, "old=true")
			apply(ns, current)
			ns.Healthy(current)
			ns.WaitForLog("old=true", "awx-task", "waiting for 1 jobs")
			db.SQL("UPDATE main_unifiedjob SET status = 'successful'")
			ns.Wait("pod/"+oldTask, "delete")

			assert.Equal(t, before, stored(), "rows, Secrets and claims, the state, and the database's pod")
			assert.Equal(t, "hunter2", ns.Credential("awx", "kept"))
			assert.Contains(t, ns.Logs(harness.Job(harness.Find(t, current, "Job", "once-backup-").Name), "prepare"), "was made before")
			assert.NotContains(t, ns.Field("deployments,statefulsets,services,persistentvolumeclaims", "{..metadata.annotations}"), "sync-wave")
		})
	}
}
