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

// Nobody reads more errors, or warnings, than this of one resource, and each costs a search for its line.
const maxReports = 200

// reports is what is wrong with one object.
type reports struct {
	diagnostics      []Diagnostic
	errors, warnings int
	// faulty has the fields with an error as true, and those that hold one as false.
	faulty map[string]bool
	// written has, for a list that lost entries in decoding, the written index of each that is left.
	written map[string][]int
}

// Errorf reports a problem with a field. A second error on the same field would
// only be a consequence of the first, and is dropped.
func (o *Object) Errorf(field, format string, args ...any) {
	if field = o.asWritten(field); o.faulty[field] {
		return
	}
	if o.faulty == nil {
		o.faulty = map[string]bool{}
	}
	o.faulty[field] = true
	for i, c := range field {
		if (c == '.' || c == '[') && !o.faulty[field[:i]] {
			o.faulty[field[:i]] = false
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
	_, failed := o.faulty[o.asWritten(field)]
	return failed
}

// TooManyDiagnostics says that reports are only being counted, so a costly message is wasted.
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

// Renumber tells o which entries of its lists were decoded, by their written indexes. From
// then on a field's indexes count decoded entries, and reports show the written ones.
func (o *Object) Renumber(written map[string][]int) {
	o.written = written
}

func (o *Object) asWritten(field string) string {
	if len(o.written) == 0 {
		return field
	}
	steps := strings.Split(field, "[")
	path := steps[0]
	for _, step := range steps[1:] {
		index, rest, _ := strings.Cut(step, "]")
		if i, err := strconv.Atoi(index); err == nil && i >= 0 && i < len(o.written[path]) {
			step = strconv.Itoa(o.written[path][i]) + "]" + rest
		}
		path += "[" + step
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
