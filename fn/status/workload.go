package status

import (
	"cmp"
	"slices"
	"time"

	appsv1 "k8s.io/api/apps/v1"
	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"

	"github.com/awx-krm/awx-krm/internal/instance"
	"github.com/awx-krm/awx-krm/internal/object"
)

// workload is a Deployment, a StatefulSet or a Job of an instance, with its pods.
type workload struct {
	*instance.Workload
	meta metav1.ObjectMeta
	// pods are newest first. They lack those that are being deleted, and a Deployment's old ones.
	pods []*corev1.Pod
	// stopping is a StatefulSet's pod that is being deleted and still serves, or nil.
	stopping *corev1.Pod

	// One of these three is set.
	job         *batchv1.Job
	deployment  *appsv1.Deployment
	statefulSet *appsv1.StatefulSet

	// These are zero for a Job.
	desired, ready int32
	rolledOut      bool
}

func (w *workload) String() string { return w.Kind + " " + w.Name }

func (in *inspection) newWorkload(source *instance.Workload) *workload {
	w := &workload{Workload: source}
	switch w.Kind {
	case "Job":
		w.job = as[batchv1.Job](w.Object)
		w.meta, w.pods = w.job.ObjectMeta, in.selected(w.job.Spec.Selector)
	case "StatefulSet":
		set := as[appsv1.StatefulSet](w.Object)
		w.statefulSet, w.meta, w.pods = set, set.ObjectMeta, in.selected(set.Spec.Selector)
		w.desired, w.ready = replicas(set.Spec.Replicas), set.Status.ReadyReplicas
		if i := slices.IndexFunc(in.pods, func(pod *corev1.Pod) bool { return pod.Name == set.Name+"-0" && pod.DeletionTimestamp != nil }); i >= 0 && w.ready > 0 {
			w.stopping = in.pods[i]
			break
		}
		w.rolledOut = set.Status.ObservedGeneration >= set.Generation && set.Status.UpdatedReplicas == w.desired && w.ready == w.desired
	default:
		d := as[appsv1.Deployment](w.Object)
		w.deployment, w.meta, w.desired, w.ready = d, d.ObjectMeta, replicas(d.Spec.Replicas), d.Status.AvailableReplicas
		if d.Status.ObservedGeneration < d.Generation {
			break
		}
		w.rolledOut = d.Status.UpdatedReplicas == w.desired && d.Status.Replicas == w.desired && w.ready >= w.desired
		if set := in.newReplicaSet(d); set != nil {
			w.pods = in.selected(set.Spec.Selector)
		} else if in.unread["replicasets"] {
			w.pods = in.selected(d.Spec.Selector)
		}
	}
	return w
}

func (in *inspection) newReplicaSet(d *appsv1.Deployment) *appsv1.ReplicaSet {
	const revision = "deployment.kubernetes.io/revision"
	sets := filter(in.find("ReplicaSet.apps"), func(set *object.Object) bool { return set.Annotations[revision] == d.Annotations[revision] })
	for _, o := range sets {
		if set := as[appsv1.ReplicaSet](o); metav1.IsControlledBy(set, d) {
			return set
		}
	}
	return nil
}

func (in *inspection) selected(selector *metav1.LabelSelector) []*corev1.Pod {
	parsed, err := metav1.LabelSelectorAsSelector(selector)
	if err != nil {
		return nil // the API server stores no such selector
	}
	return slices.DeleteFunc(slices.Clone(in.pods), func(pod *corev1.Pod) bool {
		return pod.DeletionTimestamp != nil || !parsed.Matches(labels.Set(pod.Labels))
	})
}

func replicas(count *int32) int32 { return *cmp.Or(count, new(int32(1))) }

func (w *workload) comesFromCluster() bool { return w.meta.UID != "" || w.ready > 0 || len(w.pods) > 0 }

// isLike says whether the two do the same for the same resource.
func (w *workload) isLike(other *instance.Workload) bool {
	return w.Role == other.Role && w.Resource == other.Resource
}

// schedule is the CronJob that a Job was made from, or nil. The pods of a rendered Job carry a checksum.
func (w *workload) schedule() *instance.Workload {
	if w.job == nil || w.Template.Annotations[instance.ChecksumAnnotation] != "" {
		return nil
	}
	return first(w.Instance.Workloads, func(other *instance.Workload) bool { return other.Kind == "CronJob" && w.isLike(other) })
}

// isBackground says that nobody waits for the Job, so that only its trouble counts.
func (w *workload) isBackground() bool { return w.Role == instance.Backup || w.schedule() != nil }

// isOldDatabase says that it is a managed server that AWX no longer uses.
func (w *workload) isOldDatabase() bool {
	return w.Role == instance.Database && w.Instance.Scripts != nil && w.Workload != w.Instance.Database()
}

func (w *workload) jobCondition(types ...batchv1.JobConditionType) *batchv1.JobCondition {
	if w.job == nil {
		return nil
	}
	for _, c := range w.job.Status.Conditions {
		if c.Status == corev1.ConditionTrue && slices.Contains(types, c.Type) {
			return &c
		}
	}
	return nil
}

func (w *workload) failure() *batchv1.JobCondition {
	return w.jobCondition(batchv1.JobFailed, batchv1.JobFailureTarget)
}

func (w *workload) done() bool { return w.rolledOut || w.jobCondition(batchv1.JobComplete) != nil }

// doneAt is when a Job completed or the newest pod became ready. It is zero until then.
func (w *workload) doneAt() time.Time {
	if complete := w.jobCondition(batchv1.JobComplete); complete != nil {
		return cmp.Or(w.job.Status.CompletionTime, &complete.LastTransitionTime).Time
	}
	if w.rolledOut && len(w.pods) > 0 {
		return podCondition(w.pods[0], corev1.PodReady).LastTransitionTime.Time
	}
	return time.Time{}
}

// tellingLogs names the logs that may say what the workload waits for, or why it fails.
func (w *workload) tellingLogs() []Log {
	var logs []Log
	mayRepeatBackup := w.Role == instance.Backup && w.done() && w.schedule() == nil
	for _, pod := range w.pods {
		for _, c := range containerStatuses(pod) {
			waits := c.State.Running != nil && (w.job != nil || c.Name == instance.GateContainer)
			crashed := crash(c) != nil && crash(c).Message == ""
			if (waits || crashed) && !w.done() || mayRepeatBackup && c.Name == "prepare" {
				logs = append(logs, Log{pod.Namespace, pod.Name, c.Name})
			}
		}
		if logs != nil {
			break // the other pods would say the same
		}
	}
	return logs
}

// container returns the one of that name, or an empty one.
func container(pod *corev1.PodSpec, name string) *corev1.Container {
	return cmp.Or(first(object.Containers(pod), func(c *corev1.Container) bool { return c.Name == name }), &corev1.Container{})
}

func containerStatuses(pod *corev1.Pod) []corev1.ContainerStatus {
	return slices.Concat(pod.Status.InitContainerStatuses, pod.Status.ContainerStatuses)
}

func podCondition(pod *corev1.Pod, wanted corev1.PodConditionType) corev1.PodCondition {
	return first(pod.Status.Conditions, func(c corev1.PodCondition) bool { return c.Type == wanted })
}
