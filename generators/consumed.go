package generators

import (
	"slices"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/awx-krm/awx-krm/generators/internal/input"
	"github.com/awx-krm/awx-krm/generators/internal/streamcheck"
	"github.com/awx-krm/awx-krm/internal/object"
)

// markConsumed finds the ConfigMaps whose files a resource has read, and that no pod uses. Applied, one might
// be too large for the API server, trip Flux's substitution, or publish variables that no content needs.
func markConsumed(objects []*input.Object, entries []Entry, summaries [][]streamcheck.Generated) {
	if !slices.ContainsFunc(objects, func(o *input.Object) bool { return o.Consumed }) {
		return
	}
	used := map[*input.Object]bool{}
	for i, o := range objects {
		uses := o.Uses()
		for _, generated := range summaries[i] {
			uses = append(uses, generated.Uses...)
		}
		for _, use := range uses {
			if use.Kind == object.ConfigMap {
				used[o.FindApplied(object.ConfigMap, use.Name)] = true
			}
		}
	}
	for i, o := range objects {
		entries[i].Consumed = o.Consumed && !used[o]
	}
}

// OriginIn finds the text under a key of a ConfigMap that is written in a file.
func OriginIn(file string, configMap *yaml.Node, key string) Origin {
	return input.OriginIn(file, configMap, key)
}
