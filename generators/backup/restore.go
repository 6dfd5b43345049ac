package backup

import (
	corev1 "k8s.io/api/core/v1"

	"github.com/awx-krm/awx-krm/generators/awx"
	"github.com/awx-krm/awx-krm/generators/internal/kube"
)

// BuildRestore returns the objects of an AWXRestore.
func BuildRestore(r *Restore) []kube.Object {
	j := r.job(r.target, "restore", r.RestoreResourceRequirements)
	j.config["backup_name"] = r.BackupName
	j.config["backup_dir"] = r.BackupDir
	j.config["force"], j.config["hold"], j.config["source"] = r.ForceDropDB, r.HoldAutomation, r.source()
	j.env = []corev1.EnvVar{{Name: "RESTORE_DIGEST", Value: r.awx.RestoreDigest}}
	j.rules = awx.StateRules(r.awx)
	j.config["managed_version"] = nil
	if a := r.awx; a.Managed && !a.Skips("database_version") {
		// The claim of another major version may hold newer data than the backup.
		j.config["managed_version"] = a.PostgresMajorVersion
		j.rules = append(j.rules, kube.Allow("persistentvolumeclaims", nil, "list"))
	}
	j.addS3(r.S3)
	if r.S3 != nil {
		j.data = []kube.Mount{scratchMount()}
	} else {
		backups := kube.ClaimVolume("backups", r.claimName).At(backupsDir)
		backups.ReadOnly = true
		j.data = []kube.Mount{backups}
	}
	restoreSecrets(r, j)
	return j.buildDataLoad(r.step(), "restore", "load.sh")
}

// restoreSecrets lets the Job create the Secrets that are missing. It may overwrite
// only those that awx-krm generates, and only with force_drop_db.
func restoreSecrets(r *Restore, j *job) {
	a := r.awx
	roles := map[string]string{}
	var replaceable []string
	for _, secret := range a.Secrets.All() {
		if secret.Generated && secret != a.Secrets.Database {
			roles[secret.Name] = secret.Role
			replaceable = append(replaceable, secret.Name)
		}
	}
	j.config["generated"], j.config["provided"], j.config["labels"] = roles, r.secretsInInput, a.CommonLabels()

	// The volume tells the script the name that kustomize gave this Secret after the render.
	j.addSecret("secret-key", a.Secrets.SecretKey.Name)
	j.rules = append(j.rules, kube.Allow("secrets", nil, "get", "create"))
	if r.ForceDropDB && len(replaceable) > 0 {
		j.rules = append(j.rules, kube.Allow("secrets", replaceable, "update"))
	}
}
