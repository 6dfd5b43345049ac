package format

// The types of values that are not plain. A `secretKeyRef` may stand for any but a Map, and within any but a Document.
type (
	// Secret is text, or a reference to a key of a Kubernetes Secret.
	Secret string
	// Variables are Ansible's: a map, or YAML or JSON as text, which AWX stores as it is.
	Variables map[string]any
	// Document is a Kubernetes object as a map or as text. A secretKeyRef within it is the object's own.
	Document map[string]any
	// Map is a map whose keys depend on other fields.
	Map map[string]any
	// Value is any YAML.
	Value any
)

// Reference is the name of another object. Where several have that name, it is a map with these fields.
type Reference struct {
	// The object's name.
	Name string `json:"name" alias:"username,identifier,hostname" required:"true"`
	// Its organization. Empty means that it has none.
	Organization Name `json:"organization" ref:"organizations"`
	// A credential's type.
	CredentialType Name `json:"credential_type" ref:"credential_types"`
	// An inventory source's inventory.
	Inventory Name `json:"inventory" ref:"inventories"`
	// What a schedule or a node runs: `job_template`, `workflow_job_template`, `project`, `inventory_source` or `system_job_template`.
	Type string `json:"type"`
	// No effect: `awx export` writes it for a credential type.
	Kind Value `json:"kind" api:"-"`
	// No effect: a node is linked within its own workflow.
	Workflow Value `json:"workflow_job_template" api:"-"`
}

// Name is a Reference within a Reference.
type Name string

// Managed has what every entry can say about itself.
type Managed struct {
	// `absent` deletes it. `exists` creates it, and never changes it. The default is `present`.
	State string `json:"state" enum:"present,absent,exists" api:"-"`
	// More of these fields, where `awx export` puts them.
	Related Map `json:"related" api:"-"`
	// No effect: `awx export` repeats the name here.
	NaturalKey Value `json:"natural_key" api:"-"`
}

// Named is the start of most entries.
type Named struct {
	// Its name. An object that already has this name is taken over.
	Name string `json:"name" identity:"name" required:"true"`
	// Renames it, and keeps its id and history. Other entries refer to it by the new name.
	NewName string `json:"new_name" api:"-"`
}

// Described is Named with a description.
type Described struct {
	Named
	// Free text that the UI shows.
	Description string `json:"description"`
}

// Copied is an object that AWX can copy.
type Copied struct {
	// Another object of its type, of which it starts as a copy.
	CopyFrom Reference `json:"copy_from" api:"-"`
}

// Notifying is an object whose jobs send notifications.
type Notifying struct {
	// The notifications to send when a job starts.
	Started []Reference `json:"notification_templates_started" ref:"notification_templates"`
	// The notifications to send when a job succeeds.
	Success []Reference `json:"notification_templates_success" ref:"notification_templates"`
	// The notifications to send when a job fails.
	Error []Reference `json:"notification_templates_error" ref:"notification_templates"`
}

// Approving is an object whose approvals send notifications.
type Approving struct {
	// The notifications to send about approvals.
	Approvals []Reference `json:"notification_templates_approvals" ref:"notification_templates"`
}

// Virtualenv is what ran jobs before execution environments.
type Virtualenv struct {
	// No effect: execution environments have replaced it.
	CustomVirtualenv Value `json:"custom_virtualenv" api:"-"`
}

// Webhook is an object that a Git server can start.
type Webhook struct {
	// The key that signs the webhook's calls, from `secretKeyRef`. Without it, one is generated.
	WebhookKey Secret `json:"webhook_key" secret:"true" only:"ascender" empty:"spec"`
}
