package status

import (
	"slices"
	"strings"

	"github.com/awx-krm/awx-krm/internal/diag"
	"github.com/awx-krm/awx-krm/internal/pattern"
)

// scriptLine is what a script tells status: "TEXT [code name=value]". docs/reference/status.md states the format.
type scriptLine struct {
	text   string
	code   diag.StatusCode
	values map[string]string
}

// scriptCodes are those that a script may log. Other programs end lines in brackets too.
var scriptCodes = []diag.StatusCode{
	diag.Waiting, diag.Blocked, diag.AWXConnected, diag.DatabaseUnreachable, diag.JobsRunning, diag.LoadUnfinished,
	diag.MigrationPending, diag.MissingSecret, diag.StepPending, diag.TakingOver, diag.DoneWaiting,
	diag.Migrating, diag.Loading, diag.MadeBefore, diag.Refused, diag.ContentApplied, diag.ContentFailed, diag.Node,
}

var scriptLineFormat = pattern.New(`(?m)^(.*) \[([a-z-]+)((?: \w+=[^\s\]]*)*)\]$`)

// scriptLines are the lines of a log that have a code.
func scriptLines(log string) (lines []scriptLine) {
	for _, match := range scriptLineFormat().FindAllStringSubmatch(log, -1) {
		if code, _ := diag.FindStatus(match[2]); slices.Contains(scriptCodes, code) {
			line := scriptLine{match[1], code, map[string]string{}}
			for pair := range strings.FieldsSeq(match[3]) {
				name, value, _ := strings.Cut(pair, "=")
				line.values[name] = value
			}
			lines = append(lines, line)
		}
	}
	return lines
}

// lastScriptLine holds until the script logs another.
func lastScriptLine(log string) scriptLine {
	if lines := scriptLines(log); lines != nil {
		return lines[len(lines)-1]
	}
	return scriptLine{}
}

// said makes a cause of a script's line, whose first sentence says what happens and whose rest says what to do.
func (in *inspection) said(who string, line scriptLine) *Cause {
	what, remedy, _ := strings.Cut(line.text, ". ")
	return problem(line.code, final, "%s says: %s", who, in.quote(what)).fix("%s", in.quote(remedy))
}
