package export

import (
	"slices"
	"strings"
)

// containerGroupMark starts the pod spec of a group in the AWX resource's container_groups.
const containerGroupMark = "# awx-krm.dev/container-group: "

// chooseObjects decides what is content.
func (s *snapshot) chooseObjects() {
	for _, list := range s.lists {
		for i, o := range list {
			o.leftOut = whyNameless(o, list[max(i-1, 0):min(i+2, len(list))])
			if o.nameless = o.leftOut != ""; !o.nameless {
				o.leftOut = whoElseMakes(o)
			}
		}
	}
	s.leaveOutPersonalCredentials()
	s.leaveOutOrphans()
}

// leaveOutPersonalCredentials finds those whose owner no entry could name. The Job would make a second one.
func (s *snapshot) leaveOutPersonalCredentials() {
	signsIn := func(user *object) bool { return user.leftOut == ofSignIn }
	for _, o := range s.lists[credentials] {
		if o.leftOut == "" && s.ownerOf(o) == nil && slices.ContainsFunc(s.owners(o), signsIn) {
			o.leftOut = "Personal credentials of users who are made at their first sign-in"
		}
	}
}

// whyNameless finds an object that no entry could be matched with. A twin would be one of its neighbours.
func whyNameless(o *object, neighbours []*object) string {
	switch {
	case o.row.is("pending_deletion"), o.row.text("node_state") == "deprovisioning":
		return "Being deleted"
	case uncarried.MatchString(o.ownName()):
		return withControlCharacter
	case o.list != nodes && slices.ContainsFunc(neighbours, func(other *object) bool {
		return other != o && other.ownName() == o.ownName() && slices.Equal(other.within, o.within) && !other.row.is("pending_deletion")
	}):
		return "Not unique by name; rename them"
	default:
		return ""
	}
}

// leaveOutOrphans relies on the catalog, in which each kind comes after those of its parts.
func (s *snapshot) leaveOutOrphans() {
	for _, k := range catalog() {
		for _, o := range s.lists[k.list] {
			for i, part := range o.within {
				if !o.nameless && o.row[o.parts[i].API] != nil && (part == nil || part.nameless) {
					o.leftOut, o.nameless = ofLeftOut, true
				}
			}
		}
	}
}

func whoElseMakes(o *object) string {
	r, name := o.row, o.ownName()
	switch {
	case o.list == instances && (r.is("managed") || r.text("node_type") == "control" || r.text("node_type") == "hybrid"),
		o.list == instanceGroups && (name == "default" || name == "controlplane" || strings.HasPrefix(r.text("pod_spec_override"), containerGroupMark)),
		o.list == users && (isAdmin(o) || strings.HasPrefix(name, "awx-krm-")),
		o.list == environments && (r.is("managed") || isRegistered(r)):
		return ofInstallation
	case r.is("managed"), o.list == systemTemplates, o.list == sources && r.text("source") == "constructed":
		return reported
	case o.list == users && (r.text("external_account") != "" || len(r.list("auth")) > 0):
		return ofSignIn
	default:
		return ""
	}
}

// isAdmin knows the user that an installation starts with.
func isAdmin(user *object) bool {
	return user.row.is("is_superuser") && (user.id() == 1 || user.ownName() == "admin")
}

// isRegistered knows an execution environment that AWX took from its settings, and that nobody has changed.
func isRegistered(r row) bool {
	summary := r.at("summary_fields")
	return summary["created_by"] == nil && summary["modified_by"] == nil && r["organization"] == nil && r.text("description")+r.text("pull") == ""
}
