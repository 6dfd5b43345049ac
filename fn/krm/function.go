// Package krm is the KRM function: a ResourceList in, a ResourceList out.
package krm

import (
	"io"
	"slices"

	"github.com/awx-krm/awx-krm/fn/stream"
	"github.com/awx-krm/awx-krm/generators"
	"github.com/awx-krm/awx-krm/internal/diag"
)

// Run replaces our resources in a ResourceList with their objects, and adds the diagnostics to its results.
func Run(in io.Reader, out io.Writer) ([]diag.Diagnostic, error) {
	list, err := read(in)
	if err != nil {
		return nil, err
	}
	diagnostics, items := render(list)
	// After an error the items go back as they came: kpt hides the results of a list that it cannot save.
	if diag.Has(diagnostics, diag.Error) {
		items = list.unchanged()
	}
	return diagnostics, list.write(out, items, diagnostics)
}

func (l *resourceList) unchanged() (items []stream.Document) {
	for _, item := range l.items {
		items = append(items, stream.Unchanged(item))
	}
	return items
}

func render(list *resourceList) ([]diag.Diagnostic, []stream.Document) {
	var misshapen []diag.Diagnostic
	for _, item := range append(slices.Clip(list.items), list.config) {
		misshapen = append(misshapen, stream.CheckMetadata(item, pathOf(item))...)
	}
	if misshapen != nil {
		return list.withoutLines(misshapen), nil
	}
	if list.isPackage() {
		result, items := renderPackage(list)
		return list.withoutLines(diag.NotesLast(result.Diagnostics)), items
	}
	result, items := renderStream(list)
	return diag.NotesLast(result.Diagnostics), items
}

// withoutLines is for diagnostics that name an item's file, since their lines count in the ResourceList.
func (l *resourceList) withoutLines(diagnostics []diag.Diagnostic) []diag.Diagnostic {
	paths := map[string]bool{"": true, pathOf(l.config): true}
	for _, item := range l.items {
		paths[pathOf(item)] = true
	}
	for i, d := range diagnostics {
		if paths[d.File] {
			diagnostics[i].Line = 0
		}
	}
	return diagnostics
}

// renderStream is the render for kustomize, and for any other caller that does not write the items back to files.
func renderStream(list *resourceList) (generators.Result, []stream.Document) {
	items := make([]generators.Item, len(list.items))
	for i, item := range list.items {
		items[i].Node = item
	}
	result := generators.Render(WithConfig(items, list.config), generators.Options{Normalized: list.isFromKustomize()})
	if config := len(items); config < len(result.Entries) {
		result.Entries[config].Rendered = true // it is no item, so it does not pass through
	}
	return result, stream.Output(result.Entries)
}
