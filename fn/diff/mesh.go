package diff

import (
	"cmp"
	"encoding/json"
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/awx-krm/awx-krm/internal/instance"
)

// What a change means for the places where AWX's jobs run: hop nodes with the execution nodes behind them, and container groups.

// addHopNodeChanges follows scripts/awx_krm/hop_nodes.py.
func (c *comparison) addHopNodeChanges(was, is *instance.Instance) {
	for _, old := range was.Bootstrap.HopNodes {
		hop := taskOf(is)
		for _, w := range was.All(instance.HopNode) {
			if w.Resource == old.Name {
				hop = w
			}
		}
		switch i := slices.IndexFunc(is.Bootstrap.HopNodes, func(new instance.HopNodeAddress) bool { return new.Name == old.Name }); {
		case i < 0:
			c.add(hop.Object, attention("the hop node "+code(old.Name)+" is deregistered with every link to it, so no job runs on the execution nodes behind it", "",
				"First link those nodes to another hop node, and install their new bundles. Adding it again does not bring the links back."))
		case old.External != "" && is.Bootstrap.HopNodes[i] != old:
			c.add(hop.Object, attention("the hop node "+code(old.Name)+" leaves its address, so each execution node that connects to it needs a new install bundle", "", newBundles))
		}
	}
}

const newBundles = "Once the change is applied and the running jobs have ended, download each node's install bundle from AWX and run it. Until then no job runs there."

// addContainerGroupChanges follows remove_group in scripts/awx_krm/bootstrap.py.
func (c *comparison) addContainerGroupChanges(was, is *instance.Instance) {
	const ownGroup, cause = "default", "container_groups"
	migration := cmp.Or(is.First(instance.Migration), taskOf(is)).Object
	removed, added := groupsOnlyIn(was, is), groupsOnlyIn(is, was)
	if i := slices.Index(removed, ownGroup); i >= 0 {
		removed = slices.Delete(removed, i, i+1)
		c.add(migration, attention("the container group `default` goes back to AWX's own pod and limits, for every template that names no group", cause,
			"Make sure that those jobs need nothing of the pod that it had."))
	}
	if len(removed) == 0 {
		return
	}
	step := "First take it off them in AWX. Those that are left with no group run in that of their inventory or organization, or in `default`."
	if added = slices.DeleteFunc(added, func(name string) bool { return name == ownGroup }); len(added) > 0 {
		step = "A new name is a new group, so no template moves to " + codeList(added) + ". List both, move the templates in AWX, and then remove the old one."
	}
	detail := "the container group " + codeList(removed) + " is deleted if nothing uses it; if a template, inventory, organization or schedule does, " +
		"it is kept so that their jobs do not move to `default`, and this Job fails and names them"
	kept := groupNamespaces(is)
	if left := slices.DeleteFunc(groupNamespaces(was), func(name string) bool { return slices.Contains(kept, name) }); len(left) > 0 {
		detail += "; meanwhile its jobs fail, since AWX's Role in " + codeList(left) + " is pruned"
	}
	c.add(migration, attention(detail, cause, step))
}

func groupsOnlyIn(in, other *instance.Instance) (names []string) {
	for _, group := range in.Bootstrap.ContainerGroups {
		if !slices.ContainsFunc(other.Bootstrap.ContainerGroups, func(g instance.ContainerGroup) bool { return g.Name == group.Name }) {
			names = append(names, group.Name)
		}
	}
	return names
}

// groupNamespaces lists those, other than its own, in which an instance runs jobs.
func groupNamespaces(in *instance.Instance) (names []string) {
	for _, group := range in.Bootstrap.ContainerGroups {
		var pod metav1.PartialObjectMetadata
		if json.Unmarshal(group.Pod, &pod) == nil && pod.Namespace != "" && pod.Namespace != in.Namespace {
			names = appendNew(names, pod.Namespace)
		}
	}
	return names
}
