package export

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// snapshot is what has been read of an AWX.
type snapshot struct {
	api *client
	// only is the organization to export, or nil for everything.
	only *object
	// lists are sorted by identity.
	lists     map[string][]*object
	byID      map[address]*object
	namesakes map[namesake][]*object
	grants    []grant
	settings  row
	omissions omissions
}

type (
	address struct {
		list string
		id   int
	}
	namesake struct{ list, name string }
)

// object is one of AWX's. Its row gains what the API keeps below it, such as the ids of a link.
type object struct {
	*kind
	row row
	// within has an object or nil for each of the kind's parts.
	within []*object
	// leftOut says why it is no content. Others may still refer to it, unless it is nameless.
	leftOut  string
	nameless bool
	// nodes are those of a workflow.
	nodes []*object
}

func (o *object) id() int { return o.row.number("id") }

func (o *object) path() string { return fmt.Sprintf("%s/%d/", o.list, o.id()) }

func (o *object) ownName() string { return o.row.text(o.name) }

// identity also sorts: the hosts of an inventory stay together.
func (o *object) identity() string {
	if o == nil {
		return ""
	}
	parents, rest := "", ""
	for _, part := range o.within {
		if part != nil && part.list == inventories {
			parents = part.identity()
		} else {
			rest += "\x01" + part.identity()
		}
	}
	return parents + "\x01" + strings.ToLower(o.ownName()) + "\x01" + o.ownName() + rest + "\x01" + o.list
}

// title is for a reader.
func (o *object) title() string {
	title := words(singular(o.list)) + " " + strconv.Quote(o.ownName())
	for _, part := range o.within {
		if part != nil && part.list != organizations {
			title += " of " + part.title()
		}
	}
	return title
}

// find returns nil for a null, and for an object that was made after its list was read.
func (s *snapshot) find(list string, id any) *object { return s.byID[address{list, integer(id)}] }

// home is the organization in whose folder an object belongs, or nil.
func (s *snapshot) home(o *object) *object {
	switch {
	case o == nil || o.list == organizations:
		return o
	case o.list == nodes:
		return s.home(s.find(workflows, o.row["workflow_job_template"]))
	case o.row["organization"] != nil || len(o.within) == 0:
		return s.find(organizations, o.row["organization"])
	default:
		return s.home(o.within[0])
	}
}

func (s *snapshot) isExported(o *object) bool {
	return o != nil && o.leftOut == "" && (s.only == nil || s.home(o) == s.only)
}

func (s *snapshot) exported(list string) []*object {
	return slices.DeleteFunc(slices.Clone(s.lists[list]), func(o *object) bool { return !s.isExported(o) })
}

// readObjects reads other organizations too, since a name must be told from its namesakes there.
func (s *snapshot) readObjects(ctx context.Context, organization string) error {
	s.lists, s.byID, s.namesakes = map[string][]*object{}, map[address]*object{}, map[namesake][]*object{}
	rows, err := s.api.list(ctx, organizations+"/?order_by=id&")
	if err != nil {
		return err
	}
	s.add(kindOf(organizations), rows)
	if found := s.namesakes[namesake{organizations, organization}]; len(found) > 0 {
		s.only = found[0]
	} else if organization != "" {
		return fmt.Errorf("AWX has no organization %q; it has %s", organization, quotedNames(s.lists[organizations]))
	}

	var tasks []task
	lists := make([][]row, len(catalog()))
	for i, k := range catalog() {
		if k.name == "" || k.list == organizations {
			continue
		}
		tasks = append(tasks, func(ctx context.Context) (err error) {
			path := k.list + "/?order_by=id&"
			if k.list == hosts || k.list == groups {
				path += "inventory_sources__isnull=true&" + s.inventoryFilter()
			}
			if lists[i], err = s.api.list(ctx, path); len(lists[i]) > 0 {
				s.api.say("Read %s: %d", words(k.list), len(lists[i]))
			}
			return err
		})
	}
	if err := runAll(ctx, tasks); err != nil {
		return err
	}
	for i, k := range catalog() {
		s.add(k, lists[i])
	}
	s.join()
	return nil
}

func (s *snapshot) inventoryFilter() string {
	if s.only == nil {
		return ""
	}
	return fmt.Sprintf("inventory__organization=%d&", s.only.id())
}

func (s *snapshot) add(k *kind, rows []row) {
	known := []string{k.list}
	if slices.Contains(templateLists, k.list) {
		known = append(known, anyTemplate)
	}
	for _, r := range rows {
		o := &object{kind: k, row: r}
		s.lists[k.list] = append(s.lists[k.list], o)
		for _, list := range known {
			s.byID[address{list, o.id()}] = o
			name := namesake{list, o.ownName()}
			s.namesakes[name] = append(s.namesakes[name], o)
		}
	}
}

// join gives each object its parts, and each workflow its nodes.
func (s *snapshot) join() {
	for _, list := range s.lists {
		for _, o := range list {
			for _, part := range o.parts {
				o.within = append(o.within, s.find(part.Ref, o.row[part.API]))
			}
		}
	}
	for _, list := range s.lists {
		sortObjects(list)
	}
	for _, node := range s.lists[nodes] {
		if workflow := s.find(workflows, node.row["workflow_job_template"]); workflow != nil {
			workflow.nodes = append(workflow.nodes, node)
		}
	}
}

func sortObjects(objects []*object) {
	identities := make(map[*object]string, len(objects))
	for _, o := range objects {
		identities[o] = o.identity()
	}
	slices.SortFunc(objects, func(a, b *object) int { return cmp.Compare(identities[a], identities[b]) })
}

func quotedNames(objects []*object) string {
	var names []string
	for _, o := range objects {
		names = append(names, strconv.Quote(o.ownName()))
	}
	return cmp.Or(strings.Join(names, ", "), "none")
}
