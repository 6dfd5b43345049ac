package kustomize

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"path/filepath"
	"strings"

	"sigs.k8s.io/kustomize/api/types"

	"github.com/awx-krm/awx-krm/internal/pattern"
)

// remote matches every entry that kustomize would hand to git. The dot in g.thub is there
// because kustomize lowercases by Unicode's rules, which turn other letters into an i too.
var remote = pattern.New(`(?i)^(git::|[a-z]+://|[a-z][a-z0-9-]*@|g.thub\.com[/:])`)

// kustomization is one that kustomize has read.
type kustomization struct {
	source
	annotations map[string]string
	// plugins counts those that kustomize has made for each field.
	plugins map[string]int
}

// listing is an entry of a kustomization, and the real path that it names.
type listing struct {
	source
	path string
}

// kustomizationIn is never nil.
func (f *hookedFiles) kustomizationIn(dir string) *kustomization {
	return cmp.Or(f.kustomizations[dir], &kustomization{source: sourceOf(f.shown(dir), nil), plugins: map[string]int{}})
}

func (f *hookedFiles) hookKustomization(r reading, dir string) ([]byte, error) {
	var k types.Kustomization
	top := sourceOf(r.file, r.first())
	if err := k.Unmarshal(r.Text); err != nil {
		unmarshal := func(text []byte) error { return new(types.Kustomization).Unmarshal(text) }
		return nil, cmp.Or(r.Fault, faultWithin(top, unmarshal), top.errorf("%s", withoutValues(err)))
	}
	if err := k.CheckEmpty(); err != nil {
		return nil, top.errorf("%w", err)
	}
	k.Kind = cmp.Or(k.Kind, types.KustomizationKind)
	if wrong := k.EnforceFields(); wrong != nil {
		return nil, top.field("kind").errorf("%s", strings.Join(wrong, "; "))
	}
	f.kustomizations[dir] = &kustomization{source: top, plugins: map[string]int{}}
	if k.MetaData != nil {
		f.kustomizations[dir].annotations = k.MetaData.Annotations
	}
	if len(k.HelmCharts)+len(k.HelmChartInflationGenerator) > 0 && !f.programs.Helm.Enabled {
		return nil, top.field("helmCharts").errorf("%w", errHelm)
	}
	for _, list := range []struct {
		field   string
		entries []string
		hook    func(entry, dir string, at source) (string, error)
	}{
		{"resources", k.Resources, f.listIn(f.manifests)},
		{"bases", k.Bases, f.listIn(f.manifests)}, //nolint:staticcheck // kustomize still loads them
		{"components", k.Components, f.listIn(f.manifests)},
		{"crds", k.Crds, f.listIn(f.crds)},
		{"configurations", k.Configurations, f.listIn()},
		{"generators", k.Generators, f.hookEntry},
		{"transformers", k.Transformers, f.hookEntry},
		{"validators", k.Validators, f.hookEntry},
	} {
		for i, entry := range list.entries {
			at := top.field(list.field).item(i)
			if list.field != "crds" && list.field != "configurations" && remote.MatchString(entry) { // not shown, since it may hold a token
				return nil, at.errorf("this entry is remote, and build does not run git; copy it into the repository, as `kustomize localize` does")
			}
			var err error
			if list.entries[i], err = list.hook(entry, dir, at); err != nil {
				return nil, err
			}
		}
	}
	switch {
	case dir == f.root:
		// The namespace comes first for a Renderer among the transformers, and last for what they add.
		k.Transformers = append(f.namespaceConfig("first"), k.Transformers...)
		f.runLast(&k, dir, append(f.namespaceConfig("last"), hook{Last: true}.inline("render"))...)
	case f.pluginSources[dir]:
		f.runLast(&k, dir, hook{Redirect: true}.inline("redirect"))
	}
	return json.Marshal(k)
}

// listIn adds the real path of an entry to the sets, for when kustomize reads it.
func (f *hookedFiles) listIn(sets ...map[string]bool) func(entry, dir string, at source) (string, error) {
	return func(entry, dir string, at source) (string, error) {
		path, err := filepath.EvalSymlinks(within(dir, entry))
		switch {
		case remote.MatchString(entry):
		case err != nil && isInline(entry):
			return "", at.errorf("this entry must be the path of a file or a folder")
		case err != nil:
			return "", at.errorf("%s: %w", entry, cmp.Or(errors.Unwrap(err), err))
		default:
			f.listings = append(f.listings, listing{at, path})
			for _, set := range sets {
				set[path] = true
			}
		}
		return entry, nil
	}
}

// hookEntry changes an inline plugin config now, and marks a path for when kustomize reads it.
func (f *hookedFiles) hookEntry(entry, dir string, at source) (string, error) {
	if entry != "" && (!isInline(entry) || f.Exists(within(dir, entry))) {
		return f.listIn(f.manifests, f.pluginSources)(entry, dir, at)
	}
	r, err := f.readInline(entry, at)
	if err != nil {
		return "", err
	}
	text, err := f.hookPlugins(r)
	return string(text), err
}

// isInline tells YAML from a path, where a kustomization takes either.
func isInline(entry string) bool {
	return strings.ContainsAny(entry, "\n{") || strings.Contains(entry, ": ")
}

func within(dir, path string) string {
	if filepath.IsAbs(path) {
		return path
	}
	return filepath.Join(dir, path)
}

// namespaceConfig gives the namespace to every object that has none, and not only to the generated ones:
// kustomize puts a Secret's hash only into references from the same namespace.
func (f *hookedFiles) namespaceConfig(name string) []string {
	if f.namespace == "" {
		return nil
	}
	return []string{fmt.Sprintf(`{apiVersion: builtin, kind: NamespaceTransformer, metadata: {name: awx-krm-%s, namespace: %q}, unsetOnly: true}`, name, f.namespace)}
}

// runLast adds a virtual file of plugin configs, since kustomize runs inline ones before all others.
func (f *hookedFiles) runLast(k *types.Kustomization, dir string, configs ...string) {
	const name = ".awx-krm-hook.yaml"
	f.virtual[filepath.Join(dir, name)] = []byte("---\n" + strings.Join(configs, "\n---\n"))
	k.Transformers = append(k.Transformers, name)
}
