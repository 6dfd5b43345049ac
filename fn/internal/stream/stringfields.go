package stream

import (
	"bytes"
	"fmt"
	"slices"

	"sigs.k8s.io/kustomize/kyaml/kio"

	"github.com/awx-krm/awx-krm/generators"
	"github.com/awx-krm/awx-krm/internal/limits"
	"github.com/awx-krm/awx-krm/internal/parallel"
)

// maxExcerptBytes bounds what is parsed twice. Excerpts beyond it are checked with the rest of the input.
const maxExcerptBytes = 16 << 20

// excerpt is a file without the objects in whose string fields no limit can be passed.
type excerpt struct {
	limits.Excerpt
	file string
}

// scanFile keeps an excerpt for CheckStringFields.
func (g *Guard) scanFile(f file) error {
	found, err := g.scanner.Abridge(f.text, maxExcerptBytes-g.excerptBytes, isSuspect)
	if generators.MayBeOurs(found.Text) {
		g.excerpts, g.excerptBytes = append(g.excerpts, excerpt{found, f.name}), g.excerptBytes+len(found.Text)
	}
	return g.refusal(err, 0, f.name)
}

// isSuspect says whether an object may be ours, and may have aliases or deep nesting in a string.
func isSuspect(object []byte) bool {
	has := func(text string) bool { return bytes.Contains(object, []byte(text)) }
	// An escape may stand for any character.
	if !has("*") && !has(`\`) && !mayNestTooDeeply(object) {
		return false
	}
	// A typed List, a merge key or an alias may supply the version.
	return generators.MayBeOurs(object) || !has("apiVersion") || has("apiVersion: *")
}

// mayNestTooDeeply counts the characters that can begin a level.
func mayNestTooDeeply(text []byte) bool {
	if len(text) <= limits.MaxDepth {
		return false
	}
	count := 0
	for _, indicator := range []byte("[{-?:") {
		count += bytes.Count(text, []byte{indicator})
	}
	return count > limits.MaxDepth
}

// CheckStringFields holds the YAML in the string fields of the scanned resources to the limits.
// It parses the excerpts alone, so that a refusal does not wait for the other objects.
func (g *Guard) CheckStringFields() error {
	found := make([][]generators.Item, len(g.excerpts))
	parallel.Each(len(found), func(i int) { found[i] = g.excerpts[i].items() })
	g.excerpts, g.excerptBytes = nil, 0
	d := generators.BeyondLimit(slices.Concat(found...))
	if d == nil {
		return nil
	}
	g.spent = true
	return fmt.Errorf("%s:%d: %s: %s: %s", d.File, d.Line, d.Ref, d.Field, d.Message)
}

func (e excerpt) items() []generators.Item {
	sections, _ := new(Guard).parse(file{name: e.file, text: e.Text}) // the full parse reports any fault
	found := collector{file: e.file}
	for _, s := range sections {
		for _, document := range s.documents {
			if renumber(document, e.Line); generators.Text(document, "kind") != kio.ResourceListKind {
				found.add(document, s.source)
				continue
			}
			found.addMembers(generators.Lookup(document, "items"), "", "")
			if config := generators.Lookup(document, "functionConfig"); config != nil {
				found.add(config, nil)
			}
		}
	}
	return found.items
}
