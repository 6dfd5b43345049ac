package limits

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"sigs.k8s.io/kustomize/kyaml/yaml"
)

func nested(levels int) string { return strings.Repeat("[", levels) + strings.Repeat("]", levels) }

func indented(levels int) (text string) {
	for level := range levels {
		text += strings.Repeat(" ", level) + "a:\n"
	}
	return text
}

func bomb(leaf string, levels int) string {
	text := "a0: &a0 " + leaf + "\n"
	for i := range levels {
		text += fmt.Sprintf("a%d: &a%[1]d [%s]\n", i+1, strings.Repeat(fmt.Sprintf("*a%d,", i), 10))
	}
	return text
}

// Each holds text that only looks like structure, or structure that is easy to misread.
var forms = map[string]string{
	"lists at the key's column": "a:\n- b: c\n  d:\n  - - e\n    - f\n-\n- g\nh:\n",
	"flow style":                "a: {b: [c, d: e, {f, g: }, ], 'h':i, j: http://k}\n[l, m]: [\nn\no ]\n",
	"runs of words":             "a: [1,-2,b_c,d e,f,g:h,i,]\nb: {c,d,e: f,g}\n-: -1\nh-i:j: [k,l]\n",
	"words at the end of lines": "a: b\n c\nd:\n  - e\n  - -\n    - f\n  - g\n\n   h\n  - i\n# j\n  - k-\nl: m\n? n\n: o\n",
	"quotes":                    "a: \"[ \\\" *b \\\n  \\x41\\u0041\\U00000041 \\\\\"\nb: 'it''s \\'\nc: '\n\n  d: [ \" '\n",
	"plain text":                "a: b [c &d *e 'f\n  - g \"h#i\nj:k: -l ?m :n\n",
	"block scalars":             "a: |+ # [\n\n  b: [\n   '\n\nc: >2-\n    \"\n  d\ne: |\nf:\n- |1\n  [\n",
	"comments":                  "# [\na: # '\n  # \"\n  - b # *c\n  - [d, # ]\n    e]\n",
	"a header at the key":       "a:\n|\n [\nb:\n-\n>\n  [\n",
	"explicit keys in flow":     "[? a : b, {? c : d, ? e}]\n",
	"explicit keys":             "? a\n: - b\n? - c\n? d: e\n:\n- f\ng: h\n",
	"anchors":                   "a: &a\n  &b b: &c c\n  d: !!seq &d\n  - *b\ne: &e\nf: [*a, &g {*c : *d}, &a x, *a, *e, *g]\n<<: *g\n",
	"properties on own lines":   "- &a\n  !!map\n  b: [&c\n !!str d, *c]\n- *a\n",
	"a header":                  "%YAML 1.1\n# [\n--- &a\nb: c\n",
	"other line breaks":         "a:\r\n  b: c\r  d: e\u0085  f: g\u2028  h: |\u2029   [\n",
	"folded text":               "a: b  c \n\n\n d\ne: ' f \n  g\t\n\n'\nh: \"i \\\n\n  \\ \\xe9\\u20ac\\L\\_\"\nj: >\n\n k\n l\n\n m\n  n\n o\n\np: |+\n\n",
	"the key of a pair":         "[&a b: *a, &c : *c, [d]: &e [f], *e]\n",
	"a name taken twice":        "- &a [&a b, c]\n- *a\n",
	"a ResourceList":            "functionConfig: {apiVersion: v1, kind: Config}\nitems:\n- apiVersion: v1\n  kind: Secret\n- {apiVersion: v1, kind: Service}\n",
	"JSON":                      `{"a":[1,true,null,{"b":"]\"\\"}],` + "\n\t" + `"c":{}}` + "\n",
}

func parsed(t *testing.T, text string) *yaml.Node {
	t.Helper()
	document := new(yaml.Node)
	require.NoError(t, yaml.Unmarshal([]byte(text), document))
	return document
}

type extent struct{ depth, values, bytes int }

func extentOf(n *yaml.Node) extent {
	switch n.Kind {
	case yaml.DocumentNode:
		return extentOf(n.Content[0])
	case yaml.AliasNode:
		target := extentOf(n.Alias)
		return extent{target.depth, target.values + 1, target.bytes + len(n.Value)}
	case yaml.ScalarNode:
		return extent{0, 1, len(n.Value)}
	}
	e := extent{1, 1, 0}
	for _, child := range n.Content {
		inner := extentOf(child)
		e = extent{max(e.depth, inner.depth+1), e.values + inner.values, e.bytes + inner.bytes}
	}
	return e
}

func (s *Scanner) firstDocument(text []byte) extent {
	s.cursor = newCursor(text)
	s.anchors = anchors{text: s.text}
	s.document()
	return extent{s.top.reach, s.total.values, s.total.bytes}
}

func assertMeasuredAsParsed(t *testing.T, text string) {
	t.Helper()
	var scanner Scanner
	var budget Budget
	document := parsed(t, text)
	require.NoError(t, budget.Admit(document))
	want, got := extentOf(document), scanner.firstDocument([]byte(text))

	require.NoError(t, scanner.err)
	assert.Equal(t, want, got, "%.2000s", text)
	assert.Equal(t, budget, scanner.budget, "%.2000s", text)
}

func TestTheScannerMeasuresWhatTheParserBuilds(t *testing.T) {
	for name, text := range forms {
		t.Run(name, func(t *testing.T) { assertMeasuredAsParsed(t, text) })
	}
}

func TestTheScannerFollowsRenderedManifests(t *testing.T) {
	files, err := filepath.Glob("../../kustomization-tests/*/expected.yaml")
	require.NoError(t, err)
	require.NotEmpty(t, files)
	for _, file := range files {
		text, err := os.ReadFile(file)
		require.NoError(t, err)
		for document := range strings.SplitSeq(string(text), "\n---\n") {
			assertMeasuredAsParsed(t, document)
		}
	}
}

func TestTheScannerRefusesAsTheBudgetDoes(t *testing.T) {
	for name, c := range map[string]struct{ within, beyond string }{
		"brackets":        {"a: b\nc: " + nested(127), "a: b\nc: " + nested(128)},
		"indentation":     {indented(128), indented(129)},
		"dashes":          {strings.Repeat("- ", 128), strings.Repeat("- ", 129)},
		"pairs in a list": {strings.Repeat("[a: ", 64) + strings.Repeat("]", 64), strings.Repeat("[a: ", 65) + strings.Repeat("]", 65)},
		"a first key":     {nested(127) + ": a", nested(128) + ": a"},
		"through aliases": {"- &a " + nested(127) + "\n- *a", "- &a " + nested(127) + "\n- [*a]"},
		"a loop":          {"a: &a [&a b, *a]", "a: &a\n  b: *a"},
		"many values":     {bomb("x", 5), bomb("x", 6)},
		"much text":       {bomb(strings.Repeat("a word ", 40_000), 2), bomb(strings.Repeat("a word ", 50_000), 2)},
		"much quoted":     {bomb(`"`+strings.Repeat(`a\x41`, 140_000)+`"`, 2), bomb(`"`+strings.Repeat(`a\x41`, 160_000)+`"`, 2)},
		"a long block":    {bomb("|"+strings.Repeat("\n  "+strings.Repeat("x", 999), 290), 2), bomb("|"+strings.Repeat("\n  "+strings.Repeat("x", 999), 310), 2)},
	} {
		t.Run(name, func(t *testing.T) {
			assertMeasuredAsParsed(t, c.within)
			want := new(Budget).Admit(parsed(t, c.beyond))
			require.Error(t, want)
			assert.Equal(t, want, new(Scanner).Scan([]byte(c.beyond)))
		})
	}
}

func TestAliasesAddUpOverDocumentsAndAnchorsDoNot(t *testing.T) {
	var scanner Scanner
	require.NoError(t, scanner.Scan([]byte(bomb("x", 5))))
	for range 10 {
		require.NoError(t, scanner.Scan([]byte("- *a5")))
	}
	var err error
	for range 10 {
		err = scanner.Scan([]byte(bomb("x", 5)))
	}
	assert.ErrorContains(t, err, "aliases expand beyond the limit")
}

func TestEveryValueOfAJSONStreamIsScanned(t *testing.T) {
	assert.Equal(t, TooDeep(3), new(Scanner).Scan([]byte("{}\n{\"a\": \"\\/\"}\n"+nested(129))))
}

func TestEveryDocumentIsScanned(t *testing.T) {
	for _, before := range []string{
		"a: b\n---\n", "a: b\r\n--- # [\r\n", "a: |\n--- #\n", "a: b\n...\n", "...\n%YAML 1.1\n--- ", "---\n---\n",
		"a: b\n\uFEFF---\n", "\uFEFF---\n\n\uFEFF", "a: [b c: d e: f\n---\n", "a: '\n---\n", "a: \x00\n--- ",
	} {
		assert.NoError(t, new(Scanner).Scan([]byte(before+nested(128))), "%q", before)
		assert.Equal(t, TooDeep(3), new(Scanner).Scan([]byte(before+nested(129))), "%q", before)
	}
}

func TestManyAnchorsAreScannedInBoundedMemory(t *testing.T) {
	var others strings.Builder
	for i := range maxAnchors + 1 {
		fmt.Fprintf(&others, "&%d,", i)
	}
	text := "- &first " + nested(127) + "\n- [" + others.String() + "]\n- [*first]"
	assert.Equal(t, TooDeep(3), new(Scanner).Scan([]byte(text)))
	assert.Equal(t, TooDeep(3), new(Scanner).Scan([]byte(text+" #"+strings.Repeat("*", maxAnchors))))
	assert.ErrorContains(t, new(Scanner).Scan([]byte("b: ["+others.String()+"]\n"+bomb("x", 30))), "aliases expand beyond the limit")

	for stars, want := range map[string]int{"*0": 1, strings.Repeat("*", maxAnchors+1): maxAnchors} {
		var scanner Scanner
		scanner.firstDocument([]byte("[" + others.String() + "] #" + stars))
		assert.Equal(t, want, len(scanner.anchors.named))
	}
}

func TestWhatIsNotYAMLIsLeftToTheParser(t *testing.T) {
	for _, text := range []string{"a: b\nc\nd: ", "a: [b c: d e: f]\ng: ", strings.Repeat("!a\n", 1_000_000) + "'"} {
		assert.NoError(t, new(Scanner).Scan([]byte(text+nested(200))), "%.40s", text)
	}
}

// mayCountLess matches line breaks that count as one byte, and explicit keys in flow style, which the parser may misread.
var mayCountLess = regexp.MustCompile(`(?s)[\x{2028}\x{2029}]|[[{].*\?`)

// FuzzScanner demands that the scanner measures what the parser builds, and so refuses no sound input.
func FuzzScanner(f *testing.F) {
	for _, text := range forms {
		f.Add([]byte(text))
		f.Add([]byte(text + "---\n" + text))
		f.Add([]byte(strings.ReplaceAll(text, "b", strings.Repeat("b", shortestValue)) + "z: '&a [*a]'"))
	}
	f.Fuzz(func(t *testing.T, text []byte) {
		var budget Budget
		var scanner Scanner
		excerpt, verdict := scanner.Abridge(text, 2*len(text), func(object []byte) bool { return len(object)%4 > 0 })
		// After a byte order mark within the text, the parser may drop a line's first character.
		if !utf8.Valid(text) || bytes.ContainsRune(text, '\uFEFF') {
			return
		}
		documents := soundDocuments(text, &budget)
		if len(documents) == 0 {
			return
		}
		require.NoError(t, verdict)
		require.LessOrEqual(t, scanner.budget.values, budget.values)
		require.LessOrEqual(t, scanner.budget.bytes, budget.bytes)
		if len(documents) == 1 && !mayCountLess.Match(text) {
			require.NotEmpty(t, soundDocuments(excerpt.Text, new(Budget)), "the excerpt %q is not YAML", excerpt.Text)
		}
		if len(documents) == 1 {
			want, got := extentOf(documents[0]), new(Scanner).firstDocument(text)
			if mayCountLess.Match(text) {
				want = extent{min(want.depth, got.depth), min(want.values, got.values), min(want.bytes, got.bytes)}
			}
			require.Equal(t, want, got)
		}
	})
}

// soundDocuments returns none unless all are YAML within the limits.
func soundDocuments(text []byte, budget *Budget) (documents []*yaml.Node) {
	for decoder := yaml.NewDecoder(bytes.NewReader(text)); ; {
		document := new(yaml.Node)
		err := decoder.Decode(document)
		if errors.Is(err, io.EOF) {
			return documents
		}
		if err != nil || budget.Admit(document) != nil {
			return nil
		}
		documents = append(documents, document)
	}
}
