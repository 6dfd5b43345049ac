package generators_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/awx-krm/awx-krm/generators/internal/rendertest"
)

// No cluster test has OpenShift's CRD, so check a change here against it. Each spec states the
// server's defaults, which would else show as drift.
func TestEachKindOfRouteInFull(t *testing.T) {
	hopNode := rendertest.Resource("awx.ansible.com/v1alpha1", "AWXMeshIngress", "hop",
		"{deployment_name: demo, ingress_type: route, external_hostname: hop.example.com}")

	for name, c := range map[string]struct{ fields, route, want string }{
		"edge": {"", "demo", `
port: {targetPort: http}
tls: {termination: edge, insecureEdgeTerminationPolicy: Redirect}
to: {kind: Service, name: demo-service, weight: 100}`},
		"edge with a certificate": {"route_host: awx.example.com\nroute_tls_secret: tls", "demo", `
host: awx.example.com
port: {targetPort: http}
tls: {termination: edge, insecureEdgeTerminationPolicy: Redirect, externalCertificate: {name: tls}}
to: {kind: Service, name: demo-service, weight: 100}`},
		"passthrough": {"route_tls_termination_mechanism: passthrough\nroute_tls_secret: tls", "demo", `
port: {targetPort: https}
tls: {termination: passthrough, insecureEdgeTerminationPolicy: Redirect}
to: {kind: Service, name: demo-service, weight: 100}`},
		"hop node": {"", "hop", `
host: hop.example.com
port: {targetPort: ws}
tls: {termination: passthrough, insecureEdgeTerminationPolicy: None}
to: {kind: Service, name: hop, weight: 100}`},
	} {
		t.Run(name, func(t *testing.T) {
			out := rendertest.Render(t, rendertest.AWX("ingress_type: route\n"+c.fields, hopNode))

			_, spec, _ := strings.Cut(out.Text("Route", c.route), "\nspec:")
			assert.YAMLEq(t, c.want+"\nwildcardPolicy: None", spec)
		})
	}
}
