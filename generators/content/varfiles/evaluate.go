package varfiles

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/awx-krm/awx-krm/generators/internal/suggest"
	"github.com/awx-krm/awx-krm/internal/limits"
	"github.com/awx-krm/awx-krm/internal/secrets"
	"github.com/awx-krm/awx-krm/internal/yamlnode"
)

const (
	unsafeTag   = "!unsafe"
	vaultHeader = "$ANSIBLE_VAULT;"
	// omitTag marks the value of the variable omit.
	omitTag = "!awx-krm-omit"
)

var (
	errVault    = errors.New("the value is encrypted, and a render has no key; put it in a Secret, and use a variable from secret_variables here")
	errUnquoted = errors.New("a key here is a map or a list, as when a value that begins with {{ lacks its quotes; add them")
	errCycle    = errors.New("the value depends on itself; give one of its variables another name, or set that in variables")
)

// undefinedError is what the filter default catches.
type undefinedError struct{ error }

// placedError is a problem with the node on that line.
type placedError struct {
	error
	line int
}

func (p placedError) Unwrap() error { return p.error }

type evaluator struct {
	files fileSet
	// given are the spec's variables, and defined those of the files, where the last one wins.
	given, defined map[string]*yaml.Node
	// used has the values in defined that a template has read.
	used map[*yaml.Node]bool
	// taken has the keys that have given a node as their content.
	taken map[*yaml.Node][]string
	// active has the templates that are being evaluated.
	active map[*yaml.Node]bool
	// failures has the error of each node that expand has left null.
	failures map[*yaml.Node]error
	budget   limits.Budget
	depth    int
}

func newEvaluator(files fileSet, given map[string]*yaml.Node) *evaluator {
	e := &evaluator{
		files: files, given: given, defined: map[string]*yaml.Node{"omit": scalar(omitTag, "")},
		taken: map[*yaml.Node][]string{}, used: map[*yaml.Node]bool{}, active: map[*yaml.Node]bool{}, failures: map[*yaml.Node]error{},
	}
	for _, f := range files {
		for _, entry := range f.entries {
			e.defined[entry.Key] = entry.Value
		}
	}
	return e
}

// expand returns a plain copy of n, or nil if it is omitted. Nodes that are of no file get the line given.
func (e *evaluator) expand(n *yaml.Node, line int) *yaml.Node {
	n = yamlnode.Resolve(n)
	line = cmp.Or(n.Line, line)
	value, err := e.resolve(n)
	if err == nil && e.depth >= limits.MaxDepth {
		err = limits.TooDeep(line)
	}
	if err != nil {
		failed := null()
		failed.Line, e.failures[failed] = line, err
		return failed
	}
	if value.Tag == omitTag {
		return nil
	}
	copied := &yaml.Node{Kind: value.Kind, Line: line}
	if value.Kind == yaml.ScalarNode {
		if copied.Tag, copied.Value = value.Tag, value.Value; isText(value) {
			copied.Tag, copied.Value = yaml.NodeTagString, withBraces(value.Value)
		}
		return copied
	}
	if value != n { // a member may use the template that led here
		e.active[n] = true
		defer delete(e.active, n)
	}
	e.depth++
	defer func() { e.depth-- }()
	for _, item := range yamlnode.Items(value) {
		if item = e.expand(memberOf(value, item), line); item != nil {
			copied.Content = append(copied.Content, item)
		}
	}
	for _, entry := range yamlnode.Entries(value) {
		if member := e.expand(memberOf(value, entry.Value), cmp.Or(entry.Line, line)); member != nil {
			add(copied, entry.Key, cmp.Or(entry.Line, line), member)
		}
	}
	return copied
}

// memberOf passes the tag !unsafe on from a list or a map.
func memberOf(parent, member *yaml.Node) *yaml.Node {
	member = yamlnode.Resolve(member)
	if parent.Tag != unsafeTag || member.Kind == yaml.ScalarNode && member.Tag != yaml.NodeTagString {
		return member
	}
	unsafe := *member
	unsafe.Tag = unsafeTag
	return &unsafe
}

// resolve gives what a node stands for. The members of a list or a map may still be templates.
func (e *evaluator) resolve(n *yaml.Node) (value *yaml.Node, err error) {
	switch {
	case len(e.active) > 0 && !e.budget.Spend(1, len(n.Value)):
		return nil, limits.TooMuch("variables")
	case n.Tag == "!vault" || n.Tag == "!vault-encrypted" || strings.HasPrefix(n.Value, vaultHeader) || secrets.IsSOPSValue(n.Value):
		err = errVault
	case !slices.Contains(knownTags, n.Tag):
		err = errors.New("the value has a YAML tag other than !unsafe; remove that, or quote the value if its ! is text")
	case n.Kind == yaml.MappingNode && len(n.Content) > 0 && yamlnode.Resolve(n.Content[0]).Kind != yaml.ScalarNode:
		err = errUnquoted
	case n.Tag != yaml.NodeTagString || !opening.MatchString(n.Value):
		return n, nil
	case e.active[n]:
		err = errCycle
	case len(e.active) >= limits.MaxDepth:
		err = fmt.Errorf("variables refer to each other through more than %d levels; flatten them", limits.MaxDepth)
	default:
		e.active[n] = true
		defer delete(e.active, n)
		value, err = e.template(n.Value)
	}
	if _, isPlaced := errors.AsType[placedError](err); err != nil && !isPlaced {
		err = placedError{err, n.Line}
	}
	return value, err
}

var knownTags = []string{"", yaml.NodeTagString, yaml.NodeTagBool, yaml.NodeTagInt, yaml.NodeTagFloat, yaml.NodeTagNull, yaml.NodeTagMap, yaml.NodeTagSeq, unsafeTag, omitTag}

func (e *evaluator) variable(name string) (*yaml.Node, error) {
	if value := e.given[name]; value != nil {
		return value, nil
	}
	if value := e.defined[name]; value != nil {
		e.used[value] = true
		return e.resolve(value)
	}
	return nil, undefinedError{missingVariable{e, name}}
}

// missingVariable looks for a similar name only if it is shown, and not for each default.
type missingVariable struct {
	*evaluator
	name string
}

func (m missingVariable) Error() string {
	names := slices.AppendSeq(slices.Collect(maps.Keys(m.given)), maps.Keys(m.defined))
	return fmt.Sprintf("the variable %s is not defined; set it in a file, in variables or in secret_variables, or write %s before the value if its braces are meant for AWX%s",
		m.name, unsafeTag, suggest.Hint(m.name, names))
}

// environment is undefined where Ansible would give empty text, which here would blank a field without a word.
func (e *evaluator) environment(name string) (*yaml.Node, error) {
	if value := e.given[name]; value != nil {
		return e.join([]*yaml.Node{value})
	}
	return nil, undefinedError{fmt.Errorf("a render reads no environment; set %s in variables or in secret_variables", name)}
}

// member is a.b, a['b'] or a[0].
func (e *evaluator) member(parent, key *yaml.Node) (*yaml.Node, error) {
	member := yamlnode.Lookup(parent, key.Value)
	if items := yamlnode.Items(parent); key.Tag == yaml.NodeTagInt {
		if i, ok := index(key.Value, len(items)); ok {
			member = items[i]
		}
	}
	if member == nil {
		return nil, undefinedError{fmt.Errorf("a variable here has no member %s; add it, or add a default", key.Value)}
	}
	return e.resolve(memberOf(parent, member))
}

func isText(n *yaml.Node) bool {
	return n.Kind == yaml.ScalarNode && (n.Tag == yaml.NodeTagString || n.Tag == unsafeTag)
}

// The roles hide braces from Ansible with two spaces or with a marker, and take those out again.
var hiddenBraces = strings.NewReplacer("{  {", "{{", "{  %", "{%", "}  }", "}}", "%  }", "%}", braceMarker, "")

const braceMarker = "_~~remove~~_"

func hidesBraces(text string) bool {
	return strings.Contains(text, "{  {") || strings.Contains(text, "{  %") || strings.Contains(text, braceMarker)
}

func withBraces(text string) string {
	if hidesBraces(text) {
		return hiddenBraces.Replace(text)
	}
	return text
}
