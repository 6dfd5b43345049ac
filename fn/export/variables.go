package export

import (
	"encoding/json"
	"strings"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/awx-krm/awx-krm/internal/limits"
	"github.com/awx-krm/awx-krm/internal/pattern"
	"github.com/awx-krm/awx-krm/internal/redact"
	"github.com/awx-krm/awx-krm/internal/yamlnode"
)

var (
	// plainNumber is read alike by Ansible, kustomize and us, and keeps its spelling and its type.
	plainNumber = pattern.New(`^(0|-?[1-9]\d{0,14}|-?(0\.0{0,3}|[1-9]\d{0,6}\.)\d{0,7}[1-9])$`)
	// otherScalar is whatever else some version of YAML takes for a number, a date or a special key.
	otherScalar = pattern.New(`^([-+]?([\d_]*\.?[\d_]*([eE][-+]?\d+)?|0[xob][\da-fA-F_]+|\d[\d_]*(:\d+)+(\.[\d_]*)?|\.(?i:inf|nan))|\d{4}-\d\d?-\d\d?([Tt\s].*)?|=|<<)$`)
)

// variables are written as a map where that loses nothing, and as their text otherwise.
// A secret in a map gets a key of its own. A text with one goes into the Secret as a whole.
func (e *entry) variables(text string, at place) *yaml.Node {
	if root, err := yamlnode.ParseEmbedded(text, &limits.Budget{}); err == nil {
		reader := &variableReader{isJSON: json.Valid([]byte(text))}
		values, isMap := reader.read(yamlnode.Resolve(root), at).(map[string]any)
		hasComments := strings.Count(text, "#") > reader.hashes
		switch {
		case !hasComments && (yamlnode.IsNull(root) || isMap && len(values) == 0):
			return nil
		case !hasComments && isMap && !reader.needsText:
			return e.value(values, nil, at)
		case reader.hasSecret:
			return e.secret(at)
		}
	}
	if redact.InValue(text, false) {
		return e.secret(at)
	}
	return yamlnode.String(text)
}

// variableReader reads YAML as Ansible does, and notes what a map in a resource could not keep.
type variableReader struct {
	isJSON, needsText, hasSecret bool
	// hashes counts the # that start no comment.
	hashes int
}

func (r *variableReader) read(n *yaml.Node, at place) any {
	if n == nil {
		return nil
	}
	r.needsText = r.needsText || n.Anchor != "" || n.Style&yaml.TaggedStyle != 0
	switch n = yamlnode.Resolve(n); n.Kind {
	case yaml.MappingNode:
		siblings, values := row{}, map[string]any{}
		for _, label := range []string{"name", "key", "variable", "id"} {
			siblings[label] = yamlnode.Text(n, label)
		}
		for i := 0; i < len(n.Content); i += 2 {
			key, isText := r.scalar(n.Content[i]).(string)
			_, repeated := values[key]
			// Kustomize and awx-krm give such keys a meaning.
			r.needsText = r.needsText || !isText || repeated || key == "secretKeyRef" || strings.HasPrefix(key, "$") || strings.HasPrefix(key, "awx-krm.dev/")
			values[key] = r.read(n.Content[i+1], at.key(key, siblings))
		}
		return values
	case yaml.SequenceNode:
		items := make([]any, len(n.Content))
		for i, item := range n.Content {
			items[i] = r.read(item, at.item(i, nil))
		}
		return items
	}
	value := r.scalar(n)
	if _, isSwitch := value.(bool); !isSwitch && !yamlnode.IsNull(n) && at.holdsSecret(n.Value) {
		_, isText := value.(string) // a Secret could give nothing else back
		r.hasSecret, r.needsText = true, r.needsText || !isText
	}
	return value
}

func (r *variableReader) scalar(n *yaml.Node) any {
	r.hashes += strings.Count(n.Value, "#")
	r.needsText = r.needsText || uncarried.MatchString(n.Value)
	if n.Kind == yaml.ScalarNode && n.Style != 0 || r.isJSON && n.ShortTag() == yaml.NodeTagString {
		return n.Value
	}
	if value, ok := yamlnode.OldBoolean(n.Value); ok {
		return value
	}
	switch {
	case n.ShortTag() == yaml.NodeTagBool:
		return strings.EqualFold(n.Value, "true")
	case plainNumber.MatchString(n.Value):
		return json.Number(n.Value)
	case n.ShortTag() == yaml.NodeTagString && !otherScalar.MatchString(n.Value):
		return n.Value
	default: // also null, which a patch of kustomize would drop
		r.needsText = true
		return nil
	}
}
