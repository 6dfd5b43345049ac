package flux

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/awx-krm/awx-krm/e2e/harness"
)

func TestSubstitutionFillsInContentAndSparesShellText(t *testing.T) {
	dir := t.TempDir()
	_, err := harness.TryCommand(t, harness.AWX(t, "awx", "{}")+`
---
apiVersion: awx-krm.dev/v1alpha1
kind: AWXContent
metadata: {name: c}
spec:
  deployment_name: awx
  config_maps: [files]
  variables: {domain: "${DOMAIN}", api_token: "${TOKEN:=none}"}
  controller_organizations: [{name: a, description: "echo ${HOME} ${f##*/} ${all[@]} $$"}]
---
apiVersion: v1
kind: ConfigMap
metadata: {name: files}
data:
  orgs.yml: |
    controller_organizations: [{name: "{{ domain }}", description: "${UNSET} ${all[@]} $$"}]
`, "render", "-", "--strict", "--output-dir", dir)
	require.NoError(t, err)
	owner := exampleKustomization(t)

	written, filled := build(t, dir, withoutVariables(owner)), build(t, dir, owner)

	assert.Equal(t, harness.Find(t, written, "ConfigMap", "awx-content-items").YAML, harness.Find(t, filled, "ConfigMap", "awx-content-items").YAML)
	assert.Regexp(t, `flux-variables: \|\s+\{DOMAIN\}\s+example.com\s+\{HOME\}\s+awx-krm-unset\s+\{TOKEN:=none\}\s+none\n`, harness.Find(t, filled, "ConfigMap", "awx-content-job").YAML)
	assert.Regexp(t, `awx-krm.dev/variables: \|\s+example.com\n\s+labels:`, harness.Find(t, filled, "Job", "c-content").YAML, "a new value runs the Job again, and no secret is in its metadata")
}
