package generators

import (
	"cmp"
	"reflect"
	"slices"
	"strings"

	"github.com/awx-krm/awx-krm/generators/awx"
	"github.com/awx-krm/awx-krm/generators/awx/spec"
	"github.com/awx-krm/awx-krm/generators/backup"
	"github.com/awx-krm/awx-krm/generators/content"
	"github.com/awx-krm/awx-krm/generators/edge"
	"github.com/awx-krm/awx-krm/generators/federation"
	"github.com/awx-krm/awx-krm/generators/internal/decode"
	"github.com/awx-krm/awx-krm/generators/internal/input"
	"github.com/awx-krm/awx-krm/generators/internal/kube"
	"github.com/awx-krm/awx-krm/generators/internal/patch"
	"github.com/awx-krm/awx-krm/generators/internal/reference"
	"github.com/awx-krm/awx-krm/generators/mesh"
	"github.com/awx-krm/awx-krm/internal/instance"
	"github.com/awx-krm/awx-krm/internal/object"
	"github.com/awx-krm/awx-krm/internal/operatorapi"
)

const (
	operatorBeta  = operatorapi.AWXGroup + "/v1beta1"
	operatorAlpha = operatorapi.AWXGroup + "/v1alpha1"
	ownAlpha      = "awx-krm.dev/v1alpha1"
)

// kinds are loaded in this order, so each finds the AWX that it refers to. A new kind needs a line here, and
// `make golden` for its reference page. instance.Role says how to label its workloads, so that commands find them.
var kinds = withTwins(
	newKind[spec.Spec](operatorBeta, instance.KindAWX, awx.Load, buildAWX),
	newKind[mesh.Spec](operatorAlpha, instance.KindMeshIngress, mesh.Load, mesh.Build),
	newKind[backup.Spec](operatorBeta, instance.KindBackup, backup.Load, backup.Build),
	newKind[backup.RestoreSpec](operatorBeta, instance.KindRestore, backup.LoadRestore, backup.BuildRestore),
	newJointKind[content.Spec](ownAlpha, instance.KindContent, content.Load, content.Build),
	newKind[edge.Spec](ownAlpha, "EdgeIngress", edge.Load, edge.Build),
	newKind[federation.Spec](ownAlpha, "ClusterFederation", federation.Load, federation.Build),
	kind{ownAlpha, "Renderer", reflect.TypeFor[renderer](), loadRenderer},
)

func buildAWX(a *spec.AWX) []kube.Object {
	return append(awx.Build(a), backup.BuildMoves(a)...)
}

// renderer is the function config that a kustomization or a Kptfile names. It has no fields and gives no objects.
type renderer struct{}

func loadRenderer(objects []*input.Object, _ spec.Instances) []builder {
	for _, o := range objects {
		decode.Resource[renderer](o)
	}
	return make([]builder, len(objects))
}

// kind is a kind that awx-krm renders.
type kind struct {
	apiVersion, name string
	spec             reflect.Type
	// load decodes and validates the resources, and returns the builder of each, or nil if there is nothing to build.
	// Builders run after all loading, because an AWXMeshIngress or an AWXRestore changes its AWX.
	load func([]*input.Object, spec.Instances) []builder
}

type builder func() []kube.Object

// finished is a pointer to the finished spec of a kind that gives objects.
type finished interface {
	comparable
	PatchList() []patch.Patch
}

// patchReader is a finished spec with an object that depends on what the patches made of the others.
type patchReader interface {
	AfterPatches(objects []kube.Object)
}

// member is a finished spec whose objects are shared, so that the patches of several resources apply to them.
type member[T any] interface {
	// Patchers is empty for a resource that gives no objects itself.
	Patchers() []T
}

// newKind describes a kind whose fields are those of Spec. Its load returns nil if there is nothing to build.
func newKind[Spec any, T finished](apiVersion, name string, load func(*input.Object, spec.Instances) T, build func(T) []kube.Object) kind {
	return newJointKind[Spec](apiVersion, name, func(objects []*input.Object, instances spec.Instances) (loaded []T) {
		for _, o := range objects {
			loaded = append(loaded, load(o, instances))
		}
		return loaded
	}, build)
}

// newJointKind is newKind for resources that refer to each other, and so are loaded together.
// A builder applies the resource's patches too, so that every later step sees their result.
func newJointKind[Spec any, T finished](apiVersion, name string, load func([]*input.Object, spec.Instances) []T, build func(T) []kube.Object) kind {
	return kind{apiVersion, name, reflect.TypeFor[Spec](), func(objects []*input.Object, instances spec.Instances) []builder {
		var none T
		builders, patches := make([]builder, len(objects)), map[T]*patch.Set{}
		for i, loaded := range load(objects, instances) {
			if loaded == none {
				continue
			}
			patches[loaded] = loadPatches(objects[i], instances, loaded.PatchList())
			builders[i] = func() []kube.Object {
				built, patchers := build(loaded), []T{loaded}
				if shared, ok := any(loaded).(member[T]); ok {
					patchers = shared.Patchers()
				}
				for _, patcher := range patchers {
					built = patches[patcher].Apply(built)
				}
				if reader, ok := any(loaded).(patchReader); ok {
					reader.AfterPatches(built)
				}
				return built
			}
		}
		return builders
	}}
}

func loadPatches(o *input.Object, instances spec.Instances, patches []patch.Patch) *patch.Set {
	var facts patch.Instance
	if a := cmp.Or(instances[o], instances.Find(o, o.Written("spec", "deployment_name"))); a != nil {
		facts = patch.Instance{Restricted: a.Restricted(), Idle: a.IdleDeployment}
	}
	return patch.Load(o, patches, facts)
}

// withTwins adds the names that the operator's kinds have in Ascender's API group.
func withTwins(kinds ...kind) []kind {
	for _, k := range kinds {
		if apiVersion, name, ok := operatorapi.Twin(k.apiVersion, k.name); ok {
			kinds = append(kinds, kind{apiVersion, name, k.spec, k.load})
		}
	}
	return kinds
}

// RendersGroup says whether the objects of an API group are resources that awx-krm renders.
func RendersGroup(group string) bool {
	return slices.ContainsFunc(kinds, func(k kind) bool { return strings.HasPrefix(k.apiVersion, group+"/") })
}

// IsResource says whether the item is in such a group.
func IsResource(item Item) bool { return RendersGroup(object.RefOf(item.Node).Group()) }

// Manual describes every kind that Render takes.
func Manual() reference.Manual {
	described := make([]reference.Kind, len(kinds))
	for i, k := range kinds {
		described[i] = reference.Kind{APIVersion: k.apiVersion, Name: k.name, Spec: k.spec}
	}
	return reference.New(described)
}
