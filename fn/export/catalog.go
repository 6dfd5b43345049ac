package export

import (
	"reflect"
	"slices"
	"strings"
	"sync"

	"github.com/awx-krm/awx-krm/generators/content/format"
)

// The lists of the API that the code names.
const (
	organizations   = "organizations"
	users           = "users"
	teams           = "teams"
	credentials     = "credentials"
	inputSources    = "credential_input_sources"
	environments    = "execution_environments"
	notifications   = "notification_templates"
	projects        = "projects"
	inventories     = "inventories"
	sources         = "inventory_sources"
	hosts           = "hosts"
	groups          = "groups"
	jobTemplates    = "job_templates"
	workflows       = "workflow_job_templates"
	nodes           = "workflow_job_template_nodes"
	systemTemplates = "system_job_templates"
	anyTemplate     = "unified_job_templates"
	schedules       = "schedules"
	instances       = "instances"
	instanceGroups  = "instance_groups"
	roles           = "roles"
	settings        = "settings"
)

// templateLists are those of anyTemplate. They share one sequence of ids.
var templateLists = []string{jobTemplates, workflows, projects, sources, systemTemplates}

// kind is a list of the API, with what package format says about it.
type kind struct {
	list string
	// key is its key in an AWXContent, or "" if it has none.
	key string
	// fields start with those of the identity.
	fields []format.Field
	// name is the API's field that names an object, and parts tell objects of one name apart.
	name  string
	parts []format.Field
}

// catalog is in the order of the format.
var catalog = sync.OnceValue(func() (kinds []*kind) {
	for _, f := range format.Fields(reflect.TypeFor[format.Content]()) {
		if f.API == settings {
			kinds = append(kinds, &kind{list: settings, key: f.Key})
		} else if f.API != "" {
			kinds = append(kinds, newKind(f.API, f.Key, f.Type.Elem()))
		}
	}
	return append(kinds, newKind(nodes, "", reflect.TypeFor[format.Node]()), &kind{list: systemTemplates, name: "name"})
})

func newKind(list, key string, entry reflect.Type) *kind {
	k := &kind{list: list, key: key}
	var others []format.Field
	for _, f := range format.Fields(entry) {
		switch f.Tag.Get("identity") {
		case "name":
			k.name, k.fields = f.API, []format.Field{f}
		case "part":
			k.parts = append(k.parts, f)
		default:
			others = append(others, f)
		}
	}
	k.fields = slices.Concat(k.fields, k.parts, others)
	return k
}

func kindOf(list string) *kind {
	return catalog()[slices.IndexFunc(catalog(), func(k *kind) bool { return k.list == list })]
}

func isLink(f format.Field) bool { return f.Ref != "" && f.API != "" && f.Type.Kind() == reflect.Slice }

// singular is what the API calls one object of a list.
func singular(list string) string {
	if list == inventories {
		return "inventory"
	}
	return strings.TrimSuffix(list, "s")
}

func words(name string) string { return strings.ReplaceAll(name, "_", " ") }
