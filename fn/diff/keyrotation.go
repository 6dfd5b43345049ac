package diff

import (
	"path"
	"slices"
	"strings"

	"github.com/awx-krm/awx-krm/internal/instance"
	"github.com/awx-krm/awx-krm/internal/object"
)

const previousKeyField = "spec.previous_secret_key_secret"

func secretKeyOf(r reader) setting { return r.file(keyFile) }

func previousKeyOf(r reader) setting {
	return r.file(path.Join(instance.PreviousSecretKeyDir, instance.SecretKeyKey))
}

// keyRotation says what the sides show of previous_secret_key_secret.
type keyRotation struct {
	// key is how the secret key changes, and previous how the key in use compares with the one that the field names.
	key, previous judgement
	// isNew says that the field is new, or names another key than it did.
	isNew bool
}

// keyRotationIn is false if the new side lacks the field.
func (c *comparison) keyRotationIn(apps []app) (keyRotation, bool) {
	i := slices.IndexFunc(apps, func(a app) bool { return previousKeyOf(a.new).name != "" })
	if i < 0 {
		return keyRotation{}, false
	}
	before, now := previousKeyOf(apps[i].old), previousKeyOf(apps[i].new)
	return keyRotation{
		key:      c.compareIn(apps, secretKeyOf, secretKeyOf),
		previous: c.compareSettings(secretKeyOf(apps[i].old), now),
		isNew:    before != now || c.compareSettings(before, now).change == differs,
	}, true
}

// changesKey says whether the key changes, and the field may well name the one in use. The Job checks that before it stops AWX.
func (r keyRotation) changesKey() bool {
	switch {
	case r.key.change == same, r.key.change == pruned, r.namesAGeneratorThatWent():
		return false
	case r.previous.change == same:
		return r.key.change != unseen || r.isNew
	default:
		return r.isNew && r.previous.change < pruned
	}
}

// namesAGeneratorThatWent is true if the field has the name of the key's Secret without its hash. No Secret has that name.
func (r keyRotation) namesAGeneratorThatWent() bool {
	hash, found := strings.CutPrefix(r.previous.was.name, r.previous.is.name+"-")
	return found && len(hash) == 10 && r.previous.change != same
}

// addKeyRotation explains a rotation, and says whether that accounts for the change of the key.
func (c *comparison) addKeyRotation(was, is *instance.Instance, apps []app) bool {
	r, asked := c.keyRotationIn(apps)
	key := named(object.Secret, is.Namespace, is.SecretKeySecret())
	previous := "Secret " + code(r.previous.is.name)
	switch {
	case !asked:
		return false
	case r.key.change == same && r.isNew && r.previous.change != same:
		c.addRisk(is, key, attention("if any stored secret is under the key in "+previous+", AWX stops while the migration Job encrypts it with this one",
			previousKeyField, "If none is, nothing happens, and the field can stay."))
		return false
	case !r.changesKey():
		return false
	}

	found := attention("the secret key is rotated: the migration Job encrypts every stored secret anew, and users have to log in again",
		previousKeyField, "To go back afterwards, swap the two keys. A revert alone is refused.")
	if r.previous.change != same {
		found.steps = append(found.steps, "The Job refuses, and AWX runs on, unless "+previous+" has the key that is in use.")
	}
	if changesVersion(was, is) {
		found.steps = append(found.steps, "Change AWX's version in another commit: the Job refuses to do both if the schema would change.")
	}
	c.addRisk(is, key, found)
	if len(runningApps(was)) > 0 {
		for _, w := range runningApps(is) {
			c.add(w.Object, Change{Effect: Downtime, Because: []string{previousKeyField},
				detail: "once its running jobs have ended, AWX stops until the stored secrets are encrypted with the new key"})
		}
	}
	return true
}
