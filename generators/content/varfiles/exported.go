package varfiles

import (
	"cmp"
	"encoding/json"
	"slices"
	"strings"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/awx-krm/awx-krm/internal/object"
	"github.com/awx-krm/awx-krm/internal/yamlnode"
)

// naturalKey is the identity that `awx export` gives each object.
const naturalKey = "natural_key"

// exportedAs gives the format's name for a key of `awx export`, or "".
func exportedAs(key string) string {
	switch key {
	case "users":
		return "controller_user_accounts"
	case "inventory":
		return "controller_inventories"
	case "notification_templates":
		return "controller_notifications"
	case "job_templates":
		return "controller_templates"
	case "workflow_job_templates":
		return "controller_workflows"
	case "organizations", "teams", "credential_types", "credentials", "projects", "inventory_sources", "execution_environments", "applications", "schedules":
		return "controller_" + key
	default:
		return ""
	}
}

// isExport tells a list of objects from a variable that only has such a name, as inventory often has.
func (e *evaluator) isExport(entry yamlnode.Entry) bool {
	if exportedAs(entry.Key) == "" || e.used[entry.Value] {
		return false
	}
	list, _ := e.resolve(entry.Value)
	return slices.ContainsFunc(yamlnode.Items(list), func(item *yaml.Node) bool {
		return yamlnode.Text(item, "name") != "" || yamlnode.Text(item, "username") != ""
	})
}

// An export leaves the braces in these fields bare. Any in others are taken for a variable that someone has added.
var fieldsWithBraces = []string{"injectors", "messages", "variables", "extra_vars", "source_vars", "extra_data", "survey_spec", "description", "help_text", "limit"}

// keepExportedBraces marks those fields !unsafe, unless someone has rewritten their braces for the roles.
func keepExportedBraces(n *yaml.Node, isExported, hasBraces bool) {
	if hasBraces && n.Tag == yaml.NodeTagString && !hidesBraces(n.Value) {
		n.Tag = unsafeTag
	}
	isExported = isExported || n.Kind == yaml.MappingNode && yamlnode.Lookup(n, naturalKey) != nil
	for i, child := range n.Content {
		isValue := n.Kind == yaml.MappingNode && i%2 == 1
		keepExportedBraces(child, isExported, hasBraces || isExported && isValue && slices.Contains(fieldsWithBraces, n.Content[i-1].Value))
	}
}

// liftRelated moves the objects that an export keeps inside others to the format's own lists.
func liftRelated(tops []*yaml.Node) {
	seen := identities{}
	for _, top := range tops {
		for _, list := range yamlnode.Entries(top) {
			for _, item := range yamlnode.Items(list.Value) {
				seen.add(item)
			}
		}
	}
	for _, top := range tops {
		for _, list := range yamlnode.Entries(top) {
			for _, item := range yamlnode.Items(list.Value) {
				seen.lift(top, item)
			}
		}
	}
}

// identities has objects by their natural keys, since an export lists a schedule twice.
type identities map[string]*yaml.Node

func (s identities) add(item *yaml.Node) (isNew bool) {
	key := yamlnode.Lookup(item, naturalKey)
	if key != nil && s[asJSON(key)] != nil {
		return false
	}
	if key != nil {
		s[asJSON(key)] = item
	}
	return true
}

func asJSON(n *yaml.Node) string {
	text, _ := json.Marshal(object.Value(n)) // which gives only JSON values
	return string(text)
}

func (s identities) lift(top, item *yaml.Node) {
	key, related := yamlnode.Lookup(item, naturalKey), yamlnode.Lookup(item, "related")
	kind := yamlnode.Text(key, "type")
	lists := []string{"schedules"}
	switch kind {
	case "":
		return
	case "inventory":
		if yamlnode.Text(item, "kind") == "" {
			lists = []string{"hosts", "groups"}
		} else {
			take(related, "hosts", "groups") // AWX finds them in other inventories
		}
	case "host":
		take(related, "groups") // each group lists its hosts
	case "organization":
		take(related, "execution_environments", "notification_templates") // each names its organization
	case "schedule":
		// An export shows the template's inventory as if the schedule overrode it.
		template := yamlnode.Lookup(item, "unified_job_template")
		if asJSON(yamlnode.Lookup(item, "inventory")) == asJSON(yamlnode.Lookup(cmp.Or(s[asJSON(template)], template), "inventory")) {
			take(item, "inventory")
		}
	case "user", "team":
		for _, role := range take(related, "roles") {
			if grant := grantOf(role, kind, key); grant != nil {
				extend(top, "controller_roles", role.Line, grant)
			}
		}
	}
	for _, list := range lists {
		for _, inner := range take(related, list) {
			if s.add(inner) {
				s.lift(top, inner)
				extend(top, "controller_"+list, inner.Line, inner)
			}
		}
	}
}

// grantOf is nil for a role on no object, which only repeats is_superuser or is_system_auditor.
func grantOf(role *yaml.Node, holderKind string, holder *yaml.Node) *yaml.Node {
	target := yamlnode.Lookup(role, "content_object")
	if target == nil {
		return nil
	}
	name := strings.ReplaceAll(strings.ToLower(yamlnode.Text(role, "name")), " ", "_")
	kind := yamlnode.Text(target, "type")
	grant := &yaml.Node{Kind: yaml.MappingNode, Line: role.Line}
	add(grant, "role", role.Line, scalar(yaml.NodeTagString, cmp.Or(map[string]string{"ad_hoc": "adhoc", "approve": "approval"}[name], name)))
	add(grant, holderKind, role.Line, holder)
	add(grant, cmp.Or(map[string]string{"team": "target_team", "workflow_job_template": "workflow"}[kind], kind), role.Line, target)
	return grant
}

// take removes keys from a map, and returns the members of those that held lists.
func take(mapping *yaml.Node, keys ...string) (members []*yaml.Node) {
	for _, key := range keys {
		// A null may be a value that failed, whose error must still be found.
		if value := yamlnode.Lookup(mapping, key); !yamlnode.IsNull(value) {
			at := slices.Index(mapping.Content, value)
			members, mapping.Content = append(members, yamlnode.Items(value)...), slices.Delete(mapping.Content, at-1, at+1)
		}
	}
	return members
}

// extend adds members to a list of a file. If the key holds something else, a suffix keeps the two apart.
func extend(top *yaml.Node, key string, line int, members ...*yaml.Node) {
	switch list := yamlnode.Lookup(top, key); {
	case list == nil:
		add(top, key, line, &yaml.Node{Kind: yaml.SequenceNode, Line: line, Content: members})
	case list.Kind == yaml.SequenceNode:
		list.Content = append(list.Content, members...)
	default:
		extend(top, key+"_exported", line, members...)
	}
}
