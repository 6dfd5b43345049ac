package awx_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	policyv1 "k8s.io/api/policy/v1"
	"k8s.io/apimachinery/pkg/labels"

	"github.com/awx-krm/awx-krm/generators/internal/rendertest"
)

// The eviction API refuses a pod with two budgets, and maxUnavailable cannot count the pods of a Job.
func TestEachDisruptionBudgetCoversOneDeploymentAndLetsAPodGo(t *testing.T) {
	for _, replicas := range []string{"replicas: 1", "replicas: 3", "web_manage_replicas: false"} {
		outputs := everyPod(t, "pod_disruption_budget: true\njob_pod_disruption_budget: false\n"+replicas)
		assert.Equal(t, []string{"demo-web", "demo-task"}, outputs[0].Names("PodDisruptionBudget"))

		for _, name := range outputs[0].Names("PodDisruptionBudget") {
			budget := rendertest.Get[policyv1.PodDisruptionBudget](outputs[0], "PodDisruptionBudget", name).Spec
			assert.Nil(t, budget.MinAvailable)
			assert.Equal(t, 1, budget.MaxUnavailable.IntValue())
			assert.Equal(t, new(policyv1.AlwaysAllow), budget.UnhealthyPodEvictionPolicy)
			for workload, pod := range podsOf(outputs...) {
				assert.Equal(t, workload == name, labels.SelectorFromSet(budget.Selector.MatchLabels).Matches(labels.Set(pod.Labels)), "%s and %s", name, workload)
			}
		}
	}
	assert.Equal(t, []string{"demo-jobs"}, rendertest.Render(t, rendertest.AWX("replicas: 3")).Names("PodDisruptionBudget"))
}
