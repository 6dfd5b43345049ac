//go:build e2e && doubles

package e2e

import (
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/awx-krm/awx-krm/e2e/harness"
)

func TestTaskPodDrainsBeforeItStops(t *testing.T) {
	t.Parallel()
	ns := harness.New(t).WithMeshKeys("awx")
	ns.Install(harness.AWX(t, "awx", `
web_replicas: 0
task_resource_requirements: {requests: {cpu: 100m}} # the default, so that the hook keeps its time
task_liveness_period: 3
task_liveness_timeout: 20
task_liveness_failure_threshold: 2`))
	db := ns.Database("awx", 15)

	awaitEnabled := func(pod string) {
		db.Await("SELECT enabled FROM main_instance WHERE hostname = '"+pod+"'", "t")
	}
	// busyPod gives the current task pod a running job.
	busyPod := func() string {
		ns.RolledOut("deployment/awx-task")
		pod := ns.Pods(harness.Task("awx"))[0]
		awaitEnabled(pod)
		db.SQL("INSERT INTO main_unifiedjob (name, status, controller_node) VALUES ('j', 'running', '" + pod + "')")
		return pod
	}
	endJobs := func() { db.SQL("UPDATE main_unifiedjob SET status = 'successful'") }
	drainBusyPod := func() string {
		pod := busyPod()
		ns.Kubectl("label", "pod", pod, "draining="+pod)
		require.NoError(t, ns.TryEvict(pod))
		ns.WaitForLog("draining="+pod, "awx-task", "waiting for 1 jobs")
		return pod
	}

	// The job holds the drain open to view. The kubelet may delete a container's log as it restarts it.
	harness.Stage(t, "a pod that a liveness probe has drained takes jobs again", func() {
		pod := busyPod()
		ns.Exec(pod, "awx-task", "sh", "-c", "echo 0 >/var/run/supervisor/task.dead")
		ns.WaitForLog(harness.Task("awx"), "awx-task", "waiting for 1 jobs")
		endJobs()
		ns.Wait("pod/"+pod, `jsonpath={.status.containerStatuses[?(@.name=="awx-task")].restartCount}=1`)
		awaitEnabled(pod)
	})

	harness.Stage(t, "every container stays up until the last job has ended", func() {
		pod := drainBusyPod()
		time.Sleep(25 * time.Second) // The sidecars give up on a silent drain after 20.
		for _, container := range []string{"redis", "awx-task", "awx-ee", "awx-rsyslog"} {
			assert.Equal(t, "up", ns.Exec(pod, container, "sh", "-c", "echo up"))
		}
		db.Await("SELECT enabled FROM main_instance WHERE hostname = '"+pod+"'", "f")
		endJobs()
		ns.Wait("pod/"+pod, "delete")
	})

	// The double saves one event a second.
	harness.Stage(t, "and until the output of that job is saved", func() {
		pod := drainBusyPod()
		job := db.SQL("SELECT id FROM main_unifiedjob WHERE status = 'running'")
		ns.Exec(pod, "redis", "sh", "-c", "redis-cli -s /var/run/redis/redis.sock RPUSH callback_tasks"+strings.Repeat(" "+job, 20))
		db.SQL("UPDATE main_unifiedjob SET status = 'successful', finished = now(), emitted_events = 20 WHERE id = " + job)
		ns.Wait("pod/"+pod, "delete")
		assert.Equal(t, "20", db.SQL("SELECT count(*) FROM main_jobevent WHERE job_id = "+job))
	})

	harness.Stage(t, "a playbook that outlasts the pod's time is ended", func() {
		pod := drainBusyPod()
		ns.Exec(pod, "awx-ee", "touch", "/var/run/receptor/playbook.unit")
		ns.Kubectl("delete", "pod", pod, "--grace-period=40", "--wait=false")
		assert.Contains(t, ns.Kubectl("logs", pod, "--container=awx-task", "--follow"), `Ending a job: {"released": "playbook"}`)
		endJobs()
	})

	// The wait is far shorter than the grace period.
	harness.Stage(t, "the pod stops when draining fails", func() {
		pod := drainBusyPod()
		db.SQL("ALTER TABLE main_unifiedjob RENAME TO unreadable")
		ns.Kubectl("wait", "pod/"+pod, "--for=delete", "--timeout=2m")
	})
}

func TestIdleDeploymentLetsJobsFinish(t *testing.T) {
	t.Parallel()
	ns := harness.New(t).WithMeshKeys("awx")
	const spec = "{web_replicas: 0, task_resource_requirements: {requests: {cpu: 100m}}}"
	ns.Install(harness.AWX(t, "awx", spec))
	db, pod := ns.Database("awx", 15), ns.Pods(harness.Task("awx"))[0]
	db.SQL("INSERT INTO main_unifiedjob (name, status, controller_node) VALUES ('j', 'running', '" + pod + "')")

	ns.Reconcile(ns.Render(harness.AWX(t, "awx", spec, "idle_deployment: true")))
	ns.WaitForLog(harness.Task("awx"), "awx-task", "waiting for 1 jobs")
	time.Sleep(25 * time.Second) // The server waits 20 for a task pod to show itself.

	assert.NotEmpty(t, ns.Field("pod/"+db.Pod, "{.metadata.deletionTimestamp}"))
	assert.Equal(t, "up", ns.Exec(pod, "awx-task", "awx-python", "-c", "import socket; socket.create_connection(('awx-postgres-15', 5432)); print('up')"))
	db.SQL("UPDATE main_unifiedjob SET status = 'successful'")
	ns.Wait("pod/"+pod, "delete")
	ns.Wait("pod/"+db.Pod, "delete")
}
