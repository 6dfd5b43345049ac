package main

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

var tooDeep = "a:\n  b: " + strings.Repeat("[", 200) + strings.Repeat("]", 200)

func TestBuildFindsWhatIsBeyondALimitBeforeKustomizeStarts(t *testing.T) {
	for _, field := range []string{
		"resources: [deep]", "bases: [deep]", "components: [deep]", "crds: [deep]", "configurations: [deep]",
		"generators: [deep]", "transformers: [deep]", "validators: [deep]", "openapi: {path: deep}",
		"patches: [{path: deep}]", "patchesJson6902: [{path: deep}]", "patchesStrategicMerge: [deep]", "replacements: [{path: deep}]",
		"configMapGenerator: [{files: [deep]}]", "configMapGenerator: [{env: deep}]",
		"secretGenerator: [{files: [key=deep]}]", "secretGenerator: [{envs: [deep]}]",
		fmt.Sprintf("patches: [{patch: %q}]", tooDeep), tooDeep,
	} {
		// Kustomize would stop at the missing file, and name that instead.
		dir := folder{"app/kustomization.yaml": "resources: [missing.yaml, ../base]", "base/Kustomization": field, "base/deep": tooDeep}.create(t)

		got := callAsHost("", "build", filepath.Join(dir, "app"))

		assert.Equal(t, exitBadInput, got.code)
		assert.Regexp(t, `(base/deep|base/Kustomization|inline YAML):2: maps and lists nest deeper`, got.stderr, "%.50s", field)
		assert.Empty(t, got.stdout)
	}
}

func TestBuildLooksAheadAtTheFilesThatPluginsName(t *testing.T) {
	for _, fields := range []string{
		"kind: PatchTransformer, path: deep", "kind: PatchStrategicMergeTransformer, paths: [deep]",
		"kind: ReplacementTransformer, replacements: [{path: deep}]", "kind: ValueAddTransformer, targetFilePath: deep",
		"kind: ConfigMapGenerator, files: [key=deep]", "kind: SecretGenerator, envs: [deep]",
	} {
		config := "{apiVersion: builtin, metadata: {name: a}, " + fields + "}"
		for _, entry := range []string{config, "config.yaml", "../plugins"} {
			dir := folder{
				"app/kustomization.yaml": fmt.Sprintf("resources: [missing.yaml]\ntransformers: [%q]", entry),
				"app/config.yaml":        config, "app/deep": tooDeep,
				"plugins/kustomization.yaml": "resources: [config.yaml]", "plugins/config.yaml": config,
			}.create(t)

			got := callAsHost("", "build", filepath.Join(dir, "app"))

			assert.Contains(t, got.stderr, "app/deep:2: maps and lists nest deeper", "%s in %s", fields, entry)
		}
	}
}

func TestBuildCountsABaseEachTimeItIsIncluded(t *testing.T) {
	base := fmt.Sprintf("a: &a [%s]\nb: [%s]", strings.Repeat("x,", 1000), strings.Repeat("*a,", 600))
	files := folder{"base/kustomization.yaml": "resources: [base.yaml]", "base/base.yaml": base, "overlay/kustomization.yaml": "resources: [../base]"}

	for included, want := range map[string]string{"base": "missing.yaml", "base, overlay": "base.yaml:2: aliases expand beyond"} {
		files["kustomization.yaml"] = "resources: [missing.yaml, " + included + "]"
		assert.Contains(t, callAsHost("", "build", files.create(t)).stderr, want)
	}
}

func TestBuildChecksStringFieldsBeforeKustomizeStarts(t *testing.T) {
	awx := fmt.Sprintf("apiVersion: awx.ansible.com/v1beta1\nkind: AWX\nmetadata: {name: a}\nspec: {node_selector: %q}", tooDeep)
	dir := folder{"kustomization.yaml": "resources: [missing.yaml, awx.yaml]", "awx.yaml": awx}.create(t)

	got := callAsHost("", "build", dir)

	assert.Equal(t, exitBadInput, got.code)
	assert.Contains(t, got.stderr, "awx.yaml:4: AWX a: spec.node_selector: maps and lists nest deeper")
	assert.Empty(t, got.stdout)
}

func TestBuildDoesNotLoadAHugeFile(t *testing.T) {
	dir := folder{"kustomization.yaml": "resources: [huge.yaml]", "huge.yaml": ""}.create(t)
	require.NoError(t, os.Truncate(filepath.Join(dir, "huge.yaml"), 1<<40))

	assert.Contains(t, callAsHost("", "build", dir).stderr, "huge.yaml: the input is larger than the limit of 128 MiB")
}

func TestBuildLooksAheadOnlyWhereKustomizeWouldRead(t *testing.T) {
	dir := folder{"deep": tooDeep, "app/unlisted.yaml": tooDeep, "app/awx.yaml": plainAWX}.create(t)
	app := filepath.Join(dir, "app")
	require.NoError(t, os.Symlink("../deep", filepath.Join(app, "link")))

	for entry, want := range map[string]string{"../deep": "is not in or below", "link": "is not in or below", "../app": "cycle detected"} {
		folder{"kustomization.yaml": "resources: [" + entry + "]"}.writeTo(t, app)
		assert.Contains(t, callAsHost("", "build", app).stderr, want)
	}
	folder{"kustomization.yaml": "resources: [awx.yaml]"}.writeTo(t, app)
	assert.Contains(t, callAsHost("", "build", app).ok(t), "kind: Deployment")
}
