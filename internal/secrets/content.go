package secrets

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/awx-krm/awx-krm/internal/flux"
	"github.com/awx-krm/awx-krm/internal/object"
)

// Content is what the manifests show of a Secret or a ConfigMap.
type Content struct {
	Name string
	// Namespace is its source's, unless the source names another.
	Namespace string
	// Type is a Secret's type, or "" if they do not show it.
	Type string
	// Source is the object itself, or the one that a controller makes it from.
	Source *object.Object
	// Indirect says that a controller makes it, so Data is not what pods will read.
	Indirect bool
	// Data holds the values of a Secret, a ConfigMap or a SealedSecret, encrypted ones included.
	Data map[string]string

	// values has each key that is shown, with notShown for a value that is not.
	values map[string]string
	// moreKeys says that it may get keys that are not shown.
	moreKeys bool
	// anyNamespace says that labels in the cluster decide where it is made.
	anyNamespace bool
}

const notShown = "<not shown>"

// Read returns the content of a Secret or a ConfigMap.
func Read(o *object.Object) *Content {
	data := o.Data()
	return &Content{Name: o.Name, Namespace: o.Namespace, Type: secretType(o.Text("type")), Source: o, Data: data, values: data}
}

// IsIn says whether it is, or may be, made in the namespace.
func (c *Content) IsIn(namespace string) bool { return c.anyNamespace || c.Namespace == namespace }

// Value returns a key's value, and whether that is known. It is not if it is encrypted,
// a placeholder or filled in by a controller. An absent key is known to be "".
func (c *Content) Value(key string) (value string, known bool) {
	value, shown := c.values[key]
	if !shown && c.moreKeys || IsPlaceholder(value) {
		return "", false
	}
	return strings.TrimSpace(value), true
}

// Has says whether the key is shown.
func (c *Content) Has(key string) bool {
	_, shown := c.values[key]
	return shown
}

// Lacks lists those of the keys that it has no way to get.
func (c *Content) Lacks(keys []string) []string {
	return slices.DeleteFunc(slices.Compact(slices.Sorted(slices.Values(keys))), func(key string) bool { return c.moreKeys || c.Has(key) || flux.HasVariable(key) })
}

// Keys lists the keys that are shown.
func (c *Content) Keys() []string {
	return slices.Sorted(maps.Keys(c.values))
}

// IsPlaceholder knows what SOPS, Flux and Argo CD's Vault plugin replace later. SOPS may have encrypted lines of a file.
func IsPlaceholder(value string) bool {
	isVaultPath := strings.HasPrefix(value, "<") && strings.HasSuffix(value, ">") && !strings.Contains(value, "</") // and no HTML
	return isVaultPath || strings.HasPrefix(value, "ENC[") || HasSOPSValue(value) || flux.HasVariable(value)
}

func secretType(written string) string {
	if IsPlaceholder(written) {
		return ""
	}
	return cmp.Or(written, "Opaque")
}
