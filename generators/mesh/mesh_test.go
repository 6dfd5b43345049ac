package mesh_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"

	"github.com/awx-krm/awx-krm/generators/internal/rendertest"
)

func hop(spec string) string {
	return rendertest.Resource("awx.ansible.com/v1alpha1", "AWXMeshIngress", "hop", "deployment_name: demo\n"+spec)
}

func TestEachIngressTypeExposesTheHopNode(t *testing.T) {
	for name, c := range map[string]struct{ awx, spec, kind, want string }{
		"nginx":                {"", "ingress_type: Ingress\ningress_controller: nginx", "Ingress", `ssl-passthrough: "true"`},
		"Traefik":              {"", "ingress_type: IngressRouteTCP", "IngressRouteTCP", "apiVersion: traefik.io/v1alpha1"},
		"an old Traefik":       {"", "ingress_type: IngressRouteTCP\ningress_api_version: traefik.containo.us/v1alpha1", "IngressRouteTCP", "traefik.containo.us"},
		"a Route on OpenShift": {"platform: openshift", "route_annotations: {a: b}", "Route", "termination: passthrough"},
	} {
		t.Run(name, func(t *testing.T) {
			text := rendertest.Render(t, rendertest.AWX(c.awx, hop("external_hostname: hop.example.com\n"+c.spec))).Text(c.kind, "hop")

			assert.Contains(t, text, c.want)
			assert.Contains(t, text, "hop.example.com")
		})
	}
}

func TestTheMigrationJobRegistersTheHopNode(t *testing.T) {
	alone := rendertest.Render(t, rendertest.AWX(""))
	out := rendertest.Render(t, rendertest.AWX("", hop("external_hostname: hop.example.com\nexternal_ipaddress: 192.0.2.1")))

	assert.Regexp(t, `"name": "hop",\s+"external": "hop.example.com"`, rendertest.Get[corev1.ConfigMap](out, "ConfigMap", "demo-scripts").Data["bootstrap.json"])
	assert.NotEqual(t, alone.Names("Job"), out.Names("Job"))
	assert.Equal(t, alone.Pod("Deployment", "demo-task"), out.Pod("Deployment", "demo-task"))
	assert.Subset(t, out.Container("Deployment", "hop", "hop-mesh-ingress").Args, []string{"dnsname=hop.example.com", "ipaddress=192.0.2.1"})
}

func TestAHopNodesOwnResourcesReplaceThoseOfItsAWX(t *testing.T) {
	resources := func(spec string) corev1.ResourceRequirements {
		out := rendertest.Render(t, rendertest.AWX("ee_resource_requirements: {limits: {memory: 1Gi}}", hop(spec)))
		return out.Container("Deployment", "hop", "hop-mesh-ingress").Resources
	}
	inherited, own := resources(""), resources("mesh_ingress_resource_requirements: {requests: {cpu: 50m}, limits: {memory: 200Mi}}")

	assert.Equal(t, "1Gi", inherited.Limits.Memory().String())
	assert.Equal(t, []string{"50m", "200Mi"}, []string{own.Requests.Cpu().String(), own.Limits.Memory().String()})
}

func TestRefusals(t *testing.T) {
	elsewhere := "apiVersion: awx.ansible.com/v1beta1\nkind: AWX\nmetadata: {name: demo, namespace: other}\n---\n"
	for name, c := range map[string]struct{ input, field string }{
		"no AWX":                      {hop(""), "spec.deployment_name"},
		"an AWX in another namespace": {elsewhere + hop(""), "spec.deployment_name"},
		"no host name":                {rendertest.AWX("", hop("ingress_type: route")), "spec.external_hostname"},
	} {
		t.Run(name, func(t *testing.T) {
			out := rendertest.Try(t, c.input)

			require.Len(t, out.Errors, 1)
			assert.Contains(t, out.Errors[0], c.field)
			assert.Empty(t, out.Objects)
		})
	}
}

func TestAGenerationHasSecretsOfItsOwn(t *testing.T) {
	const keys = "tls.crt: x, tls.key: x"
	out := rendertest.Render(t, rendertest.AWX("mesh_keys_generation: 2", hop(""), rendertest.Secret("demo-receptor-ca-2", keys)))
	for _, name := range []string{"demo-web", "demo-task", "hop"} {
		assert.Contains(t, out.Text("Deployment", name), "secretName: demo-receptor-ca-2\n")
	}
	generated := rendertest.Get[corev1.ConfigMap](out, "ConfigMap", "demo-scripts").Data["secrets.json"]
	assert.Contains(t, generated, `"demo-receptor-work-signing-2"`)
	assert.NotContains(t, generated, "receptor-ca")

	left := rendertest.Render(t, rendertest.AWX("mesh_keys_generation: 2", rendertest.Secret("demo-receptor-ca", keys)))
	require.Len(t, left.Warnings, 1)
	assert.Contains(t, left.Warnings[0], "name yours demo-receptor-ca-2")
}
