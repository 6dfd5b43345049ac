package kustomize

import (
	"crypto/sha256"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"sigs.k8s.io/kustomize/api/resource"
	"sigs.k8s.io/kustomize/kyaml/resid"
	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/awx-krm/awx-krm/generators"
	"github.com/awx-krm/awx-krm/internal/object"
	"github.com/awx-krm/awx-krm/internal/yamlnode"
)

// origins knows where each of kustomize's objects was written. Kustomize keeps no lines, and files only in annotations of the output.
type origins struct {
	// unclaimed has the documents that were read, in that order, until their object is first seen.
	unclaimed map[object.ID][]source
	of        map[*resource.Resource]history
	// configs has the plugin configs that were last read, by kind and name. Kustomize hands each to its plugin as text.
	configs map[object.ID]history
	// dataFiles has the files that generators have read, by the hash of their text.
	dataFiles map[[sha256.Size]byte][]string
}

// history is an object's document, and then the patches that it got.
type history []source

func newOrigins() *origins {
	return &origins{map[object.ID][]source{}, map[*resource.Resource]history{}, map[object.ID]history{}, map[[sha256.Size]byte][]string{}}
}

func idOf(document *yaml.Node) resid.ResId {
	ref := object.RefOf(document)
	group, version := resid.ParseGroupVersion(ref.APIVersion)
	return resid.NewResIdWithNamespace(resid.NewGvk(group, version, ref.Kind), ref.Name, ref.Namespace)
}

func keyOf(id resid.ResId) object.ID {
	return object.ID{Kind: id.Kind, Namespace: id.EffectiveNamespace(), Name: id.Name}
}

func (o *origins) add(file string, documents []*yaml.Node) {
	for _, document := range documents {
		key := keyOf(idOf(document))
		o.unclaimed[key] = append(o.unclaimed[key], sourceOf(file, document))
	}
}

// claim finds the documents of the objects that are new to it. Two bases may each have an object
// of one name. Kustomize keeps objects in the order of reading, so the last is the last that was read.
func (o *origins) claim(resources []*resource.Resource) {
	for _, res := range slices.Backward(resources) {
		if _, known := o.of[res]; known {
			continue
		}
		key := keyOf(res.OrgId())
		last := max(len(o.unclaimed[key])-1, 0)
		o.of[res], o.unclaimed[key] = slices.Clone(o.unclaimed[key][last:]), o.unclaimed[key][:last]
	}
}

// patched adds a patch to the history of one of the user's objects. It is called before the patch runs.
func (o *origins) patched(res *resource.Resource, patch source) {
	if len(o.of[res]) == 0 {
		return
	}
	if patch.node.Kind != yaml.SequenceNode {
		o.of[res] = append(o.of[res], patch)
		return
	}
	appended := map[string]int{}
	for _, operation := range patch.node.Content {
		if op := yamlnode.Text(operation, "op"); op == "test" || op == "remove" {
			continue
		}
		path := yamlnode.Text(operation, "path")
		keys := strings.Split(path, "/")[1:]
		if last := len(keys) - 1; last >= 0 && keys[last] == "-" {
			keys[last] = strconv.Itoa(len(yamlnode.Items(res.YNode(), keys[:last]...)) + appended[path])
			appended[path]++
		}
		o.of[res] = append(o.of[res], sourceOf(patch.file, asMergePatch(operation, keys)))
	}
}

var pointerEscapes = strings.NewReplacer("~1", "/", "~0", "~")

// asMergePatch nests the value of a JSON patch's operation under the keys of its path.
func asMergePatch(operation *yaml.Node, keys []string) *yaml.Node {
	n := operation
	if value := yamlnode.Lookup(operation, "value"); value != nil {
		n = value
	}
	for _, key := range slices.Backward(keys) {
		name := &yaml.Node{Kind: yaml.ScalarNode, Value: pointerEscapes.Replace(key), Line: operation.Line}
		n = &yaml.Node{Kind: yaml.MappingNode, Content: []*yaml.Node{name, n}, Line: operation.Line}
	}
	return n
}

// locate finds the last source that wrote a field, or else the most of its path.
func (h history) locate(field string) (file string, line int) {
	if len(h) == 0 {
		return "", 0
	}
	file = h[0].file
	line, missing := yamlnode.Nearest(h[0].node, field)
	isName := field == "metadata.name" || field == "metadata.namespace"
	for _, patch := range h[1:] {
		// A merge patch names its object, and has a spec, without changing either.
		if isName && yamlnode.Lookup(patch.node, "kind") != nil {
			continue
		}
		at, rest := yamlnode.Nearest(patch.node, field)
		if len(rest) <= len(missing) && strings.ContainsAny(strings.TrimSuffix(field, rest), ".[") {
			file, line, missing = patch.file, at, rest
		}
	}
	return file, line
}

func (o *origins) addData(file string, text []byte) {
	hash := sha256.Sum256(text)
	o.dataFiles[hash] = append(o.dataFiles[hash], file)
}

// ofText finds a key of a ConfigMap by its text, which neither a generator's merge nor a rename changes.
func (o *origins) ofText(written history, key, text string) generators.Origin {
	for _, document := range slices.Backward(written) {
		if data := yamlnode.Lookup(document.node, "data", key); data != nil && data.Value == text {
			return generators.OriginIn(document.file, document.node, key)
		}
	}
	var origin generators.Origin
	for _, file := range o.dataFiles[sha256.Sum256([]byte(text))] {
		if origin.File == "" || filepath.Base(file) == key {
			origin.File = file
		}
	}
	return origin
}
