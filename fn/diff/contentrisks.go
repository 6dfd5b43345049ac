package diff

import (
	"maps"
	"slices"

	"github.com/awx-krm/awx-krm/internal/content"
)

// lostWith says what a deletion loses that Git cannot bring back. Other types lose only their ids, and their jobs stay.
var lostWith = map[string]string{
	"organizations": "with its roles, once none of its inventories and credentials is left",
	"inventories":   "with the hosts' facts, which Git cannot bring back",
	"credentials":   "with the stored secrets, of which AWX may have the only copy",
}

const keepContent = "If you mean to rename, keep the old `name` and add `new_name`. If you mean to delete, take a backup first."

// contentFindings are the risks of a change to content, and what else follows from it.
func contentFindings(changes []ContentChange, old, new declared) (found []Change) {
	deleted, putOff, reinstalled := map[string][]string{}, map[string][]string{}, []string(nil)
	for _, change := range changes {
		switch {
		case change.Effect == Delete:
			deleted[change.Type] = append(deleted[change.Type], change.Name)
		case change.isPutOff && change.Type != "organizations": // which goes only once it is empty
			putOff[change.Type] = append(putOff[change.Type], change.Name)
		case change.Type == "instances" && slices.ContainsFunc(change.Fields, func(field string) bool { return isOneOf(field, "peers|listener_port") }):
			reinstalled = append(reinstalled, change.Name)
		}
	}
	for _, typ := range slices.Sorted(maps.Keys(lostWith)) {
		if names := deleted[typ]; names != nil {
			found = append(found, risk("it deletes the "+listOf(typ, names)+", "+lostWith[typ], "", keepContent))
		}
		// Neither side of the commit that deletes them has them, so this is the only chance to say it.
		if names := putOff[typ]; names != nil {
			found = append(found, risk("a later commit can prune the "+listOf(typ, names)+" unannounced, "+lostWith[typ], "",
				"To keep one, move it to an AWXContent without `prune`. If you mean to delete, take a backup first."))
		}
	}
	if hosts := deleted["hosts"]; hosts != nil && deleted["inventories"] == nil {
		found = append(found, factsRisk(hosts, slices.Concat(old.Items, new.Items)))
	}
	for _, name := range slices.Sorted(maps.Keys(new.Resources)) {
		if was, existed := old.Resources[name]; existed && !was.Prune && new.Resources[name].Prune {
			found = append(found, risk("`prune` is turned on for "+code(name)+", so all that has left it earlier is deleted, which may be inventories and credentials", "",
				"The log of the last content run lists what has left. Put back what you need, or take a backup first."))
		}
	}
	if reinstalled != nil {
		found = append(found, attention("the peers or the port of the "+listOf("instances", reinstalled)+" change, and an install bundle has those written in", "", newBundles))
	}
	return found
}

// factsRisk is for deleted hosts. They have facts only if a template stores them, and not every template need be in the input.
func factsRisk(hosts []string, items []content.Item) Change {
	if i := slices.IndexFunc(items, func(item content.Item) bool { return item.Fields["use_fact_cache"] == true }); i >= 0 {
		return risk("it deletes the "+listOf("hosts", hosts)+", with any facts that "+code(items[i].Name)+" has stored", "", keepContent)
	}
	return cannotTell("facts are lost with the "+listOf("hosts", hosts), "a template that is not in the input may have `use_fact_cache`", "", keepContent)
}
