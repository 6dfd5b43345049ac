// Package varfiles reads the Ansible variable files that an AWXContent names, and gives their content as plain YAML.
// Like Ansible, it evaluates only what is used.
package varfiles

import (
	"errors"
	"slices"
	"strconv"
	"strings"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/awx-krm/awx-krm/generators/internal/input"
	"github.com/awx-krm/awx-krm/internal/content"
	"github.com/awx-krm/awx-krm/internal/pattern"
	"github.com/awx-krm/awx-krm/internal/yamlnode"
)

// Files are Ansible variable files with more content.
type Files struct {
	// ConfigMaps of the input whose keys are Ansible variable files with more content. The lists of all files are joined.
	// Such a ConfigMap is left out of the output, unless a pod uses it.
	ConfigMaps []string `json:"config_maps" format:"name"`
	// Variables for those files, and the values of their `env` lookups. They win over the files' own.
	Variables map[string]*yaml.Node `json:"variables"`
	// Like `variables`, but each is a key of a Secret, which only the Job reads.
	SecretVariables map[string]SecretVariable `json:"secret_variables"`
}

// SecretVariable is a key of a Secret.
type SecretVariable struct {
	// The Secret's name.
	Name string `json:"name" required:"true" format:"name"`
	// The key that holds the value.
	Key string `json:"key" required:"true" format:"key"`
	// Keeps what AWX has stored for as long as the Secret or the key is missing.
	Optional bool `json:"optional"`
}

// Role is what a key at the top of a file is to the caller.
type Role int

const (
	// Variable is left out of the result.
	Variable Role = iota
	// Content is evaluated.
	Content
	// Skipped is in the result with no value, unless it is empty or content uses it as a variable.
	Skipped
)

// Load returns a part of o for each file. Its node has no alias, no template and no tag of Ansible's, and
// a secret in it is a content.Secret. A value that failed is null, and has its error.
func Load(o *input.Object, s Files, role func(key string) Role) []*input.Object {
	given := givenVariables(o, s)
	if len(s.ConfigMaps) == 0 {
		return nil
	}
	files := readFiles(o, s.ConfigMaps)
	e := newEvaluator(files, given)

	// All content is evaluated first, since only then is it known which other keys serve as variables.
	tops := make([]*yaml.Node, len(files))
	taken := map[*yaml.Node][]string{}
	for i, f := range files {
		tops[i] = &yaml.Node{Kind: yaml.MappingNode, Line: f.start + 1}
		for _, entry := range f.entries {
			if role(entry.Key) != Content || e.onlyJoins(entry, role) {
				continue
			}
			source, _ := e.resolve(entry.Value) // expand finds the error again
			if source != nil && slices.ContainsFunc(taken[source], func(key string) bool { return isSameList(key, entry.Key) }) {
				continue
			}
			if value := e.expand(entry.Value, entry.Line); value != nil {
				taken[source] = append(taken[source], entry.Key)
				add(tops[i], entry.Key, entry.Line, value)
			}
		}
	}
	for i, f := range files {
		for _, entry := range f.entries {
			switch key := exportedAs(entry.Key); {
			case e.isExport(entry) && role(key) == Content:
				extend(tops[i], key, entry.Line, e.expand(entry.Value, entry.Line).Content...)
			case e.isExport(entry):
				extend(tops[i], key, entry.Line)
			case role(entry.Key) == Skipped && !e.used[entry.Value] && isTrue(entry.Value):
				add(tops[i], entry.Key, entry.Line, null())
			}
		}
	}
	liftRelated(tops)

	parts := make([]*input.Object, len(tops))
	for i, top := range tops {
		parts[i] = o.Part(top, func(field string) (string, int) { return files.locate(yamlnode.Line(top, field)) })
		e.report(parts[i], top, "")
	}
	return parts
}

// FluxVariables are those of all AWXContents in o's namespace, since one may refer to what another declares.
func FluxVariables(o *input.Object) content.Variables {
	variables := content.Variables{}
	for _, other := range o.All(o.Kind) {
		if other.Namespace == o.Namespace {
			variables.Collect(other.Lookup("spec"))
		}
	}
	return variables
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

// givenVariables are literal, like all of a spec. Their nodes have no lines.
func givenVariables(o *input.Object, s Files) map[string]*yaml.Node {
	given := map[string]*yaml.Node{}
	for _, entry := range yamlnode.Entries(o.Lookup("spec", "variables")) {
		given[entry.Key] = null() // which the decoder leaves out
	}
	for name, value := range s.Variables {
		given[name] = literal(value)
	}
	for name, secret := range s.SecretVariables {
		if given[name] != nil {
			o.Errorf("spec.secret_variables["+name+"]", "is in variables too; keep one")
		}
		given[name] = secret.node()
	}
	return given
}

func literal(n *yaml.Node) *yaml.Node {
	n = yamlnode.Resolve(n)
	copied := &yaml.Node{Kind: n.Kind}
	for _, entry := range yamlnode.Entries(n) {
		add(copied, entry.Key, 0, literal(entry.Value))
	}
	for _, item := range yamlnode.Items(n) {
		copied.Content = append(copied.Content, literal(item))
	}
	switch {
	case n.Kind != yaml.ScalarNode:
		return copied
	case yamlnode.IsNull(n):
		return null()
	case slices.Contains([]string{yaml.NodeTagBool, yaml.NodeTagInt, yaml.NodeTagFloat}, n.ShortTag()):
		return scalar(n.ShortTag(), yamlnode.CanonicalScalar(n))
	default:
		return scalar(unsafeTag, yamlnode.CanonicalScalar(n))
	}
}

// report gives the failures within n to the part, by their paths.
func (e *evaluator) report(part *input.Object, n *yaml.Node, path string) {
	if len(e.failures) == 0 || part.TooManyDiagnostics() {
		return
	}
	if placed, ok := errors.AsType[placedError](e.failures[n]); ok && placed.line != n.Line && placed.line > 0 {
		file, line := e.files.locate(placed.line)
		part.Errorf(path, "uses %s:%d, where %s", file, line, placed)
	} else if e.failures[n] != nil {
		part.Errorf(path, "%s", e.failures[n])
	}
	for i, item := range yamlnode.Items(n) {
		e.report(part, item, path+"["+strconv.Itoa(i)+"]")
	}
	for _, entry := range yamlnode.Entries(n) {
		switch {
		case path == "":
			e.report(part, entry.Value, entry.Key)
		case strings.ContainsAny(entry.Key, ".["):
			e.report(part, entry.Value, path+"["+entry.Key+"]")
		default:
			e.report(part, entry.Value, path+"."+entry.Key)
		}
	}
}

func add(mapping *yaml.Node, key string, line int, value *yaml.Node) {
	name := scalar(yaml.NodeTagString, key)
	name.Line = line
	mapping.Content = append(mapping.Content, name, value)
}

func scalar(tag, value string) *yaml.Node {
	return &yaml.Node{Kind: yaml.ScalarNode, Tag: tag, Value: value}
}

func null() *yaml.Node { return scalar(yaml.NodeTagNull, "null") }
