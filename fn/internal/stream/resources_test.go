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
	long := "@" + strings.Repeat("x", limits.WorthScanning)
	deep, runaway := awxSelecting(nested(129)), awxSelecting(bomb("x", 30))
	inJSON := `{"apiVersion": "awx.ansible.com/v1beta1", "kind": "AWX", "metadata": {"name": "a"},` + "\n" + `"spec": {"node_selector": "` + nested(129) + `"}}`
	for _, c := range []struct {
		text    string
		line    int
		problem string
	}{
		{"a: " + long + "\n---\n" + deep, 7, "maps and lists nest deeper"},
		{runaway + "---\na: " + long, 5, "aliases expand beyond"},
		{strings.ReplaceAll("a: "+long+"\n---\n"+deep, "\n", "\r\n"), 7, "maps and lists nest deeper"},
		{"kind: List\nitems:\n- " + long + "\n" + asMember(runaway, "- "), 8, "aliases expand beyond"},
		{"kind: List\nitems:\n  - " + long + "\n" + asMember(deep, "  - "), 8, "maps and lists nest deeper"},
		{"items: [" + long + "]\nfunctionConfig:\n" + asMember(deep, "  "), 7, "maps and lists nest deeper"},
		{`{"items": [` + long + ",\n" + inJSON + "]}", 3, "maps and lists nest deeper"},
	} {
		want := fmt.Sprintf("in:%d: AWX a: spec.node_selector: %s", c.line, c.problem)
		_, err := Read(strings.NewReader(c.text), "in")
		assert.ErrorContains(t, err, want)
		_, err = Parse(strings.NewReader(c.text), "in")
		assert.ErrorContains(t, err, want)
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
