package awx

import (
	"slices"

	corev1 "k8s.io/api/core/v1"

	"github.com/awx-krm/awx-krm/generators/awx/spec"
	"github.com/awx-krm/awx-krm/generators/internal/kube"
	"github.com/awx-krm/awx-krm/scripts"
)

// gate holds a pod back until its database is ready, and stops it if that is the wrong one.
func gate(a *spec.AWX, component string) kube.Container {
	c := gatedContainer(a, component, "init-database", scriptsMount(a, "gate", append(scripts.Python("gate"), "gate.json")...))
	// A command, not arguments, so that it replaces the operator's in a hand-over.
	c.Command = []string{"dumb-init", "--", "awx-python", scripts.Dir, "gate"}
	c.Resources = a.InitContainerResourceRequirements
	return c
}

// gatedContainer has what the gate's checks read.
func gatedContainer(a *spec.AWX, component, name string, files kube.Mount) kube.Container {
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

// stateName names the ConfigMap in which the migration Job records the database. Git does not hold it.
func stateName(a *spec.AWX) string {
	return a.Named("state")
}

// StateMount has what the last migration Job recorded, and is empty before the first.
func StateMount(a *spec.AWX) kube.Mount {
	state := kube.ConfigMapVolume("awx-krm-state", stateName(a))
	state.ConfigMap.Optional = new(true)
	return state.At(secretsDir + "state")
}

// gateConfig is what was rendered, for the gate to hold against what it finds.
func gateConfig(a *spec.AWX) map[string]any {
	config := map[string]any{
		"instance":        a.Name,
		"host_key":        a.PostgresSecretKeys.Host,
		"managed_version": nil,
		"steps":           append([]string{}, a.Steps...),
		"skip_checks":     append([]string{}, slices.Compact(slices.Sorted(slices.Values(a.SkipChecks)))...),
	}
	if a.Managed {
		config["managed_version"] = a.PostgresMajorVersion
	}
	return config
}
