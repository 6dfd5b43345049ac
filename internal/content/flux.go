package content

import (
	"maps"
	"slices"
	"strings"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/awx-krm/awx-krm/internal/flux"
	"github.com/awx-krm/awx-krm/internal/pattern"
	"github.com/awx-krm/awx-krm/internal/yamlnode"
)

// VariablesFile is where Flux fills in the variables of the content. It must not touch the items, which are full of
// shell text, so the Job puts the values into those. The file has two lines for each: its reference without the $, and its value.
const VariablesFile = "flux-variables"

// unset is the value of a variable that Flux lacks, and may lack. The Job knows this word too.
const unset = "awx-krm-unset"

var (
	contentField = pattern.New(`^spec\.(variables\.|secret_variables\.|controller_|aap_)`)
	// freeText matches the fields in which ${A} may as well be meant for a shell.
	freeText = pattern.New(`^spec\.controller_settings|^spec\.\w+\[.*\.(\w*vars|variables|extra_data|injectors|inputs|messages|survey(_spec)?|` +
		`description|notification_configuration|pod_spec_override)($|[.\[])`)
	plainReference = pattern.New(`^\$\{\w+\}$`)
)

// IsNameOrAddress says whether a field of an AWXContent is content, and no free text.
func IsNameOrAddress(field string) bool {
	return contentField.MatchString(field) && !freeText.MatchString(field)
}

// Variables maps each of Flux's references in the content to what Flux is asked.
type Variables map[string]string

// Collect adds the references in the spec of an AWXContent. In free text only a plain ${A} is one, and stays as it is unless Flux has a value.
func (v Variables) Collect(spec *yaml.Node) {
	for field, text := range yamlnode.Scalars(spec, "spec") {
		for _, reference := range flux.References(text) {
			if IsNameOrAddress(field) {
				v[reference] = reference
			} else if v[reference] == "" && freeText.MatchString(field) && plainReference.MatchString(reference) {
				v[reference] = strings.TrimSuffix(reference, "}") + ":=" + unset + "}"
			}
		}
	}
}

// Escape keeps the Job from filling in a text that only happens to have the same references.
func (v Variables) Escape(text string) string {
	if !strings.Contains(text, "${") {
		return text
	}
	for _, reference := range slices.Sorted(maps.Keys(v)) {
		text = strings.ReplaceAll(text, reference, "$"+reference)
	}
	return text
}

// File is the text of VariablesFile.
func (v Variables) File() string {
	var text strings.Builder
	for _, reference := range slices.Sorted(maps.Keys(v)) {
		// The backslash keeps Flux from a reference within a default.
		text.WriteString(strings.ReplaceAll(reference[1:], "$", `$\`) + "\n" + v[reference] + "\n")
	}
	return text.String()
}
