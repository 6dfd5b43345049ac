package awx

import (
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"github.com/awx-krm/awx-krm/generators/awx/spec"
	"github.com/awx-krm/awx-krm/generators/internal/kube"
)

// scriptsConfigMap holds the scripts, and their parameters as JSON: in a variable
// or an argument, Kubernetes would expand any $(NAME) in a user's text.
//
// Running pods from an earlier release of awx-krm see the new scripts too, but only the keys that they mount.
// So a key must stay, and its script must work without the files that were added later.
func scriptsConfigMap(a *spec.AWX) *corev1.ConfigMap {
	data := kube.ScriptData(slices.Concat(
		migrationScripts(a),
		taskScripts(),
		[]string{finishRequestsScript, awaitDrainScript},
		kube.If(makesSecrets(a), secretsScripts(a)...),
	)...)
	data["gate.json"] = kube.JSON(gateConfig(a))
	data[kube.StepsFile] = strings.Join(a.Steps, " ")
	data["backups.json"] = kube.JSON(backupsBeforeUpgrade(a))
	data["bootstrap.json"] = kube.JSON(bootstrapConfig(a))
	data[DescriptionFile] = kube.JSON(Describe(a))
	if makesSecrets(a) {
		data["secrets.json"] = kube.JSON(secretsConfig(a))
	}
	return &corev1.ConfigMap{ObjectMeta: meta(a, a.Named("scripts")), Data: data}
}

func scriptsMount(a *spec.AWX, purpose string, files ...string) kube.Mount {
	return kube.ScriptsMount("awx-krm-"+purpose, a.Named("scripts"), files...)
}
