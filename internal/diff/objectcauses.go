package diff

import (
	"reflect"
	"slices"
	"strings"

	"github.com/awx-krm/awx-krm/internal/diff/compare"
)

const checksumAnnotation = "awx-krm.dev/checksum"

// objectCauses names the places that differ in an object. For a pod's checksum it names the files behind that.
func (c *comparison) objectCauses(p pair) []string {
	if p.old == nil {
		return nil
	}
	var causes []string
	for _, d := range compare.Differences(p.old.fields, p.new.fields) {
		switch path := strings.TrimPrefix(d.Place+"."+d.Key, "."); {
		case path == "metadata.name":
		case d.Key == checksumAnnotation:
			files := c.changedFiles(p.new)
			if files == nil {
				files = []string{"a Secret or ConfigMap that it reads"}
			}
			causes = append(files, causes...)
		default:
			causes = append(causes, path)
		}
	}
	return causes
}

// changedFiles lists the Secrets and ConfigMaps that a pod reads, with those of their keys that change.
func (c *comparison) changedFiles(o *object) []string {
	var files []string
	for _, p := range c.pairs {
		if p.old == nil || !p.new.is("Secret", "ConfigMap") || p.new.namespace != o.namespace {
			continue
		}
		keys := slices.DeleteFunc(changedKeys(p.old.fields, p.new.fields), func(key string) bool { return !reads(o.pod(), p.new, key) })
		if len(keys) > 0 {
			files = append(files, withKeys(p.new.kind+" "+p.new.name, keys))
		}
	}
	return files
}

var referenceFields = map[string][]string{
	"Secret":    {"secret", "secretRef", "secretKeyRef"},
	"ConfigMap": {"configMap", "configMapRef", "configMapKeyRef"},
}

// reads says whether a volume or a variable, anywhere in a part of a pod, takes the key of a Secret or ConfigMap.
func reads(part any, source *object, key string) bool {
	for field, value := range compare.Get[map[string]any](part) {
		if slices.Contains(referenceFields[source.kind], field) && compare.Get[string](value, "name")+compare.Get[string](value, "secretName") == source.name {
			items := compare.Get[[]any](value, "items")
			if len(items) == 0 {
				items = []any{value}
			}
			if slices.ContainsFunc(items, func(item any) bool { return slices.Contains([]string{"", key}, compare.Get[string](item, "key")) }) {
				return true
			}
		}
		if reads(value, source, key) {
			return true
		}
	}
	return slices.ContainsFunc(compare.Get[[]any](part), func(item any) bool { return reads(item, source, key) })
}

func changedKeys(old, new any) []string {
	var keys []string
	for _, field := range []string{"data", "stringData", "binaryData"} {
		keys = appendNew(keys, differingKeys(compare.Get[map[string]any](old, field), compare.Get[map[string]any](new, field))...)
	}
	return keys
}

func differingKeys(old, new map[string]any) []string {
	return slices.DeleteFunc(compare.Keys(old, new), func(key string) bool { return reflect.DeepEqual(old[key], new[key]) })
}

func withKeys(name string, keys []string) string {
	if len(keys) == 0 {
		return name
	}
	return name + " (" + strings.Join(keys, ", ") + ")"
}
