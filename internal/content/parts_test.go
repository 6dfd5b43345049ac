package content

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func hosts(count int) []Item {
	items := make([]Item, count)
	for i := range items {
		items[i] = Item{Ref: Ref{Type: "hosts", Name: fmt.Sprint("host", i)}, Fields: map[string]any{"variables": strings.Repeat(`"<é>\`, 30)}}
	}
	return items
}

func TestASmallChangeTouchesOnePart(t *testing.T) {
	before := Split(hosts(3000))
	require.Greater(t, len(before), 8)
	edited := hosts(3000)
	edited[7].Fields = nil

	for name, items := range map[string][]Item{"an edit": edited, "an addition": hosts(3001), "a removal": hosts(3000)[1:]} {
		changed := slices.DeleteFunc(Split(items), func(p Part) bool { return slices.Contains(before, p) })
		assert.Len(t, changed, 1, name)
	}
}

func TestAHugeItemSpansPartsThatFit(t *testing.T) {
	value := strings.Repeat(`é"\`, 200_000)
	var text strings.Builder
	suffixes := map[string]bool{}

	for _, part := range Split([]Item{{Fields: map[string]any{"variables": value}}}) {
		quoted, err := json.Marshal(part.Text)
		require.NoError(t, err)
		assert.LessOrEqual(t, len(quoted), maxPartSize+3)
		assert.True(t, utf8.ValidString(part.Text))
		assert.False(t, suffixes[part.Suffix])
		suffixes[part.Suffix] = true
		text.WriteString(part.Text)
	}

	var read Item
	require.NoError(t, json.Unmarshal([]byte(text.String()), &read))
	assert.Equal(t, value, read.Fields["variables"])
}

func TestFluxFindsNothingToReplace(t *testing.T) {
	text := Split([]Item{{Ref: Ref{Name: `${HOME} $$ \$`}}})[0].Text

	var read Item
	require.NoError(t, json.Unmarshal([]byte(text), &read))
	assert.NotContains(t, text, "$")
	assert.Equal(t, `${HOME} $$ \$`, read.Name)
}

func TestSecretKeysAreFoundAtAnyDepthAndNotInText(t *testing.T) {
	key := SecretPart{Name: "login", Key: "token"}
	item := Item{Fields: map[string]any{
		"headers":     []any{map[string]any{"a": Secret{Parts: []SecretPart{{Text: "Bearer "}, key}}}},
		"description": `{"awx-krm.dev/secret":[{"name":"other","key":"k"}]}`,
	}}

	assert.Equal(t, []SecretPart{key}, item.SecretKeys())
}
