//go:build acceptance

package acceptance

import (
	"fmt"
	"net/http"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/awx-krm/awx-krm/e2e/harness"
)

const changedSetting = "extra_settings: [{setting: MAX_PAGE_SIZE, value: 500}]"

func TestTheLifeOfAnInstance(t *testing.T) {
	var s *site
	harness.Stage(t, "install, log in, and set up a project and a credential", func() { s = install(t, input(t, imageAt(earlierVersion))) })
	harness.Stage(t, "upgrade while a job runs", s.upgrade)
	harness.Stage(t, "update the project, launch a job with a credential, and watch its events", s.runAJob)
	harness.Stage(t, "change a setting under load", s.rollOutUnderLoad)
	harness.Stage(t, "stop a task pod whose job has much to say", s.drain)
	harness.Stage(t, "back up and restore", s.backUpAndRestore)
}

func (s *site) upgrade() {
	database := s.ns.Database("awx", 15)
	lastMigration := database.SQL("SELECT max(id) FROM django_migrations")
	// Longer than a migration, a new pod's start, and the heartbeat at which the old pod would stop itself.
	old, running := s.taskPod(), s.start(fields{"seconds": 150, "lines": 500})
	manifests := s.ns.Render(input(s.t))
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

// The template runs one job at a time, so that a small node can take a launch every second.
func (s *site) rollOutUnderLoad() {
	oldTask, oldWeb := s.taskPod(), s.ns.Pods(harness.Web("awx"))[0]
	harness.UnderLoad(s.t, func() {
		s.ns.Converge(input(s.t, changedSetting))
		s.ns.Wait("pod/"+oldTask, "delete")
		s.ns.Wait("pod/"+oldWeb, "delete")
	}, func() error {
		_, err := s.tryLaunch(fields{})
		return err
	}, func() error {
		_, err := s.try(http.MethodGet, "jobs/?page_size=1", nil)
		return err
	})

	s.await("jobs/?status=successful&launch_type=manual&order_by=-id", func(jobs resource) bool { return jobs.Results[0].ControllerNode == s.taskPod() })
	for _, job := range s.get("jobs/?status=pending&order_by=-id&page_size=500").Results {
		_, _ = s.try(http.MethodPost, fmt.Sprintf("jobs/%d/cancel/", job.ID), fields{}) // it may have ended since
	}
	s.await("jobs/?status__in=pending,waiting,running", func(jobs resource) bool { return jobs.Count == 0 })
	assert.Empty(s.t, s.get("unified_jobs/?status__in=failed,error").Results)
}

func (s *site) drain() {
	const lines = 5000
	pod, job := s.taskPod(), s.start(fields{"seconds": 15, "lines": lines})
	s.ns.Kubectl("delete", "pod", pod, "--wait=false")
	// As a slow database would, this keeps the events queued until after the job has ended.
	s.ns.Database("awx", 15).SQL(fmt.Sprintf(`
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
	const (
		backup  = "{apiVersion: awx.ansible.com/v1beta1, kind: AWXBackup, metadata: {name: once}, spec: {deployment_name: awx}}"
		restore = "{apiVersion: awx.ansible.com/v1beta1, kind: AWXRestore, metadata: {name: back}, spec: {deployment_name: awx, backup_name: once, force_drop_db: true}}"
	)
	earlier := s.get("jobs/?status=successful").Results[0].ID
	s.ns.Converge(input(s.t, changedSetting), backup)
	s.must(http.MethodDelete, fmt.Sprintf("job_templates/%d/", s.template), nil)
	_, err := s.tryLaunch(fields{})
	require.ErrorContains(s.t, err, "404")

	s.ns.Converge(input(s.t, changedSetting), backup, restore)
	s.logInAsAdmin()

	assert.Equal(s.t, 1, s.get("instances/?node_state=ready").Count, "the backup's task pod could get the next job")
	assert.Contains(s.t, s.output(earlier), printedToken)
	job := s.launch(fields{})
	s.succeeds("jobs", job)
	s.await(fmt.Sprintf("jobs/%d/", job), func(job resource) bool { return job.EventsAreAllSaved })
	assert.Contains(s.t, s.output(job), printedToken)
}
