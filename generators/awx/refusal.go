package awx

import (
	corev1 "k8s.io/api/core/v1"
	rbacv1 "k8s.io/api/rbac/v1"

	"github.com/awx-krm/awx-krm/generators/internal/kube"
)

// A Job refuses when going on would be unsafe, as when a restore finds a database that holds data.
// This file has what refusal.py needs to write the reason into the Job's status.

// RefusalReported is the exit code of a pod that has reported a refusal. The Job must not try again.
const RefusalReported = 4

// RefusalEnv tells a container which Job it belongs to.
func RefusalEnv() []corev1.EnvVar {
	return []corev1.EnvVar{
		kube.FieldEnv("JOB_NAME", "metadata.labels['job-name']"),
		kube.FieldEnv("JOB_UID", "metadata.labels['controller-uid']"),
	}
}

// RefusalRule allows writing a Job's status. It has no resourceNames, because kustomize would not update them when it renames the Job.
func RefusalRule() rbacv1.PolicyRule {
	return rbacv1.PolicyRule{APIGroups: []string{"batch"}, Resources: []string{"jobs/status"}, Verbs: []string{"patch"}}
}
