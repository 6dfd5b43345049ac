// Package content is what the render tells the Job of AWXContent: AWX's objects, in the words of AWX's API.
package content

// Ref names an object in AWX.
type Ref struct {
	// Type is its list in the API, such as job_templates.
	Type string `json:"type"`
	// Name is also a username, a hostname, a node's identifier, an input's field, a role, or a setting's key.
	Name string `json:"name"`
	// Of has the other parts of its identity, by the API's field. A part that is left out may be anything, if that
	// leaves one object. A nil part must be empty, as the organization of a user's own credential.
	Of map[string]*Ref `json:"of,omitempty"`
}

// State says what the Job does about an item. The zero value creates or updates it.
type State string

// The other states.
const (
	Absent State = "absent"
	// Exists creates it, and never updates it.
	Exists State = "exists"
)

// Item is an object as it should be. The Job leaves alone what it does not mention.
type Item struct {
	Ref
	// Resource is the name of the AWXContent that declares it.
	Resource string `json:"resource"`
	State    State  `json:"state,omitempty"`
	// FormerName is the name under which it may still exist.
	FormerName string `json:"former_name,omitempty"`
	CopyFrom   *Ref   `json:"copy_from,omitempty"`
	// Fields are JSON values, with a Secret at any depth.
	Fields map[string]any `json:"fields,omitempty"`
	// Refs are the fields that hold another object's id. Nil empties one.
	Refs map[string]*Ref `json:"refs,omitempty"`
	// Links are whole lists, such as a template's credentials, by their path below the object.
	Links map[string][]Ref `json:"links,omitempty"`
	// AddsOnly has the keys of the links that keep their other members.
	AddsOnly []string `json:"adds_only,omitempty"`
}

// SecretMarker is the one key of a Secret as JSON.
const SecretMarker = "awx-krm.dev/secret"

// Secret stands for a text that the Job joins from its parts.
type Secret struct {
	Parts []SecretPart `json:"awx-krm.dev/secret"`
}

// SecretPart is plain text, or a key of a Kubernetes Secret.
type SecretPart struct {
	Text string `json:"text,omitempty"`
	Name string `json:"name,omitempty"`
	Key  string `json:"key,omitempty"`
	// Optional keeps what AWX has stored for as long as the key is missing.
	Optional bool `json:"optional,omitempty"`
}
