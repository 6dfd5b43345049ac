// Package status says how the AWX instances in a snapshot of a cluster are doing, and names the first cause of any trouble.
// It is pure: the caller reads the cluster and the clock. Start at Diagnose.
package status

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/awx-krm/awx-krm/internal/object"
)

// Listed are the resources that a snapshot needs whole. Of Secrets and ConfigMaps it needs those that Wanted names.
var Listed = []string{
	"deployments.apps", "replicasets.apps", "statefulsets.apps", "jobs.batch", "cronjobs.batch",
	"pods", "persistentvolumeclaims", "services", "ingresses.networking.k8s.io", "events", "resourcequotas", "limitranges",
}

// Routes are the resources that may hold an address, and that not every cluster has.
var Routes = []string{"routes.route.openshift.io", "httproutes.gateway.networking.k8s.io"}

// Snapshot is what was read of a cluster at one time.
type Snapshot struct {
	now    time.Time
	isDump bool
	// unread has the resources, such as "secrets" and "pods/log", of which absence proves nothing.
	unread map[string]bool
	// objects are newest first.
	objects []*object.Object
	logs    map[Log]string
	pings   map[string][]pinged
}

// Log names the log of a container.
type Log struct{ Namespace, Pod, Container string }

// NewSnapshot returns an empty snapshot of a live cluster.
func NewSnapshot(now time.Time) *Snapshot {
	return &Snapshot{now: now, unread: map[string]bool{}, logs: map[Log]string{}, pings: map[string][]pinged{}}
}

// AddJSON takes what kubectl get printed.
func (s *Snapshot) AddJSON(text []byte) error {
	objects, err := object.ParseJSON(text)
	s.add(objects...)
	return err
}

func (s *Snapshot) add(objects ...*object.Object) {
	s.objects = append(s.objects, objects...)
	created := func(o *object.Object) string { return o.Text("metadata", "creationTimestamp") } // in UTC, so it sorts as text
	slices.SortFunc(s.objects, func(a, b *object.Object) int {
		return cmp.Or(cmp.Compare(created(b), created(a)), cmp.Compare(b.Name, a.Name))
	})
}

// AddLog takes the end of a container's log.
func (s *Snapshot) AddLog(log Log, text string) { s.logs[log] = text }

// Forbid records that the user may not read a resource, such as "secrets" or "pods/log".
func (s *Snapshot) Forbid(resource string) { s.unread[resource] = true }

// Wanted is what a snapshot still needs once it has the Listed resources.
type Wanted struct {
	// Objects are named as kubectl takes them, such as secret/awx-secret-key.
	Objects []string
	Logs    []Log
}

// Wanted says what else to read for the instance of this name, or for all if it is empty.
func (s *Snapshot) Wanted(name string) Wanted {
	var wanted Wanted
	for _, in := range s.inspect("", name) {
		uses := in.App.Uses()
		for _, w := range in.all {
			for _, pod := range w.pods {
				uses = append(uses, object.Uses(&pod.Spec)...)
			}
		}
		for _, use := range filter(uses, object.Use.IsRead) {
			wanted.Objects = append(wanted.Objects, strings.ToLower(use.Kind)+"/"+use.Name)
		}
		for _, w := range in.current {
			wanted.Logs = append(wanted.Logs, w.tellingLogs()...)
		}
		wanted.Logs = slices.Concat(wanted.Logs, in.dispatcherLogs(), in.contentLogs())
	}
	slices.Sort(wanted.Objects)
	wanted.Objects = slices.Compact(wanted.Objects)
	return wanted
}
