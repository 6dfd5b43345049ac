package content

import (
	"encoding/json"
	"strings"

	"github.com/awx-krm/awx-krm/internal/instance"
	"github.com/awx-krm/awx-krm/internal/object"
)

// Rendered is the content of an instance, as its objects show it.
type Rendered struct {
	// Items are in the order of the parts. A Secret in their fields is a plain map.
	Items     []Item
	Resources map[string]instance.ContentResource
	// Parts are the ConfigMaps that hold the items.
	Parts []*object.Object
}

// Read is nil if the instance has no workload for content, or if the objects lack a part or have a damaged one.
func Read(in *instance.Instance) *Rendered {
	w := in.First(instance.Content)
	if w == nil {
		return nil
	}
	var config instance.ContentConfig
	w.ReadConfig(&config)
	read := &Rendered{Resources: config.Resources, Parts: w.ProjectedConfigMaps(instance.ContentVolume)}
	if config.Resources == nil || len(read.Parts) != len(config.Parts) {
		return nil
	}
	var text strings.Builder
	for _, part := range read.Parts {
		text.WriteString(part.Text("data", PartKey))
	}
	lines := json.NewDecoder(strings.NewReader(text.String()))
	lines.UseNumber()
	for lines.More() {
		var item Item
		if lines.Decode(&item) != nil {
			return nil
		}
		read.Items = append(read.Items, item)
	}
	return read
}
