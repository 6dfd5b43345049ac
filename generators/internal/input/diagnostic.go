package input

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/awx-krm/awx-krm/internal/yamlnode"
)

// Diagnostic is one problem with the input. Its message gives the remedy.
type Diagnostic struct {
	// Warning is false for an error, which stops the render.
	Warning bool
	Ref
	Field   string
	File    string
	Line    int
	Message string
}

func (d Diagnostic) String() string {
	place, severity := d.File, "error"
	if d.File != "" && d.Line > 0 {
		place += ":" + strconv.Itoa(d.Line)
	}
	if d.Warning {
		severity = "warning"
	}
	parts := []string{place, severity, d.Ref.String(), d.Field, d.Message}
	return strings.Join(slices.DeleteFunc(parts, func(part string) bool { return part == "" }), ": ")
}

// maxReports limits the errors, and the warnings, kept for one resource. Each costs a search for its line.
const maxReports = 200

// reports is what is wrong with one object.
type reports struct {
	diagnostics      []Diagnostic
	errors, warnings int
	// failedFields is true for a field with an error, and false for each of its parents.
	failedFields map[string]bool
	// written maps the path of a list that lost entries in decoding to the original indexes of the rest.
	written map[string][]int
}

// Errorf reports a problem with a field. A second error on the same field would
// only be a consequence of the first, and is dropped.
func (o *Object) Errorf(field, format string, args ...any) {
	if field = o.asWritten(field); o.failedFields[field] {
		return
	}
	if o.failedFields == nil {
		o.failedFields = map[string]bool{}
	}
	o.failedFields[field] = true
	for i, c := range field {
		if (c == '.' || c == '[') && !o.failedFields[field[:i]] {
			o.failedFields[field[:i]] = false
		}
	}
	if o.errors++; o.errors <= maxReports {
		o.report(false, field, fmt.Sprintf(format, args...))
	}
}

// Warnf reports that a field asks for something that will not happen.
func (o *Object) Warnf(field, format string, args ...any) {
	if o.warnings++; o.warnings <= maxReports {
		o.report(true, o.asWritten(field), fmt.Sprintf(format, args...))
	}
}

// Failed says whether a field, or anything within it, has an error.
func (o *Object) Failed(field string) bool {
	_, failed := o.failedFields[o.asWritten(field)]
	return failed
}

// TooManyDiagnostics says that further diagnostics are only counted, so callers can skip costly hints.
func (o *Object) TooManyDiagnostics() bool {
	return o.errors > maxReports || o.warnings > maxReports
}

// Diagnostics lists what was reported, in the order of the object's lines.
func (o *Object) Diagnostics() []Diagnostic {
	slices.SortStableFunc(o.diagnostics, func(a, b Diagnostic) int { return a.Line - b.Line })
	if !o.TooManyDiagnostics() {
		return o.diagnostics
	}
	return append(slices.Clip(o.diagnostics), Diagnostic{
		Warning: o.errors <= maxReports, Ref: o.Ref, File: o.File,
		Message: fmt.Sprintf("%d more problems are not shown", o.errors+o.warnings-len(o.diagnostics)),
	})
}

// Renumber records which list entries the decoder kept. Callers then use the indexes of
// the decoded lists, and diagnostics still show those of the YAML that the user wrote.
func (o *Object) Renumber(written map[string][]int) {
	o.written = written
}

func (o *Object) asWritten(field string) string {
	if len(o.written) == 0 {
		return field
	}
	parts := strings.Split(field, "[")
	path := parts[0]
	for _, part := range parts[1:] {
		index, rest, _ := strings.Cut(part, "]")
		if i, err := strconv.Atoi(index); err == nil && i >= 0 && i < len(o.written[path]) {
			part = strconv.Itoa(o.written[path][i]) + "]" + rest
		}
		path += "[" + part
	}
	return path
}

func (o *Object) report(warning bool, field, message string) {
	d := Diagnostic{Warning: warning, Ref: o.Ref, Field: field, File: o.File, Line: yamlnode.Line(o.Node, field), Message: shortened(message)}
	if !slices.Contains(o.diagnostics, d) {
		o.diagnostics = append(o.diagnostics, d)
	}
}

// shortened keeps the cause and the remedy of a message that quotes a huge value.
func shortened(message string) string {
	const kept = 500
	if len(message) <= 2*kept {
		return message
	}
	return strings.ToValidUTF8(message[:kept]+" ... "+message[len(message)-kept:], "")
}
