package streamcheck

import (
	"slices"
	"strings"

	"github.com/awx-krm/awx-krm/generators/awx/spec"
	"github.com/awx-krm/awx-krm/generators/internal/input"
	"github.com/awx-krm/awx-krm/generators/internal/netpolicy"
	"github.com/awx-krm/awx-krm/internal/diag"
	"github.com/awx-krm/awx-krm/internal/instance"
	"github.com/awx-krm/awx-krm/internal/object"
)

// checkPolicies notes the connections of generated pods that the user's NetworkPolicies refuse. Policies
// that were written for the operator's pods know none of our Jobs.
func (s Stream) checkPolicies() {
	objects := s.ownObjects(object.NetworkPolicy)
	if objects == nil || slices.ContainsFunc(objects, func(o *object.Object) bool { return diag.PolicyCutsOff.IgnoredBy(o.Annotations) }) {
		return
	}
	generated := s.build()
	byResource := map[*input.Object][]*built{}
	for _, g := range generated {
		byResource[g.resource.Object] = append(byResource[g.resource.Object], g)
		if g.Is(object.NetworkPolicy) {
			objects = append(objects, g.Object)
		}
	}
	policies := netpolicy.Read(objects)
	for _, r := range s.Resources {
		own := byResource[r.Object]
		noteCutOff(r, "the API server", own, func(g *built) []string {
			if !callsAPI(g, own) {
				return nil
			}
			return policies.RefuseAPIServer(podOf(g.Object, g.pod.Labels))
		})
		noteCutOff(r, "the managed database", own, func(g *built) (names []string) {
			for _, server := range serversOf(g) {
				names = append(names, policies.Refuse(podOf(g.Object, g.pod.Labels), podOf(server.Object, server.Template.Labels), spec.PostgresPort)...)
			}
			return names
		})
		noteCutOff(r, "AWX's web pods", own, func(g *built) []string {
			if g.role != instance.Content || g.instance.App.Role != instance.Web {
				return nil
			}
			web := g.instance.App
			ports := web.MainContainer().Ports // the last is that for TLS, if there is one
			if len(ports) == 0 {
				return nil
			}
			return policies.Refuse(podOf(g.Object, g.pod.Labels), podOf(web.Object, web.Template.Labels), ports[len(ports)-1].ContainerPort)
		})
	}
}

func podOf(workload *object.Object, labels map[string]string) netpolicy.Pod {
	return netpolicy.Pod{Namespace: workload.Namespace, Labels: labels}
}

// callsAPI goes by the rights that a pod is given. Web has them only because it shares task's ServiceAccount.
func callsAPI(g *built, siblings []*built) bool {
	return g.role != instance.Web && slices.ContainsFunc(siblings, func(binding *built) bool {
		return strings.HasSuffix(binding.Kind, "RoleBinding") && object.Named(binding.List("subjects"), g.pod.Spec.ServiceAccountName) != nil
	})
}

// serversOf lists the managed servers that a workload connects to.
func serversOf(g *built) []*instance.Workload {
	switch {
	case g.instance == nil || g.role == instance.Secrets || g.role == instance.Database || g.role == instance.HopNode:
		return nil
	case g.role == instance.PostgresUpgrade || g.role == instance.PostgresCopy:
		return g.instance.All(instance.Database)
	case g.instance.Database() == nil:
		return nil
	default:
		return []*instance.Workload{g.instance.Database()}
	}
}

// noteCutOff gives one note for all workloads of a resource for which refusing names a policy.
func noteCutOff(r Resource, destination string, generated []*built, refusing func(*built) []string) {
	var workloads, names, policies []string
	for _, g := range generated {
		if g.pod == nil {
			continue
		}
		if found := refusing(g); found != nil {
			workloads = append(workloads, g.Kind+" "+instance.WithoutHash(g.Name))
			names, policies = append(names, g.pod.Labels[instance.LabelName]), append(policies, found...)
		}
	}
	if workloads != nil {
		slices.Sort(policies)
		r.Notef(diag.PolicyCutsOff, "spec", "%s must reach %s, which the NetworkPolicies that apply (%s) do not allow; allow it for the pods with %s in (%s)",
			inWords(workloads), destination, strings.Join(slices.Compact(policies), ", "), instance.LabelName, strings.Join(names, ", "))
	}
}

// inWords writes a list as "a, b and c".
func inWords(items []string) string {
	last := len(items) - 1
	if last == 0 {
		return items[0]
	}
	return strings.Join(items[:last], ", ") + " and " + items[last]
}
