// Package generators turns AWX, AWXBackup and the other kinds that awx-krm renders into Kubernetes
// objects. It is pure: the result depends on the input alone. It trusts that input to be within the
// limits of docs/reference/input.md.
//
// Each resource is first loaded: decoded, given its defaults, resolved against the other objects of
// the input, and validated. The result is called a finished spec. A builder turns that into objects,
// and reads nothing else. The resource's patches then change them, before Jobs are named and anything is checked.
package generators

import (
	"slices"
	"strings"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/awx-krm/awx-krm/generators/awx/spec"
	"github.com/awx-krm/awx-krm/generators/internal/check"
	"github.com/awx-krm/awx-krm/generators/internal/encode"
	"github.com/awx-krm/awx-krm/generators/internal/input"
	"github.com/awx-krm/awx-krm/generators/internal/kube"
	"github.com/awx-krm/awx-krm/generators/internal/streamcheck"
	"github.com/awx-krm/awx-krm/generators/internal/suggest"
	"github.com/awx-krm/awx-krm/internal/diag"
	"github.com/awx-krm/awx-krm/internal/object"
	"github.com/awx-krm/awx-krm/internal/operatorapi"
	"github.com/awx-krm/awx-krm/internal/parallel"
)

// The types that a caller passes in and gets back.
type (
	Item    = input.Item
	Options = input.Options
	Origin  = input.Origin
)

// Result is the outcome of a render.
type Result struct {
	// Entries has one for each item, in order. It is nil if any diagnostic is an
	// error, because a GitOps tool would prune whatever a partial result lacks.
	Entries     []Entry
	Diagnostics []diag.Diagnostic
}

// Entry is an item of the input, and the objects generated from it.
type Entry struct {
	Item
	object.Ref
	// Rendered says that the item is of a kind that awx-krm renders, so Objects replace it. Other items pass through.
	Rendered bool
	Objects  []Object
	// Consumed says that the item is a ConfigMap that only the render needs, so it is not applied.
	Consumed bool
	// Protected says that the item is the Namespace of an instance or of its backups, and that its Node has the annotations that keep it.
	Protected bool

	source *input.Object
	input  *loaded
}

// Object is a generated object.
type Object struct {
	object.Ref
	packed encode.Packed
}

// Node builds the object's YAML. Nodes are large, so they are built on demand and not kept.
func (o Object) Node() *yaml.Node {
	return o.packed.Node()
}

// Failed says whether any diagnostic is an error.
func (r Result) Failed() bool {
	return diag.Has(r.Diagnostics, diag.Error)
}

// Render loads every resource of a kind that awx-krm renders, builds its objects, and reports every problem.
func Render(items []Item, options Options) Result {
	objects := input.NewSet(items, options).Objects
	in := &loaded{items: items, options: options, objects: objects}
	entries := make([]Entry, len(objects))
	for i, o := range objects {
		entries[i] = Entry{Item: items[i], Ref: o.Ref, Rendered: shouldRender(o), source: o, input: in}
		checkIgnoredCodes(o)
		if entries[i].Rendered {
			checkSpecIsInClear(o)
		}
	}

	builders, instances := load(objects, entries)
	in.instances = instances
	wave := syncWave(objects, builders, instances)
	summaries := make([][]streamcheck.Generated, len(objects))
	parallel.Each(len(objects), func(i int) { entries[i].Objects, summaries[i] = build(objects[i], builders[i], wave) })
	checkCollisions(objects, entries)
	protectNamespaces(entries)
	markConsumed(objects, entries, summaries)
	if !options.Overlaid {
		checkStream(objects, entries, summaries, options)
	}

	result := collect(objects)
	if !options.Overlaid && !result.Failed() {
		result.Diagnostics = append(result.Diagnostics, checkPatchedImages(entries)...)
	}
	if !result.Failed() && !diag.Has(result.Diagnostics, diag.Warning) && !slices.ContainsFunc(builders, func(b builder) bool { return b != nil }) {
		result.Diagnostics = append(result.Diagnostics, nothingToRender(objects)...)
	}
	if !result.Failed() {
		result.Entries = entries
	}
	return result
}

// load returns a builder, or nil, for each object, and the finished AWX resources.
func load(objects []*input.Object, entries []Entry) ([]builder, spec.Instances) {
	builders := make([]builder, len(objects))
	instances := spec.Instances{}
	for _, k := range kinds {
		var ofKind []*input.Object
		var positions []int
		for i, o := range objects {
			if operatorapi.AWXKind(o.Kind) == k.name && entries[i].Rendered {
				ofKind, positions = append(ofKind, o), append(positions, i)
			}
		}
		for i, b := range k.load(ofKind, instances) {
			builders[positions[i]] = b
		}
	}
	instances.ShareJobBudgets()
	return builders, instances
}

func build(source *input.Object, b builder, wave int) ([]Object, []streamcheck.Generated) {
	if b == nil {
		return nil, nil
	}
	typed := b()
	kube.Finish(source, typed)
	objects, summaries := make([]Object, len(typed)), make([]streamcheck.Generated, len(typed))
	for i, o := range typed {
		setSyncWave(o, wave)
		check.BuiltObject(source, o)
		apiVersion, kind := o.GetObjectKind().GroupVersionKind().ToAPIVersionAndKind()
		objects[i] = Object{Ref: object.Ref{APIVersion: apiVersion, Kind: kind, Namespace: o.GetNamespace(), Name: o.GetName()}, packed: encode.Pack(o)}
		summaries[i] = streamcheck.Generated{Ref: objects[i].Ref, Wave: streamcheck.Wave(o.GetAnnotations()), Node: objects[i].packed.Node}
		if template := kube.PodOf(o); template != nil {
			summaries[i].Uses = object.Uses(&template.Spec)
		}
	}
	return objects, summaries
}

// shouldRender is true for every object in the API groups of the rendered kinds, and reports a wrong kind or
// apiVersion. If a misspelt resource passed through, a GitOps tool would prune the objects generated before.
func shouldRender(o *input.Object) bool {
	i := slices.IndexFunc(kinds, func(k kind) bool { return k.name == o.Kind })
	group, _, _ := strings.Cut(strings.TrimSpace(o.APIVersion), "/") // also where the version is missing
	inKnownGroup := RendersGroup(strings.ToLower(group))
	switch {
	case i >= 0 && o.APIVersion == kinds[i].apiVersion:
		return true
	case i >= 0 && (inKnownGroup || o.Group() == "" || suggest.Closest(o.APIVersion, []string{kinds[i].apiVersion}) != ""):
		o.Errorf("apiVersion", "must be %s for this kind", kinds[i].apiVersion)
		return true
	case inKnownGroup:
		var names []string
		for _, k := range kinds {
			if operatorapi.IsAscender(k.name) == strings.EqualFold(group, operatorapi.AscenderGroup) {
				names = append(names, k.name)
			}
		}
		o.Errorf("kind", "is not one of %v%s", names, suggest.Hint(o.Kind, names))
		return true
	default:
		return false
	}
}
