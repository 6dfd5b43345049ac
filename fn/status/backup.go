package status

import (
	"cmp"
	"maps"
	"slices"
	"time"

	"github.com/robfig/cron/v3"
	batchv1 "k8s.io/api/batch/v1"
	"k8s.io/apimachinery/pkg/util/duration"

	"github.com/awx-krm/awx-krm/internal/diag"
	"github.com/awx-krm/awx-krm/internal/instance"
)

// Backup is a backup that succeeded.
type Backup struct {
	// Name is that of the AWXBackup.
	Name       string    `json:"name"`
	Time       time.Time `json:"time"`
	AgeSeconds int64     `json:"ageSeconds"`
}

// lateStart is how long after its time a backup may begin.
const lateStart = time.Hour

const roomForTheDump = "The dump needs room on the node's disk. Request that much ephemeral-storage in spec.backup_resource_requirements of the AWXBackup, " +
	"or remove spec.s3_only of the AWXBackup."

func (w *workload) stagesOnTheNode() bool { return w.Volume(instance.StagingVolume).EmptyDir != nil }

func (in *inspection) backupSchedules() []*instance.Workload {
	return filter(in.All(instance.Backup), func(w *instance.Workload) bool { return w.Kind == "CronJob" })
}

// backupTimes maps the name of each AWXBackup to its last success.
func (in *inspection) backupTimes() map[string]time.Time {
	times := map[string]time.Time{}
	for _, schedule := range in.backupSchedules() {
		if last := as[batchv1.CronJob](schedule.Object).Status.LastSuccessfulTime; last != nil {
			times[schedule.Resource] = last.Time
		}
	}
	for _, w := range in.all {
		if w.Role != instance.Backup || !w.done() || w.schedule() == nil && !times[w.Resource].IsZero() {
			continue
		}
		made := w.doneAt()
		// A single backup's Job also completes when it runs again, and finds that there is nothing to do.
		for _, log := range w.tellingLogs() {
			if at, err := time.Parse("2006-01-02-150405", lastScriptLine(in.logs[log]).values["at"]); err == nil {
				made = at
			}
		}
		times[w.Resource] = latest(times[w.Resource], made)
	}
	return times
}

func (in *inspection) lastBackup() *Backup {
	var last *Backup
	times := in.backupTimes()
	for _, name := range slices.Sorted(maps.Keys(times)) {
		if made := times[name]; last == nil || made.After(last.Time) {
			last = &Backup{Name: name, Time: made.UTC(), AgeSeconds: int64(max(in.age(made), 0).Seconds())}
		}
	}
	return last
}

// backgroundCause finds a backup or a scheduled Job that is in trouble, or else a backup that is overdue.
func (in *inspection) backgroundCause() *Cause {
	times, running := in.backupTimes(), map[string]bool{}
	for _, w := range filter(in.current, (*workload).isBackground) {
		isBackup := w.Role == instance.Backup
		if isBackup && times[w.Resource].After(w.meta.CreationTimestamp.Time) {
			continue
		}
		if c := in.workloadCause(w); c != nil && !c.isProgress() {
			return c
		} else if isBackup {
			running[w.Resource] = c != nil
		}
	}
	for _, w := range in.backupSchedules() {
		if c := in.overdue(as[batchv1.CronJob](w.Object), times[w.Resource], running[w.Resource]); c != nil {
			return c
		}
	}
	return nil
}

func (in *inspection) overdue(job *batchv1.CronJob, last time.Time, running bool) *Cause {
	schedule, err := cron.ParseStandard("TZ=" + *cmp.Or(job.Spec.TimeZone, new("UTC")) + " " + job.Spec.Schedule)
	if err != nil {
		return nil // a time zone that this machine does not know
	}
	due := schedule.Next(cmp.Or(last, job.CreationTimestamp.Time))
	deadline := due.Add(lateStart)
	if running {
		deadline = schedule.Next(due).Add(lateStart)
	}
	// Without a time zone the controller goes by its own, and a start at another time shows that this is not UTC.
	if started := job.Status.LastScheduleTime; job.Spec.TimeZone == nil && started != nil && !schedule.Next(started.Add(-time.Second)).Equal(started.Time) {
		deadline = deadline.Add(24 * time.Hour)
	}
	if due.IsZero() || in.now.Before(deadline) {
		return nil
	}
	c := problem(diag.BackupOverdue, final, "The backup of CronJob %s was due %s ago", job.Name, duration.HumanDuration(in.age(due)))
	switch {
	case *cmp.Or(job.Spec.Suspend, new(false)):
		return c.fix("It is suspended. Run %s.", in.kubectl("patch cronjob", job.Name, `-p '{"spec":{"suspend":false}}'`))
	case running:
		return c.fix("Its Job is still running, and holds up the next. Read that Job's log; spec.timeout_seconds of the AWXBackup ends it.")
	default:
		return c.fix("Check spec.schedule of the AWXBackup and %s. To back up now, run %s.",
			in.kubectl("describe cronjob", job.Name), in.kubectl("create job", job.Name+"-now", "--from=cronjob/"+job.Name))
	}
}
