package awx

import (
	"github.com/awx-krm/awx-krm/generators/awx/spec"
	"github.com/awx-krm/awx-krm/generators/internal/kube"
)

// serviceAccount lets AWX run its jobs as pods, and create image pull Secrets for them.
func serviceAccount(a *spec.AWX) []kube.Object {
	return kube.ServiceAccountWithRole(meta(a, a.Name), a.ServiceAccountAnnotations,
		kube.Allow("pods", nil, "get", "list", "watch", "create", "update", "patch", "delete"),
		kube.Allow("pods/log", nil, "get"),
		kube.Allow("pods/attach", nil, "create"),
		kube.Allow("secrets", nil, "get", "create", "delete"),
	)
}
