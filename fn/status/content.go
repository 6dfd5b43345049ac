package status

import (
	"cmp"
	"slices"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"

	"github.com/awx-krm/awx-krm/internal/diag"
	"github.com/awx-krm/awx-krm/internal/instance"
)

// Content is the last run that applied the instance's AWXContent resources: the Job of a commit, or a later one of a schedule.
type Content struct {
	// Result is applied, failed or pending.
	Result     string    `json:"result"`
	Job        string    `json:"job"`
	Time       time.Time `json:"time"`
	AgeSeconds int64     `json:"ageSeconds"`
	// Message is what the run did, or its first error. It is "" if the run has not said, or its log was not read.
	Message string `json:"message"`
}

// contentRuns are those that count, newest first. The Job of a commit covers every resource, so no run before it does.
// Of a schedule, those count back to the last one that has ended.
func (in *inspection) contentRuns() (runs []*workload) {
	ended := map[string]bool{}
	for _, w := range filter(in.all, func(w *workload) bool { return w.Role == instance.Content && w.job != nil }) {
		if !w.isBackground() {
			return append(runs, w)
		}
		if !ended[w.Resource] {
			runs, ended[w.Resource] = append(runs, w), w.hasEnded()
		}
	}
	return runs
}

func (w *workload) hasEnded() bool { return w.done() || w.failure() != nil }

// contentLogs names the log of each run's last try, which ends with the result and the nodes.
func (in *inspection) contentLogs() (logs []Log) {
	for _, w := range in.contentRuns() {
		if log, hasPod := w.lastLog(); hasPod && w.hasEnded() {
			logs = append(logs, log)
		} else {
			logs = append(logs, w.tellingLogs()...)
		}
	}
	return logs
}

func (w *workload) lastLog() (log Log, hasPod bool) {
	if len(w.pods) == 0 {
		return Log{}, false
	}
	pod := w.pods[0]
	return Log{pod.Namespace, pod.Name, instance.ContentContainer}, true
}

// outcome is the last line of a run's last try. That of a failed one is in the pod's status too, so a dump has it.
func (in *inspection) outcome(w *workload) scriptLine {
	log, hasPod := w.lastLog()
	if !hasPod {
		return scriptLine{}
	}
	status := first(w.pods[0].Status.ContainerStatuses, func(c corev1.ContainerStatus) bool { return c.Name == log.Container })
	ended := cmp.Or(status.State.Terminated, &corev1.ContainerStateTerminated{})
	return lastScriptLine(cmp.Or(in.logs[log], ended.Message))
}

// contentCause is asked once AWX is up. Only the Job of a commit is waited for.
func (in *inspection) contentCause() *Cause {
	runs := in.contentRuns()
	for _, w := range runs {
		if c := in.contentRunCause(w); c != nil && (!c.isProgress() || !w.isBackground()) && !in.isRepaired(w, runs) {
			c.about = w.String()
			return c
		}
	}
	return nil
}

func (in *inspection) contentRunCause(w *workload) *Cause {
	line := in.outcome(w)
	switch {
	case w.done() || line.code != diag.ContentFailed:
		return in.jobCause(w)
	case w.failure() == nil:
		return progress(diag.Starting, "%s has met an error: %s", w, in.quote(line.text))
	}
	all := "Its log lists what was changed"
	if count := line.values["errors"]; count != "" && count != "1" {
		all += ", and all " + count + " errors"
	}
	return problem(diag.ContentFailed, final, "%s could not apply all content: %s", w, in.quote(line.text)).
		fix("%s: %s. Correct the AWXContent, or what it refers to.", all, in.kubectl("logs", w.pods[0].Name)).then(in.runAgain(w))
}

// isRepaired says whether a later run has succeeded for each resource in which a failed one had errors.
func (in *inspection) isRepaired(failed *workload, runs []*workload) bool {
	later := runs[:slices.Index(runs, failed)]
	stillFails := func(resource string) bool {
		return !slices.ContainsFunc(later, func(w *workload) bool { return w.Resource == resource && w.done() })
	}
	return failed.failure() != nil && !slices.ContainsFunc(strings.Split(in.outcome(failed).values["resources"], ","), stillFails)
}

// content is nil for an instance that has none. Of several resources, one that fails is the one to know of.
func (in *inspection) content() *Content {
	runs := in.contentRuns()
	last := cmp.Or(
		first(runs, func(w *workload) bool { return w.failure() != nil && !in.isRepaired(w, runs) }),
		first(runs, func(w *workload) bool { return !w.isBackground() && !w.hasEnded() }),
		first(runs, (*workload).hasEnded),
	)
	if last == nil {
		return nil
	}
	c := &Content{Result: "pending", Job: last.Name, Time: last.meta.CreationTimestamp.Time}
	if failure := last.failure(); failure != nil {
		c.Result, c.Time = "failed", latest(c.Time, failure.LastTransitionTime.Time)
	} else if last.done() {
		c.Result, c.Time = "applied", last.doneAt()
	}
	if line := in.outcome(last); line.code == diag.ContentApplied || line.code == diag.ContentFailed {
		c.Message = in.quote(line.text)
	}
	c.Time, c.AgeSeconds = c.Time.UTC(), int64(max(in.age(c.Time), 0).Seconds())
	return c
}
