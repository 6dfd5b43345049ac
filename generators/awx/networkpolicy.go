package awx

import (
	corev1 "k8s.io/api/core/v1"
	networkingv1 "k8s.io/api/networking/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/intstr"

	"github.com/awx-krm/awx-krm/generators/awx/spec"
	"github.com/awx-krm/awx-krm/generators/internal/kube"
	"github.com/awx-krm/awx-krm/internal/instance"
)

// HopPort is where the receptor of a hop node listens.
const HopPort = 27199

// networkPolicies does not restrict the egress of web, task and the Jobs: the API
// server, Git, LDAP and the like have addresses that the input does not show.
func networkPolicies(a *spec.AWX) []kube.Object {
	if !a.NetworkPolicies {
		return nil
	}
	policies := []kube.Object{
		networkPolicy(a, "default-deny", instancePods(a)),
		// From anywhere, since the input does not say where the ingress controller runs.
		networkPolicy(a, "web", a.Selector(instance.Web), allowFrom(nil, append([]int32{httpPort}, kube.If[int32](a.Passthrough(), httpsPort)...)...)),
	}
	if a.Managed || a.OldServer() != nil {
		policies = append(policies, databasePolicy(a))
	}
	for _, hop := range a.HopNodes {
		policies = append(policies, hopPolicy(a, hop))
	}
	return policies
}

// databasePolicy covers every major version, since an upgrade runs two.
func databasePolicy(a *spec.AWX) *networkingv1.NetworkPolicy {
	servers := kube.Merge(instancePods(a), map[string]string{instance.LabelComponent: string(instance.Database)})
	clients := &metav1.LabelSelector{
		MatchLabels: instancePods(a),
		MatchExpressions: []metav1.LabelSelectorRequirement{
			{Key: instance.LabelName, Operator: metav1.LabelSelectorOpNotIn, Values: []string{instance.Secrets.Name(a.Name)}},
		},
	}
	return withoutEgress(networkPolicy(a, "postgres", servers, allowFrom(clients, spec.PostgresPort)))
}

func hopPolicy(a *spec.AWX, hop instance.HopNodeAddress) *networkingv1.NetworkPolicy {
	var clients *metav1.LabelSelector
	if hop.External == "" {
		clients = &metav1.LabelSelector{MatchLabels: a.Selector(instance.Task)}
	}
	pods := map[string]string{instance.LabelName: hop.Name, instance.LabelPartOf: a.Name}
	// A pod that stops looks at its successor's certificate.
	own := allowFrom(&metav1.LabelSelector{MatchLabels: pods}, HopPort)
	rules := append([]networkingv1.NetworkPolicyIngressRule{allowFrom(clients, HopPort)}, kube.If(clients != nil, own)...)
	policy := withoutEgress(networkPolicy(a, "hop-"+hop.Name, pods, rules...))
	policy.Spec.Egress = []networkingv1.NetworkPolicyEgressRule{{To: own.From, Ports: own.Ports}}
	return policy
}

// instancePods selects web, task, PostgreSQL and the pods of every Job.
func instancePods(a *spec.AWX) map[string]string {
	return map[string]string{instance.LabelPartOf: a.Name, instance.LabelManagedBy: a.CommonLabels()[instance.LabelManagedBy]}
}

func networkPolicy(a *spec.AWX, name string, pods map[string]string, rules ...networkingv1.NetworkPolicyIngressRule) *networkingv1.NetworkPolicy {
	return &networkingv1.NetworkPolicy{
		ObjectMeta: meta(a, a.Named(name)),
		Spec: networkingv1.NetworkPolicySpec{
			PodSelector: metav1.LabelSelector{MatchLabels: pods},
			PolicyTypes: []networkingv1.PolicyType{networkingv1.PolicyTypeIngress},
			Ingress:     rules,
		},
	}
}

func withoutEgress(policy *networkingv1.NetworkPolicy) *networkingv1.NetworkPolicy {
	policy.Spec.PolicyTypes = append(policy.Spec.PolicyTypes, networkingv1.PolicyTypeEgress)
	return policy
}

// allowFrom allows traffic to the ports from the selected pods of the namespace, or from anywhere if clients is nil.
func allowFrom(clients *metav1.LabelSelector, ports ...int32) networkingv1.NetworkPolicyIngressRule {
	rule := networkingv1.NetworkPolicyIngressRule{From: kube.If(clients != nil, networkingv1.NetworkPolicyPeer{PodSelector: clients})}
	for _, port := range ports {
		rule.Ports = append(rule.Ports, networkingv1.NetworkPolicyPort{Protocol: new(corev1.ProtocolTCP), Port: new(intstr.FromInt32(port))})
	}
	return rule
}
