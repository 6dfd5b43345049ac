package input

import (
	"cmp"
	"encoding/base64"
	"maps"
	"strings"

	"github.com/awx-krm/awx-krm/generators/internal/flux"
	"github.com/awx-krm/awx-krm/internal/yamlnode"
)

// secretSource is the kind under which a SealedSecret, an ExternalSecret or a Certificate is indexed, by the name of its Secret.
const secretSource = "(source of a Secret)"

// Config is a Secret or a ConfigMap that is in the input, or that a controller will make from an object in it.
type Config struct {
	Name string
	// Data holds the values as far as the input shows them, encrypted ones included.
	Data map[string]string
	// Indirect says that a controller makes it from Source, so Data is not what pods will read.
	Indirect bool
	Source   *Object
}

// Value returns a key's value, and whether that is known at render time. It is not if it
// is encrypted, a placeholder or made by a controller. An absent key is known to be "".
func (c *Config) Value(key string) (value string, known bool) {
	value = c.Data[key]
	if c.Indirect || isPlaceholder(value) {
		return "", false
	}
	return strings.TrimSpace(value), true
}

// isPlaceholder knows what SOPS, Flux and Argo CD's Vault plugin replace later.
func isPlaceholder(value string) bool {
	return strings.HasPrefix(value, "ENC[") || flux.HasVariable(value) || strings.HasPrefix(value, "<") && strings.HasSuffix(value, ">")
}

// Config returns the Secret or ConfigMap of that name in o's namespace, or nil. Earlier names count, as in Find.
func (o *Object) Config(kind, name string) *Config {
	// An object with no namespace counts too: it is applied together with o, and gets the same one.
	for _, namespace := range []string{o.Namespace, ""} {
		if found := o.findIn(namespace, kind, name); found != nil {
			return &Config{Name: found.Name, Data: found.data(), Source: found}
		}
		if found := o.findIn(namespace, secretSource, name); found != nil && kind == "Secret" {
			return &Config{Name: name, Data: yamlnode.Strings(found.Node, "spec", "encryptedData"), Indirect: true, Source: found}
		}
	}
	return nil
}

func (o *Object) data() map[string]string {
	data := yamlnode.Strings(o.Node, "data")
	if o.Kind == "Secret" {
		for key, value := range data {
			if decoded, err := base64.StdEncoding.DecodeString(value); err == nil {
				data[key] = string(decoded)
			}
		}
	}
	maps.Copy(data, yamlnode.Strings(o.Node, "binaryData"))
	maps.Copy(data, yamlnode.Strings(o.Node, "stringData"))
	return data
}

func (o *Object) secretTarget() string {
	switch o.Kind {
	case "SealedSecret":
		return cmp.Or(yamlnode.Text(o.Node, "spec", "template", "metadata", "name"), o.Name)
	case "ExternalSecret":
		return cmp.Or(yamlnode.Text(o.Node, "spec", "target", "name"), o.Name)
	case "Certificate":
		return yamlnode.Text(o.Node, "spec", "secretName")
	default:
		return ""
	}
}
