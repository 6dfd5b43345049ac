package backup

import (
	"slices"

	"github.com/awx-krm/awx-krm/generators/awx"
	"github.com/awx-krm/awx-krm/generators/awx/spec"
	"github.com/awx-krm/awx-krm/generators/internal/kube"
	"github.com/awx-krm/awx-krm/internal/instance"
	"github.com/awx-krm/awx-krm/scripts"
)

// buildDataLoad builds a Job that replaces the instance's data, with its RBAC and scripts.
func (j *job) buildDataLoad(config any, module string, shellScripts ...string) []kube.Object {
	a := j.awx
	// idle_deployment stops the database, so the Job would wait for ever.
	if a.IdleDeployment {
		return nil
	}
	j.inputs = slices.Concat(databaseMounts(a), []kube.Mount{awx.StateMount(a)}, j.inputs)
	j.addSecret("bundle", a.BundleCACertSecret)
	j.rules = append(j.rules, awx.FenceRules(a)...)
	j.addScripts("load.sql")
	if a.GrowsVolume() {
		j.addScripts(scripts.Python(instance.VolumeModule)...)
	}
	j.addStages(config, module, shellScripts...)
	if a.GrowsVolume() {
		j.awaitVolume()
	}

	run := j.build()
	// A pod that is stopped needs this time to put the old tables back.
	run.Spec.Template.Spec.TerminationGracePeriodSeconds = new(int64(300))
	return append(j.rbacAndConfigMap(), run)
}

// awaitVolume holds the Job back until the database's volume has its size. A new one starts with that of the claim template.
func (j *job) awaitVolume() {
	c := j.python(instance.VolumeModule, "await-volume")
	c.Env = append(c.Env, awx.VolumeEnv(j.awx)...)
	j.pod.Init = slices.Insert(j.pod.Init, 0, c)
	j.rules = append(j.rules, kube.Allow("persistentvolumeclaims", []string{j.awx.PostgresClaim()}, "get"))
}

// skipChecks is never nil, which JSON would spell null.
func skipChecks(a *spec.AWX) []string {
	return append([]string{}, a.SkipChecks...)
}

// databaseMounts makes a Secret optional if it is neither generated nor in the input, so that the pod can start
// and log that it is missing. The others stay required, because the kubelet is slow to fill an optional volume.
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

// scratchMount holds a dump until it is loaded, or the data of the temporary server that verifies a backup.
func scratchMount() kube.Mount {
	return kube.EmptyDir("awx-krm-scratch").At(scratchDir)
}
