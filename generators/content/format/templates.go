package format

// Launchable has what job templates and workflows share.
type Launchable struct {
	// The hosts to run on.
	Inventory Reference `json:"inventory" ref:"inventories"`
	// A pattern that narrows the hosts.
	Limit string `json:"limit"`
	// Another branch than the project's, which needs its `allow_override`.
	SCMBranch string `json:"scm_branch"`
	// Variables that win over all others.
	ExtraVars Variables `json:"extra_vars"`
	// The tags to run, as a list or between commas.
	JobTags string `json:"job_tags" list:"true"`
	// The tags to skip, as a list or between commas.
	SkipTags string `json:"skip_tags" list:"true"`
	// Its labels. One that does not exist is made.
	Labels []Reference `json:"labels" ref:"labels"`
	// Lets several of its jobs run at once.
	AllowSimultaneous bool `json:"allow_simultaneous"`
	// Asks the survey at launch.
	SurveyEnabled bool `json:"survey_enabled"`
	// Questions whose answers become variables.
	Survey Survey `json:"survey_spec" alias:"survey" open:"true" empty:"spec"`
	// The Git server whose webhook starts it.
	WebhookService string `json:"webhook_service" enum:"github,gitlab,bitbucket_dc"`
	// The token with which it reports back to that server.
	WebhookCredential Reference `json:"webhook_credential" ref:"credentials" kind:"token"`
	Webhook
	// Lets a launch choose the inventory.
	AskInventory bool `json:"ask_inventory_on_launch" alias:"ask_inventory"`
	// Lets a launch set `limit`.
	AskLimit bool `json:"ask_limit_on_launch" alias:"ask_limit"`
	// Lets a launch choose the branch.
	AskSCMBranch bool `json:"ask_scm_branch_on_launch"`
	// Lets a launch set any variable.
	AskVariables bool `json:"ask_variables_on_launch" alias:"ask_extra_vars"`
	// Lets a launch set `job_tags`.
	AskTags bool `json:"ask_tags_on_launch" alias:"ask_tags"`
	// Lets a launch set `skip_tags`.
	AskSkipTags bool `json:"ask_skip_tags_on_launch" alias:"ask_skip_tags"`
	// Lets a launch add labels.
	AskLabels bool `json:"ask_labels_on_launch" alias:"ask_labels"`
	Notifying
}

// Template runs a playbook.
type Template struct {
	Described
	// The project that has the playbook.
	Project Reference `json:"project" ref:"projects" create:"true" scope:"uses"`
	// The playbook's path in the project.
	Playbook string `json:"playbook" create:"true" empty:"spec"`
	// The organization of the project, which is the template's too.
	Organization Reference `json:"organization" ref:"organizations" identity:"part" scope:"sets"`
	// `check` changes nothing on the hosts.
	JobType string `json:"job_type" enum:"run,check" awx:"run"`
	// Its credentials: one of each type, and one for each vault id.
	Credentials []Reference `json:"credentials" ref:"credentials" kind:"ssh,vault,cloud,net,kubernetes"`
	// The image in which it runs.
	ExecutionEnvironment Reference `json:"execution_environment" ref:"execution_environments"`
	// Where it runs, in order of preference.
	InstanceGroups []Reference `json:"instance_groups" ref:"instance_groups"`
	// Keeps it from running in the instance groups of its inventory or organization.
	PreventInstanceGroupFallback bool `json:"prevent_instance_group_fallback"`
	// On how many hosts it works at once. 0 leaves that to Ansible.
	Forks int `json:"forks" min:"0"`
	// How much it logs.
	Verbosity int `json:"verbosity" min:"0" max:"5"`
	// After how many seconds a job is cancelled. 0 is never.
	Timeout int `json:"timeout"`
	// Into how many jobs the hosts are divided.
	JobSliceCount int `json:"job_slice_count" min:"0" awx:"1"`
	// Hosts that are in every slice, between commas.
	JobSlicePinnedHosts string `json:"job_slice_pinned_hosts" only:"ascender"`
	// The task to start at.
	StartAtTask string `json:"start_at_task"`
	// Runs handlers even after a failure.
	ForceHandlers bool `json:"force_handlers"`
	// Shows what each task changes.
	DiffMode bool `json:"diff_mode" alias:"diff_mode_enabled"`
	// Runs the playbook with `--become`.
	BecomeEnabled bool `json:"become_enabled"`
	// Stores the hosts' facts in AWX.
	UseFactCache bool `json:"use_fact_cache" alias:"fact_caching_enabled"`
	// The key with which a host can ask for a job on itself.
	HostConfigKey Secret `json:"host_config_key"`
	Launchable
	// Lets a launch set `job_type`.
	AskJobType bool `json:"ask_job_type_on_launch" alias:"ask_job_type"`
	// Lets a launch choose credentials.
	AskCredential bool `json:"ask_credential_on_launch" alias:"ask_credential"`
	// Lets a launch choose the execution environment.
	AskExecutionEnvironment bool `json:"ask_execution_environment_on_launch" alias:"ask_execution_environment"`
	// Lets a launch choose instance groups.
	AskInstanceGroups bool `json:"ask_instance_groups_on_launch" alias:"ask_instance_groups"`
	// Lets a launch set `forks`.
	AskForks bool `json:"ask_forks_on_launch" alias:"ask_forks"`
	// Lets a launch set `verbosity`.
	AskVerbosity bool `json:"ask_verbosity_on_launch" alias:"ask_verbosity"`
	// Lets a launch set `timeout`.
	AskTimeout bool `json:"ask_timeout_on_launch" alias:"ask_timeout"`
	// Lets a launch set `job_slice_count`.
	AskJobSliceCount bool `json:"ask_job_slice_count_on_launch" alias:"ask_job_slice_count"`
	// Lets a launch set `diff_mode`.
	AskDiffMode bool `json:"ask_diff_mode_on_launch" alias:"ask_diff_mode"`
	Virtualenv
	Copied
	Managed
}

// Survey is a form that is filled in at launch.
type Survey struct {
	// Its name, which the UI does not show.
	Name string `json:"name"`
	// Its description, which the UI does not show.
	Description string `json:"description"`
	// The questions.
	Spec []Question `json:"spec" open:"true"`
}

// Question is one field of a survey.
type Question struct {
	// The text of the question.
	QuestionName string `json:"question_name" required:"true"`
	// A hint beside it.
	QuestionDescription string `json:"question_description"`
	// The variable that gets the answer.
	Variable string `json:"variable" required:"true"`
	// The type of the answer.
	Type string `json:"type" required:"true" enum:"text,textarea,password,integer,float,multiplechoice,multiselect"`
	// Whether it must be answered.
	Required bool `json:"required" required:"true"`
	// The answer if none is given. That of a password takes `secretKeyRef`.
	Default Value `json:"default"`
	// The answers to choose from, as a list or one on each line.
	Choices Value `json:"choices"`
	// The least value or length.
	Min int `json:"min"`
	// The greatest value or length.
	Max int `json:"max"`
}

// Prompts are the values that a schedule or a node gives its template in place of a person.
type Prompts struct {
	// Variables, and answers to the survey. The answer to a password question takes `secretKeyRef`.
	ExtraData Map `json:"extra_data" ask:"ask_variables_on_launch" empty:"spec"`
	// In place of the template's inventory.
	Inventory Reference `json:"inventory" ref:"inventories" ask:"ask_inventory_on_launch" empty:"spec"`
	// In place of the template's credentials of the same types.
	Credentials []Reference `json:"credentials" ref:"credentials" ask:"ask_credential_on_launch"`
	// In place of the template's execution environment.
	ExecutionEnvironment Reference `json:"execution_environment" ref:"execution_environments" ask:"ask_execution_environment_on_launch" empty:"spec"`
	// In place of the template's instance groups.
	InstanceGroups []Reference `json:"instance_groups" ref:"instance_groups" ask:"ask_instance_groups_on_launch"`
	// Beside the template's labels.
	Labels []Reference `json:"labels" ref:"labels" ask:"ask_labels_on_launch"`
	// In place of the template's branch.
	SCMBranch string `json:"scm_branch" ask:"ask_scm_branch_on_launch" awx:"null" empty:"spec"`
	// In place of the template's `job_type`.
	JobType string `json:"job_type" enum:"run,check" ask:"ask_job_type_on_launch" awx:"null" empty:"spec"`
	// In place of the template's `job_tags`.
	JobTags string `json:"job_tags" list:"true" ask:"ask_tags_on_launch" awx:"null" empty:"spec"`
	// In place of the template's `skip_tags`.
	SkipTags string `json:"skip_tags" list:"true" ask:"ask_skip_tags_on_launch" awx:"null" empty:"spec"`
	// In place of the template's `limit`.
	Limit string `json:"limit" ask:"ask_limit_on_launch" awx:"null" empty:"spec"`
	// In place of the template's `diff_mode`.
	DiffMode bool `json:"diff_mode" ask:"ask_diff_mode_on_launch" awx:"null"`
	// In place of the template's `verbosity`.
	Verbosity int `json:"verbosity" min:"0" max:"5" ask:"ask_verbosity_on_launch" awx:"null" empty:"spec"`
	// In place of the template's `forks`.
	Forks int `json:"forks" min:"0" ask:"ask_forks_on_launch" awx:"null" empty:"spec"`
	// In place of the template's `job_slice_count`.
	JobSliceCount int `json:"job_slice_count" min:"0" ask:"ask_job_slice_count_on_launch" awx:"null" empty:"spec"`
	// In place of the template's `timeout`.
	Timeout int `json:"timeout" ask:"ask_timeout_on_launch" awx:"null" empty:"spec"`
}

// Schedule starts jobs by itself.
type Schedule struct {
	Described
	// What it starts: a job template, a workflow, a project, an inventory source, or a cleanup job such as `Cleanup Job Details`.
	Template Reference `json:"unified_job_template" ref:"unified_job_templates" identity:"part" create:"true" scope:"uses"`
	// The organization of what it starts.
	Organization Reference `json:"organization" ref:"organizations" api:"-" scope:"sets"`
	// When, as in `DTSTART;TZID=Europe/Berlin:20250101T030000 RRULE:FREQ=DAILY;INTERVAL=1`.
	Rule string `json:"rrule" create:"true" empty:"spec"`
	// Whether it starts anything.
	Enabled bool `json:"enabled" awx:"true"`
	Prompts
	Managed
}
