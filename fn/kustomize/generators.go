package kustomize

import (
	"bytes"
	"slices"
	"strings"
	"unicode/utf8"

	"sigs.k8s.io/kustomize/api/kv"
	"sigs.k8s.io/kustomize/api/resmap"
	"sigs.k8s.io/kustomize/api/types"
	k8syaml "sigs.k8s.io/yaml"
)

// generator runs a built-in generator, such as that of `secretGenerator`.
type generator struct {
	builtin
	plugin  resmap.GeneratorPlugin
	sources types.KvPairSources
}

func (g *generator) Config(helpers *resmap.PluginHelpers, config []byte) error {
	g.locate(helpers, config)
	_ = k8syaml.Unmarshal(config, &g.sources) // the plugin reports that
	return g.run(func() (err error) {
		if g.isChart() {
			if config, err = g.build.files.chartConfig(config); err != nil {
				return err
			}
		}
		return g.plugin.Config(helpers, config)
	})
}

func (g *generator) Generate() (resources resmap.ResMap, err error) {
	files := g.build.files
	files.readsData, files.lastGenerator = true, g.entry
	defer func() { files.readsData = false }()
	if resources, err = g.plugin.Generate(); err != nil {
		if fault := g.faultySource(); fault != nil {
			return nil, files.refuse(fault)
		}
		return nil, g.failure(err)
	}
	for _, res := range resources.Resources() {
		files.origins.of[res] = history{g.entry}
		// Kustomize's namespace transformer passes over a chart's objects, so an AWX would not find a Secret among them.
		if g.isChart() && files.namespace != "" && res.GetNamespace() == "" && !res.GetGvk().IsClusterScoped() {
			if err := res.SetNamespace(files.namespace); err != nil {
				return nil, g.failure(err)
			}
		}
	}
	return resources, nil
}

func (g *generator) isChart() bool { return g.field == fieldOf[helmKind] }

// faultySource says in our own words what is wrong with an entry of envs, literals or files. Kustomize would quote them all.
func (g *generator) faultySource() error {
	loader, keys := kv.NewLoader(g.helpers.Loader(), g.helpers.Validator()), map[string]bool{}
	for _, list := range []struct {
		field   string
		entries []string
		only    func(entry []string) types.KvPairSources
	}{
		{"envs", g.sources.EnvSources, func(entry []string) types.KvPairSources { return types.KvPairSources{EnvSources: entry} }},
		{"literals", g.sources.LiteralSources, func(entry []string) types.KvPairSources { return types.KvPairSources{LiteralSources: entry} }},
		{"files", g.sources.FileSources, func(entry []string) types.KvPairSources { return types.KvPairSources{FileSources: entry} }},
	} {
		for i, entry := range list.entries {
			at := g.entry.field(list.field).item(i)
			pairs, err := loader.Load(list.only([]string{entry}))
			if err != nil {
				return g.explainSource(at, list.field, entry)
			}
			for _, pair := range pairs {
				if keys[pair.Key] {
					return at.errorf("%s: this entry repeats a key; give each key once", list.field)
				}
				keys[pair.Key] = true
			}
		}
	}
	return nil
}

func (g *generator) explainSource(at source, field, entry string) error {
	if field == "literals" {
		return at.errorf("literals: this entry lacks its key or its =; write it as KEY=value")
	}
	if strings.Contains(entry, "=") { // it may be a literal in the wrong list
		return at.errorf("%s: this entry names no file in the kustomization's folder; a value belongs under literals", field)
	}
	text, err := g.helpers.Loader().Load(entry)
	if err != nil {
		return at.errorf("%s: %s is no file in the kustomization's folder, or cannot be read", field, entry)
	}
	line := 1 + slices.IndexFunc(bytes.Split(text, []byte("\n")), func(line []byte) bool { return !utf8.Valid(line) })
	return source{file: g.build.files.shown(within(g.dir, entry)), line: max(line, 1)}.errorf("not UTF-8; save the file as UTF-8, or list it under files")
}
