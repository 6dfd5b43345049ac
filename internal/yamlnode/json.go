package yamlnode

import (
	"bytes"
	"encoding/json"
	"errors"
	"strconv"
	"unicode/utf8"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/awx-krm/awx-krm/internal/limits"
)

var errNotJSON = errors.New("not JSON")

// ParseJSON reads objects or arrays, one after another as jq prints them. The YAML
// parser would refuse such a stream, and some of JSON's escapes.
func ParseJSON(text []byte) ([]*yaml.Node, error) {
	if start := bytes.TrimSpace(text); len(start) == 0 || start[0] != '{' && start[0] != '[' || !utf8.Valid(text) {
		return nil, errNotJSON
	}
	r := jsonReader{Decoder: json.NewDecoder(bytes.NewReader(text)), text: text, line: 1}
	r.UseNumber()
	var values []*yaml.Node
	for len(bytes.TrimSpace(text[r.InputOffset():])) > 0 {
		value, err := r.value(0)
		if err != nil {
			return nil, err
		}
		values = append(values, value)
	}
	return values, nil
}

type jsonReader struct {
	*json.Decoder
	text []byte
	// line is that of the byte at offset.
	offset int64
	line   int
}

func (r *jsonReader) value(depth int) (*yaml.Node, error) {
	token, err := r.Token()
	if err != nil {
		return nil, errNotJSON
	}
	r.line += bytes.Count(r.text[r.offset:r.InputOffset()], []byte("\n"))
	r.offset = r.InputOffset()

	var n *yaml.Node
	switch t := token.(type) {
	case json.Delim:
		return r.collection(t, depth+1)
	case string:
		n = String(t)
	case bool:
		n = scalar(yaml.NodeTagBool, strconv.FormatBool(t))
	case json.Number:
		n = scalar("", t.String())
	default:
		n = scalar(yaml.NodeTagNull, "null")
	}
	n.Line = r.line
	return n, nil
}

func (r *jsonReader) collection(opening json.Delim, depth int) (*yaml.Node, error) {
	if depth > limits.MaxDepth {
		return nil, limits.TooDeep(r.line)
	}
	n := &yaml.Node{Kind: yaml.SequenceNode, Line: r.line}
	if opening == '{' {
		n.Kind = yaml.MappingNode
	}
	for r.More() {
		child, err := r.value(depth)
		if err != nil {
			return nil, err
		}
		n.Content = append(n.Content, child)
	}
	if _, err := r.Token(); err != nil {
		return nil, errNotJSON
	}
	return n, nil
}

func scalar(tag, value string) *yaml.Node {
	return &yaml.Node{Kind: yaml.ScalarNode, Tag: tag, Value: value}
}
