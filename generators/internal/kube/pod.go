package kube

import (
	"path"
	"slices"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// Pod describes a pod. Every generated pod template is built from one.
type Pod struct {
	Labels, Annotations map[string]string
	// A pod with no ServiceAccount gets no API token.
	ServiceAccount string
	PullSecrets    []string
	PullPolicy     corev1.PullPolicy
	HostAliases    []corev1.HostAlias
	Placement      Placement
	Security       Security

	Init, Containers []Container
	// Volumes are those beyond what the containers' Mounts bring.
	Volumes []corev1.Volume
}

// Placement says where a pod may run.
type Placement struct {
	NodeSelector  map[string]string
	Tolerations   []corev1.Toleration
	Affinity      *corev1.Affinity
	Spread        []corev1.TopologySpreadConstraint
	PriorityClass string
}

// Container is a container whose mounts bring their volumes with them, so that
// neither can be forgotten. VolumeMounts is left for those that users write.
type Container struct {
	corev1.Container
	Mounts []Mount
	// Inherited are the user's mounts for another container.
	Inherited []corev1.VolumeMount
	// Scratch is where the container writes. It is mounted if the root file system is read-only, and the path is free.
	Scratch []Mount
}

// IsMounted says whether something is mounted at exactly that path.
func (c Container) IsMounted(at string) bool {
	at = path.Clean(at)
	return slices.ContainsFunc(c.Mounts, func(m Mount) bool { return path.Clean(m.Path) == at }) ||
		slices.ContainsFunc(slices.Concat(c.VolumeMounts, c.Inherited), func(m corev1.VolumeMount) bool { return path.Clean(m.MountPath) == at })
}

// Template builds the pod template.
func (p Pod) Template() corev1.PodTemplateSpec {
	spec := corev1.PodSpec{
		ServiceAccountName:        p.ServiceAccount,
		HostAliases:               p.HostAliases,
		NodeSelector:              p.Placement.NodeSelector,
		Tolerations:               p.Placement.Tolerations,
		Affinity:                  p.Placement.Affinity,
		TopologySpreadConstraints: p.Placement.Spread,
		PriorityClassName:         p.Placement.PriorityClass,
		SecurityContext:           p.Security.forPod(),
	}
	if p.ServiceAccount == "" {
		spec.AutomountServiceAccountToken = new(false)
	}
	for _, name := range p.PullSecrets {
		spec.ImagePullSecrets = append(spec.ImagePullSecrets, corev1.LocalObjectReference{Name: name})
	}
	for _, c := range p.Init {
		spec.InitContainers = append(spec.InitContainers, p.container(c))
	}
	for _, c := range p.Containers {
		spec.Containers = append(spec.Containers, p.container(c))
	}
	spec.Volumes = append(p.MountedVolumes(), p.Volumes...)
	return corev1.PodTemplateSpec{ObjectMeta: metav1.ObjectMeta{Labels: p.Labels, Annotations: p.Annotations}, Spec: spec}
}

// MountedVolumes lists the volumes that the containers' Mounts bring.
func (p Pod) MountedVolumes() []corev1.Volume {
	var volumes []corev1.Volume
	for _, c := range slices.Concat(p.Init, p.Containers) {
		for _, mount := range p.mounts(c) {
			known := slices.ContainsFunc(volumes, func(v corev1.Volume) bool { return v.Name == mount.Volume.Name })
			if !known && !mount.Volume.isClaimTemplate() {
				volumes = append(volumes, corev1.Volume(mount.Volume))
			}
		}
	}
	return volumes
}

func (p Pod) mounts(c Container) []Mount {
	if !p.Security.HasReadOnlyRoot() {
		return c.Mounts
	}
	return slices.Concat(c.Mounts, slices.DeleteFunc(slices.Clone(c.Scratch), func(m Mount) bool { return c.IsMounted(m.Path) }))
}

func (p Pod) container(c Container) corev1.Container {
	built := c.Container
	if built.ImagePullPolicy == "" {
		built.ImagePullPolicy = p.PullPolicy
	}
	built.Env = LastOfEachName(c.Env)
	built.SecurityContext = p.Security.forContainer(c.SecurityContext)
	built.VolumeMounts = make([]corev1.VolumeMount, 0, len(c.Mounts)+len(c.VolumeMounts))
	for _, mount := range p.mounts(c) {
		built.VolumeMounts = append(built.VolumeMounts, corev1.VolumeMount{
			Name: mount.Volume.Name, MountPath: mount.Path, SubPath: mount.SubPath, ReadOnly: mount.ReadOnly,
		})
	}
	built.VolumeMounts = slices.Concat(built.VolumeMounts, c.VolumeMounts, c.Inherited)
	return built
}

// LastOfEachName keeps the variable that would win. Server-side apply refuses repeats.
func LastOfEachName(env []corev1.EnvVar) []corev1.EnvVar {
	last := make(map[string]int, len(env))
	for i, variable := range env {
		last[variable.Name] = i
	}
	var kept []corev1.EnvVar
	for i, variable := range env {
		if last[variable.Name] == i {
			kept = append(kept, variable)
		}
	}
	return kept
}

// FieldEnv builds a variable from one of the pod's own fields.
func FieldEnv(name, fieldPath string) corev1.EnvVar {
	return corev1.EnvVar{Name: name, ValueFrom: &corev1.EnvVarSource{FieldRef: &corev1.ObjectFieldSelector{FieldPath: fieldPath}}}
}

// SecretEnv builds a variable from a key of a Secret.
func SecretEnv(name, secret, key string) corev1.EnvVar {
	selector := &corev1.SecretKeySelector{Key: key}
	selector.Name = secret
	return corev1.EnvVar{Name: name, ValueFrom: &corev1.EnvVarSource{SecretKeyRef: selector}}
}

// Shell builds the command that runs a script.
func Shell(script string) []string {
	return []string{"/bin/sh", "-c", script}
}

// Exec builds the handler of a probe that runs a command.
func Exec(command ...string) corev1.ProbeHandler {
	return corev1.ProbeHandler{Exec: &corev1.ExecAction{Command: command}}
}
