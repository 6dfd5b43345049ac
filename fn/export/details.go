package export

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"

	"github.com/awx-krm/awx-krm/generators/content/format"
)

// details reads what the lists do not say. Tasks read the rows freely, since what they find is set only once all have ended.
type details struct {
	*snapshot
	tasks []task
	mutex sync.Mutex
	found map[*object]row
}

func (s *snapshot) readDetails(ctx context.Context) error {
	s.api.say("Reading links, surveys, roles and settings")
	d := &details{snapshot: s, found: map[*object]row{}}
	for _, k := range catalog() {
		objects := s.exported(k.list)
		for _, o := range objects {
			d.complete(o)
		}
		for _, f := range k.fields {
			if isLink(f) && k.list != groups && k.list != instances && k.list != instanceGroups {
				d.readLink(f, objects)
			}
		}
	}
	d.tasks = append(d.tasks, d.readMembers, d.readPeers, d.readConstructed, s.readGrants, s.readSettings, s.countOmitted)
	if err := runAll(ctx, d.tasks); err != nil {
		return err
	}
	for o, fields := range d.found {
		maps.Copy(o.row, fields)
	}
	return nil
}

func (d *details) set(o *object, key string, value any) {
	d.mutex.Lock()
	defer d.mutex.Unlock()
	if d.found[o] == nil {
		d.found[o] = row{}
	}
	d.found[o][key] = value
}

// complete brings a row into the words of the format. It runs before the tasks.
func (d *details) complete(o *object) {
	r, summary := o.row, o.row.at("summary_fields")
	if summary["survey"] != nil {
		d.tasks = append(d.tasks, func(ctx context.Context) error {
			survey, err := d.api.get(ctx, o.path()+"survey_spec/")
			d.set(o, "survey_spec", map[string]any(survey))
			return err
		})
	}
	if labels := summary.at("labels"); labels != nil && labels.number("count") == len(labels.list("results")) {
		r["labels"] = idsOf(labels.rows("results"))
	}
	switch o.list {
	case jobTemplates:
		r["credentials"] = idsOf(summary.rows("credentials"))
	case projects:
		if r.text("scm_type") == "" {
			r["scm_type"] = "manual"
		} else {
			delete(r, "local_path")
		}
	case notifications:
		if !slices.ContainsFunc(slices.Collect(maps.Values(r.at("messages"))), func(message any) bool { return message != nil }) {
			delete(r, "messages")
		}
	case credentials:
		if owner := d.ownerOf(o); owner != nil {
			r["user"] = owner.row["id"]
		}
	case instanceGroups:
		var members []any
		for _, hostname := range r.list("policy_instance_list") {
			for _, instance := range d.namesakes[namesake{instances, fmt.Sprint(hostname)}] {
				members = append(members, instance.row["id"])
			}
		}
		r["instances"] = members
	case nodes:
		d.completeNode(o)
	}
}

// owners lists the users who own a credential with no organization.
func (s *snapshot) owners(credential *object) (owners []*object) {
	for _, owner := range credential.row.at("summary_fields").rows("owners") {
		if user := s.find(owner.text("type")+"s", owner["id"]); user != nil && user.list == users && credential.row["organization"] == nil {
			owners = append(owners, user)
		}
	}
	return owners
}

// ownerOf chooses the user for whom a credential with no organization is made anew.
func (s *snapshot) ownerOf(credential *object) *object {
	owners := slices.DeleteFunc(s.owners(credential), func(user *object) bool { return user.leftOut != "" && !isAdmin(user) })
	if len(owners) == 0 {
		return nil
	}
	sortObjects(owners)
	// The admin has a role on all that it has made for others.
	return owners[max(slices.IndexFunc(owners, func(user *object) bool { return !isAdmin(user) }), 0)]
}

func (d *details) completeNode(node *object) {
	edges := node.row.rows("condition_edges")
	for _, edge := range edges {
		if next := d.find(nodes, edge["id"]); next != nil {
			edge["identifier"] = next.ownName()
		}
	}
	slices.SortFunc(edges, func(a, b row) int { return strings.Compare(a.text("identifier"), b.text("identifier")) })
	node.row["condition_nodes"] = edges

	if template := node.row.at("summary_fields", "unified_job_template"); template.text("unified_job_type") == "workflow_approval" {
		delete(node.row, "unified_job_template")
		d.tasks = append(d.tasks, func(ctx context.Context) error {
			approval, err := d.api.get(ctx, fmt.Sprintf("workflow_approval_templates/%d/", template.number("id")))
			d.set(node, "approval", approval)
			return err
		})
	}
}

// readLink first asks which objects have the link at all, since most have none.
func (d *details) readLink(f format.Field, objects []*object) {
	unknown := map[int]*object{}
	for _, o := range objects {
		if o.row[f.API] == nil && o.row.at("related")[f.API] != nil {
			unknown[o.id()] = o
		}
	}
	if len(unknown) == 0 || len(d.lists[f.Ref]) == 0 {
		return
	}
	d.tasks = append(d.tasks, func(ctx context.Context) error {
		linking, err := d.api.list(ctx, objects[0].list+"/?order_by=id&"+f.API+"__isnull=false&")
		if err != nil {
			return err
		}
		var tasks []task
		for _, r := range linking {
			if o := unknown[r.number("id")]; o != nil {
				tasks = append(tasks, func(ctx context.Context) error {
					linked, err := d.api.list(ctx, o.path()+f.API+"/?")
					d.set(o, f.API, idsOf(linked))
					return err
				})
			}
		}
		return runAll(ctx, tasks)
	})
}

// readPeers turns the ids of addresses into those of their nodes.
func (d *details) readPeers(ctx context.Context) error {
	exported := d.exported(instances)
	if len(exported) == 0 {
		return nil
	}
	addresses, err := d.api.list(ctx, "receptor_addresses/?order_by=id&")
	for _, o := range exported {
		var peers []any
		for _, a := range addresses {
			if slices.Contains(o.row.list("peers"), a["id"]) && !slices.Contains(peers, a["instance"]) {
				peers = append(peers, a["instance"])
			}
		}
		d.set(o, "peers", peers)
	}
	return err
}

// readConstructed adds the fields that AWX keeps in a constructed inventory's own source.
func (d *details) readConstructed(ctx context.Context) error {
	if !slices.ContainsFunc(d.exported(inventories), func(o *object) bool { return o.row.text("kind") == "constructed" }) {
		return nil
	}
	rows, err := d.api.list(ctx, "constructed_inventories/?order_by=id&")
	for _, r := range rows {
		if o := d.find(inventories, r["id"]); o != nil {
			for key, value := range r {
				if o.row[key] == nil {
					d.set(o, key, value)
				}
			}
		}
	}
	return err
}

// countOmitted counts what is not read at all.
func (s *snapshot) countOmitted(ctx context.Context) error {
	for _, omitted := range []struct{ reason, list, filter string }{
		{ofSource, hosts, "inventory_sources__isnull=false&" + s.inventoryFilter()},
		{ofSource, groups, "inventory_sources__isnull=false&" + s.inventoryFilter()},
		{undeclarable, "applications", ""},
	} {
		page, err := s.api.get(ctx, omitted.list+"/?"+omitted.filter+"page_size=1")
		if err != nil {
			return err
		}
		s.omissions.addCount(omitted.reason, omitted.list, page.number("count"))
	}
	return nil
}
