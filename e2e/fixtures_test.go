//go:build e2e

package e2e

import (
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
	"sigs.k8s.io/yaml"

	"github.com/awx-krm/awx-krm/e2e/harness"
	"github.com/awx-krm/awx-krm/kustomization-tests/golden"
)

// The annotation is what the API server asks of a CRD in a k8s.io group.
const schemalessCRD = `
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: %[1]s.%[2]s
  annotations: {api-approved.kubernetes.io: unapproved}
spec:
  group: %[2]s
  scope: Namespaced
  names: {kind: %[4]s, plural: %[1]s}
  versions:
    - name: %[3]s
      served: true
      storage: true
      schema: {openAPIV3Schema: {type: object, x-kubernetes-preserve-unknown-fields: true}}
`

// Only its subtests are parallel, so its CRDs are gone before other tests install the real ones.
func TestAPIServerAcceptsEveryFixture(t *testing.T) {
	files, err := filepath.Glob(harness.Path(t, "kustomization-tests/*/expected.yaml"))
	require.NoError(t, err)
	require.NotEmpty(t, files)
	fixtures := map[string][]harness.Object{}
	for _, file := range files {
		dir := filepath.Dir(file)
		fixtures[filepath.Base(dir)] = harness.Objects(t, golden.Output(t, dir))
	}

	// A dry run stores nothing, so one empty namespace can stand for all that the fixtures name.
	ns := harness.New(t)
	defineUnknownKinds(t, ns, slices.Concat(slices.Collect(maps.Values(fixtures))...))
	for name, objects := range fixtures {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			_, err := ns.TryKubectl(withoutNamespaces(t, objects),
				"apply", "--server-side", "--dry-run=server", "--validate=strict", "-f", "-")
			require.NoError(t, err)
		})
	}
}

func withoutNamespaces(t *testing.T, objects []harness.Object) string {
	t.Helper()
	var documents []string
	for _, o := range objects {
		var fields map[string]any
		require.NoError(t, yaml.UnmarshalStrict([]byte(o.YAML), &fields))
		metadata, _ := fields["metadata"].(map[string]any)
		delete(metadata, "namespace")
		documents = append(documents, harness.YAML(t, fields))
	}
	return harness.Join(documents...)
}

// defineUnknownKinds lets objects such as Routes through, checked for their metadata alone.
func defineUnknownKinds(t *testing.T, ns *harness.Namespace, objects []harness.Object) {
	t.Helper()
	versions, err := harness.TryKubectl("", "api-versions")
	require.NoError(t, err)
	crds := map[string]string{}
	for _, o := range objects {
		if !slices.Contains(strings.Fields(versions), o.APIVersion) {
			group, version, _ := strings.Cut(o.APIVersion, "/")
			// A wrong version of a built-in kind must fail, not get a definition.
			require.NotContains(t, "\n"+versions, "\n"+group+"/", "%s %s is not served", o.APIVersion, o.Kind)
			crds[group+"/"+o.Kind] = fmt.Sprintf(schemalessCRD, strings.ToLower(o.Kind)+"s", group, version, o.Kind)
		}
	}
	ns.DefineKinds(harness.Join(slices.Collect(maps.Values(crds))...))
}
