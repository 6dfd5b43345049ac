package backup

import (
	"slices"

	"github.com/awx-krm/awx-krm/generators/awx"
	"github.com/awx-krm/awx-krm/generators/internal/kube"
)

// load completes a Job that replaces the instance's data, as one of the steps that AWX waits for.
func (j *job) load(step, script string, shellScripts ...string) []kube.Object {
	a := j.awx
	// It would wait for ever on a database that is stopped.
	if a.IdleDeployment {
		return nil
	}
	j.config["instance"], j.config["step"] = awx.Describe(a), step
	j.inputs = slices.Concat(awx.DatabaseMounts(a), j.inputs)
	j.addSecret("bundle", a.BundleCACertSecret)
	j.rules = append(j.rules, kube.Allow("pods", nil, "list"))
	j.addScripts("loading.py", "fence.py", "load.sql")
	j.run(script, shellScripts...)

	run := j.build()
	// Time to put the old tables back.
	run.Spec.Template.Spec.TerminationGracePeriodSeconds = new(int64(300))
	run.Spec.PodFailurePolicy = kube.FailOnExitCode(awx.RefusalReported)
	return append(j.support(), run)
}

// scratch holds a dump on its way in.
func scratch() kube.Mount {
	return kube.EmptyDir("awx-krm-scratch").At(scratchDir)
}
