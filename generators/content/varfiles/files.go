package varfiles

import (
	"encoding/base64"
	"errors"
	"fmt"
	"maps"
	"slices"
	"sort"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/awx-krm/awx-krm/generators/internal/input"
	"github.com/awx-krm/awx-krm/generators/internal/suggest"
	"github.com/awx-krm/awx-krm/internal/content"
	"github.com/awx-krm/awx-krm/internal/diag"
	"github.com/awx-krm/awx-krm/internal/limits"
	"github.com/awx-krm/awx-krm/internal/object"
	"github.com/awx-krm/awx-krm/internal/pattern"
	"github.com/awx-krm/awx-krm/internal/secrets"
	"github.com/awx-krm/awx-krm/internal/yamlnode"
)

// file is a key of a ConfigMap.
type file struct {
	input.Origin
	// start is added to its nodes' lines, so that a line also tells the file, wherever a variable takes the node.
	start   int
	entries []yamlnode.Entry
	// flux has the references that are Flux's in a resource, and text in a file.
	flux content.Variables
}

// fileSet is in the order of start.
type fileSet []*file

func (s fileSet) locate(line int) (string, int) {
	f := s[max(sort.Search(len(s), func(i int) bool { return s[i].start >= line })-1, 0)]
	return f.File, f.Offset + line - f.start
}

func readFiles(o *input.Object, names []string, flux content.Variables) (files fileSet) {
	start := 0
	var read []*input.Object
	for i, name := range names {
		configMap := findConfigMap(o, fmt.Sprintf("spec.config_maps[%d]", i), name)
		if configMap == nil || slices.Contains(read, configMap) {
			continue
		}
		read, configMap.Consumed = append(read, configMap), true
		data := configMap.Data()
		for _, key := range slices.Sorted(maps.Keys(data)) {
			text := data[key]
			if configMap.Lookup("binaryData", key) != nil { // where kustomize and kubectl put UTF-16
				decoded, _ := base64.StdEncoding.DecodeString(text) // the parser refuses what is left of a broken one
				text = string(decoded)
			}
			f := &file{Origin: configMap.OriginOf(key, text), start: start, flux: flux}
			f.parse(o, text)
			files, start = append(files, f), start+len(text)+1
		}
	}
	return files
}

var hashSuffix = pattern.New(`^-[245-9bcdfghkmt]{10}$`)

func findConfigMap(o *input.Object, field, name string) *input.Object {
	if found := o.FindApplied(object.ConfigMap, name); found != nil {
		return found
	}
	// In a stream that kustomize has finished, the ConfigMap's name has a hash that the spec lacks.
	names := o.Siblings(object.ConfigMap)
	hashed := slices.DeleteFunc(slices.Clone(names), func(other string) bool {
		suffix, found := strings.CutPrefix(other, name)
		return !found || !hashSuffix.MatchString(suffix)
	})
	switch elsewhere := o.Elsewhere(object.ConfigMap, name); {
	case len(hashed) == 1:
		return o.Find(object.ConfigMap, hashed[0])
	case len(elsewhere) > 0:
		o.Errorf(field, "the ConfigMap %s is in the namespace %s; give it and this resource the same one", name, elsewhere[0].Namespace)
	case suggest.Closest(name, names) != "":
		o.Errorf(field, "the input has no ConfigMap %s%s", name, suggest.Hint(name, names))
	default:
		o.Errorf(field, "the input has no ConfigMap %s, and its files are read when rendering; add it, as with a configMapGenerator. "+
			"A function that kustomize runs as a generator sees none, so list this under resources", name)
	}
	return nil
}

var lineBreaks = strings.NewReplacer("\r\n", "\n", "\r", "\n")

// parse leaves a file that has an error with no entries.
func (f *file) parse(o *input.Object, text string) {
	at := func(line int) *input.Object {
		return o.Part(&yaml.Node{}, func(string) (string, int) { return f.File, f.Offset + line })
	}
	text, _, _ = transform.String(unicode.BOMOverride(transform.Nop), text) // neither decoder fails
	text = lineBreaks.Replace(text)
	if strings.HasPrefix(strings.TrimSpace(text), vaultHeader) || secrets.IsSOPSValue(text) {
		at(1).Errorf("", "the file is encrypted, and a render has no key; take it out of the ConfigMap, put its secrets in a Secret, and name them in secret_variables")
		return
	}
	documents, err := o.ParseEmbeddedStream(text)
	limit, isBeyond := errors.AsType[*limits.Error](err)
	switch {
	case isBeyond:
		at(limit.Line).Errorf("", "%s", limit)
	case err != nil:
		line, problem := yamlnode.Explain(err, []byte(text))
		at(line).Errorf("", "not valid YAML or JSON: %s", problem)
	case len(documents) == 0:
		at(1).Notef(diag.EmptyFile, "", "the file has no variables; if it had content, that is no longer applied, and prune deletes it")
	case len(documents) > 1:
		at(documents[1].Line).Errorf("", "a variable file holds one document; remove this ---, or split the file")
	case yamlnode.Resolve(documents[0]).Kind != yaml.MappingNode:
		at(documents[0].Line).Errorf("", "a variable file is a map, with keys such as controller_projects; if this is a playbook or another file, take it out of the ConfigMap")
	default:
		top := yamlnode.Resolve(documents[0])
		isJSON := top.Column == 0 // only the YAML parser counts columns
		f.prepare(top, isJSON, func(key *yaml.Node) {
			at(key.Line-f.start).Warnf(diag.RepeatedKey, "", "a key is written twice in one map, so this earlier one is ignored, as in Ansible; keep one")
		})
		keepExportedBraces(top, false, false)
		f.entries = yamlnode.Entries(top)
	}
}

// prepare makes of a parsed node what Ansible's loader would.
func (f *file) prepare(n *yaml.Node, isJSON bool, ignored func(key *yaml.Node)) {
	n.Line, n.Value = n.Line+f.start, f.flux.Escape(n.Value)
	if n.Kind == yaml.ScalarNode && (!isJSON || n.Tag == "") {
		resolveScalar(n, isJSON)
	}
	for _, child := range n.Content {
		f.prepare(child, isJSON, ignored)
	}
	if n.Kind != yaml.MappingNode {
		return
	}
	last := map[string]*yaml.Node{}
	for pair := range slices.Chunk(n.Content, 2) {
		last[pair[0].Value] = pair[0]
	}
	kept := n.Content[:0]
	for pair := range slices.Chunk(n.Content, 2) {
		if key := pair[0]; last[key.Value] == key || key.Kind != yaml.ScalarNode || key.Tag == yaml.MergeTag {
			kept = append(kept, pair...)
		} else {
			ignored(key)
		}
	}
	n.Content = kept
}
