package spec

// Policies has the fields that add PodDisruptionBudgets and NetworkPolicies.
type Policies struct {
	// Lets a drain take one web pod and one task pod at a time. It never holds up the drain of a single replica.
	PodDisruptionBudget bool `json:"pod_disruption_budget"`
	// Makes a node drain wait for the pods in which AWX runs jobs, in the namespace of the AWX and in those of its container groups.
	JobPodDisruptionBudget bool `json:"job_pod_disruption_budget" default:"true"`
	// Admits only the connections that the instance's pods need, and lets PostgreSQL and the hop nodes open none.
	NetworkPolicies bool `json:"network_policies"`
}
