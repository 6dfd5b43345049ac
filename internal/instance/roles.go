package instance

import (
	"slices"
	"strings"
)

// The kinds that other code must know by name. A new kind needs no entry: see Role.Kind.
const (
	KindAWX         = "AWX"
	KindBackup      = KindAWX + "Backup"
	KindRestore     = KindAWX + "Restore"
	KindContent     = "AWXContent"
	KindMeshIngress = KindAWX + "MeshIngress"
)

// Role says what a workload does for its instance. Its name label is <AWX>-<role>.
//
// The set is open. A new kind AWXSomeThing gives its workloads the role "some-thing", and names
// them and their ServiceAccount <resource>-some-thing. That is all that commands need to know.
type Role string

// The roles of the AWX's own workloads.
const (
	Secrets         Role = "secrets"
	Database        Role = "database"
	PostgresVolume  Role = "postgres-volume"
	PostgresUpgrade Role = "postgres-upgrade"
	PostgresCopy    Role = "postgres-copy"
	Migration       Role = "migration"
	Web             Role = "web"
	Task            Role = "task"
	MetricsGather   Role = "metrics-utility-gather"
	MetricsReport   Role = "metrics-utility-report"
	MetricsConsole  Role = "metrics-utility-gather-console"
)

// The roles of the operator's other kinds.
const (
	Backup  Role = "backup"
	Restore Role = "restore"
	HopNode Role = "mesh-ingress"
)

// Content is the role of the Job and the CronJobs of AWXContent.
const Content Role = "content"

var ownRoles = []Role{Secrets, Database, PostgresVolume, PostgresUpgrade, PostgresCopy, Migration, Web, Task, MetricsGather, MetricsReport, MetricsConsole}

func (r Role) isKnown() bool {
	return slices.Contains(ownRoles, r) || r == Backup || r == Restore || r == HopNode
}

// Name names the role's workload and its ServiceAccount, after the resource that they come from. A Job's name adds a hash.
func (r Role) Name(resource string) string { return resource + "-" + string(r) }

// Kind is that of the resource that a workload of this role comes from.
func (r Role) Kind() string {
	kind := KindAWX
	if slices.Contains(ownRoles, r) {
		return kind
	}
	for _, word := range strings.FieldsFunc(string(r), func(c rune) bool { return c == '-' }) {
		kind += strings.ToUpper(word[:1]) + word[1:]
	}
	return kind
}

// LoadsData says whether the role's Job replaces the instance's data. Such a Job has a Step.
func (r Role) LoadsData() bool { return r == PostgresUpgrade || r == PostgresCopy || r == Restore }

// GathersMetrics says whether the role is that of one of metrics-utility's CronJobs, which AWX does not need.
func (r Role) GathersMetrics() bool {
	return r == MetricsGather || r == MetricsReport || r == MetricsConsole
}
