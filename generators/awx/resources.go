package awx

import (
	corev1 "k8s.io/api/core/v1"

	"github.com/awx-krm/awx-krm/generators/awx/spec"
	"github.com/awx-krm/awx-krm/generators/internal/kube"
)

// The limits of containers that have no field of their own. docs/reference/performance.md has the measurements behind them.

var (
	smallNeeds     = kube.Amounts("500m", "256Mi")
	migrationNeeds = kube.Amounts("1", "1Gi")
)

// limited is what the user limits in AWX's own containers, and so wants limited in the others.
func limited(a *spec.AWX) kube.Limited {
	return kube.LimitedByAny(a.WebResourceRequirements, a.TaskResourceRequirements, a.EEResourceRequirements, a.InitContainerResourceRequirements)
}

// DataJobResources are those of the Jobs that migrate or move the database. They get as much
// as task, because limits that suit an init container would starve them.
func DataJobResources(a *spec.AWX) corev1.ResourceRequirements {
	return limited(a).Limit(jobRequests(a), migrationNeeds, a.InitContainerResourceRequirements, a.TaskResourceRequirements)
}

// HopNodeResources follow those of the task pod's receptor, unless the hop node has its own.
func HopNodeResources(a *spec.AWX, own *corev1.ResourceRequirements) corev1.ResourceRequirements {
	if own != nil {
		return limitedEverywhere(a).Limit(*own, smallNeeds, a.EEResourceRequirements)
	}
	return limited(a).Limit(corev1.ResourceRequirements{}, smallNeeds, a.EEResourceRequirements)
}

// CompleteLimits is for a short-lived container that has a field of its own. That stands as
// written, unless it lacks a limit that all of web's and task's containers have.
func CompleteLimits(a *spec.AWX, r corev1.ResourceRequirements) corev1.ResourceRequirements {
	return limitedEverywhere(a).Limit(r, migrationNeeds, a.TaskResourceRequirements)
}

// limitedEverywhere is what all of web's and task's containers limit, as a ResourceQuota would demand.
func limitedEverywhere(a *spec.AWX) kube.Limited {
	return kube.LimitedByAll(
		a.WebResourceRequirements, a.TaskResourceRequirements, a.EEResourceRequirements, a.RedisResourceRequirements, a.RsyslogResourceRequirements,
	)
}

// SmallJobResources are those of a Job that runs a script without loading AWX.
func SmallJobResources(a *spec.AWX) corev1.ResourceRequirements {
	return limited(a).Limit(jobRequests(a), smallNeeds, a.InitContainerResourceRequirements)
}

func metricsResources(a *spec.AWX) corev1.ResourceRequirements {
	return limited(a).Limit(kube.Requests("100m", "100Mi"), migrationNeeds, a.TaskResourceRequirements)
}

func gateResources(a *spec.AWX) corev1.ResourceRequirements {
	return kube.WithMemoryLimitOfAtLeast(a.InitContainerResourceRequirements, *smallNeeds.Memory())
}

func jobRequests(a *spec.AWX) corev1.ResourceRequirements {
	return corev1.ResourceRequirements{Requests: a.InitContainerResourceRequirements.Requests}
}

// limitInit gives init containers the limits that all the pod's other containers have. It
// takes the largest of those, which adds nothing to what a quota counts for the pod.
func limitInit(pod *kube.Pod) {
	var others []corev1.ResourceRequirements
	for _, c := range pod.Containers {
		others = append(others, c.Resources)
	}
	for i := range pod.Init {
		pod.Init[i].Resources = kube.LimitedByAll(others...).Limit(pod.Init[i].Resources, smallNeeds, others...)
	}
}
