// Package awx builds the objects of an AWX instance, one file for each.
package awx

import (
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/awx-krm/awx-krm/generators/awx/spec"
	"github.com/awx-krm/awx-krm/generators/internal/input"
	"github.com/awx-krm/awx-krm/generators/internal/kube"
	"github.com/awx-krm/awx-krm/internal/instance"
)

// Load decodes and validates an AWX, and adds it to the instances.
func Load(o *input.Object, instances spec.Instances) *spec.AWX {
	a := spec.Load(o)
	validateMounts(a)
	instances[o] = a
	return a
}

// Build returns the objects of an AWX.
func Build(a *spec.AWX) []kube.Object {
	return slices.Concat(
		serviceAccount(a),
		containerGroupRoles(a),
		[]kube.Object{configMap(a), scriptsConfigMap(a)},
		networkPolicies(a),
		secretsJob(a),
		postgres(a),
		volumeJob(a),
		migrationJob(a),
		projectsClaim(a),
		[]kube.Object{web(a), task(a), service(a)},
		disruptionBudgets(a),
		jobBudgets(a),
		ingress(a),
		route(a),
		httpRoute(a),
		metrics(a),
		monitoring(a),
	)
}

func meta(a *spec.AWX, name string, annotations ...map[string]string) metav1.ObjectMeta {
	return kube.Meta(name, a.Namespace, a.CommonLabels(), annotations...)
}

// workloadMeta is the metadata of a role's workload.
func workloadMeta(a *spec.AWX, role instance.Role, annotations ...map[string]string) metav1.ObjectMeta {
	return kube.Meta(role.Name(a.Name), a.Namespace, a.RoleLabels(role), annotations...)
}
