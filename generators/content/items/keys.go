package items

import (
	"slices"
	"strings"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/awx-krm/awx-krm/generators/content/format"
	"github.com/awx-krm/awx-krm/generators/content/varfiles"
	"github.com/awx-krm/awx-krm/generators/internal/suggest"
	"github.com/awx-krm/awx-krm/internal/diag"
	"github.com/awx-krm/awx-krm/internal/pattern"
	"github.com/awx-krm/awx-krm/internal/yamlnode"
)

// writtenKey is one of the format's keys in a document.
type writtenKey struct {
	place
	value *yaml.Node
}

// keysByList finds the keys of all documents, under the name that each has in format.Content.
func keysByList(documents []*document) map[string][]writtenKey {
	byList := map[string][]writtenKey{}
	for _, d := range documents {
		top, n := place{d, ""}, d.Node
		if !d.isFile() {
			top, n = top.key("spec"), d.Lookup("spec")
			if n != nil && n.Kind == yaml.ScalarNode {
				n, _ = d.ParseEmbedded("spec", n.Value) // the decoder has reported any fault
			}
		}
		for _, written := range yamlnode.Entries(n) {
			list, suffix := listOf(written.Key)
			switch {
			case list == "" && d.isFile():
				top.key(written.Key).reportSkipped()
			// The decoder has reported a key of the spec. In a file, one such as controller_projects_dir is a variable.
			case list == "" || written.Repeated || suffix != "" && (!d.isFile() || written.Value.Kind == yaml.ScalarNode):
			default:
				byList[list] = append(byList[list], writtenKey{top.key(written.Key), written.Value})
			}
		}
	}
	return byList
}

// listOf gives "" for a key that declares nothing. The longest name counts, since one may begin with another.
func listOf(key string) (list, suffix string) {
	if skipReason(key) != "" {
		return "", ""
	}
	suffix = key
	for _, f := range lists() {
		for _, name := range append([]string{f.Key}, f.Aliases...) {
			if rest, ok := strings.CutPrefix(key, name); ok && (rest == "" || rest[0] == '_') && len(rest) < len(suffix) {
				list, suffix = f.Key, rest
			}
		}
	}
	return list, suffix
}

var (
	actions       = pattern.New(`^controller_(launch_jobs|workflow_launch_jobs|bulk_launch_jobs|ad_hoc_commands|cancel_jobs)(_|$)`)
	otherProducts = pattern.New(`^(hub|ah|eda|gateway)_|^aap_(authenticator|service_|http_ports|routes|role_|ca_cert|applications)|^controller_license$`)
)

func skipReason(key string) string {
	switch {
	case actions.MatchString(key):
		return "it starts or stops jobs, and describes no state"
	case otherProducts.MatchString(key):
		return "it is for another product"
	case strings.HasPrefix(key, "controller_applications"):
		return "AWX shows an application's client secret only to whoever creates it, so create it by hand"
	case strings.HasPrefix(key, "controller_") && strings.HasSuffix(key, "_enforce_defaults"):
		return "a field that is left out always keeps its value"
	case key == "controller_state":
		return "only an entry's own state counts"
	case key == "controller_user_default_password":
		return "a new user without a password gets none that anybody knows"
	default:
		return ""
	}
}

// meantKey finds the key of which this one is a typo, or the API's name.
func meantKey(key string) string {
	if !strings.HasPrefix(key, "controller_") {
		return ""
	}
	i := slices.IndexFunc(lists(), func(f format.Field) bool { return suggest.IsTypo(key, f.Key) || key == "controller_"+f.API })
	// The roles' own login has variables such as controller_host.
	if i < 0 || key == "controller_host" {
		return ""
	}
	return lists()[i].Key
}

// RoleOf says what a key at the top of a variable file is.
func RoleOf(key string) varfiles.Role {
	switch list, _ := listOf(key); {
	case list != "":
		return varfiles.Content
	case skipReason(key) != "" || meantKey(key) != "":
		return varfiles.Skipped
	default:
		return varfiles.Variable
	}
}

func (p place) reportSkipped() {
	if reason := skipReason(p.path); reason != "" {
		p.notef(diag.ContentSkipped, "is skipped: %s", reason)
	} else if meant := meantKey(p.path); meant != "" {
		p.warnf(diag.ContentNearMiss, "declares nothing; did you mean %s?", meant)
	}
}
