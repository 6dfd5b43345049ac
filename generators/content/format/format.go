// Package format is the catalog of what an AWXContent can declare: the keys and fields of the controller_* variables.
// Its types are read by reflection, to check and translate the input, to describe it, and to export it.
//
// Beside json, required, default, enum, min and max, which package decode explains, a field may have these tags:
//
//	alias:"a,b"      other spellings of its name
//	api:"name"       its name in AWX's API, if that differs; "-" for one that the API lacks. On a list of Content, the API's list.
//	awx:"YAML"       what AWX gives a new object, if not the zero value; it is never filled in
//	ref:"teams"      the API's list in which a Reference is looked up; a list of references is a link
//	identity:"name"  it is the object's name; "part" for a reference that tells objects of one name apart
//	scope:"sets"     it is an organization in which to look; "uses" for the references that it applies to
//	create:"true"    AWX cannot create the object without it
//	empty:"spec"     in a file, an empty value counts as left out, as it does for the roles
//	ask:"field"      it overrides a template's value, which that field of the template must allow
//	kind:"a,b"       the kinds of credential type that a reference may lead to
//	secret:"true"    its value must come from a Secret
//	list:"true"      the text may be written as a list, which commas join
//	open:"true"      AWX stores the map as it is, with nulls and keys of any name
//	only:"ascender"  AWX lacks it
package format

import (
	"cmp"
	"reflect"
	"strings"
	"sync"

	"github.com/awx-krm/awx-krm/generators/internal/encode"
)

// Content has AWX's objects. A field that is left out keeps the value that it has in AWX.
type Content struct {
	// Settings, as a map from name to value. Entries with `name` and `value`, or with a map under `settings`, work too. A secret one takes `secretKeyRef`.
	Settings Value `json:"controller_settings" api:"settings" decode:"-"`
	// Execution nodes and hop nodes outside the cluster.
	Instances []Instance `json:"controller_instances" api:"instances" decode:"-"`
	// Groups of nodes, and container groups.
	InstanceGroups []InstanceGroup `json:"controller_instance_groups" api:"instance_groups" decode:"-"`
	// Organizations, which own most other objects.
	Organizations []Organization `json:"controller_organizations" alias:"aap_organizations" api:"organizations" decode:"-"`
	// Labels. One that is used and not declared is made too.
	Labels []Label `json:"controller_labels" api:"labels" decode:"-"`
	// Users.
	Users []User `json:"controller_user_accounts" alias:"aap_user_accounts" api:"users" decode:"-"`
	// Teams. Their members are in `controller_roles`.
	Teams []Team `json:"controller_teams" alias:"aap_teams" api:"teams" decode:"-"`
	// Credential types of your own.
	CredentialTypes []CredentialType `json:"controller_credential_types" api:"credential_types" decode:"-"`
	// Credentials.
	Credentials []Credential `json:"controller_credentials" api:"credentials" decode:"-"`
	// Inputs of credentials that AWX fetches from a secret store when a job starts.
	InputSources []InputSource `json:"controller_credential_input_sources" api:"credential_input_sources" decode:"-"`
	// The images in which jobs run.
	ExecutionEnvironments []ExecutionEnvironment `json:"controller_execution_environments" api:"execution_environments" decode:"-"`
	// Notification templates.
	Notifications []Notification `json:"controller_notifications" api:"notification_templates" decode:"-"`
	// Projects, which hold the playbooks.
	Projects []Project `json:"controller_projects" api:"projects" decode:"-"`
	// Inventories of every kind.
	Inventories []Inventory `json:"controller_inventories" api:"inventories" decode:"-"`
	// Sources from which inventories get hosts.
	InventorySources []InventorySource `json:"controller_inventory_sources" api:"inventory_sources" decode:"-"`
	// Hosts.
	Hosts []Host `json:"controller_hosts" api:"hosts" decode:"-"`
	// Hosts, listed by inventory. They are treated like those of `controller_hosts`.
	BulkHosts []BulkHosts `json:"controller_bulk_hosts" api:"-" decode:"-"`
	// Groups of hosts.
	Groups []Group `json:"controller_groups" api:"groups" decode:"-"`
	// Job templates.
	Templates []Template `json:"controller_templates" api:"job_templates" decode:"-"`
	// Workflows.
	Workflows []Workflow `json:"controller_workflows" api:"workflow_job_templates" decode:"-"`
	// Schedules, those of AWX's cleanup jobs too.
	Schedules []Schedule `json:"controller_schedules" api:"schedules" decode:"-"`
	// Grants of roles. An entry gives each of its roles, on each of its objects, to each of its users and teams.
	Roles []Role `json:"controller_roles" api:"roles" decode:"-"`
}

// Field is a field with its tags read.
type Field struct {
	encode.Field
	Aliases []string
	// API is its name in AWX's API, or "" if it has none.
	API string
	// Ref is the API's list for a reference, or for a list of them.
	Ref string
}

var fieldsByType sync.Map

// Fields lists the fields of one of this package's structs, with those of embedded structs in their place.
func Fields(t reflect.Type) []Field {
	if cached, ok := fieldsByType.Load(t); ok {
		return cached.([]Field)
	}
	var fields []Field
	for _, f := range encode.Fields(t) {
		api := strings.TrimPrefix(cmp.Or(f.Tag.Get("api"), f.Key), "-")
		fields = append(fields, Field{Field: f, Aliases: f.Aliases(), API: api, Ref: f.Tag.Get("ref")})
	}
	fieldsByType.Store(t, fields)
	return fields
}
