package awx

import (
	"fmt"
	"strings"

	"github.com/awx-krm/awx-krm/generators/awx/spec"
	"github.com/awx-krm/awx-krm/internal/instance"
)

// A rule cannot name its namespace, since kustomize may move it. So each looks at every namespace that has the
// instance's monitoring Service, and keeps the namespaces apart. The rules depend on the instance's name alone:
// two instances of one name then have the same rules, and neither is judged by the other's spec.

// alert is an alerting rule of a PrometheusRule.
type alert struct {
	Alert       string            `json:"alert"`
	Expr        string            `json:"expr"`
	For         string            `json:"for"`
	Labels      map[string]string `json:"labels"`
	Annotations map[string]string `json:"annotations"`
}

func alerts(a *spec.AWX) []alert {
	rule := func(name, severity, wait, query, summary, description string) alert {
		return alert{
			Alert:       name,
			Expr:        fmt.Sprintf("(\n%s\n)\nand on (namespace) kube_service_info{service=%q}\n", query, monitoringServiceName(a)),
			For:         wait,
			Labels:      map[string]string{"severity": severity},
			Annotations: map[string]string{"summary": summary, "description": description},
		}
	}
	const (
		job        = "Job {{ $labels.namespace }}/{{ $labels.job_name }}"
		cronJob    = "CronJob {{ $labels.namespace }}/{{ $labels.cronjob }}"
		deployment = "Deployment {{ $labels.namespace }}/{{ $labels.deployment }}"
		scrapeJob  = "{{ $labels.namespace }}/{{ $labels.job }}"
		volume     = "PVC {{ $labels.namespace }}/{{ $labels.persistentvolumeclaim }} has {{ $value | humanizePercentage }} free."
	)
	return []alert{
		rule("AWXWebDown", "critical", "10m", deploymentDown(a, instance.Web), "AWX's API and UI are down.",
			deployment+" has no available pod. A pod that waits says why in the log of init-database."),
		rule("AWXTaskDown", "critical", "10m", deploymentDown(a, instance.Task), "AWX cannot run jobs.",
			deployment+" has no available pod. A pod that waits says why in the log of init-database."),
		rule("AWXNoCapacity", "warning", "15m", noCapacity(a), "AWX has no capacity to start a job.",
			"The metrics of "+scrapeJob+" show that each control node is full, disabled or not ready. Enable one, or add task pods."),
		rule("AWXMetricsDown", "warning", "15m", metricsDown(a), "AWX's metrics cannot be read.",
			"AWX is up in {{ $labels.namespace }}, but no scrape of "+monitoringServiceName(a)+" succeeds. If the target shows 401, read the migration Job's log."),
		rule("AWXJobFailed", "warning", "5m", jobFailed(a), "A Job that looks after AWX has failed.",
			job+" has failed. Its log says why."),
		rule("AWXContentFailed", "warning", "5m", contentFailed(a), "Some of AWX's content is not applied.",
			job+" has failed. Its log has each error, and awx-krm status the first."),
		rule("AWXBackupFailed", "critical", "5m", backupFailed(), "The latest backup of AWX has failed.",
			job+" has failed, and is not tried again. Its log says why."),
		rule("AWXBackupOverdue", "warning", "30m", backupOverdue(), "A backup of AWX is overdue.",
			cronJob+" has not started its run, or that run has not succeeded."),
		rule("AWXDatabaseVolumeFilling", "warning", "1h", volumeFilling(a), "The volume of AWX's database is filling up.",
			volume+" Raise postgres_volume_size, or clean up old jobs."),
		rule("AWXDatabaseVolumeAlmostFull", "critical", "5m", volumeFree(a)+" < 0.05", "The volume of AWX's database is almost full.",
			volume+" PostgreSQL stops when it is full. Raise postgres_volume_size."),
	}
}

func availablePods(a *spec.AWX, role instance.Role) string {
	return fmt.Sprintf("max by (namespace, deployment) (kube_deployment_status_replicas_available{deployment=%q})", role.Name(a.Name))
}

// migrating also holds during a restore or a database move, which the migration Job waits for.
func migrating(a *spec.AWX) string {
	return fmt.Sprintf("kube_job_status_active{job_name=~%q} > 0", instance.Migration.Name(a.Name)+instance.JobHash)
}

// deploymentDown gives a migration an hour. No longer, since that Job waits for ever for a database that is down.
func deploymentDown(a *spec.AWX, role instance.Role) string {
	return fmt.Sprintf(`%s == 0
and on (namespace, deployment) kube_deployment_spec_replicas > 0
unless on (namespace) (%s and on (namespace, job_name) time() - kube_job_status_start_time < 3600)`,
		availablePods(a, role), migrating(a))
}

// noCapacity looks for what is missing, since AWX lists only the nodes that are ready and enabled.
// The migration Job disables them on purpose while it waits for running jobs.
func noCapacity(a *spec.AWX) string {
	return fmt.Sprintf(`max by (namespace, job) (up{job=%[1]q}) == 1
and on (namespace) %[2]s > 0
unless on (namespace) awx_instance_remaining_capacity{job=%[1]q, node_type=~"control|hybrid"} > 0
unless on (namespace) %[3]s`,
		monitoringServiceName(a), availablePods(a, instance.Task), migrating(a))
}

func metricsDown(a *spec.AWX) string {
	return fmt.Sprintf("%s > 0\nunless on (namespace) up{job=%q} == 1", availablePods(a, instance.Web), monitoringServiceName(a))
}

func jobFailed(a *spec.AWX) string {
	// A long name is cut short before the hash, so postgres-upgrade may have lost its end.
	once := fmt.Sprintf("(%s-(secrets|migration|postgres-[a-z]+)|.+-restore)%s", a.Name, instance.JobHash)
	return latestFailed(runsByName(once + "|" + a.Name + "-metrics-utility-[a-z-]+-[0-9]+"))
}

// contentFailed judges the Job of a commit by itself too, since a scheduled run covers only one of its resources.
func contentFailed(a *spec.AWX) string {
	const name = ".+-content"
	commits := runsByName(name + instance.JobHash)
	return fmt.Sprintf("(\n%s\nor %s\n)\nand on (namespace) kube_configmap_info{configmap=%q}",
		latestFailed(commits), latestFailed(runsByOwner(name)+"\n    or "+commits), instance.ContentScriptsName(a.Name))
}

func backupFailed() string {
	scheduled := runsByOwner(".+-backup")
	return latestFailed(fmt.Sprintf("%s\n    and on (namespace, run_of) %s\n    or %s", scheduled, backupNames("run_of"), runsByName(".+-backup"+instance.JobHash)))
}

// backupOverdue leaves out a suspended CronJob, which has no next time.
func backupOverdue() string {
	const next = `kube_cronjob_next_schedule_time{cronjob=~".+-backup"}`
	return fmt.Sprintf(`max by (namespace, cronjob) (
  time() - %[1]s > 3600
  unless on (namespace, cronjob) %[3]s
  or on (namespace, cronjob) (
    time() - kube_cronjob_status_last_schedule_time > 6 * 3600
    and on (namespace, cronjob) %[1]s
    unless on (namespace, cronjob) kube_cronjob_status_last_successful_time >= kube_cronjob_status_last_schedule_time
  )
)
and on (namespace, cronjob) %[2]s`, next, backupNames("cronjob"), mayNotBeDue())
}

// longestGaps has the most days between two runs of a schedule. The first pattern that matches counts.
var longestGaps = []struct {
	schedule string
	days     int
}{
	{`@every.*|@hourly|[^ ]+ +[*]( +[*?]){3}`, 0}, // the same in every zone
	{`@daily|@midnight|([^ ]+ +){2}[*?] +[*] +[*?]`, 1},
	{`@weekly|([^ ]+ +){2}[*?] +[*] .*`, 7},
	{`@monthly|([^ ]+ +){2}([*1-9]|1[0-9]|2[0-8])([,/-][^ ]*)? +[*] .*`, 31},
	{`.*`, 366},
}

// mayNotBeDue is for kube-state-metrics before 2.15, which has no label timezone and reads every schedule as UTC.
// Its next time may then be a whole period early, so a run is late only once the longest gap has passed too.
func mayNotBeDue() string {
	var limits []string
	for _, gap := range longestGaps {
		// Two hours more: one as for any run, and one for the end of summer time.
		limits = append(limits, fmt.Sprintf(`kube_cronjob_info{timezone="", schedule=~%q} * %d * 3600`, gap.schedule, gap.days*24+2))
	}
	return fmt.Sprintf(`(
    time() - max by (namespace, cronjob) (kube_cronjob_status_last_schedule_time or on (namespace, cronjob) kube_cronjob_created)
    < max by (namespace, cronjob) (
      %s
    )
  )`, strings.Join(limits, "\n      or "))
}

// backupNames has the name of each AWXBackup's objects in the label. It asks the cluster, since a backup may be
// rendered apart from its AWX. The ConfigMap of that name tells it from other CronJobs that end in -backup.
func backupNames(label string) string {
	return fmt.Sprintf(`label_replace(kube_configmap_info{configmap=~".+-backup"}, %q, "$1", "configmap", "(.+)")`, label)
}

// runsByName has a series for each Job that matches, with the name that all its runs share in the label run_of.
func runsByName(pattern string) string {
	return fmt.Sprintf(`label_replace(kube_job_info{job_name=~%q}, "run_of", "$1", "job_name", "(.+)-[0-9a-f]+")`, pattern)
}

// runsByOwner is runsByName for the runs of CronJobs. One that was started by hand counts too.
func runsByOwner(pattern string) string {
	return fmt.Sprintf(`label_replace(kube_job_owner{owner_kind="CronJob", owner_name=~%q}, "run_of", "$1", "owner_name", "(.+)")`, pattern)
}

// latestFailed picks the run that started last of those that have ended, if it failed. A failed Job stays
// in the cluster, and must stop counting once a later one has succeeded.
func latestFailed(runs string) string {
	return fmt.Sprintf(`max by (namespace, job_name) (topk by (namespace, run_of) (1,
  max by (namespace, job_name, run_of) (
    %s
  )
  * on (namespace, job_name) group_left () max by (namespace, job_name) (kube_job_status_start_time)
  and on (namespace, job_name) (kube_job_complete{condition="true"} == 1 or %[2]s)
))
and on (namespace, job_name) %[2]s`, runs, `kube_job_failed{condition="true"} == 1`)
}

// databaseClaim matches every major version, since an upgrade runs two. The kubelet reports only the PVCs in use.
func databaseClaim(a *spec.AWX) string {
	return fmt.Sprintf(`{persistentvolumeclaim=~"postgres-[0-9]+-%s-postgres-[0-9]+-0"}`, a.Name)
}

func volumeFree(a *spec.AWX) string {
	return fmt.Sprintf(`min by (namespace, persistentvolumeclaim) (
  kubelet_volume_stats_available_bytes%[1]s
  / kubelet_volume_stats_capacity_bytes%[1]s
)`, databaseClaim(a))
}

func volumeFilling(a *spec.AWX) string {
	return fmt.Sprintf(`%[1]s < 0.15
or %[1]s < 0.4
and on (namespace, persistentvolumeclaim) predict_linear(kubelet_volume_stats_available_bytes%[2]s[6h], 4 * 24 * 3600) < 0`,
		volumeFree(a), databaseClaim(a))
}
