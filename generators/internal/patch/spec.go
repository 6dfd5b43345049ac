package patch

import "sigs.k8s.io/kustomize/kyaml/yaml"

// Patching changes the generated objects where no other field does.
type Patching struct {
	// Patches for the objects of this resource, applied in order before Jobs are named and the result is checked. One that matches nothing is an error.
	Patches []Patch `json:"patches"`
}

// PatchList gives the patches of any spec that embeds Patching.
func (p *Patching) PatchList() []Patch {
	return p.Patches
}

// Patch is an entry of a kustomization's `patches`.
type Patch struct {
	// A strategic merge patch, or a list of JSON 6902 operations, as YAML or JSON. Required.
	Patch *yaml.Node `json:"patch"`
	// The objects to patch. Without it, a strategic merge patch names one by its `kind` and `metadata.name`.
	Target *Target `json:"target"`
	// An error: a function is given no files, so put the file's text in `patch`.
	Path string `json:"path"`
}

// Target selects the objects that match all of its fields.
type Target struct {
	// A regular expression for the API group.
	Group string `json:"group"`
	// A regular expression for the API version, without the group.
	Version string `json:"version"`
	// A regular expression for the kind.
	Kind string `json:"kind"`
	// A regular expression for the name. That of a Job has no hash yet.
	Name string `json:"name"`
	// A regular expression for the namespace.
	Namespace string `json:"namespace"`
	// A selector for the object's labels, as `kubectl --selector` takes.
	LabelSelector string `json:"labelSelector"`
	// The same for its annotations.
	AnnotationSelector string `json:"annotationSelector"`
}
