package limits

import (
	"bytes"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func isWanted(object []byte) bool { return bytes.Contains(object, []byte("Wanted")) }

// objects stand for an object in each style, unwanted in lower case and wanted in upper case.
var objects = strings.NewReplacer(
	"<block>", "apiVersion: v1\nkind: ConfigMap",
	"<BLOCK>", "apiVersion: v1\nkind: Wanted",
	"<member>", "- apiVersion: v1\n  kind: ConfigMap",
	"<MEMBER>", "- apiVersion: v1\n  kind: Wanted",
	"<flow>", `{"apiVersion": "v1", "kind": "ConfigMap"}`,
	"<FLOW>", `{"apiVersion": "v1", "kind": "Wanted"}`,
)

func TestAnExcerptHasOnlyTheWantedObjects(t *testing.T) {
	for name, c := range map[string]struct{ text, want string }{
		"documents":          {"# a\n<block>\n---\n<flow>\n---\n<BLOCK>\n--- <flow>", "# a\n []\n---\n<BLOCK>\n---  []"},
		"a JSON stream":      {"<flow>\n<flow>\n<FLOW><flow>", " []\n<FLOW> []"},
		"a JSON array":       {"[<flow>,\n<flow>, <FLOW>]", "[ []\n, <FLOW>]"},
		"a List":             {"items:\n<member>\n<member>\n<MEMBER>\n<member>\nkind: List", "items:\n- []\n<MEMBER>\n- []\nkind: List"},
		"an indented List":   {"items:\n  - <flow>\n\n  - <FLOW>", "items:\n  - []\n  - <FLOW>"},
		"a JSON List":        {`{"items" : [<flow>], "functionConfig": <FLOW>}`, `{"items" : [ []], "functionConfig": <FLOW>}`},
		"two Lists":          {"<member>\n---\n<member>\n<MEMBER>", "- []\n---\n- []\n<MEMBER>"},
		"another list":       {"subitems:\n<member>\n<MEMBER>", "subitems:\n<member>\n<MEMBER>"},
		"items further down": {"spec: {items: [<flow>, <FLOW>]}", "spec: {items: [<flow>, <FLOW>]}"},
		"shared anchors":     {"- &a <flow>\n- [&b <flow>, *b]\n- [*a, <FLOW>]", "- &a <flow>\n- []\n- [*a, <FLOW>]"},
		"CRLF":               {"<flow>\r\n\r\n---\r\n<FLOW>\r\n", " []\n---\r\n<FLOW>\r\n"},
	} {
		t.Run(name, func(t *testing.T) {
			text := objects.Replace(c.text)
			excerpt, err := new(Scanner).Abridge([]byte(text), 1000, isWanted)

			require.NoError(t, err)
			assert.Equal(t, objects.Replace(c.want), string(excerpt.Text))
			assert.Equal(t, lineOfWanted(text), excerpt.Line(lineOfWanted(string(excerpt.Text))))
		})
	}
}

func lineOfWanted(text string) int {
	before, _, _ := strings.Cut(text, "Wanted")
	return strings.Count(before, "\n") + 1
}

func TestAnExcerptIsWholeOrEmpty(t *testing.T) {
	text, want := []byte(objects.Replace("<FLOW><flow><FLOW>")), objects.Replace("<FLOW> []<FLOW>")
	for room, want := range map[int]string{len(want): want, len(want) - 1: "", len(want) / 2: "", 0: ""} {
		excerpt, err := new(Scanner).Abridge(text, room, isWanted)

		require.NoError(t, err)
		assert.Equal(t, want, string(excerpt.Text))
	}
}
