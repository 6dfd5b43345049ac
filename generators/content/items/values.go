package items

import (
	"bytes"
	"encoding/json"
	"math"
	"slices"
	"strconv"
	"strings"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/awx-krm/awx-krm/generators/internal/input"
	"github.com/awx-krm/awx-krm/internal/content"
	"github.com/awx-krm/awx-krm/internal/diag"
	"github.com/awx-krm/awx-krm/internal/limits"
	kubeobject "github.com/awx-krm/awx-krm/internal/object"
	"github.com/awx-krm/awx-krm/internal/yamlnode"
)

const (
	secretKeyRef = "secretKeyRef"
	// keepStored is what AWX shows in place of a secret, and takes to mean that it stays.
	keepStored = "$encrypted$"
)

// plain gives any YAML as a JSON value, with a content.Secret where one is referred to.
func (p place) plain(n *yaml.Node) any {
	switch n = yamlnode.Resolve(n); {
	case yamlnode.IsNull(n):
		return nil
	case isSecret(n):
		return p.readSecret(n)
	case n.Kind == yaml.MappingNode:
		entries := make(map[string]any, len(n.Content)/2)
		for _, written := range p.doc.decoder.Entries(p.path, n) {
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
		if hasOwnTag(p.parseMap(n.Value)) {
			p.errorf("has a tag such as !unsafe or !vault, which AWX cannot read; write {__ansible_unsafe: TEXT} or {__ansible_vault: TEXT}")
		}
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

func hasOwnTag(n *yaml.Node) bool {
	return n != nil && (n.Style&yaml.TaggedStyle != 0 && !strings.HasPrefix(n.Tag, "!!") || slices.ContainsFunc(n.Content, hasOwnTag))
}

// noteWords looks for what Ansible would have read as a boolean. Only before kustomize do quotes still tell.
func (p place) noteWords(n *yaml.Node) {
	if n = yamlnode.Resolve(n); p.doc.isFile() {
		return
	}
	if truth, ok := yamlnode.OldBoolean(n.Value); ok && (n.Style == 0 || p.doc.Normalized()) {
		p.notef(diag.ContentWordIsText, "is the text %q; if you mean the boolean, write %t", n.Value, truth)
	}
	for _, written := range yamlnode.Entries(n) {
		p.key(written.Key).noteWords(written.Value)
	}
}

func (p place) readSecretText(n *yaml.Node) (any, bool) {
	switch {
	case isSecret(n):
		return p.readSecret(n), true
	case len(n.Content) > 0:
		p.errorf("must be text, or {secretKeyRef: {name: NAME, key: KEY}}")
		return nil, false
	default:
		return n.Value, true
	}
}

func isSecret(n *yaml.Node) bool {
	return n.Kind == yaml.MappingNode && (yamlnode.Lookup(n, secretKeyRef) != nil || yamlnode.Lookup(n, content.SecretMarker) != nil)
}

// keySelector is Kubernetes' SecretKeySelector, with what this package demands of one.
type keySelector struct {
	Name     string `json:"name" required:"true" format:"name"`
	Key      string `json:"key" required:"true" format:"key"`
	Optional bool   `json:"optional"`
}

func (p place) readSecret(n *yaml.Node) content.Secret {
	var secret content.Secret
	add := func(at place, n *yaml.Node) {
		var s keySelector
		if n.Kind != yaml.MappingNode {
			at.errorf("must be a map; write {name: NAME, key: KEY}")
		} else if at.doc.decoder.Value(at.path, n, &s, "") && !at.failed() {
			secret.Parts = append(secret.Parts, p.use(s))
		}
	}
	if len(n.Content) > 2 {
		p.errorf("has other keys beside %s; indent name and key below it", secretKeyRef)
	} else if selector := yamlnode.Lookup(n, secretKeyRef); selector != nil {
		add(p.key(secretKeyRef), selector)
	} else if !p.doc.isFile() {
		p.errorf("has a key that is reserved; write {secretKeyRef: {name: NAME, key: KEY}}")
	}
	for _, part := range yamlnode.Items(n, content.SecretMarker) {
		if yamlnode.Lookup(part, "text") != nil {
			secret.Parts = append(secret.Parts, content.SecretPart{Text: yamlnode.Text(part, "text")})
		} else {
			add(p, part)
		}
	}
	return secret
}

// use finds the Secret's present name, and has the check of the whole stream look for the key.
func (p place) use(s keySelector) content.SecretPart {
	name := p.doc.resource.SecretName(s.Name)
	if !s.Optional {
		need := input.Need{Field: p.key(secretKeyRef).path, Kind: kubeobject.Secret, Name: name, Keys: []string{s.Key}}
		if p.doc.isFile() {
			need.Field = "spec.config_maps"
		}
		p.doc.resource.Expect(need)
	}
	return content.SecretPart{Name: name, Key: s.Key, Optional: s.Optional}
}

// refuseLiteral is for a place that holds a secret.
func (p place) refuseLiteral(value any) {
	if _, isReference := value.(content.Secret); isReference || value == nil || value == "" || value == keepStored {
		return
	}
	remedy := "write {secretKeyRef: {name: NAME, key: KEY}}"
	if p.doc.isFile() {
		remedy = "write a variable that secret_variables defines, or {secretKeyRef: {name: NAME, key: KEY}}"
	}
	p.errorf("is a secret, which would be readable in Git and in a ConfigMap; put it in a Secret, and %s", remedy)
}
