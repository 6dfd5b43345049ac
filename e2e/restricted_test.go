//go:build e2e

package e2e

import (
	"encoding/json"
	"regexp"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/yaml"

	"github.com/awx-krm/awx-krm/e2e/harness"
)

const enforceRestricted = "pod-security.kubernetes.io/enforce=restricted"

const quotaOnLimits = `{apiVersion: v1, kind: ResourceQuota, metadata: {name: limits},
  spec: {hard: {requests.cpu: 10, requests.memory: 10Gi, limits.cpu: 100, limits.memory: 100Gi}}}`

// Only web is given the variable and the file that the settings require.
const hardenedSpec = `
pod_security: restricted
projects_persistence: true
pod_disruption_budget: true
network_policies: true
security_context_settings: &readOnly {readOnlyRootFilesystem: true}
postgres_security_context_settings: *readOnly

web_resource_requirements: &sized {requests: {cpu: 10m, memory: 1Mi}, limits: {cpu: 2, memory: 2Gi}}
task_resource_requirements: *sized
ee_resource_requirements: *sized
redis_resource_requirements: *sized
rsyslog_resource_requirements: *sized
postgres_resource_requirements: *sized

web_extra_env: [{name: OIDC_KEY, valueFrom: {secretKeyRef: {name: oidc, key: key}}}]
extra_volumes: [{name: oidc, secret: {secretName: oidc}}]
web_extra_volume_mounts: [{name: oidc, mountPath: /etc/oidc}]
extra_settings:
  - {setting: SOCIAL_AUTH_OIDC_KEY, value: 'os.environ["OIDC_KEY"]'}
  - {setting: SOCIAL_AUTH_OIDC_SECRET, value: 'open("/etc/oidc/secret").read()'}
`

func TestARestrictedInstanceRunsInAnEnforcingNamespace(t *testing.T) {
	t.Parallel()
	ns := harness.New(t, enforceRestricted)
	ns.Apply(quotaOnLimits)
	ns.AsAdmin()
	ns.Apply(harness.Secret(t, "oidc", map[string]string{"key": "a", "secret": "b"}))
	ns.Wait("resourcequota/limits", "jsonpath={.status.hard.limits\\.cpu}=100")

	ns.Install(harness.AWX(t, "awx", hardenedSpec), hopNodeOf(t, "awx", "hop", "none"))

	ns.Exec("deployment/awx-task", "awx-ee", "touch", "/var/lib/awx/projects/written")
	ns.Exec("deployment/awx-web", "awx-web", "ls", "/var/lib/awx/projects/written")
	checkTheRootIsReadOnlyAndSSHFindsItsUser(t, ns)
	checkThePodOfAJobIsAdmitted(t, ns)
	checkTheSecretsCommandMatchesTheJob(t, ns)
	checkASingleReplicaCanBeEvicted(t, ns)
}

func checkTheRootIsReadOnlyAndSSHFindsItsUser(t *testing.T, ns *harness.Namespace) {
	t.Helper()
	_, err := ns.TryKubectl("", "exec", "deployment/awx-web", "-c", "awx-web", "--", "touch", "/var/lib/awx/written")
	assert.ErrorContains(t, err, "Read-only file system")
	// As the entry point of the stock image does.
	assert.Equal(t, "runner", ns.Exec("deployment/awx-task", "awx-ee", "sh", "-c", "echo runner:x:1000:0::/runner:/bin/sh >>/etc/passwd && id -un"))
}

func checkThePodOfAJobIsAdmitted(t *testing.T, ns *harness.Namespace) {
	t.Helper()
	var pod corev1.Pod
	require.NoError(t, json.Unmarshal([]byte(ns.Python("awx", "from django.conf import settings\nprint(settings.DEFAULT_EXECUTION_QUEUE_POD_SPEC_OVERRIDE)")), &pod))
	pod.APIVersion, pod.Kind, pod.Name = "v1", "Pod", "automation-job"
	create := func() error {
		_, err := ns.TryKubectl(harness.YAML(t, pod), "create", "--dry-run=server", "--as=system:serviceaccount:"+ns.Name+":awx", "-f", "-")
		return err
	}

	assert.ErrorContains(t, create(), "must specify limits.cpu", "the quota demands nothing")
	pod.Spec.Containers[0].Resources.Limits = pod.Spec.Containers[0].Resources.Requests
	assert.NoError(t, create())
	pod.Spec.SecurityContext = nil
	assert.ErrorContains(t, create(), "violates PodSecurity", "the namespace enforces nothing")
}

var randomLines = regexp.MustCompile(`(?m)^[A-Za-z0-9]{32}$|^([A-Za-z0-9+/=]+\n)+`)

func checkTheSecretsCommandMatchesTheJob(t *testing.T, ns *harness.Namespace) {
	t.Helper()
	printed, err := harness.TryCommand(t, "", "secrets", "awx")
	require.NoError(t, err)
	var made corev1.SecretList
	require.NoError(t, json.Unmarshal([]byte(ns.Kubectl("get", "secrets", "--selector=app.kubernetes.io/managed-by", "-o", "json")), &made))
	require.Len(t, harness.Objects(t, printed), len(made.Items))

	for _, want := range made.Items {
		var got corev1.Secret
		require.NoError(t, yaml.Unmarshal([]byte(harness.Find(t, printed, "Secret", want.Name).YAML), &got))
		assert.Equal(t, want.Type, got.Type, want.Name)
		assert.Equal(t, want.Labels, got.Labels, want.Name)
		assert.Len(t, got.StringData, len(want.Data), want.Name)
		for key, value := range want.Data {
			assert.Equal(t, randomLines.ReplaceAllString(string(value), "random"), randomLines.ReplaceAllString(got.StringData[key], "random"), "%s in %s", key, want.Name)
		}
	}
}

func checkASingleReplicaCanBeEvicted(t *testing.T, ns *harness.Namespace) {
	t.Helper()
	for _, name := range []string{"awx-web", "awx-task"} {
		ns.Wait("poddisruptionbudget/"+name, "jsonpath={.status.currentHealthy}=1")
		pod := ns.Pods("app.kubernetes.io/name=" + name)[0]
		assert.NoError(t, ns.TryEvict(pod))
		assert.NotContains(t, ns.Pods("app.kubernetes.io/name="+name), pod)
	}
}
