package varfiles

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/awx-krm/awx-krm/internal/limits"
	"github.com/awx-krm/awx-krm/internal/pattern"
)

const whiteSpace = " \t\r\n"

var (
	errExpression = errors.New("the value has a Jinja operator or test, or braces that are not closed; " + otherJinja)

	identifier = pattern.New(`^[A-Za-z_]\w*`)
	dottedName = pattern.New(`^[A-Za-z_][\w.]*`)
	digits     = pattern.New(`^\d+`)
	number     = pattern.New(`^-?(0|[1-9]\d*)(\.\d+)?`)
	quoted     = pattern.New(`(?s)^('([^'\\]|\\.)*'|"([^"\\]|\\.)*")`)
	keyword    = pattern.New(`^\w+\s*=`)
)

// parser evaluates an expression as it reads it.
type parser struct {
	*evaluator
	rest    string
	nesting int
	// isBroken says that the text is beyond this grammar.
	isBroken bool
}

// result carries its error along, since a default may not need the value.
type result struct {
	node *yaml.Node
	err  error
}

func resultOf(node *yaml.Node, err error) result { return result{node, err} }

// output reads what follows {{.
func (p *parser) output() (*yaml.Node, error) {
	r := p.expression()
	if p.accept("-}}") {
		p.rest = strings.TrimLeft(p.rest, whiteSpace)
	} else {
		p.expect("}}")
	}
	if p.isBroken {
		return nil, errExpression
	}
	return r.node, r.err
}

func (p *parser) expression() result {
	if p.nesting++; p.nesting > limits.MaxDepth {
		return p.broken()
	}
	defer func() { p.nesting-- }()
	r := p.operand()
	for {
		switch {
		case p.accept("."):
			key := scalar(yaml.NodeTagInt, p.token(digits))
			if key.Value == "" {
				key = scalar(unsafeTag, p.token(identifier))
			}
			if r = p.index(r, result{node: key}); key.Value == "" {
				return p.broken()
			}
		case p.accept("["):
			r = p.index(r, p.expression())
			p.expect("]")
		case p.accept("|"):
			r = p.filter(r)
		default:
			return r
		}
	}
}

func (p *parser) operand() result {
	if text := p.token(quoted); text != "" {
		return result{node: scalar(unsafeTag, text[1:len(text)-1])} // Ansible leaves a backslash as it is
	}
	if text := p.token(number); text != "" {
		return result{node: scalar(plainScalar(text))}
	}
	switch {
	case p.accept("("):
		defer p.expect(")")
		return p.expression()
	case p.accept("["):
		list := result{node: &yaml.Node{Kind: yaml.SequenceNode}}
		p.each("]", func() {
			item := p.expression()
			list.node.Content, list.err = append(list.node.Content, item.node), cmp.Or(list.err, item.err)
		})
		return list
	case p.accept("{"):
		p.expect("}")
		return result{node: &yaml.Node{Kind: yaml.MappingNode}}
	}
	switch name := p.token(identifier); {
	case name == "":
		return p.broken()
	case name == "true" || name == "True" || name == "false" || name == "False":
		return result{node: scalar(plainScalar(name))}
	case name == "none" || name == "None":
		return result{node: null()}
	case p.accept("("):
		return p.call(name, p.arguments())
	default:
		return resultOf(p.variable(name))
	}
}

func (p *parser) index(parent, key result) result {
	if err := cmp.Or(parent.err, key.err); err != nil {
		return result{err: err}
	}
	return resultOf(p.member(parent.node, key.node))
}

// index counts from the end if it is negative.
func index(text string, length int) (int, bool) {
	i, err := strconv.Atoi(text)
	if i < 0 {
		i += length
	}
	return i, err == nil && i >= 0 && i < length
}

func (p *parser) filter(r result) result {
	name, given := p.token(dottedName), arguments{}
	if p.accept("(") {
		given = p.arguments()
	}
	if name = strings.TrimPrefix(name, builtin); name != "default" && name != "d" {
		return result{err: fmt.Errorf("the value uses the filter %s; %s", name, otherJinja)}
	}
	alsoIfEmpty, _ := given.find("1", "boolean")
	if _, isUndefined := errors.AsType[undefinedError](r.err); !isUndefined && (r.err != nil || isTrue(r.node) || !isTrue(alsoIfEmpty.node)) {
		return r
	}
	if fallback, found := given.find("0", "default_value"); found {
		return fallback
	}
	return result{node: scalar(unsafeTag, "")}
}

const builtin = "ansible.builtin."

func (p *parser) call(function string, given arguments) result {
	plugin, name := given["0"], given["1"]
	if err := cmp.Or(plugin.err, name.err); err != nil {
		return result{err: err}
	}
	if function != "lookup" || name.node == nil || strings.TrimPrefix(plugin.node.Value, builtin) != "env" || given["2"] != (result{}) {
		return result{err: fmt.Errorf("the value calls %s, and not as in lookup('env', 'NAME'); put the result in a variable, or a secret in secret_variables, and use that here", function)}
	}
	value, err := p.environment(name.node.Value)
	if fallback, found := given.find("default"); found && err != nil {
		return fallback
	}
	return result{value, err}
}

// arguments are keyed by their name, or else by their position.
type arguments map[string]result

func (p *parser) arguments() arguments {
	given, position := arguments{}, 0
	p.each(")", func() {
		name := strings.TrimRight(p.token(keyword), "="+whiteSpace)
		if name == "" {
			name, position = strconv.Itoa(position), position+1
		}
		given[name] = p.expression()
	})
	return given
}

func (a arguments) find(names ...string) (result, bool) {
	for _, name := range names {
		if r, found := a[name]; found {
			return r, true
		}
	}
	return result{}, false
}

// isTrue is Python's opinion.
func isTrue(n *yaml.Node) bool {
	switch {
	case n == nil:
		return false
	case n.Kind != yaml.ScalarNode:
		return len(n.Content) > 0
	case isText(n):
		return n.Value != ""
	default:
		return !slices.Contains([]string{"null", "false", "0", "0.0", "-0.0"}, n.Value)
	}
}

// each reads the members of a list up to its end.
func (p *parser) each(end string, member func()) {
	for !p.isBroken && !p.accept(end) {
		if member(); !p.accept(",") {
			p.expect(end)
			return
		}
	}
}

func (p *parser) token(kind pattern.Lazy) string {
	text := kind.FindString(strings.TrimLeft(p.rest, whiteSpace))
	p.accept(text)
	return text
}

func (p *parser) accept(text string) (found bool) {
	p.rest, found = strings.CutPrefix(strings.TrimLeft(p.rest, whiteSpace), text)
	return found
}

func (p *parser) expect(text string) {
	if !p.accept(text) {
		p.broken()
	}
}

func (p *parser) broken() result {
	p.rest, p.isBroken = "", true
	return result{err: errExpression}
}
