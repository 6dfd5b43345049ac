package diff

import (
	"slices"

	"github.com/awx-krm/awx-krm/internal/instance"
	"github.com/awx-krm/awx-krm/internal/object"
)

// addStepDowntime finds the restores and database moves that stop an instance.
func (c *comparison) addStepDowntime(was, is *instance.Instance) {
	for _, job := range is.Workloads {
		step := job.Step()
		if !slices.Contains(newSteps(was, is), step) || slices.Contains(was.CompletedSteps(), step) || refusesData(job) {
			continue
		}
		found := Change{Effect: Downtime, detail: "once its running jobs have ended, AWX stops until " + describeStep(step) + " is done", Because: []string{"steps"}}
		if job.Role == instance.Restore {
			found.detail = "once the backup is loaded and its running jobs have ended, AWX restarts for " + describeStep(step)
		}
		for _, w := range runningApps(is) {
			c.add(w.Object, found)
		}
	}
}

// runningApps lists the Deployments of web and task that have replicas.
func runningApps(in *instance.Instance) []*instance.Workload {
	return slices.DeleteFunc(slices.Concat(in.All(instance.Web), in.All(instance.Task)), func(w *instance.Workload) bool { return replicas(w.Object) == 0 })
}

// addRolloutDowntime finds the changes to web, task and the database that leave no pod to serve.
func (c *comparison) addRolloutDowntime(is *instance.Instance) {
	for _, w := range []*instance.Workload{is.First(instance.Web), is.First(instance.Task), is.Database()} {
		if w == nil {
			continue
		}
		if p, changes := c.changed(w.ID()); changes {
			if detail := c.describeDowntime(p, w); detail != "" {
				c.add(p.new, Change{Effect: Downtime, detail: detail, Because: c.objectCauses(p)})
			}
		}
	}
}

func (c *comparison) describeDowntime(p pair, w *instance.Workload) string {
	switch {
	case c.find(Refused, p.new) != nil:
		if w.Role == instance.Web && p.differsAt("spec", "selector") {
			return "its Service takes the new selector, which the running pods do not match"
		}
	case replicas(p.old) > 0 && replicas(p.new) == 0:
		return "no pod runs until the number of replicas is raised again"
	case c.find(Restart, p.new) == nil:
	case w.AwaitsTaskPods() && stopSeconds(taskOf(w.Instance)) > 0:
		return "no job starts until the running ones have ended, and then AWX has no database until its one pod has restarted"
	case p.new.Is(object.StatefulSet):
		return "AWX has no database until its one pod has restarted"
	case p.new.Text("spec", "strategy", "type") == "Recreate":
		return "all pods stop before new ones start, since the strategy is `Recreate`"
	}
	return ""
}
