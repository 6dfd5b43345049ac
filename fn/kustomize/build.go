// Package kustomize builds a kustomization in this process, with our kinds rendered.
// It starts no program unless its caller allows that: under Argo CD, a repository must not get to run one in the sidecar.
package kustomize

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"sync"

	"sigs.k8s.io/kustomize/api/krusty"
	"sigs.k8s.io/kustomize/api/resmap"
	"sigs.k8s.io/kustomize/api/resource"
	"sigs.k8s.io/kustomize/kyaml/filesys"

	"github.com/awx-krm/awx-krm/fn/stream"
	"github.com/awx-krm/awx-krm/generators"
	"github.com/awx-krm/awx-krm/internal/diag"
	"github.com/awx-krm/awx-krm/internal/limits"
	"github.com/awx-krm/awx-krm/internal/object"
)

// errRender stops kustomize after a render whose diagnostics hold an error.
var errRender = errors.New("the render failed")

var errNotObjects = errors.New("an object lacks its apiVersion or its kind, or has a list for its metadata")

// Kustomize keeps its plugin table and its OpenAPI schema in globals.
var oneAtATime sync.Mutex

// Options are the settings of a build.
type Options struct {
	// Namespace goes to the objects that name none.
	Namespace string
	// UnderArgoCD says that Argo CD applies the result.
	UnderArgoCD bool
	Programs    Programs
}

// build is the state of one call of Build.
type build struct {
	files       *hookedFiles
	underArgoCD bool
	// hasRun says that a hook has rendered, even if it found nothing.
	hasRun   bool
	rendered []*rendered
	// edits have a target or an image, and labelings have labels or annotations.
	edits, labelings []*edit
	// setImages has the entries that may set an image, in their order.
	setImages   []*edit
	growth      limits.Growth
	diagnostics []diag.Diagnostic
	observe     func([]generators.Item, generators.Options)
}

// Build gives what kustomize would if the kustomization in dir ended with a Renderer, but for what checkOverlays and passOnLabels mend.
// Every entry passes through, since our resources are rendered by then. observe is shown the input of each render.
func Build(dir string, options Options, reader *stream.Reader, observe func([]generators.Item, generators.Options)) (generators.Result, error) {
	oneAtATime.Lock()
	defer oneAtATime.Unlock()

	disk := filesys.MakeFsOnDisk()
	root, err := filesys.ConfirmDir(disk, dir)
	if err != nil {
		return generators.Result{}, fmt.Errorf("%s is not a folder; for single files use `awx-krm render`", dir)
	}
	files := newHookedFiles(disk, root.String(), dir, options, reader)
	b := &build{files: files, underArgoCD: options.UnderArgoCD, observe: observe}
	b.installPlugins()

	settings := krusty.MakeDefaultOptions()
	settings.Reorder, settings.PluginConfig = krusty.ReorderOptionUnspecified, options.Programs.pluginConfig()
	var items []generators.Item
	var built []*resource.Resource
	err = withoutPanic(func() error {
		resources, err := krusty.MakeKustomizer(settings).Run(files, root.String())
		if err == nil {
			built = resources.Resources()
			items, err = normalized(resources)
		}
		return err
	})

	result := generators.Result{Diagnostics: b.diagnostics}
	if result.Failed() {
		return result, nil
	}
	if files.refusal != nil {
		return result, files.refusal
	} else if err != nil {
		return result, files.explain(err)
	}
	for i, item := range items {
		item.File, _ = files.origins.of[built[i]].locate("")
		result.Entries = append(result.Entries, generators.Entry{Item: item, Ref: object.RefOf(item.Node)})
	}
	return result, nil
}

// normalized gives resources as kustomize prints them, for a function or at the end.
func normalized(resources resmap.ResMap) ([]generators.Item, error) {
	text, err := resources.AsYaml()
	if err != nil {
		return nil, cmp.Or(errors.Unwrap(err), err) // the cause stands behind a dump of the object
	}
	items, err := new(stream.Reader).Read(bytes.NewReader(text), "")
	if err != nil {
		return nil, errNotObjects // its lines are those of no file
	}
	return items, nil
}
