//nolint:staticcheck // kustomize still loads the deprecated fields
package kustomize

import (
	"bytes"
	"slices"
	"strings"

	"sigs.k8s.io/kustomize/api/konfig"
	"sigs.k8s.io/kustomize/api/types"

	"github.com/awx-krm/awx-krm/fn/internal/stream"
	"github.com/awx-krm/awx-krm/generators"
)

// resources lists the entries that name objects, in a file or another kustomization.
func resources(k types.Kustomization) []string {
	return slices.Concat(k.Resources, k.Bases, k.Components)
}

// plugins lists the entries that hold plugin configs, or name them as resources does.
func plugins(k types.Kustomization) []string {
	return slices.Concat(k.Generators, k.Transformers, k.Validators)
}

// otherPaths lists the remaining entries that may name a file.
func otherPaths(k types.Kustomization) []string {
	paths := slices.Concat(k.Crds, k.Configurations, []string{k.OpenAPI["path"]})
	for _, patch := range slices.Concat(k.Patches, k.PatchesJson6902) {
		paths = append(paths, patch.Path)
	}
	for _, patch := range k.PatchesStrategicMerge {
		paths = append(paths, string(patch))
	}
	for _, replacement := range k.Replacements {
		paths = append(paths, replacement.Path)
	}
	for _, generator := range k.ConfigMapGenerator {
		paths = append(paths, sourcePaths(generator.KvPairSources)...)
	}
	for _, generator := range k.SecretGenerator {
		paths = append(paths, sourcePaths(generator.KvPairSources)...)
	}
	return paths
}

// pluginPaths lists the files that the configs of kustomize's own plugins name.
func pluginPaths(configs []byte) (paths []string) {
	items, _ := stream.Read(bytes.NewReader(configs), "") // kustomize reports any fault
	for _, item := range items {
		var config struct {
			Path               string
			Paths, Files, Envs []string
			Replacements       []struct{ Path string }
			TargetFilePath     string `yaml:"targetFilePath"`
		}
		if generators.Text(item.Node, "apiVersion") != konfig.BuiltinPluginApiVersion || item.Node.Decode(&config) != nil {
			continue
		}
		paths = append(append(paths, config.Paths...), config.Path, config.TargetFilePath)
		paths = append(paths, sourcePaths(types.KvPairSources{FileSources: config.Files, EnvSources: config.Envs})...)
		for _, replacement := range config.Replacements {
			paths = append(paths, replacement.Path)
		}
	}
	return paths
}

func sourcePaths(sources types.KvPairSources) []string {
	paths := append([]string{sources.EnvSource}, sources.EnvSources...)
	for _, source := range sources.FileSources {
		paths = append(paths, source[strings.Index(source, "=")+1:]) // KEY=PATH or PATH
	}
	return paths
}

// inlineYAML lists the strings that may hold YAML.
func inlineYAML(k types.Kustomization) []string {
	texts := plugins(k)
	for _, patch := range slices.Concat(k.Patches, k.PatchesJson6902) {
		texts = append(texts, patch.Patch)
	}
	for _, patch := range k.PatchesStrategicMerge {
		texts = append(texts, string(patch))
	}
	return texts
}
