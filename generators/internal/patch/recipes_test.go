package patch_test

import (
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"

	"github.com/awx-krm/awx-krm/generators/internal/rendertest"
)

// recipe returns the block of YAML in the manual that has the text: a whole resource, or the fields of its spec.
func recipe(t *testing.T, text string) string {
	page, err := os.ReadFile("../../../docs/guides/patch-the-output.md")
	require.NoError(t, err)
	blocks := regexp.MustCompile("(?s)```yaml\n(.*?)```").FindAllStringSubmatch(string(page), -1)
	i := slices.IndexFunc(blocks, func(block []string) bool { return strings.Contains(block[1], text) })
	require.GreaterOrEqual(t, i, 0, text)
	if strings.HasPrefix(blocks[i][1], "apiVersion:") {
		return blocks[i][1]
	}
	_, fields, _ := strings.Cut(blocks[i][1], "spec:\n  ")
	return strings.ReplaceAll(fields, "\n  ", "\n")
}

func TestTheFirstExampleRenders(t *testing.T) {
	out := rendertest.Render(t, recipe(t, "kind: AWX\n"))

	assert.Contains(t, out.Text("Deployment", "awx-web"), "revisionHistoryLimit: 3")
	assert.Contains(t, out.Text("Job", "awx-migration"), "activeDeadlineSeconds: 7200")
}

func TestTheProxyStartsFirstInEveryPodThatConnects(t *testing.T) {
	out := rendertest.Render(t, rendertest.Resource("awx.ansible.com/v1beta1", "AWX", "awx",
		"pod_security: restricted\nbundle_cacert_secret: ca\nold_postgres_configuration_secret: old\n"+recipe(t, "postgres_connection"))+
		"\n---\n{apiVersion: v1, kind: Secret, metadata: {name: old, namespace: ns}, stringData: {host: elsewhere, database: awx, username: awx}}")

	for name, kind := range map[string]string{"awx-web": "Deployment", "awx-task": "Deployment", "awx-migration": "Job", "awx-postgres-copy": "Job"} {
		pod := out.Pod(kind, name).Spec
		assert.Equal(t, "cloud-sql-proxy", pod.InitContainers[0].Name, name)
		assert.Contains(t, rendertest.Get[corev1.ServiceAccount](out, "ServiceAccount", pod.ServiceAccountName).Annotations, "iam.gke.io/gcp-service-account", name)
	}
	assert.Empty(t, slices.Concat(out.Warnings, out.Notes))
}

func TestTheBackupsPodHasTheCloudIdentity(t *testing.T) {
	out := rendertest.Render(t, rendertest.AWX("", beside("AWXBackup", "once", recipe(t, "role-arn"))))

	pod := out.Pod("Job", "once-backup").Spec
	assert.Contains(t, rendertest.Get[corev1.ServiceAccount](out, "ServiceAccount", pod.ServiceAccountName).Annotations, "eks.amazonaws.com/role-arn")
	assert.Empty(t, rendertest.Get[corev1.ServiceAccount](out, "ServiceAccount", "demo").Annotations)
}

func TestAMeshsAnnotationsReachEveryPodThatConnects(t *testing.T) {
	for _, annotation := range []string{"sidecar.istio.io/nativeSidecar", "config.alpha.linkerd.io/proxy-enable-native-sidecar"} {
		fields := "metrics_utility_enabled: true\n" + recipe(t, annotation)
		for _, out := range []rendertest.Output{
			rendertest.Render(t, rendertest.AWX(fields+"postgres_upgrade_from: 13")),
			rendertest.Render(t, rendertest.AWX(fields,
				beside("AWXBackup", "once", ""), beside("AWXBackup", "nightly", "schedule: '@daily'"), beside("AWXRestore", "back", "backup_name: once"))),
		} {
			for _, kind := range []string{"Deployment", "Job", "CronJob"} {
				require.NotEmpty(t, out.Names(kind))
				for _, name := range out.Names(kind) {
					assert.Equal(t, "true", out.Pod(kind, name).Annotations[annotation], name)
				}
			}
		}
	}
}

func TestJobAnnotationsAreForJobsAlone(t *testing.T) {
	out := rendertest.Render(t, rendertest.AWX("job_annotations: {a: b}"))

	assert.Contains(t, out.Pod("Job", "demo-secrets").Annotations, "a")
	assert.NotContains(t, out.Pod("Deployment", "demo-web").Annotations, "a")
	assert.NotContains(t, out.Pod("StatefulSet", "demo-postgres-15").Annotations, "a")
}
