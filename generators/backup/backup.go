package backup

import (
	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"

	"github.com/awx-krm/awx-krm/generators/awx"
	"github.com/awx-krm/awx-krm/generators/internal/kube"
	"github.com/awx-krm/awx-krm/internal/instance"
)

// Build returns the objects of an AWXBackup.
func Build(b *Backup) []kube.Object {
	j := backupJob(b)
	objects := append(j.rbacAndConfigMap(), backupClaim(b)...)
	run := j.build()
	// No retries: an interrupted backup must show as a failed Job, which is what alerts watch.
	run.Spec.BackoffLimit = new(int32(0))
	// Without it, a pod that is stuck would hold up the schedule for ever, and fail nothing.
	run.Spec.ActiveDeadlineSeconds = new(int64(b.TimeoutSeconds))
	switch {
	case b.Schedule != "":
		return append(objects, cronJob(b, run))
	case b.awx.IdleDeployment:
		return objects
	default:
		return append(objects, run)
	}
}

func backupJob(b *Backup) *job {
	j := b.job(b.target, instance.Backup, b.BackupResourceRequirements)
	config := instance.BackupConfig{
		Name:           b.Name,
		Deployment:     b.awx.Name,
		Claim:          b.claim.name,
		S3:             (*instance.S3)(b.S3),
		Scheduled:      b.Schedule != "",
		Keep:           b.Keep,
		Verify:         b.Verify,
		SkipData:       b.PostgresSkipData,
		PgDumpSuffix:   b.PgDumpSuffix,
		Compress:       b.UseDBCompression,
		PartitionHours: b.PrecreatePartitionHours,
	}
	folder := kube.ClaimVolume(instance.BackupsVolume, b.claim.name)
	if b.S3Only {
		folder = kube.EmptyDir(instance.StagingVolume)
	}
	j.data = append([]kube.Mount{folder.At(backupsDir)}, kube.If(b.Verify, scratchMount())...)
	j.addS3(b.S3)

	var secrets []string // all of them, when the names are not known
	if b.awxNotInInput {
		description := kube.ConfigMapVolume("awx-krm-instance", instance.ScriptsName(b.awx.Name), kube.Keys(instance.DescriptionFile)...)
		description.ConfigMap.Optional = new(true)
		j.inputs = append(j.inputs, description.At(awx.SecretsDir+"instance"))
	} else {
		config.Instance = new(awx.Describe(b.awx))
		j.files[instance.SavedSpecFile] = b.savedSpec
		for _, use := range config.Instance.Secrets {
			secrets = append(secrets, use.Name)
		}
	}
	j.rules = append(awx.StateRules(b.awx),
		kube.Allow("secrets", secrets, "get"),
		kube.Allow("pods", nil, "list"),
		// Kustomize may rename the Secrets after the render. The Job lists these objects to learn the final names.
		kube.AllowIn("apps", "deployments", "list"),
		kube.AllowIn("batch", "jobs", "list"),
		kube.AllowIn("networking.k8s.io", "ingresses", "list"),
	)
	j.addStages(config, "backup", append([]string{"dump.sh"}, kube.If(b.Verify, "publish", "verify.sh")...)...)
	return j
}

func cronJob(b *Backup, run *batchv1.Job) *batchv1.CronJob {
	template := batchv1.JobTemplateSpec{Spec: run.Spec}
	template.Labels = run.Labels
	return &batchv1.CronJob{
		ObjectMeta: run.ObjectMeta,
		Spec: batchv1.CronJobSpec{
			Schedule:          b.Schedule,
			TimeZone:          kube.OrNil(b.TimeZone),
			ConcurrencyPolicy: batchv1.ForbidConcurrent,
			Suspend:           kube.OrNil(b.awx.IdleDeployment),
			JobTemplate:       template,
		},
	}
}

func backupClaim(b *Backup) []kube.Object {
	if !b.claim.inOutput {
		return nil
	}
	meta := kube.Meta(b.claim.name, b.Namespace, b.awx.CommonLabels())
	return []kube.Object{kube.Claim(meta, corev1.ReadWriteOnce, b.BackupStorageRequirements, b.BackupStorageClass)}
}
