package generators

import (
	"bytes"
	"slices"
	"strings"

	"github.com/awx-krm/awx-krm/generators/internal/input"
)

// versionEndings start at the x of awx, since a search stops at each first byte and a is common.
var versionEndings = func() (all [][]byte) {
	for _, k := range kinds {
		all = append(all, []byte(strings.TrimPrefix(k.apiVersion, "aw")))
	}
	slices.SortFunc(all, bytes.Compare)
	return slices.CompactFunc(all, bytes.Equal)
}()

// MayBeOurs says whether an object's text names an API version of ours.
func MayBeOurs(text []byte) bool {
	return slices.ContainsFunc(versionEndings, func(v []byte) bool { return bytes.Contains(text, v) })
}

// BeyondLimit returns the first string field of ours whose YAML passes a limit, or nil. It
// needs no other object, so a host can ask before it parses the rest of a large input.
func BeyondLimit(items []Item) *Diagnostic {
	set := input.NewSet(items, Options{})
	load(set.Objects, func(i int) bool { return isOurs(set.Objects[i]) })
	return set.Refusal
}
