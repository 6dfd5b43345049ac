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
		kube.If(drainsOnVersionChange(a), "version_change"),
		kube.If(a.Monitoring != nil, "monitoring"),
		kube.If(len(a.ContainerGroups) > 0, "container_groups"),
	)...)
}

func migrationJob(a *spec.AWX) []kube.Object {
	// idle_deployment stops the database, so the Job would wait for ever.
	if a.IdleDeployment {
		return nil
	}
	files := append(migrationScripts(a), "gate.json", "bootstrap.json")
	c := containerWithGateChecks(a, "migration", "migration-job", scriptsMount(a, "migration", files...))
	c.Args = []string{"awx-python", "-u", scripts.Dir, "migrate"}
	c.Env = slices.Concat(c.Env, RefusalEnv(), drainEnv(a))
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
	job.Spec.PodFailurePolicy = kube.FailOnExitCode(RefusalReported)
	return append(
		kube.ServiceAccountWithRole(meta(a, pod.ServiceAccount), nil,
			kube.Allow("configmaps", nil, "create"),
			kube.Allow("configmaps", []string{stateName(a)}, "patch"),
			kube.Allow("pods", nil, "list"),
			RefusalRule(),
		),
		job,
	)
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
