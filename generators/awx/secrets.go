package awx

import (
	"strconv"

	corev1 "k8s.io/api/core/v1"

	"github.com/awx-krm/awx-krm/generators/awx/spec"
	"github.com/awx-krm/awx-krm/generators/internal/kube"
	"github.com/awx-krm/awx-krm/scripts"
)

// secretsJob makes the Secrets that nobody else provides. It may create but not
// read, change or delete any, so it can neither leak a value nor lose one.
func secretsJob(a *spec.AWX) []kube.Object {
	if len(generatedSecrets(a)) == 0 {
		return nil
	}
	pod := JobPod(a, "secrets")
	pod.ServiceAccount = a.Named("secrets")
	pod.Init = nil // it needs no CA bundle, and the restore that brings one back waits for this Job
	pod.Containers = []kube.Container{{
		Container: corev1.Container{
			Name:                     "secrets",
			Image:                    a.Refs.AWX,
			Args:                     []string{"awx-python", scripts.Dir, "make_secrets"},
			Resources:                secretsJobResources(a),
			TerminationMessagePolicy: corev1.TerminationMessageFallbackToLogsOnError,
		},
		Mounts:  []kube.Mount{scriptsMount(a, "secrets", append(secretsScripts(), "secrets.json")...)},
		Scratch: []kube.Mount{tempMount()},
	}}
	return append(
		kube.ServiceAccountWithRole(meta(a, pod.ServiceAccount), nil, kube.Allow("secrets", nil, "create")),
		kube.Job(componentMeta(a, "secrets", kube.ForceReplaceAnnotations()), pod),
	)
}

func secretsScripts() []string {
	return scripts.Python("make_secrets")
}

// generatedSecrets maps the role of each Secret to make to its name. With an AWXRestore that is only the
// database Secret: the others come from the backup, and must not be created first with new values.
func generatedSecrets(a *spec.AWX) map[string]string {
	names := map[string]string{}
	for _, secret := range a.Secrets.All() {
		if secret.Generated && (a.Restore == "" || secret == a.Secrets.Database) {
			names[secret.Role] = secret.Name
		}
	}
	return names
}

func secretsConfig(a *spec.AWX) map[string]any {
	return map[string]any{
		"instance": a.Name,
		"labels":   a.CommonLabels(),
		"secrets":  generatedSecrets(a),
		"database": map[string]string{
			"type":     "managed",
			"host":     a.PostgresName(a.PostgresMajorVersion),
			"port":     strconv.Itoa(spec.PostgresPort),
			"database": a.DeploymentType,
			"username": a.DeploymentType,
		},
	}
}
