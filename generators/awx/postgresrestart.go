package awx

import (
	rbacv1 "k8s.io/api/rbac/v1"

	"github.com/awx-krm/awx-krm/generators/awx/spec"
	"github.com/awx-krm/awx-krm/generators/internal/kube"
	"github.com/awx-krm/awx-krm/internal/instance"
)

// restartHold keeps Kubernetes from replacing the pod after a change, so that database_restart.py can let the jobs finish first.
// The usual way is updateStrategy: OnDelete, but server-side apply refuses that on a live StatefulSet.
func restartHold(a *spec.AWX) (minReadySeconds int32) {
	if tasks := a.TaskCount(); tasks != nil && *tasks == 0 {
		return 0 // no pod runs that script
	}
	return instance.HeldForEver
}

// restartRole lets that script see a change. AWX's own Role already lets it delete the pod.
func restartRole(a *spec.AWX) []kube.Object {
	rule := kube.AllowIn("apps", "statefulsets", "get")
	rule.ResourceNames = serverNames(a)
	account := rbacv1.Subject{Kind: rbacv1.ServiceAccountKind, Name: a.Name, Namespace: a.Namespace}
	return kube.RoleAndBinding(meta(a, a.Named("postgres-restart")), account, rule)
}

func serverNames(a *spec.AWX) (names []string) {
	for _, server := range servers(a) {
		names = append(names, postgresMeta(server).Name)
	}
	return names
}
