package diff

import (
	"fmt"
	"strings"
)

// The parameters of ANSI's escape sequences.
const bold = "1"

var colours = map[Effect]string{DataRisk: "1;31", Refused: "1;31", Downtime: "1;33", Attention: "1;33", Restart: "33", Run: "36", Delete: "35", Create: "32", Update: "34", Rename: "34", Stay: "2"}

// Text is the report for a terminal or a log.
func (r Report) Text(colour bool) string {
	paint := func(parameters, text string) string {
		if !colour {
			return text
		}
		return "\x1b[" + parameters + "m" + text + "\x1b[0m"
	}
	const indent = "             "
	var out strings.Builder
	for _, s := range r.sections() {
		fmt.Fprintln(&out, paint(bold, s.heading))
		for _, e := range s.entries {
			fmt.Fprintf(&out, "  %s%s%s\n", paint(colours[e.Effect], string(e.Effect)), indent[2+len(e.Effect):], e.headline())
			if len(e.Because) > 0 {
				fmt.Fprintf(&out, "%sbecause of %s\n", indent, codeList(e.Because))
			}
			for _, step := range e.markedSteps("", "%d. ") {
				fmt.Fprintln(&out, indent+step)
			}
		}
		fmt.Fprintln(&out)
	}
	fmt.Fprintln(&out, r.conclusion())
	return withoutMarks(out.String())
}
