package reference

import (
	"fmt"
	"reflect"
	"regexp"
	"slices"
	"strings"

	"github.com/awx-krm/awx-krm/generators/content/format"
	"github.com/awx-krm/awx-krm/internal/operatorapi"
)

const generatedNote = "<!-- Generated from the spec types. Change the comments there, and run `make golden`. -->\n\n"

const indexIntroduction = `# Field reference

All fields are under ` + "`spec`. `awx-krm explain KIND.FIELD`" + ` prints the same text, and
[the schema](commands.md#schema) brings it into an editor. A type such as Toleration is
Kubernetes' own, and has the fields that it has in a pod.
[Warnings and notes](codes.md) has a page of its own.
`

const companionsIntroduction = `
## Companions

AWX needs neither of [these kinds](../README.md#companions).
`

const kindsHeader = `
| Kind | API version | What it is |
| --- | --- | --- |
`

// companionKinds have nothing to do with an AWX, so the index lists them apart.
var companionKinds = []string{"EdgeIngress", "ClusterFederation"}

// Pages returns the field reference, by file name.
func (m Manual) Pages() map[string]string {
	pages := map[string]string{"codes.md": codesPage()}
	var index, companions string
	for _, k := range m.Kinds {
		file := strings.ToLower(operatorapi.AWXKind(k.Name)) + ".md"
		link, about := "["+k.Name+"]("+file+")", m.about(k.Spec)
		switch {
		case operatorapi.IsAscender(k.Name):
			about = "The same as " + operatorapi.AWXKind(k.Name) + ", with [Ascender's defaults](../concepts/images.md#ascender)."
		case m.fields(k.Spec) == nil:
			link = k.Name
		default:
			pages[file] = m.page(k)
		}
		if line := row(link, code(k.APIVersion), about); slices.Contains(companionKinds, k.Name) {
			companions += line
		} else {
			index += line
		}
	}
	pages["README.md"] = generatedNote + indexIntroduction + kindsHeader + index + companionsIntroduction + kindsHeader + companions
	return pages
}

// page has a table of the spec's own fields, then one for each struct that it embeds.
func (m Manual) page(k Kind) string {
	groups, rows := []reflect.Type{k.Spec}, map[reflect.Type]string{}
	var lists string
	for _, f := range m.fields(k.Spec) {
		if f.group != k.Spec && rows[f.group] == "" {
			groups = append(groups, f.group)
		}
		if isContent(f.group) && m.fields(f.Type) != nil {
			rows[f.group] += row("["+code(f.Key)+"](#"+f.Key+")", f.typeName(), "", f.description)
			lists += m.section(f.Key, innermost(f.Type))
		} else {
			rows[f.group] += m.rows("", f)
		}
	}
	if lists != "" {
		lists += m.section("References", reflect.TypeFor[format.Reference]())
	}
	page := generatedNote + fmt.Sprintf("# %s\n\n`apiVersion: %s`\n\n%s\n", k.Name, k.APIVersion, m.about(k.Spec))
	for _, group := range groups {
		if group != k.Spec {
			page += fmt.Sprintf("\n## %s\n\n%s\n", heading(group), m.about(group))
		}
		if isContent(group) {
			page += "[The format of content](content-format.md) has the rules for references, empty values and secrets.\n"
		}
		if rows[group] != "" {
			page += table(rows[group])
		}
	}
	return page + lists
}

// section describes a type that is too large for rows of its parent's table.
func (m Manual) section(title string, t reflect.Type) string {
	var rows string
	for _, f := range m.fields(t) {
		rows += m.rows("", f)
	}
	return fmt.Sprintf("\n## %s\n\n%s\n", title, m.about(t)) + table(rows)
}

func table(rows string) string {
	return "\n" + row("Field", "Type", "Default", "Description") + row("---", "---", "---", "---") + rows
}

func heading(t reflect.Type) string {
	words := regexp.MustCompile(`([a-z])([A-Z])`).ReplaceAllString(t.Name(), "$1 $2")
	return strings.ToUpper(words[:1]) + strings.ToLower(words[1:])
}

// rows describes a field and its nested fields, other than those of Kubernetes types.
func (m Manual) rows(parent string, f field) string {
	defaultText, description := code(f.defaultText()), f.description
	if f.required() {
		defaultText = "required"
	}
	if allowed := f.allowed("`"); allowed != "" {
		description += " Allowed: " + allowed + "."
	}
	path := parent + f.Key
	rows := row(code(path), f.typeName(), defaultText, description)
	if t := innermost(f.Type); isKubernetes(t) || isReference(t) {
		return rows
	}
	if f.Type.Kind() == reflect.Slice {
		path += "[]"
	}
	for _, inner := range m.fields(f.Type) {
		rows += m.rows(path+".", inner)
	}
	return rows
}

func row(cells ...string) string {
	line := "|"
	for _, cell := range cells {
		line += " " + strings.ReplaceAll(cell, "|", `\|`) + " |"
	}
	return line + "\n"
}

func code(text string) string {
	if text == "" {
		return ""
	}
	return "`" + text + "`"
}
