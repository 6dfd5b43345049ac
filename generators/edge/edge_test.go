package edge_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	networkingv1 "k8s.io/api/networking/v1"

	"github.com/awx-krm/awx-krm/generators/internal/rendertest"
)

func edge(spec string) string {
	return named("edge", spec)
}

func named(name, spec string) string {
	return rendertest.Resource("awx-krm.dev/v1alpha1", "EdgeIngress", name, spec)
}

func withAddress(fields string) string {
	return edge("floating_ip: {address: 192.0.2.10, interface: eth0, " + fields + "}")
}

func TestBadInputIsRefused(t *testing.T) {
	const scaleway = "scaleway: {zone: fr-par-1, token_secret: key, api_url: "
	for name, c := range map[string]struct{ stream, want string }{
		"no namespace":         {strings.Replace(edge(""), ", namespace: ns", "", 1), "metadata.namespace: is required"},
		"long name":            {named(strings.Repeat("e", 48), ""), "metadata.name: has 48 characters"},
		"one class twice":      {edge("") + "---\n" + named("second", ""), "metadata.name: would generate IngressClass nginx"},
		"URL as address":       {edge("publish_addresses: ['https://a.example']"), "spec.publish_addresses[0]: must be"},
		"generated flag":       {edge("extra_args: ['--entryPoints.web.address=:80']"), "spec.extra_args[0]: sets --entrypoints.web.address"},
		"configuration file":   {edge("extra_args: [--configFile=/a.yaml]"), "spec.extra_args[0]: would make Traefik ignore"},
		"not a flag":           {edge("extra_args: [DEBUG]"), "spec.extra_args[0]: must be one flag"},
		"no address":           {edge("floating_ip: {interface: eth0}"), "spec.floating_ip.address: is required"},
		"no interface":         {edge("floating_ip: {address: 192.0.2.10}"), "spec.floating_ip.interface: is required"},
		"prefix length":        {edge("floating_ip: {address: 192.0.2.10/24, interface: eth0}"), "spec.floating_ip.address: must be an IP address"},
		"loopback":             {edge("floating_ip: {address: 127.0.0.1, interface: eth0}"), "spec.floating_ip.address: must be an address that a node"},
		"zone":                 {edge(`floating_ip: {address: "fe80::1%a }", interface: eth0}`), "spec.floating_ip.address: must be an IP address"},
		"syntax by a variable": {edge(`floating_ip: {address: "${IP} }", interface: eth0}`), "spec.floating_ip.address: must be an IP address or one"},
		"syntax in interface":  {edge(`floating_ip: {address: 192.0.2.10, interface: "eth0 }"}`), "spec.floating_ip.interface: must be one word"},
		"long interface":       {edge("floating_ip: {address: 192.0.2.10, interface: enp0s31f6-public}"), "spec.floating_ip.interface: is longer"},
		"router ID":            {withAddress("router_id: 256"), "spec.floating_ip.router_id: must be"},
		"one peer":             {withAddress("peers: [192.0.2.11]"), "spec.floating_ip.peers: has one address"},
		"peer twice":           {withAddress("peers: [192.0.2.11, 192.0.2.11]"), "spec.floating_ip.peers[1]: is listed twice"},
		"floating peer":        {withAddress("peers: [192.0.2.11, 192.0.2.10]"), "spec.floating_ip.peers[1]: is the floating address"},
		"two IP versions":      {withAddress("peers: [192.0.2.11, '2001:db8::1']"), "spec.floating_ip.peers[1]: must be of the same IP version"},
		"empty hook":           {withAddress("hook: {}"), "spec.floating_ip.hook: needs scaleway or command"},
		"two hooks":            {withAddress("hook: {command: [move], " + scaleway + "'https://cloud.test'}}"), "spec.floating_ip.hook: has both"},
		"token in the clear":   {withAddress("hook: {" + scaleway + "'http://cloud.test'}}"), "spec.floating_ip.hook.scaleway.api_url: must be an https"},
	} {
		t.Run(name, func(t *testing.T) {
			errors := rendertest.Try(t, c.stream).Errors
			require.Len(t, errors, 1)
			assert.Contains(t, errors[0], c.want)
		})
	}
}

func TestNamesAndSelectorsStay(t *testing.T) {
	output := rendertest.Render(t, withAddress(""))
	var names []string
	for _, object := range output.Objects {
		names = append(names, object.String())
	}
	assert.ElementsMatch(t, []string{
		"ServiceAccount ns/edge-controller", "ClusterRole edge-ingress.ns.edge", "ClusterRoleBinding edge-ingress.ns.edge", "IngressClass nginx",
		"DaemonSet ns/edge-controller", "Service ns/edge-controller", "Deployment ns/edge-default-backend", "Service ns/edge-default-backend",
		"ConfigMap ns/edge-keepalived", "DaemonSet ns/edge-keepalived",
	}, names)
	for _, component := range []string{"controller", "keepalived"} {
		spec := rendertest.Get[appsv1.DaemonSet](output, "DaemonSet", "edge-"+component).Spec
		assert.Equal(t, map[string]string{
			"app.kubernetes.io/name": "edge-ingress", "app.kubernetes.io/instance": "edge", "app.kubernetes.io/component": component,
		}, spec.Selector.MatchLabels)
		assert.Equal(t, map[string]string{"role": "ingress-controller"}, spec.Template.Spec.NodeSelector)
		assert.Equal(t, component == "keepalived", spec.Template.Spec.HostNetwork)
	}
}

func TestHostPortsLeadToTheEntryPoints(t *testing.T) {
	traefik := rendertest.Render(t, edge("")).Container("DaemonSet", "edge-controller", "traefik")
	assert.Subset(t, traefik.Ports, []corev1.ContainerPort{{Name: "http", ContainerPort: 8000, HostPort: 80}, {Name: "https", ContainerPort: 8443, HostPort: 443}})
	assert.Subset(t, traefik.Args, []string{"--entrypoints.web.address=:8000", "--entrypoints.websecure.address=:8443"})
}

func TestStatusIsWrittenOnlyWithAnAddress(t *testing.T) {
	for name, c := range map[string]struct{ stream, want string }{
		"none":          {edge(""), ""},
		"floating":      {withAddress(""), "192.0.2.10"},
		"Flux variable": {edge(`floating_ip: {address: "${IP}", interface: "${NIC}"}`), "${IP}"},
		"listed":        {withAddress("") + "  publish_addresses: [edge.example, 198.51.100.1]", "edge.example,198.51.100.1"},
		"turned off":    {withAddress("") + "  publish_addresses: []", ""},
	} {
		t.Run(name, func(t *testing.T) {
			output := rendertest.Render(t, c.stream)
			_, published, _ := strings.Cut(strings.Join(output.Container("DaemonSet", "edge-controller", "traefik").Args, " "), "publishstatusaddress=")
			assert.Equal(t, c.want, published)
			assert.Equal(t, c.want != "", strings.Contains(output.Text("ClusterRole", "edge-ingress.ns.edge"), "ingresses/status"))
		})
	}
}

func TestDefaultClassAlsoServesIngressesWithNone(t *testing.T) {
	for value, annotation := range map[string]string{"true": "true", "false": ""} {
		output := rendertest.Render(t, edge("default_ingress_class: "+value))
		class := rendertest.Get[networkingv1.IngressClass](output, "IngressClass", "nginx")
		assert.Equal(t, annotation, class.Annotations[networkingv1.AnnotationIsDefaultIngressClass])
		assert.Contains(t, output.Container("DaemonSet", "edge-controller", "traefik").Args, "--providers.kubernetesingressnginx.watchingresswithoutclass="+value)
	}
}

func TestRegistryMovesOnlyDefaultImages(t *testing.T) {
	output := rendertest.Render(t, withAddress("hook: {command: [move]}")+"  image_registry: mirror.example\n  default_backend_image: pages.example/errors:1")
	assert.Equal(t, "mirror.example/library/traefik:v3.7.9", output.Container("DaemonSet", "edge-controller", "traefik").Image)
	assert.Equal(t, "mirror.example/osixia/keepalived:2.3.4", output.Container("DaemonSet", "edge-keepalived", "keepalived").Image)
	assert.Equal(t, "mirror.example/library/python:3.12-slim", output.Container("DaemonSet", "edge-keepalived", "hook").Image)
	backend := output.Container("Deployment", "edge-default-backend", "default-backend")
	assert.Equal(t, "pages.example/errors:1", backend.Image)
	assert.Empty(t, backend.Args)
}

func TestEveryContainerHasTheKindsOfLimitThatTheControllerHas(t *testing.T) {
	const floating = "floating_ip: {address: 192.0.2.10, interface: eth0, hook: {command: [a]}}\n"
	for limits, want := range map[string]int{"{}": 0, "{memory: 1Gi}": 1, "{cpu: 1, memory: 1Gi}": 2} {
		out := rendertest.Render(t, edge(floating+"resources: {limits: "+limits+"}"))

		for _, c := range append(out.Pod("DaemonSet", "edge-keepalived").Spec.Containers, out.Pod("Deployment", "edge-default-backend").Spec.Containers...) {
			assert.Len(t, c.Resources.Limits, want, "%s with %s", c.Name, limits)
		}
	}
}
