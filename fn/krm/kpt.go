package krm

import (
	"path"
	"strconv"

	"sigs.k8s.io/kustomize/kyaml/kio/filters"
	"sigs.k8s.io/kustomize/kyaml/kio/kioutil"
	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/awx-krm/awx-krm/fn/outdir"
	"github.com/awx-krm/awx-krm/fn/stream"
	"github.com/awx-krm/awx-krm/generators"
	"github.com/awx-krm/awx-krm/internal/object"
	"github.com/awx-krm/awx-krm/internal/protect"
)

const (
	// GeneratedFrom marks our objects in a package, so that the next render replaces them.
	GeneratedFrom = "awx-krm.dev/generated-from"
	generatedDir  = "generated"

	// packagePath says which subpackage an item's path starts in.
	packagePath = "internal.config.kubernetes.io/package-path"

	kptOnRemove = "cli-utils.sigs.k8s.io/on-remove"
)

// file is a path within a kpt package or subpackage.
type file struct{ pkg, path string }

// renderPackage keeps the user's resources, since kpt deletes the file of an item that
// does not come back, and replaces all that an earlier render generated.
func renderPackage(list *resourceList) (generators.Result, []stream.Document) {
	var items []generators.Item
	nextIndex := map[file]int{}
	for _, item := range list.items {
		if !IsGenerated(item, pathOf(item)) {
			items = append(items, generators.Item{Node: item, File: pathOf(item), OriginOf: byKey})
			index, _ := strconv.Atoi(annotation(item, kioutil.IndexAnnotation)) // none means 0
			in := file{annotation(item, packagePath), pathOf(item)}
			nextIndex[in] = max(nextIndex[in], index+1)
		}
	}
	result := generators.Render(WithConfig(items, list.config), generators.Options{})

	var output []stream.Document
	for i, entry := range result.Entries {
		result.Diagnostics = append(result.Diagnostics, pipelineNotes(entry)...)
		pkg := annotation(entry.Node, packagePath)
		if i < len(items) {
			if entry.Rendered || entry.Consumed {
				annotate(entry.Node, filters.LocalConfigAnnotation, "true")
			}
			if entry.Protected {
				keepOnRemove(entry.Node)
			}
			output = append(output, stream.Unchanged(entry.Node))
		}
		for _, object := range entry.Objects {
			in := file{pkg, path.Join(generatedDir, outdir.FileName(object.Ref))}
			output = append(output, stream.Document{Node: func() *yaml.Node { return placed(object.Node(), entry.Ref, in, nextIndex[in]) }})
		}
	}
	return result, output
}

// byKey names a ConfigMap's text after its key, since the item's lines are those of the ResourceList.
func byKey(key, _ string) generators.Origin { return generators.Origin{File: key} }

// IsGenerated says whether the next render replaces the item in that file. It is false for an object
// that the user copied out of the folder generated/, even if it still has the annotation.
func IsGenerated(item *yaml.Node, file string) bool {
	return annotation(item, GeneratedFrom) != "" && path.Base(path.Dir(file)) == generatedDir
}

func placed(object *yaml.Node, source object.Ref, in file, index int) *yaml.Node {
	keepOnRemove(object)
	annotate(object, GeneratedFrom, source.Kind+"/"+source.Name)
	annotate(object, kioutil.PathAnnotation, in.path)
	annotate(object, kioutil.IndexAnnotation, strconv.Itoa(index))
	if in.pkg != "" {
		annotate(object, packagePath, in.pkg)
	}
	return object
}

// keepOnRemove tells kpt to keep what Flux would, unless the user has told it otherwise.
func keepOnRemove(item *yaml.Node) {
	if o := object.New(item); protect.FluxKeeps(o) && o.Annotations[kptOnRemove] == "" {
		annotate(item, kptOnRemove, "keep")
	}
}

// annotate leaves an annotation that is already right as the user wrote it.
func annotate(object *yaml.Node, key, value string) {
	if annotation(object, key) != value {
		// It fails only where metadata is no map, and then the render has failed before.
		_ = yaml.NewRNode(object).PipeE(yaml.SetAnnotation(key, value))
	}
}

// PackageAnnotations lists the annotations that an object has in a kpt package, and lacks in a plain render.
func PackageAnnotations(o *object.Object) []string {
	if o.Annotations[GeneratedFrom] == "" {
		return nil
	}
	keys := []string{GeneratedFrom, "internal.kpt.dev/upstream-identifier"}
	if protect.FluxKeeps(o) {
		keys = append(keys, kptOnRemove)
	}
	return keys
}
