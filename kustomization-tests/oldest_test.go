package kustomizationtests

import (
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"sigs.k8s.io/kustomize/kyaml/kio"
	"sigs.k8s.io/kustomize/kyaml/openapi"
	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/awx-krm/awx-krm/internal/object"
)

// Kustomize has the schema of Kubernetes 1.21, so whatever that lacks decides which version the output needs.
func TestTheDocsNameEachFieldThatOldKubernetesLacks(t *testing.T) {
	require.Contains(t, openapi.GetSchemaVersion(), "v1.21")
	files, err := filepath.Glob("*/expected.yaml")
	require.NoError(t, err)
	newer := map[string]bool{}
	for _, file := range files {
		documents, err := kio.FromBytes([]byte(expected(t, filepath.Dir(file))))
		require.NoError(t, err)
		for _, document := range documents {
			ref := object.RefOf(document.YNode())
			schema := openapi.SchemaForResourceType(yaml.TypeMeta{APIVersion: ref.APIVersion, Kind: ref.Kind})
			isCustom := strings.Contains(strings.TrimSuffix(ref.Group(), ".k8s.io"), ".") && ref.Group() != "rbac.authorization.k8s.io"
			if !isCustom && assert.NotNil(t, schema, ref.APIVersion+" "+ref.Kind) {
				addUnknownFields(newer, document.YNode(), schema)
			}
		}
	}

	manual, err := os.ReadFile("../docs/guides/install.md")
	require.NoError(t, err)
	require.NotEmpty(t, newer)
	for _, field := range slices.Sorted(maps.Keys(newer)) {
		assert.True(t, strings.Contains(string(manual), "| `"+field+"` |"), "docs/guides/install.md must say which Kubernetes has %s", field)
	}
}

func addUnknownFields(unknown map[string]bool, n *yaml.Node, schema *openapi.ResourceSchema) {
	switch {
	case n.Kind == yaml.SequenceNode:
		for _, item := range n.Content {
			addUnknownFields(unknown, item, schema.Elements())
		}
	case n.Kind == yaml.MappingNode && len(schema.Schema.Properties) > 0:
		for entry := range slices.Chunk(n.Content, 2) {
			if field := schema.Field(entry[0].Value); field != nil {
				addUnknownFields(unknown, entry[1], field)
			} else {
				unknown[entry[0].Value] = true
			}
		}
	}
}
