package content

import (
	"encoding/json"
	"strings"
)

// SecretKeys lists the keys of Secrets that the item reads.
func (i Item) SecretKeys() []SecretPart {
	// Through JSON, so that it does not matter which Go types the fields have.
	var keys []SecretPart
	for _, rest := range strings.Split(encode(i.Fields), `{"awx-krm.dev/secret":`)[1:] {
		var parts []SecretPart
		_ = json.NewDecoder(strings.NewReader(rest)).Decode(&parts) // what is no list of parts reads no key
		for _, part := range parts {
			if part.Name != "" {
				keys = append(keys, part)
			}
		}
	}
	return keys
}
