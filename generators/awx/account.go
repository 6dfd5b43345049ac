package awx

import (
	"github.com/awx-krm/awx-krm/generators/awx/spec"
	"github.com/awx-krm/awx-krm/generators/internal/kube"
)

// account lets AWX run jobs as pods, and give those their registry logins.
func account(a *spec.AWX) []kube.Object {
	return kube.Account(meta(a, a.Name), a.ServiceAccountAnnotations,
		kube.Allow("pods", nil, "get", "list", "watch", "create", "update", "patch", "delete"),
		kube.Allow("pods/log", nil, "get"),
		kube.Allow("pods/attach", nil, "create"),
		kube.Allow("secrets", nil, "get", "create", "delete"),
	)
}
