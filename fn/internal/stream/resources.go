package stream

import (
	"fmt"
	"slices"

	"github.com/awx-krm/awx-krm/generators"
	"github.com/awx-krm/awx-krm/internal/limits"
	"github.com/awx-krm/awx-krm/internal/parallel"
)

// resource is what a scan took for a resource of ours.
type resource struct {
	limits.Part
	file string
}

// maxResources bounds the memory of a scan. Those beyond it are checked with the rest of the input.
const maxResources = 10_000

// keep passes over a huge part, which would take long to parse twice.
func (g *Guard) keep(part limits.Part, file string) {
	if len(g.resources) < maxResources && len(part.Text) < limits.WorthScanning && generators.MayBeOurs(part.Text) {
		g.resources = append(g.resources, resource{part, file})
	}
}

// CheckStringFields holds the YAML in the string fields of the scanned resources to the limits.
// It parses those resources alone, so that a refusal does not wait for the other objects.
func (g *Guard) CheckStringFields() error {
	found := make([][]generators.Item, len(g.resources))
	parallel.Each(len(found), func(i int) { found[i] = g.resources[i].items() })
	g.resources = nil
	d := generators.BeyondLimit(slices.Concat(found...))
	if d == nil {
		return nil
	}
	g.spent = true
	return fmt.Errorf("%s:%d: %s: %s: %s", d.File, d.Line, d.Ref, d.Field, d.Message)
}

func (r resource) items() []generators.Item {
	items, _ := new(Guard).objectsIn(file{name: r.file, text: r.Text}) // the full parse reports any fault
	for _, item := range items {
		renumber(item.Node, r.Skipped)
	}
	return items
}
