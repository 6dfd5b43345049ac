package items

import (
	"maps"
	"slices"
	"strings"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/awx-krm/awx-krm/generators/internal/input"
	"github.com/awx-krm/awx-krm/internal/content"
	"github.com/awx-krm/awx-krm/internal/diag"
	kubeobject "github.com/awx-krm/awx-krm/internal/object"
	"github.com/awx-krm/awx-krm/internal/redact"
	"github.com/awx-krm/awx-krm/internal/yamlnode"
)

const (
	secretKeyRef = "secretKeyRef"
	// keepStored is what AWX shows in place of a secret, and takes to mean that it stays.
	keepStored = "$encrypted$"
)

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

// refuseLikelySecret goes by the name, for a place of which only AWX knows whether it holds a secret.
func (p place) refuseLikelySecret(name string, value any) {
	if _, isSwitch := value.(bool); !isSwitch && redact.IsSecretName(name) {
		p.refuseLiteral(value)
	}
}

// notePlainSecrets is for the fields that AWX stores in clear, where a secret is only likely.
func (p place) notePlainSecrets(value any, named bool) {
	switch value := value.(type) {
	case string:
		if redact.InValue(value, named) {
			p.notef(diag.ContentPlainSecret, "seems to hold a secret, which would be readable in a ConfigMap; write {secretKeyRef: {name: NAME, key: KEY}}")
		}
	case map[string]any:
		for _, name := range slices.Sorted(maps.Keys(value)) {
			p.key(name).notePlainSecrets(value[name], redact.IsSecretVariable(name))
		}
	case []any:
		for i, member := range value {
			p.index(i).notePlainSecrets(member, named)
		}
	}
}

// entries lists those of a map, but for one such as {password:hunter2}, where a missing space has put a secret into the key.
func (p place) entries(n *yaml.Node) []yamlnode.Entry {
	return slices.DeleteFunc(p.doc.decoder.Entries(p.path, n), func(written yamlnode.Entry) bool {
		name, _, hasColon := strings.Cut(written.Key, ":")
		isSlip := hasColon && (yamlnode.IsNull(written.Value) || isEmpty(written.Value)) && redact.IsSecretName(name)
		if isSlip {
			p.key(name).errorf("has no space after its colon; add one")
		}
		return isSlip
	})
}
