package cli

import (
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func renderInto(dir, input string, flags ...string) hostCall {
	return callAsHost(input, append([]string{"render", "-", "--output-dir", dir}, flags...)...)
}

func TestAnOutputFolderFollowsItsInput(t *testing.T) {
	dir := filepath.Join(t.TempDir(), "new", "rendered")
	input := plainAWX + "spec: {ingress_type: ingress}\n"

	assert.Empty(t, renderInto(dir, input, "-n", "awx").ok(t))

	first := readFolder(t, dir)
	objects := maps.Clone(first)
	delete(objects, "kustomization.yaml")
	assert.ElementsMatch(t, strings.Split(callAsHost(input, "render", "-n", "awx", "-").ok(t), "---\n"), slices.Collect(maps.Values(objects)))
	assert.Contains(t, first, "awx_ingress_demo-ingress.yaml")
	assert.Equal(t, len(objects)-1, strings.Count(callAsHost("", "build", dir).stdout, "\n---\n"), "the kustomization lists each")

	others := folder{"README.md": "text", "awx_configmap_mine.yaml": "mine", "sub/file.yaml": "more"}
	others.writeTo(t, dir)
	folder{"kustomization.yaml": strings.ReplaceAll(first["kustomization.yaml"], "\n", "\r\n")}.writeTo(t, dir)
	input = plainAWX + "spec: {admin_user: boss}\n"
	renderInto(dir, input, "-n", "awx").ok(t)

	fresh := others.create(t)
	renderInto(fresh, input, "-n", "awx").ok(t)
	assert.Equal(t, readFolder(t, fresh), readFolder(t, dir))
	assert.Subset(t, readFolder(t, dir), others)
	assert.NoFileExists(t, filepath.Join(dir, "awx_ingress_demo-ingress.yaml"))
}

func TestBuildWritesAnOutputFolder(t *testing.T) {
	source := folder{"kustomization.yaml": "namespace: awx\nresources: [awx.yaml]\n", "awx.yaml": plainAWX}.create(t)
	dir := filepath.Join(source, "rendered")

	callAsHost("", "build", source, "--output-dir", dir).ok(t)

	assert.FileExists(t, filepath.Join(dir, "awx_deployment_demo-web.yaml"))
	assert.Equal(t, callAsHost("", "build", source).ok(t), callAsHost("", "build", dir).stdout)
}

func TestAnErrorLeavesTheOutputFolderAlone(t *testing.T) {
	const configMap = "---\n{apiVersion: v1, kind: ConfigMap, metadata: {name: a}}\n"
	changed := plainAWX + "spec: {ingress_type: ingress, admin_user: boss}\n"
	rendered := t.TempDir()
	renderInto(rendered, plainAWX).ok(t)
	base := readFolder(t, rendered)
	for name, c := range map[string]struct {
		present     folder
		input, want string
	}{
		"bad input":             {nil, plainAWX + "spec: {replicas: many}", "spec.replicas"},
		"a plain Secret":        {nil, changed + "---\n{apiVersion: v1, kind: Secret, metadata: {name: s}, stringData: {a: b}}", "--strict"},
		"an object twice":       {nil, changed + configMap + configMap, "twice"},
		"an object unnamed":     {nil, changed + "---\n{apiVersion: batch/v1, kind: Job, metadata: {generateName: a}}", "no metadata.name"},
		"a file in the way":     {folder{"ingress_demo-ingress.yaml": "mine"}, changed, "was not written by awx-krm"},
		"a folder in the way":   {folder{"ingress_demo-ingress.yaml/file": "mine"}, changed, "is a directory"},
		"another kustomization": {folder{"kustomization.yaml": "resources: []"}, changed, "is not as awx-krm wrote it"},
		"a second one":          {folder{"kustomization.yml": "resources: []"}, changed, "is not as awx-krm wrote it"},
		"an edited list":        {folder{"kustomization.yaml": base["kustomization.yaml"] + "  - ../a_b.yaml\n"}, changed, "is not as awx-krm wrote it"},
	} {
		t.Run(name, func(t *testing.T) {
			dir := base.create(t)
			c.present.writeTo(t, dir)
			before := readFolder(t, dir)

			got := renderInto(dir, c.input, "--strict")

			assert.Equal(t, exitBadInput, got.code)
			assert.Contains(t, got.stderr, c.want)
			assert.Equal(t, before, readFolder(t, dir))
		})
	}
}

func TestTheOutputFolderMustBeOutsideTheInput(t *testing.T) {
	source := folder{"awx.yaml": plainAWX}.create(t)

	got := callAsHost("", "render", source, "--output-dir", filepath.Join(source, "rendered"))

	assert.Equal(t, exitBadUsage, got.code)
	assert.Contains(t, got.stderr, "is within the input")
	assert.Len(t, readFolder(t, source), 1)
}

func TestEveryObjectGetsAFileOfItsOwn(t *testing.T) {
	input := plainAWX
	for _, object := range []string{
		"apiVersion: rbac.authorization.k8s.io/v1, kind: ClusterRole, metadata: {name: 'x:y'}",
		"apiVersion: rbac.authorization.k8s.io/v1, kind: ClusterRole, metadata: {name: x-y}",
		"apiVersion: rbac.authorization.k8s.io/v1, kind: ClusterRole, metadata: {name: X-Y}",
		"apiVersion: rbac.authorization.k8s.io/v1, kind: ClusterRole, metadata: {name: ../../x_y}",
		"apiVersion: example.com/v1, kind: ClusterRole, metadata: {name: x-y}",
		"apiVersion: v1, kind: ConfigMap, metadata: {namespace: '${NS}', name: " + strings.Repeat("x", 252) + "a}",
		"apiVersion: v1, kind: ConfigMap, metadata: {namespace: '${NS}', name: " + strings.Repeat("x", 252) + "b}",
	} {
		input += "---\n{" + object + "}\n"
	}
	dir := t.TempDir()

	renderInto(dir, input).ok(t)

	files := readFolder(t, dir)
	assert.Len(t, files.matching("*clusterrole*"), 5)
	assert.Len(t, files.matching("*_configmap_xxx*"), 2)
	assert.Contains(t, files, "clusterrole_x-y.yaml")
	assert.Contains(t, files, "clusterrole.example.com_x-y.yaml")
	renderInto(dir, plainAWX).ok(t)
	assert.Empty(t, readFolder(t, dir).matching("*clusterrole*"))
}

func TestOnlyExposedSecretsGiveAWarning(t *testing.T) {
	const encrypted = "'ENC[AES256_GCM,data:AA==,iv:AA==,tag:AA==,type:str]'"
	for fields, want := range map[string]string{
		"stringData: {password: hunter2}":                                "password goes into the output folder unencrypted",
		"data: {password: aHVudGVyMg==}":                                 "password goes into the output folder unencrypted",
		"stringData: {a: " + encrypted + ", b: hunter2}\nsops: {mac: x}": "b goes into the output folder unencrypted",
		"stringData: {password: " + encrypted + "}":                      "password is SOPS ciphertext that Flux cannot decrypt",
		"stringData: {password: " + encrypted + "}\nsops: {mac: x}":      "",
		"stringData: {password: '${PASSWORD}'}":                          "",
		"type: kubernetes.io/service-account-token":                      "",
	} {
		secret := "apiVersion: v1\nkind: Secret\nmetadata:\n    name: s # as written\n    namespace: awx\n" + fields + "\n"
		dir := t.TempDir()

		got := renderInto(dir, plainAWX+"---\n"+secret, "-n", "awx")

		require.Zero(t, got.code, got.stderr)
		assert.Equal(t, want != "", got.stderr != "", got.stderr)
		assert.Contains(t, got.stderr, want)
		assert.NotContains(t, got.stderr, "hunter2")
		assert.Equal(t, secret, readFolder(t, dir)["awx_secret_s.yaml"], "SOPS signs the values and their order")
	}
}
