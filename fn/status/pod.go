package status

import (
	"cmp"
	"slices"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"

	"github.com/awx-krm/awx-krm/internal/diag"
	"github.com/awx-krm/awx-krm/internal/instance"
	"github.com/awx-krm/awx-krm/internal/pattern"
)

// podCause follows a pod's way, from the scheduler to its readiness, and names the first obstacle. It is never nil for a failed pod.
func (in *inspection) podCause(w *workload, pod *corev1.Pod) *Cause {
	switch {
	case pod.Status.Phase == corev1.PodSucceeded:
		return nil
	case pod.Status.Phase == corev1.PodFailed:
		return in.failedPod(w, pod)
	case pod.Spec.NodeName == "":
		return in.schedulingCause(w, pod)
	}
	reference := in.referenceCause(w, pod)
	if reference != nil && !reference.isProgress() {
		return reference
	}
	for _, c := range containerStatuses(pod) {
		if cause := in.containerCause(w, pod, c); cause != nil {
			return cause
		}
	}
	return cmp.Or(reference, in.slowPod(w, pod))
}

func (in *inspection) failedPod(w *workload, pod *corev1.Pod) *Cause {
	if pod.Status.Reason == "SysctlForbidden" {
		return problem(diag.Policy, final, "The node refuses pod %s: %s", pod.Name, in.quote(pod.Status.Message)).
			fix("Allow it in the kubelet's allowedUnsafeSysctls, or change spec.uwsgi_listen_queue_size or %s.", w.fields().security)
	}
	for _, c := range containerStatuses(pod) {
		if ended := crash(c); ended != nil && pod.Status.Reason == "" {
			return in.crashCause(w, pod, c, ended)
		}
	}
	return problem(diag.Stuck, long, "Pod %s was ended: %s", pod.Name, in.quote(cmp.Or(pod.Status.Message, pod.Status.Reason, "no reason is given"))).
		fix("%s", w.adviceOnEviction(pod)).then("See " + in.kubectl("describe pod", pod.Name) + ".")
}

func (w *workload) adviceOnEviction(pod *corev1.Pod) string {
	if w.stagesOnTheNode() && strings.Contains(pod.Status.Message, "ephemeral") {
		return roomForTheDump
	}
	return ""
}

var (
	imageReasons = []string{"ErrImagePull", "ImagePullBackOff", "ErrImageNeverPull", "InvalidImageName", "ImageInspectError", "RegistryUnavailable"}
	noSuchImage  = pattern.New(`(?i)not found|manifest unknown|no match for platform`)
	needsLogin   = pattern.New(`(?i)unauthorized|denied|forbidden|authoriz`)
)

func (in *inspection) containerCause(w *workload, pod *corev1.Pod, c corev1.ContainerStatus) *Cause {
	waiting := cmp.Or(c.State.Waiting, &corev1.ContainerStateWaiting{})
	switch {
	case slices.Contains(imageReasons, waiting.Reason):
		return in.imageCause(w, pod, c.Name, waiting)
	case strings.Contains(waiting.Message, "runAsNonRoot"):
		return problem(diag.Policy, final, "The node refuses container %s of pod %s: %s", c.Name, pod.Name, in.quote(waiting.Message)).
			fix("Set runAsUser in %s.", w.fields().security)
	case strings.Contains(waiting.Message, startedTooSmall), in.killedLately(c):
		return in.memoryCause(w, pod, c)
	case crash(c) != nil:
		return in.crashCause(w, pod, c, crash(c))
	case c.State.Running != nil && (w.job != nil || c.Name == instance.GateContainer):
		return in.loggedCause(w, in.logs[Log{pod.Namespace, pod.Name, c.Name}])
	default:
		return nil
	}
}

func (in *inspection) imageCause(w *workload, pod *corev1.Pod, name string, waiting *corev1.ContainerStateWaiting) *Cause {
	reason := cmp.Or(waiting.Message, waiting.Reason)
	image := container(&pod.Spec, name).Image
	// While it backs off, an older kubelet gives the registry's answer in an event only.
	e := in.event(pod, func(e *corev1.Event) bool { return strings.HasPrefix(e.Message, `Failed to pull image "`+image+`"`) })
	if e != nil && waiting.Reason == "ImagePullBackOff" {
		reason = e.Message
	}
	c := problem(diag.ImagePull, long, "Pod %s cannot get the image %s: %s", pod.Name, image, in.quote(reason))
	switch field := w.fieldsOf(name).image; {
	case waiting.Reason == "ErrImageNeverPull":
		return c.lasting(final).fix("Correct %s, load the image onto the node, or change its pull policy.", field)
	case waiting.Reason == "InvalidImageName", noSuchImage.MatchString(reason):
		return c.lasting(final).fix("Correct %s.", field)
	case needsLogin.MatchString(reason):
		return c.lasting(brief).fix("Correct %s, or name a login for the registry in spec.image_pull_secrets.", field)
	default:
		return c.fix("Check %s, and that the node can reach the registry.", field)
	}
}

// slowPod is for a pod with no obvious trouble. Its events or its age may show some.
func (in *inspection) slowPod(w *workload, pod *corev1.Pod) *Cause {
	if w.job == nil && podCondition(pod, corev1.PodReady).Status == corev1.ConditionTrue {
		return nil
	}
	describe := in.kubectl("describe pod", pod.Name)
	statuses := containerStatuses(pod)
	running := first(statuses, func(c corev1.ContainerStatus) bool { return c.State.Running != nil && !c.Ready })
	warning := cmp.Or(in.event(pod, isWarning), &corev1.Event{}).Message
	switch sidecar := lingeringSidecar(w, pod); {
	case sidecar != "":
		return problem(diag.Stuck, brief, "%s has done its work, but container %s of pod %s does not end", w, sidecar, pod.Name).
			fix("Move it to initContainers, with restartPolicy: Always, in %s or the overlay that adds it.", w.patches()).
			then("If a webhook adds it, turn off the injection of sidecars for the Jobs' pods.").then(in.runAgain(w))
	case running.Name == "" && pod.Status.Phase == corev1.PodPending:
		return in.creationCause(pod)
	case w.job != nil:
		return nil
	case running.Name == instance.GateContainer:
		return in.unexplainedGate(pod, running)
	case pod.Status.Phase == corev1.PodPending:
		return progress(diag.Starting, "Pod %s runs its init container %s", pod.Name, running.Name)
	case lastScriptLine(warning).code == diag.JobsRunning: // a readiness probe has no log, only this event
		return in.waitCause(w, lastScriptLine(strings.TrimPrefix(warning, "Readiness probe failed: "))).asSymptom()
	case in.age(lastStart(pod)) < long:
		return progress(diag.Starting, "Pod %s is starting", pod.Name)
	}
	c := problem(diag.Stuck, long, "Pod %s runs, but is not ready%s", pod.Name, in.lastWords(warning))
	if running.Name == "" {
		return c.fix("See %s.", describe)
	}
	return c.asSymptom().fix("See %s and %s.", in.kubectl("logs", pod.Name, "-c", running.Name), describe)
}

// creationCause is for a pod on a node, none of whose containers runs.
func (in *inspection) creationCause(pod *corev1.Pod) *Cause {
	e := in.event(pod, func(*corev1.Event) bool { return true })
	if e != nil && e.Reason == "Pulling" {
		return progress(diag.Starting, "Pod %s is pulling an image", pod.Name)
	}
	reason := ""
	if e != nil && isWarning(e) {
		reason = e.Message
	}
	for _, c := range containerStatuses(pod) {
		if c.State.Waiting != nil {
			reason = cmp.Or(c.State.Waiting.Message, reason)
		}
	}
	// The kubelet tries a failed mount again after two minutes at most, and until then its warning may be out of date.
	missed := missedSecret.FindStringSubmatch(reason)
	mayBeOver := in.age(pod.CreationTimestamp.Time) < 2*brief || missed != nil && in.object("Secret", missed[1]) != nil
	describe := in.kubectl("describe pod", pod.Name)
	switch {
	case mayBeOver, reason == "" && in.age(lastStart(pod)) < 3*long:
		return progress(diag.Starting, "Pod %s is starting", pod.Name)
	case reason == "":
		return problem(diag.Stuck, long, "Pod %s does not start, and no event says why", pod.Name).asSymptom().fix("See %s.", describe)
	default:
		return problem(diag.Stuck, long, "Pod %s does not start: %s", pod.Name, in.quote(reason)).fix("See %s.", describe)
	}
}

var missedSecret = pattern.New(`secret "(.+)" not found`)

// lingeringSidecar names an added container that still runs when a Job's own have ended, or is "".
func lingeringSidecar(w *workload, pod *corev1.Pod) string {
	statuses := pod.Status.ContainerStatuses
	own := filter(statuses, func(c corev1.ContainerStatus) bool { return !w.fieldsOf(c.Name).added })
	if w.job == nil || own == nil || slices.ContainsFunc(own, func(c corev1.ContainerStatus) bool { return c.State.Terminated == nil }) {
		return ""
	}
	return first(statuses, func(c corev1.ContainerStatus) bool { return c.State.Running != nil }).Name
}

// lastStart is when the pod or any of its containers last started.
func lastStart(pod *corev1.Pod) time.Time {
	last := pod.CreationTimestamp.Time
	for _, c := range containerStatuses(pod) {
		if c.State.Running != nil {
			last = latest(last, c.State.Running.StartedAt.Time)
		} else if c.State.Terminated != nil {
			last = latest(last, c.State.Terminated.FinishedAt.Time)
		}
	}
	return last
}
