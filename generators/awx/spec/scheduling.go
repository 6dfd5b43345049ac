package spec

import (
	"cmp"

	corev1 "k8s.io/api/core/v1"

	"github.com/awx-krm/awx-krm/generators/internal/kube"
)

// Scheduling has the fields that place the web and task pods. Jobs go where task goes.
type Scheduling struct {
	// Labels that a node must have to run web, task and the Jobs.
	NodeSelector map[string]string `json:"node_selector" format:"labels"`
	// Takes the place of `node_selector` for web.
	WebNodeSelector map[string]string `json:"web_node_selector" format:"labels"`
	// Takes the place of `node_selector` for task and the Jobs.
	TaskNodeSelector map[string]string `json:"task_node_selector" format:"labels"`

	// Taints that web, task and the Jobs tolerate.
	Tolerations []corev1.Toleration `json:"tolerations"`
	// Takes the place of `tolerations` for web.
	WebTolerations []corev1.Toleration `json:"web_tolerations"`
	// Takes the place of `tolerations` for task and the Jobs.
	TaskTolerations []corev1.Toleration `json:"task_tolerations"`

	// Affinity rules of web, task and the Jobs. A required anti-affinity to the instance's own pods does not hold for the Jobs: they do not get it, and one that would select their pods gains `job-name DoesNotExist`.
	Affinity corev1.Affinity `json:"affinity"`
	// Takes the place of `affinity` for web.
	WebAffinity corev1.Affinity `json:"web_affinity"`
	// Takes the place of `affinity` for task and the Jobs.
	TaskAffinity corev1.Affinity `json:"task_affinity"`

	// How web, task and the Jobs are spread over nodes and zones.
	TopologySpreadConstraints []corev1.TopologySpreadConstraint `json:"topology_spread_constraints"`
	// Takes the place of `topology_spread_constraints` for web.
	WebTopologySpreadConstraints []corev1.TopologySpreadConstraint `json:"web_topology_spread_constraints"`
	// Takes the place of `topology_spread_constraints` for task and the Jobs.
	TaskTopologySpreadConstraints []corev1.TopologySpreadConstraint `json:"task_topology_spread_constraints"`

	// The PriorityClass of web, task and the Jobs.
	ControlPlanePriorityClass string `json:"control_plane_priority_class" format:"name"`
	// Lines for `/etc/hosts` in web, task and the Jobs.
	HostAliases []corev1.HostAlias `json:"host_aliases"`
}

// WebPlacement says where web pods run.
func (s *Scheduling) WebPlacement() kube.Placement {
	return s.placement(s.WebNodeSelector, s.WebTolerations, s.WebAffinity, s.WebTopologySpreadConstraints)
}

// TaskPlacement says where task pods run.
func (s *Scheduling) TaskPlacement() kube.Placement {
	return s.placement(s.TaskNodeSelector, s.TaskTolerations, s.TaskAffinity, s.TaskTopologySpreadConstraints)
}

func (s *Scheduling) placement(nodes map[string]string, tolerations []corev1.Toleration, affinity corev1.Affinity, spread []corev1.TopologySpreadConstraint) kube.Placement {
	return kube.Placement{
		NodeSelector:  ownOrShared(nodes, s.NodeSelector),
		Tolerations:   ownOrShared(tolerations, s.Tolerations),
		Affinity:      kube.OrNil(cmp.Or(affinity, s.Affinity)),
		Spread:        ownOrShared(spread, s.TopologySpreadConstraints),
		PriorityClass: s.ControlPlanePriorityClass,
	}
}

func ownOrShared[T map[string]string | []corev1.Toleration | []corev1.TopologySpreadConstraint](own, shared T) T {
	if len(own) > 0 {
		return own
	}
	return shared
}

// mergeHostAliases joins the entries of an address, since server-side apply refuses a repeated one.
func mergeHostAliases(aliases []corev1.HostAlias) []corev1.HostAlias {
	var joined []corev1.HostAlias
	indexes := map[string]int{}
	for _, alias := range aliases {
		if i, repeated := indexes[alias.IP]; repeated {
			joined[i].Hostnames = append(joined[i].Hostnames, alias.Hostnames...)
		} else {
			indexes[alias.IP], joined = len(joined), append(joined, alias)
		}
	}
	return joined
}
