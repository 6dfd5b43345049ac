package awx

import (
	"embed"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"github.com/awx-krm/awx-krm/generators/awx/spec"
	"github.com/awx-krm/awx-krm/generators/internal/kube"
)

// No script may hold ${ or $$, which Flux would replace.
//
//go:embed scripts/*.py scripts/*.sh
var scripts embed.FS

const scriptsDir = "/opt/awx-krm"

// scriptsConfigMap holds the scripts, and their parameters as JSON: in a variable
// or an argument, Kubernetes would expand any $(NAME) in a user's text.
//
// The pods of an earlier release see the new scripts too, but only under the keys that they mount.
// So a key must stay, and its script must work without the files that were added later.
func scriptsConfigMap(a *spec.AWX) *corev1.ConfigMap {
	makesSecrets := len(generatedSecrets(a)) > 0
	data := map[string]string{
		"gate.json":      kube.JSON(gateConfig(a)),
		"bootstrap.json": kube.JSON(bootstrapConfig(a)),
		DescriptionFile:  kube.JSON(Describe(a)),
	}
	if makesSecrets {
		data["secrets.json"] = kube.JSON(secretsConfig(a))
	}
	for _, name := range slices.Concat(
		migrationFiles(a),
		taskScripts(a),
		[]string{finishRequestsScript},
		kube.If(makesSecrets, "make_secrets.py", "secret_values.py"),
		kube.If(drains(a), awaitDrainScript),
	) {
		if !strings.HasSuffix(name, ".json") {
			data[name] = script(name)
		}
	}
	return &corev1.ConfigMap{ObjectMeta: meta(a, a.Named("scripts")), Data: data}
}

func scriptsMount(a *spec.AWX, purpose string, files ...string) kube.Mount {
	return kube.ConfigMapVolume("awx-krm-"+purpose, a.Named("scripts"), kube.Keys(files...)...).At(scriptsDir)
}

func scriptPath(name string) string {
	return scriptsDir + "/" + name
}

// SharedScript returns a script that the Jobs of another kind use too.
func SharedScript(name string) string {
	return script(name)
}

func script(name string) string {
	return kube.Script(scripts, "scripts/"+name)
}
