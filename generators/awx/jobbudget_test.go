package awx_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	policyv1 "k8s.io/api/policy/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"

	"github.com/awx-krm/awx-krm/generators/internal/rendertest"
)

func TestByDefaultNoPodOfAJobMayBeEvicted(t *testing.T) {
	outputs := everyPod(t, "")
	budget := rendertest.Get[policyv1.PodDisruptionBudget](outputs[0], "PodDisruptionBudget", "demo-jobs").Spec
	selector, err := metav1.LabelSelectorAsSelector(budget.Selector)
	require.NoError(t, err)

	assert.True(t, selector.Matches(labels.Set{"ansible-awx": "uuid", "ansible-awx-job-id": "7"}))
	for name, pod := range podsOf(outputs...) {
		assert.False(t, selector.Matches(labels.Set(pod.Labels)), name)
	}
	assert.Equal(t, "0", budget.MaxUnavailable.String())
	assert.Nil(t, budget.UnhealthyPodEvictionPolicy, "a playbook runs on while a sidecar is not ready")
}

// The eviction API answers with an error for a pod that has two.
func TestEachNamespaceOfJobsGetsOneBudget(t *testing.T) {
	const groups = "container_groups: [{name: a, namespace: far}, {name: b, namespace: far}, {name: c, namespace: ns}]"
	second := func(spec string) string { return rendertest.Resource("awx.ansible.com/v1beta1", "AWX", "second", spec) }
	own := func(name, selector string) string {
		return rendertest.Resource("policy/v1", "PodDisruptionBudget", name, "{minAvailable: 99, selector: "+selector+"}")
	}
	for name, c := range map[string]struct {
		input string
		want  []string
	}{
		"groups elsewhere":         {rendertest.AWX(groups), []string{"ns/demo-jobs", "far/demo-jobs.ns"}},
		"turned off":               {rendertest.AWX(groups + "\njob_pod_disruption_budget: false"), nil},
		"two instances":            {rendertest.AWX("", second(groups)), []string{"ns/demo-jobs", "far/second-jobs.ns"}},
		"in the other order":       {second("") + "---\n" + rendertest.AWX(""), []string{"ns/demo-jobs"}},
		"one of two turned off":    {rendertest.AWX("job_pod_disruption_budget: false", second("")), []string{"ns/second-jobs"}},
		"the user's own":           {rendertest.AWX(groups, own("mine", "{matchExpressions: [{key: ansible-awx-job-id, operator: Exists}]}")), []string{"far/demo-jobs.ns"}},
		"one for an install":       {rendertest.AWX("", own("mine", "{matchLabels: {ansible-awx: uuid}}")), nil},
		"one for every pod":        {rendertest.AWX("", own("mine", "{}")), nil},
		"one with our name":        {rendertest.AWX("", own("demo-jobs", "{matchLabels: {team: a}}")), nil},
		"one for other pods":       {rendertest.AWX("", own("mine", "{matchLabels: {app: other}}")), []string{"ns/demo-jobs"}},
		"one for a group's labels": {rendertest.AWX("container_groups: [{name: default, pod: {metadata: {labels: {team: a}}}}]", own("mine", "{matchLabels: {team: a}}")), nil},
	} {
		var got []string
		for _, o := range rendertest.Render(t, c.input).Objects {
			if o.Kind == "PodDisruptionBudget" {
				got = append(got, o.Namespace+"/"+o.Name)
			}
		}
		assert.ElementsMatch(t, c.want, got, name)
	}
}
