package diff

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestARotationOfTheSecretKey(t *testing.T) {
	const rotated, mayRefuse = "the secret key is rotated", "The Job refuses, and AWX runs on, unless"
	key := func(name, value string) string { return secret(name, "secret_key: "+value) }
	with := func(current, previous string) string {
		return awxWith("secret_key_secret: " + current + ", previous_secret_key_secret: " + previous)
	}
	first, second := awxWith("secret_key_secret: a")+key("a", "one"), with("b", "a")+key("a", "one")+key("b", "two")
	for name, c := range map[string]struct {
		old, new, says string
		stops, blocks  bool
	}{
		"to another Secret":         {old: first, new: second, says: rotated, stops: true},
		"from the generated Secret": {old: awxWith(""), new: with("b", "awx-secret-key") + key("b", "two"), says: rotated, stops: true},
		"in place":                  {old: first, new: with("a", "old") + key("a", "two") + key("old", "one"), says: rotated, stops: true},
		"in place, with the copy":   {old: first, new: with("a", "awx-secret-key-copy-0a1b2c") + key("a", "two"), says: mayRefuse, stops: true},
		"back":                      {old: second, new: with("a", "b") + key("a", "one") + key("b", "two"), says: rotated, stops: true},
		"sealed": {
			old: awxWith("secret_key_secret: a") + sealed("a", "secret_key: AgA"), says: rotated, stops: true,
			new: with("b", "a") + sealed("a", "secret_key: AgA") + sealed("b", "secret_key: AgB"),
		},
		"after the key was overwritten": {old: first, new: with("a", "copy") + key("a", "one"), says: "if any stored secret is under the key in Secret"},
		"the field is taken out":        {old: second, new: awxWith("secret_key_secret: b") + key("b", "two")},

		"a wrong previous key":       {old: first, new: with("b", "a") + key("a", "three") + key("b", "two"), says: "the secret key changes", blocks: true},
		"a previous key of long ago": {old: second, new: with("b", "a") + key("a", "one") + key("b", "three"), says: "the secret key changes", blocks: true},
		"a previous key that goes":   {old: first, new: with("b", "a") + key("b", "two"), says: "the secret key changes", blocks: true},
		"a generator that goes": {
			old: awxWith("secret_key_secret: a-576c4fh67d") + key("a-576c4fh67d", "one"), says: "the secret key changes", blocks: true,
			new: with("b", "a") + key("b", "two"),
		},
		"a revert": {old: second, new: first, says: "previous_secret_key_secret", blocks: true},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			report := Compare(side(t, c.old), side(t, c.new))

			assert.Contains(t, report.Text(false), c.says)
			assert.Equal(t, c.blocks, report.Blocks(), report.Text(false))
			assert.Equal(t, c.stops, len(summary(report, Downtime)) == 2, report.Text(false))
			if !c.stops && !c.blocks {
				assert.Empty(t, summary(report, Restart))
			}
		})
	}
}
