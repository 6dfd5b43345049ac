// Package content renders AWXContent: what is inside an AWX.
//
// Package format has its fields, varfiles reads its files, items checks and translates both, and job builds the objects.
package content

import (
	"slices"
	"strings"

	"github.com/awx-krm/awx-krm/generators/awx/spec"
	"github.com/awx-krm/awx-krm/generators/content/format"
	"github.com/awx-krm/awx-krm/generators/content/items"
	"github.com/awx-krm/awx-krm/generators/content/job"
	"github.com/awx-krm/awx-krm/generators/content/varfiles"
	"github.com/awx-krm/awx-krm/generators/internal/decode"
	"github.com/awx-krm/awx-krm/generators/internal/input"
	"github.com/awx-krm/awx-krm/generators/internal/kube"
	"github.com/awx-krm/awx-krm/generators/internal/patch"
	"github.com/awx-krm/awx-krm/internal/content"
	"github.com/awx-krm/awx-krm/internal/instance"
)

// Spec is the organizations, credentials, projects, inventories, templates and settings inside an AWX.
type Spec struct {
	// The name of the AWX, which must be in the same input and namespace.
	DeploymentName string `json:"deployment_name" required:"true" format:"name"`
	// Deletes an object that this resource once declared, and no longer does. Other objects are never deleted.
	Prune bool `json:"prune"`
	// A cron schedule on which changes by hand are undone, and changed Secrets are read. Without it, content is applied when it changes.
	Schedule string `json:"schedule" format:"schedule"`

	varfiles.Files
	format.Content
	patch.Patching
}

// Resource is an AWXContent that has been decoded, validated and translated.
type Resource struct {
	decode.Meta
	Spec
	AWX   *spec.AWX
	Items []content.Item
	// All has every AWXContent of that AWX, in the order of their names.
	All []*Resource
	// FluxVariables are the references for Flux to fill in.
	FluxVariables content.Variables

	source items.Source
}

// Load loads all AWXContents together, since those of one AWX refer to each other. It gives nil for one that has no AWX.
func Load(objects []*input.Object, instances spec.Instances) []*Resource {
	resources, byAWX := make([]*Resource, len(objects)), map[*spec.AWX][]*Resource{}
	variables := fluxVariables(objects)
	for i, o := range objects {
		r := &Resource{FluxVariables: variables[o.Namespace]}
		r.Meta, r.Spec = decode.Resource[Spec](o)
		r.source = items.Source{Resource: o, Files: varfiles.Load(o, r.Files, items.RoleOf, r.FluxVariables)}
		if r.AWX = instances.Require(o, "spec.deployment_name", r.DeploymentName); r.AWX != nil {
			resources[i], byAWX[r.AWX] = r, append(byAWX[r.AWX], r)
		} else {
			items.CheckAlone(r.source)
		}
	}
	for _, r := range resources {
		if r != nil && r.All == nil {
			loadTogether(byAWX[r.AWX])
		}
	}
	return resources
}

// fluxVariables gives those of each namespace, since one resource may refer to what another declares.
func fluxVariables(objects []*input.Object) map[string]content.Variables {
	byNamespace := map[string]content.Variables{}
	for _, o := range objects {
		if byNamespace[o.Namespace] == nil {
			byNamespace[o.Namespace] = content.Variables{}
		}
		byNamespace[o.Namespace].Collect(o.Lookup("spec"))
	}
	return byNamespace
}

func loadTogether(all []*Resource) {
	slices.SortStableFunc(all, func(a, b *Resource) int { return strings.Compare(a.Name, b.Name) })
	sources := make([]items.Source, len(all))
	for i, r := range all {
		sources[i] = r.source
	}
	byResource := items.Load(all[0].AWX, sources)
	for _, r := range all {
		r.All, r.Items = all, byResource[r.Name]
	}
}

// Patchers are the resources whose patches apply to what Build gives.
func (r *Resource) Patchers() []*Resource { return kube.If(r == r.All[0], r.All...) }

// Build gives the objects of all AWXContents of an AWX for the first of them, and none for the others.
func Build(r *Resource) []kube.Object {
	if r != r.All[0] {
		return nil
	}
	resources := make([]job.Resource, len(r.All))
	for i, r := range r.All {
		resources[i] = job.Resource{Name: r.Name, ContentResource: instance.ContentResource{Prune: r.Prune, Schedule: r.Schedule}, Items: r.Items}
	}
	return job.Build(r.AWX, resources, r.FluxVariables)
}
