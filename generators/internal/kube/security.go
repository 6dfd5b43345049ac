package kube

import (
	"cmp"
	"reflect"
	"slices"

	corev1 "k8s.io/api/core/v1"
)

// Security holds the keys of a pod's security context and of a container's.
// Users mix the two, so each key is put at the level that has it.
type Security struct {
	corev1.PodSecurityContext `json:",inline"`

	AllowPrivilegeEscalation *bool                 `json:"allowPrivilegeEscalation"`
	Capabilities             *corev1.Capabilities  `json:"capabilities"`
	Privileged               *bool                 `json:"privileged"`
	ProcMount                *corev1.ProcMountType `json:"procMount"`
	ReadOnlyRootFilesystem   *bool                 `json:"readOnlyRootFilesystem"`
}

// Restricted adds what the restricted Pod Security Standard demands and s leaves open.
func (s Security) Restricted() Security {
	s.RunAsNonRoot = new(true)
	s.AllowPrivilegeEscalation = new(false)
	s.SeccompProfile = cmp.Or(s.SeccompProfile, &corev1.SeccompProfile{Type: corev1.SeccompProfileTypeRuntimeDefault})
	s.Capabilities = &corev1.Capabilities{Add: cmp.Or(s.Capabilities, &corev1.Capabilities{}).Add, Drop: []corev1.Capability{"ALL"}}
	return s
}

// HasReadOnlyRoot says whether the containers can write only to their volumes.
func (s Security) HasReadOnlyRoot() bool {
	return s.ReadOnlyRootFilesystem != nil && *s.ReadOnlyRootFilesystem
}

// Split moves the keys that exist at both levels, such as runAsUser, from the pod to a context for one container.
func (s Security) Split() (Security, *corev1.SecurityContext) {
	container := corev1.SecurityContext{
		RunAsUser: s.RunAsUser, RunAsGroup: s.RunAsGroup, RunAsNonRoot: s.RunAsNonRoot, SELinuxOptions: s.SELinuxOptions,
		SeccompProfile: s.SeccompProfile, AppArmorProfile: s.AppArmorProfile, WindowsOptions: s.WindowsOptions,
	}
	s.RunAsUser, s.RunAsGroup, s.RunAsNonRoot, s.SELinuxOptions = nil, nil, nil, nil
	s.SeccompProfile, s.AppArmorProfile, s.WindowsOptions = nil, nil, nil
	return s, &container
}

func (s Security) forPod() *corev1.PodSecurityContext {
	if reflect.ValueOf(s.PodSecurityContext).IsZero() {
		return nil
	}
	return &s.PodSecurityContext
}

func (s Security) forContainer(own *corev1.SecurityContext) *corev1.SecurityContext {
	c := *cmp.Or(own, &corev1.SecurityContext{})
	c.AllowPrivilegeEscalation = cmp.Or(c.AllowPrivilegeEscalation, s.AllowPrivilegeEscalation)
	c.Privileged = cmp.Or(c.Privileged, s.Privileged)
	c.ProcMount = cmp.Or(c.ProcMount, s.ProcMount)
	c.ReadOnlyRootFilesystem = cmp.Or(c.ReadOnlyRootFilesystem, s.ReadOnlyRootFilesystem)
	if c.Capabilities != nil && s.Capabilities != nil {
		c.Capabilities = &corev1.Capabilities{
			Add:  slices.Concat(s.Capabilities.Add, c.Capabilities.Add),
			Drop: slices.Concat(s.Capabilities.Drop, c.Capabilities.Drop),
		}
	}
	c.Capabilities = cmp.Or(c.Capabilities, s.Capabilities)
	return OrNil(c)
}
