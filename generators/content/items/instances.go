package items

import (
	"slices"
)

func checkInstance(_ *catalog, o *object) {
	if o.isSet("peers_from_control_nodes") && !o.isSet("listener_port") {
		o.at("listener_port").errorf("is required with peers_from_control_nodes; add it, such as 27199")
	}
	for _, r := range o.references("peers") {
		switch peer := r.target; {
		case peer == nil || peer.doc == nil:
		case peer == o:
			r.errorf("is this node itself; remove it")
		case slices.ContainsFunc(peer.references("peers"), func(back *reference) bool { return back.target == o }):
			r.errorf("%s has this node as a peer too, and one connection serves both ways; keep one", title(peer.Ref))
		case !peer.isSet("listener_port") && !peer.failed():
			r.errorf("%s has no listener_port to connect to; add one there", title(peer.Ref))
		}
	}
}

func isOwnGroup(name string) bool { return name == "default" || name == "controlplane" }

func checkInstanceGroup(_ *catalog, o *object) {
	if o.isSet("is_container_group") {
		o.refuse("is not for a container group, which has no nodes; remove it", "instances", "policy_instance_percentage", "policy_instance_minimum")
	} else {
		o.refuse("is for a container group; add is_container_group: true", "credential")
	}
	if isOwnGroup(o.Name) {
		o.refuse("cannot be changed for the groups default and controlplane; declare a group of your own", "instances")
	}
}
