package awx_test

import (
	"fmt"
	"maps"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	networkingv1 "k8s.io/api/networking/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"

	"github.com/awx-krm/awx-krm/generators/internal/rendertest"
)

// peer is one end of a connection.
type peer struct {
	labels labels.Set
	// elsewhere is in another namespace, or outside the cluster.
	elsewhere bool
}

// network applies NetworkPolicies as Kubernetes defines them.
type network struct {
	t        *testing.T
	policies []networkingv1.NetworkPolicySpec
}

func networkOf(t *testing.T, out rendertest.Output) network {
	n := network{t: t}
	for _, name := range out.Names("NetworkPolicy") {
		n.policies = append(n.policies, rendertest.Get[networkingv1.NetworkPolicy](out, "NetworkPolicy", name).Spec)
	}
	return n
}

func (n network) selects(selector *metav1.LabelSelector, p peer) bool {
	parsed, err := metav1.LabelSelectorAsSelector(selector)
	require.NoError(n.t, err)
	return !p.elsewhere && parsed.Matches(p.labels)
}

func (n network) allows(from, to peer, port int) bool {
	isolated, admitted := false, false
	for _, policy := range n.policies {
		letsOut := func(rule networkingv1.NetworkPolicyEgressRule) bool {
			return n.admits(networkingv1.NetworkPolicyIngressRule{From: rule.To, Ports: rule.Ports}, to, port)
		}
		if slices.Contains(policy.PolicyTypes, networkingv1.PolicyTypeEgress) && n.selects(&policy.PodSelector, from) && !slices.ContainsFunc(policy.Egress, letsOut) {
			return false
		}
		if slices.Contains(policy.PolicyTypes, networkingv1.PolicyTypeIngress) && n.selects(&policy.PodSelector, to) {
			isolated = true
			admitted = admitted || slices.ContainsFunc(policy.Ingress, func(rule networkingv1.NetworkPolicyIngressRule) bool { return n.admits(rule, from, port) })
		}
	}
	return !isolated || admitted
}

func (n network) admits(rule networkingv1.NetworkPolicyIngressRule, from peer, port int) bool {
	onPort := func(p networkingv1.NetworkPolicyPort) bool { return p.Port.IntValue() == port }
	isSource := func(p networkingv1.NetworkPolicyPeer) bool {
		require.Equal(n.t, networkingv1.NetworkPolicyPeer{PodSelector: p.PodSelector}, p, "this model knows pod selectors only")
		return n.selects(p.PodSelector, from)
	}
	return (len(rule.Ports) == 0 || slices.ContainsFunc(rule.Ports, onPort)) && (len(rule.From) == 0 || slices.ContainsFunc(rule.From, isSource))
}

func TestNetworkPoliciesAllowTheseFlowsAndNoOthers(t *testing.T) {
	outputs := everyPod(t, "network_policies: true")
	generated := map[string]peer{}
	for name, pod := range podsOf(outputs...) {
		generated[name] = peer{labels: pod.Labels}
	}
	neighbour := rendertest.Render(t, rendertest.Resource("awx.ansible.com/v1beta1", "AWX", "other", ""))
	strangers := map[string]peer{
		"the outside":                     {elsewhere: true},
		"a namesake in another namespace": {labels: generated["demo-task"].labels, elsewhere: true},
		"a playbook's pod":                {labels: labels.Set{"ansible-awx": "uuid", "ansible-awx-job-id": "1"}},
		"a user's pod":                    {labels: labels.Set{"app.kubernetes.io/part-of": "demo"}},
		"another AWX's task pod":          {labels: neighbour.Pod("Deployment", "other-task").Labels},
	}
	everyone := maps.Clone(generated)
	maps.Copy(everyone, strangers)

	silent := []string{"demo-postgres-13", "demo-postgres-15", "inner", "outer"}
	anyone := slices.DeleteFunc(slices.Collect(maps.Keys(everyone)), func(name string) bool { return slices.Contains(silent, name) })
	databaseClients := []string{
		"demo-web", "demo-task", "demo-migration", "demo-postgres-upgrade", "demo-postgres-copy", "once-backup", "nightly-backup", "back-restore",
		"platform-content",
		"demo-metrics-utility-gather", "demo-metrics-utility-gather-console", "demo-metrics-utility-report",
	}
	allowed := map[string][]string{
		"demo-web:8052":         anyone,
		"demo-postgres-13:5432": databaseClients,
		"demo-postgres-15:5432": databaseClients,
		"inner:27199":           {"demo-task", "inner"},
		"outer:27199":           append([]string{"outer"}, anyone...),
	}

	n := networkOf(t, outputs[0])
	for _, out := range outputs[1:] {
		assert.Equal(t, n.policies, networkOf(t, out).policies, "a move changes no policy")
	}
	for to := range generated {
		for _, port := range []int{5432, 6379, 8050, 8051, 8052, 8053, 27199} {
			var clients []string
			for from := range everyone {
				if n.allows(everyone[from], generated[to], port) {
					clients = append(clients, from)
				}
			}
			server := fmt.Sprintf("%s:%d", to, port)
			assert.ElementsMatch(t, allowed[server], clients, "the clients of %s", server)
			delete(allowed, server)
		}
	}
	assert.Empty(t, allowed, "servers that were not rendered")
	for from := range everyone {
		for to := range strangers {
			assert.Equal(t, !slices.Contains(silent, from), n.allows(everyone[from], strangers[to], 443), "from %s to %s", from, to)
		}
	}
}

func TestNetworkPoliciesOpenThePortThatAPassthroughRouteUses(t *testing.T) {
	out := rendertest.Render(t, rendertest.AWX("network_policies: true\ningress_type: route\nroute_tls_termination_mechanism: passthrough\nroute_tls_secret: tls"))

	assert.True(t, networkOf(t, out).allows(peer{elsewhere: true}, peer{labels: out.Pod("Deployment", "demo-web").Labels}, 8053))
}

func TestNetworkPoliciesAreOnlyForWhatIsRendered(t *testing.T) {
	assert.Empty(t, rendertest.Render(t, rendertest.AWX("", hopNode("hop", ""))).Names("NetworkPolicy"))
	assert.Equal(t, []string{"demo-default-deny", "demo-web"},
		rendertest.Render(t, rendertest.AWX("network_policies: true\npostgres_managed: false")).Names("NetworkPolicy"))
}
