package harness

import (
	"testing"
	"time"
)

// Stage runs one step of a scenario. Each builds on the last, so the first failure ends the test.
func Stage(t *testing.T, name string, step func()) {
	t.Helper()
	start := time.Now()
	t.Log(name)
	step()
	if t.Failed() {
		t.FailNow()
	}
	t.Log("took", time.Since(start).Round(time.Second))
}
