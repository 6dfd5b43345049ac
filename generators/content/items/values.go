package items

import (
	"bytes"
	"encoding/json"
	"math"
	"strconv"
	"strings"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/awx-krm/awx-krm/internal/content"
	"github.com/awx-krm/awx-krm/internal/diag"
	"github.com/awx-krm/awx-krm/internal/limits"
	"github.com/awx-krm/awx-krm/internal/pattern"
	"github.com/awx-krm/awx-krm/internal/yamlnode"
)

const timestampTag = "!!timestamp"

// plain gives any YAML as a JSON value, with a content.Secret where one is referred to.
func (p place) plain(n *yaml.Node) any {
	switch n = yamlnode.Resolve(n); {
	case yamlnode.IsNull(n):
		return nil
	case isSecret(n):
		return p.readSecret(n)
	case n.Kind == yaml.MappingNode:
		entries := make(map[string]any, len(n.Content)/2)
		for _, written := range p.entries(n) {
			entries[written.Key] = p.key(written.Key).plain(written.Value)
		}
		return entries
	case n.Kind == yaml.SequenceNode:
		members := make([]any, len(n.Content))
		for i, member := range n.Content {
			members[i] = p.index(i).plain(member)
		}
		return members
	default:
		return p.scalar(n)
	}
}

func (p place) scalar(n *yaml.Node) any {
	switch n.ShortTag() {
	case yaml.NodeTagBool:
		return strings.EqualFold(n.Value, "true")
	case yaml.NodeTagInt, yaml.NodeTagFloat:
		text := yamlnode.CanonicalScalar(n)
		if number, err := strconv.ParseFloat(text, 64); err != nil || math.IsInf(number, 0) || math.IsNaN(number) || !json.Valid([]byte(text)) {
			p.errorf("is a number that JSON cannot hold; put it in quotes")
			return nil
		}
		// Kustomize makes 1 of 1.0, and a spec must give the same with and without it.
		if n.ShortTag() == yaml.NodeTagFloat && p.doc.isFile() && !strings.ContainsAny(text, ".e") {
			text += ".0"
		}
		return json.Number(text)
	case timestampTag:
		if yamlnode.CanonicalScalar(n) != n.Value {
			p.warnf(diag.AmbiguousValue, "is a date, to which kustomize would add a time; put it in quotes")
		}
		return n.Value
	default:
		return n.Value
	}
}

// readMap also takes a map that is written as YAML in a text.
func (p place) readMap(n *yaml.Node) (any, bool) {
	if n.Kind == yaml.ScalarNode {
		n = p.parseMap(n.Value)
	}
	if n == nil || isEmpty(n) {
		return map[string]any{}, !p.failed()
	}
	entries, ok := p.plain(n).(map[string]any)
	if !ok {
		p.errorf("must be a map; write `key: value` lines, and a secretKeyRef for each secret value")
	}
	return entries, ok
}

// parseMap gives nil for an empty or a wrong text. It never quotes the text, which may hold a secret.
func (p place) parseMap(text string) *yaml.Node {
	n, err := yamlnode.ParseEmbedded(text, new(limits.Budget))
	if err != nil || !yamlnode.IsNull(n) && n.Kind != yaml.MappingNode {
		p.errorf("must be a map, or a text that holds one in YAML or JSON%s; write `key: value` lines", lineOf(err))
		return nil
	}
	if yamlnode.IsNull(n) {
		return nil
	}
	return n
}

func lineOf(err error) string {
	if err == nil || !strings.HasPrefix(err.Error(), "yaml: line ") {
		return ""
	}
	return ", and has a fault near its" + strings.Split(err.Error(), ":")[1]
}

func (p place) readVariables(n *yaml.Node) (any, bool) {
	switch {
	case isSecret(n):
		return p.readSecret(n), true
	case n.Kind == yaml.ScalarNode:
		p.checkReadable(p.parseMap(n.Value))
		return n.Value, !p.failed()
	default:
		p.noteWords(n)
		return p.readMap(n)
	}
}

// readDocument gives text, which is all that the API takes.
func (p place) readDocument(n *yaml.Node) (any, bool) {
	if n.Kind != yaml.MappingNode || isSecret(n) {
		return p.readVariables(n)
	}
	if isEmpty(n) {
		return "", true
	}
	text, err := yaml.Marshal(yamlnode.Plain(n, func(n *yaml.Node) any {
		var value any
		_ = n.Decode(&value) // any scalar fits
		return value
	}))
	if bytes.Contains(text, []byte(content.SecretMarker)) {
		p.errorf("has a secret variable within it; let the Pod read the Secret itself")
	}
	return strings.TrimSpace(string(text)), err == nil
}

var date = pattern.New(`^\d{4}-\d\d-\d\d($|[Tt ])`)

// checkReadable refuses the YAML in variables that AWX cannot turn into JSON.
func (p place) checkReadable(n *yaml.Node) {
	switch {
	case n == nil:
		return
	case n.Style&yaml.TaggedStyle != 0 && !strings.HasPrefix(n.Tag, "!!"):
		p.errorf("has a tag in its line %d, which AWX cannot read; for !unsafe write {__ansible_unsafe: TEXT}, and for !vault {__ansible_vault: TEXT}", n.Line)
	case n.ShortTag() == timestampTag && date.MatchString(n.Value):
		p.errorf("has a date in its line %d, which AWX cannot store; put it in quotes", n.Line)
	}
	for _, inner := range n.Content {
		p.checkReadable(inner)
	}
}

// noteWords looks for text that Ansible would have read as a boolean, or decrypted. Only before kustomize do quotes and tags still tell.
func (p place) noteWords(n *yaml.Node) {
	if n = yamlnode.Resolve(n); p.doc.isFile() {
		return
	}
	if truth, ok := yamlnode.OldBoolean(n.Value); ok && (n.Style == 0 || p.doc.Normalized()) {
		p.notef(diag.ContentWordIsText, "is the text %q; if you mean the boolean, write %t", n.Value, truth)
	}
	if strings.HasPrefix(n.Value, "$ANSIBLE_VAULT;") && !strings.HasSuffix(p.path, ".__ansible_vault") {
		p.warnf(diag.AmbiguousValue, "reaches a playbook still encrypted, since a resource keeps no !vault tag; write {__ansible_vault: TEXT}")
	}
	for _, written := range yamlnode.Entries(n) {
		p.key(written.Key).noteWords(written.Value)
	}
	for i, member := range yamlnode.Items(n) {
		p.index(i).noteWords(member)
	}
}
