package export

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/awx-krm/awx-krm/internal/yamlnode"
)

const (
	// globalFolder has what belongs to no organization.
	globalFolder = "global"
	secretsFile  = "secrets.txt"
	secretsHead  = `The Secrets that this folder refers to, with their keys and what each holds.
Until a key exists, AWX keeps the value that it has stored. Never create one with a stand-in value.
`
)

// folder has a file for each organization and kind. The file, its AWXContent and its Secret share a name.
type folder struct {
	byFile    map[string][]*entry
	resources map[string]*yaml.Node
	// secrets has what each key holds, by the Secret's name.
	secrets map[string]map[string]string
}

func newFolder(entries []*entry, all []*object, deploymentName string) *folder {
	wanted := map[string]string{}
	for _, organization := range all {
		wanted[organization.ownName()] = slug(strings.ToLower(organization.ownName()), notInName, 24)
	}
	folders := distinct(wanted, globalFolder)
	f := &folder{byFile: map[string][]*entry{}, resources: map[string]*yaml.Node{}, secrets: map[string]map[string]string{}}
	for _, e := range entries {
		dir := globalFolder
		if e.home != nil {
			dir = folders[e.home.ownName()]
		}
		file := dir + "/" + strings.ReplaceAll(strings.TrimPrefix(e.kind.key, "controller_"), "_", "-") + ".yaml"
		f.byFile[file] = append(f.byFile[file], e)
	}
	for file, entries := range f.byFile {
		name := strings.ReplaceAll(strings.TrimSuffix(file, ".yaml"), "/", "-")
		f.nameSecrets(name, entries)
		f.resources[file] = resource(name, deploymentName, entries)
	}
	return f
}

func (f *folder) print() (files map[string][]byte, err error) {
	files, listed := map[string][]byte{}, sequence()
	for _, file := range slices.Sorted(maps.Keys(f.resources)) {
		if files[file], err = printYAML(f.resources[file]); err != nil {
			return nil, err
		}
		listed.Content = append(listed.Content, yamlnode.String(file))
	}
	if len(f.secrets) > 0 {
		files[secretsFile] = f.listSecrets()
	}
	files["kustomization.yaml"], err = printYAML(put(document("kustomize.config.k8s.io/v1beta1", "Kustomization"), "resources", listed))
	return files, err
}

func document(apiVersion, kind string) *yaml.Node {
	return put(put(mapping(), "apiVersion", yamlnode.String(apiVersion)), "kind", yamlnode.String(kind))
}

func resource(name, deploymentName string, entries []*entry) *yaml.Node {
	k, content := entries[0].kind, sequence()
	for _, e := range entries {
		content.Content = append(content.Content, e.node)
	}
	if k.list == settings {
		content = entries[0].node
	}
	n := put(document("awx-krm.dev/v1alpha1", "AWXContent"), "metadata", put(mapping(), "name", yamlnode.String(name)))
	return put(n, "spec", put(put(mapping(), "deployment_name", yamlnode.String(deploymentName)), k.key, content))
}

func (f *folder) report() string {
	text := fmt.Sprintf("It has %d AWXContent resources.\n", len(f.resources))
	if len(f.secrets) > 0 {
		text += "\nSecrets to create. " + secretsFile + " says what each key holds, and until it exists AWX keeps what it has stored:\n"
	}
	for _, secret := range slices.Sorted(maps.Keys(f.secrets)) {
		keys := slices.Sorted(maps.Keys(f.secrets[secret]))
		if len(keys) > 3 {
			keys = append(keys[:2], fmt.Sprintf("and %d more", len(keys)-2))
		}
		text += fmt.Sprintf("  %s: %s\n", secret, strings.Join(keys, ", "))
	}
	return text
}
