package instance

import (
	"cmp"
	"encoding/json"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"github.com/awx-krm/awx-krm/internal/object"
)

// Instance is one AWX, as rendered or live objects show it.
type Instance struct {
	// Name is that of the AWX resource. Kustomize may have renamed the objects since.
	Name, Namespace string
	// App is the Deployment of web, or else of task.
	App *Workload
	// Workloads are its Deployments, StatefulSets, DaemonSets, Jobs and CronJobs, in the order given.
	// Live objects may include Jobs that others have replaced.
	Workloads []*Workload

	// Scripts and State are nil if the objects lack them. State is only ever in a cluster.
	Scripts, State *object.Object
	// These are read from Scripts. What that lacks is a zero value.
	Description Description
	Gate        GateConfig
	Bootstrap   BootstrapConfig
	Secrets     SecretsConfig
	Backups     []BackupSource

	configMaps map[namespaced]*object.Object
}

type namespaced struct{ namespace, name string }

// Find returns the instances among the objects, by namespace and name. It goes by labels
// and volumes, which kustomize's namePrefix and nameSuffix leave alone.
func Find(objects []*object.Object) []*Instance {
	configMaps := map[namespaced]*object.Object{}
	var workloads []*object.Object
	for _, o := range objects {
		if o.Is(object.ConfigMap) {
			configMaps[namespaced{o.Namespace, o.Name}] = o
		} else if o.Is(object.Deployment, object.StatefulSet, object.DaemonSet, object.Job, object.CronJob) {
			workloads = append(workloads, o)
		}
	}

	var found []*Instance
	apps := map[*object.Object]*Workload{}
	for _, o := range workloads {
		awx, app := asApp(o)
		if app == nil {
			continue
		}
		i := slices.IndexFunc(found, func(in *Instance) bool { return in.Name == awx && in.Namespace == o.Namespace })
		if i < 0 {
			i, found = len(found), append(found, &Instance{Name: awx, Namespace: o.Namespace, App: app, configMaps: configMaps})
		} else if app.Role == Web {
			found[i].App = app
		}
		app.Instance, apps[o] = found[i], app
	}
	for _, in := range found {
		in.readConfigMaps()
	}
	slices.SortFunc(found, func(a, b *Instance) int {
		return cmp.Or(cmp.Compare(a.Namespace, b.Namespace), cmp.Compare(a.Name, b.Name))
	})

	for _, o := range workloads {
		w := apps[o]
		if w == nil {
			w = assign(o, found)
		}
		if w != nil {
			w.Resource = w.resourceName()
			w.Instance.Workloads = append(w.Instance.Workloads, w)
		}
	}
	return found
}

// asApp knows the Deployments of web and task by their gate, which those of the operator lack.
func asApp(o *object.Object) (awx string, app *Workload) {
	if !o.Is(object.Deployment) {
		return "", nil
	}
	app = &Workload{Object: o, Template: o.Pod()}
	if app.Template == nil || app.Volume(GateVolume).ConfigMap == nil {
		return "", nil
	}
	if app.Role = Role(app.Variable(RoleVariable)); app.Role != Web && app.Role != Task {
		return "", nil
	}
	awx, named := strings.CutSuffix(o.Labels[LabelName], app.Role.Name(""))
	if !named {
		awx = o.Labels[LabelPartOf] // an overlay has replaced the name label
	}
	return awx, app
}

func (in *Instance) readConfigMaps() {
	in.Scripts, in.State = in.App.ConfigMap(GateVolume), in.App.ConfigMap(StateVolume)
	readJSON(in.Scripts, DescriptionFile, &in.Description)
	readJSON(in.Scripts, GateFile, &in.Gate)
	readJSON(in.Scripts, BootstrapFile, &in.Bootstrap)
	readJSON(in.Scripts, SecretsFile, &in.Secrets)
	readJSON(in.Scripts, BackupsFile, &in.Backups)
	if in.isRelabelled() {
		in.Name = cmp.Or(in.Description.Name, in.Name)
	}
}

// isRelabelled says whether an overlay has replaced the name labels, which then tell no role.
func (in *Instance) isRelabelled() bool { return in.App.Labels[LabelName] != in.App.Role.Name(in.Name) }

// readJSON leaves out what is absent, as in the output of an older awx-krm, or is not of its type.
func readJSON(configMap *object.Object, key string, into any) {
	_ = json.Unmarshal([]byte(configMap.Text("data", key)), into)
}

// ConfigMap returns the one that was rendered under this name, or nil. Kustomize has renamed it as it has the Scripts.
func (in *Instance) ConfigMap(name string) *object.Object {
	if in.Scripts != nil {
		name = strings.Replace(in.Scripts.Name, ScriptsName(in.Description.Name), name, 1)
	}
	return in.configMaps[namespaced{in.Namespace, name}]
}

// Owns says whether an object carries the instance's part-of label: its name, or what an overlay has put in place of that.
func (in *Instance) Owns(o *object.Object) bool {
	partOf := o.Labels[LabelPartOf]
	return o.Namespace == in.Namespace && partOf != "" && (partOf == in.Name || partOf == in.App.Labels[LabelPartOf])
}

// All returns the workloads of a role.
func (in *Instance) All(role Role) []*Workload {
	return slices.DeleteFunc(slices.Clone(in.Workloads), func(w *Workload) bool { return w.Role != role })
}

// First returns the first workload of a role, or nil.
func (in *Instance) First(role Role) *Workload {
	return first(in.Workloads, func(w *Workload) bool { return w.Role == role })
}

// Database returns the managed server that AWX uses, or nil. During a move, All(Database) has the old one too.
func (in *Instance) Database() *Workload {
	major := in.Gate.ManagedVersion
	return first(in.All(Database), func(w *Workload) bool { return major != nil && w.PostgresMajor() == *major })
}

// OldDatabase returns the managed server that a PostgreSQL upgrade reads, or nil.
func (in *Instance) OldDatabase() *Workload {
	current := in.Database()
	return first(in.All(Database), func(w *Workload) bool { return current != nil && w.PostgresMajor() < current.PostgresMajor() })
}

// CompletedSteps are those that State records.
func (in *Instance) CompletedSteps() []Step {
	return ParseSteps(in.State.Text("data", StateCompletedSteps))
}

// SecretKeySecret names the Secret with the secret key, as the pods mount it.
func (in *Instance) SecretKeySecret() string { return in.mountedSecret(SecretKeyVolume(in.Name)) }

// DatabaseSecret names the database Secret, as the pods mount it.
func (in *Instance) DatabaseSecret() string { return in.mountedSecret(DatabaseVolume) }

// MeshSecret names the Secret of the role ReceptorCA or WorkSigning, as the pods mount it.
func (in *Instance) MeshSecret(role SecretRole) string { return in.mountedSecret(role.Name(in.Name)) }

func (in *Instance) mountedSecret(volume string) string {
	return cmp.Or(in.App.Volume(volume).Secret, &corev1.SecretVolumeSource{}).SecretName
}

// first returns the first item that passes the test, or the zero value.
func first[T any](items []T, test func(T) bool) (found T) {
	if i := slices.IndexFunc(items, test); i >= 0 {
		return items[i]
	}
	return found
}
