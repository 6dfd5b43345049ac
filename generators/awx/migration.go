package awx

import (
	"slices"
	"strings"

	"github.com/awx-krm/awx-krm/generators/awx/spec"
	"github.com/awx-krm/awx-krm/generators/internal/kube"
	"github.com/awx-krm/awx-krm/scripts"
)

func migrationScripts(a *spec.AWX) []string {
	return scripts.Python(slices.Concat(
		[]string{"migrate", "bootstrap"},
		kube.If(a.Monitoring != nil, "monitoring"),
		kube.If(len(a.ContainerGroups) > 0, "container_groups"),
	)...)
}

func migrationJob(a *spec.AWX) []kube.Object {
	// idle_deployment stops the database, so the Job would wait for ever.
	if a.IdleDeployment {
		return nil
	}
	files := append(migrationScripts(a), "gate.json", kube.StepsFile, "bootstrap.json", "backups.json")
	c := containerWithGateChecks(a, "migration", "migration-job", scriptsMount(a, "migration", files...))
	c.Args = []string{"awx-python", "-u", scripts.Dir, "migrate"}
	c.Env = slices.Concat(c.Env, JobEnv(), drainEnv(a))
	c.Resources = DataJobResources(a)
	c.Mounts = slices.Concat(c.Mounts, executionEnvironmentMounts(a),
		[]kube.Mount{secretMount("admin", a.Secrets.AdminPassword.Name, "password")},
		kube.If(a.EEPullCredentialsSecret != "", secretMount("registry", a.EEPullCredentialsSecret)),
		monitoringMounts(a),
	)

	pod := JobPod(a, "migration")
	pod.ServiceAccount = a.Named("migration")
	inheritInJob(a, &pod, c)
	addProxy(a, &pod)
	limitInit(&pod)
	job := kube.Job(componentMeta(a, "migration", kube.ForceReplaceAnnotations()), pod)
	job.Spec.PodFailurePolicy = kube.FailOnExitCode(Refused)
	// It copies the secret key, and starts a backup's Job before an upgrade.
	rules := append(StateRules(a), kube.Allow("secrets", nil, "create"))
	if len(backupsBeforeUpgrade(a)) > 0 {
		rules = append(rules, kube.AllowIn("batch", "jobs", "list", "create"), kube.AllowIn("batch", "cronjobs", "list"))
	}
	return append(kube.ServiceAccountWithRole(meta(a, pod.ServiceAccount), nil, rules...), job)
}

// backupsBeforeUpgrade is the content of backups.json. The Job runs the first, which has a schedule if any has.
func backupsBeforeUpgrade(a *spec.AWX) []spec.Backup {
	var scheduled, single []spec.Backup
	for _, b := range slices.SortedFunc(slices.Values(a.Backups), func(x, y spec.Backup) int { return strings.Compare(x.ConfigMap, y.ConfigMap) }) {
		if b.Scheduled {
			scheduled = append(scheduled, b)
		} else {
			single = append(single, b)
		}
	}
	return append([]spec.Backup{}, kube.If(!a.Skips("backup_before_upgrade"), slices.Concat(scheduled, single)...)...)
}

func bootstrapConfig(a *spec.AWX) map[string]any {
	hopNodes := append([]spec.HopNode{}, a.HopNodes...)
	slices.SortFunc(hopNodes, func(x, y spec.HopNode) int { return strings.Compare(x.Name, y.Name) })
	config := map[string]any{
		"admin_user":          a.AdminUser,
		"admin_email":         a.AdminEmail,
		"admin_password_sync": a.AdminPasswordSync,
		"create_preload_data": a.CreatePreloadData,
		"hop_nodes":           hopNodes,
	}
	if len(a.ContainerGroups) > 0 {
		config["container_groups"] = containerGroupsConfig(a)
	}
	return config
}
