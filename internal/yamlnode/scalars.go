package yamlnode

import (
	"encoding/json"
	"fmt"
	"math"
	"time"

	"sigs.k8s.io/kustomize/kyaml/yaml"
)

// CanonicalScalar returns a scalar's text as kustomize passes it on: 1.50 is 1.5, 0755 is 493 and True is true.
func CanonicalScalar(n *yaml.Node) string {
	var value any
	if n.ShortTag() == yaml.NodeTagString || n.Decode(&value) != nil {
		return n.Value
	}
	switch v := value.(type) {
	case time.Time:
		return v.Format(time.RFC3339Nano)
	case float64:
		if math.IsInf(v, 0) || math.IsNaN(v) {
			return n.Value
		}
		text, _ := json.Marshal(v) // fails only for those two
		return string(text)
	default:
		return fmt.Sprint(v)
	}
}

// OldBoolean reads the words that are booleans to kubectl and Ansible if they have no quotes, and always text to kustomize.
func OldBoolean(text string) (value, ok bool) {
	switch text {
	case "yes", "Yes", "YES", "on", "On", "ON":
		return true, true
	case "no", "No", "NO", "off", "Off", "OFF":
		return false, true
	default:
		return false, false
	}
}
