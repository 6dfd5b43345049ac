package job

import (
	"cmp"
	"maps"
	"slices"

	corev1 "k8s.io/api/core/v1"

	"github.com/awx-krm/awx-krm/generators/awx"
	"github.com/awx-krm/awx-krm/generators/awx/spec"
	"github.com/awx-krm/awx-krm/generators/internal/kube"
	"github.com/awx-krm/awx-krm/internal/content"
	"github.com/awx-krm/awx-krm/internal/instance"
	"github.com/awx-krm/awx-krm/scripts"
)

// podOf does not load AWX's settings, so it needs none of the user's extra variables and mounts.
// It has no proxy either: it talks only to the web pods, the database and the API server.
func podOf(a *spec.AWX, files []string, parts []*corev1.ConfigMap, secrets []content.SecretPart) kube.Pod {
	c := kube.Container{
		Container: corev1.Container{
			Name:                     instance.ContentContainer,
			Image:                    a.Refs.AWX,
			Args:                     []string{"awx-python", "-Bu", scripts.Dir, module},
			Env:                      awx.JobEnv(),
			Resources:                awx.SmallJobResources(a),
			TerminationMessagePolicy: corev1.TerminationMessageFallbackToLogsOnError,
		},
		Mounts: slices.Concat(
			[]kube.Mount{
				kube.ScriptsMount(instance.JobScriptsVolume, instance.ContentScriptsName(a.Name), files...),
				awx.WorkMount(),
				partsMount(parts),
				kube.SecretVolume(instance.SecretKeyVolume(a.Name), a.Secrets.SecretKey.Name, kube.Keys(instance.SecretKeyKey)...).At(awx.SecretsDir + "secret-key"),
			},
			awx.DatabaseMounts(a),
			awx.CATrustBundleMounts(a),
			kube.If(a.BundleCACertSecret != "", kube.SecretVolume("awx-krm-bundle", a.BundleCACertSecret).At(awx.SecretsDir+"bundle")),
			kube.If(len(secrets) > 0, secretsMount(secrets)),
		),
	}
	pod := awx.JobPod(a, instance.Content)
	pod.Init, pod.Containers = nil, []kube.Container{c} // the script adds the CA bundle itself
	return pod
}

func withVariable(pod kube.Pod, name, value string) kube.Pod {
	c := pod.Containers[0]
	c.Env = append(slices.Clone(c.Env), corev1.EnvVar{Name: name, Value: value})
	pod.Containers = []kube.Container{c}
	return pod
}

func partsMount(parts []*corev1.ConfigMap) kube.Mount {
	sources := make([]corev1.VolumeProjection, len(parts))
	for i, part := range parts {
		sources[i].ConfigMap = &corev1.ConfigMapProjection{Items: []corev1.KeyToPath{kube.Item(content.PartKey, part.Name)}}
		sources[i].ConfigMap.Name = part.Name
	}
	return projected(instance.ContentVolume, "content", sources)
}

// secretsMount makes every Secret optional, so that a missing one holds back only the objects that need it.
func secretsMount(secrets []content.SecretPart) kube.Mount {
	var sources []corev1.VolumeProjection
	var last *corev1.SecretProjection
	for _, secret := range secrets {
		if last == nil || last.Name != secret.Name {
			last = &corev1.SecretProjection{Optional: new(true)}
			last.Name = secret.Name
			sources = append(sources, corev1.VolumeProjection{Secret: last})
		}
		last.Items = append(last.Items, kube.Item(secret.Key, fileOf(secret)))
	}
	return projected("awx-krm-content-secrets", "content-secrets", sources)
}

func projected(name, folder string, sources []corev1.VolumeProjection) kube.Mount {
	volume := kube.Volume{Name: name, VolumeSource: corev1.VolumeSource{Projected: &corev1.ProjectedVolumeSource{Sources: sources}}}
	return kube.Mount{Volume: volume, Path: awx.SecretsDir + folder, ReadOnly: true}
}

func fileOf(secret content.SecretPart) string { return secret.Name + "/" + secret.Key }

// secretKeys lists each key once, sorted. It is optional only if every item says so.
func secretKeys(items []content.Item) []content.SecretPart {
	byFile := map[string]content.SecretPart{}
	for _, item := range items {
		for _, secret := range item.SecretKeys() {
			if _, seen := byFile[fileOf(secret)]; !seen || !secret.Optional {
				byFile[fileOf(secret)] = secret
			}
		}
	}
	return slices.SortedFunc(maps.Values(byFile), func(x, y content.SecretPart) int {
		return cmp.Or(cmp.Compare(x.Name, y.Name), cmp.Compare(x.Key, y.Key))
	})
}
