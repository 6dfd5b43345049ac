package status

import (
	"cmp"
	"strings"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"

	"github.com/awx-krm/awx-krm/internal/diag"
	"github.com/awx-krm/awx-krm/internal/instance"
	"github.com/awx-krm/awx-krm/internal/pattern"
)

// rolloutCause says why a Deployment or a StatefulSet is not as it should be, or is nil.
func (in *inspection) rolloutCause(w *workload) *Cause {
	if w.stopping != nil {
		return in.awaitedJobs("Pod %s stops once AWX's running jobs have ended", w.stopping.Name)
	}
	var onItsWay *Cause
	for _, pod := range w.pods {
		// A node that refuses pods leaves a trail of failed ones. Older ones have been replaced.
		if pod.Status.Phase == corev1.PodFailed && (w.rolledOut || in.age(pod.CreationTimestamp.Time) > brief) {
			continue
		}
		c := in.podCause(w, pod)
		if c != nil && !c.isProgress() {
			return cmp.Or(in.outdatedPod(w, pod), c)
		}
		onItsWay = cmp.Or(onItsWay, c)
	}
	if w.rolledOut {
		return nil
	}
	return cmp.Or(in.heldBack(w), onItsWay, in.awaitedRestart(w), progress(diag.Starting, "%s is rolling out", w))
}

func (w *workload) hasChangedSince(pod *corev1.Pod) bool {
	set := w.statefulSet
	return set != nil && set.Status.UpdateRevision != "" && pod.Labels[appsv1.StatefulSetRevisionLabel] != set.Status.UpdateRevision
}

func (w *workload) awaitsRestart() bool {
	return w.AwaitsTaskPods() && len(w.pods) > 0 && w.hasChangedSince(w.pods[0])
}

// outdatedPod explains a failing pod whose StatefulSet has been changed since.
func (in *inspection) outdatedPod(w *workload, pod *corev1.Pod) *Cause {
	if w.ready > 0 || !w.hasChangedSince(pod) {
		return nil
	}
	return problem(diag.Stuck, brief, "Pod %s is from before the last change to %s, which replaces no pod that is not ready", pod.Name, w).
		fix("Run %s.", in.kubectl("delete pod", pod.Name))
}

// awaitedRestart explains a database that still runs as it was before a change.
func (in *inspection) awaitedRestart(w *workload) *Cause {
	if !w.awaitsRestart() {
		return nil
	}
	pod := w.pods[0].Name
	if task := in.workload(instance.Task); task == nil || task.desired == 0 {
		return problem(diag.Stuck, brief, "Pod %s is from before the last change to %s, and there is no task pod to restart it", pod, w).
			fix("Run %s.", in.kubectl("delete pod", pod))
	}
	return in.awaitedJobs("A task pod restarts %s once AWX's running jobs have ended", pod)
}

func (in *inspection) awaitedJobs(format, pod string) *Cause {
	return progress(diag.JobsRunning, format, pod).
		fix("A task pod's log says what is left. To restart the database within a minute, run %s.", in.kubectl("delete pod --grace-period=60", pod))
}

// heldBack says why the controller makes no more pods, or is nil.
func (in *inspection) heldBack(w *workload) *Cause {
	d := w.deployment
	if d == nil {
		if len(w.pods) > 0 || w.desired == 0 {
			return nil
		}
		return in.failedCreate(w)
	}
	if d.Status.ObservedGeneration < d.Generation {
		return nil
	}
	if d.Spec.Paused {
		return problem(diag.Stuck, final, "The rollout of %s is paused", w).fix("Run %s.", in.kubectl("rollout resume deployment", d.Name))
	}
	// The Deployment may repeat the failure of an old ReplicaSet, so the new one has the last word.
	if set := in.newReplicaSet(d); set != nil {
		for _, c := range set.Status.Conditions {
			if c.Type == appsv1.ReplicaSetReplicaFailure && c.Status == corev1.ConditionTrue {
				return in.admissionCause(w, c.Message)
			}
		}
		return nil
	}
	for _, c := range d.Status.Conditions {
		if c.Type == appsv1.DeploymentReplicaFailure && c.Status == corev1.ConditionTrue || c.Reason == "ReplicaSetCreateError" {
			return in.admissionCause(w, c.Message)
		}
	}
	return nil
}

// failedCreate finds the refusal of a Job's or a StatefulSet's pod, of which only an event tells.
func (in *inspection) failedCreate(w *workload) *Cause {
	e := in.event(&w.meta, func(e *corev1.Event) bool { return strings.HasSuffix(e.Reason, "Create") })
	if e != nil && isWarning(e) && (len(w.pods) == 0 || lastSeen(e).After(w.pods[0].CreationTimestamp.Time)) {
		return in.admissionCause(w, e.Message)
	}
	if w.job != nil && w.job.Status.Active == 0 && w.job.Status.Failed == 0 && in.age(w.meta.CreationTimestamp.Time) > long {
		return problem(diag.Stuck, long, "%s has no pod", w).fix("See %s.", in.kubectl("describe job", w.Name))
	}
	return nil
}

var (
	// forbiddenPrefix is what controllers put before the API server's reason.
	forbiddenPrefix = pattern.New(`^.*? is forbidden: `)
	limitRange      = pattern.New(`(maximum|minimum) \S+ usage per|limit to request ratio`)
)

// admissionCause explains why the API server refuses a workload's pods.
func (in *inspection) admissionCause(w *workload, message string) *Cause {
	reason := in.quote(forbiddenPrefix.ReplaceAllString(message, ""))
	refusedBy := func(code diag.StatusCode, who string) *Cause {
		return problem(code, final, "%s refuses the pods of %s: %s", who, w, reason)
	}
	switch {
	case strings.Contains(message, "exceeded quota"):
		// A pod that ends makes room.
		return refusedBy(diag.Quota, "A quota").lasting(brief).fix("Raise the quota, or lower %s. A rollout needs room for the old pod and the new one.", w.resourceFields())
	case strings.Contains(message, "failed quota"):
		return refusedBy(diag.Quota, "A quota").fix("Set what it asks for in %s, or give the namespace a LimitRange with defaults.", w.resourceFields())
	case limitRange.MatchString(message):
		return refusedBy(diag.Quota, "A LimitRange").fix("Change %s to fit it.", w.resourceFields())
	case strings.Contains(message, "violates PodSecurity"):
		return refusedBy(diag.Policy, "A policy").fix("Set spec.pod_security: restricted, or lower the namespace's label pod-security.kubernetes.io/enforce.")
	case strings.Contains(message, "security context constraint"):
		return refusedBy(diag.Policy, "A policy").fix("Set spec.platform: openshift, and take fixed user ids out of %s.", w.fields().security)
	case strings.Contains(message, "denied"):
		return refusedBy(diag.Policy, "A policy").fix("Change the spec as the policy asks, or have these pods exempted from it.")
	case strings.Contains(message, "no PriorityClass"):
		return problem(diag.MissingObject, brief, "%s cannot create pods: %s", w, reason).fix("Create that class, or correct %s.", w.fields().priority)
	case in.age(w.meta.CreationTimestamp.Time) < brief:
		return nil // such as a ServiceAccount that is applied a moment later
	default:
		return problem(diag.Stuck, long, "%s cannot create pods: %s", w, reason).fix("See %s.", in.kubectl("events --types=Warning"))
	}
}
