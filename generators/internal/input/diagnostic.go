package input

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/awx-krm/awx-krm/internal/diag"
	"github.com/awx-krm/awx-krm/internal/redact"
	"github.com/awx-krm/awx-krm/internal/yamlnode"
)

// maxReports limits the errors, the warnings and the notes kept for one resource. Each costs a search for its line.
const maxReports = 200

// reports is what is wrong with one object.
type reports struct {
	diagnostics []diag.Diagnostic
	// counts has how many of each severity were reported, shown or not.
	counts [diag.Note + 1]int
	// failedFields is true for a field with an error, and false for each of its parents.
	failedFields map[string]bool
	// written maps the path of a list that lost entries in decoding to the original indexes of the rest.
	written map[string][]int
	// secretValues are found at the first report, and no message quotes them.
	secretValues redact.Values
}

// Errorf reports a problem with a field.
func (o *Object) Errorf(field, format string, args ...any) {
	o.Report(diag.Error, "", field, fmt.Sprintf(format, args...))
}

// Warnf reports that a field asks for something that will not happen.
func (o *Object) Warnf(code diag.WarningCode, field, format string, args ...any) {
	o.Report(diag.Warning, code.Name, field, fmt.Sprintf(format, args...))
}

// Notef reports that something may go wrong, depending on the cluster or the host.
func (o *Object) Notef(code diag.NoteCode, field, format string, args ...any) {
	o.Report(diag.Note, code.Name, field, fmt.Sprintf(format, args...))
}

// Report leaves out a code that the object silences, and a second error on a field, which would only be a consequence of the first.
func (o *Object) Report(severity diag.Severity, code, field, message string) {
	field = o.asWritten(field)
	if severity == diag.Error && o.failedFields[field] || code != "" && slices.Contains(diag.Ignored(o.Annotations), code) {
		return
	}
	if severity == diag.Error {
		o.markFailed(field)
	}
	if o.counts[severity]++; o.counts[severity] > maxReports {
		return
	}
	if o.secretValues == nil {
		o.secretValues = redact.Find(&o.Object)
	}
	message = o.secretValues.Hide(message, field)
	d := diag.Diagnostic{Severity: severity, Code: code, Ref: o.Ref, Field: field, Message: shortened(message)}
	d.File, d.Line = o.Locate(field)
	if !slices.Contains(o.diagnostics, d) {
		o.diagnostics = append(o.diagnostics, d)
	}
}

// Locate finds where a field, or its nearest ancestor, was written.
func (o *Object) Locate(field string) (file string, line int) {
	if o.locate != nil {
		return o.locate(field)
	}
	return o.File, yamlnode.Line(o.Node, field)
}

func (o *Object) markFailed(field string) {
	if o.failedFields == nil {
		o.failedFields = map[string]bool{}
	}
	o.failedFields[field] = true
	for i, c := range field {
		if (c == '.' || c == '[') && !o.failedFields[field[:i]] {
			o.failedFields[field[:i]] = false
		}
	}
}

// Failed says whether a field, or anything within it, has an error.
func (o *Object) Failed(field string) bool {
	_, failed := o.failedFields[o.asWritten(field)]
	return failed
}

// TooManyDiagnostics says that further diagnostics are only counted, so callers can skip costly hints.
func (o *Object) TooManyDiagnostics() bool {
	return o.counts[diag.Error] > maxReports || o.counts[diag.Warning] > maxReports
}

// Diagnostics lists what was reported, in the order of the object's lines, and then what was on its parts.
func (o *Object) Diagnostics() []diag.Diagnostic {
	all := slices.Clip(o.ownDiagnostics())
	for _, part := range o.parts {
		all = append(all, part.Diagnostics()...)
	}
	return all
}

func (o *Object) ownDiagnostics() []diag.Diagnostic {
	slices.SortStableFunc(o.diagnostics, func(a, b diag.Diagnostic) int { return cmp.Or(cmp.Compare(a.File, b.File), a.Line-b.Line) })
	if !o.TooManyDiagnostics() {
		return o.diagnostics
	}
	rest := diag.Diagnostic{Ref: o.Ref, File: o.File, Message: fmt.Sprintf("%d more problems are not shown", o.counts[diag.Error]+o.counts[diag.Warning]+o.counts[diag.Note]-len(o.diagnostics))}
	if o.counts[diag.Error] <= maxReports {
		if diag.TooManyProblems.IgnoredBy(o.Annotations) {
			return o.diagnostics
		}
		rest.Severity, rest.Code = diag.Warning, diag.TooManyProblems.Name
	}
	return append(slices.Clip(o.diagnostics), rest)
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

// shortened keeps the cause and the remedy of a message that quotes a huge value.
func shortened(message string) string {
	const kept = 500
	if len(message) <= 2*kept {
		return message
	}
	return strings.ToValidUTF8(message[:kept]+" ... "+message[len(message)-kept:], "")
}
