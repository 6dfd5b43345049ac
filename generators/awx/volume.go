package awx

import (
	corev1 "k8s.io/api/core/v1"

	"github.com/awx-krm/awx-krm/generators/awx/spec"
	"github.com/awx-krm/awx-krm/generators/internal/kube"
	"github.com/awx-krm/awx-krm/internal/flux"
	"github.com/awx-krm/awx-krm/internal/instance"
	"github.com/awx-krm/awx-krm/scripts"
)

// volumeJob grows the managed database's PVC, which no GitOps tool owns. The claim template cannot change, so it stays as it is.
func volumeJob(a *spec.AWX) []kube.Object {
	if !a.GrowsVolume() {
		return nil
	}
	mode := "grow"
	if a.IdleDeployment {
		mode = "grow-idle"
	}
	pod := JobPod(a, instance.PostgresVolume)
	pod.ServiceAccount, pod.Init = instance.PostgresVolume.Name(a.Name), nil
	pod.Containers = []kube.Container{{
		Container: corev1.Container{
			Name:                     "volume",
			Image:                    a.Refs.AWX,
			Args:                     []string{"awx-python", scripts.Dir, instance.VolumeModule, mode},
			Env:                      VolumeEnv(a),
			Resources:                SmallJobResources(a),
			TerminationMessagePolicy: corev1.TerminationMessageFallbackToLogsOnError,
		},
		Mounts:  []kube.Mount{scriptsMount(a, "volume", volumeScripts(a)...)},
		Scratch: []kube.Mount{tempMount()},
	}}
	job := kube.Job(workloadMeta(a, instance.PostgresVolume, kube.ForceReplaceAnnotations()), pod)
	job.Spec.PodFailurePolicy = kube.FailOnExitCode(instance.ExitRefused)
	rule := kube.Allow("persistentvolumeclaims", []string{a.PostgresClaim()}, "get", "patch")
	return append(kube.ServiceAccountWithRole(meta(a, pod.ServiceAccount), nil, rule), job)
}

func volumeScripts(a *spec.AWX) []string {
	if !a.GrowsVolume() {
		return nil
	}
	return scripts.Python(instance.VolumeModule)
}

// VolumeEnv tells instance.VolumeModule which PVC is to have which size.
func VolumeEnv(a *spec.AWX) []corev1.EnvVar {
	return []corev1.EnvVar{
		{Name: instance.ClaimVariable, Value: a.PostgresClaim()},
		{Name: instance.SizeVariable, Value: flux.QuantityText(*a.PostgresVolumeSize)},
	}
}
