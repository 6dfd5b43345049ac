package awx

import (
	corev1 "k8s.io/api/core/v1"
	rbacv1 "k8s.io/api/rbac/v1"

	"github.com/awx-krm/awx-krm/generators/awx/spec"
	"github.com/awx-krm/awx-krm/generators/internal/kube"
	"github.com/awx-krm/awx-krm/internal/instance"
)

// JobPod is the base of the pod of every Job. The caller adds the containers and the ServiceAccount.
func JobPod(a *spec.AWX, role instance.Role) kube.Pod {
	return kube.Pod{
		Labels:      a.RoleLabels(role),
		Annotations: a.JobAnnotations,
		PullSecrets: a.ImagePullSecrets,
		PullPolicy:  a.ImagePullPolicy,
		HostAliases: a.HostAliases,
		Placement:   a.JobPlacement(),
		Security:    a.AppSecurity(),
		Init:        trustInit(a),
	}
}

// JobEnv tells a container which Job it belongs to.
func JobEnv() []corev1.EnvVar {
	return []corev1.EnvVar{
		kube.FieldEnv("JOB_NAME", "metadata.labels['job-name']"),
		kube.FieldEnv("JOB_UID", "metadata.labels['controller-uid']"),
	}
}

// StateRules allow reading and writing the state ConfigMap.
func StateRules(a *spec.AWX) []rbacv1.PolicyRule {
	return []rbacv1.PolicyRule{kube.Allow("configmaps", nil, "create"), kube.Allow("configmaps", []string{instance.StateName(a.Name)}, "get", "patch")}
}

// WorkDir is where a Job's scripts keep their files. They name it too.
const WorkDir = "/var/run/awx-krm"

// WorkMount is in memory, since those files hold passwords.
func WorkMount() kube.Mount {
	work := kube.EmptyDir("awx-krm-work")
	work.EmptyDir.Medium = corev1.StorageMediumMemory
	return work.At(WorkDir)
}
