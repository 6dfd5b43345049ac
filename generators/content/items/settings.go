package items

import (
	"maps"
	"slices"
	"strings"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/awx-krm/awx-krm/generators/awx/spec"
	"github.com/awx-krm/awx-krm/generators/internal/suggest"
	"github.com/awx-krm/awx-krm/internal/diag"
	kubeobject "github.com/awx-krm/awx-krm/internal/object"
	"github.com/awx-krm/awx-krm/internal/pattern"
	"github.com/awx-krm/awx-krm/internal/yamlnode"
)

// declareSettings reads a map of settings, an entry with name and value, either under `settings`, or a list of those.
func (c *catalog) declareSettings(at place, n *yaml.Node) {
	switch n = yamlnode.Resolve(n); {
	case yamlnode.IsNull(n) || isEmpty(n):
	case n.Kind == yaml.SequenceNode:
		for i, member := range n.Content {
			c.declareSettings(at.index(i), member)
		}
	case n.Kind != yaml.MappingNode || isSecret(n):
		at.errorf("must be a map; write `NAME: value` lines")
	default:
		name := yamlnode.Text(n, "name")
		if name != "" && yamlnode.Lookup(n, "value") == nil {
			at.key("value").errorf("is required; add it")
		}
		for _, written := range at.entries(n) {
			switch here := at.key(written.Key); {
			case written.Key == "settings":
				c.declareSettings(here, written.Value)
			case name == "":
				c.declareSetting(here, written.Key, written.Value)
			case written.Key == "value":
				c.declareSetting(here, name, written.Value)
			case written.Key != "name":
				here.errorf("unknown field; an entry with name has only value beside it")
			}
		}
	}
}

func (c *catalog) declareSetting(at place, name string, value *yaml.Node) {
	o := newObject(settings, &entry{place: at})
	o.Name, o.Fields = name, map[string]any{"value": at.plain(value)}
	c.claim(o)
}

func checkSetting(c *catalog, o *object) {
	kind, value := facts().Settings[o.Name], o.Fields["value"]
	if field := c.fixedBy(o.Name); field != "" {
		o.errorf("is fixed in a file by %s of %s, so AWX would ignore this; keep one", field, c.awx.Name)
	}
	switch {
	case kind == "read-only":
		o.errorf("cannot be changed through AWX's API; remove it, or put it in the extra_settings of %s", c.awx.Name)
	case kind == "":
		o.refuseLikelySecret(o.Name, value)
		names := slices.Sorted(maps.Keys(facts().Settings))
		if meant := suggest.Fields(o.Name, names); meant != nil {
			o.warnf(diag.ContentNearMiss, "is no setting of AWX; did you mean %s?", meant[0])
		} else {
			o.notef(diag.ContentUnknownSetting, "is no setting that the API of AWX 24.6.1 has; unless yours has it, put it in the extra_settings of %s", c.awx.Name)
		}
	case value != nil && (value != "" || kind == "secret"):
		o.Fields["value"] = o.checkInput(value, kind, nil)
	}
}

// fixedBy names the AWX's field that puts a setting into a file, or gives "".
func (c *catalog) fixedBy(name string) string {
	a := c.awx
	switch {
	case slices.ContainsFunc(a.ExtraSettings, func(s spec.Setting) bool {
		return s.Setting == name && s.Expression() != "None" || strings.HasPrefix(s.Setting, name+"[")
	}):
		return "extra_settings"
	case a.ExternalURL != "" && (name == "TOWER_URL_BASE" || name == "CSRF_TRUSTED_ORIGINS"):
		return "external_url"
	case name == "LOG_AGGREGATOR_MAX_DISK_USAGE_PATH" && a.SecurityContextSettings.HasReadOnlyRoot():
		return "the read-only root"
	case name == "AUTH_LDAP_BIND_PASSWORD" && a.LDAPPasswordSecret != "":
		return "ldap_password_secret"
	case c.isAssignedIn(kubeobject.ConfigMap, a.ExtraSettingsFiles.ConfigMaps, name) || c.isAssignedIn(kubeobject.Secret, a.ExtraSettingsFiles.Secrets, name):
		return "extra_settings_files"
	default:
		return ""
	}
}

var assignment = pattern.New(`(?m)^(\w+) *= *(\w*)`)

// isAssignedIn sees only a plain assignment, in a file that the input shows.
func (c *catalog) isAssignedIn(kind string, files []spec.SettingsFile, name string) bool {
	return slices.ContainsFunc(files, func(file spec.SettingsFile) bool {
		config := c.awx.Source.Config(kind, file.Name)
		if config == nil || !strings.HasSuffix(file.Key, ".py") {
			return false
		}
		text, _ := config.Value(file.Key)
		return slices.ContainsFunc(assignment().FindAllStringSubmatch(text, -1), func(match []string) bool { return match[1] == name && match[2] != "None" })
	})
}
