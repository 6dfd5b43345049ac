package format

// Workflow runs templates one after another.
type Workflow struct {
	Described
	// The organization that it belongs to.
	Organization Reference `json:"organization" ref:"organizations" identity:"part"`
	// Its steps. A node that is not listed is deleted.
	Nodes []Node `json:"simplified_workflow_nodes" alias:"workflow_nodes,schema" api:"workflow_nodes" empty:"spec"`
	Launchable
	Approving
	// No effect: the nodes are always exactly those that are listed.
	DestroyCurrentNodes bool `json:"destroy_current_nodes" alias:"destroy_current_schema" api:"-"`
	Copied
	Managed
}

// Node is a step of a workflow.
type Node struct {
	// Its name within the workflow.
	Identifier string `json:"identifier" identity:"name" required:"true"`
	// What it runs: a job template, a workflow, a project, an inventory source or a cleanup job.
	Template Reference `json:"unified_job_template" ref:"unified_job_templates" scope:"uses"`
	// The organization of what it runs.
	LookupOrganization Reference `json:"lookup_organization" ref:"organizations" api:"-" scope:"sets"`
	// Makes it wait for a person, in place of running something. A `unified_job_template` with `type: workflow_approval` and these fields does too.
	Approval Approval `json:"approval_node" alias:"create_approval_template" api:"approval"`
	// The nodes that follow if it succeeds.
	SuccessNodes []Reference `json:"success_nodes" ref:"workflow_job_template_nodes"`
	// The nodes that follow if it fails.
	FailureNodes []Reference `json:"failure_nodes" ref:"workflow_job_template_nodes"`
	// The nodes that follow in either case.
	AlwaysNodes []Reference `json:"always_nodes" ref:"workflow_job_template_nodes"`
	// The nodes that follow if an artifact of its job has a certain value.
	ConditionNodes []Condition `json:"condition_nodes" only:"ascender"`
	// Makes it wait for all nodes that lead to it, and not just one.
	AllParentsMustConverge bool `json:"all_parents_must_converge"`
	// How often a failed job is started again.
	MaxRetries int `json:"max_retries" min:"0" max:"100" only:"ascender"`
	Prompts
	// No effect: a node belongs to the workflow that lists it.
	Workflow Value `json:"workflow_job_template" alias:"workflow" api:"-"`
	// No effect: a node has its workflow's organization.
	Organization Value `json:"organization" api:"-"`
	Managed
}

// Approval is a step that waits for a person.
type Approval struct {
	// What the person is asked.
	Name string `json:"name" required:"true"`
	// More about it.
	Description string `json:"description"`
	// After how many seconds it ends unanswered. 0 is never.
	Timeout int `json:"timeout"`
	// How many people must approve.
	RequiredApprovals int `json:"required_approvals" min:"0" awx:"1" only:"ascender"`
	// What happens when the time is up.
	OnTimeout string `json:"on_timeout" enum:"deny,approve" awx:"deny" only:"ascender"`
	// A Jinja template of text for the person, which can use the artifacts of earlier jobs.
	ContextTemplate string `json:"context_template" only:"ascender"`
}

// Condition is a link that depends on an artifact.
type Condition struct {
	// The node that follows.
	Identifier string `json:"identifier" required:"true"`
	// How the job must have ended.
	Trigger string `json:"trigger" enum:"success,failure,always" default:"success"`
	// The artifact, which the playbook sets with `set_stats`.
	ArtifactKey string `json:"artifact_key" required:"true"`
	// Whether the artifact must equal the value, or differ from it.
	Operator string `json:"operator" enum:"eq,ne" default:"eq"`
	// The value to compare with.
	ExpectedValue string `json:"expected_value" default:"''"`
}
