package export

import (
	"cmp"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/awx-krm/awx-krm/generators/content/format"
	"github.com/awx-krm/awx-krm/internal/redact"
)

// hidden is what the API gives in place of a secret.
const hidden = "$encrypted$"

// place is a position in an entry.
type place struct {
	// list is that of the entry, or "" for settings.
	list string
	path []string
	// named says that a name above marks all that is here as a secret.
	named bool
}

// enter goes to one of the format's fields.
func (p place) enter(name string) place {
	p.path = append(slices.Clip(p.path), name)
	return p
}

// key goes into a map of the user's or of AWX's.
func (p place) key(key string, siblings row) place {
	name := key
	switch {
	case key == "value":
		name = cmp.Or(siblings.text("name"), siblings.text("key"))
	case key == "default":
		name = cmp.Or(siblings.text("variable"), siblings.text("id"))
		p.named = p.named || siblings.is("secret")
	case len(p.path) == 0, p.list == inputSources:
		name = "" // AWX hides a secret setting itself, and a secret store's keys say where to look
	}
	p.named = p.named || redact.IsSecretVariable(name)
	return p.enter(key)
}

// item goes into a list. A survey's question is known by its variable, so that a new question moves no Secret's key.
func (p place) item(i int, item any) place {
	fields, _ := item.(map[string]any)
	return p.enter(cmp.Or(row(fields).text("variable"), strconv.Itoa(i)))
}

// holdsSecret knows what AWX hides, and what it shows though it should not.
func (p place) holdsSecret(text string) bool {
	last := p.path[len(p.path)-1]
	switch {
	case text == "", text == "ASK" && p.list == credentials:
		return false
	case strings.HasPrefix(text, hidden), last == "host_config_key", last == "webhook_key":
		return true
	case p.list == notifications && p.path[0] == "notification_configuration" &&
		// Whoever knows the address of a chat's webhook can post to it.
		(p.path[1] == "headers" || slices.Contains([]string{"url", "mattermost_url", "rocketchat_url", "service_key"}, last)):
		return true
	default:
		return redact.InValue(text, p.named)
	}
}

func takesSecret(t reflect.Type) bool {
	return t == nil || t == reflect.TypeFor[format.Secret]() || t.Kind() == reflect.Map || t.Kind() == reflect.Interface
}

// secretUse is a secretKeyRef. It gets its Secret and its key with its file.
type secretUse struct {
	at   place
	node *yaml.Node
}

func (e *entry) secret(at place) *yaml.Node {
	use := &secretUse{at, mapping()}
	e.secrets = append(e.secrets, use)
	return flow(put(mapping(), "secretKeyRef", use.node))
}
