package yamlnode

import (
	"bytes"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/awx-krm/awx-krm/internal/pattern"
)

var parserPrefix = pattern.New(`^yaml: (?:line (\d+): )?`)

var unknownAnchor = pattern.New(`^unknown anchor '(.*)' referenced`)

// NoComments is the remedy for JSON that has some.
const NoComments = "JSON has no comments, so remove the lines that begin with //"

// What the parser's words mean, for the slips that people make most.
var remedies = [][2]string{
	{"cannot start any token", "indent with spaces, and quote a value that begins with @, ` or %"},
	{"tab character", "indent with spaces"},
	{"mapping values are not allowed", "check the indentation, and quote a value that holds `: `"},
	{"did not find expected", "check the indentation, quotes and brackets from there on"},
	{"unknown anchor", "define it earlier in the same document, or quote a value that begins with *"},
	{"alphabetic or numeric", "quote a value that begins with * or &"},
	{"UTF-8", "save the file as UTF-8"},
	{"control characters", "save the file as UTF-8 text"},
}

// Explain gives the line of an error of Parse, and its cause with a remedy. It quotes nothing of the text.
func Explain(err error, text []byte) (line int, problem string) {
	problem, line = err.Error(), 1
	if match := parserPrefix.FindStringSubmatch(problem); match != nil {
		problem = problem[len(match[0]):]
		line, _ = strconv.Atoi(match[1]) // the parser names no line for the first
	}
	// The parser gives the name, which may be a password that lacks its quotes, and no line.
	if match := unknownAnchor.FindStringSubmatch(problem); match != nil {
		problem, line = "unknown anchor", aliasLine(text, match[1])
	}
	if bytes.HasPrefix(text, []byte("```")) || bytes.Contains(text, []byte("\n```")) {
		problem += "; the text has the ``` lines of Markdown, so remove those"
	} else if bytes.HasPrefix(text, []byte("//")) {
		problem += "; " + NoComments
	} else if bytes.Contains(text, []byte("\u00A0")) {
		problem += "; the text has no-break spaces, as from a web page, so replace those with plain ones"
	} else if i := slices.IndexFunc(remedies, func(r [2]string) bool { return strings.Contains(problem, r[0]) }); i >= 0 {
		problem += "; " + remedies[i][1]
	}
	return max(line, 1), problem
}

// aliasLine finds the first alias with that name outside a comment. It is 0 if there is none.
func aliasLine(text []byte, name string) int {
	alias := regexp.MustCompile(`^([^#]|\S#)*\*` + regexp.QuoteMeta(name) + `([^\w-]|$)`)
	return slices.IndexFunc(bytes.Split(text, []byte("\n")), alias.Match) + 1
}
