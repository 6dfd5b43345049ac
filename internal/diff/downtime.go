package diff

import (
	"slices"
)

// addDowntime finds what stops an instance that runs.
func (c *comparison) addDowntime(was, is *instance) {
	if was.task.replicas() == 0 && was.web.replicas() == 0 {
		return
	}
	for _, p := range c.pairs {
		if p.old == nil || p.new == nil || !slices.ContainsFunc([]*object{is.web, is.task, is.database}, func(o *object) bool { return o != nil && o.id == p.new.id }) {
			continue
		}
		if found := c.downtime(p, was, is); found.detail != "" {
			found.Effect, found.Because = Downtime, c.objectCauses(p)
			c.add(p.new, found)
		}
	}
}

func (c *comparison) downtime(p pair, was, is *instance) Change {
	restarts, steps := c.find(Restart, p.new) != nil, newSteps(was, is)
	switch {
	case c.find(Refused, p.new) != nil:
		if is.web != nil && is.web.id == p.new.id && p.differsAt("spec", "selector") {
			return Change{detail: "its Service takes the new selector, which the running pods do not match"}
		}
	case p.old.replicas() > 0 && p.new.replicas() == 0:
		return Change{detail: "no pod runs until the number of replicas is raised again"}
	case !restarts:
	case p.new.is("StatefulSet"):
		return Change{detail: "AWX has no database until its one pod has restarted"}
	case len(steps) > 0:
		return Change{detail: "AWX stops until " + describeStep(steps[len(steps)-1]) + " is done" + c.unforcedRestore(is)}
	case len(is.description.Steps) > 0:
		return Change{
			detail: "all pods stop before new ones start, while " + describeStep(is.description.Steps[0]) + " is in the input",
			steps:  []string{"Remove it if it is done."},
		}
	case p.new.text("spec", "strategy", "type") == "Recreate":
		return Change{detail: "all pods stop before new ones start, since the strategy is `Recreate`"}
	}
	return Change{}
}

func (c *comparison) unforcedRestore(is *instance) string {
	for _, job := range is.objects("Job") {
		if load := c.new.dataLoad(job); load.isRestore() && !load.Force && !load.SkipData {
			return "; without `force_drop_db` it refuses a database that holds data, and AWX stays down"
		}
	}
	return ""
}
