package job_test

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/validation"

	"github.com/awx-krm/awx-krm/generators/internal/rendertest"
	"github.com/awx-krm/awx-krm/internal/content"
	"github.com/awx-krm/awx-krm/internal/instance"
	"github.com/awx-krm/awx-krm/internal/object"
)

const (
	ops   = "controller_organizations: [{name: Ops}]\n"
	login = ops + "controller_credentials: [{name: c, organization: Ops, credential_type: Machine, inputs: {password: {secretKeyRef: {name: login, key: password}}}}]\n"
)

func resource(name, spec string) string {
	return rendertest.Resource("awx-krm.dev/v1alpha1", "AWXContent", name, "deployment_name: demo\n"+spec)
}

func jobName(t *testing.T, out rendertest.Output) string {
	t.Helper()
	for _, name := range out.Names("Job") {
		if strings.Contains(name, "-content-") {
			return name
		}
	}
	return ""
}

func config(t *testing.T, out rendertest.Output) (c instance.ContentConfig) {
	t.Helper()
	require.NoError(t, json.Unmarshal([]byte(rendertest.Get[corev1.ConfigMap](out, "ConfigMap", "demo-content-job").Data[instance.JobFile]), &c))
	return c
}

func TestResourcesShareTheJobAndEachOnesPatchesApply(t *testing.T) {
	patch := "patches: [{target: {kind: Job}, patch: [{op: add, path: /spec/template/spec/%s, value: set}]}]\n"

	out := rendertest.Render(t, rendertest.AWX("",
		resource("b", "schedule: '@hourly'\n"+fmt.Sprintf(patch, "subdomain")), resource("a", ops+fmt.Sprintf(patch, "hostname")), resource("c", "")))

	pod := out.Pod("Job", "a-content").Spec
	assert.Equal(t, []string{"set", "set"}, []string{pod.Hostname, pod.Subdomain})
	assert.Equal(t, []string{"b-content"}, out.Names("CronJob"))
	assert.Contains(t, out.Container("CronJob", "b-content", "apply").Env, corev1.EnvVar{Name: "CONTENT_RESOURCE", Value: "b"})
	assert.Subset(t, out.Names("ServiceAccount"), []string{"a-content", "b-content"})
	assert.NotContains(t, out.Names("ServiceAccount"), "c-content")
}

func TestWhatRunsTheJobAgain(t *testing.T) {
	name := func(awx, spec, password string, more ...string) string {
		return jobName(t, rendertest.Render(t, rendertest.AWX(awx, append(more, resource("a", spec), rendertest.Secret("login", "password: "+password))...)))
	}
	const password = "kq7Zr2mXw9Lp4Vt8Bn3Hs6Jd"
	restore := rendertest.Resource("awx.ansible.com/v1beta1", "AWXRestore", "back", "{deployment_name: demo, backup_name: once}")
	before := name("", login, password)

	assert.Equal(t, before, name("web_replicas: 2", login, password))
	assert.NotEqual(t, before, name("", login+"controller_teams: [{name: t, organization: Ops}]", password))
	assert.NotEqual(t, before, name("", login+"prune: true", password))
	assert.NotEqual(t, before, name("", login, password+"2"))
	assert.NotEqual(t, before, name("image: quay.io/ansible/awx\nimage_version: 24.6.0", login, password))
	assert.NotEqual(t, before, name("", login, password, restore))
}

func TestContentChangesNoOtherObject(t *testing.T) {
	without, with := rendertest.Render(t, rendertest.AWX("")), rendertest.Render(t, rendertest.AWX("", resource("a", login)))

	for _, o := range without.Objects {
		assert.Equal(t, without.Text(o.Kind, o.Name), with.Text(o.Kind, o.Name))
	}
}

func TestAnIdleAWXHasNoJobAndASuspendedCronJob(t *testing.T) {
	out := rendertest.Render(t, rendertest.AWX("idle_deployment: true", resource("a", ops+"schedule: '@hourly'")))

	assert.Empty(t, jobName(t, out))
	assert.True(t, *rendertest.Get[batchv1.CronJob](out, "CronJob", "a-content").Spec.Suspend)
}

func TestTheAddressOfAWX(t *testing.T) {
	for fields, url := range map[string]string{
		"":                     "http://demo-service:80/",
		"ingress_path: /awx/*": "http://demo-service:80/awx/",
		"service_type: LoadBalancer\nloadbalancer_port: 8080":                                      "http://demo-service:8080/",
		"ingress_type: route\nroute_tls_termination_mechanism: passthrough\nroute_tls_secret: tls": "https://demo-service/",
	} {
		assert.Equal(t, url, config(t, rendertest.Render(t, rendertest.AWX(fields, resource("a", ops)))).URL)
	}
}

func TestAPolicyThatKeepsTheJobFromWebIsNoted(t *testing.T) {
	policy := rendertest.Resource("networking.k8s.io/v1", "NetworkPolicy", "closed", "podSelector: {matchLabels: {app.kubernetes.io/name: demo-web}}")
	notes := func(fields string) string {
		return fmt.Sprint(rendertest.Try(t, rendertest.AWX(fields, resource("a", ops), policy)).Notes)
	}

	assert.Contains(t, notes(""), "Job a-content must reach AWX's web pods")
	assert.NotContains(t, notes("network_policies: true"), "must reach")
}

func TestLargeContentFitsAClientSideApplyAndReadsBack(t *testing.T) {
	var spec strings.Builder
	spec.WriteString(ops + "controller_inventories: [{name: all, organization: Ops}]\n")
	spec.WriteString("controller_projects: [{name: site, organization: Ops, scm_type: git, scm_url: 'https://git.example.org/site'}]\ncontroller_templates:\n")
	for i := range 1000 {
		fmt.Fprintf(&spec, "- {name: t%d, project: site, playbook: site.yml, inventory: all}\n", i)
	}
	spec.WriteString("controller_hosts:\n")
	var names []string
	for i := range 10_000 {
		names = append(names, fmt.Sprintf("host%d.example.org", i))
		fmt.Fprintf(&spec, "- {name: %s, inventory: all, variables: {rack: r%d}}\n", names[i], i)
	}
	fmt.Fprintf(&spec, "controller_groups: [{name: web, inventory: all, hosts: [%s]}]", strings.Join(names, ", "))

	out := rendertest.Render(t, rendertest.AWX("", resource("a", spec.String())))

	var objects []*object.Object
	for _, o := range out.Objects {
		objects = append(objects, object.New(o.Node()))
		var plain any
		require.NoError(t, o.Node().Decode(&plain))
		annotation, err := json.Marshal(plain)
		require.NoError(t, err)
		assert.Less(t, len(annotation), validation.TotalAnnotationSizeLimitB*9/10, o.Name)
	}
	read, err := content.Read(instance.Find(objects)[0])
	require.NoError(t, err)
	assert.Len(t, read.Items, 11_004)
}

func TestASecretIsCheckedOnTheResourceThatNamesIt(t *testing.T) {
	out := rendertest.Try(t, rendertest.AWX("", resource("a", ""), resource("b", login), rendertest.Secret("login", "token: x")))

	require.Len(t, out.Errors, 1)
	assert.Regexp(t, `^spec\.controller_credentials\[0\].*has no key password`, out.Errors[0])
}
