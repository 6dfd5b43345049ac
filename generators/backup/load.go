package backup

import (
	"slices"

	"github.com/awx-krm/awx-krm/generators/awx"
	"github.com/awx-krm/awx-krm/generators/awx/spec"
	"github.com/awx-krm/awx-krm/generators/internal/kube"
)

// load completes a Job that replaces the instance's data, as one of the steps that AWX waits for.
func (j *job) load(step, module string, shellScripts ...string) []kube.Object {
	a := j.awx
	// It would wait for ever on a database that is stopped.
	if a.IdleDeployment {
		return nil
	}
	j.config["instance"], j.config["step"] = awx.Describe(a), step
	j.inputs = slices.Concat(databaseMounts(a), []kube.Mount{awx.StateMount(a)}, j.inputs)
	j.addSecret("bundle", a.BundleCACertSecret)
	j.rules = append(j.rules, kube.Allow("pods", nil, "list"))
	j.addScripts("load.sql")
	j.run(module, shellScripts...)

	run := j.build()
	// Time to put the old tables back.
	run.Spec.Template.Spec.TerminationGracePeriodSeconds = new(int64(300))
	run.Spec.PodFailurePolicy = kube.FailOnExitCode(awx.RefusalReported)
	return append(j.support(), run)
}

// databaseMounts lets the pod start without a Secret that someone must create by hand, so that it can say so.
// The kubelet is slow to fill an optional volume, so the others stay required.
func databaseMounts(a *spec.AWX) []kube.Mount {
	mounts := awx.DatabaseMounts(a)
	for _, mount := range mounts {
		volume, secret := mount.Volume.Secret, a.Secrets.Database
		if volume.SecretName != secret.Name {
			secret = a.DatabaseClientCert
		}
		volume.Optional = kube.OrNil(!secret.Generated && secret.Given == nil)
	}
	return mounts
}

// scratch holds a dump on its way in, or the server that verifies one.
func scratch() kube.Mount {
	return kube.EmptyDir("awx-krm-scratch").At(scratchDir)
}
