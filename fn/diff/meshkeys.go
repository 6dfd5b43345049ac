package diff

import (
	"cmp"

	"github.com/awx-krm/awx-krm/internal/instance"
	"github.com/awx-krm/awx-krm/internal/object"
)

// meshKeys are the Secrets whose public halves are in each node's install bundle.
var meshKeys = []struct {
	role            instance.SecretRole
	name            string
	private, public string
}{
	{instance.ReceptorCA, "the receptor CA", "tls.key", "tls.crt"},
	{instance.WorkSigning, "the key that signs jobs", "work-private-key.pem", "work-public-key.pem"},
}

// addMeshKeyChanges cannot know whether there are execution nodes, since only AWX's database lists them.
func (c *comparison) addMeshKeyChanges(was, is *instance.Instance) {
	for _, key := range meshKeys {
		old, new := was.MeshSecret(key.role), is.MeshSecret(key.role)
		compare := func(key string) valueChange {
			return c.compareSettings(
				setting{kind: object.Secret, namespace: was.Namespace, name: old, key: key},
				setting{kind: object.Secret, namespace: is.Namespace, name: new, key: key}).change
		}
		private := compare(key.private)
		change := max(private, compare(key.public))
		// A dump cannot be compared with an encrypted Secret, but shows that this takes the place of a generated one.
		if change == unseen && was.Secrets.Secrets[key.role] != "" && is.Secrets.Secrets[key.role] == "" {
			change = rewritten
		}
		// Each generation has a Secret of its own, and keys that a Job made are never the same as others.
		if old != new && cmp.Or(was.Secrets.Secrets[key.role], is.Secrets.Secrets[key.role]) != "" {
			change, private = differs, differs
		}
		const outcome = "every execution node needs a new install bundle"
		var detail string
		switch {
		case change <= unseen:
			continue
		case private == differs:
			detail = key.name + " changes, so " + outcome
		case change == pruned:
			detail = key.name + " is pruned, and with another in its place " + outcome
		default:
			detail = key.name + " is replaced, and unless it stays the same key, " + outcome
		}
		found := attention(detail, object.Secret+" "+new, newBundles)
		found.instance = is.Name
		c.add(named(object.Secret, was.Namespace, old), found)
	}
}
