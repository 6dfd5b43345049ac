// Package spec has the AWX resource: its fields, defaults and rules. The comment
// on a field is its entry in the reference.
package spec

import (
	"github.com/awx-krm/awx-krm/generators/internal/decode"
	"github.com/awx-krm/awx-krm/generators/internal/encode"
	"github.com/awx-krm/awx-krm/generators/internal/input"
	"github.com/awx-krm/awx-krm/generators/internal/patch"
	"github.com/awx-krm/awx-krm/internal/instance"
)

// Spec is an AWX installation: web and task pods, their database, and the Service with its Ingress or Route.
type Spec struct {
	General
	Images
	Workloads
	Probes
	Scheduling
	Groups
	Jobs
	patch.Patching
	Security
	Network
	ExternalAddress
	Proxy
	Database
	Moves
	Projects
	Settings
	Metrics
	Observability
	AscenderFields
}

// AWX is an AWX resource that has been decoded, defaulted and validated. Builders read it and never change it.
type AWX struct {
	decode.Meta
	Spec

	// Source is the resource as written, for looking up other input and reporting problems. Builders do not use it.
	Source *input.Object
	// Refs has the images to run.
	Refs ImageRefs
	// Secrets has the Secrets to use, whether named in the spec, found in the input or generated.
	Secrets Secrets
	// PreviousSecretKey is the Secret of previous_secret_key_secret, if that is set.
	PreviousSecretKey Secret
	// MonitoringToken is the Secret with which Prometheus logs in, if monitoring is on. Backups leave it out.
	MonitoringToken Secret
	// Managed says that PostgreSQL is part of the output, and not an external database.
	Managed bool
	// DatabaseCluster is the cluster of another operator that runs an external database, if the input has it.
	DatabaseCluster *input.Object
	// ClusterMajorVersion is the version of PostgreSQL that it shows, or 0.
	ClusterMajorVersion int
	// AppPath is where the application is served: ingress_path without its wildcard.
	AppPath string
	// TaskLimits are the task container's limits as the user wrote them, or "". AWX parses
	// these itself, and a Quantity would print 2000m as 2.
	TaskLimits struct{ CPU, Memory string }
	// DatabaseClientCert is the Secret of postgres_client_cert_secret.
	DatabaseClientCert Secret
	// JobBudgetNamespaces are those in which this instance gives the pods of AWX's jobs a disruption budget.
	JobBudgetNamespaces []string
	// CustomStartup says that AWX may read any variable or file of the user's as it starts.
	CustomStartup bool

	// HopNodes are added by the instance's AWXMeshIngress resources, in the order of their names.
	HopNodes []instance.HopNodeAddress
	// Steps are the restore, PostgreSQL upgrade or database copy that are in the input.
	Steps []instance.Step
	// Restore names the instance's AWXRestore, which provides the Secrets in place of the secrets Job.
	Restore string
	// RestoreDigest sums up what that asks for, so that the Job of an earlier commit can tell that it is out of date.
	RestoreDigest string
	// RestoreHolds says that it has hold_automation: true.
	RestoreHolds bool
	// Backups are added by the instance's AWXBackup resources, apart from those that leave the data out.
	Backups []instance.BackupSource

	metricsClaimInInput bool
	// copiesManaged is the major version of the managed database that old_postgres_configuration_secret leads to, or 0.
	copiesManaged int
}

// Load decodes, defaults and validates an AWX, and reports its problems on o.
func Load(o *input.Object) *AWX {
	a := &AWX{Source: o}
	a.Meta, a.Spec = decode.Resource[Spec](o)
	a.applyAscenderFields()
	a.finishGeneral()
	a.finishSecrets()
	a.finishNamedSecrets()
	a.finishDatabase()
	a.finishMoves()
	a.finishImages()
	a.finishNetwork()
	a.finishExternalURL()
	a.finishProxy()
	a.finishWorkloads()
	a.finishAutoscalers()
	a.finishAntiAffinity()
	a.finishProjects()
	a.finishMetrics()
	a.finishMonitoring()
	a.validateSecurity()
	a.validateSettings()
	a.validateAscenderFields()
	a.finishContainerGroups()
	a.noteRunner()
	a.CustomStartup = a.hasCustomStartup()
	return a
}

// FromFields is Load for an AWX that is not in the input. Its problems are on its Source.
func FromFields(kind, name, namespace string, fields map[string]any) *AWX {
	o := input.NewObject(name, namespace)
	o.Kind, o.Node = kind, encode.Node(map[string]any{"metadata": map[string]string{"name": name, "namespace": namespace}, "spec": fields})
	return Load(o)
}
