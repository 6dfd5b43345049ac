package format

// CredentialType says what a credential holds, and how a job gets it.
type CredentialType struct {
	Described
	// Its category.
	Kind string `json:"kind" enum:"cloud,net" default:"cloud"`
	// What its credentials hold. AWX refuses a change while there are any.
	Inputs TypeInputs `json:"inputs" empty:"spec"`
	// How a job gets the inputs: templates under `env`, `extra_vars` and `file`.
	Injectors Map `json:"injectors"`
	Managed
}

// TypeInputs are the inputs of a credential type.
type TypeInputs struct {
	// The inputs.
	Fields []TypeInput `json:"fields"`
	// The ids of those that a job cannot start without.
	Required []string `json:"required"`
}

// TypeInput is one input of a credential type.
type TypeInput struct {
	// Its key in a credential's `inputs`, and its variable in `injectors`.
	ID string `json:"id" required:"true"`
	// Its name in the UI.
	Label string `json:"label" required:"true"`
	// The type of its value.
	Type string `json:"type" enum:"string,boolean" default:"string"`
	// Makes AWX encrypt it, and never show it.
	Secret bool `json:"secret"`
	// Gives it several lines in the UI.
	Multiline bool `json:"multiline"`
	// What AWX checks it to be.
	Format string `json:"format" enum:"ssh_private_key,url"`
	// The values that it may have.
	Choices []string `json:"choices"`
	// Its value in a credential that gives none.
	Default Value `json:"default"`
	// A hint in the UI.
	HelpText string `json:"help_text"`
	// Must be false: only built-in types can ask at launch.
	AskAtRuntime bool `json:"ask_at_runtime"`
}

// Credential is a login or a key.
type Credential struct {
	Described
	// A built-in type, such as `Machine` or `Source Control`, or one of your own.
	CredentialType Reference `json:"credential_type" ref:"credential_types" identity:"part" required:"true"`
	// The organization that owns it.
	Organization Reference `json:"organization" ref:"organizations" identity:"part"`
	// The user who owns a new one, in place of an organization.
	User Reference `json:"user" ref:"users"`
	// The team that owns a new one, in place of an organization.
	Team Reference `json:"team" ref:"teams"`
	// Its values, by the ids of its type's inputs. A secret one takes `secretKeyRef`, or `$encrypted$` to keep what is stored.
	Inputs Map `json:"inputs" empty:"spec"`
	// No effect: a secret is written when it differs, and only then.
	UpdateSecrets bool `json:"update_secrets" api:"-"`
	Copied
	Managed
}

// InputSource fills an input of a credential from a secret store.
type InputSource struct {
	// The credential to fill.
	TargetCredential Reference `json:"target_credential" ref:"credentials" identity:"part" required:"true"`
	// The id of the input to fill.
	InputFieldName string `json:"input_field_name" identity:"name" required:"true"`
	// The credential for the store.
	SourceCredential Reference `json:"source_credential" ref:"credentials" kind:"external" create:"true"`
	// Where the value is in the store. The keys depend on the store.
	Metadata Map `json:"metadata"`
	// Free text that the UI shows.
	Description string `json:"description"`
	Managed
}

// Notification is a way to tell somebody about a job.
type Notification struct {
	Described
	// The organization that it belongs to.
	Organization Reference `json:"organization" ref:"organizations" identity:"part" required:"true"`
	// The service that it sends to. Ascender lacks `awssns`.
	NotificationType string `json:"notification_type" required:"true" enum:"awssns,email,grafana,irc,mattermost,pagerduty,rocketchat,slack,twilio,webhook"`
	// The service's address and login. A password or a token takes `secretKeyRef`.
	Configuration Map `json:"notification_configuration" create:"true" empty:"spec"`
	// Your own `message` and `body` for `started`, `success`, `error`, and the events of `workflow_approval`.
	Messages Map `json:"messages"`
	Copied
	Managed
}
