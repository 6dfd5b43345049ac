//go:build e2e

package flux

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/awx-krm/awx-krm/e2e/harness"
)

const routeRefused = "the router may not read the Secret"

func imitateOpenShift(t *testing.T, ns *harness.Namespace) {
	ns.DefineKinds(harness.ReadFile(t, "e2e/flux/testdata/route-crd.yaml"))
	policy := harness.Path(t, "e2e/flux/testdata/route-policy.yaml")
	ns.Kubectl("create", "-f", policy)
	t.Cleanup(func() { ns.Kubectl("delete", "-f", policy) })

	const route = `{"apiVersion": "route.openshift.io/v1", "kind": "Route", "metadata": {"name": "r"}, "spec": {"tls": {"externalCertificate": {"name": "s"}}}}`
	require.EventuallyWithT(t, func(t *assert.CollectT) {
		_, err := ns.TryKubectl(route, "create", "--dry-run=server", "--validate=false", "-f", "-")
		assert.ErrorContains(t, err, routeRefused)
	}, time.Minute, time.Second, "the policy takes effect")
}

func publishRoute(t *testing.T, secret string) string {
	return publishExample(t, "{replicas: 0, ingress_type: route, ingress_hosts: null, route_host: 'awx.${DOMAIN}', route_tls_secret: "+secret+"}")
}

func TestARouteWithACertificateNeedsASecondKustomization(t *testing.T) {
	ns := harness.New(t)
	imitateOpenShift(t, ns)
	dir := publishRoute(t, "first")

	_, err := newController(t, exampleKustomization(t), ns.Name).tryReconcile(dir)
	require.ErrorContains(t, err, routeRefused)
	assert.Empty(t, ns.Kubectl("get", "roles,deployments", "-o", "name"), "so trying again cannot help")

	layout := kustomizations(t, "route.yaml")
	require.Len(t, layout, 2)
	dependsOn, _, err := unstructured.NestedSlice(layout[1].Object, "spec", "dependsOn")
	require.NoError(t, err)
	require.Equal(t, []any{map[string]any{"name": layout[0].GetName()}}, dependsOn)
	rest, route := newController(t, layout[0], ns.Name), newController(t, layout[1], ns.Name)

	assert.Subset(t, rest.reconcile(dir), []string{"RoleBinding/awx-route-certificate created", "Deployment/awx-web created"})
	assert.Equal(t, []string{"Route/awx created"}, route.reconcile(dir))
	assert.Equal(t, "awx.example.com first", ns.Field("route/awx", "{.spec.host} {.spec.tls.externalCertificate.name}"))
	whole := harness.Objects(t, build(t, dir, exampleKustomization(t)))
	assert.Len(t, rest.inventory, len(whole)-1, "only the Route is left out")

	dir = publishRoute(t, "renamed")
	assert.Contains(t, rest.reconcile(dir), "Role/awx-route-certificate configured")
	assert.Equal(t, []string{"Route/awx configured"}, route.reconcile(dir))
	assert.Equal(t, "renamed", ns.Field("route/awx", "{.spec.tls.externalCertificate.name}"))
}
