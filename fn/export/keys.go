package export

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/awx-krm/awx-krm/internal/yamlnode"
)

// nameSecrets fills in the secretKeyRefs of one file.
func (f *folder) nameSecrets(secret string, entries []*entry) {
	identity := func(e *entry, use *secretUse) string { return fmt.Sprintf("%s %q", e.object.identity(), use.at.path) }
	wanted := map[string]string{}
	for _, e := range entries {
		for _, use := range e.secrets {
			wanted[identity(e, use)] = slug(strings.Join(keyParts(e.object, use.at.path), "."), notInKey, 200)
		}
	}
	if len(wanted) == 0 {
		return
	}
	keys := distinct(wanted, "")
	f.secrets[secret] = map[string]string{}
	for _, e := range entries {
		for _, use := range e.secrets {
			key := keys[identity(e, use)]
			f.secrets[secret][key] = e.describe(use.at)
			put(put(put(use.node, "name", yamlnode.String(secret)), "key", yamlnode.String(key)), "optional", literal("true"))
		}
	}
}

// keyParts are the names of an object and of its inventory or template, and the path without the words that say nothing.
func keyParts(o *object, path []string) []string {
	if o == nil {
		return path
	}
	parts := []string{o.ownName()}
	if o.list != credentials && len(o.within) > 0 && o.within[0] != nil && o.within[0].list != organizations {
		parts = []string{o.within[0].ownName(), o.ownName()}
	}
	for i, part := range path {
		if i == len(path)-1 || !slices.Contains([]string{"inputs", "notification_configuration", "variables", "spec"}, part) {
			parts = append(parts, part)
		}
	}
	return parts
}

func (f *folder) listSecrets() []byte {
	text := []byte(secretsHead)
	for _, secret := range slices.Sorted(maps.Keys(f.secrets)) {
		text = fmt.Appendf(text, "\n%s\n", secret)
		for _, key := range slices.Sorted(maps.Keys(f.secrets[secret])) {
			text = fmt.Appendf(text, "  %s: %s\n", key, f.secrets[secret][key])
		}
	}
	return text
}
