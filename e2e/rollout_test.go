//go:build e2e && doubles

package e2e

import (
	"fmt"
	"io"
	"net/http"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/awx-krm/awx-krm/e2e/harness"
)

// succeeds makes a request over a connection that stays open, as a proxy's does.
func succeeds(method, url string) func() error {
	client := &http.Client{Transport: &http.Transport{}, Timeout: 2 * time.Minute}
	return func() error {
		request, err := http.NewRequest(method, url, nil)
		if err != nil {
			return err
		}
		response, err := client.Do(request)
		if err != nil {
			return err
		}
		defer func() { _ = response.Body.Close() }()
		body, err := io.ReadAll(response.Body)
		if err == nil && response.StatusCode >= http.StatusMultipleChoices {
			return fmt.Errorf("%s %s: %s %s", method, url, response.Status, body)
		}
		return err
	}
}

func TestClientsSeeNoError(t *testing.T) {
	t.Parallel()
	ns := harness.New(t).WithMeshKeys("awx")
	const spec = `
service_type: NodePort
ingress_path: /awx
web_liveness_period: 10
web_liveness_timeout: 20
# Enough to keep up with the load while other tests use the node.
uwsgi_processes: 3
web_resource_requirements: {requests: {cpu: 50m}}`
	ns.Install(harness.AWX(t, "awx", spec))
	root := "http://" + ns.NodePort("awx-service")
	ping := succeeds(http.MethodGet, root+"/awx/api/v2/ping/")
	ns.Eventually(ping)

	t.Run("websockets work under a sub-path, for browsers and for the task pods' relay", func(t *testing.T) {
		for _, path := range []string{"/awx/websocket/", "/awx/api/websocket/", "/websocket/relay/"} {
			assert.NoError(t, succeeds(http.MethodGet, root+path)())
		}
	})

	harness.Stage(t, "a settings change fails no launch and drops no connection, though task is slow to start", func() {
		old := ns.Pods(harness.Web("awx"))[0]
		// A launch takes most of a second, so one is under way whenever the pod stops.
		launch := succeeds(http.MethodPost, root+"/awx/api/v2/job_templates/1/launch/?seconds=0.8")
		harness.UnderLoad(t, func() {
			ns.Converge(harness.AWX(t, "awx", spec, `
extra_settings: [{setting: MAX_PAGE_SIZE, value: 500}]
task_extra_env: [{name: DOUBLE_SLOW_START, value: "15"}]
task_liveness_period: 2
task_liveness_timeout: 20
task_liveness_failure_threshold: 2`))
			ns.Wait("pod/"+old, "delete")
		}, launch, ping)
		assert.Regexp(t, `^[0 ]+$`, ns.Field("pods", "{..restartCount}"), "a liveness probe has restarted a container")
	})

	harness.Stage(t, "a web pod whose requests queue for long stays in the Service", func() {
		slow := succeeds(http.MethodPost, root+"/awx/api/v2/job_templates/1/launch/?seconds=45")
		var clients sync.WaitGroup
		for range 3 { // as many as uwsgi has processes
			clients.Go(func() { assert.NoError(t, slow()) })
		}
		harness.UnderLoad(t, clients.Wait, ping)
	})

	harness.Stage(t, "the database does not wait for AWX to leave, and stops cleanly", func() {
		db := ns.Database("awx", 15)
		// The stand-in's jobs never end, and the database would wait for them.
		db.SQL("UPDATE main_unifiedjob SET status = 'successful'")
		_, log := db.Restart()
		assert.Contains(t, log, "database system was shut down")
		assert.NotContains(t, log, "automatic recovery")
	})

	harness.Stage(t, "a change to the database waits for the running job, and a launch for the change", func() {
		db := ns.Database("awx", 15)
		db.SQL("INSERT INTO main_unifiedjob (name, status, controller_node) VALUES ('first', 'running', '" + ns.Pods(harness.Task("awx"))[0] + "')")
		undisturbed := watchPods(t, ns, db.Pod)

		ns.Kubectl("rollout", "restart", "statefulset/awx-postgres-15")
		ns.WaitForLog(harness.Task("awx"), "awx-task", "Waiting for 1 jobs to finish before awx-postgres-15 restarts")
		db.SQL("INSERT INTO main_unifiedjob (name, status, controller_node) VALUES ('second', 'pending', '')")
		undisturbed()
		assert.Equal(t, "pending", db.SQL("SELECT status FROM main_unifiedjob WHERE name = 'second'"))

		db.SQL("UPDATE main_unifiedjob SET status = 'successful' WHERE name = 'first'")
		ns.RolledOut("statefulset/awx-postgres-15")
		db.Await("SELECT status FROM main_unifiedjob WHERE name = 'second'", "running")
		db.SQL("UPDATE main_unifiedjob SET status = 'successful'")
	})

	harness.Stage(t, "an evicted database waits for the running job, and a launch for its successor", func() {
		db := ns.Database("awx", 15)
		db.SQL("INSERT INTO main_unifiedjob (name, status, controller_node) VALUES ('before', 'running', '" + ns.Pods(harness.Task("awx"))[0] + "')")
		server := db.SQL("SELECT pg_postmaster_start_time()")

		require.NoError(t, ns.TryEvict(db.Pod))
		time.Sleep(25 * time.Second) // The server waits 20 for a task pod to show itself.
		db.SQL("INSERT INTO main_unifiedjob (name, status, controller_node) VALUES ('after', 'pending', '')")
		time.Sleep(5 * time.Second)
		assert.Equal(t, server+"|pending", db.SQL("SELECT pg_postmaster_start_time(), status FROM main_unifiedjob WHERE name = 'after'"))

		db.SQL("UPDATE main_unifiedjob SET status = 'successful' WHERE name = 'before'")
		db.Await("SELECT pg_postmaster_start_time() > '"+server+"', status FROM main_unifiedjob WHERE name = 'after'", "t|running")
		db.SQL("UPDATE main_unifiedjob SET status = 'successful'")
	})

	harness.Stage(t, "the database comes back after a change that it cannot start with is undone", func() {
		const set = "statefulset/awx-postgres-15"
		image := ns.Field(set, "{.spec.template.spec.containers[0].image}")
		ns.Kubectl("set", "image", set, "postgres=registry.invalid/postgres:none")
		ns.Eventually(func() error {
			if pod, _ := ns.TryKubectl("", "get", "pod/awx-postgres-15-0"); !strings.Contains(pod, "Image") {
				return fmt.Errorf("it has not failed to get the image: %s", pod)
			}
			return nil
		})

		ns.Kubectl("set", "image", set, "postgres="+image)

		ns.RolledOut(set)
		ns.Database("awx", 15).Await("SELECT 1", "1")
	})
}

func TestASlowDatabaseKeepsItsName(t *testing.T) {
	t.Parallel()
	ns := harness.New(t).WithMeshKeys("awx")
	const quickEnd = "patches: [{target: {kind: StatefulSet}, patch: {spec: {template: {spec: {terminationGracePeriodSeconds: 5}}}}}]"
	ns.Install(harness.AWX(t, "awx", "web_replicas: 0", quickEnd))
	db := ns.Database("awx", 15)

	// Like a starved server, a stopped one answers no new connection in time.
	ns.Exec(db.Pod, "postgres", "sh", "-c", `kill -STOP "$(head -1 "$PGDATA/postmaster.pid")"`)
	ns.Wait("pod/"+db.Pod, "condition=Ready=false")
	ns.Wait("endpointslices", "jsonpath={.endpoints[0].conditions.serving}=false", "-l", "kubernetes.io/service-name=awx-postgres-15")

	address := ns.Exec("deployment/awx-task", "awx-task", "awx-python", "-c", "import socket; print(socket.gethostbyname('awx-postgres-15'))")
	assert.Equal(t, ns.Field("pod/"+db.Pod, "{.status.podIP}"), address)
}

func TestTheDatabaseGetsItsRoomBackOnAFullNode(t *testing.T) {
	t.Parallel()
	ns := harness.New(t).WithMeshKeys("awx")
	// A resource of its own makes the node full for this instance alone.
	room, node := "e2e.example/"+ns.Name, strings.Fields(ns.Kubectl("get", "nodes", "-o", "name"))[0]
	ns.Kubectl("patch", node, "--subresource=status", "--patch", fmt.Sprintf(`{"status": {"capacity": {%q: "2"}}}`, room))
	ns.Eventually(func() error {
		if !strings.Contains(ns.Field(node, "{.status.allocatable}"), room) {
			return fmt.Errorf("%s has no %s yet", node, room)
		}
		return nil
	})
	ns.Install(harness.AWX(t, "awx", fmt.Sprintf(`
task_replicas: 0
patches:
  - {target: {kind: StatefulSet}, patch: {spec: {template: {spec: {containers: [{name: postgres, resources: {limits: {%[1]s: 1}}}]}}}}}
  - {target: {name: awx-web}, patch: {spec: {template: {spec: {containers: [{name: awx-web, resources: {limits: {%[1]s: 1}}}]}}}}}`, room)))
	ns.Kubectl("rollout", "restart", "deployment/awx-web")

	// The pause lets the rollout's new pod win the race for the room.
	ns.Kubectl("scale", "statefulset/awx-postgres-15", "--replicas=0")
	ns.WaitForLog(harness.Web("awx"), "init-database", "[database-unreachable]")
	ns.Kubectl("scale", "statefulset/awx-postgres-15", "--replicas=1")

	ns.RolledOut("statefulset/awx-postgres-15")
}
