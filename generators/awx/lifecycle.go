package awx

import (
	"slices"
	"strconv"

	corev1 "k8s.io/api/core/v1"

	"github.com/awx-krm/awx-krm/generators/awx/spec"
	"github.com/awx-krm/awx-krm/generators/internal/kube"
	"github.com/awx-krm/awx-krm/internal/instance"
	"github.com/awx-krm/awx-krm/scripts"
)

// The probes of the web and task containers, and the preStop hooks that let requests and jobs finish.

const (
	startTaskScript      = "start-task.sh"
	drainScript          = "drain.sh"
	awaitDrainScript     = "await-drain.sh"
	finishRequestsScript = "finish-requests.sh"

	// webGraceSeconds covers that script's ten seconds, and the two minutes for which nginx lets a request wait.
	webGraceSeconds = 150
)

// allProcessesRun relies on supervisorctl, which exits non-zero if it or any process is down.
// Its folder differs between images, so it is looked up in the PATH.
func allProcessesRun(container string) corev1.ProbeHandler {
	return kube.Exec("supervisorctl", "-c", supervisorConfig(container), "status")
}

// startupProbe holds a liveness probe back for up to 15 minutes. The launch scripts
// run several of AWX's commands before they start the supervisor.
func startupProbe(liveness *corev1.Probe) *corev1.Probe {
	if liveness == nil {
		return nil
	}
	return &corev1.Probe{ProbeHandler: liveness.ProbeHandler, PeriodSeconds: 5, TimeoutSeconds: 10, FailureThreshold: 180}
}

// withRequestDrain adds a preStop hook that keeps a container of the web pod up until the last request is answered.
func withRequestDrain(a *spec.AWX, c kube.Container) kube.Container {
	c.Lifecycle = preStop(finishRequestsScript)
	c.Mounts = append(c.Mounts, scriptsMount(a, "stop", finishRequestsScript))
	return c
}

// taskScripts are the files that the task container's readiness probe and hooks run, and those that they start.
func taskScripts() []string {
	return append(scripts.Python("task_probe", "drain", "end_jobs", "database_restart"), startTaskScript, drainScript)
}

// withJobDrain adds hooks that keep jobs off the task container until it is ready, let them finish before it stops,
// and end those that take too long.
func withJobDrain(a *spec.AWX, c kube.Container) kube.Container {
	c.Lifecycle = &corev1.Lifecycle{PostStart: hook(startTaskScript), PreStop: hook(drainScript)}
	c.Env = append(c.Env, corev1.EnvVar{Name: instance.GraceVariable, Value: strconv.FormatInt(a.TerminationGracePeriodSeconds, 10)})
	c.Mounts = append(c.Mounts, drainStateMount())
	return c
}

// withWaitForJobDrain adds a preStop hook that keeps a sidecar up until the task container's jobs have finished.
func withWaitForJobDrain(a *spec.AWX, c kube.Container) kube.Container {
	c.Lifecycle = preStop(awaitDrainScript)
	c.Mounts = slices.Concat(c.Mounts, []kube.Mount{scriptsMount(a, "drain", awaitDrainScript), drainStateMount()})
	return c
}

func drainStateMount() kube.Mount {
	return kube.EmptyDir("pre-stop-data").At("/var/lib/pre-stop")
}

// drainEnv is for the migration Job and the task pod's gate.
func drainEnv(a *spec.AWX) []corev1.EnvVar {
	return []corev1.EnvVar{{Name: instance.DrainVariable, Value: strconv.FormatInt(a.DrainSeconds(), 10)}}
}

func preStop(script string) *corev1.Lifecycle {
	return &corev1.Lifecycle{PreStop: hook(script)}
}

func hook(script string) *corev1.LifecycleHandler {
	return &corev1.LifecycleHandler{Exec: &corev1.ExecAction{Command: []string{"/bin/sh", scripts.Dir + "/" + script}}}
}
