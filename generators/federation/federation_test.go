package federation_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/awx-krm/awx-krm/generators/internal/rendertest"
)

const (
	chart       = "stackrox-secured-cluster-services"
	endpoint    = "central_endpoint: central.test:443"
	token       = "token_secret: central"
	certificate = `"-----BEGIN CERTIFICATE-----\nAAAA\n-----END CERTIFICATE-----\n"`
)

func federation(lines ...string) string {
	return rendertest.Resource("awx-krm.dev/v1alpha1", "ClusterFederation", "fleet", strings.Join(lines, "\n")) + "---\n"
}

func chosen(fields string) string {
	return "cluster: lab\nclusters: {lab: {" + fields + "}}"
}

func field(t *testing.T, output rendertest.Output, kind, path string) string {
	t.Helper()
	node, err := yaml.MustParse(output.Text(kind, chart)).Pipe(yaml.Lookup(strings.Split(path, "/")...))
	require.NoError(t, err)
	return yaml.GetValue(node)
}

func TestBadInputIsRefused(t *testing.T) {
	supplied := rendertest.Secret("cluster-registration-secret", "crs: x")
	hashed := strings.Replace(supplied, "ns}", "ns, annotations: {internal.config.kubernetes.io/needsHashSuffix: enabled}}", 1)
	for name, c := range map[string]struct{ stream, want string }{
		"no endpoint":        {federation(token, chosen("")), "spec.central_endpoint: is required"},
		"plain HTTP":         {federation("central_endpoint: http://central.test", token, chosen("")), "spec.central_endpoint: must be a host and port"},
		"endpoint with path": {federation("central_endpoint: central.test/main", token, chosen("")), "spec.central_endpoint: must be a host and port"},
		"port too high":      {federation("central_endpoint: central.test:70000", token, chosen("")), "spec.central_endpoint: must be a host and port"},
		"no token":           {federation(endpoint, chosen("")), "spec.token_secret: is required"},
		"token's key":        {federation(endpoint, token, chosen("")) + rendertest.Secret("central", "api: x"), "spec.token_secret: the Secret central has nothing under the key token"},
		"token elsewhere":    {federation(endpoint, token, chosen("namespace: acs")) + rendertest.Secret("central", "token: x"), "spec.clusters[lab].namespace: is acs, but the Secret central is in ns"},
		"no clusters":        {federation(endpoint, token, "cluster: lab"), "spec.clusters: is required"},
		"empty clusters":     {federation(endpoint, token, "clusters: {}"), "spec.clusters: has no cluster"},
		"no key":             {federation(endpoint, token, "clusters: {b: {}, a: {}}"), "spec.cluster: is required; set it to one of [a b]"},
		"unknown key":        {federation(endpoint, token, "cluster: stagign", "clusters: {staging: {}}"), `spec.cluster: is "stagign", which is not one of the keys [staging]`},
		"variable key":       {federation(endpoint, token, "cluster: ${NAME}", "clusters: {lab: {}}"), "spec.cluster: cannot hold a Flux variable"},
		"bare key":           {federation(endpoint, token, "cluster: lab", "clusters:", "  lab:"), "spec.clusters[lab]: has no value"},
		"one name twice":     {federation(endpoint, token, "cluster: a", "clusters: {a: {}, b: {name: a}}"), "spec.clusters[b].name: is also the name of a"},
		"roxctl":             {federation(endpoint, token, chosen("method: roxctl")), "cannot be declarative; use operator"},
		"no admission pods":  {federation(endpoint, token, chosen("admission_instances: 0")), "spec.clusters[lab].admission_instances: must be"},
		"CA as a file name":  {federation(endpoint, token, chosen(""), "central_ca: ca.pem"), "spec.central_ca: must be the text of a PEM"},
		"CA with its key":    {federation(endpoint, token, chosen(""), "central_ca: BEGIN EC PRIVATE KEY"), "spec.central_ca: holds a private key"},
		"hashed Secret":      {federation(endpoint, chosen("")) + hashed, "by that exact name"},
		"Argo CD, no CA":     {federation(endpoint, token, chosen("method: helm"), "helm: {tool: argocd}"), "spec.helm.service_ca: is required"},
		"supplied, no CA":    {federation(endpoint, chosen("method: helm")) + supplied, "spec.helm.service_ca: is required"},
		"plain repository":   {federation(endpoint, token, chosen("method: helm"), "helm: {repository: http://charts.test}"), "spec.helm.repository: must be an https"},
	} {
		t.Run(name, func(t *testing.T) {
			errors := rendertest.Try(t, c.stream).Errors
			require.Len(t, errors, 1)
			assert.Contains(t, errors[0], c.want)
		})
	}
}

func TestEndpointAsUsersWriteIt(t *testing.T) {
	for written, want := range map[string]struct{ sensor, jobs string }{
		"central.test":             {"central.test:443", "https://central.test:443"},
		"https://central.test/":    {"central.test:443", "https://central.test:443"},
		"wss://central.test:8443":  {"wss://central.test:8443", "https://central.test:8443"},
		"[2001:db8::1]":            {"[2001:db8::1]:443", "https://[2001:db8::1]:443"},
		"${CENTRAL}":               {"${CENTRAL}", "https://${CENTRAL}"},
		"central.${ZONE}:${PORT}/": {"central.${ZONE}:${PORT}", "https://central.${ZONE}:${PORT}"},
	} {
		t.Run(written, func(t *testing.T) {
			output := rendertest.Render(t, federation("central_endpoint: '"+written+"'", token, chosen("")))
			assert.Equal(t, want.sensor, field(t, output, "SecuredCluster", "spec/centralEndpoint"))
			assert.Contains(t, rendertest.Get[corev1.ConfigMap](output, "ConfigMap", "fleet-scripts").Data["central.json"], `"url": "`+want.jobs+`"`)
		})
	}
}

func TestEachMethodSpellsTheSettingsItsOwnWay(t *testing.T) {
	const sizes = "name: Lab One, admission_instances: 1, sensor_resources: {requests: {cpu: 1}}, collector_resources: {requests: {cpu: 2}}, admission_resources: {requests: {cpu: 3}}, "
	for kind, c := range map[string]struct{ method, tool, root, collector string }{
		"SecuredCluster": {"operator", "flux", "spec/", "perNode/collector"},
		"HelmRelease":    {"helm", "flux", "spec/values/", "collector"},
		"Application":    {"helm", "argocd", "spec/source/helm/valuesObject/", "collector"},
	} {
		t.Run(kind, func(t *testing.T) {
			output := rendertest.Render(t, federation(endpoint, token, chosen(sizes+"method: "+c.method), "helm: {tool: "+c.tool+", service_ca: "+certificate+"}"))
			for path, want := range map[string]string{
				"clusterName": "Lab One", "admissionControl/replicas": "1", "sensor/resources/requests/cpu": "1",
				c.collector + "/resources/requests/cpu": "2", "admissionControl/resources/requests/cpu": "3",
			} {
				assert.Equal(t, want, field(t, output, kind, c.root+path), path)
			}
			assert.NotContains(t, output.Text(kind, chart), "valuesFrom")
		})
	}
}

func TestWhichJobsRun(t *testing.T) {
	const sealed = "apiVersion: bitnami.com/v1alpha1\nkind: SealedSecret\nmetadata: {name: cluster-registration-secret, namespace: ns}"
	for name, c := range map[string]struct {
		stream string
		jobs   []string
	}{
		"token alone":          {federation(endpoint, token, chosen("")), []string{"fleet-enrol", "fleet-health"}},
		"supplied and a token": {federation(endpoint, token, chosen("registration_secret_supplied: true")), []string{"fleet-health"}},
		"supplied":             {federation(endpoint, chosen("registration_secret_supplied: true")), nil},
		"in the input":         {federation(endpoint, chosen("")) + rendertest.Secret("cluster-registration-secret", "crs: x"), nil},
		"sealed":               {federation(endpoint, chosen("")) + sealed, nil},
	} {
		t.Run(name, func(t *testing.T) {
			output := rendertest.Render(t, c.stream)
			var jobs []string
			for _, job := range output.Names("Job") {
				jobs = append(jobs, job[:strings.LastIndex(job, "-")])
			}
			assert.Equal(t, c.jobs, jobs)
			assert.Equal(t, len(c.jobs) == 2, len(output.Names("Role")) > 0)
		})
	}
}

func TestEnrolmentCanChangeAndDeleteNothing(t *testing.T) {
	role := rendertest.Get[rbacv1.Role](rendertest.Render(t, federation(endpoint, token, chosen(""))), "Role", "fleet-enrol")
	assert.Equal(t, []rbacv1.PolicyRule{
		{APIGroups: []string{""}, Resources: []string{"secrets"}, Verbs: []string{"create"}},
		{APIGroups: []string{""}, Resources: []string{"secrets"}, Verbs: []string{"get"}, ResourceNames: []string{"cluster-registration-secret"}},
	}, role.Rules)
}

func TestOnlyTheChosenClustersChangesRunJobsAgain(t *testing.T) {
	jobs := func(clusters string) []string {
		return rendertest.Render(t, federation(endpoint, token, "cluster: lab", "clusters: "+clusters)).Names("Job")
	}
	before := jobs("{lab: {}}")
	assert.Equal(t, before, jobs("{lab: {}, new: {method: helm}}"))
	resized := jobs("{lab: {sensor_resources: {requests: {cpu: 1}}}}")
	assert.Equal(t, before[0], resized[0])
	assert.NotEqual(t, before[1], resized[1])
}

func TestNamespace(t *testing.T) {
	for want, stream := range map[string]string{
		"acs":      federation(endpoint, token, chosen("namespace: acs")),
		"ns":       federation(endpoint, token, chosen("")),
		"stackrox": strings.Replace(federation(endpoint, token, chosen("")), ", namespace: ns", "", 1),
	} {
		for _, object := range rendertest.Render(t, stream).Objects {
			assert.Equal(t, want, object.Namespace, object.Ref)
		}
	}
}

func TestTheJobsHaveTheKindsOfLimitThatStackRoxIsGiven(t *testing.T) {
	for fields, want := range map[string]int{"": 0, "sensor_resources: {limits: {cpu: 2, memory: 4Gi}}": 2} {
		out := rendertest.Render(t, federation(endpoint, token, chosen(fields)))

		for _, job := range []string{"enrol", "health"} {
			assert.Len(t, out.Container("Job", "fleet-"+job, job).Resources.Limits, want, "%s with %q", job, fields)
		}
	}
}
