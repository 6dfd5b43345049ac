package awx

import (
	"slices"

	corev1 "k8s.io/api/core/v1"

	"github.com/awx-krm/awx-krm/generators/awx/spec"
	"github.com/awx-krm/awx-krm/generators/internal/kube"
	"github.com/awx-krm/awx-krm/scripts"
)

// gate is the init container that keeps a web or task pod waiting until the database is migrated, and while
// a restore or move has AWX stopped. It fails the pod if the database is the wrong one, such as one with another secret key.
func gate(a *spec.AWX, component string, env ...corev1.EnvVar) kube.Container {
	c := containerWithGateChecks(a, component, "init-database", scriptsMount(a, "gate", append(scripts.Python("gate"), "gate.json", kube.StepsFile)...))
	// Command and not Args, so that applying this over a Deployment that the operator made replaces the operator's command.
	c.Command = []string{"dumb-init", "--", "awx-python", scripts.Dir, "gate"}
	c.Env = append(c.Env, env...)
	c.Resources = gateResources(a)
	return inheritInGate(a, component, c)
}

// aroundGate orders the gate and the container with the user's init commands, which run once the database is ready if they can.
func aroundGate(a *spec.AWX, gate kube.Container, userInit ...kube.Container) []kube.Container {
	if settingsNeedUserInit(a) {
		return append(userInit, gate)
	}
	return append([]kube.Container{gate}, userInit...)
}

// containerWithGateChecks has the variables and mounts that the gate's checks read. The migration Job runs them too.
func containerWithGateChecks(a *spec.AWX, component, name string, files kube.Mount) kube.Container {
	c := awxContainer(a, name)
	c.TerminationMessagePolicy = corev1.TerminationMessageFallbackToLogsOnError
	c.Env = append(c.Env,
		corev1.EnvVar{Name: "COMPONENT", Value: component},
		kube.FieldEnv("POD_NAME", "metadata.name"),
		kube.FieldEnv("SERVICE_ACCOUNT", "spec.serviceAccountName"),
	)
	c.Mounts = append(c.Mounts, files, StateMount(a), tempMount())
	return c
}

// stateName names the ConfigMap in which the Jobs record what they have done, such as which database was migrated. It is not part of the output.
func stateName(a *spec.AWX) string {
	return a.Named("state")
}

// StateMount mounts that ConfigMap, and is empty until the first migration Job has run.
func StateMount(a *spec.AWX) kube.Mount {
	state := kube.ConfigMapVolume("awx-krm-state", stateName(a))
	state.ConfigMap.Optional = new(true)
	return state.At(secretsDir + "state")
}

// gateConfig is the content of gate.json: what the spec expects, which the gate compares with the live database.
func gateConfig(a *spec.AWX) map[string]any {
	config := map[string]any{
		"instance":        a.Name,
		"host_key":        a.PostgresSecretKeys.Host,
		"managed_version": nil,
		"skip_checks":     append([]string{}, slices.Compact(slices.Sorted(slices.Values(a.SkipChecks)))...),
	}
	if a.Managed {
		config["managed_version"] = a.PostgresMajorVersion
	}
	return config
}
