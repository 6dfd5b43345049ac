package varfiles

import (
	"errors"
	"strconv"
	"strings"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/awx-krm/awx-krm/internal/content"
	"github.com/awx-krm/awx-krm/internal/limits"
	"github.com/awx-krm/awx-krm/internal/yamlnode"
)

var (
	errOmitInText   = errors.New("omit stands within a text; make it the whole value")
	errSecretInList = errors.New("a list or a map with a secret stands within a text; make it the whole value, or name the secret itself")
)

// join gives a text, or a secret if one of the pieces is.
func (e *evaluator) join(pieces []*yaml.Node) (*yaml.Node, error) {
	var parts []*yaml.Node
	var text strings.Builder
	endText := func() {
		if text.Len() > 0 {
			parts = append(parts, mapOf("text", scalar(unsafeTag, text.String())))
			text.Reset()
		}
	}
	for _, piece := range pieces {
		secret := secretParts(piece)
		if !e.budget.Spend(len(secret), len(piece.Value)) {
			return nil, limits.TooMuch("variables")
		}
		switch {
		case piece.Tag == omitTag:
			return nil, errOmitInText
		case secret != nil:
			endText()
			parts = append(parts, secret...)
		case isText(piece):
			text.WriteString(piece.Value)
		case piece.Tag != yaml.NodeTagNull:
			if err := e.writePython(&text, e.expand(piece, 0)); err != nil {
				return nil, err
			}
		}
	}
	if parts == nil {
		return scalar(unsafeTag, text.String()), nil
	}
	endText()
	return secretOf(parts...), nil
}

var pythonEscapes = strings.NewReplacer(`\`, `\\`, "\n", `\n`, "\r", `\r`, "\t", `\t`)

// writePython writes an expanded value as it shows within a text.
func (e *evaluator) writePython(out *strings.Builder, n *yaml.Node) error {
	switch {
	case e.failures[n] != nil:
		return e.failures[n]
	case secretParts(n) != nil:
		return errSecretInList
	case n.Kind != yaml.ScalarNode:
		brackets := map[yaml.Kind]string{yaml.SequenceNode: "[]", yaml.MappingNode: "{}"}[n.Kind]
		out.WriteString(brackets[:1])
		for i, member := range n.Content {
			if n.Kind == yaml.MappingNode && i%2 == 1 {
				out.WriteString(": ")
			} else if i > 0 {
				out.WriteString(", ")
			}
			if err := e.writePython(out, member); err != nil {
				return err
			}
		}
		out.WriteString(brackets[1:])
	case isText(n) && strings.Contains(n.Value, "'") && !strings.Contains(n.Value, `"`):
		out.WriteString(`"` + pythonEscapes.Replace(n.Value) + `"`)
	case isText(n):
		out.WriteString("'" + strings.ReplaceAll(pythonEscapes.Replace(n.Value), "'", `\'`) + "'")
	case n.Tag == yaml.NodeTagNull:
		out.WriteString("None")
	case n.Tag == yaml.NodeTagBool:
		out.WriteString(strings.ToUpper(n.Value[:1]) + n.Value[1:])
	default:
		out.WriteString(n.Value)
	}
	return nil
}

// secretParts is nil for what is no secret. It knows a secretKeyRef too, which may stand deep in variables.
func secretParts(n *yaml.Node) []*yaml.Node {
	if reference := yamlnode.Lookup(n, "secretKeyRef"); reference != nil {
		return []*yaml.Node{reference}
	}
	return yamlnode.Items(n, content.SecretMarker)
}

func (s SecretVariable) node() *yaml.Node {
	part := mapOf("name", scalar(unsafeTag, s.Name))
	add(part, "key", 0, scalar(unsafeTag, s.Key))
	if s.Optional {
		add(part, "optional", 0, scalar(yaml.NodeTagBool, strconv.FormatBool(s.Optional)))
	}
	return secretOf(part)
}

func secretOf(parts ...*yaml.Node) *yaml.Node {
	return mapOf(content.SecretMarker, &yaml.Node{Kind: yaml.SequenceNode, Content: parts})
}
