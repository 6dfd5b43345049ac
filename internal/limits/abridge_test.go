package limits

import (
	"bytes"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func isWanted(object []byte) bool { return bytes.Contains(object, []byte("Wanted")) }

// objects has one in each style: with a suspect string in upper case, and without in lower case.
var objects = strings.NewReplacer(
	"<block>", "apiVersion: v1\nkind: ConfigMap",
	"<BLOCK>", "apiVersion: v1\nkind: '&a [*a] Wanted'",
	"<member>", "- apiVersion: v1\n  kind: ConfigMap",
	"<MEMBER>", "- apiVersion: v1\n  kind: '&a [*a] Wanted'",
	"<flow>", `{"apiVersion": "v1", "kind": "ConfigMap"}`,
	"<FLOW>", `{"apiVersion": "v1", "kind": "&a [*a] Wanted"}`,
	"<other>", `{"apiVersion": "v1", "kind": "&a [*a]"}`,
	"<long>", strings.Repeat("x", shortestValue),
)

func TestAnExcerptHasOnlyTheSuspectsThatMatter(t *testing.T) {
	for name, c := range map[string]struct{ text, want string }{
		"documents":                {"# a\n<block>\n---\n<flow>\n---\n<BLOCK>\n--- <flow>", "# a\n []\n---\n<BLOCK>\n---  []"},
		"a JSON stream":            {"<flow>\n<flow>\n<FLOW><flow>", " []\n<FLOW> []"},
		"a JSON array":             {"[<flow>,\n<flow>, <FLOW>]", "[ []\n, <FLOW>]"},
		"a List":                   {"items:\n<member>\n<member>\n<MEMBER>\n<member>\nkind: List", "items:\n- []\n<MEMBER>\n- []\nkind: List"},
		"an indented List":         {"items:\n  - <flow>\n\n  - <FLOW>", "items:\n  - []\n  - <FLOW>"},
		"a JSON List":              {`{"items" : [<flow>], "functionConfig": <FLOW>}`, `{"items" : [ []], "functionConfig": <FLOW>}`},
		"two Lists":                {"<member>\n---\n<member>\n<MEMBER>\n---\n<member>", " []\n---\n- []\n<MEMBER>\n---\n []\n"},
		"another's suspect":        {"[<other>, <FLOW>]", "[ [], <FLOW>]"},
		"long values":              {"a:\n  b: <long>\n  c:\n  - <long>\nd:\n  e: |\n    <long>\n  f: {g: <long>, <long>: <FLOW>}", "a: []\nd:\n  e:  []\n  f: {g: [], <long>: <FLOW>}"},
		"metadata and merges":      {"metadata: {a: <long>}\n<<: [<long>]\n<BLOCK>", "metadata: {a: []}\n<<: [<long>]\n<BLOCK>"},
		"an alias to a suspect":    {"- &a <other>\n- <flow>\n- {apiVersion: v1, kind: Wanted, a: *a}", "- &a <other>\n- []\n- {apiVersion: v1, kind: Wanted, a: *a}"},
		"another list":             {"rules:\n<member>\n<MEMBER>", "rules:\n<member>\n<MEMBER>"},
		"items further down":       {"spec: {items: [<flow>, <FLOW>]}", "spec: {items: [<flow>, <FLOW>]}"},
		"shared anchors":           {"- [&b <flow>, *b]\n- &a <flow>\n- [*a, <flow>]\n- [*a, <FLOW>]", "- []\n- &a <flow>\n- []\n- [*a, <FLOW>]"},
		"a short anchor":           {"- <flow>\n- &a b\n- <flow>\n- <flow>\n- [*a, <FLOW>]", "- []\n- &a b\n- <flow>\n- []\n- [*a, <FLOW>]"},
		"an alias as the next key": {"a: &a <long>\n*a : <FLOW>", "a: &a <long>\n*a : <FLOW>"},
		"CRLF":                     {"<flow>\r\n\r\n---\r\n<FLOW>\r\n", " []\n---\r\n<FLOW>\r\n"},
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

func TestSuspects(t *testing.T) {
	for scalar, want := range map[string]bool{
		"&a [*a]": true, `"\u0026a [*a]"`: true, `"&a [\x2Aa]"`: true, "a && b": false, "*.example.com": false, `"a: b\nc: d"`: false,
		nested(129): true, nested(128): false, strings.Repeat(`\x5b`, 129): true, strings.Repeat("- ", 129): true, strings.Repeat("word ", 1000): false,
	} {
		assert.Equal(t, want, isSuspect([]byte(scalar)), "%.20s", scalar)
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
