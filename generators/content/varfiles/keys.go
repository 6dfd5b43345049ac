package varfiles

import (
	"slices"
	"strings"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/awx-krm/awx-krm/internal/pattern"
	"github.com/awx-krm/awx-krm/internal/yamlnode"
)

// contentOf evaluates the keys of a file that hold content. It leaves out a list that an earlier key has given already.
func (e *evaluator) contentOf(f *file, role func(string) Role) *yaml.Node {
	top := &yaml.Node{Kind: yaml.MappingNode, Line: f.start + 1}
	for _, entry := range f.entries {
		if role(entry.Key) != Content || e.onlyJoins(entry, role) {
			continue
		}
		source, _ := e.resolve(entry.Value) // expand finds the error again
		if source != nil && slices.ContainsFunc(e.taken[source], func(key string) bool { return isSameList(key, entry.Key) }) {
			continue
		}
		if value := e.expand(entry.Value, entry.Line); value != nil {
			e.taken[source] = append(e.taken[source], entry.Key)
			add(top, entry.Key, entry.Line, value)
		}
	}
	return top
}

// addOtherKeys adds the lists of an export, and the keys that the caller skips.
func (e *evaluator) addOtherKeys(top *yaml.Node, f *file, role func(string) Role) {
	for _, entry := range f.entries {
		switch key := exportedAs(entry.Key); {
		case e.isExport(entry) && role(key) == Content:
			extend(top, key, entry.Line, e.expand(entry.Value, entry.Line).Content...)
		case e.isExport(entry):
			extend(top, key, entry.Line)
		case role(entry.Key) == Skipped && !e.used[entry.Value] && isTrue(entry.Value):
			add(top, entry.Key, entry.Line, null())
		}
	}
}

var (
	joining    = pattern.New(`^\{\{\s*\w+\s*((\+\s*\w+|\|\s*combine\(\s*\w+\s*(,\s*\w+\s*=\s*['"]?\w+['"]?\s*)*\))\s*)+\}\}\s*$`)
	joinedName = pattern.New(`(?:\{\{|\+|\()\s*(\w+)`)
)

// onlyJoins holds for `controller_teams: "{{ controller_teams_all + controller_teams_dev }}"`, whose lists are joined anyway.
func (e *evaluator) onlyJoins(entry yamlnode.Entry, role func(string) Role) bool {
	isOther := func(match []string) bool {
		name := match[1]
		return e.defined[name] == nil || role(name) != Content || name == entry.Key || !isSameList(name, entry.Key)
	}
	return joining.MatchString(entry.Value.Value) && !slices.ContainsFunc(joinedName().FindAllStringSubmatch(entry.Value.Value, -1), isOther)
}

// isSameList holds for keys such as aap_teams and controller_teams_all, of which one may only repeat the other.
func isSameList(a, b string) bool {
	_, a, _ = strings.Cut(a, "_")
	_, b, _ = strings.Cut(b, "_")
	return strings.HasPrefix(a, b) || strings.HasPrefix(b, a)
}
