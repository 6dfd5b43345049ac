package content

import (
	"encoding/json"
	"errors"
	"strings"

	"github.com/awx-krm/awx-krm/internal/instance"
	"github.com/awx-krm/awx-krm/internal/object"
)

// Rendered is the content of an instance, as its objects show it.
type Rendered struct {
	// Items are in the order of the parts. A Secret in their fields is a plain map.
	Items     []Item
	Resources map[string]instance.ContentResource
}

var errMissing = errors.New("a ConfigMap of the content is missing")

// Read is empty for an instance without content. It goes by the ConfigMaps, since an idle instance has no Job.
func Read(in *instance.Instance) (read Rendered, err error) {
	scripts := in.ConfigMap(instance.ContentScriptsName(in.Description.Name))
	if scripts == nil && in.First(instance.Content) != nil {
		return read, errMissing
	} else if scripts == nil {
		return read, nil
	}
	var config instance.ContentConfig
	if err := json.Unmarshal([]byte(scripts.Text("data", instance.JobFile)), &config); err != nil {
		return read, err
	}
	var text strings.Builder
	for _, name := range config.Parts {
		part := in.ConfigMap(name)
		if part == nil {
			return read, errMissing
		}
		text.WriteString(part.Text("data", PartKey))
	}
	lines := json.NewDecoder(strings.NewReader(text.String()))
	lines.UseNumber()
	for lines.More() {
		var item Item
		if err := lines.Decode(&item); err != nil {
			return Rendered{}, err
		}
		read.Items = append(read.Items, item)
	}
	read.Resources = config.Resources
	return read, nil
}

// IsPart says whether an object is a ConfigMap with items.
func IsPart(o *object.Object) bool {
	return o.Is(object.ConfigMap) && strings.Contains(o.Name, instance.ContentItemsName("")) && o.Lookup("data", PartKey) != nil
}
