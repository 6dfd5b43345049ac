package reference

import (
	"fmt"
	"strings"

	"github.com/awx-krm/awx-krm/generators/internal/suggest"
	"github.com/awx-krm/awx-krm/internal/codes"
)

// allCodes is the word that makes Explain list the codes.
const allCodes = "codes"

const codesIntroduction = "<!-- Generated from internal/codes. Change the text there, and run `make golden`. -->" + `

# Warnings and notes

Each warning and note ends with its code in brackets. ` + "`awx-krm explain CODE`" + ` prints the same text as this
table. [Errors, warnings and notes](../input.md#errors-warnings-and-notes) has the levels, and how to silence a code.

| Code | Level | What it means | What to do |
| --- | --- | --- | --- |
`

// isAboutCodes goes by the hyphen, which every code has and no kind does.
func isAboutCodes(path string) bool {
	return path == allCodes || strings.Contains(path, "-") && !strings.Contains(path, ".")
}

func explainCode(name string) (string, error) {
	var out strings.Builder
	if name == allCodes {
		out.WriteString("CODES:\n")
		for _, c := range codes.All() {
			fmt.Fprintf(&out, "  %s <%s>\n%s\n", c.Name, c.Level, indented(c.Meaning))
		}
		return out.String() + "Use \"awx-krm explain CODE\" for what to do about one.\n", nil
	}
	c, known := codes.Find(name)
	if !known {
		return "", fmt.Errorf("%q is not a kind, nor one of the codes that `awx-krm explain codes` lists%s", name, suggest.Hint(name, codes.Names()))
	}
	fmt.Fprintf(&out, "CODE:   %s\nLEVEL:  %s\n\nDESCRIPTION:\n%s\nREMEDY:\n%s", c.Name, c.Level, indented(c.Meaning), indented(c.Remedy))
	fmt.Fprintf(&out, "\nTo silence it for a resource, annotate that with\n    %s: %s\n", codes.IgnoreAnnotation, c.Name)
	return out.String(), nil
}

func codesPage() string {
	page := codesIntroduction
	for _, c := range codes.All() {
		page += row(code(c.Name), c.Level, c.Meaning, c.Remedy)
	}
	return page
}
