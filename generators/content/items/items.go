// Package items checks what the AWXContents of one AWX declare, and translates it into the words of AWX's API.
//
// Each entry is read by the tags of package format, and gets its identity. Then references are resolved, then the
// rules of each type run. A rule refuses only what AWX would, and only where the input has all that it depends on.
package items

import (
	"cmp"
	"encoding/json"
	"slices"

	"github.com/awx-krm/awx-krm/generators/awx/spec"
	"github.com/awx-krm/awx-krm/generators/internal/decode"
	"github.com/awx-krm/awx-krm/generators/internal/input"
	"github.com/awx-krm/awx-krm/internal/content"
	"github.com/awx-krm/awx-krm/internal/yamlnode"
)

// Source is an AWXContent with its variable files.
type Source struct {
	Resource *input.Object
	Files    []*input.Object
}

// catalog is all that is declared for one AWX.
type catalog struct {
	awx      *spec.AWX
	product  string
	objects  []*object
	declared index
	// otherNames has the former names of declared objects, and the objects that AWX has by itself.
	otherNames index
	// grants are the entries of controller_roles, which stand for several objects each.
	grants     []*object
	undeclared []*reference
}

// Load reports every problem where it is written, and gives each resource's items, sorted, by the resource's name.
func Load(awx *spec.AWX, sources []Source) map[string][]content.Item {
	c := read(awx, sources)
	c.reportUndeclared()
	return c.items()
}

// CheckAlone reports the faults of a resource whose AWX is missing, so that one run shows them all.
func CheckAlone(s Source) {
	read(&spec.AWX{Meta: decode.Meta{Name: "the AWX"}}, []Source{s})
}

func read(awx *spec.AWX, sources []Source) *catalog {
	c := &catalog{awx: awx, product: productOf(awx.Refs.AWX), declared: index{}, otherNames: index{}}
	c.addBuiltIn()
	var documents []*document
	for _, s := range sources {
		for _, o := range append([]*input.Object{s.Resource}, s.Files...) {
			documents = append(documents, &document{Object: o, decoder: decode.NewReader(o), resource: s.Resource})
		}
	}
	written := keysByList(documents)
	for _, list := range lists() {
		for _, key := range written[list.Key] {
			c.declareAll(list, key.place, yamlnode.Resolve(key.value))
		}
	}
	for _, o := range slices.Concat(c.objects, c.grants) {
		c.resolveFields(o)
	}
	for _, o := range c.grants {
		c.grant(o)
	}
	c.check()
	return c
}

func (c *catalog) items() map[string][]content.Item {
	type sortable struct {
		*object
		parts string
	}
	var all []sortable
	for _, o := range c.objects {
		if !o.merged {
			parts, _ := json.Marshal(o.Of) // a Ref has only text
			all = append(all, sortable{o, string(parts)})
		}
	}
	slices.SortFunc(all, func(a, b sortable) int {
		return cmp.Or(cmp.Compare(a.Type, b.Type), cmp.Compare(a.Name, b.Name), cmp.Compare(a.parts, b.parts))
	})
	byResource := map[string][]content.Item{}
	for _, o := range all {
		byResource[o.Resource] = append(byResource[o.Resource], o.translate())
	}
	return byResource
}
