package stream

import (
	"errors"
	"fmt"
	"strings"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/awx-krm/awx-krm/generators"
	"github.com/awx-krm/awx-krm/internal/diag"
	"github.com/awx-krm/awx-krm/internal/operatorchart"
	"github.com/awx-krm/awx-krm/internal/yamlnode"
)

func (r *Reader) objects(f file) ([]generators.Item, error) {
	if f.inFolder && r.skips(f, f.foreignKind()) {
		return nil, nil
	}
	sections, err := r.parse(f)
	if err != nil {
		if f.inFolder && !r.overLimit && r.skips(f, f.unparsedKind(err)) {
			return nil, nil
		}
		return nil, err
	}
	found, skipped, hasValues := collector{file: f.name}, 0, false
	for _, s := range sections {
		for _, document := range s.documents {
			// What follows a manifest may be its end, cut off by a stray ---.
			if f.inFolder && found.isEmpty() && !mayBeManifest(document) {
				skipped, hasValues = skipped+1, hasValues || operatorchart.IsValues(document)
			} else {
				found.add(document, s.source)
			}
		}
	}
	switch {
	case hasValues && found.isEmpty():
		r.skips(f, chartValues(f.name))
	case skipped > 0 && found.isEmpty():
		r.skips(f, "not a Kubernetes manifest")
	case skipped > 0:
		r.note(diag.NotAManifest, f.name, "what stands before the file's first manifest is not one, so it is skipped")
	case found.isEmpty() && f.name == standardInputName: // all that a shell shows of a failed command before it
		return nil, fmt.Errorf("%s has no objects; check the command that writes to it", f.name)
	case found.isEmpty() && f.inFolder && r.skips(f, f.emptyKind()):
	case found.isEmpty():
		r.note(diag.EmptyFile, f.name, "the file has no objects; any that it had will be pruned")
	}
	return found.items, errors.Join(found.problems...)
}

// skips gives the note for a file of another tool. what is "" for a file that may be a manifest.
func (r *Reader) skips(f file, what string) bool {
	if what != "" {
		r.note(diag.NotAManifest, f.name, "the file is "+what+", so it is skipped")
	}
	return what != ""
}

type collector struct {
	file     string
	items    []generators.Item
	problems []error
}

func (c *collector) isEmpty() bool {
	return len(c.items)+len(c.problems) == 0
}

func (c *collector) add(n *yaml.Node, text []byte) {
	object := yamlnode.Lookup(n)
	apiVersion, kind := yamlnode.Text(n, "apiVersion"), yamlnode.Text(n, "kind")
	members := yamlnode.Lookup(n, "items")
	switch {
	case yamlnode.IsNull(object):
	case object.Kind == yaml.SequenceNode:
		c.addMembers(object, "", "")
	case apiVersion == "" && kind == "" && operatorchart.IsValues(object):
		c.problems = append(c.problems, fmt.Errorf("%s:%d: not a Kubernetes object, but %s", c.file, object.Line, chartValues(c.file)))
	case apiVersion == "" || kind == "":
		c.problems = append(c.problems, fmt.Errorf("%s:%d: not a Kubernetes object; it needs apiVersion and kind%s", c.file, object.Line, misspeltHeader(object)))
	case isList(kind, members, yamlnode.Text(n, "metadata", "name")):
		c.addMembers(members, apiVersion, strings.TrimSuffix(kind, "List"))
	default:
		if err := MetadataError(n, c.file); err != nil {
			c.problems = append(c.problems, err)
		}
		if text == nil {
			object.Style &^= yaml.FlowStyle
			yamlnode.MakePrintable(object, false)
		}
		c.items = append(c.items, generators.Item{Node: n, File: c.file, Text: text})
	}
}

func misspeltHeader(object *yaml.Node) string {
	if strings.HasPrefix(object.Value, "//") {
		return "; " + yamlnode.NoComments
	}
	for _, entry := range yamlnode.Entries(object) {
		for _, key := range []string{"apiVersion", "kind"} {
			if entry.Key != key && lettersOf(entry.Key) == lettersOf(key) {
				return fmt.Sprintf(", so write %s for %+q", key, entry.Key)
			}
		}
	}
	return ""
}

// isList tells a List from a custom resource, such as an AllowList, which has a name.
func isList(kind string, members *yaml.Node, name string) bool {
	if !yamlnode.IsNull(members) && members.Kind != yaml.SequenceNode {
		return false
	}
	return kind == "List" || strings.HasSuffix(kind, "List") && members != nil && name == ""
}

// addMembers gives the members of a typed list, such as a SecretList, the type that the API server leaves out.
func (c *collector) addMembers(list *yaml.Node, apiVersion, kind string) {
	for _, member := range Members(list) {
		if kind != "" && member.Kind == yaml.MappingNode {
			supply(member, "kind", kind)
			supply(member, "apiVersion", apiVersion)
		}
		c.add(member, nil)
	}
}

func supply(object *yaml.Node, key, value string) {
	if yamlnode.Lookup(object, key) == nil {
		object.Content = append([]*yaml.Node{yamlnode.String(key), yamlnode.String(value)}, object.Content...)
	}
}
