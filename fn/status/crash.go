package status

import (
	"cmp"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"

	"github.com/awx-krm/awx-krm/internal/diag"
	"github.com/awx-krm/awx-krm/internal/instance"
	"github.com/awx-krm/awx-krm/internal/object"
	"github.com/awx-krm/awx-krm/internal/pattern"
)

const (
	// startedTooSmall is what runc says of a limit under which no process starts.
	startedTooSmall = "OOM-killed"
	noSpace         = "No space left on device"
	// A container that was killed for memory counts as healthy again after this time.
	memoryProbation = 10 * time.Minute
)

// crash is how a container that is down has ended, or nil.
func crash(c corev1.ContainerStatus) *corev1.ContainerStateTerminated {
	if ended := c.State.Terminated; ended != nil && ended.ExitCode != 0 {
		return ended
	}
	if c.State.Waiting != nil {
		return c.LastTerminationState.Terminated
	}
	return nil
}

func wasKilledForMemory(ended *corev1.ContainerStateTerminated) bool {
	return ended != nil && (ended.Reason == "OOMKilled" || strings.Contains(ended.Message, startedTooSmall))
}

func (in *inspection) killedLately(c corev1.ContainerStatus) bool {
	last := c.LastTerminationState.Terminated
	return c.State.Running != nil && wasKilledForMemory(last) && in.age(last.FinishedAt.Time) < memoryProbation
}

func (in *inspection) memoryCause(w *workload, pod *corev1.Pod, c corev1.ContainerStatus) *Cause {
	patience := brief
	if c.RestartCount > 1 {
		patience = final
	}
	limit := container(&pod.Spec, c.Name).Resources.Limits.Memory()
	if limit.IsZero() {
		return problem(diag.OutOfMemory, patience, "Container %s of pod %s was killed because its node ran out of memory", c.Name, pod.Name).
			fix("Raise requests.memory in %s, so that the pod gets a node with room.", w.fieldsOf(c.Name).resources)
	}
	return problem(diag.OutOfMemory, patience, "Container %s of pod %s was killed at its memory limit of %s", c.Name, pod.Name, limit).
		fix("Raise limits.memory in %s.", w.fieldsOf(c.Name).resources)
}

var missingFile = pattern.New(`FileNotFoundError: .*'/etc/awx-krm/([^/]+)/([^/']+)'`)

// refusal is nil unless a script has ended by refusing. The end of its log is the container's message.
func (in *inspection) refusal(who string, ended *corev1.ContainerStateTerminated) *Cause {
	if ended == nil || ended.ExitCode != instance.ExitRefused || ended.Message == "" {
		return nil
	}
	if line := lastScriptLine(ended.Message); line.code == diag.Refused {
		return in.said(who, line)
	}
	return problem(diag.Refused, final, "%s refuses to go on%s", who, in.lastWords(ended.Message))
}

func (in *inspection) crashCause(w *workload, pod *corev1.Pod, c corev1.ContainerStatus, ended *corev1.ContainerStateTerminated) *Cause {
	if wasKilledForMemory(ended) {
		return in.memoryCause(w, pod, c)
	}
	if refusal := in.refusal("Pod "+pod.Name, ended); refusal != nil && c.Name == instance.GateContainer {
		// The migration Job runs the same checks, so its word counts if it is the later one.
		if job := in.workload(instance.Migration); job != nil && latest(job.meta.CreationTimestamp.Time, job.doneAt()).After(ended.FinishedAt.Time) {
			return in.triesAgain(pod)
		}
		return refusal
	}

	log := cmp.Or(ended.Message, in.logs[Log{pod.Namespace, pod.Name, c.Name}])
	if w.Role == instance.Database && in.hasGrownSince(ended) {
		return in.triesAgain(pod)
	}
	if file := missingFile.FindStringSubmatch(log); file != nil {
		if use := first(object.Uses(&pod.Spec), func(u object.Use) bool { return u.Volume == "awx-krm-"+file[1] }); use.Name != "" {
			if w.job == nil && hasKey(in.object(use.Kind, use.Name), file[2]) {
				return in.triesAgain(pod)
			}
			return in.missingKey(w, use, file[2])
		}
	}
	return problem(diag.Crash, long, "Container %s of pod %s exited with %d%s", c.Name, pod.Name, ended.ExitCode, in.lastWords(errorLine(log))).
		asSymptom().fix("%s", w.adviceOn(log)).then("See " + in.kubectl("logs", pod.Name, "-c", c.Name) + ".")
}

// triesAgain is for a container that backs off after a failure whose cause has gone.
func (in *inspection) triesAgain(pod *corev1.Pod) *Cause {
	return progress(diag.Starting, "Pod %s failed earlier, and tries again within five minutes", pod.Name).
		fix("To have it sooner, run %s.", in.kubectl("delete pod", pod.Name))
}

// errorLine picks one line of a log. The lines of a traceback stay out, since they may quote a settings file that is a Secret.
func errorLine(log string) string {
	if errors := errorLines().FindAllString(log, -1); errors != nil {
		return errors[len(errors)-1]
	}
	return lastLine(log)
}

var errorLines = pattern.New(`(?m)^([\w.]+(Error|Exception)\w*: |[\w.]+\.[A-Z]\w+: |\S.*\b(FATAL|PANIC|error): ).*$`)

func (w *workload) adviceOn(log string) string {
	has := func(text string) bool { return strings.Contains(log, text) }
	switch {
	case has(noSpace) && w.stagesOnTheNode():
		return roomForTheDump
	case has(noSpace) && w.Role == instance.Backup:
		return "Grow the backups' PVC and spec.backup_storage_requirements, or lower spec.keep of the AWXBackup."
	case has(noSpace):
		return "If it is the database's volume that is full, raise spec.postgres_volume_size."
	case has("Permission denied") && w.Role == instance.Database:
		return "If the storage ignores fsGroup, set spec.postgres_data_volume_init: true."
	case has("403 Client Error") && has("/namespaces/"):
		return "A quota or a policy keeps the Job from creating a Secret or a ConfigMap: allow it."
	case has("HTTPSConnectionPool") && has("/namespaces/"):
		return "Let the Job's pods reach the API server."
	case has(`File "/etc/tower/`):
		return "Correct the entry of spec.extra_settings or spec.extra_settings_files that raises this."
	case has("out of shared memory"):
		return "Raise max_locks_per_transaction in spec.postgres_extra_settings."
	case w.Role == instance.Database: // sclorg's image logs to a file, so a full volume may not show
		return "If its volume is full, raise spec.postgres_volume_size."
	default:
		return ""
	}
}
