package reference

import (
	"fmt"
	"strings"

	"github.com/awx-krm/awx-krm/internal/diag"
)

// allCodes is the word that makes Explain list the codes.
const allCodes = "codes"

const codesIntroduction = "<!-- Generated from internal/diag. Change the text there, and run `make golden`. -->" + `

# Warnings and notes

Each warning and note ends with its code in brackets. ` + "`awx-krm explain CODE`" + ` prints the same text as this
table. [Errors, warnings and notes](input.md#errors-warnings-and-notes) has the levels, and how to silence a code.

| Code | Level | What it means | What to do |
| --- | --- | --- | --- |
`

const statusCodesIntroduction = `
## Codes of status

[awx-krm status](status.md) ends its cause with one of these, and so do the lines that the scripts
[log for it](status.md#what-the-scripts-log). They describe a cluster, so no annotation silences them.

| Code | What it means | What to do |
| --- | --- | --- |
`

func listCodes() string {
	var out strings.Builder
	out.WriteString("CODES:\n")
	for _, c := range diag.All() {
		fmt.Fprintf(&out, "  %s <%s>\n%s\n", c.Name, c.Severity, indented(c.Meaning))
	}
	for _, c := range diag.StatusCodes() {
		fmt.Fprintf(&out, "  %s <status>\n%s\n", c.Name, indented(c.Meaning))
	}
	return out.String() + "Use \"awx-krm explain CODE\" for what to do about one.\n"
}

func explainCode(c diag.Code) string {
	var out strings.Builder
	fmt.Fprintf(&out, "CODE:   %s\nLEVEL:  %s\n\nDESCRIPTION:\n%s\nREMEDY:\n%s", c.Name, c.Severity, indented(c.Meaning), indented(c.Remedy))
	fmt.Fprintf(&out, "\nTo silence it for a resource, annotate that with\n    %s: %s\n", diag.IgnoreAnnotation, c.Name)
	return out.String()
}

func explainStatusCode(c diag.StatusCode) string {
	return fmt.Sprintf("CODE:   %s\nFROM:   awx-krm status, or a pod's log\n\nDESCRIPTION:\n%s\nREMEDY:\n%s", c.Name, indented(c.Meaning), indented(c.Remedy))
}

// codeNames lists the codes of every command.
func codeNames() []string {
	names := diag.Names()
	for _, c := range diag.StatusCodes() {
		names = append(names, c.Name)
	}
	return names
}

func codesPage() string {
	page := codesIntroduction
	for _, c := range diag.All() {
		page += row(code(c.Name), c.Severity.String(), c.Meaning, c.Remedy)
	}
	page += statusCodesIntroduction
	for _, c := range diag.StatusCodes() {
		page += row(code(c.Name), c.Meaning, c.Remedy)
	}
	return page
}
