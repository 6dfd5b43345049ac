package awx

import (
	"slices"
	"strconv"

	corev1 "k8s.io/api/core/v1"

	"github.com/awx-krm/awx-krm/generators/awx/spec"
	"github.com/awx-krm/awx-krm/generators/internal/kube"
	"github.com/awx-krm/awx-krm/scripts"
)

// How the web and task containers show that they are up, and how they stop without losing work.

const (
	drainScript          = "drain.sh"
	awaitDrainScript     = "await-drain.sh"
	finishRequestsScript = "finish-requests.sh"
)

func drains(a *spec.AWX) bool {
	return a.TerminationGracePeriodSeconds != nil
}

// allProcessesRun relies on supervisorctl, which exits non-zero if it or any process is down.
// Its folder differs between images, so it is looked up in the PATH.
func allProcessesRun(component string) corev1.ProbeHandler {
	return kube.Exec("supervisorctl", "-c", supervisorConfig(component), "status")
}

// startupProbe holds a liveness probe back for up to 15 minutes. The launch scripts
// run several of AWX's commands before they start the supervisor.
func startupProbe(liveness *corev1.Probe) *corev1.Probe {
	if liveness == nil {
		return nil
	}
	return &corev1.Probe{ProbeHandler: liveness.ProbeHandler, PeriodSeconds: 5, TimeoutSeconds: 10, FailureThreshold: 180}
}

// finishingRequests keeps a container of the web pod up until the pod's last request is answered.
func finishingRequests(a *spec.AWX, c kube.Container) kube.Container {
	c.Lifecycle = preStop(finishRequestsScript)
	c.Mounts = append(c.Mounts, scriptsMount(a, "stop", finishRequestsScript))
	return c
}

// taskScripts are what the task container's probe and drain run.
func taskScripts(a *spec.AWX) []string {
	if drains(a) {
		return append(scripts.Python("task_ready", "drain"), drainScript)
	}
	return scripts.Python("task_ready")
}

// draining lets the task container's jobs finish before it stops.
func draining(a *spec.AWX, c kube.Container) kube.Container {
	if !drains(a) {
		return c
	}
	c.Lifecycle = preStop(drainScript)
	c.Mounts = append(c.Mounts, drainStateMount())
	if c.LivenessProbe != nil {
		// A failed probe drains too. The pod stays then, and would never take a job again.
		c.Lifecycle.PostStart = &corev1.LifecycleHandler{Exec: &corev1.ExecAction{Command: kube.Shell(scripts.Text("resume.sh"))}}
	}
	return c
}

// awaitingDrain keeps a sidecar up while the task container drains.
func awaitingDrain(a *spec.AWX, c kube.Container) kube.Container {
	if drains(a) {
		c.Lifecycle = preStop(awaitDrainScript)
		c.Mounts = slices.Concat(c.Mounts, []kube.Mount{scriptsMount(a, "drain", awaitDrainScript), drainStateMount()})
	}
	return c
}

func drainStateMount() kube.Mount {
	return kube.EmptyDir("pre-stop-data").At("/var/lib/pre-stop")
}

// drainEnv tells the migration Job and the task pod's gate how long a new version waits for running jobs.
func drainEnv(a *spec.AWX) []corev1.EnvVar {
	if !drains(a) {
		return nil
	}
	return []corev1.EnvVar{{Name: "DRAIN_SECONDS", Value: strconv.FormatInt(*a.TerminationGracePeriodSeconds, 10)}}
}

func preStop(script string) *corev1.Lifecycle {
	return &corev1.Lifecycle{PreStop: &corev1.LifecycleHandler{Exec: &corev1.ExecAction{Command: []string{"/bin/sh", scripts.Dir + "/" + script}}}}
}
