//nolint:staticcheck // kustomize still loads the deprecated fields
package kustomize

import (
	"slices"
	"strings"

	"sigs.k8s.io/kustomize/api/types"
)

// loadable lists the entries that may name another kustomization.
func loadable(k types.Kustomization) []string {
	return slices.Concat(k.Resources, k.Bases, k.Components, k.Generators, k.Transformers, k.Validators)
}

// namedPaths lists the entries that may name a file or a folder.
func namedPaths(k types.Kustomization) []string {
	paths := slices.Concat(loadable(k), k.Crds, k.Configurations, []string{k.OpenAPI["path"]})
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

func sourcePaths(sources types.KvPairSources) []string {
	paths := append([]string{sources.EnvSource}, sources.EnvSources...)
	for _, source := range sources.FileSources {
		paths = append(paths, source[strings.Index(source, "=")+1:]) // KEY=PATH or PATH
	}
	return paths
}

// inlineYAML lists the strings that may hold YAML.
func inlineYAML(k types.Kustomization) []string {
	texts := slices.Concat(k.Generators, k.Transformers, k.Validators)
	for _, patch := range slices.Concat(k.Patches, k.PatchesJson6902) {
		texts = append(texts, patch.Patch)
	}
	for _, patch := range k.PatchesStrategicMerge {
		texts = append(texts, string(patch))
	}
	return texts
}
