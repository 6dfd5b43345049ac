package spec

// Policies has the fields that add PodDisruptionBudgets and NetworkPolicies.
type Policies struct {
	// Lets a drain take one web pod and one task pod at a time. It never holds up the drain of a single replica.
	PodDisruptionBudget bool `json:"pod_disruption_budget"`
	// Admits only the connections that the instance's pods need, and lets PostgreSQL and the hop nodes open none.
	NetworkPolicies bool `json:"network_policies"`
}
