//go:build unix

package cli

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// generatedBy is a kustomization whose generator is a shell script, which finds the documents in out.yaml.
func generatedBy(t *testing.T, script, spec, documents string) string {
	return folder{
		"kustomization.yaml": "resources: [awx.yaml]\ngenerators: [tool.yaml]\n",
		"awx.yaml":           awxWith(spec),
		"tool.yaml":          "apiVersion: example.com/v1\nkind: Tool\nmetadata:\n  name: t\n" + functionAnnotation("exec: {path: sh, args: [tool.sh]}"),
		"tool.sh":            script,
		"out.yaml":           documents,
	}.create(t)
}

func TestEveryCommandThatBuildsRunsAProgramOnlyIfTold(t *testing.T) {
	for _, command := range []string{"build", "images", "diff"} {
		dir := generatedBy(t, ": >ran; cat out.yaml", "", secretWith("ns/login", "a: b"))
		args := []string{command, dir}
		if command == "diff" {
			args = append(args, dir)
		}

		refused := callAsHost("", append(args, "--enable-helm")...)
		assert.Equal(t, exitBadInput, refused.code, command)
		assert.Contains(t, refused.stderr, "tool.yaml:1: Tool t: it names sh tool.sh, which is not the awx-krm function, and runs only with --enable-exec")
		assert.NoFileExists(t, filepath.Join(dir, "ran"), command)

		callAsHost("", append(args, "--enable-exec")...).ok(t)
		assert.FileExists(t, filepath.Join(dir, "ran"), command)
	}
}

func TestPodsFollowTheHashThatAGeneratorAsksFor(t *testing.T) {
	const secret = `{apiVersion: v1, kind: Secret, stringData: {password: x},
  metadata: {name: admin, namespace: ns, annotations: {kustomize.config.k8s.io/needs-hash: "true"}}}`

	output := callAsHost("", "build", "--enable-exec", generatedBy(t, "cat out.yaml", "admin_password_secret: admin", secret)).ok(t)

	assert.Greater(t, len(regexp.MustCompile(`: admin-\w{10}\n`).FindAllString(output, -1)), 1)
	assert.NotRegexp(t, `(?m)(name|secretName): admin$`, output)
}

func TestALegacyPluginRunsWithTheSameFlag(t *testing.T) {
	home := folder{"example.com/v1/tool/Tool": "#!/bin/sh\ncat out.yaml\n"}.create(t)
	require.NoError(t, os.Chmod(filepath.Join(home, "example.com/v1/tool/Tool"), 0o755))
	t.Setenv("KUSTOMIZE_PLUGIN_HOME", home)
	dir := generatedBy(t, "", "", secretWith("ns/login", "a: b"))
	folder{"tool.yaml": "{apiVersion: example.com/v1, kind: Tool, metadata: {name: t}}"}.writeTo(t, dir)

	assert.Contains(t, callAsHost("", "build", "--enable-exec", dir).ok(t), "name: login\n")
}

func TestAnotherTransformerSeesWhatARendererMade(t *testing.T) {
	dir := generatedBy(t, "sed s/blue-label/green-label/", "service_labels: 'colour: blue-label'", "")
	folder{"kustomization.yaml": "resources: [awx.yaml]\ntransformers: [r.yaml, tool.yaml]\n", "r.yaml": rendererFor("exec: {path: /nowhere/awx-krm}")}.writeTo(t, dir)

	assert.Contains(t, callAsHost("", "build", "--enable-exec", dir).ok(t), "colour: green-label\n")
}

func TestEnableExecStartsNoContainerAndNoGit(t *testing.T) {
	for kustomization, want := range map[string]string{
		"transformers: [image.yaml]":          "build runs no container",
		"transformers: [empty.yaml]":          "names no program",
		"resources: ['file:///nowhere/repo']": "does not run git",
		"helmCharts: [{name: a}]":             "only with --enable-helm",
	} {
		ran := putTrapsOnPath(t)
		dir := folder{"kustomization.yaml": kustomization, "image.yaml": rendererFor("container: {image: other}"), "empty.yaml": rendererFor("exec: {}")}.create(t)

		assert.Contains(t, callAsHost("", "build", "--enable-exec", dir).stderr, want)
		assert.NoFileExists(t, ran)
	}
}

func TestWhatAProgramDecryptsShowsInNoErrorAndNoDiff(t *testing.T) {
	database := func(ending string) string {
		return planted(secretWith("ns/db", "host: MARK, database: MARK, username: MARK, password: MARK, type: unmanaged"), ending)
	}
	const spec = "postgres_configuration_secret: db"
	old := generatedBy(t, "cat out.yaml", spec, database("a"))
	for name, c := range map[string]struct{ script, documents, want string }{
		"other values":    {"cat out.yaml", database("b"), "Secret"},
		"a failure":       {"cat out.yaml; exit 1", database("b"), "tool.yaml:1: couldn't execute function"},
		"twice":           {"cat out.yaml out.yaml", database("b"), "error: "},
		"broken YAML":     {"cat out.yaml", secretDocument("stringData: {a: *" + marked + "}"), "tool.yaml:1: "},
		"no object":       {"cat out.yaml", "password: " + marked, "error: "},
		"only a value":    {"cat out.yaml", marked, "error: "},
		"a wrong shape":   {"cat out.yaml", "{apiVersion: v1, kind: Secret, metadata: [" + marked + "]}", "error: "},
		"a wrong setting": {"cat out.yaml", strings.Replace(database("b"), "unmanaged", "unmanaged, port: "+marked+", sslmode: "+marked, 1), "Secret"},
	} {
		for _, format := range diffFormats {
			got := callAsHost("", "diff", "--enable-exec", "--format", format, old, generatedBy(t, c.script, spec, c.documents))

			assert.Contains(t, got.stdout+got.stderr, c.want, name)
			assert.False(t, holdsMark(got.stdout+got.stderr), "%s: %v", name, got)
		}
	}
}
