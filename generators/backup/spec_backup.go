package backup

import (
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"

	"github.com/awx-krm/awx-krm/generators/awx/spec"
	"github.com/awx-krm/awx-krm/generators/internal/decode"
	"github.com/awx-krm/awx-krm/generators/internal/input"
	"github.com/awx-krm/awx-krm/generators/internal/patch"
	"github.com/awx-krm/awx-krm/internal/diag"
	"github.com/awx-krm/awx-krm/internal/flux"
	"github.com/awx-krm/awx-krm/internal/instance"
	"github.com/awx-krm/awx-krm/internal/pattern"
)

// Spec is a backup of an AWX's database and Secrets, made once or on a schedule.
type Spec struct {
	// The name of the AWX, in the same namespace. It need not be in the same input.
	DeploymentName string `json:"deployment_name" required:"true" format:"name"`

	// When to back up, as a cron schedule. Without it, one backup is made.
	Schedule string `json:"schedule" format:"schedule"`
	// The time zone of `schedule`, such as `Europe/Paris`. The default is that of the cluster's control plane.
	TimeZone string `json:"time_zone"`
	// How many of this schedule's backups to keep, on the claim and in `s3`. By default all are kept. When the claim is full, the oldest there make room either way.
	Keep int `json:"keep" min:"1"`
	// Restores each dump into a throwaway server in the Job's pod, and tries the saved key on a stored secret. A backup that fails this fails its Job, is kept, and does not count for `keep`.
	Verify bool `json:"verify"`
	// After how many seconds a backup that has not ended is stopped, and its Job fails. The default is 23 hours.
	TimeoutSeconds int32 `json:"timeout_seconds" default:"82800" min:"1"`
	// A store that gets a copy of each backup.
	S3 *S3 `json:"s3"`
	// Keeps the backups in `s3` alone, with no claim. Each is written to the node's disk first, which needs room for one dump.
	S3Only bool `json:"s3_only"`

	// Your own claim for the backups. Without it, `<deployment_name>-backup-claim` is part of the output.
	BackupPVC string `json:"backup_pvc" format:"name"`
	// Makes the claim that `backup_pvc` names part of the output.
	CreateBackupPVC bool `json:"create_backup_pvc"`
	// The size of the claim.
	BackupStorageRequirements resource.Quantity `json:"backup_storage_requirements" default:"5Gi" format:"size"`
	// The StorageClass of the claim.
	BackupStorageClass *string `json:"backup_storage_class" format:"name"`

	// More arguments for `pg_dump`, quoted as in a shell.
	PgDumpSuffix string `json:"pg_dump_suffix"`
	// Compresses the dump.
	UseDBCompression bool `json:"use_db_compression" default:"true"`
	// For how many hours the partitions of job events are created before the dump, so that AWX need not do so during it.
	PrecreatePartitionHours int32 `json:"precreate_partition_hours" default:"3" min:"0"`
	// Requests and limits of the Job's containers.
	BackupResourceRequirements corev1.ResourceRequirements `json:"backup_resource_requirements" default:"{requests: {cpu: 25m, memory: 32Mi}, limits: {cpu: 1000m, memory: 4096Mi}}"`
	// No effect: nothing runs when a resource leaves Git, so its backups stay.
	CleanBackupOnDelete bool `json:"clean_backup_on_delete"`

	Common
	patch.Patching
}

// Backup is an AWXBackup that has been decoded, defaulted and validated.
type Backup struct {
	Spec
	target
	// awxNotInInput says that the Job must read the description of the AWX from the cluster.
	awxNotInInput bool
	// savedSpec is the AWX's spec as YAML, which each backup includes.
	savedSpec string
	claim     claim
}

// A CronJob's name has at most 52 characters.
const maxNameLength = 52 - len("-backup")

// Only the form is checked: which zones exist depends on the API server's time zone database.
var timeZone = pattern.New(`^[A-Za-z][\w+-]*(/[\w+-]+)*$`)

// Load decodes and validates an AWXBackup, and makes its AWX run it before an upgrade.
func Load(o *input.Object, instances spec.Instances) *Backup {
	meta, s := decode.Resource[Spec](o)
	b := &Backup{Spec: s}
	a := instances.Find(o, b.DeploymentName)
	if b.awxNotInInput = a == nil; b.awxNotInInput {
		a = defaultInstance(o, b.DeploymentName)
	} else {
		b.savedSpec = specToSave(a.Source)
	}
	b.target = b.finish(o, meta, a)
	b.S3.finish(o)
	if b.S3Only {
		validateWithoutClaim(o)
	} else {
		b.claim = loadClaim(o)
	}
	b.validateSchedule(o)
	b.checkTools(o)
	if b.Verify && b.PostgresSkipData && !a.Managed {
		o.Errorf("spec.verify", "needs a dump, and postgres_skip_data makes none; remove one of the two")
	}
	warnIfIdle(o, a)
	if !b.PostgresSkipData {
		a.Backups = append(a.Backups, instance.BackupSource{ConfigMap: instance.Backup.Name(b.Name), Scheduled: b.Schedule != ""})
	}
	if b.CleanBackupOnDelete {
		o.Warnf(diag.NoEffect, "spec.clean_backup_on_delete", "has no effect: backups stay when the resource is removed; use keep, or delete them by hand")
	}
	return b
}

// checkTools is for an external server that is, or may be, newer than the pg_dump that the Job has.
func (b *Backup) checkTools(o *input.Object) {
	a, tools := b.awx, majorOf(b.postgresImage)
	if a.Managed || b.awxNotInInput || b.PostgresSkipData || tools == 0 || o.Failed("spec.postgres_image") {
		return
	}
	isStated := a.Source.Has("spec", "postgres_major_version") && a.DatabaseCluster == nil || a.PostgresImage != "" || b.PostgresImage != ""
	switch {
	case tools < a.ClusterMajorVersion:
		o.Errorf("spec.postgres_image", "gives, or takes from the AWX, the tools of PostgreSQL %d, which cannot dump %s, a server of %d; remove it in both, or name a newer one",
			tools, a.DatabaseCluster.Ref, a.ClusterMajorVersion)
	case a.ClusterMajorVersion == 0 && tools < spec.NewestPostgres && !isStated:
		o.Notef(diag.DatabaseVersionNotShown, "spec.deployment_name",
			"the input does not show the version of %s's database, and backups fail if it is above %d; set the AWX's postgres_major_version to the server's, and pin it in the server's own manifest", a.Name, tools)
	}
}

func (b *Backup) validateSchedule(o *input.Object) {
	if !o.Has("spec", "schedule") {
		for _, field := range []string{"time_zone", "keep"} {
			if o.Has("spec", field) {
				o.Errorf("spec."+field, "is for a scheduled backup; add schedule, or remove it")
			}
		}
		return
	}
	if len(o.Name) > maxNameLength {
		o.Errorf("metadata.name", "has %d characters; the limit is %d, because of the CronJob <name>-backup", len(o.Name), maxNameLength)
	}
	if b.TimeZone != "" && (!timeZone.MatchString(flux.Mask(b.TimeZone)) || strings.EqualFold(b.TimeZone, "Local")) {
		o.Errorf("spec.time_zone", "must be a zone such as Europe/Paris or UTC, not %q", b.TimeZone)
	}
}

// defaultInstance is used in place of an AWX that is not in the input. It has the default images and labels.
func defaultInstance(o *input.Object, name string) *spec.AWX {
	kind := strings.TrimSuffix(o.Kind, "Backup") // an AscenderBackup gets Ascender's defaults
	return spec.FromFields(kind, name, o.Namespace, map[string]any{"postgres_managed": false})
}
