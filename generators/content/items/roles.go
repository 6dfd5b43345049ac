package items

import (
	"slices"
	"strings"

	"github.com/awx-krm/awx-krm/generators/content/format"
	"github.com/awx-krm/awx-krm/internal/content"
	"github.com/awx-krm/awx-krm/internal/diag"
)

// rolesByList has the roles that each type has beside admin and read.
var rolesByList = map[string][]string{
	organizations: {
		"member", "auditor", "execute", "approval", "project_admin", "inventory_admin", "credential_admin", "workflow_admin",
		"notification_admin", "job_template_admin", "execution_environment_admin",
	},
	teams:          {"member"},
	credentials:    {"use"},
	projects:       {"use", "update"},
	inventories:    {"use", "update", "adhoc"},
	templates:      {"execute"},
	workflows:      {"execute", "approval"},
	instanceGroups: {"use"},
}

// membership is the entry of controller_roles that a user's organization stands for.
func membership(user *object) *object {
	return newObject(roles, &entry{place: user.at(organization), fields: fieldsOf(roles), values: map[string]any{
		"roles":       []any{"member"},
		"users":       []*reference{{place: user.place, Ref: user.Ref, target: user, resolved: true}},
		organizations: user.references(organization),
	}})
}

// grant declares an object for each role, object and grantee of an entry.
func (c *catalog) grant(o *object) {
	var resources []*reference
	for _, f := range o.fields {
		if f.API == "resource" {
			resources = append(resources, o.references(f.Key)...)
		}
	}
	grantees := slices.Concat(o.references("users"), o.references("teams"))
	switch {
	case o.failed():
		return
	case !o.has("users") && !o.has("teams") && !o.doc.isFile():
		o.errorf("gives the role to nobody; add users or teams")
	case len(resources) == 0 && len(grantees) > 0 && !o.hasEmptyList():
		const message = "has nothing to give the role on; add target_teams, organizations, job_templates or other objects"
		if o.doc.isFile() { // the roles pass over it, and their examples have such entries
			o.warnf(diag.UnusedField, message)
		} else {
			o.errorf(message)
		}
	}
	for _, role := range get[[]any](o.entry, "roles") {
		for _, resource := range resources {
			if checkRole(role.(string), resource) {
				for _, grantee := range grantees {
					c.grantOne(o, role.(string), resource, grantee)
				}
			}
		}
	}
}

// hasEmptyList tells an entry that lists no objects yet from one that forgot them.
func (o *object) hasEmptyList() bool {
	return slices.ContainsFunc(o.fields, func(f format.Field) bool { return f.API == "resource" && o.has(f.Key) })
}

func checkRole(role string, resource *reference) bool {
	allowed := append([]string{"admin", "read"}, rolesByList[resource.Type]...)
	if !slices.Contains(allowed, role) {
		resource.errorf("%s has no role %s, only %s; give that role in an entry of its own", title(resource.Ref), role, strings.Join(allowed, ", "))
	}
	return !resource.failed()
}

func (c *catalog) grantOne(from *object, role string, resource, grantee *reference) {
	owner, isKnown := organizationOf(resource.Ref)
	home, _ := organizationOf(grantee.Ref)
	switch {
	case from.State == content.Absent || grantee.Type != teams:
	case resource.Type == organizations && (role == "member" || role == "admin"):
		grantee.errorf("a team cannot be %s of an organization; give the role to its users", role)
	case resource.Type == credentials && isKnown && home != nil && (owner == nil || owner.Name != home.Name):
		grantee.errorf("%s can have a role only on credentials of its own organization, which %s is not; move one of them", title(grantee.Ref), title(resource.Ref))
	}
	o := newObject(roles, &entry{place: from.place})
	o.Name, o.Of = role, map[string]*content.Ref{"resource": &resource.Ref, noun(grantee.Type): &grantee.Ref}
	if from.State == content.Absent {
		o.State = content.Absent
	}
	c.claim(o)
}
