package adopt

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/awx-krm/awx-krm/internal/instance"
	"github.com/awx-krm/awx-krm/internal/object"
	"github.com/awx-krm/awx-krm/internal/operatorapi"
)

// replacedKinds are replaced whole. A merge would keep the operator's volume sources,
// probes and init containers beside the rendered ones, whatever tool does it.
var replacedKinds = []string{object.Deployment, object.StatefulSet, object.CronJob}

// newAccess comes before the dry run, because the API server looks it up:
// a RoleBinding's Role, and the router's right to read a Route's certificate.
func (a *adoption) newAccess() objects {
	return a.rendered.ofKind("Role.rbac.authorization.k8s.io", "RoleBinding.rbac.authorization.k8s.io").without(a.live)
}

// replacement keeps a count that an autoscaler manages, which replacing would reset to 1.
func (a *adoption) replacement(rendered *object.Object) object.Fields {
	o := rendered.Fields()
	if replicas := a.live.counterpart(rendered).Get("spec", "replicas"); replicas != nil && o.Get("spec", "replicas") == nil {
		o.At("spec")["replicas"] = replicas
	}
	return o
}

// restorable is a live object without what the cluster added. Above all it has no
// owner of the operator's: were that gone, the object would be deleted at once.
func restorable(live *object.Object) object.Fields {
	o := live.Fields()
	if owners := otherOwners(live); owners != nil {
		o.At("metadata")["ownerReferences"] = owners
	} else {
		delete(o.At("metadata"), "ownerReferences")
	}
	delete(o, "status")
	delete(o.At("metadata", "annotations"), "deployment.kubernetes.io/revision")
	for _, field := range []string{"uid", "resourceVersion", "generation", "creationTimestamp", "managedFields", "selfLink"} {
		delete(o.At("metadata"), field)
	}
	return o
}

func isOperators(apiVersionOrFinalizer string) bool {
	group, _, _ := strings.Cut(apiVersionOrFinalizer, "/")
	return operatorapi.IsGroup(group)
}

func ownersOf(o *object.Object) []object.Fields { return o.List("metadata", "ownerReferences") }

// otherOwners are the owner references that are not the operator's. It is nil if there are none.
func otherOwners(o *object.Object) (owners []any) {
	for _, owner := range ownersOf(o) {
		if !isOperators(owner.Text("apiVersion")) {
			owners = append(owners, map[string]any(owner))
		}
	}
	return owners
}

func isOwned(o *object.Object) bool { return len(otherOwners(o)) < len(ownersOf(o)) }

// operatorsObjects are what the operator made for its resources.
func (a *adoption) operatorsObjects() objects {
	return a.live.where(func(o *object.Object) bool { return isOwned(o) && !isOperators(o.APIVersion) })
}

// metadataPatches maps a merge patch to the objects that get it.
type metadataPatches map[string][]string

func (p metadataPatches) add(o *object.Object, metadata object.Fields) {
	patch := compact(object.Fields{"metadata": metadata})
	p[patch] = append(p[patch], idOf(o))
}

// releases are the patches that strip the operator's owner references and finalizers, and nobody else's.
func (a *adoption) releases() metadataPatches {
	patches := metadataPatches{}
	for _, o := range a.live {
		if isOwned(o) {
			patches.add(o, object.Fields{"ownerReferences": otherOwners(o)})
		}
		finalizers, _ := o.Get("metadata", "finalizers").([]any)
		others := slices.DeleteFunc(slices.Clone(finalizers), func(finalizer any) bool { return isOperators(fmt.Sprint(finalizer)) })
		if len(others) < len(finalizers) {
			patches.add(o, object.Fields{"finalizers": others})
		}
	}
	return patches
}

// managerResets clear the operator's entries in managedFields, which would keep a later server-side
// apply from removing it. One token entry stays: with none, the next apply would give
// every field to a manager of the API server's own.
func (a *adoption) managerResets() metadataPatches {
	patches := metadataPatches{}
	for _, o := range a.rendered.where(a.live.has) {
		patches.add(o, object.Fields{"managedFields": []object.Fields{{
			"manager": "awx-krm-adopt", "operation": "Update", "apiVersion": o.APIVersion,
			"fieldsType": "FieldsV1", "fieldsV1": object.Fields{"f:metadata": object.Fields{"f:labels": object.Fields{}}},
		}}})
	}
	return patches
}

// steps is what the templates of the scripts and the report draw on.
type steps struct {
	Options
	Namespace string
	Instances []instanceSteps
	Deployers []string

	Needed, Jobs, Workloads, Disposable []string
	Releases, ManagerResets             metadataPatches
	NewAccess                           bool
	// Certificates are the Routes for which the router is to read a Secret.
	Certificates objects

	HelmReleases []helmRelease
	// RenderedByHelm is what both a release and the kustomization hold.
	RenderedByHelm []string

	Notes         map[string][]string
	LeftOut       []string
	Patched       bool
	Changes       []change
	Created, Left objects

	Successors []successorSteps
	// OldResources and Obsolete go once the successors have proved themselves. OldData stays.
	OldResources, Obsolete, OldData []string
	HasHopNodes                     bool
}

// instanceSteps has what the scripts check of an AWX before they change anything.
type instanceSteps struct {
	// Kind is spelt as kubectl takes it.
	Kind, Name, UID, Image, Major string
	Generation                    int64
	// FinishedRestores has the names of those that the operator has run, between spaces.
	FinishedRestores string
}

func (a *adoption) instanceOf(r *resource) instanceSteps {
	_, major := a.managedServer(r)
	if r.database == nil {
		major = ""
	}
	generation, _ := r.live.Get("metadata", "generation").(int64)
	return instanceSteps{
		Kind: strings.ToLower(r.live.GroupKind()), Name: r.live.Name, UID: uidOf(r.live), Generation: generation,
		Image: a.runningImage(r.live), Major: major, FinishedRestores: strings.Join(a.finishedRestores(r.live), " "),
	}
}

// File is the path of one of the hand-over's files, for the shell.
func (s steps) File(name string) string {
	return quote(filepath.ToSlash(filepath.Join(s.Dir, handOverDir, name)))
}

// Kubectl starts a command in the namespace.
func (s steps) Kubectl() string { return "kubectl -n " + quote(s.Namespace) }

// ByFlux says whether a HelmRelease is behind any release.
func (s steps) ByFlux() bool {
	return slices.ContainsFunc(s.HelmReleases, func(r helmRelease) bool { return r.FluxName != "" })
}

func (a *adoption) steps() steps {
	needed, created := a.needed(), a.rendered.without(a.live)
	s := steps{
		Options: a.Options, Namespace: a.namespace, Deployers: a.deployers(),
		Needed:         append(needed.ids(), a.handMadeVolumes(needed)...),
		Jobs:           a.rendered.ofKind(object.Job).ids(),
		Workloads:      append(a.rendered.ofKind(object.Deployment).ids(), a.rendered.ofKind(object.StatefulSet).ids()...),
		NewAccess:      len(a.newAccess()) > 0,
		Disposable:     created.except(object.Claim).ids(),
		Releases:       a.releases(),
		ManagerResets:  a.managerResets(),
		HelmReleases:   a.helmReleases(),
		RenderedByHelm: a.live.where(a.rendered.has).where(isManagedByHelm).ids(),
		Notes:          map[string][]string{},
		LeftOut:        a.leftOut,
		Patched:        len(a.patches) > 0,
		Changes:        a.changes(),
		Created:        created,
		Certificates:   a.rendered.where(hasCertificateSecret),
		Left:           a.operatorsObjects().without(a.rendered).without(needed),
	}
	for _, r := range a.resources {
		if r.notes != nil {
			s.Notes[title(r.live)] = r.notes
		}
		if isKind(r.live, kindAWX) {
			s.Instances = append(s.Instances, a.instanceOf(r))
			s.Disposable = append(s.Disposable, id(object.ConfigMap, instance.StateName(r.name)))
		}
	}
	if len(a.successors) > 0 {
		a.addSuccessorSteps(&s)
	}
	return s
}
