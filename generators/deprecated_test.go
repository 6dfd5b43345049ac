package generators

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestWhatTheFirstReleaseExportedStillWorks(t *testing.T) {
	deep := strings.Repeat("[", 129) + strings.Repeat("]", 129)
	const resource = "{apiVersion: awx.ansible.com/v1beta1, kind: AWX, metadata: {name: a}, spec: {replicas: many, node_selector: '%s'}}\n"
	text := fmt.Appendf(nil, resource+"---\n"+resource, "a: b", deep)

	documents, err := ParseYAML(text)
	require.NoError(t, err)

	assert.True(t, MayBeOurs(text))
	assert.False(t, MayBeOurs([]byte("apiVersion: v1")))
	assert.Equal(t, "a", Text(Outline(documents[0]), "metadata", "name"))
	assert.Nil(t, Lookup(documents[0], "status"))
	assert.Nil(t, BeyondLimit([]Item{{Node: documents[0]}}))
	assert.Equal(t, "spec.node_selector", BeyondLimit([]Item{{Node: documents[1]}}).Field)

	var budget Budget
	assert.NoError(t, budget.Admit(documents[0]))
	_, err = budget.ParseEmbedded(deep)
	assert.ErrorAs(t, err, new(*LimitError))
}
