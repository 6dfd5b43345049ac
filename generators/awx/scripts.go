package awx

import (
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"github.com/awx-krm/awx-krm/generators/awx/spec"
	"github.com/awx-krm/awx-krm/generators/internal/kube"
	"github.com/awx-krm/awx-krm/internal/instance"
	"github.com/awx-krm/awx-krm/scripts"
)

// scriptsConfigMap holds the scripts, and their parameters as JSON: in a variable
// or an argument, Kubernetes would expand any $(NAME) in a user's text.
//
// Running pods of 0.2.0 see the new scripts too, but only the keys that they mount.
// So a key must stay, and its script must work without the files that were added later.
func scriptsConfigMap(a *spec.AWX) *corev1.ConfigMap {
	data := kube.ScriptData(slices.Concat(
		migrationScripts(a),
		taskScripts(),
		volumeScripts(a),
		[]string{finishRequestsScript, awaitDrainScript},
		kube.If(makesSecrets(a), scripts.Python(secretsModule(a))...),
	)...)
	data[instance.GateFile] = kube.JSON(gateConfig(a))
	data[instance.StepsFile] = instance.FormatSteps(a.Steps)
	data[instance.KeyRotationFile] = keyRotation(a)
	data[instance.ServersFile] = strings.Join(serverNames(a), "\n")
	data[instance.BackupsFile] = kube.JSON(backupsBeforeUpgrade(a))
	data[instance.BootstrapFile] = kube.JSON(bootstrapConfig(a))
	data[instance.DescriptionFile] = kube.JSON(Describe(a))
	if makesSecrets(a) {
		data[instance.SecretsFile] = kube.JSON(secretsConfig(a))
	}
	return &corev1.ConfigMap{ObjectMeta: meta(a, instance.ScriptsName(a.Name)), Data: data}
}

func scriptsMount(a *spec.AWX, purpose string, files ...string) kube.Mount {
	return kube.ScriptsMount("awx-krm-"+purpose, instance.ScriptsName(a.Name), files...)
}
