package generators

import (
	"bytes"
	"slices"

	"github.com/awx-krm/awx-krm/generators/internal/input"
)

var apiVersions = func() (all [][]byte) {
	for _, k := range kinds {
		all = append(all, []byte(k.apiVersion))
	}
	slices.SortFunc(all, bytes.Compare)
	return slices.CompactFunc(all, bytes.Equal)
}()

// MayBeOurs says whether an object's text names an API version of ours.
func MayBeOurs(text []byte) bool {
	return slices.ContainsFunc(apiVersions, func(v []byte) bool { return bytes.Contains(text, v) })
}

// BeyondLimit returns the first string field of ours whose YAML passes a limit, or nil. It
// needs no other object, so a host can ask before it parses the rest of a large input.
func BeyondLimit(items []Item) *Diagnostic {
	set := input.NewSet(items, Options{})
	load(set.Objects, func(i int) bool { return isOurs(set.Objects[i]) })
	return set.Refusal
}
