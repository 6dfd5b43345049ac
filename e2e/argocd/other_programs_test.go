package argocd

import (
	"path/filepath"
	"testing"

	"github.com/argoproj/argo-cd/v3/pkg/apis/application/v1alpha1"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

const onlyTheAdministrator = "; under Argo CD, only its administrator"

func (r *repository) addChart(fields string) {
	r.write("awx/kustomization.yaml", "{resources: [awx.yaml], helmCharts: [{name: notes, releaseName: a, valuesInline: {text: hello}}], "+fields+"}")
	r.write("awx/charts/notes/Chart.yaml", "{apiVersion: v2, name: notes, version: 1.0.0}")
	r.write("awx/charts/notes/values.yaml", "text: unset")
	r.write("awx/charts/notes/templates/notes.yaml", `apiVersion: v1
kind: ConfigMap
metadata: {name: notes}
data:
  text: {{ .Values.text }}
  namespace: {{ .Release.Namespace }}
  version: {{ .Capabilities.KubeVersion.Minor | quote }}
  routes: {{ .Capabilities.APIVersions.Has "route.openshift.io/v1" | quote }}
`)
}

// addProgram returns the file that the program makes.
func (r *repository) addProgram() string {
	trace := filepath.Join(r.t.TempDir(), "ran")
	r.write("awx/kustomization.yaml", "{resources: [awx.yaml], generators: [other.yaml]}")
	r.write("awx/other.yaml", `{apiVersion: example.com/v1, kind: Other, metadata: {name: other, annotations: {
  config.kubernetes.io/function: "exec: {path: touch, args: [`+trace+`]}"}}}`)
	return trace
}

func TestNeitherTheRepositoryNorTheApplicationCanAllowAProgram(t *testing.T) {
	for name, start := range map[string]func(*testing.T) *sidecar{
		"our image":       newSidecar,
		"Argo CD's image": func(t *testing.T) *sidecar { return sidecarWith(t, installPlugin(t)) },
	} {
		t.Run(name, func(t *testing.T) {
			r, yes, flags := start(t), "true", "--enable-exec --enable-helm"
			source := r.app.Spec.Source.Plugin
			source.Env = v1alpha1.Env{{Name: "ENABLE_EXEC", Value: yes}, {Name: "ENABLE_HELM", Value: yes}, {Name: "FLAGS", Value: flags}}
			source.Parameters = v1alpha1.ApplicationSourcePluginParameters{{Name: "enable-exec", String_: &yes}, {Name: "enable-helm", String_: &yes}}
			r.write("awx/plugin.yaml", readFile(t, installPlugin(t, "--enable-exec", "--enable-helm"), "plugin.yaml"))

			trace := r.addProgram()
			_, err := r.tryGenerate()
			assert.ErrorContains(t, err, "only with --enable-exec"+onlyTheAdministrator)

			r.app.Spec.Destination.Namespace = "--enable-exec"
			_, err = r.tryGenerate()
			assert.ErrorContains(t, err, "is not the name of a namespace")
			assert.NoFileExists(t, trace)

			r.app.Spec.Destination.Namespace = "awx"
			r.addChart("")
			_, err = r.tryGenerate()
			assert.ErrorContains(t, err, "only with --enable-helm"+onlyTheAdministrator)
		})
	}
}

func TestAChartSeesTheDestinationAndItsCluster(t *testing.T) {
	r := sidecarWith(t, installPlugin(t, "--enable-helm"))
	r.addChart("")

	objects := r.generate()

	notes := find(t, objects, "ConfigMap", "notes")
	assert.Equal(t, map[string]any{"text": "hello", "namespace": "awx", "version": "33", "routes": "true"}, notes.Object["data"])
	assert.Equal(t, "awx", notes.GetNamespace())
	find(t, objects, "Deployment", "awx-web")
}

func TestAllowingHelmAllowsNoOtherProgram(t *testing.T) {
	r := sidecarWith(t, installPlugin(t, "--enable-helm"))

	trace := r.addProgram()
	_, err := r.tryGenerate()
	require.ErrorContains(t, err, "only with --enable-exec")
	assert.NoFileExists(t, trace)

	r.addChart("helmGlobals: {configHome: helm}")
	_, err = r.tryGenerate()
	assert.ErrorContains(t, err, "configHome can hold a plugin of helm, which runs only with --enable-exec")
}
