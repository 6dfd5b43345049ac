package status

import (
	"strconv"
	"strings"

	"github.com/awx-krm/awx-krm/internal/instance"
)

// Migrations counts the work of the migration Job's current try.
type Migrations struct {
	Done int `json:"done"`
	// Total is absent if the Job does not log it, as those of 0.2.0 do not.
	Total int `json:"total,omitempty"`
}

// migrations reads Django's output. It is nil unless the Job is migrating.
func (in *inspection) migrations() *Migrations {
	w := in.workload(instance.Migration)
	if w == nil {
		return nil
	}
	var log string
	for _, running := range w.tellingLogs() {
		log += in.logs[running]
	}
	var m Migrations
	m.Total, _ = strconv.Atoi(lastScriptLine(log).values["total"]) // 0 if there is none
	// A migration may log lines of its own before Django adds the OK.
	for _, output := range strings.Split(log, "  Applying ")[1:] {
		if strings.Contains(output, " OK\n") {
			m.Done++
		}
	}
	if m == (Migrations{}) {
		return nil
	}
	return &m
}

func (m Migrations) String() string {
	if m.Total == 0 {
		return strconv.Itoa(m.Done) + " migrations done"
	}
	return strconv.Itoa(m.Done) + " of " + strconv.Itoa(m.Total) + " migrations done"
}
