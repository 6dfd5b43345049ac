package spec

import (
	"cmp"

	corev1 "k8s.io/api/core/v1"

	"github.com/awx-krm/awx-krm/generators/internal/kube"
)

// Security has the fields that set what the pods may do and whom they trust.
type Security struct {
	// `restricted` makes every pod pass that Pod Security Standard, those that AWX starts for jobs included. A field that conflicts with it is an error.
	PodSecurity string `json:"pod_security" enum:"restricted"`
	// The security context of web, task and the Jobs. Keys that only containers have go to each container. `readOnlyRootFilesystem` adds volumes where they write.
	SecurityContextSettings kube.Security `json:"security_context_settings"`
	// The security context of PostgreSQL, and of the Jobs that run its image. Keys that only pods have go to the pod. `readOnlyRootFilesystem` adds volumes where it writes.
	PostgresSecurityContextSettings kube.Security `json:"postgres_security_context_settings"`
	// Runs the task container privileged.
	TaskPrivileged bool `json:"task_privileged"`
	// Linux capabilities to add to the Redis containers.
	RedisCapabilities []corev1.Capability `json:"redis_capabilities"`

	// A Secret whose `bundle-ca.crt` is added to the trust store of AWX's containers.
	BundleCACertSecret string `json:"bundle_cacert_secret" format:"name"`
	// A Secret whose `ldap-ca.crt` verifies the LDAP server.
	LDAPCACertSecret string `json:"ldap_cacert_secret" format:"name"`
	// A Secret whose `ldap-password` AWX binds with.
	LDAPPasswordSecret string `json:"ldap_password_secret" format:"name"`

	Policies
}

// Policies has the fields that add PodDisruptionBudgets and NetworkPolicies.
type Policies struct {
	// Lets a drain take one web pod and one task pod at a time. It never holds up the drain of a single replica.
	PodDisruptionBudget bool `json:"pod_disruption_budget"`
	// Makes a node drain wait for the pods in which AWX runs jobs, in the namespace of the AWX and in those of its container groups.
	JobPodDisruptionBudget bool `json:"job_pod_disruption_budget" default:"true"`
	// Admits only the connections that the instance's pods need, and lets PostgreSQL open none, and a hop node only those to its successor.
	NetworkPolicies bool `json:"network_policies"`
}

// The user IDs of the default images. AWX's files are writable through group 0.
const (
	awxUser      int64 = 1000
	PostgresUser int64 = 26
)

// Restricted says whether every pod must pass the restricted Pod Security Standard.
func (s *Security) Restricted() bool {
	return s.PodSecurity == "restricted"
}

// AppSecurity is the security context of pods that run AWX's images.
func (a *AWX) AppSecurity() kube.Security {
	return a.Harden(a.SecurityContextSettings)
}

// Harden applies pod_security to a pod that runs AWX's images.
func (a *AWX) Harden(s kube.Security) kube.Security {
	if !a.Restricted() {
		return s
	}
	if !a.OnOpenShift() {
		// The Redis image would start as root.
		s.RunAsUser = cmp.Or(s.RunAsUser, new(awxUser))
		s.RunAsGroup = cmp.Or(s.RunAsGroup, new(int64(0)))
	}
	return s.Restricted()
}

// DatabaseSecurity is the security context of pods that run the PostgreSQL image.
func (a *AWX) DatabaseSecurity() kube.Security {
	s := a.PostgresSecurityContextSettings
	if !a.OnOpenShift() {
		// Most volumes start out writable by root alone.
		s.FSGroup = cmp.Or(s.FSGroup, new(PostgresUser))
		s.FSGroupChangePolicy = cmp.Or(s.FSGroupChangePolicy, new(corev1.FSGroupChangeOnRootMismatch))
	}
	if a.Restricted() {
		return s.Restricted()
	}
	return s
}

func (a *AWX) validateSecurity() {
	// This comes first, since a field gets one error, and the remedy below would not satisfy the standard.
	if a.Restricted() {
		a.validateRestricted()
	}
	if escalation := a.SecurityContextSettings.AllowPrivilegeEscalation; a.TaskPrivileged && escalation != nil && !*escalation {
		a.Source.Errorf("spec.task_privileged", "conflicts with allowPrivilegeEscalation: false in security_context_settings; remove one")
	}
}
