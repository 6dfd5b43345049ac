package export

import (
	"context"
	"fmt"
)

// readMembers reads the hosts and children of all groups of an inventory in one request, from the form in which Ansible gets it.
func (d *details) readMembers(ctx context.Context) error {
	byName := map[*object]map[string]*object{}
	for _, list := range []string{groups, hosts} {
		for _, o := range d.exported(list) {
			if byName[o.within[0]] == nil {
				byName[o.within[0]] = map[string]*object{}
			}
			byName[o.within[0]][list+"/"+o.ownName()] = o
		}
	}
	hasSource := map[*object]bool{}
	for _, source := range d.lists[sources] {
		hasSource[source.within[0]] = true
	}
	var tasks []task
	for inventory, own := range byName {
		tasks = append(tasks, func(ctx context.Context) error {
			script, err := d.api.get(ctx, inventory.path()+"script/?all=1")
			for name := range script {
				if name != "all" {
					d.setMembers(inventory, name, script.at(name), own, hasSource[inventory])
				}
			}
			return err
		})
	}
	return runAll(ctx, tasks)
}

// setMembers keeps the memberships whose two ends are both the inventory's own, and not a source's.
func (d *details) setMembers(inventory *object, name string, members row, own map[string]*object, hasSource bool) {
	group, mixed := own[groups+"/"+name], 0
	for link, list := range map[string]string{"hosts": hosts, "children": groups} {
		var ids []any
		for _, memberName := range members.list(link) {
			member := own[fmt.Sprint(list, "/", memberName)]
			if (member == nil) != (group == nil) {
				mixed++
			} else if member != nil {
				ids = append(ids, member.row["id"])
			}
		}
		if len(ids) > 0 {
			d.set(group, link, ids)
			d.set(group, "preserve_existing_"+link, hasSource)
		}
	}
	d.omissions.addCount("Memberships that join what a source made with what it did not", fmt.Sprintf("group %q of %s", name, inventory.title()), mixed)
}
