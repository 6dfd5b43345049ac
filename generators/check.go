package generators

import (
	"slices"
	"strings"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/awx-krm/awx-krm/generators/internal/input"
	"github.com/awx-krm/awx-krm/generators/internal/streamcheck"
	"github.com/awx-krm/awx-krm/generators/internal/suggest"
	"github.com/awx-krm/awx-krm/internal/diag"
	"github.com/awx-krm/awx-krm/internal/instance"
	"github.com/awx-krm/awx-krm/internal/object"
	"github.com/awx-krm/awx-krm/internal/secrets"
	"github.com/awx-krm/awx-krm/internal/yamlnode"
)

// Overlaid is an object as it is after the last overlay.
type Overlaid struct {
	Item
	// From is the entry that it was generated for, or nil for one of the user's own.
	From *Entry
	// Was names it as it was generated.
	Was object.Ref
}

// Check runs the checks of the whole stream that Options.Overlaid put off. The result has no entries.
func Check(objects []Overlaid, locate LocateImage, underArgoCD bool) Result {
	var items []Item
	for _, o := range objects {
		if o.From == nil {
			items = append(items, o.Item)
		}
	}
	set := input.NewSet(items, Options{Normalized: true})
	stream := streamcheck.Stream{Own: slices.Clone(set.Objects), Final: true, UnderArgoCD: underArgoCD}

	indexes := map[*input.Object]int{}
	for _, o := range objects {
		if o.From == nil {
			continue
		}
		now := overlaidSummary(object.New(o.Node))
		if _, seen := indexes[o.From.source]; !seen {
			indexes[o.From.source] = len(stream.Resources)
			source := o.From.source
			stream.Resources = append(stream.Resources, streamcheck.Resource{Object: set.AddCopy(source, now.Namespace), Apart: source.NamedAWX() == nil})
		}
		if now.Kind == object.ConfigMap {
			set.Add(o.Item)
		}
		resource := &stream.Resources[indexes[o.From.source]]
		resource.Generated = append(resource.Generated, now)
	}
	stream.Check()
	result := collect(set.Objects)
	result.Diagnostics = append(result.Diagnostics, checkSwappedImages(objects, locate)...)
	return result
}

func overlaidSummary(o *object.Object) streamcheck.Generated {
	return streamcheck.Generated{Ref: o.Ref, Wave: streamcheck.Wave(o.Annotations), Uses: o.Uses(), Node: func() *yaml.Node { return o.Node }}
}

func checkStream(objects []*input.Object, entries []Entry, summaries [][]streamcheck.Generated, options Options) {
	stream := streamcheck.Stream{UnderArgoCD: options.UnderArgoCD}
	for i, o := range objects {
		if entries[i].Rendered {
			stream.Resources = append(stream.Resources, streamcheck.Resource{Object: o, Generated: summaries[i]})
		} else if !entries[i].Consumed {
			stream.Own = append(stream.Own, o)
		}
	}
	stream.Check()
}

func collect(objects []*input.Object) Result {
	var result Result
	for _, o := range objects {
		result.Diagnostics = append(result.Diagnostics, o.Diagnostics()...)
	}
	return result
}

// checkSpecIsInClear holds under every host: the generated objects would have the ciphertext, but not the section that decrypts it.
func checkSpecIsInClear(o *input.Object) {
	for field, value := range yamlnode.Scalars(o.Lookup("spec"), "spec") {
		if secrets.IsSOPSValue(value) {
			o.Errorf(field, "is SOPS ciphertext, which nothing can decrypt once it is rendered; keep this resource in clear, and its secrets in a Secret")
		}
	}
}

func checkIgnoredCodes(o *input.Object) {
	for _, name := range diag.Ignored(o.Annotations) {
		if _, known := diag.Find(name); !known {
			o.Notef(diag.UnknownCode, "metadata.annotations["+diag.IgnoreAnnotation+"]", "%q is not the code of a warning or a note%s", name, suggest.Hint(name, diag.Names()))
		}
	}
}

// nothingToRender is about no one object, so any may silence it.
func nothingToRender(objects []*input.Object) []diag.Diagnostic {
	code, message := diag.NothingToRender, "the input has no AWX or other resource to render, so nothing is generated; check that it is included"
	if slices.ContainsFunc(objects, wasGenerated) {
		code, message = diag.AlreadyRendered, "the input is already rendered, so there is nothing to do"
		if slices.ContainsFunc(objects, func(o *input.Object) bool { return o.Kind == "Renderer" }) {
			message = "the input is already rendered, so this Renderer has nothing to do; keep one Renderer, in the last overlay that changes the resource"
		}
	}
	if slices.ContainsFunc(objects, func(o *input.Object) bool { return code.IgnoredBy(o.Annotations) }) {
		return nil
	}
	return []diag.Diagnostic{{Severity: diag.Warning, Code: code.Name, Message: message}}
}

// wasGenerated goes by the label, the checksum or the volumes of a generated workload.
func wasGenerated(o *input.Object) bool {
	if o.Labels[instance.LabelManagedBy] == instance.ManagedByUs {
		return true
	}
	for path, text := range yamlnode.Scalars(o.Lookup("spec"), "") {
		if strings.HasSuffix(path, "."+instance.ChecksumAnnotation) || strings.Contains(path, ".volumes[") && strings.HasPrefix(text, "awx-krm-") {
			return true
		}
	}
	return false
}
