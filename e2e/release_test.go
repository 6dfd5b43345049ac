//go:build e2e && doubles

package e2e

import (
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"github.com/awx-krm/awx-krm/e2e/harness"
)

// watchPods returns a check that none of them is told to stop within two more probes of a new task pod.
func watchPods(t *testing.T, ns *harness.Namespace, pods ...string) (undisturbed func()) {
	state := func() string {
		return ns.Kubectl(append([]string{"get", "pods", "-o", "custom-columns=:metadata.name,:metadata.uid,:metadata.deletionTimestamp"}, pods...)...)
	}
	before := state()
	return func() {
		time.Sleep(25 * time.Second)
		assert.Equal(t, before, state(), "a pod was told to stop under a job")
	}
}

func TestAnInstanceOfAnEarlierReleaseTakesTheNewOutput(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct {
		release string
		apply   func(*harness.Namespace, string, ...string) string
	}{
		"0.1.0 client-side": {"0.1.0", (*harness.Namespace).Apply},
		"0.1.0 server-side": {"0.1.0", (*harness.Namespace).ApplyServerSide},
		"0.2.0 client-side": {"0.2.0", (*harness.Namespace).Apply},
		"0.2.0 server-side": {"0.2.0", (*harness.Namespace).ApplyServerSide},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			apply, input := c.apply, harness.ReadFile(t, "e2e/testdata/"+c.release+"/input.yaml")
			ns := harness.New(t)
			released := strings.ReplaceAll(harness.ReadFile(t, "e2e/testdata/"+c.release+"/output.yaml"), "the-namespace", ns.Name)
			backup := harness.Find(t, released, "Job", "once-backup-").YAML
			withoutBackup := strings.Replace(released, backup, "\n", 1)
			apply(ns, withoutBackup)
			ns.Healthy(withoutBackup)

			db, oldTask := ns.Database("awx", 15), ns.Pods(harness.Task("awx"))[0]
			db.SQL(seedRows)
			db.Await("SELECT node_state FROM main_instance", "ready")
			ns.StoreCredential("awx", "kept", "hunter2")
			apply(ns, backup)
			ns.Healthy(backup)
			db.SQL("INSERT INTO main_unifiedjob (name, status, controller_node) VALUES ('j', 'running', '" + oldTask + "')")
			stored := func() []string {
				return []string{
					rowsOf(db),
					ns.Kubectl("get", "secrets", "--selector=app.kubernetes.io/managed-by", "-o", "jsonpath={.items[*].metadata.uid} {.items[*].data}"),
					ns.Field("persistentvolumeclaims", "{.items[*].metadata.uid} {.items[*].spec}"),
					ns.Field("configmap/awx-state", "{.data.database_id} {.data.postgres_major_version} {.data.completed_steps}"),
				}
			}
			before, undisturbed := stored(), watchPods(t, ns, oldTask, db.Pod)

			current := ns.Render(input)
			// An old pod sees the new scripts. One of 0.2.0 must still be able to drain and to pass its gate.
			apply(ns, harness.Find(t, current, "ConfigMap", "awx-scripts").YAML)
			ns.Eventually(func() error {
				_, err := ns.TryExec("", oldTask, "awx-task", "grep", "end_jobs", "/opt/awx-krm/drain.sh")
				return err
			})
			if c.release == "0.2.0" {
				ns.Kubectl("delete", "pod", "-l", harness.Web("awx"))
				ns.WaitForLog(harness.Web("awx"), "init-database", "The database is ready")
			}
			apply(ns, current)
			db.Await("SELECT enabled FROM main_instance WHERE hostname = '"+oldTask+"'", "f")
			undisturbed()
			db.SQL("UPDATE main_unifiedjob SET status = 'successful'")
			ns.Healthy(current)
			ns.Wait("pod/"+oldTask, "delete")
			assert.NotContains(t, ns.Kubectl("logs", db.Pod), "automatic recovery", "the old server was killed")

			assert.Equal(t, before, stored(), "rows, Secrets and claims, and the state")
			assert.Equal(t, "hunter2", ns.Credential("awx", "kept"))
			assert.Contains(t, ns.Logs(harness.Job(harness.Find(t, current, "Job", "once-backup-").Name), "prepare"), "was made before")
			assert.NotContains(t, ns.Field("deployments,statefulsets,services,persistentvolumeclaims", "{..metadata.annotations}"), "sync-wave")

			db.SQL(addRows)
			ns.Converge(input, dataResource("AWXRestore", "back", "awx", "backup_name: once, force_drop_db: true"))
			assert.Equal(t, before[0], rowsOf(db), "the rows of that release's backup")
			assert.Equal(t, "hunter2", ns.Credential("awx", "kept"))
		})
	}
}
