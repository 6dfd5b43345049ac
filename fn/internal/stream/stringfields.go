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

// excerpt is a file, cut down to the string fields of ours that may pass a limit.
type excerpt struct {
	limits.Excerpt
	file string
}

// scanFile keeps an excerpt for CheckStringFields.
func (g *Guard) scanFile(f file) error {
	found, err := g.scanner.Abridge(f.text, maxExcerptBytes-g.excerptBytes, mayBeOurs)
	if generators.MayBeOurs(found.Text) {
		g.excerpts, g.excerptBytes = append(g.excerpts, excerpt{found, f.name}), g.excerptBytes+len(found.Text)
	}
	return g.refusal(err, 0, f.name)
}

// mayBeOurs allows for a version that a typed List, a merge key or an alias supplies.
func mayBeOurs(object []byte) bool {
	return generators.MayBeOurs(object) || !bytes.Contains(object, []byte("apiVersion")) || bytes.Contains(object, []byte("apiVersion: *"))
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
