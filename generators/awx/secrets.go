package awx

import (
	"strconv"

	corev1 "k8s.io/api/core/v1"

	"github.com/awx-krm/awx-krm/generators/awx/spec"
	"github.com/awx-krm/awx-krm/generators/internal/kube"
	"github.com/awx-krm/awx-krm/internal/instance"
	"github.com/awx-krm/awx-krm/scripts"
)

// secretsJob makes the Secrets that nobody else provides. It may create but not
// read, change or delete any, so it can neither leak a value nor lose one.
func secretsJob(a *spec.AWX) []kube.Object {
	if !makesSecrets(a) {
		return nil
	}
	pod := JobPod(a, instance.Secrets)
	pod.ServiceAccount = instance.Secrets.Name(a.Name)
	pod.Init = nil // it needs no CA bundle, and the restore that brings one back waits for this Job
	pod.Containers = []kube.Container{{
		Container: corev1.Container{
			Name:                     "secrets",
			Image:                    a.Refs.AWX,
			Args:                     []string{"awx-python", scripts.Dir, secretsModule(a)},
			Resources:                SmallJobResources(a),
			TerminationMessagePolicy: corev1.TerminationMessageFallbackToLogsOnError,
		},
		Mounts:  []kube.Mount{scriptsMount(a, "secrets", append(scripts.Python(secretsModule(a)), instance.SecretsFile)...)},
		Scratch: []kube.Mount{tempMount()},
	}}
	return append(
		kube.ServiceAccountWithRole(meta(a, pod.ServiceAccount), nil, kube.Allow("secrets", nil, "create")),
		kube.Job(workloadMeta(a, instance.Secrets, kube.ForceReplaceAnnotations()), pod),
	)
}

func makesSecrets(a *spec.AWX) bool {
	return len(generatedSecrets(a)) > 0 || a.MonitoringToken.Generated
}

func secretsModule(a *spec.AWX) string {
	if a.MonitoringToken.Generated {
		return "make_token"
	}
	return "make_secrets"
}

// generatedSecrets maps the role of each Secret to make to its name. With an AWXRestore that is only the
// database Secret: the others come from the backup, and must not be created first with new values.
func generatedSecrets(a *spec.AWX) map[instance.SecretRole]string {
	names := map[instance.SecretRole]string{}
	for _, secret := range a.Secrets.All() {
		if secret.Generated && (a.Restore == "" || secret == a.Secrets.Database) {
			names[secret.Role] = secret.Name
		}
	}
	return names
}

func secretsConfig(a *spec.AWX) instance.SecretsConfig {
	config := instance.SecretsConfig{
		Instance: a.Name,
		Labels:   a.CommonLabels(),
		Secrets:  generatedSecrets(a),
		Database: instance.ManagedDatabase{
			Type:     "managed",
			Host:     a.PostgresName(a.PostgresMajorVersion),
			Port:     strconv.Itoa(spec.PostgresPort),
			Database: a.DeploymentType,
			Username: a.DeploymentType,
		},
	}
	if a.MonitoringToken.Generated {
		config.MonitoringToken = a.MonitoringToken.Name
	}
	return config
}
