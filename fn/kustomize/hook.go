package kustomize

import (
	"encoding/json"
	"fmt"
	"slices"

	"sigs.k8s.io/kustomize/api/konfig"
	"sigs.k8s.io/kustomize/api/resmap"
	"sigs.k8s.io/kustomize/api/resource"
	"sigs.k8s.io/kustomize/kyaml/yaml"
	k8syaml "sigs.k8s.io/yaml"

	"github.com/awx-krm/awx-krm/fn/krm"
	"github.com/awx-krm/awx-krm/generators"
	"github.com/awx-krm/awx-krm/internal/object"
	"github.com/awx-krm/awx-krm/internal/yamlnode"
)

const (
	// unknownBuiltin is where the table is read for a kind that kustomize does not know.
	unknownBuiltin = 0
	hookKind       = "AWXKRMHook"
)

// hook is our built-in plugin. It renders, unless Redirect or BeforeProgram is set.
type hook struct {
	APIVersion string `json:"apiVersion"`
	Kind       string `json:"kind"`
	Metadata   struct {
		Name string `json:"name"`
	} `json:"metadata"`
	// FunctionConfig is the YAML that named our function, if any did.
	FunctionConfig string `json:"functionConfig,omitempty"`
	// Redirect says that the objects are plugin configs, on their way to another kustomization.
	Redirect bool `json:"redirect,omitempty"`
	// BeforeProgram says that the next plugin is another program, whose errors would have no place.
	BeforeProgram bool `json:"beforeProgram,omitempty"`
	// Last says that no transformer runs after this one.
	Last bool `json:"last,omitempty"`

	builtin
}

// inline returns the hook as an entry for a kustomization's list of plugins.
func (h hook) inline(name string) string {
	h.APIVersion, h.Kind, h.Metadata.Name = konfig.BuiltinPluginApiVersion, hookKind, name
	text, _ := json.Marshal(h) // strings and booleans always marshal
	return string(text)
}

func (h *hook) Config(helpers *resmap.PluginHelpers, config []byte) error {
	h.locate(helpers, config)
	if err := k8syaml.Unmarshal(config, h); err != nil {
		return h.failure(err)
	}
	if h.Kind != hookKind {
		return h.failure(fmt.Errorf("kustomize has no built-in plugin %s", h.Kind))
	}
	return nil
}

func (h *hook) Generate() (resmap.ResMap, error) {
	h.build.files.lastGenerator = h.entry
	resources := resmap.New()
	return resources, h.Transform(resources)
}

func (h *hook) Transform(resources resmap.ResMap) error {
	if h.BeforeProgram {
		h.build.files.lastProgram = h.entry
		return nil
	}
	if h.Redirect {
		return h.build.files.refuse(h.build.files.redirect(resources))
	}
	if err := h.render(resources); err != nil || !h.Last {
		return err
	}
	return h.build.finish(resources)
}

func (h *hook) render(resources resmap.ResMap) error {
	items, err := normalized(resources)
	if err != nil {
		return err
	}
	given, origins := resources.Resources(), h.build.files.origins
	origins.claim(given)
	if h.FunctionConfig != "" {
		config, err := yaml.Parse(h.FunctionConfig)
		if err != nil {
			return err
		}
		items = krm.WithConfig(items, config.YNode())
	}
	for i := range items {
		written := h.config
		if i < len(given) {
			written = origins.of[given[i]]
		}
		items[i].File, _ = written.locate("")
		items[i].Locate = written.locate
		items[i].OriginOf = func(key, text string) generators.Origin { return origins.ofText(written, key, text) }
	}

	options := generators.Options{Normalized: true, Overlaid: true}
	h.build.observe(items, options)
	result := generators.Render(items, options)
	if h.Last && h.build.hasRun && !result.Failed() &&
		!slices.ContainsFunc(result.Entries, func(entry generators.Entry) bool { return entry.Rendered }) {
		return nil // the kustomization's own Renderer left nothing, which deserves no warning
	}
	h.build.hasRun = true
	if err := h.build.add(result); err != nil {
		return err
	}
	for i, entry := range result.Entries {
		r := &rendered{Entry: entry, dir: h.dir, isImplicit: h.Last}
		if entry.Rendered && i < len(given) {
			r.resource = given[i]
		}
		if entry.Consumed {
			if err := resources.Remove(given[i].CurId()); err != nil {
				return err
			}
		}
		if entry.Protected && i < len(given) {
			if err := given[i].SetAnnotations(yamlnode.Strings(entry.Node, "metadata", "annotations")); err != nil {
				return err
			}
		}
		if err := r.replaceIn(resources); err != nil {
			return err
		}
		for _, g := range r.objects {
			origins.of[g.now] = nil
		}
		if r.objects != nil {
			h.build.rendered = append(h.build.rendered, r)
		}
	}
	return nil
}

// replaceIn puts the generated objects in the place of their resource.
func (r *rendered) replaceIn(resources resmap.ResMap) (err error) {
	if r.resource != nil {
		if err := resources.Remove(r.resource.CurId()); err != nil {
			return err
		}
	}
	for _, was := range r.Objects {
		g := &generated{was: was, now: &resource.Resource{RNode: *yaml.NewRNode(was.Node())}}
		if was.GroupKind() == object.Job {
			if g.jobFingerprint, err = jobFingerprint(g.now, resources); err != nil {
				return err
			}
		}
		r.objects = append(r.objects, g)
		if err := resources.Append(g.now); err != nil {
			return err
		}
	}
	return nil
}
