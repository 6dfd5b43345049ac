package awx

import (
	"slices"
	"strings"

	"github.com/awx-krm/awx-krm/generators/awx/spec"
	"github.com/awx-krm/awx-krm/generators/internal/kube"
	"github.com/awx-krm/awx-krm/internal/instance"
	"github.com/awx-krm/awx-krm/scripts"
)

const migrationContainer = "migration-job"

func migrationScripts(a *spec.AWX) []string {
	return gateScripts(slices.Concat(
		[]string{"migrate", "bootstrap"},
		kube.If(a.Monitoring != nil, "monitoring"),
		kube.If(len(a.ContainerGroups) > 0, "container_groups"),
		kube.If(keyRotation(a) != "", "key_rotation"),
	)...)
}

func migrationJob(a *spec.AWX) []kube.Object {
	// idle_deployment stops the database, so the Job would wait for ever.
	if a.IdleDeployment {
		return nil
	}
	files := append(migrationScripts(a), instance.GateFile, instance.StepsFile, instance.BootstrapFile, instance.BackupsFile)
	c := containerWithGateChecks(a, instance.Migration, migrationContainer, scriptsMount(a, "migration", files...))
	c.Args = []string{"awx-python", "-u", scripts.Dir, "migrate"}
	c.Env = slices.Concat(c.Env, JobEnv(), drainEnv(a))
	c.Resources = DataJobResources(a)
	c.Mounts = slices.Concat(c.Mounts, executionEnvironmentMounts(a),
		[]kube.Mount{kube.SecretVolume(instance.AdminVolume, a.Secrets.AdminPassword.Name, kube.Keys("password")...).At(SecretsDir + "admin")},
		kube.If(a.EEPullCredentialsSecret != "", secretMount("registry", a.EEPullCredentialsSecret)),
		monitoringMounts(a),
	)

	pod := JobPod(a, instance.Migration)
	pod.ServiceAccount = instance.Migration.Name(a.Name)
	inheritInJob(a, &pod, withKeyRotation(a, c))
	addProxy(a, &pod)
	limitInit(&pod)
	job := kube.Job(workloadMeta(a, instance.Migration, kube.ForceReplaceAnnotations()), pod)
	job.Spec.PodFailurePolicy = kube.FailOnExitCode(instance.ExitRefused)
	// It copies the secret key, and starts a backup's Job before an upgrade.
	rules := append(StateRules(a), kube.Allow("secrets", nil, "create"))
	if a.Managed {
		rules = append(rules, kube.Allow("pods", nil, "get", "delete")) // to give way to the database's pod
	}
	rules = append(rules, kube.If(keyRotation(a) != "", FenceRules(a)...)...)
	if len(backupsBeforeUpgrade(a)) > 0 {
		rules = append(rules, kube.AllowIn("batch", "jobs", "list", "create"), kube.AllowIn("batch", "cronjobs", "list"))
	}
	return append(kube.ServiceAccountWithRole(meta(a, pod.ServiceAccount), nil, rules...), job)
}

// backupsBeforeUpgrade is the content of backups.json. The Job runs the first, which has a schedule if any has.
func backupsBeforeUpgrade(a *spec.AWX) []instance.BackupSource {
	var scheduled, single []instance.BackupSource
	for _, b := range slices.SortedFunc(slices.Values(a.Backups), func(x, y instance.BackupSource) int { return strings.Compare(x.ConfigMap, y.ConfigMap) }) {
		if b.Scheduled {
			scheduled = append(scheduled, b)
		} else {
			single = append(single, b)
		}
	}
	return append([]instance.BackupSource{}, kube.If(!a.Skips(instance.CheckBackupBeforeUpgrade), slices.Concat(scheduled, single)...)...)
}

func bootstrapConfig(a *spec.AWX) instance.BootstrapConfig {
	return instance.BootstrapConfig{
		AdminUser:         a.AdminUser,
		AdminEmail:        a.AdminEmail,
		AdminPasswordSync: a.AdminPasswordSync,
		CreatePreloadData: a.CreatePreloadData,
		HopNodes:          append([]instance.HopNodeAddress{}, a.HopNodes...),
		ContainerGroups:   containerGroupsConfig(a),
	}
}
