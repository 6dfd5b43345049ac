package argocd

import (
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
)

func find(t *testing.T, objects []*unstructured.Unstructured, kind, prefix string) *unstructured.Unstructured {
	t.Helper()
	i := slices.IndexFunc(objects, func(o *unstructured.Unstructured) bool {
		return o.GetKind() == kind && strings.HasPrefix(o.GetName(), prefix)
	})
	require.GreaterOrEqual(t, i, 0, "no %s %s*", kind, prefix)
	return objects[i]
}

func TestThePluginRendersTheExampleForItsDestination(t *testing.T) {
	r := newSidecar(t)
	r.app.Spec.Destination.Namespace = "elsewhere"

	objects := r.generate()

	direct, err := exec.Command("awx-krm", "render", "--namespace", "elsewhere", filepath.Join(r.root, "awx/awx.yaml")).Output()
	require.NoError(t, err)
	assert.ElementsMatch(t, parse(t, string(direct)), objects)
	assert.Equal(t, "elsewhere", find(t, objects, "StatefulSet", "awx-postgres").GetNamespace())
}

func TestThePluginRunsOnlyWhenNamed(t *testing.T) {
	r := newSidecar(t)
	assert.Equal(t, r.app.Spec.Source.Plugin.Name+".sock", filepath.Base(r.config.Address()), "the repo server finds a plugin by its socket")

	stream, err := r.client.MatchRepository(t.Context())
	require.NoError(t, err)
	r.send(stream)
	match, err := stream.CloseAndRecv()
	require.NoError(t, err)
	assert.False(t, match.IsDiscoveryEnabled, "a rule would take other Applications from Kustomize")
}

// Argo CD reads the output as YAML 1.1, and drops no local-config.
func TestAnOverlayWithARendererGivesOnlyObjectsToApply(t *testing.T) {
	r := newSidecar(t)
	r.setSpec(`{service_labels: "{a: 'yes', b: 'on', c: 'n', d: '0775', e: '1e3'}"}`)
	r.write("production/kustomization.yaml", "{resources: [../awx, notes.yaml], transformers: [renderer.yaml]}")
	r.write("production/renderer.yaml", readFile(t, checkout, "examples/minimal/renderer.yaml"))
	r.write("production/notes.yaml", `{apiVersion: example.com/v1, kind: Notes, metadata: {name: notes, annotations: {config.kubernetes.io/local-config: "true"}}}`)
	r.app.Spec.Source.Path = "production"

	objects := r.generate()

	assert.Subset(t, find(t, objects, "Service", "awx-service").GetLabels(), map[string]string{"a": "yes", "b": "on", "c": "n", "d": "0775", "e": "1e3"})
	for _, o := range objects {
		assert.NotContains(t, []string{"AWX", "Renderer", "Notes"}, o.GetKind())
	}
}

// Argo CD takes empty output for success, and would prune everything.
func TestBadInputFailsWithItsCause(t *testing.T) {
	r := newSidecar(t)
	r.setSpec("{ingres_type: ingress}")

	_, err := r.tryGenerate()

	assert.ErrorContains(t, err, "spec.ingres_type")
}

func TestThePluginReadsContentFromFiles(t *testing.T) {
	r := newSidecar(t)
	r.setSpec("{}", "{apiVersion: awx-krm.dev/v1alpha1, kind: AWXContent, metadata: {name: c}, spec: {deployment_name: awx, config_maps: [files]}}")
	r.write("awx/kustomization.yaml", "{resources: [awx.yaml], configMapGenerator: [{name: files, files: [vars/orgs.yml]}]}")
	r.write("awx/vars/orgs.yml", "org: Ops\ncontroller_organizations: [{name: '{{ org }}'}]")

	objects := r.generate()

	assert.Contains(t, find(t, objects, "ConfigMap", "awx-content-items").Object["data"].(map[string]any)["items"], `"name":"Ops"`)
	assert.False(t, slices.ContainsFunc(objects, func(o *unstructured.Unstructured) bool { return strings.HasPrefix(o.GetName(), "files") }))

	r.write("awx/vars/orgs.yml", "\ncontroller_organizations: [{name: '{{ org }}'}]")
	_, err := r.tryGenerate()
	assert.ErrorContains(t, err, "vars/orgs.yml:2")
}
