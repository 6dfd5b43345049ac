package format

// Inventory is a set of hosts.
type Inventory struct {
	Described
	// The organization that it belongs to.
	Organization Reference `json:"organization" ref:"organizations" identity:"part" required:"true"`
	// Set for one that takes its hosts from other inventories. It cannot change. Only Ascender has `federated`.
	Kind string `json:"kind" enum:"smart,constructed,federated"`
	// Variables for all of its hosts.
	Variables Variables `json:"variables"`
	// The query that chooses the hosts of a smart inventory.
	HostFilter string `json:"host_filter" empty:"spec"`
	// The inventories that a constructed or federated one reads, in order.
	InputInventories []Reference `json:"input_inventories" ref:"inventories" empty:"spec"`
	// The configuration of a constructed inventory's plugin.
	SourceVars Variables `json:"source_vars"`
	// The pattern that chooses the hosts of a constructed inventory.
	Limit string `json:"limit"`
	// For how many seconds a constructed inventory is recent enough for a job.
	UpdateCacheTimeout int `json:"update_cache_timeout" min:"0"`
	// How much the update of a constructed inventory logs.
	Verbosity int `json:"verbosity" min:"0" max:"2" awx:"1"`
	// Where its jobs run, in order of preference.
	InstanceGroups []Reference `json:"instance_groups" ref:"instance_groups"`
	// Keeps its jobs from running in the organization's instance groups.
	PreventInstanceGroupFallback bool `json:"prevent_instance_group_fallback"`
	// Its labels.
	Labels []Reference `json:"labels" ref:"labels"`
	Copied
	Managed
}

// InventorySource fills an inventory.
type InventorySource struct {
	Described
	// The inventory to fill.
	Inventory Reference `json:"inventory" ref:"inventories" identity:"part" required:"true" scope:"uses"`
	// The organization of the inventory.
	Organization Reference `json:"organization" ref:"organizations" api:"-" scope:"sets"`
	// The plugin. `scm` reads a file of a project. `controller` and `ascender` mean the same.
	Source string `json:"source" create:"true" empty:"spec" enum:"scm,file,constructed,ec2,gce,azure_rm,vmware,satellite6,openstack,rhv,controller,ascender,insights,terraform,openshift_virtualization"`
	// The project that has the file.
	SourceProject Reference `json:"source_project" ref:"projects"`
	// The file or folder in the project.
	SourcePath string `json:"source_path"`
	// Another branch than the project's, which needs its `allow_override`.
	SCMBranch string `json:"scm_branch"`
	// The plugin's configuration.
	SourceVars Variables `json:"source_vars"`
	// The plugin's login.
	Credential Reference `json:"credential" ref:"credentials"`
	// The image in which it syncs.
	ExecutionEnvironment Reference `json:"execution_environment" ref:"execution_environments"`
	// The host variable that says whether a host is enabled.
	EnabledVar string `json:"enabled_var"`
	// The value of `enabled_var` that enables a host.
	EnabledValue string `json:"enabled_value"`
	// A regular expression for the names of the hosts to import.
	HostFilter string `json:"host_filter"`
	// A pattern for the hosts to import.
	Limit string `json:"limit"`
	// Deletes hosts and groups that the source has dropped.
	Overwrite bool `json:"overwrite"`
	// Replaces variables, in place of merging them.
	OverwriteVars bool `json:"overwrite_vars"`
	// Syncs before each job.
	UpdateOnLaunch bool `json:"update_on_launch"`
	// For how many seconds a sync is recent enough for a job.
	UpdateCacheTimeout int `json:"update_cache_timeout" min:"0"`
	// After how many seconds a sync is cancelled. 0 is never.
	Timeout int `json:"timeout"`
	// How much a sync logs.
	Verbosity int `json:"verbosity" min:"0" max:"2" awx:"1"`
	// Where it syncs, in order of preference.
	InstanceGroups []Reference `json:"instance_groups" ref:"instance_groups" only:"ascender"`
	Notifying
	// No effect: the Job starts no sync of an inventory.
	Wait bool `json:"wait" api:"-"`
	// No effect: the Job starts no sync of an inventory.
	Interval Value `json:"interval" api:"-"`
	Virtualenv
	Managed
}

// Machine has a host's own fields.
type Machine struct {
	Described
	// Whether jobs run on it.
	Enabled bool `json:"enabled" awx:"true"`
	// Its variables.
	Variables Variables `json:"variables"`
	// Its id at a cloud provider.
	InstanceID string `json:"instance_id" alias:"instance"`
	Managed
}

// Host is a machine in an inventory.
type Host struct {
	Machine
	// The inventory that it is in.
	Inventory Reference `json:"inventory" ref:"inventories" identity:"part" required:"true" scope:"uses"`
	// The organization of the inventory.
	Organization Reference `json:"organization" ref:"organizations" api:"-" scope:"sets"`
}

// BulkHosts are hosts of one inventory.
type BulkHosts struct {
	// The inventory that they are in.
	Inventory Reference `json:"inventory" ref:"inventories" identity:"part" required:"true"`
	// The hosts.
	Hosts []Machine `json:"hosts"`
}

// Group is a set of hosts and of other groups.
type Group struct {
	Described
	// The inventory that it is in.
	Inventory Reference `json:"inventory" ref:"inventories" identity:"part" required:"true" scope:"uses"`
	// The organization of the inventory.
	Organization Reference `json:"organization" ref:"organizations" api:"-" scope:"sets"`
	// Variables for its hosts.
	Variables Variables `json:"variables"`
	// Its hosts.
	Hosts []Reference `json:"hosts" ref:"hosts" empty:"spec"`
	// The groups within it.
	Children []Reference `json:"children" alias:"groups" ref:"groups" empty:"spec"`
	// Lets it keep hosts that `hosts` does not list.
	PreserveExistingHosts bool `json:"preserve_existing_hosts" api:"-"`
	// Lets it keep groups that `children` does not list.
	PreserveExistingChildren bool `json:"preserve_existing_children" alias:"preserve_existing_groups" api:"-"`
	Managed
}
