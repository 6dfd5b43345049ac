package reference

import (
	"fmt"
	"reflect"
	"slices"
	"strings"

	"github.com/awx-krm/awx-krm/internal/diag"
	"github.com/awx-krm/awx-krm/internal/operatorapi"
)

const lineWidth = 80

// Explain describes what a path such as "awx.ingress_hosts.hostname" names, or a code, or all kinds for "".
func (m Manual) Explain(path string) (string, error) {
	var out strings.Builder
	if path == "" {
		out.WriteString("KINDS:\n")
		for _, k := range m.Kinds {
			fmt.Fprintf(&out, "  %s <%s>\n%s\n", k.Name, k.APIVersion, indented(m.about(k.Spec)))
		}
		return out.String() + "Use \"awx-krm explain KIND[.FIELD]\" for a kind's fields, and\n\"awx-krm explain codes\" for the codes of warnings, notes and status.\n", nil
	}
	if path == allCodes {
		return listCodes(), nil
	}
	if c, known := diag.Find(path); known {
		return explainCode(c), nil
	}
	if c, known := diag.FindStatus(path); known {
		return explainStatusCode(c), nil
	}
	kind, found, err := m.find(path)
	if err != nil {
		return "", err
	}

	fmt.Fprintf(&out, "KIND:     %s\nVERSION:  %s\n", kind.Name, kind.APIVersion)
	if found.Key != "" {
		fmt.Fprintf(&out, "FIELD:    %s\n", found.signature())
	}
	if text := found.details(); text != "" {
		out.WriteString("\nDESCRIPTION:\n" + text)
	}
	if fields := m.fields(found.Type); fields != nil {
		out.WriteString("\nFIELDS:")
		for _, f := range fields {
			fmt.Fprintf(&out, "\n  %s\n%s", f.signature(), f.details())
		}
	}
	return out.String(), nil
}

// Complete lists the paths that begin with the text and go no deeper than it does.
func (m Manual) Complete(text string) []string {
	var paths []string
	if dot := strings.LastIndex(text, "."); dot < 0 {
		for _, k := range m.Kinds {
			paths = append(paths, strings.ToLower(k.Name))
		}
		if text != "" {
			paths = append(append(paths, allCodes), codeNames()...)
		}
	} else if _, parent, err := m.find(text[:dot]); err == nil {
		for _, key := range m.keys(parent.Type) {
			paths = append(paths, text[:dot+1]+key)
		}
	}
	return slices.DeleteFunc(paths, func(path string) bool { return !strings.HasPrefix(path, text) })
}

// kind finds a kind by its name, in any letter case.
func (m Manual) kind(name string) (Kind, error) {
	for _, k := range m.Kinds {
		if strings.EqualFold(k.Name, name) {
			return k, nil
		}
	}
	return Kind{}, m.unknownName(name)
}

// find gives a whole spec as a field with no key.
func (m Manual) find(path string) (Kind, field, error) {
	parts := strings.Split(path, ".")
	kind, err := m.kind(parts[0])
	if err != nil {
		return kind, field{}, err
	}
	found, walked := field{description: m.about(kind.Spec)}, kind.Name
	found.Type = kind.Spec
	for i, key := range parts[1:] {
		if i == 0 && key == "spec" { // as kubectl wants it
			continue
		}
		key, _, _ = strings.Cut(key, "[") // as a diagnostic has it
		keys := m.keys(found.Type)
		at := slices.IndexFunc(m.fields(found.Type), func(f field) bool { return f.Key == key || slices.Contains(f.Aliases(), key) })
		if at < 0 {
			specOf := ""
			if walked == kind.Name {
				specOf = operatorapi.AWXKind(kind.Name)
			}
			return kind, field{}, fmt.Errorf("%s has no field %q%s", walked, key, fieldHint(specOf, key, keys))
		}
		found, walked = m.fields(found.Type)[at], walked+"."+key
	}
	return kind, found, nil
}

func (m Manual) keys(t reflect.Type) []string {
	var keys []string
	for _, f := range m.fields(t) {
		keys = append(keys, f.Key)
	}
	return keys
}

func (f field) signature() string {
	text := f.Key + " <" + f.typeName() + ">"
	if f.required() {
		return text + " -required-"
	}
	return text
}

func (f field) details() string {
	text := indented(f.description)
	if allowed := f.allowed(""); allowed != "" {
		text += indented("Allowed: " + allowed)
	}
	if value := f.defaultText(); value != "" {
		text += indented("Default: " + value)
	}
	return text
}

// indented wraps a paragraph.
func indented(text string) string {
	const indent = "   "
	var lines, line string
	for word := range strings.FieldsSeq(text) {
		if line != "" && len(indent+line+" "+word) > lineWidth {
			lines, line = lines+indent+line+"\n", ""
		}
		line += " " + word
	}
	if line == "" {
		return ""
	}
	return lines + indent + line + "\n"
}
