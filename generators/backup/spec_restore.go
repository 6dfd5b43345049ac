package backup

import (
	"crypto/sha256"
	"fmt"
	"path"
	"path/filepath"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/awx-krm/awx-krm/generators/awx"
	"github.com/awx-krm/awx-krm/generators/awx/spec"
	"github.com/awx-krm/awx-krm/generators/internal/decode"
	"github.com/awx-krm/awx-krm/generators/internal/input"
	"github.com/awx-krm/awx-krm/generators/internal/kube"
	"github.com/awx-krm/awx-krm/generators/internal/patch"
	"github.com/awx-krm/awx-krm/internal/diag"
	"github.com/awx-krm/awx-krm/internal/instance"
	"github.com/awx-krm/awx-krm/internal/object"
	"github.com/awx-krm/awx-krm/internal/yamlnode"
)

// RestoreSpec is a restore of a backup into an AWX. It runs once for its name, and stops AWX only to put the loaded data in place.
type RestoreSpec struct {
	// The name of the AWX to restore into, which must be in the same input and namespace. If its secret key is your own and not the backup's, the data is encrypted anew with it.
	DeploymentName string `json:"deployment_name" required:"true" format:"name"`

	// The AWXBackup whose newest good backup is restored.
	BackupName string `json:"backup_name" format:"name"`
	// The claim that holds the backup. The default is that of `backup_name` if the input has it, and else `<deployment_name>-backup-claim`.
	BackupPVC string `json:"backup_pvc" format:"name"`
	// The folder of one backup, such as `/backups/tower-openshift-backup-2026-01-31-021500`.
	BackupDir string `json:"backup_dir"`
	// The store to restore from, in place of a claim. Without `backup_name` or `backup_dir`, its newest good backup is restored.
	S3 *S3 `json:"s3"`

	// Allows the restore to replace a database that holds data, and the Secrets that were generated for it.
	ForceDropDB bool `json:"force_drop_db"`
	// Switches off the restored schedules and execution nodes. By default that is done if the backup is of an AWX with another name, namespace or secret key, or is the operator's and of another database. `false` switches them back on, also once the restore is done.
	HoldAutomation *bool `json:"hold_automation"`
	// Requests and limits of the Job's containers.
	RestoreResourceRequirements corev1.ResourceRequirements `json:"restore_resource_requirements" default:"{requests: {cpu: 25m, memory: 32Mi}, limits: {cpu: 1000m, memory: 4096Mi}}"`

	// No effect: it drove a form in OpenShift's console.
	BackupSource string `json:"backup_source" enum:"Backup CR,PVC"`
	// No effect: the database is reached by its Service's short name.
	ClusterName string `json:"cluster_name"`
	// No effect: the AWX resource in Git is the spec, not the one in the backup.
	SpecOverrides *yaml.Node `json:"spec_overrides"`

	Common
	patch.Patching
}

// Restore is an AWXRestore that has been decoded, defaulted and validated.
type Restore struct {
	RestoreSpec
	target
	claimName string
	// secretsInInput are the AWX's Secrets that the input provides, so the Job need not restore them.
	secretsInInput []string
}

// LoadRestore decodes and validates an AWXRestore, and makes its AWX wait for
// it. It returns nil if there is no such AWX, or nothing to do.
func LoadRestore(o *input.Object, instances spec.Instances) *Restore {
	meta, s := decode.Resource[RestoreSpec](o)
	if finished, _ := decode.Boolean(o.Written("status", "restoreComplete")); finished {
		o.Notef(diag.RestoreFinished, "status.restoreComplete", "says that the operator has finished this restore, so it does not run; remove it")
		return nil
	}
	r := &Restore{RestoreSpec: s, claimName: claimToRestoreFrom(o)}
	r.S3.finish(o)
	r.finishSource(o)
	if len(yamlnode.Entries(r.SpecOverrides)) > 0 {
		o.Warnf(diag.NoEffect, "spec.spec_overrides", "has no effect: the AWX resource in Git is the spec; put these fields there")
	}

	a := instances.Require(o, "spec.deployment_name", r.DeploymentName)
	if a == nil {
		return nil
	}
	if a.Restore != "" {
		o.Errorf("spec.deployment_name", "%s already has the AWXRestore %s, and can have one only; remove the one that is done", a.Name, a.Restore)
		return nil
	}
	r.target = r.finish(o, meta, a)
	r.secretsInInput = secretsInInput(a)
	warnIfIdle(o, a)
	a.Restore, a.Steps = r.Name, append(a.Steps, instance.RestoreStep(r.Name))
	a.RestoreHolds = r.HoldAutomation != nil && *r.HoldAutomation
	a.RestoreDigest = fmt.Sprintf("sha256:%.8x", sha256.Sum256([]byte(kube.JSON([]any{r.source(), r.ForceDropDB, r.PostgresSkipData, r.HoldAutomation}))))
	return r
}

func secretsInInput(a *spec.AWX) []string {
	names := []string{} // [] in job.json, not null
	for _, use := range awx.Describe(a).Secrets {
		if a.Source.Config(object.Secret, use.Name) != nil {
			names = append(names, use.Name)
		}
	}
	return names
}

func (r *Restore) finishSource(o *input.Object) {
	hasS3, hasClaim := o.Has("spec", "s3"), o.Has("spec", "backup_pvc")
	switch {
	case hasS3 && hasClaim:
		o.Errorf("spec.backup_pvc", "and s3 are two places to restore from; keep one")
	case !hasS3 && !o.Has("spec", "backup_name") && (!hasClaim || r.BackupDir == ""):
		o.Errorf("spec", "does not say what to restore; add backup_name, or backup_pvc with backup_dir, or s3")
	}
	r.BackupName = o.CurrentName(instance.KindBackup, r.BackupName)
	if r.BackupDir == "" {
		return
	}
	r.BackupDir = strings.TrimPrefix(path.Clean(r.BackupDir), backupsDir+"/")
	if !filepath.IsLocal(r.BackupDir) || r.BackupDir == "." {
		o.Errorf("spec.backup_dir", "must be a folder in %s, such as %[1]s/tower-openshift-backup-2026-01-31-021500", backupsDir)
	}
}

// source says which backup the restore asks for. The database stores it, so its form must never change.
func (r *Restore) source() string {
	var parts []string
	add := func(field, value string) { parts = append(parts, kube.If(value != "", field+" "+value)...) }
	add("backup_name", r.BackupName)
	add("backup_pvc", r.BackupPVC)
	add("backup_dir", r.BackupDir)
	if r.S3 != nil {
		add("s3", path.Join(r.S3.Bucket, r.S3.Prefix))
	}
	return strings.Join(parts, ", ")
}
