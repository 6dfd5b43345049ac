package spec

import (
	"cmp"

	corev1 "k8s.io/api/core/v1"
)

// Probes has the timing of the web and task containers' probes.
type Probes struct {
	// Seconds between checks that all of the web container's processes run. 0 means no probe.
	WebLivenessPeriod int32 `json:"web_liveness_period" min:"0"`
	// Seconds before the first web liveness check.
	WebLivenessInitialDelay int32 `json:"web_liveness_initial_delay" default:"5" min:"0"`
	// Failed web liveness checks in a row that restart the container.
	WebLivenessFailureThreshold int32 `json:"web_liveness_failure_threshold" default:"3" min:"0"`
	// Seconds that a web liveness check may take.
	WebLivenessTimeout int32 `json:"web_liveness_timeout" default:"1" min:"0"`

	// Seconds between requests to the web container's ping endpoint, which take a slow pod out of the Service. 0 means no probe. By default the pod must answer one when it starts, and is then ready while its port is open.
	WebReadinessPeriod *int32 `json:"web_readiness_period" min:"0"`
	// Seconds before the first web readiness check.
	WebReadinessInitialDelay int32 `json:"web_readiness_initial_delay" default:"20" min:"0"`
	// Failed web readiness checks in a row that take the pod out of the Service.
	WebReadinessFailureThreshold int32 `json:"web_readiness_failure_threshold" default:"3" min:"0"`
	// Seconds that a web readiness check may take. The default is 10, or 1 if you set the period.
	WebReadinessTimeout *int32 `json:"web_readiness_timeout" min:"0"`

	// Seconds between checks that all of the task container's processes run. 0 means no probe.
	TaskLivenessPeriod int32 `json:"task_liveness_period" min:"0"`
	// Seconds before the first task liveness check.
	TaskLivenessInitialDelay int32 `json:"task_liveness_initial_delay" default:"5" min:"0"`
	// Failed task liveness checks in a row that restart the container.
	TaskLivenessFailureThreshold int32 `json:"task_liveness_failure_threshold" default:"3" min:"0"`
	// Seconds that a task liveness check may take.
	TaskLivenessTimeout int32 `json:"task_liveness_timeout" default:"1" min:"0"`

	// Seconds between checks that the task pod's dispatcher runs, and that AWX counts the pod as ready. 0 means no probe, and then launches fail during a rollout.
	TaskReadinessPeriod int32 `json:"task_readiness_period" default:"10" min:"0"`
	// Seconds before the first task readiness check.
	TaskReadinessInitialDelay int32 `json:"task_readiness_initial_delay" default:"20" min:"0"`
	// Failed task readiness checks in a row that mark the pod as not ready.
	TaskReadinessFailureThreshold int32 `json:"task_readiness_failure_threshold" default:"3" min:"0"`
	// Seconds that a task readiness check may take.
	TaskReadinessTimeout int32 `json:"task_readiness_timeout" default:"10" min:"0"`
}

// WebLiveness is the web container's liveness probe. Like the next three, it returns nil if its period is 0.
func (p *Probes) WebLiveness(handler corev1.ProbeHandler) *corev1.Probe {
	return probe(handler, p.WebLivenessPeriod, p.WebLivenessInitialDelay, p.WebLivenessFailureThreshold, p.WebLivenessTimeout)
}

// WebReadiness is the web container's readiness probe.
func (p *Probes) WebReadiness(handler corev1.ProbeHandler) *corev1.Probe {
	period, timeout := int32(10), int32(10)
	if p.WebReadinessPeriod != nil {
		period, timeout = *p.WebReadinessPeriod, 1
	}
	return probe(handler, period, p.WebReadinessInitialDelay, p.WebReadinessFailureThreshold, *cmp.Or(p.WebReadinessTimeout, &timeout))
}

// TaskLiveness is the task container's liveness probe.
func (p *Probes) TaskLiveness(handler corev1.ProbeHandler) *corev1.Probe {
	return probe(handler, p.TaskLivenessPeriod, p.TaskLivenessInitialDelay, p.TaskLivenessFailureThreshold, p.TaskLivenessTimeout)
}

// TaskReadiness is the task container's readiness probe.
func (p *Probes) TaskReadiness(handler corev1.ProbeHandler) *corev1.Probe {
	return probe(handler, p.TaskReadinessPeriod, p.TaskReadinessInitialDelay, p.TaskReadinessFailureThreshold, p.TaskReadinessTimeout)
}

func probe(handler corev1.ProbeHandler, period, delay, failures, timeout int32) *corev1.Probe {
	if period == 0 {
		return nil
	}
	return &corev1.Probe{ProbeHandler: handler, PeriodSeconds: period, InitialDelaySeconds: delay, FailureThreshold: failures, TimeoutSeconds: timeout}
}
