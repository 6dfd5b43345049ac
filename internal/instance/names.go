// Package instance is the program's one model of an AWX instance: the names and labels of its objects, the roles of
// its workloads, its steps, and what its scripts are told. Generators build from it, and commands read objects with it.
package instance

import (
	"strconv"

	"github.com/awx-krm/awx-krm/internal/pattern"
)

// The names of an instance's objects. The parameter awx is always the name of the AWX.

// ServiceName names the Service of the web pods.
func ServiceName(awx string) string { return awx + "-service" }

// ScriptsName names the ConfigMap with the scripts and their configuration.
func ScriptsName(awx string) string { return awx + "-scripts" }

// StateName names the ConfigMap in which the Jobs record what they have done. It is not part of the output.
func StateName(awx string) string { return awx + "-state" }

// ContentScriptsName names the ConfigMap with the scripts of AWXContent and their configuration. It is not named
// after a resource, so that the Job of an earlier commit always finds what has replaced it.
func ContentScriptsName(awx string) string { return Content.Name(awx) + "-job" }

// ContentItemsName begins the name of each ConfigMap with a part of the content.
func ContentItemsName(awx string) string { return Content.Name(awx) + "-items" }

// PostgresName names the StatefulSet and the Service of a managed database.
func PostgresName(awx string, major int) string { return awx + "-" + postgres(major) }

func postgres(major int) string { return postgresPrefix + strconv.Itoa(major) }

const postgresPrefix = "postgres-"

// ProjectsClaimName is the default name of the claim for projects.
func ProjectsClaimName(awx string) string { return awx + "-projects-claim" }

// BackupClaimName is the default name of the claim for backups.
func BackupClaimName(awx string) string { return awx + "-backup-claim" }

// JobHash is a pattern for the hash that ends a Job's name, with the hyphen before it.
const JobHash = `-[0-9a-f]{10}`

// JobHashLength is the number of digits in JobHash.
const JobHashLength = 10

// Kustomize's nameSuffix may follow the hash.
var hashedName = pattern.New(`^(.*)` + JobHash + `(-.*)?$`)

// WithoutHash is the part of a Job's name that stays the same when the Job changes.
func WithoutHash(job string) string { return hashedName.ReplaceAllString(job, "$1$2") }

// SecretRole says what a Secret that every instance needs is for. It ends the Secret's default name.
type SecretRole string

// The Secrets that every instance needs.
const (
	AdminPassword      SecretRole = "admin-password"
	SecretKey          SecretRole = "secret-key"
	BroadcastWebsocket SecretRole = "broadcast-websocket"
	DatabaseSecret     SecretRole = "postgres-configuration"
	ReceptorCA         SecretRole = "receptor-ca"
	WorkSigning        SecretRole = "receptor-work-signing"
	MonitoringToken    SecretRole = "monitoring-token" // only with monitoring
)

// Name is the Secret's default name.
func (r SecretRole) Name(awx string) string { return awx + "-" + string(r) }

// Kustomize may rename an object after the render, but never a volume. So commands find objects through these.
const (
	// GateVolume mounts the ConfigMap of scripts in web and task.
	GateVolume = "awx-krm-gate"
	// StateVolume mounts the state ConfigMap.
	StateVolume = "awx-krm-state"
	// AdminVolume mounts the admin's password in the migration Job.
	AdminVolume = "awx-krm-admin"
	// DatabaseVolume mounts the database Secret.
	DatabaseVolume = "awx-krm-database"
	// JobScriptsVolume mounts the ConfigMap of a Job that has scripts of its own, such as a backup.
	JobScriptsVolume = "awx-krm-scripts"
	// ContentVolume mounts the parts of the content, in their order.
	ContentVolume = "awx-krm-content"
	// OldDatabaseVolume mounts the Secret of the database that a copy reads.
	OldDatabaseVolume = "awx-krm-old-database"
	// PreviousSecretKeyVolume mounts the Secret of previous_secret_key_secret in the migration Job.
	PreviousSecretKeyVolume = "awx-krm-previous-secret-key"
	// BackupsVolume mounts the claim in a backup or a restore.
	BackupsVolume = "backups"
	// StagingVolume takes its place in a backup with s3_only, and holds the files until they are uploaded.
	StagingVolume = "awx-krm-staging"
)

// SecretKeyVolume mounts the Secret with the secret key.
func SecretKeyVolume(awx string) string { return SecretKey.Name(awx) }

// The server's container in a managed database, where it mounts its claim, and the folder with its data.
const (
	PostgresContainer = "postgres"
	PostgresMount     = "/var/lib/pgsql/data"
	PostgresData      = PostgresMount + "/userdata"
)

// SecretKeyKey is the key of the secret key in its Secret.
const SecretKeyKey = "secret_key"

// PreviousSecretKeyDir is where PreviousSecretKeyVolume is mounted.
const PreviousSecretKeyDir = "/etc/awx-krm/previous-secret-key"

// GateContainer is the init container that keeps web and task waiting until the database is ready.
const GateContainer = "init-database"

// ContentContainer applies the content.
const ContentContainer = "apply"

// CertificateContainer is the init container that issues a task pod's receptor certificate. Its last message says when the CA ends.
const CertificateContainer = "init-receptor"

// RoleVariable tells the gate, and the migration Job, the role of its pod.
const RoleVariable = "COMPONENT"

// Variables of the task pod, in seconds.
const (
	// GraceVariable is how long a task pod that stops lets running jobs finish.
	GraceVariable = "GRACE_SECONDS"
	// DrainVariable is how long a new version of AWX lets running jobs finish.
	DrainVariable = "DRAIN_SECONDS"
)

// HeldForEver is the database's minReadySeconds. Kubernetes replaces no pod before it has been ready for that long.
const HeldForEver = 1_000_000_000

// The script that grows the managed database's PVC, and the variables that it reads.
const (
	VolumeModule  = "volume"
	ClaimVariable = "VOLUME_CLAIM"
	SizeVariable  = "VOLUME_SIZE"
)

// Keys of the state ConfigMap that Go reads or writes. The scripts keep more there.
const (
	// StateCompletedSteps has the steps that the database has had, one a line.
	StateCompletedSteps = "completed_steps"
	// StateAutomationHeld is not empty while a restore has schedules and execution nodes switched off.
	StateAutomationHeld = "automation_held"
	// StateOperatorRestores names the AWXRestores that the operator finished before a take-over.
	StateOperatorRestores = "operator_restores"
)

// ExitRefused is the exit code of a script that finds it unsafe or useless to go on, as when a restore finds
// a database that holds data. Its Job does not try again.
const ExitRefused = 3
