package flux

import (
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/fluxcd/pkg/kustomize"
	"github.com/fluxcd/pkg/ssa/utils"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/awx-krm/awx-krm/e2e/harness"
)

// exampleKustomization is the Flux Kustomization of the example.
func exampleKustomization(t *testing.T) *unstructured.Unstructured {
	t.Helper()
	return kustomizations(t, "branch.yaml")[0]
}

// kustomizations lists the Flux Kustomizations in a file of examples/flux/cluster.
func kustomizations(t *testing.T, file string) []*unstructured.Unstructured {
	t.Helper()
	objects, err := utils.ReadObjects(strings.NewReader(harness.ReadFile(t, "examples/flux/cluster/"+file)))
	require.NoError(t, err)
	return slices.DeleteFunc(objects, func(o *unstructured.Unstructured) bool { return o.GetKind() != "Kustomization" })
}

// publish runs awx-krm with a new output folder, and returns that.
func publish(t *testing.T, args ...string) string {
	t.Helper()
	dir := t.TempDir()
	_, err := harness.TryCommand(t, "", append(args, "--strict", "--output-dir", dir)...)
	require.NoError(t, err)
	return dir
}

// tryBuild builds a folder as the controller does, with strict substitution.
func tryBuild(t *testing.T, source string, owner *unstructured.Unstructured) (string, error) {
	t.Helper()
	dir := t.TempDir()
	require.NoError(t, os.CopyFS(dir, os.DirFS(source)))
	_, err := kustomize.NewGenerator(dir, *owner).WriteFile(dir)
	require.NoError(t, err)
	resources, err := kustomize.SecureBuild(dir, dir, false)
	if err != nil {
		return "", err
	}
	for _, resource := range resources.Resources() {
		if _, err := kustomize.SubstituteVariables(t.Context(), nil, *owner, resource, kustomize.SubstituteWithStrict(true)); err != nil {
			return "", err
		}
	}
	text, err := resources.AsYaml()
	return string(text), err
}

func build(t *testing.T, source string, owner *unstructured.Unstructured) string {
	t.Helper()
	manifests, err := tryBuild(t, source, owner)
	require.NoError(t, err)
	return manifests
}

func withoutVariables(owner *unstructured.Unstructured) *unstructured.Unstructured {
	owner = owner.DeepCopy()
	unstructured.RemoveNestedField(owner.Object, "spec", "postBuild")
	return owner
}

func TestFluxCannotRunTheFunction(t *testing.T) {
	_, err := tryBuild(t, harness.Path(t, "examples/minimal"), exampleKustomization(t))

	assert.ErrorContains(t, err, "external plugins disabled")
}

func TestSubstitutionFillsInTheUsersVariables(t *testing.T) {
	dir, owner := publish(t, "build", harness.Path(t, "examples/flux/awx")), exampleKustomization(t)
	written := build(t, dir, withoutVariables(owner))

	filled := build(t, dir, owner)

	assert.Equal(t, strings.ReplaceAll(written, "${DOMAIN}", "example.com"), filled)
	assert.Contains(t, harness.Find(t, filled, "Ingress", "").YAML, "host: awx.example.com\n")
	assert.Contains(t, harness.Find(t, filled, "ConfigMap", "awx-awx-configmap").YAML, `"https://awx.example.com"`)

	require.NoError(t, unstructured.SetNestedStringMap(owner.Object, map[string]string{"OTHER": "x"}, "spec", "postBuild", "substitute"))
	_, err := tryBuild(t, dir, owner)
	assert.ErrorContains(t, err, "DOMAIN", "strict mode misses the variable")
}

func TestTheUserCanEscapeADollar(t *testing.T) {
	dir := t.TempDir()
	_, err := harness.TryCommand(t, harness.AWX(t, "awx", `extra_settings: [{setting: TEXT, value: '"$${HOME} $$$$"'}]`), "render", "-", "--output-dir", dir)
	require.NoError(t, err)

	assert.Contains(t, build(t, dir, exampleKustomization(t)), `TEXT = "${HOME} $$"`)
}

func TestSubstitutionChangesNoneOfOurText(t *testing.T) {
	fixtures, err := filepath.Glob(harness.Path(t, "kustomization-tests/*/expected.yaml"))
	require.NoError(t, err)
	require.NotEmpty(t, fixtures)
	owner := exampleKustomization(t)
	for _, fixture := range fixtures {
		source := filepath.Dir(fixture)
		if userWritesVariables(t, source) {
			continue
		}
		t.Run(filepath.Base(source), func(t *testing.T) {
			dir := t.TempDir()
			_, err := harness.TryCommand(t, "", "build", source, "--output-dir", dir)
			require.NoError(t, err)

			assert.Equal(t, build(t, dir, withoutVariables(owner)), build(t, dir, owner))
		})
	}
}

func userWritesVariables(t *testing.T, dir string) (found bool) {
	t.Helper()
	require.NoError(t, filepath.WalkDir(dir, func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() || strings.HasPrefix(entry.Name(), "expected") {
			return err
		}
		text, err := os.ReadFile(path)
		found = found || strings.Contains(string(text), "${") || strings.Contains(string(text), "$$")
		return err
	}))
	return found
}
