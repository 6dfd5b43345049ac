package awx_test

import (
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"

	"github.com/awx-krm/awx-krm/generators/internal/rendertest"
)

// everyContainer turns on each optional container and CronJob of an AWX.
const everyContainer = `
bundle_cacert_secret: ca
projects_persistence: true
init_container_extra_commands: "true"
termination_grace_period_seconds: 60
metrics_utility_enabled: true
metrics_utility_console_enabled: true
`

func hopNode(name, spec string) string {
	return rendertest.Resource("awx.ansible.com/v1alpha1", "AWXMeshIngress", name, "deployment_name: demo\n"+spec)
}

func dataJob(kind, name, spec string) string {
	return rendertest.Resource("awx.ansible.com/v1beta1", kind, name, "deployment_name: demo\n"+spec)
}

// everyPod renders an AWX with the fields, and all that adds a pod to it. That takes
// several renders, since a restore, a PostgreSQL upgrade and a database copy exclude each other.
func everyPod(t *testing.T, fields string) []rendertest.Output {
	t.Helper()
	render := func(move string, documents ...string) rendertest.Output {
		documents = append(documents, hopNode("inner", "ingress_type: none"), hopNode("outer", "external_hostname: hop.example.com"))
		return rendertest.Render(t, rendertest.AWX(everyContainer+move+"\n"+fields, documents...))
	}
	outputs := []rendertest.Output{
		render("",
			dataJob("AWXBackup", "once", ""),
			dataJob("AWXBackup", "nightly", "schedule: '@daily'\ns3: {bucket: b}"),
			dataJob("AWXRestore", "back", "backup_name: once"),
			rendertest.Resource("awx-krm.dev/v1alpha1", "AWXContent", "platform", "{deployment_name: demo, schedule: '@hourly'}")),
		render("old_postgres_configuration_secret: old"),
	}
	if !strings.Contains(fields, external) {
		outputs = append(outputs, render("postgres_upgrade_from: 13"))
	}
	return outputs
}

func renderFile(t *testing.T, name string) rendertest.Output {
	t.Helper()
	text, err := os.ReadFile("testdata/" + name)
	require.NoError(t, err)
	return rendertest.Render(t, string(text))
}

// everyContainerOf has each container by "pod/container", without the "demo-" in either name.
func everyContainerOf(outputs ...rendertest.Output) map[string]corev1.Container {
	containers := map[string]corev1.Container{}
	for name, pod := range podsOf(outputs...) {
		for _, c := range containersOf(pod) {
			containers[strings.ReplaceAll(name+"/"+c.Name, "demo-", "")] = c
		}
	}
	return containers
}

// mountsOf has the volume at each path.
func mountsOf(c corev1.Container) map[string]string {
	mounts := map[string]string{}
	for _, mount := range c.VolumeMounts {
		mounts[mount.MountPath] = mount.Name
	}
	return mounts
}

// podsOf has the pod template of each workload, by its name without a Job's hash.
func podsOf(outputs ...rendertest.Output) map[string]corev1.PodTemplateSpec {
	pods := map[string]corev1.PodTemplateSpec{}
	for _, out := range outputs {
		for _, o := range out.Objects {
			if slices.Contains([]string{"Deployment", "StatefulSet", "DaemonSet", "Job", "CronJob"}, o.Kind) {
				name := o.Name
				if o.Kind == "Job" {
					name = name[:strings.LastIndex(name, "-")]
				}
				pods[name] = out.Pod(o.Kind, o.Name)
			}
		}
	}
	return pods
}

func containersOf(pod corev1.PodTemplateSpec) []corev1.Container {
	return slices.Concat(pod.Spec.InitContainers, pod.Spec.Containers)
}
