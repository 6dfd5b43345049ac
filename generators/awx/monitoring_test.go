package awx_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/yaml"

	"github.com/awx-krm/awx-krm/generators/internal/rendertest"
)

func TestSpellingsOfMonitoring(t *testing.T) {
	for value, on := range map[string]bool{
		"true": true, `"True"`: true, "yes": true, "{}": true, "{labels: {a: b}}": true, `"labels: {a: b}"`: true,
		"false": false, "off": false, `""`: false, "null": false,
	} {
		out := rendertest.Render(t, rendertest.AWX("monitoring: "+value))
		assert.Equal(t, on, out.Names("ServiceMonitor") != nil, value)
	}
	for value, message := range map[string]string{
		"enabled":              `spec.monitoring: must be true, false or a map, not "enabled"`,
		`"${ON}"`:              "before Flux fills in ${ON}",
		"[a]":                  "spec.monitoring: must be a map",
		"{label: {a: b}}":      "did you mean labels",
		"{labels: {a: 'b c'}}": "spec.monitoring.labels[a]",
	} {
		errors := rendertest.Try(t, rendertest.AWX("monitoring: "+value)).Errors
		require.Len(t, errors, 1, value)
		assert.Contains(t, errors[0], message)
	}
}

func TestTheScrapeGoesWhereTheReadinessProbeGoes(t *testing.T) {
	for _, spec := range []string{
		"ingress_path: /awx/*",
		"service_type: LoadBalancer\nloadbalancer_protocol: https\nloadbalancer_port: 443",
		"ingress_type: route\nroute_tls_termination_mechanism: passthrough\nroute_tls_secret: tls",
	} {
		out := rendertest.Render(t, rendertest.AWX("monitoring: true\nweb_readiness_period: 5\n"+spec))
		var monitor struct {
			Spec struct {
				Selector  struct{ MatchLabels map[string]string }
				Endpoints []struct{ Port, Path, Scheme string }
			}
		}
		require.NoError(t, yaml.Unmarshal([]byte(out.Text("ServiceMonitor", "demo")), &monitor))
		endpoint, service := monitor.Spec.Endpoints[0], rendertest.Get[corev1.Service](out, "Service", "demo-monitoring")
		probe := out.Container("Deployment", "demo-web", "demo-web").ReadinessProbe.HTTPGet

		assert.Subset(t, service.Labels, monitor.Spec.Selector.MatchLabels)
		assert.Subset(t, out.Pod("Deployment", "demo-web").Labels, service.Spec.Selector)
		assert.Equal(t, service.Spec.Ports[0].Name, endpoint.Port)
		assert.Equal(t, probe.Port, service.Spec.Ports[0].TargetPort)
		assert.Equal(t, probe.Path[:len(probe.Path)-len("ping/")]+"metrics/", endpoint.Path)
		assert.Equal(t, probe.Scheme == corev1.URISchemeHTTPS, endpoint.Scheme == "https")
	}
}

// The rules of each instance also judge those of its name in other namespaces.
func TestTheAlertsDependOnTheNameAlone(t *testing.T) {
	rules := func(spec string, documents ...string) string {
		return rendertest.Render(t, rendertest.AWX("monitoring: true\n"+spec, documents...)).Text("PrometheusRule", "demo")
	}
	backup := rendertest.Resource("awx.ansible.com/v1beta1", "AWXBackup", "nightly", "deployment_name: demo\nschedule: '@daily'")

	assert.Equal(t, rules(""), rules("postgres_managed: false\nreplicas: 3", backup))
	assert.Equal(t, rules(""), rules("postgres_upgrade_from: 13"))
}

func TestAnIdleInstanceIsNotMonitored(t *testing.T) {
	out := rendertest.Render(t, rendertest.AWX("monitoring: true\nidle_deployment: true"))

	assert.Empty(t, out.Names("ServiceMonitor"))
	assert.Empty(t, out.Names("PrometheusRule"))
	assert.NotContains(t, out.Names("Service"), "demo-monitoring")
}

func TestYourOwnMonitoringToken(t *testing.T) {
	with := func(secret string) rendertest.Output {
		return rendertest.Try(t, rendertest.AWX("monitoring: true", secret))
	}
	one, two := with(rendertest.Secret("demo-monitoring-token", "token: one")), with(rendertest.Secret("demo-monitoring-token", "token: two"))
	assert.NotContains(t, one.Text("ConfigMap", "demo-scripts"), "monitoring_token")
	assert.NotEqual(t, one.Text("Job", "demo-migration"), two.Text("Job", "demo-migration"), "a new token must reach AWX")

	assert.Equal(t, []string{"spec.monitoring: Secret demo-monitoring-token has no key token, only password; add what it lacks"},
		with(rendertest.Secret("demo-monitoring-token", "password: one")).Errors)

	hashed := with(rendertest.Secret("demo-monitoring-token, annotations: {internal.config.kubernetes.io/needsHashSuffix: enabled}", "token: one"))
	require.Len(t, hashed.Errors, 1)
	assert.Contains(t, hashed.Errors[0], "disableNameSuffixHash")
}

func TestATokenThatAWXCannotUseIsReported(t *testing.T) {
	long := strings.Repeat("x", 255)
	for token, warnings := range map[string]int{long[:19]: 1, long[:20]: 0, long + `\n`: 0, long + "x": 1, long[:20] + " x": 1, "${TOKEN}": 0} {
		out := rendertest.Render(t, rendertest.AWX("monitoring: true", rendertest.Secret("demo-monitoring-token", `token: "`+token+`"`)))

		assert.Len(t, out.Warnings, warnings, token)
		assert.NotRegexp(t, "xxx", out.Warnings)
	}
}
