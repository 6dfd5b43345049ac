package status

import (
	"cmp"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"github.com/awx-krm/awx-krm/internal/diag"
	"github.com/awx-krm/awx-krm/internal/instance"
	"github.com/awx-krm/awx-krm/internal/object"
)

// growthCause says how far the storage is with the PVC that the Job of postgres_volume_size waits for, or is nil.
func (in *inspection) growthCause(w *workload) *Cause {
	found := in.object(object.Claim, w.Variable(instance.ClaimVariable))
	if w.Role != instance.PostgresVolume || found == nil {
		return nil
	}
	claim := as[corev1.PersistentVolumeClaim](found)
	has, wanted := claim.Status.Capacity.Storage(), claim.Spec.Resources.Requests.Storage()
	if claim.Status.Phase != corev1.ClaimBound || has.Cmp(*wanted) >= 0 {
		return nil
	}
	condition := func(kind corev1.PersistentVolumeClaimConditionType) corev1.PersistentVolumeClaimCondition {
		return first(claim.Status.Conditions, func(c corev1.PersistentVolumeClaimCondition) bool { return c.Type == kind })
	}
	// With an older Kubernetes, only an event has the driver's error.
	event := in.event(claim, func(e *corev1.Event) bool {
		return strings.HasSuffix(e.Reason, "ResizeFailed") && lastSeen(e).After(w.meta.CreationTimestamp.Time)
	})
	failure := cmp.Or(condition(corev1.PersistentVolumeClaimControllerResizeError).Message, condition(corev1.PersistentVolumeClaimNodeResizeError).Message)
	diskHasGrown := condition(corev1.PersistentVolumeClaimFileSystemResizePending)
	if event != nil && diskHasGrown.Type == "" {
		failure = cmp.Or(failure, event.Message)
	}
	switch {
	case failure != "":
		return problem(diag.VolumeStuck, long, "PVC %s does not grow from %s to %s: %s", claim.Name, has, wanted, in.quote(failure)).
			fix("Correct that, or lower spec.postgres_volume_size. If the driver grows only a volume that is not in use, set spec.idle_deployment: true until it has.")
	case diskHasGrown.Type != "" && in.age(diskHasGrown.LastTransitionTime.Time) > long:
		return problem(diag.VolumeStuck, final, "The disk of PVC %s has grown to %s, but its file system waits for a new pod", claim.Name, wanted).
			fix("Change a value in spec.postgres_annotations, which restarts PostgreSQL.")
	case len(claim.Status.Conditions) == 0 && in.age(lastStart(w.pods[0])) > long:
		return problem(diag.VolumeStuck, brief, "PVC %s asks for %s, but nothing has begun to grow it", claim.Name, wanted).
			fix("Check that the driver of its StorageClass can grow volumes, and that its resizer runs.")
	default:
		return progress(diag.Growing, "PVC %s is growing from %s to %s", claim.Name, has, wanted)
	}
}

// hasGrownSince says whether the database has more room than when its container ended.
func (in *inspection) hasGrownSince(ended *corev1.ContainerStateTerminated) bool {
	job := in.workload(instance.PostgresVolume)
	return job != nil && job.doneAt().After(ended.FinishedAt.Time)
}
