package awx

import (
	"strconv"

	corev1 "k8s.io/api/core/v1"
	rbacv1 "k8s.io/api/rbac/v1"

	"github.com/awx-krm/awx-krm/generators/awx/spec"
	"github.com/awx-krm/awx-krm/generators/internal/kube"
	"github.com/awx-krm/awx-krm/internal/instance"
)

// keyRotation is the content of instance.KeyRotationFile.
func keyRotation(a *spec.AWX) string {
	if a.PreviousSecretKey.Name == "" {
		return ""
	}
	return a.PreviousSecretKey.Name + " to " + a.Secrets.SecretKey.Name
}

// withKeyRotation gives the migration Job's container what it needs to encrypt the stored secrets anew.
func withKeyRotation(a *spec.AWX, c kube.Container) kube.Container {
	if keyRotation(a) == "" {
		return c
	}
	previous := kube.SecretVolume(instance.PreviousSecretKeyVolume, a.PreviousSecretKey.Name, kube.Keys(instance.SecretKeyKey)...)
	// The field may outlive a Secret that is not in the input, as when the namespace is made anew.
	previous.Secret.Optional = kube.OrNil(a.PreviousSecretKey.Given == nil)
	c.Mounts = append(c.Mounts, previous.At(instance.PreviousSecretKeyDir))
	c.Env = append(c.Env,
		corev1.EnvVar{Name: "KEY_ROTATION", Value: keyRotation(a)},
		corev1.EnvVar{Name: instance.GraceVariable, Value: strconv.FormatInt(a.TerminationGracePeriodSeconds, 10)},
	)
	return c
}

// FenceRules let a Job read whether the input still asks for its work, and stop AWX's pods.
func FenceRules(a *spec.AWX) []rbacv1.PolicyRule {
	return []rbacv1.PolicyRule{
		kube.Allow("configmaps", []string{instance.ScriptsName(a.Name)}, "get"),
		kube.Allow("pods", nil, "list", "delete"),
		kube.AllowIn("apps", "replicasets", "list", "delete"),
	}
}
