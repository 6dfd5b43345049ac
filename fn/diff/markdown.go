package diff

import (
	"fmt"
	"strings"
)

const (
	// GitHub takes comments of up to 65,536 characters.
	longestComment = 65000
	// longestDiff keeps one large object from taking the room of all others.
	longestDiff = longestComment / 3
)

// Markdown is the report for a pull request, with the objects' diff folded below.
func (r Report) Markdown() string {
	var out strings.Builder
	fmt.Fprintf(&out, "**%s**\n", r.conclusion())
	sections := r.sections()
	for i, s := range sections {
		text := s.markdown()
		if out.Len()+len(text) > longestComment {
			fmt.Fprintf(&out, "\n%d more sections do not fit in a comment.\n", len(sections)-i)
			return out.String()
		}
		out.WriteString(text)
	}
	if len(r.pairs) == 0 {
		return out.String()
	}

	fmt.Fprintf(&out, "\n<details>\n<summary>Changed objects: %d</summary>\n", len(r.pairs))
	for i, p := range r.pairs {
		o := p.latest()
		text := "\n" + code(o.Kind+" "+qualified(o.Namespace, stableName(o.Kind, o.Name))) + "\n\n" + fenced(shortened(p.unifiedDiff()))
		if out.Len()+len(text) > longestComment {
			fmt.Fprintf(&out, "\n%d more do not fit in a comment.\n", len(r.pairs)-i)
			break
		}
		out.WriteString(text)
	}
	return out.String() + "\n</details>\n"
}

func (s section) markdown() string {
	var out strings.Builder
	fmt.Fprintf(&out, "\n### %s\n\n", s.heading)
	for _, e := range s.entries {
		fmt.Fprintf(&out, "- **%s** %s\n", e.Effect, e.headline())
		if len(e.Because) > 0 {
			fmt.Fprintf(&out, "  - Because of %s\n", codeList(e.Because))
		}
		for _, step := range e.markedSteps("- ", "%d. ") {
			fmt.Fprintf(&out, "  %s\n", step)
		}
	}
	return out.String()
}

func shortened(lines string) string {
	if len(lines) <= longestDiff {
		return lines
	}
	end := strings.LastIndex(lines[:longestDiff], "\n") + 1
	return lines[:end] + fmt.Sprintf("@@ %d more lines are left out @@\n", strings.Count(lines[end:], "\n"))
}

// fenced takes a fence that nothing in the text can close.
func fenced(text string) string {
	fence := "```"
	for strings.Contains(text, fence) {
		fence += fence
	}
	return fence + "diff\n" + text + fence + "\n"
}
