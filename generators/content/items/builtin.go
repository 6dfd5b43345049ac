package items

import (
	"slices"

	"github.com/awx-krm/awx-krm/internal/content"
	"github.com/awx-krm/awx-krm/internal/instance"
)

// addBuiltIn lets references find what exists without any AWXContent.
func (c *catalog) addBuiltIn() {
	add := func(list string, names ...string) {
		for _, name := range names {
			if ref := (content.Ref{Type: list, Name: name}); c.otherNames[keyOf(ref)] == nil {
				c.otherNames.add(&object{entry: &entry{}, Item: content.Item{Ref: ref}}, name)
			}
		}
	}
	add(users, c.awx.AdminUser)
	add(instanceGroups, "default", "controlplane")
	add(environments, "Control Plane Execution Environment")
	add(systemJobs, "Cleanup Job Details", "Cleanup Activity Stream", "Cleanup Expired Sessions", "Cleanup Expired OAuth 2 Tokens")
	if c.awx.CreatePreloadData {
		add(organizations, "Default")
		add(credentials, "Ansible Galaxy")
	}
	for _, group := range c.awx.ContainerGroups {
		add(instanceGroups, group.Name)
	}
	for _, environment := range c.awx.EEImages {
		add(environments, environment.Name)
	}
	for name := range facts().CredentialTypes {
		if c.builtInType(name) != nil {
			add(credentialTypes, name)
		}
	}
	for _, hop := range c.awx.HopNodes {
		add(instances, hop.Name)
		for _, o := range c.otherNames[key{list: instances, name: hop.Name}] {
			// Users also know it by its address, and by its name before kustomize added to that.
			for _, name := range append(c.writtenNames(hop.Name), hop.External) {
				if name != hop.Name && name != "" {
					c.otherNames.add(o, name)
				}
			}
		}
	}
}

func (c *catalog) writtenNames(hop string) []string {
	if resource := c.awx.Source.Find(instance.KindMeshIngress, hop); resource != nil {
		return slices.Compact(slices.Sorted(slices.Values(resource.Names())))
	}
	return nil
}
