package decode

import (
	"slices"
	"strings"

	"github.com/awx-krm/awx-krm/generators/internal/suggest"
	"github.com/awx-krm/awx-krm/internal/pattern"
)

// former is some fields that awx-krm lacks, and what to do in their place.
type former struct{ kinds, fields, advice string }

const (
	backupKinds = "AWXBackup AWXRestore"
	companions  = backupKinds + " AWXMeshIngress"
)

// formerFields come from the CRDs and role variables of every commit of the operator, and
// from Ascender's operator and installer. A field that only lost its tower_ needs no entry.
var formerFields = []former{
	// Secrets
	{"AWX", "admin_password", "put it under the key password of a Secret, and name that in admin_password_secret"},
	{"AWX", "secret_key", "put it under the key secret_key of a Secret, and name that in secret_key_secret"},
	{"AWX", "create_superuser", "admin_user is always created if no user has that name, so name a user that exists to get no new one"},

	// The database
	{"AWX", "external_database", "for a database elsewhere, name its Secret in postgres_configuration_secret and set postgres_managed: false"},
	{"AWX", "postgres_port postgres_pass database_name database_username",
		"the connection is in a Secret with host, port, database, username, password and type; name that in postgres_configuration_secret"},
	{"AWX", "postgres_data_path", "the data is now always in the folder data/userdata of the PVC, and a server that finds none there starts empty; " +
		"take over a running instance with `awx-krm adopt`, which mounts the old folder, and leave the field out for a new one"},
	{"AWX", "postgres_storage_request", "write the size as postgres_storage_requirements: {requests: {storage: 8Gi}}"},
	{"AWX", "postgres_init_container_extra_commands",
		"use postgres_init_container_commands, which run with postgres_data_volume_init: true"},
	{"AWX", "postgres_security_context", "use postgres_security_context_settings"},
	{"AWX", "supported_pg_version", "use postgres_major_version"},

	// Images
	{"AWX", "web_image task_image", "web and task now run one image; use image and image_version"},
	{"AWX", "ee_image default_ee", "write the image with its tag: in control_plane_ee_image for the container beside task, and in ee_images for jobs"},
	{"AWX", "memcached_image rabbitmq_image", "AWX now uses Redis in its place, so drop the field; redis_image chooses that image"},

	// Pods
	{"AWX", "web_cpu_request web_mem_request", "write it under requests in web_resource_requirements, as cpu or memory"},
	{"AWX", "task_cpu_request task_mem_request", "write it under requests in task_resource_requirements, as cpu or memory"},
	{"AWX", "resources", "use web_resource_requirements and task_resource_requirements"},
	{"AWX", "labels", "put the labels in metadata.labels, and list their keys in additional_labels"},
	{"AWX", "uwsgi_bash", "no field sets this, so patch the Deployment in spec.patches or an overlay"},

	// The network
	{"AWX", "loadbalancer_annotations", "use service_annotations"},
	{"AWX", "ingress_protocol", "use loadbalancer_protocol"},

	// The operator itself
	{"AWX", "is_openshift is_k8s", "use platform"},
	{"AWX", "multitenant", "each AWX has objects of its own, so drop the field"},
	{"AWX " + companions, "update_status set_self_owneref finalizer_run", "the resource is not stored in the cluster, so there is nothing to update; drop the field"},

	// Backups, restores and hop nodes
	{companions, "name", "name the AWX in deployment_name"},
	{companions, "deployment_type", "it is taken from the AWX that deployment_name names, so set it there"},
	{backupKinds, "admin_password_secret secret_key_secret broadcast_websocket_secret postgres_configuration_secret " +
		"admin_password_secret_name secret_key_secret_name broadcast_websocket_secret_name postgres_configuration_secret_name image_pull_secrets",
		"the Secrets are those of the AWX that deployment_name names, so name them there"},
	{backupKinds, "old_postgres_configuration_secret postgres_storage_class postgres_data_path database_type supported_pg_version",
		"the database is that of the AWX that deployment_name names, so drop the field here"},
	{backupKinds, "postgres_selector node_selector", "use db_management_pod_node_selector"},
	{backupKinds, "kind api_version backup_kind backup_api_version backup_complete", "only the operator's own playbooks read it, so drop the field"},
	{"AWXBackup", "backup_size", "write the size in backup_storage_requirements"},
	{"AWXRestore", "backup", "use backup_name"},
	{"AWXBackup", "resources", "use backup_resource_requirements"},
	{"AWXRestore", "backup_resource_requirements resources", "use restore_resource_requirements"},
	{"AWXRestore", "pg_drop_create", "use force_drop_db"},
	{"AWXMeshIngress", "resources resource_requirements", "use mesh_ingress_resource_requirements"},
	{"AWXMeshIngress", "control_plane_ee_image image_pull_policy", "it is taken from the AWX that deployment_name names, so set it there"},
}

// formerField returns the advice for a field of a kind's spec in any spelling, or "".
func formerField(kind, key string) string {
	name := strings.Join(suggest.Words(key), "_")
	for _, f := range formerFields {
		if slices.Contains(strings.Fields(f.kinds), kind) && slices.Contains(strings.Fields(f.fields), name) {
			return f.advice
		}
	}
	return ""
}

// topics advise on a name that no operator had, by what it is about. The first that matches counts.
var topics = []struct {
	pattern pattern.Lazy
	advice  string
}{
	{pattern.New(`^(postgres|postgresql|pg|db|database)_(.*_)?(init|initcontainers?|chown|permissions?)(_|$)`),
		"to give the data folder to PostgreSQL's user, set postgres_data_volume_init: true, and for other commands postgres_init_container_commands too; add a container of your own in spec.patches"},
	{pattern.New(`(^|_)init_?containers?$`), "for commands, use init_container_extra_commands; add a container of your own in spec.patches"},
	{pattern.New(`(^|_)(containers?|sidecars?)$`), "add a container of your own in spec.patches"},
}

// topicOf returns the advice for what a field of a kind's spec seems to be about, or "".
func topicOf(kind, key string) string {
	name := strings.Join(suggest.Words(key), "_")
	for _, topic := range topics {
		if kind == "AWX" && topic.pattern.MatchString(name) {
			return topic.advice
		}
	}
	return ""
}

// formerValue returns the advice for a value that a field had in an older operator, or "".
func formerValue(kind, path, value string) string {
	serviceType := map[string]string{"loadbalancer": "LoadBalancer", "nodeport": "NodePort"}[strings.ToLower(value)]
	if kind == "AWX" && path == "spec.ingress_type" && serviceType != "" {
		return "write service_type: " + serviceType + " in its place"
	}
	return ""
}
