package generators_test

import (
	"encoding/json"
	"maps"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/awx-krm/awx-krm/generators/edge"
	"github.com/awx-krm/awx-krm/generators/federation"
	"github.com/awx-krm/awx-krm/generators/internal/rendertest"
	"github.com/awx-krm/awx-krm/internal/instance"
	"github.com/awx-krm/awx-krm/scripts"
)

// classes has the annotation of each field of each TypedDict.
type classes map[string]map[string]string

func TestGoAndPythonAgreeOnTheScriptsConfiguration(t *testing.T) {
	for script, files := range map[string][]any{
		"config.py": {
			instance.GateConfig{}, instance.BootstrapConfig{}, instance.BackupSource{}, instance.SecretsConfig{}, instance.Description{},
			instance.BackupConfig{}, instance.RestoreConfig{}, instance.UpgradeConfig{}, instance.CopyConfig{}, instance.ContentConfig{},
		},
		"central.py":  {federation.CentralConfig{}},
		"scaleway.py": {edge.ScalewayConfig{}},
	} {
		inGo := classes{}
		for _, file := range files {
			inGo.annotation(reflect.TypeOf(file))
		}
		assert.Equal(t, inGo, typedDictsIn(scripts.Text(script)), script)
	}
}

// annotation spells a Go type's JSON as a Python type, and adds the structs that it meets.
func (c classes) annotation(t reflect.Type) string {
	switch kind := t.Kind(); {
	case t == reflect.TypeFor[json.RawMessage]():
		return "dict[str, Any]"
	case kind == reflect.String:
		return "str"
	case kind == reflect.Bool:
		return "bool"
	case kind >= reflect.Int && kind <= reflect.Int64:
		return "int"
	case kind == reflect.Pointer:
		return c.annotation(t.Elem()) + " | None"
	case kind == reflect.Slice:
		return "list[" + c.annotation(t.Elem()) + "]"
	case kind == reflect.Map:
		return "dict[str, " + c.annotation(t.Elem()) + "]"
	case kind != reflect.Struct:
		return "no Python type for " + t.String()
	}
	fields := map[string]string{}
	for _, field := range reflect.VisibleFields(t) {
		name, option, _ := strings.Cut(field.Tag.Get("json"), ",")
		if fields[name] = c.annotation(field.Type); option != "" {
			fields[name] = "NotRequired[" + strings.TrimSuffix(fields[name], " | None") + "]"
		}
	}
	c[t.Name()] = fields
	return t.Name()
}

// Both rely on the layout that ruff gives the scripts.
var (
	classBlock = regexp.MustCompile(`(?m)^class (\w+)\((\w+)(.*)\):.*\n((?:(?: .*)?\n)*)`)
	fieldLine  = regexp.MustCompile(`(?m)^    (\w+): (.*?)(?:  #.*)?$`)
)

// typedDictsIn gives a class the fields of its base, and leaves the bases out. It skips a class with total=False,
// which thus counts as missing.
func typedDictsIn(source string) classes {
	found, bases := classes{}, []string{}
	for _, class := range classBlock.FindAllStringSubmatch(source, -1) {
		name, base, options, body := class[1], class[2], class[3], class[4]
		if base != "TypedDict" && found[base] == nil || options != "" {
			continue
		}
		found[name], bases = map[string]string{}, append(bases, base)
		maps.Copy(found[name], found[base])
		for _, field := range fieldLine.FindAllStringSubmatch(body, -1) {
			found[name][field[1]] = field[2]
		}
	}
	maps.DeleteFunc(found, func(name string, _ map[string]string) bool { return slices.Contains(bases, name) })
	return found
}

func TestListsAndMapsForTheScriptsAreNeverNull(t *testing.T) {
	out := rendertest.Render(t, rendertest.AWX("postgres_upgrade_from: 13",
		rendertest.Resource("awx.ansible.com/v1beta1", "AWXBackup", "once", "deployment_name: demo"),
		rendertest.Resource("awx.ansible.com/v1beta1", "AWXRestore", "back", "{deployment_name: demo, backup_name: once}"),
		rendertest.Resource("awx.ansible.com/v1beta1", "AWX", "plain", "{}")))

	var nulls []string
	for _, o := range objectsOf(out) {
		for key, text := range o.Strings("data") {
			for _, match := range regexp.MustCompile(`(?m)(?:^|"(\w+)": )null,?$`).FindAllStringSubmatch(text, -1) {
				if strings.HasSuffix(key, ".json") {
					nulls = append(nulls, match[1])
				}
			}
		}
	}
	assert.ElementsMatch(t, []string{"s3", "s3", "hold"}, nulls, "only a pointer has `| None` in Python")
}
