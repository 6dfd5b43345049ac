package generators

import (
	"bytes"
	"regexp"
	"slices"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/awx-krm/awx-krm/internal/limits"
	"github.com/awx-krm/awx-krm/internal/yamlnode"
)

// These are kept for the programs that use them. awx-krm does not.

// Budget counts what aliases add to an input.
//
// Deprecated: Give untrusted input to the awx-krm command, which checks the limits as it reads.
type Budget struct{ aliases limits.Budget }

// Admit returns a *LimitError if n nests too deeply, or if its aliases loop or add too much.
func (b *Budget) Admit(n *yaml.Node) error { return b.aliases.Check(n) }

// ParseEmbedded parses the YAML in a string, and admits it. It returns nil if there is none.
func (b *Budget) ParseEmbedded(text string) (*yaml.Node, error) {
	return yamlnode.ParseEmbedded(text, &b.aliases)
}

// LimitError says which limit a document is beyond.
//
// Deprecated: It goes with Budget.
type LimitError = limits.Error

// BeyondLimit returns the first string field of our resources whose YAML passes a limit, or nil.
//
// Deprecated: Render reports the same.
func BeyondLimit(items []Item) *Diagnostic {
	aboutALimit := regexp.MustCompile(`^(maps and lists nest deeper|aliases expand beyond|the alias \S+ is inside)`)
	for _, d := range Render(items, Options{}).Diagnostics {
		if aboutALimit.MatchString(d.Message) {
			return &d
		}
	}
	return nil
}

// MayBeOurs says whether an object's text names the API version of a kind that Render takes.
//
// Deprecated: Render passes other objects through.
func MayBeOurs(text []byte) bool {
	return slices.ContainsFunc(kinds, func(k kind) bool { return bytes.Contains(text, []byte(k.apiVersion)) })
}

// Outline returns as much of an object as Render reads, which is all of it.
//
// Deprecated: Use the object.
func Outline(n *yaml.Node) *yaml.Node { return n }

// ParseYAML parses the documents in text, or its values if it is JSON.
//
// Deprecated: Use kyaml's decoder.
func ParseYAML(text []byte) ([]*yaml.Node, error) { return yamlnode.Parse(text) }

// Lookup follows keys down from n, through aliases and merge keys. It returns nil where one is missing.
//
// Deprecated: Use kyaml's Lookup.
func Lookup(n *yaml.Node, keys ...string) *yaml.Node { return yamlnode.Lookup(n, keys...) }

// Text returns the scalar under keys, or "".
//
// Deprecated: Use kyaml's Lookup.
func Text(n *yaml.Node, keys ...string) string { return yamlnode.Text(n, keys...) }
