package diff

import (
	"slices"

	"github.com/awx-krm/awx-krm/generators"
	"github.com/awx-krm/awx-krm/internal/codes"
	"github.com/awx-krm/awx-krm/internal/operatorapi"
	"github.com/awx-krm/awx-krm/internal/yamlnode"
)

var noteCodes = map[Effect]codes.Note{Refused: codes.ChangeRefused, DataRisk: codes.DataAtRisk}

// Notes gives the refusals and the risks to data as the notes of a render.
func Notes(old, new *Side) []generators.Diagnostic {
	changes := predict(old, new).Changes
	sortChanges(changes)
	var notes []generators.Diagnostic
	for _, c := range changes {
		if code := noteCodes[c.Effect]; c.NeedsAttention() && !new.ignores(code, c) {
			ref := generators.Ref{Kind: c.Kind, Namespace: c.Namespace, Name: c.Name}
			notes = append(notes, generators.Diagnostic{Warning: true, Note: true, Code: code.Name, Ref: ref, Message: c.advice()})
		}
	}
	return notes
}

// ignores goes by the annotation on the AWX that the object belongs to, or on the object itself.
func (s *Side) ignores(code codes.Note, c Change) bool {
	return slices.ContainsFunc(s.inputs, func(in input) bool {
		return slices.ContainsFunc(in.items, func(item generators.Item) bool {
			kind, name := yamlnode.Text(item.Node, "kind"), yamlnode.Text(item.Node, "metadata", "name")
			return (operatorapi.AWXKind(kind) == "AWX" && name == c.instance || kind == c.Kind && name == c.Name) &&
				slices.Contains([]string{"", c.Namespace}, yamlnode.Text(item.Node, "metadata", "namespace")) &&
				code.IgnoredBy(yamlnode.Strings(item.Node, "metadata", "annotations"))
		})
	})
}
