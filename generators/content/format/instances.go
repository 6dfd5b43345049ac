package format

// Instance is a node of the mesh outside the cluster.
type Instance struct {
	// Its name in the mesh, and the address at which its peers reach it.
	Hostname string `json:"hostname" identity:"name" required:"true"`
	// `execution` runs jobs, and `hop` only passes them on. It cannot change. The other two are for nodes that AWX has made.
	NodeType string `json:"node_type" enum:"execution,hop,control,hybrid" awx:"execution"`
	// The port on which it accepts peers. It cannot change.
	ListenerPort int `json:"listener_port" min:"1" max:"65535" awx:"null" empty:"spec"`
	// Makes AWX's task pods connect to it, which needs `listener_port`.
	PeersFromControlNodes bool `json:"peers_from_control_nodes"`
	// The nodes that it connects to, by host name. An AWXMeshIngress goes by its name.
	Peers []Reference `json:"peers" ref:"instances"`
	// Whether it gets new jobs.
	Enabled bool `json:"enabled" awx:"true"`
	// Lets instance groups take it by percentage or minimum.
	ManagedByPolicy bool `json:"managed_by_policy" awx:"true"`
	// From 0, for the lower of its capacities by CPU and by memory, to 1 for the higher.
	CapacityAdjustment float64 `json:"capacity_adjustment" awx:"1"`
	// `deprovisioning` is the same as `state: absent`.
	NodeState string `json:"node_state" enum:"installed,deprovisioning" api:"-"`
	Managed
}

// InstanceGroup is a place where jobs run.
type InstanceGroup struct {
	Named
	// Its nodes, by host name.
	Instances []Reference `json:"instances" alias:"policy_instance_list" ref:"instances" empty:"spec"`
	// The share of all nodes that it takes by itself, in percent.
	PolicyInstancePercentage int `json:"policy_instance_percentage" min:"0" max:"100"`
	// The least number of nodes that it takes by itself.
	PolicyInstanceMinimum int `json:"policy_instance_minimum" min:"0"`
	// How many jobs it runs at once. 0 is no limit.
	MaxConcurrentJobs int `json:"max_concurrent_jobs" min:"0"`
	// How many forks its jobs have together. 0 is no limit.
	MaxForks int `json:"max_forks" min:"0"`
	// Runs each job in a pod, in place of on a node.
	IsContainerGroup bool `json:"is_container_group"`
	// The login to a container group's cluster.
	Credential Reference `json:"credential" ref:"credentials" kind:"kubernetes"`
	// The Pod of a container group's jobs.
	PodSpecOverride Document `json:"pod_spec_override"`
	Managed
}
