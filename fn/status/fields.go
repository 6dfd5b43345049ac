package status

import (
	"cmp"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"github.com/awx-krm/awx-krm/internal/instance"
	"github.com/awx-krm/awx-krm/internal/object"
	"github.com/awx-krm/awx-krm/scripts"
)

// This file leads from a part of a pod back to the user's field. Write each field in full, and then its kind
// if that is not AWX: a test looks them up in the schema.

const (
	databaseSecretField    = "spec.postgres_configuration_secret"
	clientCertificateField = "spec.postgres_client_cert_secret"
	adminPasswordField     = "spec.admin_password_secret"
	secretKeyField         = "spec.secret_key_secret"

	awxImage      = "spec.image and spec.image_version"
	eeImage       = "spec.control_plane_ee_image"
	initImage     = "spec.init_container_image, which defaults to spec.control_plane_ee_image"
	postgresImage = "spec.postgres_image and spec.postgres_image_version"
	initResources = "spec.init_container_resource_requirements"
	placement     = "spec.node_selector, spec.tolerations, spec.affinity or spec.topology_spread_constraints"
	likeTask      = ", or spec.task_tolerations or spec.task_affinity of the AWX"
)

// podFields are those that shape a whole pod.
type podFields struct {
	placement, security, priority, volumes string
	// These are for the Jobs that run scripts. toolsImage has pg_dump and pg_restore.
	resources, toolsImage, claim string
}

var fieldsByRole = map[instance.Role]podFields{
	instance.Web:     {placement: placement + ", or their web_ forms", volumes: "spec.extra_volumes"},
	instance.Task:    {volumes: "spec.extra_volumes"},
	instance.HopNode: {placement: "spec.node_selector, spec.tolerations or spec.affinity of the AWXMeshIngress", resources: "spec.mesh_ingress_resource_requirements of the AWXMeshIngress"},
	instance.Database: {
		placement: "spec.postgres_selector or spec.postgres_tolerations", security: "spec.postgres_security_context_settings",
		priority: "spec.postgres_priority_class", volumes: "spec.postgres_extra_volumes",
	},
	instance.Backup: {
		placement: "spec.db_management_pod_node_selector of the AWXBackup" + likeTask, resources: "spec.backup_resource_requirements of the AWXBackup",
		toolsImage: "spec.postgres_image and spec.postgres_image_version of the AWXBackup", claim: "spec.backup_pvc of the AWXBackup",
	},
	instance.Restore: {
		placement: "spec.db_management_pod_node_selector of the AWXRestore" + likeTask, resources: "spec.restore_resource_requirements of the AWXRestore",
		toolsImage: "spec.postgres_image and spec.postgres_image_version of the AWXRestore", claim: "spec.backup_pvc of the AWXRestore",
	},
}

// fields falls back on what the AWX's own Jobs have, and for another kind on its patches.
func (w *workload) fields() podFields {
	f := fieldsByRole[w.Role]
	if w.Role.Kind() != instance.KindAWX {
		f.resources = cmp.Or(f.resources, "the container's resources, through "+w.patches())
	}
	return podFields{
		placement: cmp.Or(f.placement, placement+", or their task_ forms"), security: cmp.Or(f.security, "spec.security_context_settings"),
		priority: cmp.Or(f.priority, "spec.control_plane_priority_class"), volumes: f.volumes,
		resources: cmp.Or(f.resources, initResources), toolsImage: cmp.Or(f.toolsImage, postgresImage), claim: f.claim,
	}
}

func (w *workload) patches() string {
	return strings.TrimSuffix("spec.patches of the "+w.Role.Kind(), " of the "+instance.KindAWX)
}

// containerFields are those that shape one container.
type containerFields struct {
	image, resources, env string
	// added says that it comes from a patch, an overlay or a webhook.
	added bool
}

// fieldsByContainer has the containers of web and task, and those that Jobs share with them. A dash stands after the AWX's name.
var fieldsByContainer = map[string]containerFields{
	"-web":                 {image: awxImage, resources: "spec.web_resource_requirements", env: "spec.web_extra_env"},
	"-task":                {image: awxImage, resources: "spec.task_resource_requirements", env: "spec.task_extra_env"},
	"-rsyslog":             {image: awxImage, resources: "spec.rsyslog_resource_requirements", env: "spec.rsyslog_extra_env"},
	"-ee":                  {image: eeImage, resources: "spec.ee_resource_requirements", env: "spec.ee_extra_env"},
	"redis":                {image: "spec.redis_image and spec.redis_image_version", resources: "spec.redis_resource_requirements"},
	"init":                 {image: initImage, resources: initResources},
	"init-receptor":        {image: initImage, resources: initResources},
	"init-bundle-ca-trust": {image: initImage, resources: initResources},
	"init-projects":        {image: "spec.init_projects_container_image", resources: initResources},
}

func (w *workload) fieldsOf(name string) containerFields {
	c, pod := container(&w.Template.Spec, name), w.fields()
	known := cmp.Or(fieldsByContainer[name], fieldsByContainer[strings.TrimPrefix(name, w.Instance.Name)])
	runsScript := slices.ContainsFunc(c.VolumeMounts, func(m corev1.VolumeMount) bool { return m.MountPath == scripts.Dir })
	if w.isOldDatabase() {
		pod.toolsImage = "spec.postgres_upgrade_from_image"
	}
	switch {
	case c.Name == "":
		injector := "the settings of the webhook that injects " + name
		return containerFields{"the image in " + injector, injector, injector, true}
	case w.Role == instance.Database && name == "postgres":
		return containerFields{image: pod.toolsImage, resources: "spec.postgres_resource_requirements", env: databaseSecretField}
	case w.Role == instance.Database && name == "init":
		return containerFields{image: pod.toolsImage, resources: "spec.postgres_init_container_resource_requirements"}
	case w.Role == instance.HopNode && name == w.Role.Name(w.Resource):
		return containerFields{image: eeImage, resources: pod.resources}
	case known.image != "":
		return known
	case runsScript && slices.Contains(c.Command, "bash"):
		return containerFields{image: pod.toolsImage, resources: pod.resources}
	case runsScript:
		return containerFields{image: awxImage, resources: pod.resources}
	default:
		patch := w.patches() + " or the overlay that adds " + name
		return containerFields{"the image in " + patch, patch, patch, true}
	}
}

// resourceFields names those of all the pod's containers.
func (w *workload) resourceFields() string {
	var fields []string
	for _, c := range slices.Concat(w.Template.Spec.Containers, w.Template.Spec.InitContainers) {
		if field := w.fieldsOf(c.Name).resources; !slices.Contains(fields, field) {
			fields = append(fields, field)
		}
	}
	return oneOf(fields)
}

type claimFields struct{ name, class, size string }

func (w *workload) claimFields(volume string) claimFields {
	switch {
	case volume == instance.BackupsVolume:
		return claimFields{w.fields().claim, "spec.backup_storage_class of the AWXBackup", "spec.backup_storage_requirements of the AWXBackup"}
	case strings.HasSuffix(volume, "-projects"):
		return claimFields{"spec.projects_existing_claim", "spec.projects_storage_class", "spec.projects_storage_access_mode"}
	case w.Role == instance.Database && strings.HasPrefix(volume, "postgres-"):
		return claimFields{"the StatefulSet", "spec.postgres_storage_class", "spec.postgres_storage_requirements"}
	default:
		return claimFields{cmp.Or(w.fields().volumes, "the volume "+volume), "its storageClassName", "its size"}
	}
}

// fieldsByVolume go by a volume's name, without its prefix and any number at its end.
var fieldsByVolume = map[string]string{
	"admin":               adminPasswordField,
	"secret-key":          secretKeyField,
	"previous-secret-key": "spec.previous_secret_key_secret",
	"broadcast-websocket": "spec.broadcast_websocket_secret",
	"database":            databaseSecretField,
	"database-client":     clientCertificateField,
	"registry":            "spec.ee_pull_credentials_secret",
	"ldap":                "spec.ldap_password_secret",
	"ldap-cacert":         "spec.ldap_cacert_secret",
	"bundle-cacert":       "spec.bundle_cacert_secret",
	"nginx-certs":         "spec.route_tls_secret",
	"settings-":           "spec.extra_settings_files.configmaps",
	"secret-settings-":    "spec.extra_settings_files.secrets",
}

// fieldOf is "" for what awx-krm names itself, and where the field is not known.
func (w *workload) fieldOf(use object.Use) string {
	if use.Via == object.Variables {
		if slices.Contains(use.Keys, "http_proxy") || slices.Contains(use.Keys, "https_proxy") {
			return "spec.proxy_secret"
		}
		return w.fieldsOf(use.Container).env
	}
	own := w.Instance.Name + "-"
	for _, prefix := range []string{"awx-krm-", own} {
		short, found := strings.CutPrefix(use.Volume, prefix)
		if field := fieldsByVolume[strings.TrimRight(short, "0123456789")]; found && (field != "" || strings.HasPrefix(use.Name, own)) {
			return field
		}
	}
	return w.fields().volumes
}
