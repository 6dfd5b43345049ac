package format

// ExecutionEnvironment is an image that runs jobs.
type ExecutionEnvironment struct {
	Described
	// The image, with its registry and tag.
	Image string `json:"image" required:"true"`
	// The only organization that may use it.
	Organization Reference `json:"organization" ref:"organizations"`
	// The login to the registry.
	Credential Reference `json:"credential" ref:"credentials" kind:"registry"`
	// When the image is pulled.
	Pull string `json:"pull" enum:"always,missing,never"`
	Managed
}

// Project is a repository of playbooks.
type Project struct {
	Described
	// The organization that it belongs to, and its job templates with it.
	Organization Reference `json:"organization" ref:"organizations" identity:"part"`
	// Where the playbooks come from. `manual` is a folder on the projects volume.
	SCMType string `json:"scm_type" enum:"manual,git,svn,insights,archive"`
	// The address of the repository or the archive.
	SCMURL Secret `json:"scm_url"`
	// The branch, tag or commit.
	SCMBranch string `json:"scm_branch"`
	// More refs for Git to fetch.
	SCMRefspec string `json:"scm_refspec"`
	// The folder of a manual project.
	LocalPath string `json:"local_path" empty:"spec"`
	// The login to the repository.
	Credential Reference `json:"credential" alias:"scm_credential" ref:"credentials" kind:"scm,insights"`
	// The public key that must have signed the content.
	SignatureValidationCredential Reference `json:"signature_validation_credential" ref:"credentials"`
	// The execution environment of its templates that name none.
	DefaultEnvironment Reference `json:"default_environment" ref:"execution_environments"`
	// Discards local changes before a sync.
	SCMClean bool `json:"scm_clean"`
	// Clones anew at each sync.
	SCMDeleteOnUpdate bool `json:"scm_delete_on_update"`
	// Takes the newest commit of each submodule's branch.
	SCMTrackSubmodules bool `json:"scm_track_submodules"`
	// Syncs before each job.
	SCMUpdateOnLaunch bool `json:"scm_update_on_launch"`
	// For how many seconds a sync is recent enough for a job.
	SCMUpdateCacheTimeout int `json:"scm_update_cache_timeout" min:"0"`
	// Lets templates and inventory sources choose another branch.
	AllowOverride bool `json:"allow_override"`
	// After how many seconds a sync is cancelled. 0 is never.
	Timeout int `json:"timeout" alias:"job_timeout"`
	// The Git server whose webhook starts a sync.
	WebhookService string `json:"webhook_service" enum:"github,gitlab,bitbucket_dc" only:"ascender"`
	// The refs for which the webhook starts a sync.
	WebhookRefFilter string `json:"webhook_ref_filter" only:"ascender"`
	Webhook
	Notifying
	// No effect: the Job waits for a sync whenever a template needs it.
	Wait bool `json:"wait" api:"-"`
	// No effect: the Job syncs a project whenever a template needs it.
	UpdateProject bool `json:"update_project" alias:"update" api:"-"`
	// No effect: the Job chooses how often it asks about a sync.
	Interval Value `json:"interval" api:"-"`
	Virtualenv
	Copied
	Managed
}
