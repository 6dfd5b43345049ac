package awx

import (
	corev1 "k8s.io/api/core/v1"
	rbacv1 "k8s.io/api/rbac/v1"

	"github.com/awx-krm/awx-krm/generators/awx/spec"
	"github.com/awx-krm/awx-krm/generators/internal/kube"
)

// What the migration Job has in common with the Jobs that copy data.

// Refused is the exit code of a script that finds it unsafe to go on, as when a restore finds a database that holds
// data. The Job must not try again. The reason ends the container's log, and so becomes the message of its pod.
const Refused = 3

// JobEnv tells a container which Job it belongs to.
func JobEnv() []corev1.EnvVar {
	return []corev1.EnvVar{
		kube.FieldEnv("JOB_NAME", "metadata.labels['job-name']"),
		kube.FieldEnv("JOB_UID", "metadata.labels['controller-uid']"),
	}
}

// StateRules allow reading and writing the state ConfigMap.
func StateRules(a *spec.AWX) []rbacv1.PolicyRule {
	return []rbacv1.PolicyRule{kube.Allow("configmaps", nil, "create"), kube.Allow("configmaps", []string{stateName(a)}, "get", "patch")}
}
