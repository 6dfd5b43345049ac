//go:build acceptance

package acceptance

import (
	"fmt"
	"net/http"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/awx-krm/awx-krm/e2e/harness"
)

const (
	changedSetting = "extra_settings: [{setting: MAX_PAGE_SIZE, value: 500}]"
	nightly        = "{apiVersion: awx.ansible.com/v1beta1, kind: AWXBackup, metadata: {name: nightly}, spec: {deployment_name: awx, schedule: 0 0 29 2 *}}"
	once           = "{apiVersion: awx.ansible.com/v1beta1, kind: AWXBackup, metadata: {name: once}, spec: {deployment_name: awx}}"
)

func restore(fields string) string {
	return "{apiVersion: awx.ansible.com/v1beta1, kind: AWXRestore, metadata: {name: back}, spec: {deployment_name: awx, backup_name: once, " + fields + "}}"
}

func TestTheLifeOfAnInstance(t *testing.T) {
	var s *site
	harness.Stage(t, "install, log in, and set up a project and a credential", func() { s = install(t, input(t, imageAt(earlierVersion))) })
	harness.Stage(t, "upgrade with no backup", s.upgradeWithNoBackup)
	harness.Stage(t, "upgrade while a job runs", s.upgrade)
	harness.Stage(t, "update the project, launch a job with a credential, and watch its events", s.runAJob)
	harness.Stage(t, "change a setting under load", s.rollOutUnderLoad)
	harness.Stage(t, "add a setting that crashes the dispatcher, under load", s.crashDispatcher)
	harness.Stage(t, "start a task pod with that setting, and no other", s.crashOnlyDispatcher)
	harness.Stage(t, "evict the task pod under a long job", s.evict)
	harness.Stage(t, "evict it between short jobs", s.evictBetweenJobs)
	harness.Stage(t, "turn draining on under a long job", s.turnDrainingOn)
	harness.Stage(t, "make the instance idle under a job", s.idle)
	harness.Stage(t, "stop a task pod whose job has much to say", s.drain)
	harness.Stage(t, "restart PostgreSQL under a job", s.restartDatabase)
	harness.Stage(t, "take it away while a job ends", s.interruptDatabase)
	harness.Stage(t, "a restore that refuses, under load", s.refusedRestore)
	harness.Stage(t, "back up with pending jobs, and restore", s.backUpAndRestore)
	harness.Stage(t, "give a task pod less time than its job takes", s.killJob)
	harness.Stage(t, "kill one without notice", s.killPod)
	harness.Stage(t, "revert the upgrade, and take the way back", s.goBack)
}

func (s *site) upgradeWithNoBackup() {
	assert.Contains(s.t, s.refusal("awx-migration-", input(s.t)), "there is no backup")

	assert.Equal(s.t, earlierVersion, s.get("ping/").Version)
	s.succeeds("jobs", s.launch(fields{}))
}

func (s *site) upgrade() {
	database := s.database()
	lastMigration := database.SQL("SELECT max(id) FROM django_migrations")
	// Longer than a migration, a new pod's start, and the heartbeat at which the old pod would stop itself.
	old, running := s.ns.Pods(harness.Task("awx") + ",app.kubernetes.io/version=" + earlierVersion)[0], s.start(fields{"seconds": 150, "lines": 500})
	manifests := s.ns.Render(input(s.t), nightly)
	s.ns.Reconcile(manifests)

	var meanwhile []int
	for _, progress := range []string{"Waiting for 1 jobs to finish", "AWX is migrated"} {
		s.ns.WaitForLog(harness.Migration("awx"), "migration-job", progress)
		meanwhile = append(meanwhile, s.launchDuringUpgrade())
	}
	s.ns.Healthy(manifests)
	s.ns.Wait("pod/"+old, "delete")

	assert.Equal(s.t, version, s.get("ping/").Version)
	s.assertWholeOutput(running, 500)
	finished := s.get("jobs/%d/", running).Finished.Format("2006-01-02 15:04:05Z07")
	assert.Equal(s.t, "t", database.SQL("SELECT min(applied) > '"+finished+"' FROM django_migrations WHERE id > "+lastMigration),
		"the schema changed after the job")
	for _, job := range meanwhile {
		assert.Equal(s.t, s.taskPod(), s.succeeds("jobs", job).ControllerNode)
	}
}

// launchDuringUpgrade allows one kind of failure. If a migration adds a required column, as that of
// Ascender 25.5 does, the old version cannot create a job until the new web pod takes over.
func (s *site) launchDuringUpgrade() int {
	var job resource
	s.ns.Eventually(func() (err error) {
		if job, err = s.tryLaunch(fields{}); err != nil {
			require.ErrorContains(s.t, err, "violates not-null constraint")
		}
		return err
	})
	return job.ID
}

func (s *site) runAJob() {
	s.logInAsAdmin()
	s.succeeds("project_updates", s.create(fmt.Sprintf("projects/%d/update/", s.project), fields{}))

	job := s.launch(fields{"seconds": 20})
	s.watch(job, printedToken)
	s.succeeds("jobs", job)
}

func (s *site) rollOutUnderLoad() {
	oldTask, oldWeb := s.taskPod(), s.ns.Pods(harness.Web("awx"))[0]
	s.underLoad(func() {
		s.ns.Converge(input(s.t, changedSetting), nightly)
		s.ns.Wait("pod/"+oldTask, "delete")
		s.ns.Wait("pod/"+oldWeb, "delete")
	})
}

const crash = `extra_settings: [{setting: CRASH, value:
  "__import__('threading').Timer(20, os._exit, [1]).start() if 'run_dispatcher' in __import__('sys').argv else None"}]`

func (s *site) crashDispatcher() {
	pod := s.taskPod()
	s.underLoad(func() {
		s.ns.Reconcile(s.ns.Render(input(s.t, crash), nightly))
		s.await("instances/?node_state=ready&not__hostname="+pod, func(nodes resource) bool { return nodes.Count > 0 })
		time.Sleep(time.Minute)
		s.ns.Converge(input(s.t, changedSetting), nightly)
		s.ns.Eventually(func() error {
			if pods := s.ns.Pods(harness.Task("awx")); !slices.Equal(pods, []string{pod}) {
				return fmt.Errorf("the task pods are %s, and not the old one alone", pods)
			}
			return nil
		})
	})
}

func (s *site) crashOnlyDispatcher() {
	pod := s.taskPod()
	s.ns.Reconcile(s.ns.Render(input(s.t, crash, "task_replicas: 0"), nightly))
	s.ns.Wait("pod/"+pod, "delete")
	s.ns.Reconcile(s.ns.Render(input(s.t, crash), nightly))
	s.await("instances/?node_state=ready&not__hostname="+pod, func(nodes resource) bool { return nodes.Count > 0 })

	job := s.launch(fields{"seconds": 30})
	time.Sleep(time.Minute)
	assert.Equal(s.t, "pending", s.get("jobs/%d/", job).Status)

	s.ns.Converge(input(s.t, changedSetting), nightly)
	s.succeeds("jobs", job)
}

func (s *site) evict() {
	pod, job := s.taskPod(), s.start(fields{"seconds": 150, "lines": 100})
	assert.ErrorContains(s.t, s.ns.TryEvict(s.ns.Pods("ansible-awx-job-id")[0]), "disruption budget")

	s.underLoad(func() {
		require.NoError(s.t, s.ns.TryEvict(pod))
		s.ns.Wait("pod/"+pod, "delete")
	})

	s.assertWholeOutput(job, 100)
}

func (s *site) evictBetweenJobs() {
	pod := s.taskPod()
	s.underLoad(func() {
		require.NoError(s.t, s.ns.TryEvict(pod))
		s.ns.Wait("pod/"+pod, "delete")
		s.ns.RolledOut("deployment/awx-task")
	})
}

// turnDrainingOn replaces a pod that, like the operator's, would not wait for its jobs.
func (s *site) turnDrainingOn() {
	pod := s.taskPod()
	s.ns.Converge(input(s.t, changedSetting, "termination_grace_period_seconds: 0"), nightly)
	s.ns.Wait("pod/"+pod, "delete")
	pod, job := s.taskPod(), s.start(fields{"seconds": 150, "lines": 100})

	s.ns.Converge(input(s.t, changedSetting), nightly)
	s.ns.Wait("pod/"+pod, "delete")

	s.assertWholeOutput(job, 100)
}

func (s *site) idle() {
	job := s.start(fields{"seconds": 45, "lines": 100})

	s.ns.Reconcile(s.ns.Render(input(s.t, changedSetting, "idle_deployment: true")))
	s.ns.Wait("pod/"+s.database().Pod, "delete")
	s.ns.Converge(input(s.t, changedSetting), nightly)
	s.logInAsAdmin()

	s.assertWholeOutput(job, 100)
}

func (s *site) restartDatabase() {
	job := s.start(fields{"seconds": 45, "lines": 100})

	_, log := s.database().Restart()

	assert.NotContains(s.t, log, "automatic recovery")
	assert.Equal(s.t, "t", s.database().SQL(fmt.Sprint("SELECT finished < pg_postmaster_start_time() FROM main_unifiedjob WHERE id = ", job)), "the job came first")
	s.assertWholeResult(job, 100)

	stopping, _ := s.database().Restart()

	assert.Less(s.t, stopping, 25*time.Second, "with no job")
	s.succeeds("jobs", s.launch(fields{}))
}

func (s *site) interruptDatabase() {
	pod, job := s.database().Pod, s.start(fields{"seconds": 45, "lines": 100})
	set := "statefulset/" + strings.TrimSuffix(pod, "-0")

	s.ns.Kubectl("scale", set, "--replicas=0")
	s.ns.Kubectl("delete", "pod", pod, "--grace-period=30")
	time.Sleep(2 * time.Minute) // The job ends, and AWX's own retries run out.
	s.ns.Kubectl("scale", set, "--replicas=1")

	s.ns.RolledOut(set)
	assert.NotContains(s.t, s.ns.Kubectl("logs", pod), "automatic recovery")
	s.assertWholeResult(job, 100)
	s.succeeds("jobs", s.launch(fields{}))
}

// assertWholeResult also demands what AWX stores once the playbook has ended.
func (s *site) assertWholeResult(job, lines int) {
	s.t.Helper()
	s.await(fmt.Sprintf("jobs/%d/", job), func(job resource) bool { return job.EventsAreAllSaved })
	s.assertWholeOutput(job, lines)
	assert.Equal(s.t, 1, s.get("jobs/%d/job_host_summaries/", job).Count)
	assert.Equal(s.t, fmt.Sprint("job ", job), s.get("hosts/%d/ansible_facts/", s.host).Visitor)
}

func (s *site) killJob() {
	pod, job := s.taskPod(), s.start(fields{"seconds": 600})

	s.ns.Kubectl("delete", "pod", pod, "--grace-period=30")

	// AWX's own reaper would take over a minute more.
	s.ns.Kubectl("wait", "pods", "--selector=ansible-awx-job-id", "--for=delete", "--timeout=20s")
	assert.Contains(s.t, []string{"failed", "error"}, s.get("jobs/%d/", job).Status)
	s.ns.RolledOut("deployment/awx-task")
}

func (s *site) killPod() {
	pod, job := s.taskPod(), s.start(fields{"seconds": 600})

	s.ns.Kubectl("delete", "pod", pod, "--force", "--grace-period=0")

	// The next pod ends it as it starts. AWX's own reaper would take minutes.
	s.ns.Eventually(func() error {
		_, err := s.ns.TryKubectl("", "wait", "pods", "--selector="+harness.Task("awx"), "--for=condition=Ready")
		return err
	})
	s.ns.Kubectl("wait", "pods", fmt.Sprint("--selector=ansible-awx-job-id=", job), "--for=delete", "--timeout=20s")
	s.ns.RolledOut("deployment/awx-task")
}

func (s *site) refusedRestore() {
	pods := s.ns.Pods("app.kubernetes.io/name in (awx-web, awx-task)")
	s.underLoad(func() {
		assert.Contains(s.t, s.refusal("back-restore-", input(s.t, changedSetting), nightly, restore("force_drop_db: true, backup_dir: list")), "The newest folders")
	})
	assert.Equal(s.t, pods, s.ns.Pods("app.kubernetes.io/name in (awx-web, awx-task)"))
}

func (s *site) drain() {
	const lines = 5000
	pod, job := s.taskPod(), s.start(fields{"seconds": 15, "lines": lines})
	s.ns.Kubectl("delete", "pod", pod, "--wait=false")
	// As a slow database would, this keeps the events queued until after the job has ended.
	s.database().SQL(fmt.Sprintf(`
BEGIN;
LOCK TABLE main_jobevent IN SHARE MODE;
DO 'BEGIN WHILE (SELECT finished IS NULL FROM main_unifiedjob WHERE id = %d) LOOP PERFORM pg_sleep(1); END LOOP; END';
SELECT pg_sleep(15);
COMMIT`, job))
	s.ns.Wait("pod/"+pod, "delete")
	s.ns.RolledOut("deployment/awx-task")

	s.assertWholeOutput(job, lines)
}

func (s *site) backUpAndRestore() {
	earlier, awx := s.get("jobs/?status=successful").Results[0].ID, input(s.t, changedSetting)
	schedule := fmt.Sprintf("schedules/%d/", s.create(fmt.Sprintf("job_templates/%d/schedules/", s.template),
		fields{"name": "yearly", "rrule": "DTSTART:20200229T000000Z RRULE:FREQ=YEARLY;INTERVAL=1"}))
	node := s.create("instances/", fields{"hostname": "far.invalid", "node_type": "execution", "listener_port": 27199, "peers_from_control_nodes": true})
	knowsNode := func() bool {
		return strings.Contains(s.ns.Exec(s.taskPod(), "awx-task", "cat", "/etc/receptor/receptor.conf"), "far.invalid")
	}
	unfinished := []int{s.start(fields{"seconds": 600}), s.launch(fields{}), s.launch(fields{})}
	s.ns.Converge(awx, nightly, once)
	s.must(http.MethodPost, fmt.Sprintf("jobs/%d/cancel/", unfinished[0]), fields{})
	s.cancelPendingJobs()
	s.must(http.MethodDelete, fmt.Sprintf("job_templates/%d/", s.template), nil)
	_, err := s.tryLaunch(fields{})
	require.ErrorContains(s.t, err, "404")

	s.ns.Converge(awx, nightly, once, restore("force_drop_db: true, hold_automation: true"))
	s.logInAsAdmin()

	assert.Equal(s.t, 1, s.get("instances/?node_state=ready").Count, "the backup's task pod could get the next job")
	assert.Contains(s.t, s.output(earlier), printedToken)
	s.assertTemplateRuns()
	for _, job := range unfinished {
		assert.Equal(s.t, "canceled", s.get("jobs/%d/", job).Status)
	}
	assert.Equal(s.t, []bool{false, false, false}, []bool{s.get("%s", schedule).Enabled, s.get("instances/%d/", node).Enabled, knowsNode()}, "held")

	s.ns.Converge(awx, nightly, once, restore("force_drop_db: true, hold_automation: false"))
	s.await(schedule, func(r resource) bool { return r.Enabled && r.NextRun != nil && r.NextRun.After(time.Now()) })
	s.await(fmt.Sprintf("instances/%d/", node), func(r resource) bool { return r.Enabled && knowsNode() })
	assert.Zero(s.t, s.get("jobs/?launch_type=scheduled").Count)
}

func (s *site) assertTemplateRuns() {
	job := s.launch(fields{})
	s.succeeds("jobs", job)
	s.await(fmt.Sprintf("jobs/%d/", job), func(job resource) bool { return job.EventsAreAllSaved })
	assert.Contains(s.t, s.output(job), printedToken)
}

func (s *site) goBack() {
	reverted := input(s.t, imageAt(earlierVersion))
	wayBack := regexp.MustCompile(`{.*}`).FindString(s.refusal("awx-migration-", reverted))
	assert.Equal(s.t, version, s.get("ping/").Version)

	s.ns.Converge(reverted, wayBack)
	s.logInAsAdmin()

	assert.Equal(s.t, earlierVersion, s.get("ping/").Version)
	s.assertTemplateRuns()
}
