package kube

import (
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
)

// Reference is a Secret, a ConfigMap or a claim that a pod names.
type Reference struct {
	Kind, Name string
	// Keys is nil when the pod reads all of it.
	Keys []string
	// Required are the keys without which the pod does not start, or finds a folder in place of a file.
	Required []string
	// ForPull says that it is a registry login.
	ForPull bool

	// name is where the pod has the name.
	name *string
}

func reference(kind string, name *string, optional *bool, items ...corev1.KeyToPath) Reference {
	ref := Reference{Kind: kind, Name: *name, name: name}
	for _, item := range items {
		ref.Keys = append(ref.Keys, item.Key)
	}
	if optional == nil || !*optional {
		ref.Required = ref.Keys
	}
	return ref
}

// References lists the Secrets and ConfigMaps that a pod reads through its volumes and variables.
func References(pod *corev1.PodSpec) []Reference {
	var refs []Reference
	containers := slices.Concat(pod.InitContainers, pod.Containers)
	for i := range pod.Volumes {
		refs = append(refs, volumeReferences(&pod.Volumes[i], containers)...)
	}
	for i := range containers {
		refs = append(refs, variableReferences(&containers[i])...)
	}
	return refs
}

func volumeReferences(volume *corev1.Volume, containers []corev1.Container) []Reference {
	var mounts []corev1.VolumeMount
	for i := range containers {
		for _, mount := range containers[i].VolumeMounts {
			if mount.Name == volume.Name {
				mounts = append(mounts, mount)
			}
		}
	}
	var refs []Reference
	add := func(kind string, name *string, optional *bool, items []corev1.KeyToPath) {
		ref := reference(kind, name, optional, items...)
		switch {
		case mounts == nil: // the kubelet skips such a volume
			ref.Required = nil
		case len(items) == 0 && volume.Projected == nil && (optional == nil || !*optional):
			ref.Required = pickedFiles(mounts)
		}
		refs = append(refs, ref)
	}
	switch secret, configMap := volume.Secret, volume.ConfigMap; {
	case secret != nil:
		add("Secret", &secret.SecretName, secret.Optional, secret.Items)
	case configMap != nil:
		add("ConfigMap", &configMap.Name, configMap.Optional, configMap.Items)
	case volume.Projected != nil:
		for _, source := range volume.Projected.Sources {
			if from := source.Secret; from != nil {
				add("Secret", &from.Name, from.Optional, from.Items)
			}
			if from := source.ConfigMap; from != nil {
				add("ConfigMap", &from.Name, from.Optional, from.Items)
			}
		}
	}
	return refs
}

// pickedFiles lists the keys that mounts pick out of a volume that has them all.
func pickedFiles(mounts []corev1.VolumeMount) []string {
	var keys []string
	for _, mount := range mounts {
		if key := mount.SubPath; key != "" && key != "." && !strings.Contains(key, "/") && !strings.HasPrefix(key, "..") {
			keys = append(keys, key)
		}
	}
	return keys
}

func variableReferences(c *corev1.Container) []Reference {
	var refs []Reference
	for _, source := range c.EnvFrom {
		if from := source.SecretRef; from != nil {
			refs = append(refs, reference("Secret", &from.Name, from.Optional))
		}
		if from := source.ConfigMapRef; from != nil {
			refs = append(refs, reference("ConfigMap", &from.Name, from.Optional))
		}
	}
	for _, variable := range c.Env {
		if variable.ValueFrom == nil {
			continue
		}
		if from := variable.ValueFrom.SecretKeyRef; from != nil {
			refs = append(refs, reference("Secret", &from.Name, from.Optional, Keys(from.Key)...))
		} else if from := variable.ValueFrom.ConfigMapKeyRef; from != nil {
			refs = append(refs, reference("ConfigMap", &from.Name, from.Optional, Keys(from.Key)...))
		}
	}
	return refs
}

// Dependencies adds to References the pod's claims, and the Secrets that the kubelet reads to start it.
func Dependencies(pod *corev1.PodSpec) []Reference {
	refs := References(pod)
	for i := range pod.ImagePullSecrets {
		login := reference("Secret", &pod.ImagePullSecrets[i].Name, nil)
		login.ForPull = true
		refs = append(refs, login)
	}
	for _, volume := range pod.Volumes {
		if volume.CSI != nil && volume.CSI.NodePublishSecretRef != nil {
			refs = append(refs, reference("Secret", &volume.CSI.NodePublishSecretRef.Name, nil))
		}
		if claim := volume.PersistentVolumeClaim; claim != nil {
			refs = append(refs, reference("PersistentVolumeClaim", &claim.ClaimName, nil))
		}
	}
	return refs
}

// Uses is Dependencies for a list that outlives the pod, and must not keep it in memory. It is never nil.
func Uses(pod *corev1.PodSpec) []Reference {
	refs := append([]Reference{}, Dependencies(pod)...)
	for i := range refs {
		refs[i].name = nil
	}
	return refs
}

// renameSecrets gives each Secret that the pod names its current name.
func renameSecrets(pod *corev1.PodSpec, current func(written string) string) {
	isRenamed := func(ref Reference) bool { return ref.Kind == "Secret" && current(ref.Name) != ref.Name }
	if !slices.ContainsFunc(Dependencies(pod), isRenamed) {
		return
	}
	*pod = *pod.DeepCopy() // it shares parts with the spec, which other builders read
	for _, ref := range Dependencies(pod) {
		if isRenamed(ref) {
			*ref.name = current(ref.Name)
		}
	}
}
