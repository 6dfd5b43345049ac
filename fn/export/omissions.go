package export

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"
)

// Reasons that several files give.
const (
	// reported needs no line of its own: it is built in, or has had one.
	reported             = "-"
	withControlCharacter = "Text with a control character that kustomize cannot pass on"
	ofInstallation       = "Made by the AWX resource"
	ofLeftOut            = "Part of something that is left out"
	ofSignIn             = "Made at their first sign-in, and left out with their roles"
	ofSource             = "Made by inventory sources"
	undeclarable         = "Not part of AWXContent"
)

// omissions has what the export leaves out, by the reason.
type omissions struct {
	mutex    sync.Mutex
	byReason map[string][]string
}

func (o *omissions) add(reason, what string) {
	o.mutex.Lock()
	defer o.mutex.Unlock()
	if o.byReason == nil {
		o.byReason = map[string][]string{}
	}
	o.byReason[reason] = append(o.byReason[reason], what)
}

func (o *omissions) addCount(reason, what string, count int) {
	if count > 0 {
		o.add(reason, fmt.Sprintf("%s: %d", what, count))
	}
}

// reportObjects adds what the finished entries lack.
func (s *snapshot) reportObjects(entries []*entry, preloaded []*object) {
	for _, list := range s.lists {
		for _, o := range list {
			if o.leftOut != "" && o.leftOut != reported && (s.only == nil || s.home(o) == s.only) {
				s.omissions.add(o.leftOut, o.title())
			}
		}
	}
	for _, o := range preloaded {
		s.omissions.add("As a new AWX has them, and used by nothing", o.title())
	}
	for _, e := range entries {
		for what, reason := range e.omitted {
			s.omissions.add(reason, what)
		}
	}
	if s.only != nil {
		s.omissions.add("Outside --organization", "settings, users, credential types, execution nodes, instance groups and other organizations")
	}
}

func (o *omissions) report() string {
	var text strings.Builder
	text.WriteString("\nLeft out, beside AWX's built-in objects, tokens, jobs and facts:\n")
	for _, reason := range slices.Sorted(maps.Keys(o.byReason)) {
		fmt.Fprintf(&text, "  %s\n", reason)
		all := slices.Sorted(slices.Values(o.byReason[reason]))
		if (reason == ofSignIn || reason == ofLeftOut) && len(all) > 10 { // which call for no action
			all = append(all[:5], fmt.Sprintf("and %d more", len(all)-5))
		}
		for _, what := range all {
			fmt.Fprintf(&text, "    %s\n", what)
		}
	}
	return text.String()
}
