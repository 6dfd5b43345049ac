package awx

import (
	"cmp"
	"slices"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"

	"github.com/awx-krm/awx-krm/generators/awx/spec"
	"github.com/awx-krm/awx-krm/generators/internal/kube"
	"github.com/awx-krm/awx-krm/internal/instance"
	"github.com/awx-krm/awx-krm/scripts"
)

func task(a *spec.AWX) *appsv1.Deployment {
	template := taskPod(a).Template()
	// With 0 the pod keeps Kubernetes' default, which it needs to end its jobs.
	template.Spec.TerminationGracePeriodSeconds = kube.OrNil(a.TerminationGracePeriodSeconds)
	return deployment(a, instance.Task, a.TaskCount(), template)
}

func taskPod(a *spec.AWX) kube.Pod {
	pod := appPod(a, instance.Task, a.TaskPlacement(), a.TaskPodAnnotations())
	pod.Init = slices.Concat(trustInit(a), aroundGate(a, gate(a, instance.Task, drainEnv(a)...), receptorInit(a)), projectsInit(a))
	pod.Containers = []kube.Container{
		withWaitForJobDrain(a, redis(a)),
		withJobDrain(a, taskContainer(a)),
		withWaitForJobDrain(a, receptor(a)),
		withWaitForJobDrain(a, rsyslog(a, instance.Task)),
	}
	addProxy(a, &pod)
	limitInit(&pod)
	if a.SharesProjectsByGroup() {
		pod.Security.FSGroup = cmp.Or(pod.Security.FSGroup, new(int64(projectsGroup)))
	}
	return pod
}

func taskContainer(a *spec.AWX) kube.Container {
	c := awxContainer(a, instance.Task.Name(a.Name))
	c.Command, c.Args = a.TaskCommand, a.TaskArgs
	c.Resources = a.TaskResourceRequirements
	c.LivenessProbe = a.TaskLiveness(allProcessesRun("task"))
	c.StartupProbe = startupProbe(c.LivenessProbe)
	// A rollout stops the old pod when the new one is ready, and AWX refuses launches while it has no ready node.
	c.ReadinessProbe = a.TaskReadiness(kube.Exec("awx-python", scripts.Dir, "task_probe"))
	c.SecurityContext = &corev1.SecurityContext{Privileged: kube.OrNil(a.TaskPrivileged)}
	c.Env = slices.Concat(c.Env, taskEnv(), a.TaskExtraEnv)
	c.Mounts = slices.Concat(c.Mounts, executionEnvironmentMounts(a), ldapMounts(a), socketMounts(a), receptorSharedMounts(a))
	c.Mounts = append(c.Mounts, scriptsMount(a, "task", append(taskScripts(), instance.GateFile, instance.ServersFile)...))
	c.VolumeMounts, c.Scratch = a.TaskExtraVolumeMounts, taskScratch()
	return extrasOf(a, instance.Task).addTo(c)
}

func taskEnv() []corev1.EnvVar {
	return []corev1.EnvVar{
		{Name: "AWX_COMPONENT", Value: "task"},
		supervisorEnv("task"),
		{Name: "AWX_SKIP_MIGRATIONS", Value: "1"},
		kube.FieldEnv("MY_POD_UID", "metadata.uid"),
		kube.FieldEnv("MY_POD_IP", "status.podIP"),
		kube.FieldEnv("MY_POD_NAMESPACE", "metadata.namespace"),
	}
}
