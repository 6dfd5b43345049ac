package awx_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	appsv1 "k8s.io/api/apps/v1"
	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	networkingv1 "k8s.io/api/networking/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"

	"github.com/awx-krm/awx-krm/generators/internal/rendertest"
)

// None of these can change on a live instance.
func TestNamesSelectorsAndClaimTemplateAreTheOperators(t *testing.T) {
	out := rendertest.Render(t, rendertest.AWX("projects_persistence: true\ningress_type: ingress"))

	for _, component := range []string{"web", "task"} {
		assert.Equal(t, map[string]string{
			"app.kubernetes.io/name":       "demo-" + component,
			"app.kubernetes.io/component":  "awx",
			"app.kubernetes.io/managed-by": "awx-operator",
		}, rendertest.Get[appsv1.Deployment](out, "Deployment", "demo-"+component).Spec.Selector.MatchLabels)
	}
	database := rendertest.Get[appsv1.StatefulSet](out, "StatefulSet", "demo-postgres-15").Spec
	assert.Equal(t, map[string]string{
		"app.kubernetes.io/name":       "postgres-15",
		"app.kubernetes.io/instance":   "postgres-15-demo",
		"app.kubernetes.io/component":  "database",
		"app.kubernetes.io/managed-by": "awx-operator",
	}, database.Selector.MatchLabels)
	assert.Equal(t, "demo", database.ServiceName)
	assert.Equal(t, []corev1.PersistentVolumeClaim{{
		TypeMeta:   metav1.TypeMeta{APIVersion: "v1", Kind: "PersistentVolumeClaim"},
		ObjectMeta: metav1.ObjectMeta{Name: "postgres-15"},
		Spec: corev1.PersistentVolumeClaimSpec{
			AccessModes: []corev1.PersistentVolumeAccessMode{"ReadWriteOnce"},
			Resources:   corev1.VolumeResourceRequirements{Requests: corev1.ResourceList{"storage": resource.MustParse("8Gi")}},
		},
	}}, database.VolumeClaimTemplates)
	assert.Equal(t, []string{"demo-postgres-15", "demo-service"}, out.Names("Service"))
	assert.Equal(t, []string{"demo-projects-claim"}, out.Names("PersistentVolumeClaim"))
	assert.Equal(t, []string{"demo-ingress"}, out.Names("Ingress"))
}

func TestWhetherTheDatabaseIsManaged(t *testing.T) {
	const named, keys = "postgres_configuration_secret: db", "host: demo-postgres-15, database: d, username: u, password: p"
	sealed := "apiVersion: bitnami.com/v1alpha1\nkind: SealedSecret\nmetadata: {name: demo-postgres-configuration, namespace: ns}"
	for name, c := range map[string]struct{ input, want string }{
		"with no Secret":                   {rendertest.AWX(""), "managed"},
		"by the named Secret's type":       {rendertest.AWX(named, rendertest.Secret("db", keys+", type: managed")), "managed"},
		"with another type":                {rendertest.AWX(named, rendertest.Secret("db", keys+", type: unmanaged")), "external"},
		"with no type":                     {rendertest.AWX("", rendertest.Secret("demo-postgres-configuration", keys)), "external"},
		"by the field":                     {rendertest.AWX(named + "\npostgres_managed: true"), "managed"},
		"by the field alone":               {rendertest.AWX("postgres_managed: false"), "external"},
		"with a Secret out of sight":       {rendertest.AWX(named), "error"},
		"with a sealed Secret":             {rendertest.AWX("", sealed), "error"},
		"when field and Secret contradict": {rendertest.AWX(named+"\npostgres_managed: false", rendertest.Secret("db", keys+", type: managed")), "error"},
	} {
		t.Run(name, func(t *testing.T) {
			out := rendertest.Try(t, c.input)
			if c.want == "error" {
				require.Len(t, out.Errors, 1)
				assert.Contains(t, out.Errors[0], "spec.postgres_managed")
				assert.Empty(t, out.Objects)
				return
			}
			require.Empty(t, out.Errors)
			assert.Equal(t, c.want == "managed", len(out.Names("StatefulSet")) == 1)
		})
	}
}

func TestSecretsJobMakesOnlyWhatNobodyElseProvides(t *testing.T) {
	const named = "admin_password_secret: a\nsecret_key_secret: b\npostgres_managed: false"
	given := []string{rendertest.Secret("demo-receptor-ca", "tls.crt: x, tls.key: x"), rendertest.Secret("demo-receptor-work-signing", "work-private-key.pem: x, work-public-key.pem: x")}

	some := rendertest.Render(t, rendertest.AWX(named, given...))
	config := rendertest.Get[corev1.ConfigMap](some, "ConfigMap", "demo-scripts").Data["secrets.json"]
	assert.Contains(t, config, `"demo-broadcast-websocket"`)
	for _, role := range []string{"admin-password", "secret-key", "postgres-configuration", "receptor"} {
		assert.NotContains(t, config, role)
	}

	none := rendertest.Render(t, rendertest.AWX(named+"\nbroadcast_websocket_secret: c", given...))
	assert.Len(t, none.Names("Job"), 1)
	assert.NotContains(t, none.Names("ServiceAccount"), "demo-secrets")
}

func TestAChangeReachesOnlyThePodsThatUseIt(t *testing.T) {
	templates := func(t *testing.T, input string) map[string]any {
		out := rendertest.Render(t, input)
		return map[string]any{
			"web":       out.Pod("Deployment", "demo-web"),
			"task":      out.Pod("Deployment", "demo-task"),
			"postgres":  out.Pod("StatefulSet", "demo-postgres-15"),
			"migration": rendertest.Get[batchv1.Job](out, "Job", "demo-migration").Name,
			"secrets":   rendertest.Get[batchv1.Job](out, "Job", "demo-secrets").Name,
		}
	}
	key := func(value string) string { return rendertest.Secret("demo-secret-key", "secret_key: "+value) }
	before := templates(t, rendertest.AWX("", key("old")))

	for name, c := range map[string]struct {
		spec, key string
		want      []string
	}{
		"replicas":           {"replicas: 2", "old", nil},
		"nginx":              {"nginx_worker_processes: 2", "old", []string{"web"}},
		"a setting":          {"extra_settings: [{setting: MAX_PAGE_SIZE, value: 9}]", "old", []string{"migration", "task", "web"}},
		"the admin":          {"admin_user: root", "old", []string{"migration"}},
		"a database setting": {"postgres_extra_settings: [{setting: work_mem, value: 8MB}]", "old", []string{"postgres"}},
		"a Secret's value":   {"", "new", []string{"migration", "task", "web"}},
		"the image":          {"image: example.com/awx:25", "old", []string{"migration", "secrets", "task", "web"}},
	} {
		t.Run(name, func(t *testing.T) {
			var changed []string
			for workload, after := range templates(t, rendertest.AWX(c.spec, key(c.key))) {
				if !assert.ObjectsAreEqual(before[workload], after) {
					changed = append(changed, workload)
				}
			}
			assert.ElementsMatch(t, c.want, changed)
		})
	}
}

func TestJobsAreReplaceableAndStayOutOfTheService(t *testing.T) {
	out := rendertest.Render(t, rendertest.AWX("image_pull_secrets: [login]\ntask_node_selector: {pool: a}\nhost_aliases: [{ip: 192.0.2.1, hostnames: [db]}]"))
	web := labels.SelectorFromSet(rendertest.Get[corev1.Service](out, "Service", "demo-service").Spec.Selector)

	for _, name := range []string{"demo-secrets", "demo-migration"} {
		job := rendertest.Get[batchv1.Job](out, "Job", name)
		assert.Equal(t, "Force=true,Replace=true", job.Annotations["argocd.argoproj.io/sync-options"])
		assert.Equal(t, "enabled", job.Annotations["kustomize.toolkit.fluxcd.io/force"])
		assert.Nil(t, job.Spec.TTLSecondsAfterFinished)
		pod := job.Spec.Template
		assert.False(t, web.Matches(labels.Set(pod.Labels)))
		assert.Equal(t, "login", pod.Spec.ImagePullSecrets[0].Name)
		assert.Equal(t, "a", pod.Spec.NodeSelector["pool"])
		assert.Equal(t, "192.0.2.1", pod.Spec.HostAliases[0].IP)
	}
}

func TestClaimsOutliveGit(t *testing.T) {
	out := rendertest.Render(t, rendertest.AWX("projects_persistence: true\nmetrics_utility_enabled: true"))

	require.Len(t, out.Names("PersistentVolumeClaim"), 2)
	for _, name := range out.Names("PersistentVolumeClaim") {
		annotations := rendertest.Get[corev1.PersistentVolumeClaim](out, "PersistentVolumeClaim", name).Annotations
		assert.Equal(t, "Prune=false,Delete=false", annotations["argocd.argoproj.io/sync-options"])
		assert.Equal(t, "disabled", annotations["kustomize.toolkit.fluxcd.io/prune"])
	}
}

func TestAnIdleInstanceRunsNothingThatNeedsTheDatabase(t *testing.T) {
	out := rendertest.Render(t, rendertest.AWX("idle_deployment: true\nweb_manage_replicas: false\nmetrics_utility_enabled: true"))

	assert.Zero(t, *rendertest.Get[appsv1.Deployment](out, "Deployment", "demo-web").Spec.Replicas)
	assert.Zero(t, *rendertest.Get[appsv1.Deployment](out, "Deployment", "demo-task").Spec.Replicas)
	assert.Zero(t, *rendertest.Get[appsv1.StatefulSet](out, "StatefulSet", "demo-postgres-15").Spec.Replicas)
	assert.True(t, *rendertest.Get[batchv1.CronJob](out, "CronJob", "demo-metrics-utility-gather").Spec.Suspend)
	assert.False(t, slices.ContainsFunc(out.Names("Job"), func(name string) bool { return strings.Contains(name, "migration") }))
}

func TestTheIngressOrRoutePointsAtAPortThatTheServiceHas(t *testing.T) {
	const balanced = "service_type: LoadBalancer\nloadbalancer_port: 8443\nloadbalancer_protocol: https\n"

	ingress := rendertest.Get[networkingv1.Ingress](rendertest.Render(t, rendertest.AWX(balanced+"ingress_type: ingress")), "Ingress", "demo-ingress")
	assert.EqualValues(t, 8443, ingress.Spec.Rules[0].HTTP.Paths[0].Backend.Service.Port.Number)

	assert.Contains(t, rendertest.Render(t, rendertest.AWX(balanced+"ingress_type: route")).Text("Route", "demo"), "targetPort: https")
}

func TestAnEdgeRouteRefersToItsCertificate(t *testing.T) {
	out := rendertest.Render(t, rendertest.AWX("ingress_type: route\nroute_tls_secret: tls", rendertest.Secret("tls", "tls.crt: c, tls.key: private-text")+"type: kubernetes.io/tls"))

	assert.Regexp(t, `externalCertificate:\s+name: tls`, out.Text("Route", "demo"))
	assert.NotContains(t, out.Text("Route", "demo"), "private-text")
	assert.Regexp(t, `resourceNames:\s+- tls`, out.Text("Role", "demo-route-certificate"))
	assert.Contains(t, out.Text("RoleBinding", "demo-route-certificate"), "namespace: openshift-ingress")
	assert.Nil(t, out.Pod("StatefulSet", "demo-postgres-15").Spec.SecurityContext, "a Route implies OpenShift, which assigns groups")
}

func TestProbesFollowThePathAndTheContainer(t *testing.T) {
	out := rendertest.Render(t, rendertest.AWX("ingress_path: /awx\nweb_liveness_period: 9"))

	web := out.Container("Deployment", "demo-web", "demo-web")
	assert.Equal(t, "/awx/api/v2/ping/", web.StartupProbe.HTTPGet.Path)
	assert.Contains(t, web.LivenessProbe.Exec.Command, "/etc/supervisord_web.conf")

	off := rendertest.Render(t, rendertest.AWX("web_readiness_period: 0"))
	assert.Nil(t, off.Container("Deployment", "demo-web", "demo-web").ReadinessProbe)
}
