package diff

import (
	"fmt"
	"strconv"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"github.com/awx-krm/awx-krm/internal/instance"
)

// describeDrain says what becomes of AWX's jobs when task pods stop. It is "" for other pods.
func (c *comparison) describeDrain(p pair) string {
	old, new := c.old.workloads[p.old.ID()], c.new.workloads[p.new.ID()]
	if old == nil || new == nil || new.Role != instance.Task {
		return ""
	}
	// The pods that stop have the old spec. But in an upgrade the migration Job waits in their place, and so do new pods that drain for longer.
	seconds, waitedFor := stopSeconds(old), false
	if changesVersion(old.Instance, new.Instance) {
		seconds, waitedFor = upgradeDrainSeconds(new.Instance), true
	} else if replacesPods(p) && stopSeconds(new) > seconds {
		seconds, waitedFor = stopSeconds(new), true
	}
	oldDatabase, newDatabase := old.Instance.Database(), new.Instance.Database()
	isManaged := oldDatabase != nil && newDatabase != nil
	switch grace := graceSeconds(old); {
	case isManaged && replicas(newDatabase.Object) == 0 && graceSeconds(oldDatabase) < seconds:
		return "running jobs are killed, since the database's pod does not wait for them; commit `replicas: 0` first"
	case isManaged && replacesPods(pair{oldDatabase.Object, newDatabase.Object}) && !newDatabase.AwaitsTaskPods() && !c.outlastsOutage(old):
		return "running jobs may be killed, since the old pods end them after 40 seconds without the database; merge this when none runs"
	case grace < seconds && !waitedFor:
		return fmt.Sprintf("running jobs are killed after %d seconds, since the old pods' `terminationGracePeriodSeconds` cuts the drain short", grace)
	case seconds > 0:
		return fmt.Sprintf("running jobs are drained, for up to %d seconds", seconds)
	case stopSeconds(new) > 0:
		return "running jobs are killed, since the old pods were rendered without a grace period"
	default:
		return "running jobs are killed, since `termination_grace_period_seconds` is 0"
	}
}

// outlastsOutage is false for task pods whose settings leave AWX's own limit in place, as the operator's and 0.2.0's do.
func (c *comparison) outlastsOutage(task *instance.Workload) bool {
	container := task.MainContainer()
	settings := c.old.valueOf(reader{c.old, task.Namespace, &task.Template.Spec, &container}.file(settingsFile))
	return !settings.known || strings.Contains(settings.text, "DISPATCHER_DB_DOWNTIME_TOLERANCE")
}

// stopSeconds is how long a task pod that stops lets running jobs finish.
func stopSeconds(task *instance.Workload) int {
	if hooks := task.MainContainer().Lifecycle; hooks == nil || hooks.PreStop == nil {
		return 0
	}
	if seconds, err := strconv.Atoi(task.Variable(instance.GraceVariable)); err == nil {
		return seconds
	}
	return graceSeconds(task)
}

// upgradeDrainSeconds is how long a new version of AWX lets running jobs finish.
func upgradeDrainSeconds(in *instance.Instance) int {
	seconds, _ := strconv.Atoi(taskOf(in).Variable(instance.DrainVariable)) // without the variable it does not wait
	return seconds
}

// graceSeconds is how long the kubelet lets a pod stop. A patch may have made that shorter than the drain.
func graceSeconds(w *instance.Workload) int {
	return integer(w.Object, corev1.DefaultTerminationGracePeriodSeconds, "spec", "template", "spec", "terminationGracePeriodSeconds")
}
