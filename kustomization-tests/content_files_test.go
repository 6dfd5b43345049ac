package kustomizationtests

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestContentFilesUnderKustomize(t *testing.T) {
	const function = "annotations: {config.kubernetes.io/function: 'exec: {path: awx-krm}'}"
	dir := t.TempDir()
	write := func(name, text string) {
		require.NoError(t, os.WriteFile(filepath.Join(dir, name), []byte(text), 0o644))
	}
	write("awx.yaml", "{apiVersion: awx.ansible.com/v1beta1, kind: AWX, metadata: {name: awx, "+function+"}}")
	write("content.yaml", "{apiVersion: awx-krm.dev/v1alpha1, kind: AWXContent, metadata: {name: c, "+function+"}, spec: {deployment_name: awx, config_maps: [files]}}")
	try := func(lists, variables string) (stdout, stderr string) {
		write("kustomization.yaml", lists+"\nconfigMapGenerator: [{name: files, files: [orgs.yml]}]")
		write("orgs.yml", variables)
		stdout, stderr, _ = build(dir, tools) // a failure shows in both
		return stdout, stderr
	}
	const good = "controller_organizations: [{name: Ops, description: !unsafe '{{ a }}'}]\n"

	for _, lists := range []string{"resources: [content.yaml]\ntransformers: [awx.yaml]", "resources: [awx.yaml]\ntransformers: [content.yaml]"} {
		stdout, stderr := try(lists, good+"# "+strings.Repeat("too large to apply ", 60_000))
		assert.Empty(t, stderr, lists)
		assert.True(t, strings.Contains(stdout, `"description":"{{ a }}"`), lists)
		assert.False(t, strings.Contains(stdout, "too large to apply"), lists)
	}

	_, stderr := try("resources: [content.yaml]\ntransformers: [awx.yaml]", good+"controller_teams: '{{ nope }}'")
	assert.Contains(t, stderr, "orgs.yml:2: error: ")

	_, stderr = try("resources: [awx.yaml]\ngenerators: [content.yaml]", good)
	assert.Contains(t, stderr, "runs as a generator sees none, so list this under resources")
}
