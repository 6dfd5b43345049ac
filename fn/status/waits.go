package status

import (
	"cmp"
	"slices"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"

	"github.com/awx-krm/awx-krm/internal/diag"
	"github.com/awx-krm/awx-krm/internal/instance"
	"github.com/awx-krm/awx-krm/internal/pattern"
)

// loggedCause goes by what a running script has last told. It is nil if that is nothing, or the end of a wait.
func (in *inspection) loggedCause(w *workload, log string) *Cause {
	line := lastScriptLine(log)
	switch line.code {
	case diag.StatusCode{}, diag.DoneWaiting, diag.MadeBefore, diag.Node, diag.ContentApplied, diag.ContentFailed:
		return nil
	case diag.Refused: // its container is about to end
		return in.said(w.String(), line)
	case diag.Migrating:
		return progress(diag.Migrating, "%s is migrating the database", w)
	case diag.Loading:
		return progress(diag.Loading, "%s is loading the dump, which replaces no data until it has passed the last checks", w)
	}
	// Just after the database has come up or a Job has ended, a line that waits for it is out of date.
	awaitsEarlier := line.code == diag.MigrationPending || line.code == diag.StepPending ||
		line.code == diag.DatabaseUnreachable && !rejectedLogin.MatchString(line.text)
	if awaitsEarlier && in.hasJustMovedOn(w) {
		return progress(diag.Starting, "%s is starting", w)
	}
	return in.waitCause(w, line).asSymptom()
}

func (in *inspection) hasJustMovedOn(w *workload) bool {
	earlier := in.current
	if i := slices.Index(earlier, w); i >= 0 {
		earlier = earlier[:i]
	}
	return slices.ContainsFunc(earlier, func(e *workload) bool {
		return e.Role != instance.Web && e.Role != instance.Task && in.age(e.doneAt()) < brief
	})
}

func (in *inspection) waitCause(w *workload, line scriptLine) *Cause {
	if line.code == diag.DatabaseUnreachable {
		return in.databaseCause(w, line.text)
	}
	c := in.said(w.String(), line)
	switch {
	case line.code == diag.MissingSecret:
	case w.Role.LoadsData(), line.code == diag.StepPending, line.code == diag.LoadUnfinished:
		c.Code = diag.RestoreWaits.Name
	default:
		c.Code = diag.GateWaits.Name
	}
	// A Job that is at work has a cause that comes before that of a pod that waits for it.
	seesJobs := !in.unread["jobs"]
	switch code := line.code; {
	case code == diag.Blocked, code == diag.LoadUnfinished, code == diag.MissingSecret:
		return c.lasting(brief).fix("%s", cmp.Or(c.Remedy, code.Remedy))
	case code == diag.AWXConnected:
		return c.lasting(long).fix("%s", code.Remedy)
	case code == diag.JobsRunning:
		return c.lasting(endless).fix("%s", code.Remedy)
	case code == diag.StepPending && seesJobs:
		return c.lasting(brief).fix("No Job is doing that. %s", code.Remedy)
	case code == diag.MigrationPending && seesJobs:
		if job := in.workload(instance.Migration); job != nil {
			return c.lasting(brief).fix("That Job has ended, so a tag has moved or the database was replaced. Run %s and apply again.", in.kubectl("delete job", job.Name))
		}
		return c.lasting(brief).fix("There is no such Job. Apply or sync the manifests again.")
	default:
		c.awaitsLater = code == diag.TakingOver
		return c.lasting(endless)
	}
}

var rejectedLogin = pattern.New(`authentication failed|no password supplied|(role|database) ".*" does not exist`)

// passwordHandOver covers the time that a Secret takes to reach the managed server, and the wait in probe-postgres.sh.
const passwordHandOver = 4 * time.Minute

func (in *inspection) databaseCause(w *workload, reason string) *Cause {
	c := problem(diag.DatabaseUnreachable, long, "%s says: %s", w, in.quote(reason))
	if rejectedLogin.MatchString(reason) {
		c.patience = brief
	}
	managed := in.workload(instance.Database)
	switch {
	case w.Role == instance.PostgresCopy:
		return c.fix("Check the Secret of spec.old_postgres_configuration_secret, or of %s if this is the new database.", databaseSecretField)
	case managed != nil && strings.Contains(reason, "authentication failed") && managed.awaitsRestart():
		return progress(diag.Starting, "%s waits for the database to restart with the Secret's password", w)
	case managed != nil && strings.Contains(reason, "authentication failed") && in.age(w.pods[0].CreationTimestamp.Time) < passwordHandOver:
		return progress(diag.Starting, "%s waits for the database to take the Secret's password, which takes about three minutes", w)
	case managed != nil && rejectedLogin.MatchString(reason):
		return c.fix("The server follows the password in the Secret of %s, but keeps the user and the database that it was made with. Put those back. If they are right, see %s.",
			databaseSecretField, in.kubectl("logs", managed.Name+"-0"))
	case managed != nil:
		return c.fix("Check the cluster's DNS, and any NetworkPolicy in the namespace.")
	case rejectedLogin.MatchString(reason):
		return c.fix("Give the server's user the password in the Secret of %s, or correct that Secret. If you change more than its login, delete the waiting pods.", databaseSecretField)
	case strings.Contains(reason, "SSL"), strings.Contains(reason, "certificate"):
		return c.fix("Check the sslmode in the Secret of %s, and the CA in spec.bundle_cacert_secret.", databaseSecretField)
	default:
		return c.fix("Check that the server runs, and its address in spec.postgres_connection or the Secret of %s.", databaseSecretField)
	}
}

// unexplainedGate is for a gate that runs, and whose log is unread or names no obstacle.
func (in *inspection) unexplainedGate(pod *corev1.Pod, gate corev1.ContainerStatus) *Cause {
	code := diag.Starting
	if in.age(gate.State.Running.StartedAt.Time) > long {
		code = diag.GateWaits
	}
	log, read := in.logs[Log{pod.Namespace, pod.Name, gate.Name}]
	c := progress(code, "Pod %s runs its startup checks%s", pod.Name, in.lastWords(log))
	if !read {
		c.fix("%s says what it waits for.", in.kubectl("logs", pod.Name, "-c", gate.Name))
	}
	return c
}
