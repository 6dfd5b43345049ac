package kustomize

import (
	"fmt"
	"slices"

	"sigs.k8s.io/kustomize/api/resmap"
	"sigs.k8s.io/kustomize/api/resource"

	"github.com/awx-krm/awx-krm/generators"
	"github.com/awx-krm/awx-krm/internal/diag"
	"github.com/awx-krm/awx-krm/internal/yamlnode"
)

// rendered is a resource that a hook has replaced. Kustomize changes its objects in place, so their addresses identify them.
type rendered struct {
	generators.Entry
	// resource is nil if the entry was a function's own config, in the kustomization in dir.
	resource *resource.Resource
	dir      string
	// isImplicit says that build has rendered it at its end, and no Renderer.
	isImplicit bool
	// objects has one for each of Entry.Objects.
	objects []*generated
}

// generated is an object, as it was rendered and as it is now.
type generated struct {
	was generators.Object
	now *resource.Resource
	// jobFingerprint is that of a Job when it got its name.
	jobFingerprint string
}

func (r *rendered) annotations() map[string]string {
	return yamlnode.Strings(r.Node, "metadata", "annotations")
}

// finish runs after the last overlay, and before kustomize adds hashes to names.
func (b *build) finish(resources resmap.ResMap) error {
	left, from := setOf(resources.Resources()), map[*resource.Resource]generators.Overlaid{}
	for _, r := range b.rendered {
		r.objects = slices.DeleteFunc(r.objects, func(g *generated) bool { return !left[g.now] })
		for _, g := range r.objects {
			from[g.now] = generators.Overlaid{From: &r.Entry, Was: g.was.Ref}
		}
		if err := b.passOnLabels(r); err != nil {
			return err
		}
		if err := b.checkOverlays(r, resources); err != nil {
			return err
		}
	}
	b.checkEdits(resources)

	var objects []generators.Overlaid
	for _, res := range resources.Resources() {
		o := from[res]
		o.Node, o.Locate = res.YNode(), b.files.origins.of[res].locate
		objects = append(objects, o)
	}
	generators.ProtectNamespaces(objects)
	return b.add(generators.Check(objects, b.locateImage, b.underArgoCD))
}

// add keeps a result's diagnostics, and stops kustomize if one is an error.
func (b *build) add(result generators.Result) error {
	b.diagnostics = append(b.diagnostics, result.Diagnostics...)
	if diag.Has(b.diagnostics, diag.Error) {
		return errRender
	}
	return nil
}

// report adds a warning or a note, unless one of the sets of annotations silences it.
func (b *build) report(code diag.Code, d diag.Diagnostic, silencers ...map[string]string) {
	d.Severity, d.Code = code.Severity, code.Name
	if !slices.ContainsFunc(silencers, code.IgnoredBy) && !slices.Contains(b.diagnostics, d) {
		b.diagnostics = append(b.diagnostics, d)
	}
}

func (b *build) reportOn(r *rendered, g *generated, code diag.Code, format string, args ...any) {
	b.report(code, r.diagnostic(format, args...), r.annotations(), g.now.GetAnnotations())
}

func (b *build) errorf(r *rendered, format string, args ...any) {
	b.diagnostics = append(b.diagnostics, r.diagnostic(format, args...))
}

func (r *rendered) diagnostic(format string, args ...any) diag.Diagnostic {
	file, line := r.Locate("")
	return diag.Diagnostic{Ref: r.Ref, File: file, Line: line, Message: fmt.Sprintf(format, args...)}
}

func setOf(resources []*resource.Resource) map[*resource.Resource]bool {
	set := make(map[*resource.Resource]bool, len(resources))
	for _, res := range resources {
		set[res] = true
	}
	return set
}
