package awx_test

import (
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"

	"github.com/awx-krm/awx-krm/generators/internal/rendertest"
)

func apartFrom(field, term string) string {
	return field + ": {podAntiAffinity: {requiredDuringSchedulingIgnoredDuringExecution: [{topologyKey: kubernetes.io/hostname, " + term + "}]}}\n"
}

func requiredApart(pod corev1.PodTemplateSpec) []corev1.PodAffinityTerm {
	if a := pod.Spec.Affinity; a != nil && a.PodAntiAffinity != nil {
		return a.PodAntiAffinity.RequiredDuringSchedulingIgnoredDuringExecution
	}
	return nil
}

// repels says whether one pod's rules keep it and another pod apart. The scheduler obeys those of both.
func repels(t *testing.T, pod, other corev1.PodTemplateSpec) bool {
	t.Helper()
	return slices.ContainsFunc(requiredApart(pod), func(term corev1.PodAffinityTerm) bool {
		selector, err := metav1.LabelSelectorAsSelector(term.LabelSelector)
		require.NoError(t, err)
		return selector.Matches(labels.Set(other.Labels))
	})
}

func TestJobsMayShareANodeWithEveryPodOfTheInstance(t *testing.T) {
	for _, fields := range []string{
		apartFrom("task_affinity", "labelSelector: {matchLabels: {app.kubernetes.io/name: demo-task}}"),
		apartFrom("affinity", "labelSelector: {matchExpressions: [{key: app.kubernetes.io/name, operator: In, values: [demo-web, demo-task]}]}"),
		apartFrom("affinity", "labelSelector: {matchLabels: {app.kubernetes.io/part-of: demo}}, namespaces: [ns]"),
		apartFrom("task_affinity", "labelSelector: {matchLabels: {app.kubernetes.io/component: awx}}"),
	} {
		pods := podsOf(everyPod(t, fields)...)
		require.True(t, repels(t, pods["demo-task"], pods["demo-task"]), fields)

		for _, name := range []string{"demo-secrets", "demo-migration", "once-backup", "nightly-backup", "back-restore"} {
			require.Contains(t, pods, name)
			job := pods[name]
			job.Labels["job-name"] = name // as Kubernetes does
			for other, pod := range pods {
				assert.False(t, repels(t, job, pod) || repels(t, pod, job), "%s and %s: %s", name, other, fields)
			}
		}
	}
}

func TestJobsKeepTheRestOfTheTaskPodsAffinity(t *testing.T) {
	for _, fields := range []string{
		apartFrom("affinity", "labelSelector: {matchLabels: {app: untrusted}}"),
		apartFrom("affinity", "labelSelector: {matchLabels: {app.kubernetes.io/name: demo-task}}, namespaces: [staging]"),
		"affinity: {podAntiAffinity: {preferredDuringSchedulingIgnoredDuringExecution: [{weight: 1, podAffinityTerm: {topologyKey: zone, labelSelector: {}}}]}}",
	} {
		out := rendertest.Render(t, rendertest.AWX(fields))

		assert.Equal(t, out.Pod("Deployment", "demo-task").Spec.Affinity, out.Pod("Job", "demo-migration").Spec.Affinity, fields)
		assert.Empty(t, out.Notes, fields)
	}
}

func TestANoteSaysWhenARolloutNeedsASpareNode(t *testing.T) {
	const web = "labelSelector: {matchLabels: {app.kubernetes.io/name: demo-web}}"
	for fields, want := range map[string]int{
		apartFrom("web_affinity", web):                                         1,
		apartFrom("affinity", web):                                             1,
		apartFrom("task_affinity", web):                                        0,
		apartFrom("web_affinity", web+", matchLabelKeys: [pod-template-hash]"): 0,
	} {
		assert.Len(t, notesWith(rendertest.Render(t, rendertest.AWX(fields)), "spare node"), want, fields)
	}
}
