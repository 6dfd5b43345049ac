package diff

import (
	"encoding/json"
	"io"
)

// WriteJSON prints one entry for each effect on each object. Programs rely on its fields.
func (r Report) WriteJSON(w io.Writer) error {
	type entry struct {
		Effect    Effect   `json:"effect"`
		Kind      string   `json:"kind"`
		Namespace string   `json:"namespace"`
		Name      string   `json:"name"`
		Because   []string `json:"because"`
		Remedy    string   `json:"remedy"`
	}
	entries := []entry{}
	for _, c := range r.Changes {
		entries = append(entries, entry{c.Effect, c.Kind, c.Namespace, c.Name, append([]string{}, c.Because...), c.Remedy()})
	}
	encoder := json.NewEncoder(w)
	encoder.SetIndent("", "  ")
	encoder.SetEscapeHTML(false)
	return encoder.Encode(struct {
		Changes []entry         `json:"changes"`
		Content []ContentChange `json:"content,omitempty"`
	}{entries, r.Content})
}
