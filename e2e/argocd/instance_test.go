//go:build e2e && doubles

package argocd

import (
	"os/exec"
	"strings"

	"github.com/argoproj/argo-cd/v3/pkg/apis/application/v1alpha1"
	"github.com/stretchr/testify/require"
)

// lightSpec lets several instances share one small node.
const lightSpec = `web_resource_requirements: &tiny {requests: {cpu: 10m, memory: 1Mi}}, task_resource_requirements: *tiny,
  ee_resource_requirements: *tiny, redis_resource_requirements: *tiny, rsyslog_resource_requirements: *tiny,
  init_container_resource_requirements: *tiny, postgres_resource_requirements: *tiny, uwsgi_processes: 1,
  web_readiness_initial_delay: 1, task_readiness_initial_delay: 30`

// pushAWX pushes a light AWX with more fields, and other documents beside it.
func (a *application) pushAWX(fields string, others ...string) {
	a.t.Helper()
	a.setSpec("{"+lightSpec+", "+fields+"}", others...)
	a.push()
}

func (a *application) kubectl(args ...string) string {
	a.t.Helper()
	return run(a.t, "", "kubectl", append([]string{"--namespace", a.app.Spec.Destination.Namespace}, args...)...)
}

// awaitOutput waits until kubectl prints the text. Until then it may fail, as it does for a pod that has not started.
func (a *application) awaitOutput(text string, args ...string) {
	a.t.Helper()
	a.await(text, func(*v1alpha1.Application) bool {
		output, _ := exec.Command("kubectl", append([]string{"--namespace", a.app.Spec.Destination.Namespace}, args...)...).Output()
		return strings.Contains(string(output), text)
	})
}

// identities names each object of the kinds with its uid, which changes if it is made anew.
func (a *application) identities(kinds string, flags ...string) []string {
	a.t.Helper()
	const template = `jsonpath={range .items[*]}{.kind}/{.metadata.name}={.metadata.uid} {end}`
	return strings.Fields(a.kubectl(append([]string{"get", kinds, "-o", template}, flags...)...))
}

func (a *application) sql(pod, statement string) string {
	a.t.Helper()
	return a.kubectl("exec", pod, "--container=postgres", "--", "psql", "-qAt", "-v", "ON_ERROR_STOP=1", "-U", "awx", "-c", statement)
}

// classThatBindsOnFirstUse makes a StorageClass, and moves one of the test cluster's spare volumes into it.
func (a *application) classThatBindsOnFirstUse() string {
	t, class := a.t, newNamespaceName()
	run(t, `{"apiVersion": "storage.k8s.io/v1", "kind": "StorageClass", "metadata": {"name": "`+class+`"},
		"provisioner": "kubernetes.io/no-provisioner", "volumeBindingMode": "WaitForFirstConsumer"}`, "kubectl", "create", "-f", "-")
	t.Cleanup(func() { run(t, "", "kubectl", "delete", "storageclass", class) })
	spare := strings.Fields(a.kubectl("get", "persistentvolumes", "-o",
		`go-template={{range .items}}{{if and (eq .status.phase "Available") (eq .spec.storageClassName "standard")}}{{.metadata.name}} {{end}}{{end}}`))
	require.NotEmpty(t, spare)
	a.kubectl("patch", "persistentvolume", spare[0], "--type=json", "-p", `[{"op": "test", "path": "/status/phase", "value": "Available"},
		{"op": "replace", "path": "/spec/storageClassName", "value": "`+class+`"}]`)
	return class
}
