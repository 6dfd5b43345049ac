package argocd

import (
	"path/filepath"
	"slices"
	"testing"

	"github.com/argoproj/argo-cd/v3/cmpserver/plugin"
	"github.com/argoproj/argo-cd/v3/common"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/yaml"
)

// patchedRepoServer is the pod of Argo CD's own manifests, after the example's patches.
func patchedRepoServer(t *testing.T, patches string) corev1.PodSpec {
	installAWXKRM(t)
	r := newRepository(t)
	r.write("repo-server.yaml", argoManifest(t, "base/repo-server/argocd-repo-server-deployment.yaml"))
	r.write("kustomization.yaml", "{resources: [repo-server.yaml], patches: ["+patches+"]}")
	var deployment appsv1.Deployment
	require.NoError(t, yaml.UnmarshalStrict([]byte(run(t, "", "awx-krm", "build", r.root)), &deployment))
	return deployment.Spec.Template.Spec
}

func named(t *testing.T, containers []corev1.Container, name string) corev1.Container {
	t.Helper()
	i := slices.IndexFunc(containers, func(c corev1.Container) bool { return c.Name == name })
	require.GreaterOrEqual(t, i, 0, "no container %s", name)
	return containers[i]
}

func volumeAt(t *testing.T, pod corev1.PodSpec, c corev1.Container, path string) corev1.Volume {
	t.Helper()
	i := slices.IndexFunc(c.VolumeMounts, func(m corev1.VolumeMount) bool { return m.MountPath == path })
	require.GreaterOrEqual(t, i, 0, "%s mounts nothing at %s", c.Name, path)
	j := slices.IndexFunc(pod.Volumes, func(v corev1.Volume) bool { return v.Name == c.VolumeMounts[i].Name })
	require.GreaterOrEqual(t, j, 0, "no volume %s", c.VolumeMounts[i].Name)
	return pod.Volumes[j]
}

func TestThePatchAddsTheSidecarToArgoCDsRepoServer(t *testing.T) {
	pod := patchedRepoServer(t, "{path: repo-server-patch.yaml}")

	require.Len(t, pod.Containers, 2)
	server, sidecar := pod.Containers[0], pod.Containers[1]
	copier, installer := named(t, pod.InitContainers, "copyutil"), named(t, pod.InitContainers, "install-awx-krm")
	assert.Contains(t, copier.Command, sidecar.Command[0], "the program that Argo CD copies in")
	programs := filepath.Dir(sidecar.Command[0])
	assert.Equal(t, volumeAt(t, pod, copier, programs), volumeAt(t, pod, sidecar, programs))
	assert.Equal(t, volumeAt(t, pod, server, common.DefaultPluginSockFilePath), volumeAt(t, pod, sidecar, common.DefaultPluginSockFilePath))
	assert.NotEqual(t, volumeAt(t, pod, server, "/tmp"), volumeAt(t, pod, sidecar, "/tmp"))
	require.Equal(t, []string{"install-plugin", "/awx-krm"}, installer.Args, "no program is allowed by default")
	assert.Contains(t, sidecar.Command, "--config-dir-path=/awx-krm")
	assert.Equal(t, volumeAt(t, pod, installer, "/awx-krm"), volumeAt(t, pod, sidecar, "/awx-krm"))
}

func TestTheSOPSPatchGivesOnlyTheSidecarTheKey(t *testing.T) {
	pod := patchedRepoServer(t, "{path: repo-server-patch.yaml}, {path: repo-server-sops-patch.yaml}")

	server, sidecar, ksops := pod.Containers[0], named(t, pod.Containers, "awx-krm"), named(t, pod.InitContainers, "install-ksops")
	assert.Equal(t, "argocd-repo-server", server.Name)
	assert.Equal(t, []string{"install-plugin", "/awx-krm", "--enable-exec"}, named(t, pod.InitContainers, "install-awx-krm").Args)
	assert.Equal(t, volumeAt(t, pod, ksops, ksops.Command[2]), volumeAt(t, pod, sidecar, "/usr/local/bin/ksops"))
	assert.Equal(t, "awx-krm", volumeAt(t, pod, sidecar, "/awx-krm").Name)
	key := volumeAt(t, pod, sidecar, filepath.Dir(sidecar.Env[0].Value))
	assert.NotNil(t, key.Secret)
	assert.False(t, slices.ContainsFunc(server.VolumeMounts, func(m corev1.VolumeMount) bool { return m.Name == key.Name }))
}

func TestTheChartAndTheOperatorGetTheSameSidecar(t *testing.T) {
	var values struct {
		RepoServer struct {
			InitContainers, ExtraContainers []corev1.Container
			Volumes                         []corev1.Volume
		}
	}
	var resource struct {
		metav1.TypeMeta
		Metadata metav1.ObjectMeta
		Spec     struct {
			Repo struct {
				InitContainers, SidecarContainers []corev1.Container
				Volumes                           []corev1.Volume
			}
		}
	}
	require.NoError(t, yaml.UnmarshalStrict([]byte(readFile(t, checkout, "examples/argocd/helm-values.yaml")), &values))
	require.NoError(t, yaml.UnmarshalStrict([]byte(readFile(t, checkout, "examples/argocd/openshift-gitops.yaml")), &resource))
	pod := patchedRepoServer(t, "{path: repo-server-patch.yaml}")
	installer, sidecar := named(t, pod.InitContainers, "install-awx-krm"), named(t, pod.Containers, "awx-krm")
	chart, operator := values.RepoServer, resource.Spec.Repo

	sidecar.Image, chart.ExtraContainers[0].Image = "", "" // each has its own way to name Argo CD's
	assert.Equal(t, []corev1.Container{installer, sidecar}, slices.Concat(chart.InitContainers, chart.ExtraContainers))
	assert.Equal(t, []corev1.Container{installer, sidecar}, slices.Concat(operator.InitContainers, operator.SidecarContainers))
	assert.Equal(t, []corev1.Volume{volumeAt(t, pod, sidecar, "/awx-krm"), volumeAt(t, pod, sidecar, "/tmp")}, chart.Volumes)
	assert.Equal(t, chart.Volumes, operator.Volumes)
	for _, c := range []corev1.Container{installer, sidecar} {
		assert.Nil(t, c.SecurityContext.RunAsUser, "OpenShift chooses the user")
	}
}

func TestTheInstalledPluginIsThatOfOurImage(t *testing.T) {
	dir := installPlugin(t)
	installed, err := plugin.ReadPluginConfig(dir)
	require.NoError(t, err)
	inImage, err := plugin.ReadPluginConfig(checkout)
	require.NoError(t, err)

	inImage.Spec.Generate.Command[0] = filepath.Join(dir, "awx-krm")
	assert.Equal(t, inImage, installed)
	assert.Contains(t, readFile(t, checkout, "Dockerfile"), "COPY plugin.yaml "+common.DefaultPluginConfigFilePath+"/"+common.PluginConfigFileName)
}
