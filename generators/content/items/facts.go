package items

import (
	_ "embed"
	"encoding/json"
	"sync"

	"github.com/awx-krm/awx-krm/internal/awxversion"
)

// factsJSON has the built-in credential types and the settings of AWX 24.6.1 and Ascender 25.5.1, and the names of IANA's time zones.
//
//go:embed facts.json
var factsJSON []byte

type knownFacts struct {
	CredentialTypes map[string]*credentialType `json:"credential_types"`
	// Settings has "boolean", "integer", "secret", "read-only" or "other" for each.
	Settings map[string]string `json:"settings"`
	// TimeZones lacks the names with a digit.
	TimeZones []string `json:"time_zones"`
}

var facts = sync.OnceValue(func() (known knownFacts) {
	if err := json.Unmarshal(factsJSON, &known); err != nil {
		panic(err)
	}
	return known
})

// credentialType is what the checks need of a built-in or a declared one.
type credentialType struct {
	Kind string `json:"kind"`
	// Inputs has "string", "boolean", "secret" or "secret or ASK" for each. It is nil if they are not known.
	Inputs  map[string]string   `json:"inputs"`
	Choices map[string][]string `json:"choices"`
	// Metadata says for each key of a secret store's metadata whether it is required.
	Metadata map[string]bool `json:"metadata"`
	// Only is "awx" or "ascender" if the other lacks the type.
	Only string `json:"only"`
}

// isAWX and isAscender are both false for an image of another name, which may be either.
func (c *catalog) isAWX() bool { return c.product == "awx" }

func (c *catalog) isAscender() bool { return c.product == "ascender" }

func productOf(image string) string {
	switch {
	case awxversion.IsAscender(image):
		return "ascender"
	case awxversion.IsAWX(image):
		return "awx"
	default:
		return ""
	}
}
