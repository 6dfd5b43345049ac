package kustomize

import (
	"cmp"
	"maps"
	"reflect"
	"strings"
	"sync"
	_ "unsafe" // for go:linkname

	"sigs.k8s.io/kustomize/api/resmap"

	"github.com/awx-krm/awx-krm/internal/object"
	"github.com/awx-krm/awx-krm/internal/yamlnode"
)

// These are kustomize's tables of built-in plugins. Its API offers no way
// to add a plugin that is not a program, and only a plugin sees the objects mid-build,
// before Secrets get their hash. go.mod pins the version, and the tests compare Build
// with the real kustomize.
//
//go:linkname builtinTransformers sigs.k8s.io/kustomize/api/internal/plugins/builtinhelpers.TransformerFactories
var builtinTransformers map[int]func() resmap.TransformerPlugin

//go:linkname builtinGenerators sigs.k8s.io/kustomize/api/internal/plugins/builtinhelpers.GeneratorFactories
var builtinGenerators map[int]func() resmap.GeneratorPlugin

// unwatched gives the tables as they came.
var unwatched = sync.OnceValues(func() (map[int]func() resmap.TransformerPlugin, map[int]func() resmap.GeneratorPlugin) {
	return maps.Clone(builtinTransformers), maps.Clone(builtinGenerators)
})

// fieldOf has the field of a kustomization that each plugin stands behind.
var fieldOf = map[string]string{
	"SecretGenerator": "secretGenerator", "ConfigMapGenerator": "configMapGenerator", helmKind: "helmCharts",
	"PatchTransformer": "patches", "PatchJson6902Transformer": "patchesJson6902", "PatchStrategicMergeTransformer": "patchesStrategicMerge",
	"ImageTagTransformer": "images", "ReplicaCountTransformer": "replicas", "ReplacementTransformer": "replacements",
	"LabelTransformer": "labels", "AnnotationsTransformer": "commonAnnotations",
	"NamespaceTransformer": "namespace", "PrefixTransformer": "namePrefix", "SuffixTransformer": "nameSuffix",
}

// installPlugins puts the hook into kustomize's table, and a watcher around each plugin.
func (b *build) installPlugins() {
	watcher := func(plugin any) builtin {
		kind := strings.TrimSuffix(reflect.TypeOf(plugin).Elem().Name(), "Plugin")
		return builtin{build: b, field: cmp.Or(fieldOf[kind], "transformers")}
	}
	transformers, generators := unwatched()
	for key, newPlugin := range transformers {
		builtinTransformers[key] = func() resmap.TransformerPlugin {
			plugin := newPlugin()
			return &edit{builtin: watcher(plugin), plugin: plugin}
		}
	}
	for key, newPlugin := range generators {
		builtinGenerators[key] = func() resmap.GeneratorPlugin {
			plugin := newPlugin()
			return &generator{builtin: watcher(plugin), plugin: plugin}
		}
	}
	builtinTransformers[unknownBuiltin] = func() resmap.TransformerPlugin { return &hook{builtin: builtin{build: b, field: "transformers"}} }
}

// builtin is what any plugin of a build knows of itself.
type builtin struct {
	build   *build
	helpers *resmap.PluginHelpers
	// dir is the folder of the kustomization that runs it, and field is what the plugin is called there.
	dir, field string
	// entry is where it is configured: in that field, or in a plugin config.
	entry source
	// config is the history of that plugin config, or nil.
	config history
}

func (p *builtin) locate(helpers *resmap.PluginHelpers, config []byte) {
	p.helpers, p.dir = helpers, helpers.Loader().Root()
	k := p.build.files.kustomizationIn(p.dir)
	if documents, _ := yamlnode.Parse(config); len(documents) > 0 && yamlnode.Text(documents[0], "kind") != "" {
		ref := object.RefOf(documents[0])
		p.entry = k.source
		if p.config = p.build.files.origins.configs[object.ID{Kind: ref.Kind, Name: ref.Name}]; len(p.config) > 0 {
			p.entry = p.config[0]
		}
		return
	}
	// Kustomize makes a plugin for each entry of a list, in their order. For two lists it makes only one.
	i := k.plugins[p.field]
	k.plugins[p.field]++
	if p.field == "labels" && i >= len(yamlnode.Items(k.node, "labels")) {
		p.field = "commonLabels"
	}
	if p.entry = k.field(p.field); p.field != "replacements" && p.field != "patchesStrategicMerge" {
		p.entry = p.entry.item(i)
	}
}

// run gives a place to the error of a step of kustomize's plugin.
func (p *builtin) run(step func() error) error {
	if err := withoutPanic(step); err != nil {
		return p.failure(err)
	}
	return nil
}

func (p *builtin) failure(err error) error {
	return p.build.files.refuse(p.entry.errorf("%s: %s", p.field, withoutValues(err)))
}
