package export

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"net/http"
	"slices"
	"strings"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/awx-krm/awx-krm/internal/yamlnode"
)

// role is one of an object's fixed roles.
type role struct {
	on   *object
	name string
}

// grant gives a role to a user or a team.
type grant struct {
	role
	holder *object
}

// readGrants reads the role API that AWX and Ascender share.
func (s *snapshot) readGrants(ctx context.Context) error {
	known := map[int]role{}
	for _, k := range catalog() {
		for _, o := range s.exported(k.list) {
			own := o.row.at("summary_fields", "object_roles")
			for field := range own {
				known[own.at(field).number("id")] = role{o, strings.TrimSuffix(field, "_role")}
			}
		}
	}
	holders := slices.DeleteFunc(slices.Concat(s.lists[users], s.lists[teams]), func(o *object) bool { return o.leftOut != "" })
	held := make([][]row, len(holders))
	var tasks []task
	for i, holder := range holders {
		tasks = append(tasks, func(ctx context.Context) (err error) {
			held[i], err = s.api.list(ctx, holder.path()+"roles/?order_by=id&")
			return err
		})
	}
	if err := runAll(ctx, tasks); err != nil {
		return err
	}
	for i, holder := range holders {
		for _, r := range held[i] {
			if role, ok := known[r.number("id")]; ok {
				s.grants = append(s.grants, grant{role, holder})
			}
		}
	}
	return s.findNewGrants(ctx)
}

// findNewGrants reports what was granted through AWX's newer role API alone. That one has a copy of each of the other's grants.
func (s *snapshot) findNewGrants(ctx context.Context) error {
	type pair struct{ holder, on *object }
	copies := map[pair]int{}
	for _, g := range s.grants {
		copies[pair{g.holder, g.on}]++
	}
	byContentType := map[string]string{}
	for _, k := range catalog() {
		byContentType[strings.ReplaceAll(singular(k.list), "_", "")] = k.list
	}
	for _, list := range []string{users, teams} {
		assignments, err := s.api.list(ctx, "role_"+singular(list)+"_assignments/?order_by=id&")
		if hasStatus(err, http.StatusNotFound) {
			return nil // Ascender
		} else if err != nil {
			return err
		}
		granted := map[pair][]string{}
		for _, a := range assignments {
			_, contentType, _ := strings.Cut(a.text("content_type"), ".")
			p := pair{s.find(list, a[singular(list)]), s.find(byContentType[contentType], a.at("summary_fields", "content_object")["id"])}
			if p.holder != nil && p.holder.leftOut == "" && s.isExported(p.on) {
				granted[p] = append(granted[p], a.at("summary_fields", "role_definition").text("name"))
			}
		}
		for p, names := range granted {
			if len(names) > copies[p] {
				s.omissions.add("Granted through role definitions, which AWXContent does not declare",
					fmt.Sprintf("%d of the roles %q of %s on %s", len(names)-copies[p], names, p.holder.title(), p.on.title()))
			}
		}
	}
	return nil
}

// roleEntries has one entry for all objects of a type on which the same users and teams have the same role.
func (s *snapshot) roleEntries() []*entry {
	holders := map[role][]*object{}
	for _, g := range s.grants {
		isOwner := g.on.list == credentials && g.name == "admin" && s.find(users, g.on.row["user"]) == g.holder
		if !isOwner && g.on.leftOut == "" && g.holder.leftOut == "" {
			holders[g.role] = append(holders[g.role], g.holder)
		}
	}
	type likeness struct {
		home                *object
		list, role, holders string
	}
	alike := map[likeness][]*object{}
	for r, all := range holders {
		l := likeness{home: s.home(r.on), list: r.on.list, role: r.name}
		for _, holder := range all {
			l.holders += holder.identity() + "\x00"
		}
		alike[l] = append(alike[l], r.on)
	}
	var entries []*entry
	for _, l := range slices.SortedFunc(maps.Keys(alike), func(a, b likeness) int {
		return cmp.Or(cmp.Compare(a.list, b.list), cmp.Compare(a.role, b.role), cmp.Compare(a.holders, b.holders))
	}) {
		sortObjects(alike[l])
		entries = append(entries, s.roleEntry(l.role, holders[role{alike[l][0], l.role}], alike[l]))
	}
	return entries
}

func (s *snapshot) roleEntry(name string, holders, targets []*object) *entry {
	e := &entry{snapshot: s, kind: kindOf(roles), home: s.home(targets[0]), targets: targets, node: mapping()}
	put(e.node, "roles", flow(sequence(yamlnode.String(name))))
	for _, f := range e.kind.fields {
		objects := holders
		if f.API == "resource" {
			objects = targets
		}
		var references []*yaml.Node
		for _, o := range objects {
			if isLink(f) && o.list == f.Ref {
				references = append(references, e.reference(f.Ref, o))
			}
		}
		put(e.node, f.Key, sequenceOrNil(references))
	}
	return e
}
