package status

import (
	"encoding/json"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	appsv1 "k8s.io/api/apps/v1"
	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/awx-krm/awx-krm/internal/diag"
	"github.com/awx-krm/awx-krm/internal/instance"
)

func nightly(fields string) string {
	return resource("AWXBackup", "nightly", `deployment_name: awx, schedule: "15 2 * * *", `+fields)
}

func healthyCluster(t *testing.T) cluster {
	c := newCluster(t, awx("admin_user: boss, admin_password_secret: login")+resource("AWXMeshIngress", "hop", "deployment_name: awx")+nightly(""))
	find[*batchv1.CronJob](c, "nightly").Status.LastSuccessfulTime = new(ago(9*time.Hour + 40*time.Minute))
	return c
}

func TestAHealthyInstanceAsText(t *testing.T) {
	c := healthyCluster(t)

	assert.Equal(t, `AWX awx in namespace ns is healthy.

  Version      24.6.1
  Address      http://awx-service.ns.svc/
               kubectl -n ns port-forward service/awx-service 8080:80
  Database     ready, 1/1 (awx-postgres-15)
  Web          ready, 1/1 (awx-web)
  Task         ready, 1/1 (awx-task)
  Hop node     ready, 1/1 (hop)
  Last backup  9h ago, at 2030-06-15 02:20 UTC (nightly)
  Admin        boss
  Password     kubectl -n ns get secret login -o jsonpath='{.data.password}' | base64 -d
`, c.diagnose().Text())
	assert.Equal(t, c.diagnose(), c.diagnoseDump())
}

func TestAMigratingInstanceAsJSON(t *testing.T) {
	c := newCluster(t, awx(external+", service_type: NodePort, nodeport_port: 30080"))
	c.logging("awx-migration", "migration-job", "Migrations to apply: 5 [migrating total=5]\n  Applying a.0001... OK\n  Applying a.0002...a log line\n OK\n  Applying a.0003...another\n")
	c.logging("awx-web", instance.GateContainer, "Waiting for the migration Job to finish [waiting]\n")

	text, err := json.Marshal(c.diagnose())

	require.NoError(t, err)
	assert.JSONEq(t, `{"notes": [], "instances": [{
		"name": "awx", "namespace": "ns", "healthy": false, "state": "progressing", "version": "24.6.1", "address": "http://192.0.2.7:30080/",
		"components": [
			{"role": "database", "state": "external", "ready": 0, "desired": 0},
			{"role": "web", "name": "awx-web", "state": "not ready", "ready": 0, "desired": 1},
			{"role": "task", "name": "awx-task", "state": "ready", "ready": 1, "desired": 1}],
		"migrations": {"done": 2, "total": 5}, "lastBackup": null, "adminUser": "admin",
		"passwordCommand": "kubectl -n ns get secret awx-admin-password -o jsonpath='{.data.password}' | base64 -d",
		"cause": {"code": "migrating", "message": "Job `+find[*batchv1.Job](c, "awx-migration").Name+` is migrating the database.", "remedy": ""},
		"notes": []}]}`, string(text))
}

func TestTheAddressIsTheOneThatPeopleType(t *testing.T) {
	for spec, want := range map[string]string{
		"ingress_type: ingress, ingress_hosts: [{hostname: a.example.com}]":                                      "http://a.example.com/",
		"ingress_type: ingress, ingress_path: /awx, ingress_hosts: [{hostname: a.example.com, tls_secret: tls}]": "https://a.example.com/awx/",
		"ingress_type: ingress, hostname: a.example.com, external_url: 'https://awx.example.com'":                "https://awx.example.com/",
		"ingress_path: /awx, external_url: 'https://awx.example.com'":                                            "https://awx.example.com/awx/",
		"ingress_path: /awx, external_url: 'https://awx.example.com/awx'":                                        "https://awx.example.com/awx/",
		`extra_settings: [{setting: TOWER_URL_BASE, value: "'https://me:pw@a'"}]`:                                "https://me:[hidden]@a/",
		"ingress_type: route, route_host: r.example.com":                                                         "https://r.example.com/",
		"ingress_type: httproute, gateway_parent_refs: [{name: g}], ingress_hosts: [{hostname: g.example.com}]":  "g.example.com/",
		"service_type: LoadBalancer, loadbalancer_protocol: https, loadbalancer_port: 8443":                      "https://[2001:db8::1]:8443/",
	} {
		c := newCluster(t, awx(spec))
		find[*corev1.Service](c, "awx-service").Status.LoadBalancer.Ingress = []corev1.LoadBalancerIngress{{IP: "2001:db8::1"}}

		assert.Equal(t, want, c.diagnose().Instances[0].Address, spec)
	}
}

func TestTheMonitoringServiceIsNotTheAddress(t *testing.T) {
	c := newCluster(t, awx("monitoring: true, ingress_type: route, route_host: r.example.com"))
	find[*corev1.Service](c, "awx-monitoring").CreationTimestamp = ago(time.Minute)

	assert.Equal(t, "https://r.example.com/", c.diagnose().Instances[0].Address)
}

func TestEveryRenderedContainerCountsAsGenerated(t *testing.T) {
	const extras = "bundle_cacert_secret: ca, projects_persistence: true, init_container_extra_commands: 'true', postgres_data_volume_init: true, "
	for _, input := range []string{
		awx(extras+"postgres_upgrade_from: 13") + resource("AWXMeshIngress", "hop", "deployment_name: awx"),
		awx(extras + "old_postgres_configuration_secret: old"),
		awx(extras) + restore + resource("AWXBackup", "once", "deployment_name: awx, verify: true, s3: {bucket: b}"),
	} {
		for _, w := range newCluster(t, input).snapshot().inspect("", "")[0].current {
			for _, c := range append(w.Template.Spec.InitContainers, w.Template.Spec.Containers...) {
				assert.False(t, w.fieldsOf(c.Name).added, "%s of %s", c.Name, w)
			}
		}
	}
}

func TestAnOldKillForMemoryIsANote(t *testing.T) {
	c := newCluster(t, awx(""))
	kill := exited(137, "OOMKilled", "")
	kill.Terminated.FinishedAt = ago(5 * time.Hour)
	c.status(find[*corev1.Pod](c, "awx-task"), "awx-ee").LastTerminationState = kill

	report := c.diagnose()

	assert.True(t, report.Healthy())
	assert.Regexp(t, `Note .*Container awx-ee .* 5h ago.* spec.ee_resource_requirements`, report.Text())
}

func TestABackupIsOverdueAnHourAfterItsTime(t *testing.T) {
	at := func(day, hour, minute int) *metav1.Time {
		return new(metav1.Date(2030, 6, day, hour, minute, 0, 0, time.UTC))
	}
	for name, test := range map[string]struct {
		fields  string
		status  batchv1.CronJobStatus
		now     *metav1.Time
		overdue bool
	}{
		"within the hour":                {"", batchv1.CronJobStatus{LastSuccessfulTime: at(15, 2, 20)}, at(16, 3, 14), false},
		"after it":                       {"", batchv1.CronJobStatus{LastSuccessfulTime: at(15, 2, 20)}, at(16, 3, 16), true},
		"new":                            {"", batchv1.CronJobStatus{}, at(16, 2, 0), false},
		"never made":                     {"", batchv1.CronJobStatus{}, at(16, 4, 0), true},
		"in its own time zone":           {"time_zone: America/New_York", batchv1.CronJobStatus{LastSuccessfulTime: at(15, 6, 20)}, at(16, 7, 0), false},
		"in the controller's":            {"", batchv1.CronJobStatus{LastScheduleTime: at(15, 0, 15), LastSuccessfulTime: at(15, 0, 20)}, at(15, 23, 0), false},
		"a day late in the controller's": {"", batchv1.CronJobStatus{LastScheduleTime: at(15, 0, 15), LastSuccessfulTime: at(15, 0, 20)}, at(16, 4, 0), true},
	} {
		c := newCluster(t, awx("")+nightly(test.fields))
		find[*batchv1.CronJob](c, "nightly").Status, c.now = test.status, test.now.Time

		in := c.diagnose().Instances[0]

		assert.Equal(t, test.overdue, in.Cause != nil && in.Cause.Code == diag.BackupOverdue.Name, name)
		assert.Equal(t, !test.overdue, in.Healthy, name)
	}
}

func TestASingleBackupThatRanAgainIsNoNewer(t *testing.T) {
	c := newCluster(t, awx("")+resource("AWXBackup", "once", "deployment_name: awx"))
	assert.Equal(t, &Backup{"once", ago(3 * time.Hour).Time, 3 * 3600}, c.diagnose().Instances[0].LastBackup)

	log := "This backup was made before, as tower-openshift-backup-2030-06-14-120000. For another, give the AWXBackup a new name. [made-before at=2030-06-14-120000]\n"
	c.AddLog(Log{"ns", find[*corev1.Pod](c, "once-backup").Name, "prepare"}, log)

	assert.Equal(t, &Backup{"once", ago(24 * time.Hour).Time, 24 * 3600}, c.diagnose().Instances[0].LastBackup)
}

func TestADumpMayLeaveThingsOut(t *testing.T) {
	for name, test := range map[string]struct {
		edit func(c cluster)
		note string
	}{
		"no Secrets":   {func(c cluster) { c.remove("Secret", "") }, "The dump has no secrets, so a missing one shows only once a pod fails to start."},
		"some Secrets": {func(c cluster) { c.remove("Secret", "awx-secret-key") }, ""},
		"no data":      {func(c cluster) { find[*secret](c, "awx-secret-key").Data = nil }, ""},
		"blanked data": {func(c cluster) { find[*secret](c, "awx-secret-key").Data["secret_key"] = "***" }, ""},
		"no pods":      {func(c cluster) { c.remove("Pod", ""); c.remove("Job", "") }, "The dump has no jobs or pods, so this report may miss a cause."},
	} {
		c := healthyCluster(t)
		test.edit(c)

		report := c.diagnoseDump()

		assert.True(t, report.Healthy(), name)
		assert.Equal(t, test.note, strings.Join(report.Notes, " "), name)
	}
}

func TestInstancesAreKeptApart(t *testing.T) {
	c := newCluster(t, awx("")+resource("AWX", "awx-web", ""))
	c.unscheduled("awx-web-task", "Insufficient cpu")

	report := c.diagnose()

	require.Len(t, report.Instances, 2)
	assert.Equal(t, []string{"healthy", "unhealthy"}, []string{report.Instances[0].State, report.Instances[1].State})
	one, err := Diagnose(c.snapshot(), "ns", "awx")
	require.NoError(t, err)
	assert.Equal(t, report.Instances[:1], one.Instances)
	_, err = Diagnose(c.snapshot(), "ns", "other")
	assert.EqualError(t, err, "there is no AWX instance other in namespace ns; it has ns/awx, ns/awx-web")
}

func TestAnInstanceOfTheOperatorIsNamedAsSuch(t *testing.T) {
	c := newCluster(t, awx(""))
	for _, name := range []string{"awx-web", "awx-task"} {
		d := find[*appsv1.Deployment](c, name)
		d.Spec.Template.Spec.Volumes, d.OwnerReferences = nil, []metav1.OwnerReference{{Kind: "AWX"}}
	}

	_, err := Diagnose(c.snapshot(), "ns", "")

	assert.ErrorContains(t, err, "the operator runs the one that is there")
}

func TestItSaysThatAutomationIsHeld(t *testing.T) {
	c := newCluster(t, awx(""))
	assert.NotContains(t, c.diagnose().Text(), "held")

	state := &corev1.ConfigMap{Data: map[string]string{"automation_held": "true"}}
	state.Name = "awx-state"
	c.create("ConfigMap", state, time.Hour)

	assert.Contains(t, c.diagnose().Text(), "Automation   held: ")
	assert.Contains(t, c.diagnose().Text(), "is healthy, with its automation held.")
	assert.True(t, c.diagnose().Healthy())
}

func TestAnInstanceThatRelease020RenderedIsReported(t *testing.T) {
	output, err := os.ReadFile("../../e2e/testdata/0.2.0/output.yaml")
	require.NoError(t, err)
	c := cluster{t, NewSnapshot(now), map[objectKey]metav1.Object{}}
	c.applyManifests(strings.ReplaceAll(string(output), "the-namespace", "ns"), time.Hour)
	assert.Regexp(t, `(?s)is unverified.*render it again.*Database +ready.*Last backup .*\(once\)`, c.diagnose().Text())

	c.logging("awx-migration", "migration-job", "  Applying a... OK\n  Applying b...")

	assert.Regexp(t, `(?s)is progressing.*is running: Applying b.*1 migrations done`, c.diagnose().Text())
}

func TestTheVersionIsThatOfTheImage(t *testing.T) {
	c := healthyCluster(t)
	for _, name := range []string{"awx-web", "awx-task"} {
		for i, init := range find[*appsv1.Deployment](c, name).Spec.Template.Spec.InitContainers {
			find[*appsv1.Deployment](c, name).Spec.Template.Spec.InitContainers[i].Image = strings.Replace(init.Image, "24.6.1", "25.0.0", 1)
		}
	}

	assert.Regexp(t, `Version +25\.0\.0`, c.diagnose().Text())
}
