package harness

import (
	"slices"
	"strings"
)

// Reconcile applies the manifests, and prunes the Jobs that they no longer have, as Argo CD and Flux do.
func (ns *Namespace) Reconcile(manifests string) {
	ns.t.Helper()
	ns.Apply(manifests)
	objects := Objects(ns.t, manifests)
	for name := range strings.FieldsSeq(ns.Field("jobs", "{.items[*].metadata.name}")) {
		if !slices.ContainsFunc(objects, func(o Object) bool { return o.Kind == "Job" && o.Name == name }) {
			ns.Kubectl("delete", "job", name, "--ignore-not-found")
		}
	}
}

// Converge renders and reconciles the documents, waits until all is healthy, and returns the manifests.
func (ns *Namespace) Converge(documents ...string) string {
	ns.t.Helper()
	manifests := ns.Render(documents...)
	ns.Reconcile(manifests)
	ns.Healthy(manifests)
	return manifests
}

// Revisions maps each Deployment and StatefulSet to a value that changes when it rolls.
func (ns *Namespace) Revisions() map[string]string {
	ns.t.Helper()
	const template = `{range .items[*]}{.metadata.name}={.metadata.annotations.deployment\.kubernetes\.io/revision}{.status.updateRevision} {end}`
	revisions := map[string]string{}
	for pair := range strings.FieldsSeq(ns.Field("deployments,statefulsets", template)) {
		name, revision, _ := strings.Cut(pair, "=")
		revisions[name] = revision
	}
	return revisions
}

// Migration selects the pods of an AWX's migration Jobs.
func Migration(awx string) string { return "app.kubernetes.io/name=" + awx + "-migration" }

// Twin returns a Job under another name, to run beside it.
func (job Object) Twin() Object {
	name := job.Name + "-twin"
	job.Name, job.YAML = name, strings.ReplaceAll(job.YAML, job.Name, name)
	return job
}
