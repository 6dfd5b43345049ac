package instance

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"github.com/awx-krm/awx-krm/internal/object"
)

// Workload is an object of an instance that runs pods.
type Workload struct {
	*object.Object
	Instance *Instance
	// Role may be one that this package has no constant for.
	Role Role
	// Resource names the resource that the workload comes from. Role.Kind is its kind.
	Resource string
	// Template is its pod. It is never nil.
	Template *corev1.PodTemplateSpec
}

// assign finds a workload's instance and role, or is nil. The label awx-dev-web fits both awx and awx-dev,
// so a role that we know wins, and then the longer name, which sorts later.
func assign(o *object.Object, instances []*Instance) *Workload {
	var w *Workload
	for _, in := range instances {
		if role := in.roleOf(o); role != "" && (w == nil || role.isKnown() || !w.Role.isKnown()) {
			w = &Workload{Object: o, Instance: in, Role: role}
		}
	}
	if w != nil {
		w.Template = cmp.Or(o.Pod(), &corev1.PodTemplateSpec{})
	}
	return w
}

// roleOf is "" for a workload that is not the instance's.
func (in *Instance) roleOf(o *object.Object) Role {
	if o.Namespace != in.Namespace {
		return ""
	}
	if o.Is(object.StatefulSet) && in.isDatabase(o) {
		return Database
	}
	if o.Labels[LabelComponent] == string(HopNode) && in.Owns(o) {
		return HopNode
	}
	suffix, named := strings.CutPrefix(o.Labels[LabelName], in.Name+"-")
	role, managedBy := Role(suffix), o.Labels[LabelManagedBy]
	switch {
	case !named && in.isRelabelled() && in.Owns(o) && o.Is(object.Job):
		job := Workload{Object: o, Instance: in, Template: cmp.Or(o.Pod(), &corev1.PodTemplateSpec{})}
		return job.Step().Role()
	case !named || role == Database || role == HopNode:
		return ""
	case role.isKnown():
		// The name is enough, since a backup may be in a kustomization with other labels.
		return role
	case in.Owns(o) && managedBy != "" && (managedBy == in.App.Labels[LabelManagedBy] || strings.HasSuffix(managedBy, managedBySuffix)):
		return role
	default:
		return "" // such as the user's own awx-exporter
	}
}

// isDatabase reads the selector, since Argo CD may overwrite the object's own instance label.
func (in *Instance) isDatabase(o *object.Object) bool {
	selector := o.Strings("spec", "selector", "matchLabels")
	name := selector[LabelName]
	return strings.HasPrefix(name, postgresPrefix) && (selector[LabelInstance] == name+"-"+in.Name || o.Labels[LabelPartOf] == in.Name)
}

func (w *Workload) resourceName() string {
	switch {
	case w.Role.Kind() == KindAWX:
		return w.Instance.Name
	case w.Role == HopNode:
		return w.Labels[LabelName]
	}
	app := w.Instance.App
	prefix, _, renamed := strings.Cut(app.Name, app.Role.Name(w.Instance.Name))
	// The ServiceAccount comes first: a Job's name may be cut short, or be one that the user chose.
	for _, name := range []string{w.Template.Spec.ServiceAccountName, w.Name} {
		if end := strings.LastIndex(name, w.Role.Name("")); end > 0 && renamed {
			return strings.TrimPrefix(name[:end], prefix)
		} else if end > 0 {
			return name[:end]
		}
	}
	return w.Name
}

// PostgresMajor is the major version of a workload with the role Database, and else 0.
func (w *Workload) PostgresMajor() int {
	major, _ := strconv.Atoi(strings.TrimPrefix(w.Text("spec", "selector", "matchLabels", LabelName), postgresPrefix))
	return major
}

// AwaitsTaskPods says that Kubernetes leaves it to a task pod to restart this database after a change.
func (w *Workload) AwaitsTaskPods() bool {
	return w.Text("spec", "minReadySeconds") == strconv.Itoa(HeldForEver)
}

// MainContainer returns the container that runs web, task or the database server, or an empty one.
func (w *Workload) MainContainer() corev1.Container {
	name := w.Role.Name(w.Instance.Name)
	if w.Role == Database {
		name = PostgresContainer
	}
	return first(w.Template.Spec.Containers, func(c corev1.Container) bool { return c.Name == name })
}

// Volume returns the pod's volume of that name, or an empty one.
func (w *Workload) Volume(name string) corev1.Volume {
	return first(w.Template.Spec.Volumes, func(v corev1.Volume) bool { return v.Name == name })
}

// ConfigMap returns the ConfigMap that a volume mounts, or nil if the objects lack it.
func (w *Workload) ConfigMap(volume string) *object.Object {
	source := w.Volume(volume).ConfigMap
	if source == nil {
		return nil
	}
	return w.Instance.configMaps[namespaced{w.Namespace, source.Name}]
}

// Variable returns a variable's value in the first container that has it, init containers first, or "".
func (w *Workload) Variable(name string) string {
	for _, c := range object.Containers(&w.Template.Spec) {
		if i := slices.IndexFunc(c.Env, func(v corev1.EnvVar) bool { return v.Name == name }); i >= 0 {
			return c.Env[i].Value
		}
	}
	return ""
}

// ReadConfig fills a BackupConfig, a RestoreConfig or the like from the Job's JobFile, if the objects have that.
func (w *Workload) ReadConfig(into any) {
	readJSON(w.ConfigMap(JobScriptsVolume), JobFile, into)
}

// Step is the step that the workload takes, or "" if it takes none or the objects lack its ConfigMap.
func (w *Workload) Step() Step {
	var config struct{ Step Step }
	w.ReadConfig(&config)
	return config.Step
}
