package items

import (
	"reflect"
	"sync"

	"github.com/awx-krm/awx-krm/generators/content/format"
)

// The API's lists that the code here treats in a way of their own.
const (
	anyTemplate      = "unified_job_templates"
	credentials      = "credentials"
	credentialTypes  = "credential_types"
	environments     = "execution_environments"
	groups           = "groups"
	hosts            = "hosts"
	inputSources     = "credential_input_sources"
	instanceGroups   = "instance_groups"
	instances        = "instances"
	inventories      = "inventories"
	inventorySources = "inventory_sources"
	labels           = "labels"
	nodes            = "workflow_job_template_nodes"
	notifications    = "notification_templates"
	organizations    = "organizations"
	projects         = "projects"
	roles            = "roles"
	schedules        = "schedules"
	settings         = "settings"
	systemJobs       = "system_job_templates"
	teams            = "teams"
	templates        = "job_templates"
	users            = "users"
	workflows        = "workflow_job_templates"
)

const organization = "organization"

// parents has the types whose names count only within another object, with the part that is that object.
var parents = map[string]string{
	hosts: "inventory", groups: "inventory", nodes: "workflow_job_template", schedules: "unified_job_template", inputSources: "target_credential", roles: "resource",
}

// lists are the keys of the format, in an order in which the parts of an object's identity come before it.
func lists() []format.Field { return format.Fields(reflect.TypeFor[format.Content]()) }

var fieldsByList = sync.OnceValue(func() map[string][]format.Field {
	byList := map[string][]format.Field{}
	for _, list := range lists() {
		if list.Type.Kind() == reflect.Slice {
			byList[list.API] = format.Fields(list.Type.Elem())
		}
	}
	return byList
})

func fieldsOf(list string) []format.Field { return fieldsByList()[list] }
