package items

import (
	"cmp"
	"slices"
	"strconv"

	"github.com/awx-krm/awx-krm/internal/content"
	"github.com/awx-krm/awx-krm/internal/diag"
)

// constructedKeys are the fields that a constructed inventory passes on to the source that AWX makes for it.
var constructedKeys = []string{"source_vars", "limit", "update_cache_timeout", "verbosity"}

func checkInventory(c *catalog, o *object) {
	kind := o.text("kind")
	switch {
	case o.at("kind").failed():
		return
	case kind == "federated" && c.isAWX():
		o.at("kind").errorf("is federated, which only Ascender has; use constructed")
	case kind == "smart" && !o.isSet("host_filter") && !o.has("copy_from"):
		o.at("host_filter").errorf("is required with kind: smart; add it")
	}
	if kind != "constructed" {
		o.ignore("since it is for kind: constructed; add that, or remove this", constructedKeys...)
	}
	if kind != "constructed" && kind != "federated" {
		o.ignore("since it is for kind: constructed or federated; add that, or remove this", "input_inventories")
	}
	for _, r := range o.references("input_inventories") {
		if r.target != nil && r.target.text("kind") == "constructed" {
			r.errorf("%s is constructed, so it cannot be an input; list its own inputs", title(r.Ref))
		}
	}
}

// checkHoldsHosts refuses what only a plain inventory can have.
func checkHoldsHosts(o *object) {
	if inventory := o.target("inventory"); inventory != nil && inventory.isSet("kind") {
		o.at("inventory").errorf("%s is %s, so it can have no %s of its own; name a plain inventory", title(inventory.Ref), inventory.text("kind"), noun(o.Type))
	}
}

func checkInventorySource(c *catalog, o *object) {
	if inventory := o.target("inventory"); inventory != nil && inventory.text("kind") == "constructed" {
		mergeSource(o, inventory)
		return
	}
	checkHoldsHosts(o)
	checkBranch(o, "source_project")
	switch source := o.text("source"); {
	case source == "controller" && c.isAscender():
		o.values["source"] = "ascender"
	case source == "ascender" && c.isAWX():
		o.values["source"] = "controller"
	case source == "" && o.isSet("source_project"):
		o.values["source"] = "scm"
	case source == "scm" && !o.isSet("source_project"):
		o.at("source_project").errorf("is required with source: scm; add it")
	case c.isAscender() && slices.Contains([]string{"openshift_virtualization", "insights", "rhv"}, source):
		o.at("source").errorf("is %s, which Ascender lacks; use source: scm, with the plugin's file in a project", source)
	}
	if o.isSet("source") && o.text("source") != "scm" {
		o.refuse("is only for source: scm; remove it", "source_project", "source_path", "scm_branch")
	}
}

// mergeSource takes the entry with which the roles configure a constructed inventory.
func mergeSource(source, inventory *object) {
	source.merged, source.values["source"] = true, cmp.Or(source.text("source"), "constructed")
	for _, key := range constructedKeys {
		if !source.has(key) {
			continue
		}
		if inventory.has(key) || inventory.Resource != source.Resource {
			source.at(key).errorf("belongs to %s; set it only in %s", title(inventory.Ref), inventory.place)
		}
		inventory.values[key] = source.values[key]
	}
	if source.text("source") != "constructed" {
		source.at("source").warnf(diag.UnusedField, "has no effect, since %s has only the source that AWX makes; remove it", title(inventory.Ref))
	}
}

func checkHost(_ *catalog, o *object) {
	checkHoldsHosts(o)
	if _, port, ok := hostAndPort(o); ok {
		if number, err := strconv.Atoi(port); err != nil || number < 1 || number > 65535 {
			o.at("name").errorf("has a colon, so AWX takes %q for a port; write one from 1 to 65535, or remove it", port)
		}
	}
}

func checkGroup(c *catalog, o *object) {
	checkHoldsHosts(o)
	if o.Name == "all" || o.Name == "_meta" {
		o.at("name").errorf("is reserved by Ansible; choose another, and put the variables of all hosts on the inventory")
	}
	for _, host := range c.matching(content.Ref{Type: hosts, Name: o.Name, Of: o.Of}) {
		if host.State != content.Absent && host.FormerName != o.Name {
			o.at("name").errorf("is also that of a host of this inventory, in %s; rename one", host.place)
		}
	}
	for _, key := range []string{"children", "hosts"} {
		if o.isSet("preserve_existing_"+key) && o.has(key) {
			o.AddsOnly = append(o.AddsOnly, key)
		}
	}
}
