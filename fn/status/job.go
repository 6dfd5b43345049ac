package status

import (
	"cmp"

	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"

	"github.com/awx-krm/awx-krm/internal/diag"
	"github.com/awx-krm/awx-krm/internal/instance"
)

// jobCause says why a Job is not complete, or is nil.
func (in *inspection) jobCause(w *workload) *Cause {
	if w.done() {
		return nil
	}
	for _, pod := range w.pods {
		for _, c := range containerStatuses(pod) {
			if refusal := in.refusal(w.String(), c.State.Terminated); refusal != nil {
				return refusal.then(in.runAgain(w))
			}
		}
	}
	lastTry := first(w.pods, func(pod *corev1.Pod) bool { return pod.Status.Phase == corev1.PodFailed })
	if failure := w.failure(); failure != nil {
		return in.failedJob(w, failure, lastTry).then(in.runAgain(w))
	}
	if len(w.pods) > 0 && w.pods[0] != lastTry {
		return cmp.Or(in.growthCause(w), in.podCause(w, w.pods[0]), in.atWork(w))
	}
	if c := in.failedCreate(w); c != nil {
		return c
	}
	if lastTry != nil {
		return in.podCause(w, lastTry)
	}
	return in.atWork(w)
}

func (in *inspection) failedJob(w *workload, failure *batchv1.JobCondition, lastTry *corev1.Pod) *Cause {
	if failure.Reason == batchv1.JobReasonDeadlineExceeded && w.Role == instance.Backup {
		return problem(diag.JobFailed, final, "%s ran out of time", w).
			fix("Raise spec.timeout_seconds of the AWXBackup, if the backup was slow and not stuck.")
	}
	if lastTry == nil {
		return problem(diag.JobFailed, final, "%s failed: %s", w, in.quote(cmp.Or(failure.Message, failure.Reason))).
			fix("Its pods are not there to say why.")
	}
	c := in.podCause(w, lastTry)
	if c.Code == diag.Crash.Name || c.Code == diag.Stuck.Name {
		c.Code = diag.JobFailed.Name
	}
	c.Message = w.String() + " failed. " + c.Message
	c.patience, c.symptom = final, false
	return c
}

// runAgain says how, since no GitOps tool runs a failed Job again.
func (in *inspection) runAgain(w *workload) string {
	if schedule := w.schedule(); schedule != nil {
		return "To try again before the next scheduled time, run " + in.kubectl("create job", w.Name+"-again", "--from=cronjob/"+schedule.Name) + "."
	}
	return "If your fix gives no new Job, run " + in.kubectl("delete job", w.Name) + " and apply again."
}

// atWork is the cause for a Job that shows no trouble, and has not told what it does.
func (in *inspection) atWork(w *workload) *Cause {
	for _, log := range w.tellingLogs() {
		if text, read := in.logs[log]; read {
			return progress(diag.Starting, "%s is running%s", w, in.lastWords(text))
		}
	}
	return progress(diag.Starting, "%s has not finished", w).
		fix("%s says how far it is, or what it waits for.", in.kubectl("logs job/"+w.Name, "--all-containers --ignore-errors"))
}
