package kube

import (
	"encoding/json"
	"strings"
	"text/template"
)

// These fail only on a mistake in our own source, which any test of the caller shows.

// JSON writes a script's parameters.
func JSON(value any) string {
	var text strings.Builder
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	if err := encoder.Encode(value); err != nil {
		panic(err)
	}
	// Flux would turn $$ into $.
	return strings.ReplaceAll(text.String(), "$$", `$\u0024`)
}

// Expand fills in a template of a configuration file.
func Expand(templates *template.Template, name string, data any) string {
	var text strings.Builder
	if err := templates.ExecuteTemplate(&text, name, data); err != nil {
		panic(err)
	}
	return text.String()
}
