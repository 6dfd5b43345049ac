//go:build e2e

package e2e

import (
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"sigs.k8s.io/yaml"

	"github.com/awx-krm/awx-krm/e2e/harness"
)

// crdFiles are within the modules that crd-modules.txt pins.
var crdFiles = map[string][]string{
	"sigs.k8s.io/gateway-api":       {"config/crd/standard/gateway.networking.k8s.io_httproutes.yaml", "config/crd/standard/gateway.networking.k8s.io_tlsroutes.yaml"},
	"github.com/traefik/traefik/v3": {"docs/content/reference/dynamic-configuration/traefik.io_ingressroutetcps.yaml"},
	"github.com/prometheus-operator/prometheus-operator": {
		"example/prometheus-operator-crd/monitoring.coreos.com_servicemonitors.yaml",
		"example/prometheus-operator-crd/monitoring.coreos.com_prometheusrules.yaml",
	},
}

// It is not parallel, so that no other test has CRDs of these names meanwhile.
func TestTheMakersCRDsAcceptOurObjects(t *testing.T) {
	ns := harness.New(t)
	for module, files := range crdFiles {
		ns.DefineMakersKinds(module, files...)
	}
	manifests := ns.Render(
		harness.AWX(t, "gateway", "{ingress_type: httproute, gateway_parent_refs: [{name: public}]}"),
		harness.AWX(t, "listeners", `
ingress_type: httproute
ingress_path: /awx/*
ingress_hosts: [{hostname: awx.example.com}, {hostname: "*.example.org"}]
gateway_parent_refs:
  - {name: public, namespace: gateways, sectionName: http}
  - {name: public, namespace: gateways, sectionName: https, port: 443}
  - {name: team, kind: ListenerSet}`),
		hopNodeOf(t, "gateway", "hop-traefik", "IngressRouteTCP"),
		`{apiVersion: ascender.ansible.com/v1alpha1, kind: AscenderMeshIngress, metadata: {name: hop-gateway},
  spec: {deployment_name: gateway, ingress_type: TLSRoute, external_hostname: hop.example.org, gateway_parent_refs: [{name: public}]}}`,
		harness.AWX(t, "monitored", "{monitoring: {labels: {release: prometheus}}}"),
		harness.AWX(t, "passthrough", "{monitoring: true, ingress_type: route, route_tls_termination_mechanism: passthrough, route_tls_secret: tls}"),
	)
	kinds := []string{"HTTPRoute", "TLSRoute", "IngressRouteTCP", "ServiceMonitor", "PrometheusRule"}
	objects := slices.DeleteFunc(harness.Objects(t, manifests), func(o harness.Object) bool { return !slices.Contains(kinds, o.Kind) })
	require.Len(t, objects, 8)

	dryRun := func(manifest string) (string, error) {
		return ns.TryKubectl(manifest, "create", "--dry-run=server", "--validate=strict", "-o", "yaml", "-f", "-")
	}
	specOf := func(manifest string) any {
		var object struct{ Spec any }
		require.NoError(t, yaml.Unmarshal([]byte(manifest), &object))
		return object.Spec
	}
	for _, o := range objects {
		stored, err := dryRun(o.YAML)
		require.NoError(t, err)
		assert.Equal(t, specOf(o.YAML), specOf(stored), "a default that the server adds to %s would show as drift", o.Name)

		_, err = dryRun(strings.Replace(o.YAML, "\nspec:\n", "\nspec:\n  misspelt: 1\n", 1))
		assert.ErrorContains(t, err, "spec.misspelt", "the CRD of %s checks nothing", o.Kind)
	}
}

func hopNodeOf(t *testing.T, awx, name, ingressType string) string {
	t.Helper()
	return harness.YAML(t, map[string]any{
		"apiVersion": "awx.ansible.com/v1alpha1",
		"kind":       "AWXMeshIngress",
		"metadata":   map[string]any{"name": name},
		"spec":       map[string]any{"deployment_name": awx, "ingress_type": ingressType, "external_hostname": "hop.example.com"},
	})
}
