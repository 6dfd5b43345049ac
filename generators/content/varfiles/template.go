package varfiles

import (
	"errors"
	"strings"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/awx-krm/awx-krm/internal/pattern"
)

// otherJinja ends the messages about it. None quotes the text, which may be a password.
const otherJinja = "only variables, default and env lookups are evaluated, so write the result, or " + unsafeTag + " before the value if its braces are meant for AWX"

var (
	errStatement = errors.New("the value has a Jinja statement, as {% if %} or {% for %} are; " + otherJinja)
	errUnclosed  = errors.New("the value opens a Jinja comment or raw block, and does not close it; close it, or write " + unsafeTag + " before the value")

	opening = pattern.New(`\{[{%#]-?`)
	// As Ansible has it, a comment or a statement takes the line break after it along.
	comment = pattern.New(`(?s)^.*?(?:-#\}\s*|#\}\n?)`)
	raw     = pattern.New(`(?s)^\s*raw\s*(?:-%\}\s*|%\})(?:(.*?)(?:\s*\{%-|\{%)\s*endraw\s*(?:-%\}\s*|%\}\n?))?`)
)

// template evaluates a text with Jinja's braces. One expression alone keeps its value's type.
func (e *evaluator) template(text string) (*yaml.Node, error) {
	var pieces []*yaml.Node
	addText := func(text string) {
		if text != "" {
			pieces = append(pieces, scalar(unsafeTag, text))
		}
	}
	body := strings.TrimSuffix(text, "\n")
	for rest := body; rest != ""; {
		at := opening().FindStringIndex(rest)
		if at == nil {
			addText(rest)
			break
		}
		before, opener := rest[:at[0]], rest[at[0]:at[1]]
		if rest = rest[at[1]:]; strings.HasSuffix(opener, "-") {
			before = strings.TrimRight(before, whiteSpace)
		}
		addText(before)
		switch opener[1] {
		case '{':
			p := parser{evaluator: e, rest: rest}
			value, err := p.output()
			if err != nil {
				return nil, err
			}
			pieces, rest = append(pieces, value), p.rest
		case '#':
			skipped := comment.FindString(rest)
			if skipped == "" {
				return nil, errUnclosed
			}
			rest = rest[len(skipped):]
		default:
			match := raw.FindStringSubmatch(rest)
			if match == nil {
				return nil, errStatement
			} else if !strings.Contains(match[0], "endraw") {
				return nil, errUnclosed
			}
			addText(match[1])
			rest = rest[len(match[0]):]
		}
	}
	if len(pieces) == 1 && !isText(pieces[0]) && secretParts(pieces[0]) == nil {
		return pieces[0], nil
	}
	addText(text[len(body):])
	return e.join(pieces)
}
