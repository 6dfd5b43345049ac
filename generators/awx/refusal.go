package awx

import (
	corev1 "k8s.io/api/core/v1"
	rbacv1 "k8s.io/api/rbac/v1"

	"github.com/awx-krm/awx-krm/generators/internal/kube"
)

// What a Job needs for refusal.py, which writes the cause of a refusal into the Job's status.

// RefusalReported is the exit code after which a Job must not try again.
const RefusalReported = 4

// RefusalEnv tells a container which Job it belongs to.
func RefusalEnv() []corev1.EnvVar {
	return []corev1.EnvVar{
		kube.FieldEnv("JOB_NAME", "metadata.labels['job-name']"),
		kube.FieldEnv("JOB_UID", "metadata.labels['controller-uid']"),
	}
}

// RefusalRule names no Job, because kustomize would not follow a rename into it.
func RefusalRule() rbacv1.PolicyRule {
	return rbacv1.PolicyRule{APIGroups: []string{"batch"}, Resources: []string{"jobs/status"}, Verbs: []string{"patch"}}
}
