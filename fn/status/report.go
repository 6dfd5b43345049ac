package status

import (
	"cmp"
	"fmt"
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/duration"

	"github.com/awx-krm/awx-krm/internal/diag"
	"github.com/awx-krm/awx-krm/internal/instance"
	"github.com/awx-krm/awx-krm/internal/object"
)

// Report is the state of some instances. Its JSON form is part of the command's interface.
type Report struct {
	Instances []Instance `json:"instances"`
	// Notes say what could not be read.
	Notes []string `json:"notes"`
}

// Instance is the state of one AWX.
type Instance struct {
	Name      string `json:"name"`
	Namespace string `json:"namespace"`
	Healthy   bool   `json:"healthy"`
	// State is healthy, unverified, progressing, stopped or unhealthy.
	State   string `json:"state"`
	Version string `json:"version"`
	// OldVersion is that of any pods from before an upgrade.
	OldVersion  string      `json:"oldVersion,omitempty"`
	Address     string      `json:"address"`
	PortForward string      `json:"portForward,omitempty"`
	Components  []Component `json:"components"`
	Migrations  *Migrations `json:"migrations,omitempty"`
	LastBackup  *Backup     `json:"lastBackup"`
	Content     *Content    `json:"content,omitempty"`
	Nodes       []Node      `json:"nodes,omitempty"`
	// AutomationHeld says that a restore has switched off the schedules and the execution nodes.
	AutomationHeld  bool     `json:"automationHeld,omitempty"`
	AdminUser       string   `json:"adminUser,omitempty"`
	PasswordCommand string   `json:"passwordCommand"`
	Cause           *Cause   `json:"cause"`
	Notes           []string `json:"notes"`

	// takesJobs holds also where a backup or a scheduled Job is in trouble, and where there is only a doubt.
	takesJobs bool
	// lacksContent says that AWX is up, and the cause is that of its content.
	lacksContent bool
}

// Component is the database, web, task or a hop node.
type Component struct {
	Role string `json:"role"`
	Name string `json:"name,omitempty"`
	// State is ready, updating, not ready, stopped or missing. A database may also be external or unknown.
	State   string `json:"state"`
	Ready   int32  `json:"ready"`
	Desired int32  `json:"desired"`
}

// Diagnose reports on the instances with this namespace and name. An empty one stands for all.
func Diagnose(s *Snapshot, namespace, name string) (Report, error) {
	instances := s.inspect(namespace, name)
	if len(instances) == 0 {
		return Report{}, s.noInstance(namespace, name)
	}
	var report Report
	for _, in := range instances {
		report.Instances = append(report.Instances, in.report())
	}
	report.Notes = s.gaps(report.Healthy())
	return report, nil
}

// Healthy says whether all the instances are.
func (r Report) Healthy() bool {
	return !slices.ContainsFunc(r.Instances, func(in Instance) bool { return !in.Healthy })
}

// NeedsAttention says whether any instance is known not to be healthy. A doubt does not count.
func (r Report) NeedsAttention() bool {
	return slices.ContainsFunc(r.Instances, func(in Instance) bool { return in.Cause != nil && !in.Cause.isDoubt() })
}

func (in *inspection) report() Instance {
	r := Instance{
		Name: in.Name, Namespace: in.Namespace,
		Components: in.components(), Migrations: in.migrations(), LastBackup: in.lastBackup(), Notes: append(in.pastKills(), in.certificateNotes()...),
	}
	r.Content, r.Nodes = in.content(), in.nodes()
	r.AutomationHeld = in.State.Has("data", instance.StateAutomationHeld)
	r.Version, r.OldVersion = in.versions()
	r.Address, r.PortForward = in.address()
	r.AdminUser, r.PasswordCommand = in.admin()
	var doubtful *Cause
	if r.Cause = in.firstCause(); r.Cause == nil {
		r.Cause, doubtful = in.obstacleToJobs()
	}
	if r.Cause == nil {
		r.Cause = in.contentCause()
		r.lacksContent = r.Cause != nil
	}
	if r.Cause == nil {
		r.takesJobs, r.Cause = true, cmp.Or(in.backgroundCause(), in.certificateCause(), doubtful)
	}
	switch {
	case r.Cause == nil:
		r.State, r.Healthy = "healthy", true
	case r.Cause.isDoubt():
		r.State = "unverified"
	case r.Cause.isProgress():
		r.State = "progressing"
	case r.Cause.Code == diag.Stopped.Name:
		r.State = "stopped"
	default:
		r.State = "unhealthy"
	}
	return r
}

func (in *inspection) components() []Component {
	var components []Component
	for _, role := range []instance.Role{instance.Database, instance.Web, instance.Task, instance.HopNode} {
		if in.workload(role) == nil && role != instance.HopNode {
			components = append(components, Component{Role: string(role), State: in.absence(role)})
		}
		for _, w := range filter(in.current, func(w *workload) bool { return w.Role == role }) {
			c := Component{Role: string(role), Name: w.Name, State: w.state(), Ready: w.ready, Desired: w.desired}
			if w.isOldDatabase() {
				c.Role = "old database"
			} else if role == instance.HopNode {
				c.Role = "hop node"
			}
			components = append(components, c)
		}
	}
	return components
}

func (w *workload) state() string {
	switch {
	case w.desired == 0:
		return "stopped"
	case w.rolledOut:
		return "ready"
	case w.ready >= w.desired:
		return "updating"
	default:
		return "not ready"
	}
}

// absence is the state of a component that has no workload.
func (in *inspection) absence(r instance.Role) string {
	switch {
	case r != instance.Database:
		return "missing"
	case in.Scripts != nil && in.Gate.ManagedVersion == nil:
		return "external"
	case in.isDump, in.unread["statefulsets"], in.Scripts == nil:
		return "unknown"
	default:
		return "missing"
	}
}

func (in *inspection) versions() (current, old string) {
	// Not the version label, which an overlay's images: leaves as it was.
	versionOf := func(pod *corev1.PodSpec) string {
		image := container(pod, instance.GateContainer).Image
		_, tag, _ := object.SplitImage(image)
		return cmp.Or(tag, image)
	}
	current = versionOf(&in.App.Template.Spec)
	for _, pod := range in.pods {
		isApp := in.plays(pod, instance.Web) || in.plays(pod, instance.Task)
		if version := versionOf(&pod.Spec); isApp && pod.Status.Phase == corev1.PodRunning && version != current {
			old = version
		}
	}
	return current, old
}

// plays says whether a pod has the role. It may be of an old ReplicaSet, or be stopping.
func (in *inspection) plays(pod *corev1.Pod, role instance.Role) bool {
	return pod.Labels[instance.LabelName] == role.Name(in.Name)
}

func (in *inspection) admin() (user, passwordCommand string) {
	name := first(in.Description.Secrets, func(use instance.SecretUse) bool { return use.Key == "adminPasswordSecret" }).Name
	// Only the Job has the name with the hash that kustomize may have added.
	if job := in.workload(instance.Migration); job != nil {
		name = cmp.Or(first(job.Uses(), func(use object.Use) bool { return job.fieldOf(use) == adminPasswordField }).Name, name)
	}
	name = cmp.Or(name, instance.AdminPassword.Name(in.Name))
	return in.Bootstrap.AdminUser, fmt.Sprintf("kubectl -n %s get secret %s -o jsonpath='{.data.password}' | base64 -d", in.Namespace, name)
}

// pastKills tells of containers that have recovered from a kill for memory, since it explains a lost job.
func (in *inspection) pastKills() []string {
	notes := []string{}
	for _, w := range in.current {
		for _, pod := range w.pods {
			for _, c := range pod.Status.ContainerStatuses {
				if last := c.LastTerminationState.Terminated; c.State.Running != nil && wasKilledForMemory(last) && !in.killedLately(c) {
					kill := in.memoryCause(w, pod, c)
					notes = append(notes, fmt.Sprintf("%s That was %s ago. %s", kill.Message, duration.HumanDuration(in.age(last.FinishedAt.Time)), kill.Remedy))
				}
			}
		}
	}
	return notes
}
