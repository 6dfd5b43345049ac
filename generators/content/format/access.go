package format

// Organization owns other objects.
type Organization struct {
	Described
	// How many hosts it may have. 0 is no limit.
	MaxHosts int `json:"max_hosts" min:"0"`
	// The execution environment of jobs that name none.
	DefaultEnvironment Reference `json:"default_environment" alias:"execution_environment" ref:"execution_environments"`
	// Where its jobs run, in order of preference.
	InstanceGroups []Reference `json:"instance_groups" ref:"instance_groups"`
	// Where its projects get collections and roles, in order. With none, they get none.
	GalaxyCredentials []Reference `json:"galaxy_credentials" ref:"credentials" kind:"galaxy"`
	Notifying
	Approving
	Virtualenv
	Managed
}

// User is an account in AWX.
type User struct {
	// The name to log in with.
	Username string `json:"username" alias:"user" identity:"name" required:"true"`
	// Renames the user, who keeps all roles and history.
	NewUsername string `json:"new_username" api:"-"`
	// The password, from `secretKeyRef`. Without it, a new user gets none that anybody knows.
	Password Secret `json:"password" secret:"true"`
	// The user's email address.
	Email string `json:"email"`
	// The user's first name.
	FirstName string `json:"first_name" alias:"firstname"`
	// The user's last name.
	LastName string `json:"last_name" alias:"lastname"`
	// Lets the user do everything.
	IsSuperuser bool `json:"is_superuser" alias:"superuser"`
	// Lets the user read everything.
	IsSystemAuditor bool `json:"is_system_auditor" alias:"is_auditor,auditor"`
	// The language of the UI.
	PreferredLanguage string `json:"preferred_language" only:"ascender"`
	// An organization in which the user gets the role `member`.
	Organization Reference `json:"organization" ref:"organizations" api:"-"`
	// No effect: a password is written when it differs, and only then.
	UpdateSecrets bool `json:"update_secrets" api:"-"`
	Managed
}

// Team is a set of users.
type Team struct {
	Described
	// The organization that it belongs to.
	Organization Reference `json:"organization" ref:"organizations" identity:"part" required:"true"`
	Managed
}

// Role grants roles. Each list also takes a single name.
type Role struct {
	// The roles. Each must be one that every object of the entry has.
	Roles []string `json:"roles" alias:"role" required:"true" enum:"admin,read,member,execute,adhoc,update,use,approval,auditor,project_admin,inventory_admin,credential_admin,workflow_admin,notification_admin,job_template_admin,execution_environment_admin"`
	// Users who get the roles.
	Users []Reference `json:"users" alias:"user" ref:"users" api:"user"`
	// Teams that get the roles.
	Teams []Reference `json:"teams" alias:"team" ref:"teams" api:"team"`
	// Organizations, which have `admin`, `member`, `read`, `auditor`, `execute`, `approval` and those that end in `_admin`.
	Organizations []Reference `json:"organizations" alias:"organization" ref:"organizations" api:"resource"`
	// Teams, which have `admin`, `member` and `read`.
	TargetTeams []Reference `json:"target_teams" alias:"target_team" ref:"teams" api:"resource" scope:"uses"`
	// Credentials, which have `admin`, `use` and `read`.
	Credentials []Reference `json:"credentials" alias:"credential" ref:"credentials" api:"resource" scope:"uses"`
	// Projects, which have `admin`, `use`, `update` and `read`.
	Projects []Reference `json:"projects" alias:"project" ref:"projects" api:"resource" scope:"uses"`
	// Inventories, which have `admin`, `use`, `update`, `adhoc` and `read`.
	Inventories []Reference `json:"inventories" alias:"inventory" ref:"inventories" api:"resource" scope:"uses"`
	// Job templates, which have `admin`, `execute` and `read`.
	JobTemplates []Reference `json:"job_templates" alias:"job_template" ref:"job_templates" api:"resource" scope:"uses"`
	// Workflows, which have `admin`, `execute`, `approval` and `read`.
	Workflows []Reference `json:"workflows" alias:"workflow" ref:"workflow_job_templates" api:"resource" scope:"uses"`
	// Instance groups, which have `admin`, `use` and `read`.
	InstanceGroups []Reference `json:"instance_groups" alias:"instance_group" ref:"instance_groups" api:"resource"`
	// The organization of the objects.
	LookupOrganization Reference `json:"lookup_organization" ref:"organizations" api:"-" scope:"sets"`
	// `absent` takes the roles away. The default is `present`.
	State string `json:"state" enum:"present,absent,exists" api:"-"`
}

// Label marks templates.
type Label struct {
	Named
	// The organization that it belongs to.
	Organization Reference `json:"organization" ref:"organizations" identity:"part" required:"true"`
	Managed
}
