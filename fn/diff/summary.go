package diff

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode"
)

// What the text and the Markdown have in common. Both are written with code between backticks.

// section is the changes of one instance.
type section struct {
	heading string
	entries []entry
}

// entry is one effect on all the objects of which there is the same to say.
type entry struct {
	Change
	objects []string
}

func (c Change) heading() string {
	if c.instance == "" {
		return "Other objects"
	}
	return "AWX " + code(qualified(c.Namespace, c.instance))
}

func qualified(namespace, name string) string { return strings.TrimPrefix(namespace+"/"+name, "/") }

func (r Report) sections() []section {
	var sections []section
	for _, c := range r.Changes {
		if len(sections) == 0 || sections[len(sections)-1].heading != c.heading() {
			sections = append(sections, section{heading: c.heading()})
		}
		s := &sections[len(sections)-1]
		name := c.Kind + " " + c.Name
		if c.instance == "" {
			name = c.Kind + " " + qualified(c.Namespace, c.Name)
		}
		if c.detail == "" && slices.Contains([]Effect{Create, Update, Delete}, c.Effect) {
			c.Because = nil // so that the ordinary changes take a line each
		}
		i := slices.IndexFunc(s.entries, func(e entry) bool {
			return e.Effect == c.Effect && e.detail == c.detail && slices.Equal(e.Because, c.Because) && slices.Equal(e.steps, c.steps)
		})
		if i < 0 {
			i, s.entries = len(s.entries), append(s.entries, entry{Change: c})
		}
		s.entries[i].objects = append(s.entries[i].objects, name)
	}
	return append(sections, r.contentSections()...)
}

func (e entry) headline() string {
	if e.detail == "" || e.objects == nil {
		return codeList(e.objects) + e.detail
	}
	return codeList(e.objects) + ": " + e.detail
}

// codeList names the first few. The JSON has them all.
func codeList(texts []string) string {
	const most = 6
	var shown []string
	for _, text := range texts[:min(len(texts), most)] {
		shown = append(shown, code(text))
	}
	if len(texts) > most {
		return fmt.Sprintf("%s and %d more", strings.Join(shown, ", "), len(texts)-most)
	}
	return strings.Join(shown, ", ")
}

// verdict is the last line of the text, and the first of the Markdown.
func (r Report) verdict() string {
	has := func(effect Effect) bool {
		return slices.ContainsFunc(r.Changes, func(c Change) bool { return c.Effect == effect })
	}
	inDoubt := slices.ContainsFunc(r.Changes, func(c Change) bool { return c.isDoubt })
	switch {
	case len(r.Changes) == 0 && len(r.Content) == 0:
		return "No changes."
	case has(DataRisk) && has(Refused):
		return "This change puts data at risk, and the API server will refuse part of it."
	case has(DataRisk):
		return "This change puts data at risk."
	case has(Refused):
		return "The API server will refuse part of this change."
	case inDoubt && has(Downtime):
		return "This change stops AWX. Nothing is refused, but diff cannot tell whether data is at risk."
	case inDoubt:
		return "Nothing is refused, but diff cannot tell whether data is at risk."
	case has(Downtime):
		return "This change stops AWX, but nothing is refused and no data is at risk."
	case has(Attention):
		return "Part of this change needs attention, but nothing is refused and no data is at risk."
	default:
		return "Nothing is refused, and no data is at risk."
	}
}

// code marks a user's text, which can then be neither Markdown, a mention nor a terminal's escape sequence.
func code(text string) string {
	return "`" + strings.ReplaceAll(printable(text), "`", `\x60`) + "`"
}

func printable(text string) string {
	var out strings.Builder
	for _, r := range text {
		if unicode.IsPrint(r) {
			out.WriteRune(r)
		} else {
			out.WriteString(strings.Trim(strconv.QuoteRune(r), "'"))
		}
	}
	return out.String()
}

func withoutMarks(text string) string { return strings.ReplaceAll(text, "`", "") }

// Remedy says in one line what is wrong and what to do. It is "" for a change that asks for nothing.
func (c Change) Remedy() string {
	if len(c.steps) == 0 {
		return ""
	}
	advice := c.advice()
	if strings.HasPrefix(c.detail, "`") {
		return advice // a field keeps its case
	}
	return strings.ToUpper(advice[:1]) + advice[1:]
}

func (c Change) advice() string {
	return withoutMarks(strings.Join(append([]string{c.detail + "."}, c.markedSteps("", "(%d) ")...), " "))
}

// markedSteps puts a mark before a sole step, and a number before each of several.
func (c Change) markedSteps(sole, numbered string) (marked []string) {
	if len(c.steps) == 1 {
		return []string{sole + c.steps[0]}
	}
	for i, step := range c.steps {
		marked = append(marked, fmt.Sprintf(numbered, i+1)+step)
	}
	return marked
}
