package diff

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/awx-krm/awx-krm/internal/content"
)

// mostContentLines is for one effect on one type. More become one line, so that 10,000 hosts can be read.
const mostContentLines = 20

var contentWorstFirst = []Effect{Delete, Rename, Update, Create, Stay}

func sortContent(changes []ContentChange) {
	slices.SortStableFunc(changes, func(a, b ContentChange) int {
		return cmp.Or(slices.Index(contentWorstFirst, a.Effect)-slices.Index(contentWorstFirst, b.Effect),
			cmp.Compare(a.Type, b.Type), cmp.Compare(a.Name, b.Name))
	})
}

// contentSections has one for each instance.
func (r Report) contentSections() (sections []section) {
	for rest := r.Content; len(rest) > 0; {
		first, n := rest[0], 1
		for n < len(rest) && rest[n].heading() == first.heading() && rest[n].Effect == first.Effect && rest[n].Type == first.Type {
			n++
		}
		if len(sections) == 0 || sections[len(sections)-1].heading != first.heading() {
			sections = append(sections, section{heading: first.heading()})
		}
		s := &sections[len(sections)-1]
		s.entries, rest = append(s.entries, contentEntries(rest[:n])...), rest[n:]
	}
	return sections
}

func (c ContentChange) heading() string {
	return "Content of AWX " + code(qualified(c.Namespace, c.Instance))
}

// contentEntries takes changes of one effect and type, and joins those of which there is the same to say.
func contentEntries(changes []ContentChange) (entries []entry) {
	var texts []string
	names := map[string][]string{}
	for _, change := range changes {
		text := placeOf(change.Ref) + change.describe()
		if names[text] == nil {
			texts = append(texts, text)
		}
		names[text] = append(names[text], change.Name)
	}
	if len(texts) > mostContentLines {
		all := merged(changes)
		texts, names = []string{all.describe()}, map[string][]string{}
		for _, change := range changes {
			names[texts[0]] = append(names[texts[0]], change.Name)
		}
	}
	for _, text := range texts {
		entries = append(entries, entry{Change: Change{Effect: changes[0].Effect, detail: listOf(changes[0].Type, names[text]) + text}})
	}
	return entries
}

// merged has the fields of all the changes, and the reason that they share.
func merged(changes []ContentChange) ContentChange {
	all := ContentChange{Effect: changes[0].Effect, why: changes[0].why}
	for _, change := range changes {
		all.Fields, all.Unset = append(all.Fields, change.Fields...), append(all.Unset, change.Unset...)
		if change.why != all.why {
			all.why = ""
		}
	}
	slices.Sort(all.Fields)
	slices.Sort(all.Unset)
	all.Fields, all.Unset = slices.Compact(all.Fields), slices.Compact(all.Unset)
	return all
}

// describe is "", or begins with a colon.
func (c ContentChange) describe() string {
	var parts []string
	if c.Effect == Stay {
		parts = append(parts, strings.TrimSuffix("left in AWX, "+c.why, ", "))
	} else if c.why != "" {
		parts = append(parts, c.why)
	}
	if c.FormerName != "" {
		parts = append(parts, "was "+code(c.FormerName))
	}
	if c.Fields != nil {
		parts = append(parts, codeList(c.Fields))
	}
	if c.Unset != nil {
		parts = append(parts, "no longer declared, so left as it is: "+codeList(c.Unset))
	}
	if parts == nil {
		return ""
	}
	return ": " + strings.Join(parts, "; ")
}

// placeOf gives the rest of an object's identity in brackets, or "".
func placeOf(ref content.Ref) string {
	if parts := ownersOf(ref); parts != nil {
		return " (" + strings.Join(parts, ", ") + ")"
	}
	return ""
}

func ownersOf(ref content.Ref) (parts []string) {
	for _, field := range slices.Sorted(maps.Keys(ref.Of)) {
		if owner := ref.Of[field]; owner != nil {
			parts = appendNew(appendNew(parts, noun(owner.Type, 1)+" "+code(owner.Name)), ownersOf(*owner)...)
		}
	}
	return parts
}

// listOf gives "host `a`" or "2 hosts `a`, `b`".
func listOf(typ string, names []string) string {
	return noun(typ, len(names)) + " " + codeList(names)
}

// noun takes the name of a list in AWX's API.
func noun(typ string, count int) string {
	plural := strings.ReplaceAll(withoutMarks(printable(typ)), "_", " ")
	if count != 1 {
		return fmt.Sprintf("%d %s", count, plural)
	}
	if stem, found := strings.CutSuffix(plural, "ies"); found {
		return stem + "y"
	}
	return strings.TrimSuffix(plural, "s")
}
