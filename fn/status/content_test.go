package status

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"

	"github.com/awx-krm/awx-krm/internal/diag"
	"github.com/awx-krm/awx-krm/internal/instance"
)

const (
	commitRun = "a-content-"
	applied   = "1 created, 2 unchanged [content-applied created=1 unchanged=2]\n"
)

func failedIn(resources string) string {
	return `project "site": no such branch [content-failed errors=2 resources=` + resources + "]\n"
}

// withContent has the resources a and b, each with a schedule.
func withContent(t *testing.T, spec string) cluster {
	input := awx(spec)
	for _, name := range []string{"a", "b"} {
		input += "---\n{apiVersion: awx-krm.dev/v1alpha1, kind: AWXContent, metadata: {name: " + name + "}, " +
			"spec: {deployment_name: awx, schedule: '@hourly', controller_organizations: [{name: " + name + "}]}}\n"
	}
	return newCluster(t, input)
}

// scheduledRun adds one that has succeeded, and returns its name.
func (c cluster) scheduledRun(resource string, age time.Duration) string {
	template := find[*batchv1.CronJob](c, resource+"-content").Spec.JobTemplate.DeepCopy()
	job := &batchv1.Job{ObjectMeta: template.ObjectMeta, Spec: template.Spec}
	job.APIVersion, job.Kind, job.Name = "batch/v1", "Job", "run-"+resource+"-"+age.String()
	c.create("Job", job, age)
	c.reconcile(job, age)
	return job.Name
}

func (c cluster) logged(prefix, log string) {
	c.AddLog(Log{"ns", find[*corev1.Pod](c, prefix).Name, "apply"}, log)
}

func TestTheLastContentRunCounts(t *testing.T) {
	const fails = "is up, but its content is not applied"
	for name, want := range map[string]struct {
		happen        func(c cluster)
		headline, row string
		code          diag.StatusCode
		isWaitedFor   bool
	}{
		"applied": {
			happen:   func(c cluster) { c.logged(commitRun, applied) },
			headline: "is healthy", row: `applied 3h ago \(a-content-\w+\): 1 created, 2 unchanged\n`,
		},
		"applied beside an injected container": {
			happen: func(c cluster) {
				pod := &find[*corev1.Pod](c, commitRun).Spec
				pod.Containers = append([]corev1.Container{{Name: "proxy"}}, pod.Containers...)
				c.logged(commitRun, applied)
			},
			headline: "is healthy", row: "applied .*: 1 created",
		},
		"at work": {
			func(c cluster) { c.logging(commitRun, "apply", "Waiting for a project to sync [waiting]\n") },
			"is up, and its content is being applied", "pending for 3h", diag.GateWaits, true,
		},
		"its last line is out, and the Job has not ended": {
			func(c cluster) { c.failTry(commitRun, "apply", exited(instance.ExitRefused, "Error", failedIn("a"))) },
			"is up, and its content is being applied", "pending", diag.Starting, true,
		},
		"failed": {
			happen:   func(c cluster) { c.refuse(commitRun, "apply", failedIn("a")) },
			headline: fails, row: `failed .*: project "site": no such branch\n`, code: diag.ContentFailed,
		},
		"killed": {
			happen: func(c cluster) {
				c.failTry(commitRun, "apply", exited(137, "OOMKilled", ""))
				c.failJob(commitRun, "BackoffLimitExceeded", "")
			},
			headline: fails, row: "failed", code: diag.OutOfMemory,
		},
		"failed, and AWX is down": {
			func(c cluster) {
				c.refuse(commitRun, "apply", failedIn("a"))
				c.backingOff("awx-web", "awx-web", exited(1, "Error", "no"))
			},
			"is unhealthy", "failed", diag.Crash, true,
		},
		"failed, and repaired by a schedule": {
			happen: func(c cluster) {
				c.refuse(commitRun, "apply", failedIn("b"))
				c.scheduledRun("b", time.Hour)
			},
			headline: "is healthy", row: `applied 60m ago \(run-b`,
		},
		"failed in a resource that no schedule has repaired": {
			happen: func(c cluster) {
				c.refuse(commitRun, "apply", failedIn("a,b"))
				c.scheduledRun("a", time.Hour)
			},
			headline: fails, row: `failed .*\(a-content`, code: diag.ContentFailed,
		},
		"a schedule has failed, and runs again": {
			happen: func(c cluster) {
				c.refuse(c.scheduledRun("b", 2*time.Hour), "apply", failedIn("b"))
				c.scheduledRun("a", time.Hour)
				c.logging(c.scheduledRun("b", time.Minute), "apply", "")
			},
			headline: fails, row: `failed .*\(run-b-2h`, code: diag.ContentFailed,
		},
		"a schedule had failed before the commit": {
			happen:   func(c cluster) { c.refuse(c.scheduledRun("b", 4*time.Hour), "apply", failedIn("b")) },
			headline: "is healthy", row: `applied 3h ago \(a-content`,
		},
		"a schedule is at work": {
			happen:   func(c cluster) { c.logging(c.scheduledRun("b", time.Minute), "apply", "") },
			headline: "is healthy", row: `applied 3h ago \(a-content`,
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			c := withContent(t, "")
			want.happen(c)

			report := c.diagnose()
			_, over := new(Watch).Look(report, now)

			assert.Contains(t, report.Text(), "namespace ns "+want.headline+".\n")
			assert.Regexp(t, "Content +"+want.row, report.Text())
			assert.Equal(t, want.isWaitedFor, !over)
			if want.code.Name != "" {
				assert.Equal(t, want.code.Name, report.Instances[0].Cause.Code)
			}
		})
	}
}

func TestADumpShowsTheFirstErrorWithoutASecret(t *testing.T) {
	c := withContent(t, "")
	c.refuse(commitRun, "apply", "credential: "+secretValue+" is no key [content-failed errors=3 resources=a]\n")

	text := c.diagnoseDump().Text()

	assert.Contains(t, text, "could not apply all content: credential: [hidden] is no key. [content-failed]")
	assert.Contains(t, text, "all 3 errors")
	assert.NotContains(t, text, secretValue)
}

func TestNodesAreListedWithTheCommandThatInstallsThem(t *testing.T) {
	c := withContent(t, "admin_user: boss, external_url: 'https://awx.example.org'")
	log := `. [node name=new id=7 type=execution state=not-installed]
. [node name=since id=8 type=execution state=not-installed]
. [node name=gone id=9 type=execution state=draining]
. [node name=relay id=10 type=hop state=ready]
. [node name=$(reboot) id=11 type=hop state=not-installed]
` + applied
	s := c.snapshot()
	s.AddLog(Log{"ns", find[*corev1.Pod](c, commitRun).Name, "apply"}, log)
	diagnose := func() Instance {
		report, err := Diagnose(s, "", "")
		require.NoError(t, err)
		return report.Instances[0]
	}

	in := diagnose()
	assert.Len(t, in.Nodes, 4)
	assert.Contains(t, in.text(), "not installed at the last content run (execution node since)\n"+
		"               curl -fsS -u boss 'https://awx.example.org/api/v2/instances/8/install_bundle/' | tar -xz && (cd since_install_bundle && ")

	const ping = "/api/v1/namespaces/ns/services/http:awx-service:80/proxy/api/v2/ping/"
	require.Equal(t, []string{ping}, s.Pings(""))
	s.AddPing(ping, []byte(`{"instances": [{"node": "new", "heartbeat": null, "capacity": 0}, {"node": "since", "heartbeat": "2030-06-15T12:00:00Z", "capacity": 8}]}`))
	var states []string
	for _, node := range diagnose().Nodes {
		states = append(states, node.text())
		assert.Equal(t, node.Name == "new", node.InstallCommand != "")
	}
	assert.Equal(t, []string{"not installed (execution node new)", "ready (execution node since)", "ready at the last content run (hop node relay)"}, states)
}
