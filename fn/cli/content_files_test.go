package cli

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

const (
	contentFromFiles = plainAWX + `---
apiVersion: awx-krm.dev/v1alpha1
kind: AWXContent
metadata: {name: platform}
spec: {deployment_name: demo, config_maps: [files]}
`
	goodVariables = "org: Ops\ncontroller_organizations:\n- name: '{{ org }}'\n"
	// badVariables has its fault on line 4.
	badVariables = goodVariables + "  descrption: x\n"
	declaresOps  = `{"type":"organizations","name":"Ops"`
)

// filesConfigMap has the text from its line 7 on.
func filesConfigMap(name, text string) string {
	return "apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: " + name + "\ndata:\n  orgs.yml: |\n    " + strings.ReplaceAll(strings.TrimSpace(text), "\n", "\n    ") + "\n"
}

func TestContentFilesUnderEachCommand(t *testing.T) {
	const generated = "resources: [awx.yaml]\nconfigMapGenerator: [{name: files, files: [vars/orgs.yml]}]\n"
	for name, c := range map[string]struct {
		command, place string
		files          func(text string) folder
	}{
		"a generator": {"build", "vars/orgs.yml:4", func(text string) folder {
			return folder{"kustomization.yaml": generated + "namespace: awx\nnamePrefix: prod-\n", "awx.yaml": contentFromFiles, "vars/orgs.yml": text}
		}},
		"an overlay that merges a file under another key": {"build", "more.yml:4", func(text string) folder {
			return folder{
				"base/kustomization.yaml": generated, "base/awx.yaml": contentFromFiles, "base/vars/orgs.yml": "a: 1", "more.yml": text,
				"kustomization.yaml": "resources: [base]\nnameSuffix: -b\nconfigMapGenerator: [{name: files, behavior: merge, files: [z.yml=more.yml]}]",
			}
		}},
		"a kustomization's resource": {"build", "files.yaml:10", func(text string) folder {
			return folder{"kustomization.yaml": "resources: [awx.yaml, files.yaml]", "awx.yaml": contentFromFiles, "files.yaml": filesConfigMap("files", text)}
		}},
		"plain manifests": {"render", "files.yaml:10", func(text string) folder {
			return folder{"awx.yaml": contentFromFiles, "files.yaml": filesConfigMap("files", text)}
		}},
		"what kustomize has printed": {"render", "files.yaml:10", func(text string) folder {
			return folder{"awx.yaml": contentFromFiles, "files.yaml": filesConfigMap("files-5h7k9m2b4c", text)}
		}},
	} {
		t.Run(name, func(t *testing.T) {
			output := callAsHost("", c.command, c.files(goodVariables).create(t)).ok(t)
			assert.True(t, strings.Contains(output, declaresOps))
			assert.False(t, strings.Contains(output, "{{ org }}"), "the ConfigMap is not applied")

			dir := c.files(badVariables).create(t)
			assert.Contains(t, callAsHost("", c.command, dir).stderr, filepath.Join(dir, c.place)+": error: AWXContent ")
		})
	}
}

func TestAConfigMapOfFilesStaysIfAPodUsesIt(t *testing.T) {
	const pod = "{apiVersion: v1, kind: Pod, metadata: {name: p}, spec: {containers: [{name: c}], volumes: [{name: v, configMap: {name: files}}]}}"
	input := strings.Join([]string{contentFromFiles, filesConfigMap("files", goodVariables), pod}, "---\n")

	assert.True(t, strings.Contains(callAsHost(input, "render", "-").ok(t), "{{ org }}"))
}

func TestAMissingConfigMapOfFilesIsExplained(t *testing.T) {
	for name, want := range map[string]string{"filez": "did you mean filez?", "files\n  namespace: other": "is in the namespace other", "unrelated": "configMapGenerator"} {
		assert.Contains(t, callAsHost(contentFromFiles+"---\n"+filesConfigMap(name, goodVariables), "render", "-").stderr, want)
	}
}

func TestAPackageKeepsItsConfigMapOfFilesAsLocalConfig(t *testing.T) {
	dir := folder{"Kptfile": kptfile, "awx.yaml": contentFromFiles, "files.yaml": filesConfigMap("files", goodVariables)}.create(t)

	first := renderInPlace(t, dir, "")

	assert.Contains(t, first["files.yaml"], "config.kubernetes.io/local-config: 'true'")
	parts := first.matching("generated/*content-items*")
	require.Len(t, parts, 1)
	assert.Contains(t, first[parts[0]], declaresOps)
	assert.Equal(t, first, renderInPlace(t, dir, ""), "a second render")
}

func TestAFaultInAPackagesFileHasItsKeyAndLine(t *testing.T) {
	list := "apiVersion: config.kubernetes.io/v1\nkind: ResourceList\nitems:\n"
	configMap := filesConfigMap("files\n  annotations: {internal.config.kubernetes.io/path: files.yaml}", badVariables)
	for _, item := range append(strings.Split(contentFromFiles, "---\n"), configMap) {
		list += "- " + strings.ReplaceAll(strings.TrimSpace(item), "\n", "\n  ") + "\n"
	}

	assert.Contains(t, callAsHost(list).stderr, "orgs.yml:4: error: ")
}

func TestFilesWorkWithWhatTheRolesPassOver(t *testing.T) {
	call := callAsHost(contentFromFiles+"---\n"+filesConfigMap("files", `
controller_projects: [{name: site, organization: Ops, update: true}]
controller_templates:
- name: deploy
  project: site
  playbook: site.yml
  inventory: prod
  concurrent_jobs_enabled: false
  job_tags: [a, b]
  related: {labels: [{name: l, organization: {name: Ops}, natural_key: {name: l}}]}
controller_workflows:
- name: flow
  organization: Ops
  workflow_nodes: [{identifier: a, unified_job_template: {name: cloud, type: inventory_source, inventory: {organization: {name: Ops}}}}]
controller_roles: [{user: joe, team: sre, role: member}]
`), "render", "-")

	require.Zero(t, call.code, call.stderr)
	assert.Contains(t, call.stderr, "concurrent_jobs_enabled: is skipped")
	assert.Contains(t, call.stderr, "controller_roles[0]: has nothing to give the role on")
	assert.True(t, strings.Contains(call.stdout, `"job_tags":"a,b"`))
}
