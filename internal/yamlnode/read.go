// Package yamlnode parses YAML and JSON, and reads the nodes as a YAML loader would: through aliases and merge keys.
package yamlnode

import (
	"iter"
	"slices"
	"strconv"
	"strings"

	"sigs.k8s.io/kustomize/kyaml/yaml"
)

// Entry is one key of a mapping, with its value.
type Entry struct {
	Key   string
	Value *yaml.Node
	// Line is the key's.
	Line int
	// Repeated says that the mapping itself wrote this key before.
	Repeated bool
}

// Resolve returns the node that an alias or a document stands for.
func Resolve(n *yaml.Node) *yaml.Node {
	for n != nil {
		switch {
		case n.Kind == yaml.AliasNode:
			n = n.Alias
		case n.Kind == yaml.DocumentNode && len(n.Content) > 0:
			n = n.Content[0]
		default:
			return n
		}
	}
	return nil
}

// IsNull says whether a node is absent, empty or null.
func IsNull(n *yaml.Node) bool {
	n = Resolve(n)
	return n == nil || n.Kind == 0 || n.Kind == yaml.ScalarNode && n.ShortTag() == yaml.NodeTagNull
}

// Entries lists a mapping's own entries, then those that its merge keys add.
func Entries(n *yaml.Node) []Entry {
	n = Resolve(n)
	if n == nil || n.Kind != yaml.MappingNode {
		return nil
	}
	entries := make([]Entry, 0, len(n.Content)/2)
	seen := make(map[string]bool, len(n.Content)/2)
	var merged []*yaml.Node
	for i := 0; i+1 < len(n.Content); i += 2 {
		if sources, ok := mergeSources(n.Content[i], n.Content[i+1]); ok {
			merged = append(merged, sources...)
			continue
		}
		key := Resolve(n.Content[i]).Value
		entries = append(entries, Entry{Key: key, Value: Resolve(n.Content[i+1]), Line: n.Content[i].Line, Repeated: seen[key]})
		seen[key] = true
	}
	for _, source := range merged {
		for _, entry := range Entries(source) {
			if !seen[entry.Key] {
				seen[entry.Key] = true
				entries = append(entries, entry)
			}
		}
	}
	return entries
}

// Lookup follows keys down from n. It returns nil where one is missing.
func Lookup(n *yaml.Node, keys ...string) *yaml.Node {
	for _, key := range keys {
		_, n = find(n, key)
	}
	return Resolve(n)
}

// find returns the nodes of the entry that Entries would list first for a name.
func find(n *yaml.Node, name string) (key, value *yaml.Node) {
	if n = Resolve(n); n == nil || n.Kind != yaml.MappingNode {
		return nil, nil
	}
	var merged []*yaml.Node
	for i := 0; i+1 < len(n.Content); i += 2 {
		if sources, ok := mergeSources(n.Content[i], n.Content[i+1]); ok {
			merged = append(merged, sources...)
		} else if Resolve(n.Content[i]).Value == name {
			return n.Content[i], n.Content[i+1]
		}
	}
	for _, source := range merged {
		if key, value = find(source, name); key != nil {
			break
		}
	}
	return key, value
}

// mergeSources returns the maps that an entry `<<:` brings in.
func mergeSources(key, value *yaml.Node) (sources []*yaml.Node, ok bool) {
	if key.Value != "<<" || key.ShortTag() != yaml.MergeTag {
		return nil, false
	}
	sources = []*yaml.Node{value}
	if value = Resolve(value); value.Kind == yaml.SequenceNode {
		sources = value.Content
	}
	return sources, !slices.ContainsFunc(sources, func(n *yaml.Node) bool { return Resolve(n).Kind != yaml.MappingNode })
}

// Text returns the scalar under keys as it was written, or "".
func Text(n *yaml.Node, keys ...string) string {
	if n = Lookup(n, keys...); IsNull(n) || n.Kind != yaml.ScalarNode {
		return ""
	}
	return n.Value
}

// Strings returns the mapping of scalars under keys.
func Strings(n *yaml.Node, keys ...string) map[string]string {
	values := map[string]string{}
	for _, entry := range Entries(Lookup(n, keys...)) {
		values[entry.Key] = Text(entry.Value)
	}
	return values
}

// Line returns the line of a field path such as spec.tolerations[0].key or
// spec.annotations[example.com/a], or of its nearest ancestor that was written.
func Line(n *yaml.Node, path string) int {
	line, _ := Nearest(n, path)
	return line
}

// Nearest is Line, and also gives the part of the path that was not written.
func Nearest(n *yaml.Node, path string) (line int, missing string) {
	line = Resolve(n).Line
	for path != "" {
		step, rest := firstStep(path)
		key, value := find(n, step)
		if i, err := strconv.Atoi(step); err == nil && Resolve(n).Kind == yaml.SequenceNode && i >= 0 && i < len(Resolve(n).Content) {
			key, value = Resolve(n).Content[i], Resolve(n).Content[i]
		}
		if key == nil {
			break
		}
		n, line, path = value, key.Line, rest
	}
	return line, path
}

func firstStep(path string) (step, rest string) {
	if inner, ok := strings.CutPrefix(path, "["); ok {
		step, rest, _ = strings.Cut(inner, "]")
		return step, rest
	}
	path = strings.TrimPrefix(path, ".")
	if end := strings.IndexAny(path, ".["); end >= 0 {
		return path[:end], path[end:]
	}
	return path, ""
}

// Items lists the members of the sequence under keys.
func Items(n *yaml.Node, keys ...string) []*yaml.Node {
	if n = Lookup(n, keys...); n != nil && n.Kind == yaml.SequenceNode {
		return n.Content
	}
	return nil
}

// Scalars yields every scalar value within n, with its path as Line takes it. path is that of n.
func Scalars(n *yaml.Node, path string) iter.Seq2[string, string] {
	return func(yield func(path, value string) bool) { walk(n, path, yield) }
}

func walk(n *yaml.Node, path string, yield func(path, value string) bool) bool {
	if n = Resolve(n); n != nil && n.Kind == yaml.ScalarNode {
		return yield(path, n.Value)
	}
	for i, item := range Items(n) {
		if !walk(item, path+"["+strconv.Itoa(i)+"]", yield) {
			return false
		}
	}
	for _, entry := range Entries(n) {
		if !walk(entry.Value, path+"."+entry.Key, yield) {
			return false
		}
	}
	return true
}

// Plain gives a node as maps, lists and nil, with what scalar makes of every other value.
func Plain(n *yaml.Node, scalar func(*yaml.Node) any) any {
	switch n = Resolve(n); {
	case IsNull(n):
		return nil
	case n.Kind == yaml.MappingNode:
		entries := map[string]any{}
		for _, entry := range Entries(n) {
			entries[entry.Key] = Plain(entry.Value, scalar)
		}
		return entries
	case n.Kind == yaml.SequenceNode:
		items := make([]any, len(n.Content))
		for i, item := range n.Content {
			items[i] = Plain(item, scalar)
		}
		return items
	default:
		return scalar(n)
	}
}
