package spec

import (
	"slices"

	"k8s.io/apimachinery/pkg/util/validation"

	"github.com/awx-krm/awx-krm/generators/internal/check"
	"github.com/awx-krm/awx-krm/generators/internal/kube"
	"github.com/awx-krm/awx-krm/internal/diag"
	"github.com/awx-krm/awx-krm/internal/flux"
	"github.com/awx-krm/awx-krm/internal/instance"
)

// General has the fields that concern the whole instance.
type General struct {
	// The word in the `component` and `managed-by` labels, and the name of a new database and its user. It is part of the selectors, so it cannot change on a live instance.
	DeploymentType string `json:"deployment_type" default:"awx" format:"namespace"`
	// Where the instance runs. OpenShift assigns user and group ids itself, so none is set there. The default is `openshift` when `ingress_type` is `route`.
	Platform string `json:"platform" enum:"kubernetes,openshift"`
	// Keys of this resource's labels to copy onto the generated objects and pods.
	AdditionalLabels []string `json:"additional_labels" format:"labelKey"`
	// Annotations for the ServiceAccount of web and task.
	ServiceAccountAnnotations map[string]string `json:"service_account_annotations" format:"annotations"`
	// Checks to leave out of the gate, the init container that keeps web and task from starting on the wrong database. `sign_on_data` lets AWX's development branch delete sign-on settings and tokens. `backup_before_upgrade` is for a database that is backed up by other means.
	SkipChecks []string `json:"skip_checks" enum:"database_type,database_version,database_identity,secret_key,awx_fork,awx_version,sign_on_data,renamed,backup_before_upgrade"`

	// The first administrator. It is created when no user has this name.
	AdminUser string `json:"admin_user" default:"admin"`
	// The e-mail address given to a new administrator.
	AdminEmail string `json:"admin_email" default:"test@example.com"`
	// Your own Secret with the administrator's `password`. Without it, `<name>-admin-password` is made. When the Secret changes, so does the password.
	AdminPasswordSecret string `json:"admin_password_secret" format:"name"`
	// Makes each run of the migration Job set the administrator's password to the Secret's. Otherwise a password changed in AWX stays until the Secret changes.
	AdminPasswordSync bool `json:"admin_password_sync"`
	// Your own Secret with the `secret_key` that encrypts credentials in the database. Without it, `<name>-secret-key` is made.
	SecretKeySecret string `json:"secret_key_secret" format:"name"`
	// Rotates the secret key. It names a Secret with the `secret_key` that the data is encrypted with so far. The migration Job lets running jobs end, stops AWX, and encrypts everything anew with the current key. Afterwards the field does nothing, and can stay.
	PreviousSecretKeySecret string `json:"previous_secret_key_secret" format:"name"`
	// Your own Secret with the `secret` that pods use to relay websocket events. Without it, `<name>-broadcast-websocket` is made.
	BroadcastWebsocketSecret string `json:"broadcast_websocket_secret" format:"name"`
	// Raise it to replace the receptor CA and the key that signs jobs. From 2 on, it ends the names of their Secrets, as in `<name>-receptor-ca-2`. Every execution node then needs a new install bundle.
	MeshKeysGeneration int32 `json:"mesh_keys_generation" default:"1" min:"1"`
	// Gives an AWX that has no organization the demo project, inventory and job template.
	CreatePreloadData bool `json:"create_preload_data" default:"true"`

	// No effect: it told the operator which resource to label.
	Kind string `json:"kind"`
	// No effect: it told the operator which resource to label.
	APIVersion string `json:"api_version"`
	// No effect: the resource is not stored in the cluster, so there is nothing to label.
	SetSelfLabels bool `json:"set_self_labels"`
	// No effect: AWX is upgraded only when its image changes in Git.
	AutoUpgrade bool `json:"auto_upgrade"`
	// No effect: no Job ever logs a secret value.
	NoLog bool `json:"no_log"`
	// No effect: the Secrets that are made have no owner, and stay until you delete them.
	GarbageCollectSecrets bool `json:"garbage_collect_secrets"`
}

// Of all names that begin with the instance's, that of this volume is the longest.
const maxNameLength = validation.DNS1123LabelMaxLength - len("-application-credentials")

func (a *AWX) finishGeneral() {
	check.ServiceName(a.Source, maxNameLength, "the volume <name>-application-credentials")
	if a.Platform == "" {
		a.Platform = "kubernetes"
		if a.IngressType == "route" {
			a.Platform = "openshift"
		}
	}
	if !check.IsLabelValue(flux.Mask(a.labels().ManagedBy())) {
		a.Source.Errorf("spec.deployment_type", "must make a label value when followed by -operator; use a short word such as awx")
	}
	a.HostAliases = mergeHostAliases(a.HostAliases)
	if a.GarbageCollectSecrets {
		a.Source.Warnf(diag.NoEffect, "spec.garbage_collect_secrets", "has no effect: the Secrets stay when the instance is removed; delete them by hand")
	}
}

// OnOpenShift says whether the platform assigns user and group ids.
func (a *AWX) OnOpenShift() bool {
	return a.Platform == "openshift"
}

// Skips says whether skip_checks names the check.
func (a *AWX) Skips(gateCheck string) bool {
	return slices.Contains(a.SkipChecks, gateCheck)
}

// Named names an object or a volume that only the generators know. Package instance has the other names.
func (a *AWX) Named(suffix string) string {
	return a.Name + "-" + suffix
}

func (a *AWX) labels() instance.Labels {
	return instance.Labels{AWX: a.Name, DeploymentType: a.DeploymentType}
}

// Selector selects the pods of a role.
func (a *AWX) Selector(role instance.Role) map[string]string {
	return a.labels().Selector(role)
}

// CommonLabels go on every object of the instance.
func (a *AWX) CommonLabels() map[string]string {
	labels := map[string]string{}
	for _, key := range a.AdditionalLabels {
		if value, ok := a.Labels[key]; ok {
			labels[key] = value
		}
	}
	return kube.Merge(labels, a.labels().Common())
}

// RoleLabels go on a workload that runs AWX's code, and on its pods.
func (a *AWX) RoleLabels(role instance.Role) map[string]string {
	labels := kube.Merge(a.CommonLabels(), a.Selector(role))
	if a.Refs.Version != "" {
		labels[instance.LabelVersion] = a.Refs.Version
	}
	return labels
}
