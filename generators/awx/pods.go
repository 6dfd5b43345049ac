package awx

import (
	"math"
	"strings"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/intstr"

	"github.com/awx-krm/awx-krm/generators/awx/spec"
	"github.com/awx-krm/awx-krm/generators/internal/kube"
)

// appPod is the base of the web pod and the task pod.
func appPod(a *spec.AWX, component string, placement kube.Placement, annotations map[string]string) kube.Pod {
	pod := JobPod(a, component)
	pod.ServiceAccount = a.Name
	pod.Placement = placement
	pod.Volumes = a.ExtraVolumes
	pod.Annotations = kube.Merge(map[string]string{"kubectl.kubernetes.io/default-container": a.Named(component)}, annotations)
	if waitsForDataCopy(a) {
		pod.Annotations["awx-krm.dev/awaits"] = strings.Join(a.Steps, ",")
	}
	return pod
}

func deployment(a *spec.AWX, component string, replicas *int32, template corev1.PodTemplateSpec) *appsv1.Deployment {
	d := &appsv1.Deployment{
		ObjectMeta: componentMeta(a, component),
		Spec: appsv1.DeploymentSpec{
			Replicas:                replicas,
			Selector:                &metav1.LabelSelector{MatchLabels: a.Selector(component)},
			Template:                template,
			ProgressDeadlineSeconds: ProgressDeadline(a),
			RevisionHistoryLimit:    a.RevisionHistoryLimit,
		},
	}
	if waitsForDataCopy(a) {
		// The old pods stop at once, and the new ones wait in their gate init container, so nothing writes while data is copied.
		d.Spec.Strategy = appsv1.DeploymentStrategy{
			Type:          appsv1.RollingUpdateDeploymentStrategyType,
			RollingUpdate: &appsv1.RollingUpdateDeployment{MaxSurge: new(intstr.FromInt32(0)), MaxUnavailable: new(intstr.FromString("100%"))},
		}
	}
	return d
}

// ProgressDeadline is how long new pods may wait before Argo CD and Flux show a failure. They
// wait for running jobs, a restore and a migration, for which the default of ten minutes is too short.
func ProgressDeadline(a *spec.AWX) *int32 {
	const day = 24 * 60 * 60
	return new(int32(day + min(versionDrainSeconds(a), math.MaxInt32-day)))
}

// waitsForDataCopy says whether AWX must stop for a restore, a PostgreSQL upgrade or a copy from another database.
func waitsForDataCopy(a *spec.AWX) bool {
	return len(a.Steps) > 0
}
