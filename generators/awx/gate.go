package awx

import (
	"slices"

	corev1 "k8s.io/api/core/v1"

	"github.com/awx-krm/awx-krm/generators/awx/spec"
	"github.com/awx-krm/awx-krm/generators/internal/kube"
	"github.com/awx-krm/awx-krm/internal/instance"
	"github.com/awx-krm/awx-krm/scripts"
)

// gate is the init container that keeps a web or task pod waiting until the database is migrated, and while
// a restore or move has AWX stopped. It fails the pod if the database is the wrong one, such as one with another secret key.
func gate(a *spec.AWX, role instance.Role, env ...corev1.EnvVar) kube.Container {
	files := append(gateScripts(), instance.GateFile, instance.StepsFile, instance.KeyRotationFile, instance.ServersFile)
	c := containerWithGateChecks(a, role, instance.GateContainer, kube.ScriptsMount(instance.GateVolume, instance.ScriptsName(a.Name), files...))
	// Command and not Args, so that applying this over a Deployment that the operator made replaces the operator's command.
	c.Command = []string{"dumb-init", "--", "awx-python", scripts.Dir, "gate"}
	c.Env = append(c.Env, env...)
	c.Resources = gateResources(a)
	return inheritInGate(a, role, c)
}

// gateScripts are those of the gate, which imports some of them late, and of any other modules.
func gateScripts(modules ...string) []string {
	return scripts.Python(append(modules, "gate", "give_way", "database_restart")...)
}

// aroundGate orders the gate and the container with the user's init commands, which run once the database is ready if they can.
func aroundGate(a *spec.AWX, gate kube.Container, userInit ...kube.Container) []kube.Container {
	if userInitComesFirst(a) {
		return append(userInit, gate)
	}
	return append([]kube.Container{gate}, userInit...)
}

// containerWithGateChecks has the variables and mounts that the gate's checks read. The migration Job runs them too.
func containerWithGateChecks(a *spec.AWX, role instance.Role, name string, files kube.Mount) kube.Container {
	c := awxContainer(a, name)
	c.TerminationMessagePolicy = corev1.TerminationMessageFallbackToLogsOnError
	c.Env = append(c.Env,
		corev1.EnvVar{Name: instance.RoleVariable, Value: string(role)},
		kube.FieldEnv("POD_NAME", "metadata.name"),
		kube.FieldEnv("SERVICE_ACCOUNT", "spec.serviceAccountName"),
	)
	c.Mounts = append(c.Mounts, files, StateMount(a), tempMount())
	return c
}

// StateMount mounts the ConfigMap in which the Jobs record what they have done. It is empty until the first migration Job has run.
func StateMount(a *spec.AWX) kube.Mount {
	state := kube.ConfigMapVolume(instance.StateVolume, instance.StateName(a.Name))
	state.ConfigMap.Optional = new(true)
	return state.At(SecretsDir + "state")
}

func gateConfig(a *spec.AWX) instance.GateConfig {
	config := instance.GateConfig{
		Instance:   a.Name,
		HostKey:    a.PostgresSecretKeys.Host,
		SkipChecks: append([]string{}, slices.Compact(slices.Sorted(slices.Values(a.SkipChecks)))...),
	}
	if a.Managed {
		config.ManagedVersion = &a.PostgresMajorVersion
	}
	return config
}
