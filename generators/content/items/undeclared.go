package items

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"
	"unicode"

	"github.com/awx-krm/awx-krm/generators/internal/suggest"
	"github.com/awx-krm/awx-krm/internal/diag"
)

// mostNotes is how many undeclared names of one type get a note of their own.
const mostNotes = 10

// reportUndeclared says once for each name that only AWX can have it.
func (c *catalog) reportUndeclared() {
	if len(c.undeclared) == 0 {
		return
	}
	known := c.spellings()
	seen, byList := map[key]bool{}, map[string][]*reference{}
	for _, r := range c.undeclared {
		k := keyOf(r.Ref)
		switch meant := known.near(k); {
		case r.Type == nodes:
			r.errorf("the workflow has no node %q; %s", r.Name, cmp.Or(didYouMean(meant), "add it, or remove this link"))
		case seen[k]:
		case meant != "":
			r.warnf(diag.ContentNearMiss, "the input declares no %s %q; %s", noun(r.Type), r.Name, didYouMean(meant))
		case r.Type != labels: // which the Job makes
			byList[r.Type] = append(byList[r.Type], r)
		}
		seen[k] = true
	}
	for _, list := range slices.Sorted(maps.Keys(byList)) {
		references := byList[list]
		for i, r := range references[:min(len(references), mostNotes)] {
			more := ""
			if rest := len(references) - mostNotes; i == mostNotes-1 && rest > 0 {
				more = fmt.Sprintf("; the same goes for %d more of this type", rest)
			}
			r.notef(diag.ContentNotDeclared, "%s is not in the input, so it must exist in AWX%s%s", title(r.Ref), c.namesake(r), more)
		}
	}
}

func didYouMean(name string) string {
	if name == "" {
		return ""
	}
	return fmt.Sprintf("did you mean %q?", name)
}

func (c *catalog) namesake(r *reference) string {
	if others := c.declared[keyOf(r.Ref)]; others != nil {
		return "; the input has " + title(others[0].Ref)
	}
	return ""
}

// spellings has the known names under each of their variants. Two names that share one differ by about a letter.
type spellings map[key][]string

// spellings covers only the types that need it, since hosts are many.
func (c *catalog) spellings() spellings {
	wanted := map[key]bool{}
	for _, r := range c.undeclared {
		wanted[key{list: r.Type, parent: keyOf(r.Ref).parent}] = true
	}
	known := spellings{}
	for _, names := range []index{c.declared, c.otherNames} {
		for k := range names {
			for _, list := range []string{k.list, anyTemplate} {
				if wanted[key{list: list, parent: k.parent}] && (list == k.list || slices.Contains(runnable, k.list)) {
					for _, variant := range variants(k.name) {
						at := key{list: list, name: variant, parent: k.parent}
						known[at] = append(known[at], k.name)
					}
				}
			}
		}
	}
	return known
}

// near gives the first, by the alphabet, of the known names of which this one is a typo.
func (s spellings) near(k key) (meant string) {
	written := k.name
	for _, k.name = range variants(written) {
		for _, name := range s[k] {
			if name != written && suggest.IsTypo(name, written) && (meant == "" || name < meant) {
				meant = name
			}
		}
	}
	return meant
}

// variants gives a name in lower case, and without each of its letters in turn. A digit is never dropped,
// and neither is a word of one letter, because web1 and web2, or site-a and site-b, are no typos.
func variants(name string) []string {
	const shortest = 4
	letters := []rune(strings.ToLower(name))
	isLetter := func(i int) bool { return i >= 0 && i < len(letters) && unicode.IsLetter(letters[i]) }
	all := []string{string(letters)}
	for i, letter := range letters {
		if len(letters) >= shortest && !unicode.IsDigit(letter) && (isLetter(i-1) || isLetter(i+1)) {
			all = append(all, string(letters[:i])+string(letters[i+1:]))
		}
	}
	return all
}
