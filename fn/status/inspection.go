package status

import (
	"cmp"
	"slices"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/awx-krm/awx-krm/internal/instance"
	"github.com/awx-krm/awx-krm/internal/object"
)

// inspection is one instance in a snapshot.
type inspection struct {
	*Snapshot
	*instance.Instance
	// all has the workloads that have pods of their own, newest first.
	all []*workload
	// current lacks those that are left over from an earlier input, and contentRuns, which AWX does not need. It is in the order of need.
	current []*workload
	pods    []*corev1.Pod
	// events are the latest first.
	events []*corev1.Event
}

// orderOfNeed has each role after those that it may wait for. Any other role comes last.
var orderOfNeed = []instance.Role{
	instance.Secrets, instance.PostgresVolume, instance.Database, instance.PostgresUpgrade, instance.PostgresCopy, instance.Restore,
	instance.Migration, instance.Web, instance.Task, instance.HopNode,
}

// inspect looks at the instances with this namespace and name. An empty one stands for all.
func (s *Snapshot) inspect(namespace, name string) []*inspection {
	var found []*inspection
	for _, awx := range instance.Find(s.objects) {
		if (namespace == "" || namespace == awx.Namespace) && (name == "" || name == awx.Name) {
			found = append(found, s.newInspection(awx))
		}
	}
	return found
}

func (s *Snapshot) newInspection(awx *instance.Instance) *inspection {
	in := &inspection{Snapshot: s, Instance: awx}
	in.pods, in.events = list[corev1.Pod](in, "Pod"), list[corev1.Event](in, "Event")
	slices.SortStableFunc(in.events, func(a, b *corev1.Event) int { return lastSeen(b).Compare(lastSeen(a)) })
	for _, w := range awx.Workloads {
		if w.Is(object.Deployment, object.StatefulSet, object.Job) && !w.Has("metadata", "deletionTimestamp") && !w.Role.GathersMetrics() {
			in.all = append(in.all, in.newWorkload(w))
		}
	}
	in.current = slices.DeleteFunc(slices.Clone(in.all), func(w *workload) bool {
		return w.Role == instance.Content || in.hasLeftTheInput(w) || in.isReplaced(w)
	})
	place := func(w *workload) int { return slices.Index(append(slices.Clip(orderOfNeed), w.Role), w.Role) }
	slices.SortStableFunc(in.current, func(a, b *workload) int {
		return cmp.Or(place(a)-place(b), cmp.Compare(a.Resource, b.Resource), b.PostgresMajor()-a.PostgresMajor())
	})
	return in
}

// isReplaced says whether another Job of the same resource counts in its place, since kubectl apply prunes none.
func (in *inspection) isReplaced(w *workload) bool {
	if w.job == nil {
		return false
	}
	jobs := filter(in.all, func(other *workload) bool {
		return other.job != nil && other.isLike(w.Workload) && other.isBackground() == w.isBackground()
	})
	// After a reverted upgrade the right Job is the older one, and its image gives it away.
	image := container(&in.App.Template.Spec, instance.GateContainer).Image
	withImage := first(jobs, func(job *workload) bool {
		return !job.isBackground() && slices.ContainsFunc(job.Template.Spec.Containers, func(c corev1.Container) bool { return c.Image == image })
	})
	return w != cmp.Or(withImage, jobs[0])
}

func (in *inspection) hasLeftTheInput(w *workload) bool {
	asksFor := func(role instance.Role) bool {
		return slices.ContainsFunc(in.Description.Steps, func(step instance.Step) bool {
			return step.Role() == role && (role != instance.Restore || step.Detail() == w.Resource)
		})
	}
	switch {
	case in.Scripts == nil:
		return w.Role == instance.Database && w.Workload != in.First(instance.Database)
	case w.isOldDatabase():
		return !asksFor(instance.PostgresUpgrade) && (in.Gate.ManagedVersion != nil || !asksFor(instance.PostgresCopy))
	case w.Role == instance.PostgresVolume:
		return !in.Scripts.Has("data", instance.VolumeModule+".py")
	case w.Role == instance.Secrets:
		return !in.Scripts.Has("data", instance.SecretsFile)
	default:
		return w.Role.LoadsData() && !asksFor(w.Role)
	}
}

// workload returns the first current one with the role, or nil. It is never the database that a move leaves.
func (in *inspection) workload(role instance.Role) *workload {
	return first(in.current, func(w *workload) bool { return w.Role == role && !w.isOldDatabase() })
}

// find returns the objects of one kind in the instance's namespace, newest first.
func (in *inspection) find(groupKind string) []*object.Object {
	return filter(in.objects, func(o *object.Object) bool { return o.Namespace == in.Namespace && o.Is(groupKind) })
}

// object returns the one of that name, or nil.
func (in *inspection) object(groupKind, name string) *object.Object {
	return first(in.find(groupKind), func(o *object.Object) bool { return o.Name == name })
}

// list is find, with Kubernetes' own types.
func list[T any](in *inspection, groupKind string) []*T {
	var typed []*T
	for _, o := range in.find(groupKind) {
		typed = append(typed, as[T](o))
	}
	return typed
}

func as[T any](o *object.Object) *T {
	typed := new(T)
	_ = o.Decode(typed) // the API server has checked it, and what was blanked out in a dump may stay empty
	return typed
}

// event returns the latest event of an object that passes the test, or nil.
func (in *inspection) event(o metav1.Object, test func(*corev1.Event) bool) *corev1.Event {
	return first(in.events, func(e *corev1.Event) bool {
		return e.InvolvedObject.Name == o.GetName() && e.InvolvedObject.UID == o.GetUID() && test(e)
	})
}

func isWarning(e *corev1.Event) bool { return e.Type == corev1.EventTypeWarning }

func lastSeen(e *corev1.Event) time.Time {
	if e.Series != nil {
		return e.Series.LastObservedTime.Time
	}
	return latest(e.LastTimestamp.Time, e.EventTime.Time, e.CreationTimestamp.Time)
}

func (in *inspection) age(t time.Time) time.Duration { return in.now.Sub(t) }

// kubectl spells a command for the user to run.
func (in *inspection) kubectl(arguments ...string) string {
	return "`kubectl -n " + in.Namespace + " " + strings.Join(arguments, " ") + "`"
}

func latest(times ...time.Time) time.Time { return slices.MaxFunc(times, time.Time.Compare) }

// first returns the first item that passes the test, or the zero value.
func first[T any](items []T, test func(T) bool) (found T) {
	if i := slices.IndexFunc(items, test); i >= 0 {
		return items[i]
	}
	return found
}

func filter[T any](items []T, test func(T) bool) (found []T) {
	for _, item := range items {
		if test(item) {
			found = append(found, item)
		}
	}
	return found
}
