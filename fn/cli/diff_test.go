package cli

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"sigs.k8s.io/kustomize/kyaml/yaml"
)

const (
	newAdmin     = plainAWX + "spec: {admin_user: boss}\n"
	anotherClass = plainAWX + "spec: {postgres_storage_class: fast}\n"
)

func TestDiffPrintsJSONAndExitsWith3WhenItMust(t *testing.T) {
	t.Chdir(folder{"old.yaml": plainAWX, "admin.yaml": newAdmin, "class.yaml": anotherClass, "key.yaml": plainAWX + "spec: {secret_key_secret: k}\n"}.create(t))

	assert.JSONEq(t, `{"changes": []}`, callAsHost("", "diff", "old.yaml", "old.yaml", "--format", "json").ok(t))
	assert.JSONEq(t, `{"changes": [{"effect": "restart", "kind": "Deployment", "namespace": "awx", "name": "demo-web", "because": ["spec.web_annotations"], "remedy": ""}]}`,
		callAsHost(plainAWX+"spec: {web_annotations: {a: b}}", "diff", "old.yaml", "-", "--format", "json", "-n", "awx").ok(t))
	assert.Contains(t, callAsHost("", "diff", "old.yaml", "admin.yaml", "--format", "markdown").ok(t), "<details>")
	for _, file := range []string{"class.yaml", "key.yaml"} {
		call := callAsHost("", "diff", "old.yaml", file)

		assert.Equal(t, exitNeedsAttention, call.code)
		assert.Contains(t, call.stdout, "because of spec.")
		assert.Empty(t, call.stderr)
	}
}

func TestEveryKindOfSideGivesTheSameObjects(t *testing.T) {
	const kustomization = "namespace: awx\nresources: [awx.yaml]\n"
	t.Chdir(folder{"plain/awx.yaml": plainAWX, "built/awx.yaml": plainAWX, "built/kustomization.yaml": kustomization}.create(t))
	rendered := callAsHost("", "build", "built").ok(t)
	callAsHost("", "build", "built", "--output-dir", "rendered").ok(t)
	folder{
		"rendered.yaml": rendered,
		"windows.yaml":  "\ufeff" + strings.ReplaceAll(plainAWX, "\n", "\r\n"),
		"dump.yaml":     strings.ReplaceAll(rendered, "\nmetadata:\n", "\nmetadata:\n  uid: u\n"),
	}.writeTo(t, ".")

	for _, side := range []string{"plain", "plain/awx.yaml", "built", "rendered", "rendered.yaml", "windows.yaml", "dump.yaml"} {
		assert.Equal(t, "No changes.\n", callAsHost("", "diff", side, "built", "-n", "awx").ok(t), side)
		assert.Equal(t, "No changes.\n", callAsHost("", "diff", "built", side, "-n", "awx").ok(t), side)
	}
	assert.Equal(t, "No changes.\n", callAsHost("", "diff", "dump.yaml", "plain").ok(t), "a dump gives the namespace")
	assert.Contains(t, callAsHost("", "diff", "rendered", "plain").stdout, "name that with --namespace")
}

func TestDiffSeesAnEditOfAKptPackageThatIsNotRenderedYet(t *testing.T) {
	const spec, kptfile = plainAWX + "spec: {projects_persistence: true", "{apiVersion: kpt.dev/v1, kind: Kptfile, metadata: {name: a}, pipeline: {mutators: [{exec: awx-krm}"
	generated := callAsHost(spec+"}", "render", "-").ok(t)
	var documents []string
	for document := range strings.SplitSeq(generated, "\n---\n") {
		object := yaml.MustParse(document + "\n")
		require.NoError(t, object.PipeE(yaml.SetAnnotation("awx-krm.dev/generated-from", "AWX/demo")))
		if object.GetKind() == "PersistentVolumeClaim" {
			require.NoError(t, object.PipeE(yaml.SetAnnotation("cli-utils.sigs.k8s.io/on-remove", "keep")))
		}
		documents = append(documents, object.MustString())
	}
	pkg := func(fields, mutators string) string {
		resource := strings.Replace(spec, "spec:", "  annotations: {config.kubernetes.io/local-config: 'true'}\nspec:", 1) + fields + "}"
		return folder{"Kptfile": kptfile + mutators + "]}}", "awx.yaml": resource, "generated/all.yaml": strings.Join(documents, "---\n")}.create(t)
	}
	old := pkg("", "")

	assert.Equal(t, "No changes.\n", callAsHost("", "diff", old, old).ok(t))
	assert.Contains(t, callAsHost("", "diff", old, pkg(", admin_user: boss", "")).ok(t), "demo-migration")
	assert.Contains(t, callAsHost("", "diff", old, pkg(", admin_user: boss", ", {image: set-labels}")).stderr, "[kpt-not-rendered]")
}

func TestDiffFindsCausesThroughKustomize(t *testing.T) {
	overlay := func(password, spec string) string {
		return filepath.Join(folder{
			"base/awx.yaml":      plainAWX + "spec: {ldap_password_secret: ldap, " + spec + "}\n",
			"base/renderer.yaml": rendererFor("exec: {path: awx-krm}"),
			"base/kustomization.yaml": "namePrefix: prod-\nresources: [awx.yaml]\ntransformers: [renderer.yaml]\n" +
				"secretGenerator: [{name: ldap, literals: [ldap-password=" + password + "]}]\n",
			"overlay/kustomization.yaml": "namespace: awx\nresources: [../base]\n",
		}.create(t), "overlay")
	}

	text := callAsHost("", "diff", overlay("hunter1", ""), overlay("hunter2", "nginx_worker_processes: 3")).ok(t)

	assert.Regexp(t, `demo-task: .*\n +because of Secret \S*ldap \(ldap-password\)\n`, text)
	assert.Regexp(t, `demo-web\n +because of spec.nginx_worker_processes, Secret \S*ldap \(ldap-password\)\n`, text)
}

func TestDiffFindsCausesInAKustomizationThatNamesTheRenderer(t *testing.T) {
	with := func(spec string) string {
		return folder{
			"awx.yaml":           plainAWX + spec,
			"renderer.yaml":      rendererFor("exec: {path: awx-krm}"),
			"kustomization.yaml": "namespace: awx\nresources: [awx.yaml]\ntransformers: [renderer.yaml]\n",
		}.create(t)
	}

	assert.Contains(t, callAsHost("", "diff", with(""), with("spec: {web_node_selector: {a: b}}\n")).ok(t), "because of spec.web_node_selector\n")
}

func TestDiffReadsContentThatKustomizeHasRenamed(t *testing.T) {
	overlay := func(password string) string {
		return filepath.Join(folder{
			"base/awx.yaml": plainAWX + `---
apiVersion: awx-krm.dev/v1alpha1
kind: AWXContent
metadata: {name: site}
spec:
  deployment_name: demo
  controller_user_accounts: [{username: ann, password: {secretKeyRef: {name: ann, key: password}}}]
`,
			"base/renderer.yaml": rendererFor("exec: {path: awx-krm}"),
			"base/kustomization.yaml": "namePrefix: prod-\nresources: [awx.yaml]\ntransformers: [renderer.yaml]\n" +
				"secretGenerator: [{name: ann, literals: [password=" + password + "]}]\n",
			"overlay/kustomization.yaml": "namespace: awx\nresources: [../base]\n",
		}.create(t), "overlay")
	}

	assert.Contains(t, callAsHost("", "diff", overlay("hunter1"), overlay("hunter2")).ok(t), "  update     user ann: password\n")
}

func TestDiffSaysWhatIsWrongWithItsInput(t *testing.T) {
	t.Chdir(folder{"good.yaml": plainAWX, "bad.yaml": plainAWX + "spec: {replica: 1}\n"}.create(t))
	for line, want := range map[string]hostCall{
		"- good.yaml":                        {code: exitBadInput, stderr: "the old side: .*standard input has no objects"},
		"good.yaml bad.yaml":                 {code: exitBadInput, stderr: "(?s)bad.yaml:5: error.*the new side"},
		"missing.yaml good.yaml":             {code: exitBadInput, stderr: "the old side: .*missing.yaml"},
		"good.yaml -":                        {code: exitBadInput, stderr: "standard input has no objects"},
		"good.yaml":                          {code: exitBadUsage, stderr: "two paths"},
		"- -":                                {code: exitBadUsage, stderr: "only one side"},
		"good.yaml good.yaml --format yaml":  {code: exitBadUsage, stderr: "not one of"},
		"--from-ref a good.yaml good.yaml":   {code: exitBadUsage, stderr: "one path"},
		"--from-ref= good.yaml":              {code: exitBadUsage, stderr: "a Git revision"},
		"good.yaml good.yaml --namespace A_": {code: exitBadUsage, stderr: "not the name of a namespace"},
	} {
		call := callAsHost("", append([]string{"diff"}, strings.Fields(line)...)...)

		assert.Equal(t, want.code, call.code, line)
		assert.Regexp(t, want.stderr, call.stderr, line)
		assert.Empty(t, call.stdout, line)
	}
}

func TestAnOutputFolderNotesRefusalsAndRisks(t *testing.T) {
	dir := t.TempDir()
	renderInto(dir, plainAWX).ok(t)
	renderInto(dir, newAdmin).ok(t)

	call := renderInto(dir, plainAWX+"spec: {postgres_storage_class: fast, secret_key_secret: k}\n", "--strict")

	require.Zero(t, call.code)
	assert.Regexp(t, `^note: Secret demo-secret-key: .* \[data-at-risk\]\nnote: StatefulSet demo-postgres-15: .*Take a backup.* \[change-refused\]\n$`, call.stderr)
	assert.Contains(t, readFolder(t, dir)["statefulset_demo-postgres-15.yaml"], "fast")

	source := folder{"kustomization.yaml": "resources: [awx.yaml]\n", "awx.yaml": plainAWX + "  annotations: {awx-krm.dev/ignore: data-at-risk}\n"}.create(t)
	assert.Regexp(t, `^note: [^\n]* \[change-refused\]\n$`, callAsHost("", "build", source, "--output-dir", dir).stderr)

	folder{"deployment_demo-web.yaml": "<<<<<<< a merge conflict: ["}.writeTo(t, dir)
	renderInto(dir, plainAWX).ok(t)
}
