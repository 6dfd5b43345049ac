package awx

import (
	rbacv1 "k8s.io/api/rbac/v1"

	"github.com/awx-krm/awx-krm/generators/awx/spec"
	"github.com/awx-krm/awx-krm/generators/internal/kube"
)

// serviceAccount lets AWX run its jobs as pods, and create image pull Secrets for them.
func serviceAccount(a *spec.AWX) []kube.Object {
	rules := []rbacv1.PolicyRule{
		kube.Allow("pods", nil, "get", "list", "watch", "create", "update", "patch", "delete"),
		kube.Allow("pods/log", nil, "get"),
		kube.Allow("pods/attach", nil, "create"),
		kube.Allow("secrets", nil, "get", "create", "delete"),
	}
	if names := serverNames(a); names != nil {
		// For database_restart.py.
		watch := kube.AllowIn("apps", "statefulsets", "get")
		watch.ResourceNames = names
		rules = append(rules, watch)
	}
	return kube.ServiceAccountWithRole(meta(a, a.Name), a.ServiceAccountAnnotations, rules...)
}
