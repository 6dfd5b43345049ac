package stream

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/awx-krm/awx-krm/internal/limits"
)

func awxSelecting(yaml string) string {
	return fmt.Sprintf("apiVersion: awx.ansible.com/v1beta1\nkind: AWX\nmetadata: {name: a}\nspec:\n  node_selector: %q\n", yaml)
}

func asMember(object, dash string) string {
	return dash + strings.ReplaceAll(object, "\n", "\n"+strings.Repeat(" ", len(dash))) + "\n"
}

func TestAStringFieldIsRefusedBeforeOtherObjectsAreParsed(t *testing.T) {
	// The parser would stop at the @, and name that instead.
	other := `{"apiVersion": "v1", "kind": "A", "a": @` + strings.Repeat("x-", limits.WorthScanning) + "}"
	deep, runaway := awxSelecting(nested(129)), awxSelecting(bomb("x", 30))
	inJSON := `{"apiVersion": "awx.ansible.com/v1beta1", "kind": "AWX", "metadata": {"name": "a"},` + "\n" + `"spec": {"node_selector": "` + nested(129) + `"}}`
	const list, untyped = "apiVersion: v1\nkind: List\n", "metadata: {name: a}\nspec: *s"
	spec := `&s {node_selector: "` + nested(129) + `"}`
	sharing := asMember("apiVersion: awx.ansible.com/v1beta1\nkind: AWX\n"+untyped, "- ")
	for name, c := range map[string]struct {
		text    string
		line    int
		problem string
	}{
		"last":                 {other + "\n\n---\n" + deep, 8, "maps and lists nest deeper"},
		"first":                {runaway + "---\n" + other, 5, "aliases expand beyond"},
		"CRLF":                 {strings.ReplaceAll(other+"\n---\n"+deep, "\n", "\r\n"), 7, "maps and lists nest deeper"},
		"a List":               {list + "items:\n- " + other + "\n" + asMember(runaway, "- "), 9, "aliases expand beyond"},
		"an indented List":     {list + "items:\n  - " + other + "\n" + asMember(deep, "  - "), 9, "maps and lists nest deeper"},
		"a config":             {"kind: ResourceList\nitems: [" + other + "]\nfunctionConfig:\n" + asMember(deep, "  "), 8, "maps and lists nest deeper"},
		"JSON":                 {`{"kind": "ResourceList", "items": [` + other + ",\n" + inJSON + "]}", 3, "maps and lists nest deeper"},
		"escapes":              {other + "\n---\n" + strings.ReplaceAll(deep, "[", `\x5b`), 7, "maps and lists nest deeper"},
		"a member's anchor":    {list + "items:\n- {apiVersion: v1, kind: B, b: " + spec + "}\n- " + other + "\n" + sharing, 4, "maps and lists nest deeper"},
		"the List's anchor":    {list + "b: " + spec + "\nitems:\n- {apiVersion: v1, kind: Secret}\n- " + other + "\n" + sharing, 3, "maps and lists nest deeper"},
		"a typed List":         {other + "\n---\napiVersion: awx.ansible.com/v1beta1\nkind: AWXList\nb: " + spec + "\nitems:\n" + asMember(untyped, "- "), 5, "maps and lists nest deeper"},
		"a large resource":     {other + "\n---\n" + deep + "status: " + strings.Repeat("x", 2<<20), 7, "maps and lists nest deeper"},
		"after many resources": {other + "\n---\n" + strings.Repeat(awxSelecting("a: b")+"---\n", 20_000) + deep, 120_007, "maps and lists nest deeper"},
	} {
		t.Run(name, func(t *testing.T) {
			want := fmt.Sprintf("in:%d: AWX a: spec.node_selector: %s", c.line, c.problem)
			_, err := Read(strings.NewReader(c.text), "in")
			assert.ErrorContains(t, err, want)
			_, err = Parse(strings.NewReader(c.text), "in")
			assert.ErrorContains(t, err, want)
		})
	}
}

func TestAliasesInStringFieldsAddUpBeforeTheParse(t *testing.T) {
	large := "a: " + strings.Repeat("x", limits.WorthScanning) + "\n"
	one := "---\n" + awxSelecting(bomb("x", 5))
	_, err := Parse(strings.NewReader(large+one), "in")
	assert.NoError(t, err)
	_, err = Parse(strings.NewReader(large+strings.Repeat(one, 10)), "in")
	assert.ErrorContains(t, err, "spec.node_selector: aliases expand beyond")
}

func TestTheStringsOfOtherObjectsHaveNoLimit(t *testing.T) {
	runaway := awxSelecting(bomb("x", 30))
	text := first + "data:\n  a: " + strings.Repeat("x", limits.WorthScanning) + "\n---\n" +
		second + "data:\n  awx.yaml: |\n" + asMember(strings.TrimSpace(runaway), "    ") + "---\n" +
		"apiVersion: template.openshift.io/v1\nkind: Template\nobjects:\n" + asMember(strings.TrimSpace(runaway), "- ")
	assert.Equal(t, text, passThrough(t, text))
}
