package items

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/awx-krm/awx-krm/generators/internal/suggest"
	"github.com/awx-krm/awx-krm/internal/diag"
	"github.com/awx-krm/awx-krm/internal/pattern"
)

var variableName = pattern.New(`^[a-zA-Z_]\w*$`)

func checkCredentialType(_ *catalog, o *object) {
	inputs := get[*entry](o.entry, "inputs")
	if inputs == nil {
		checkInjectors(o, nil)
		return
	}
	ids := []string{}
	for _, input := range get[[]*entry](inputs, "fields") {
		id := input.text("id")
		if !variableName.MatchString(id) || id == "tower" || slices.Contains(ids, id) {
			input.at("id").errorf("must be a name of letters, digits and _ that no other input has, and not tower")
		}
		ids = append(ids, id)
		checkTypeInput(input)
	}
	if !inputs.failed() {
		checkInjectors(o, ids)
	}
	for _, id := range get[[]any](inputs, "required") {
		if !slices.Contains(ids, id.(string)) && !inputs.failed() {
			inputs.at("required").warnf(diag.UnusedField, "names %q, which is the id of no input%s", id, suggest.Hint(id.(string), ids))
		}
	}
}

func checkTypeInput(input *entry) {
	input.refuse("is only for built-in types; remove it", "ask_at_runtime")
	if input.has("choices") && !input.isSet("choices") {
		input.at("choices").errorf("is empty; add a choice, or remove it")
	}
	for _, key := range []string{"choices", "multiline", "format", "secret"} {
		if input.has(key) && input.text("type") == "boolean" {
			input.at(key).errorf("is only for type: string; remove it")
		}
	}
	if input.has("default") {
		input.values["default"] = input.at("default").checkInput(input.values["default"], input.text("type"), nil)
	}
	if input.isSet("secret") {
		input.at("default").refuseLiteral(input.values["default"])
	}
}

var (
	reservedVariable = pattern.New(`^(ANSIBLE_.*|VIRTUAL_ENV|(PYTHON)?PATH|(JOB|INVENTORY(_SOURCE|_UPDATE)?|AD_HOC_COMMAND)_ID|REST_API_(URL|TOKEN)|MAX_EVENT_RES|` +
		`CALLBACK_(QUEUE|CONNECTION)|CACHE|JOB_CALLBACK_DEBUG|INVENTORY_HOSTVARS|AWX_HOST|PROJECT_REVISION|SUPERVISOR_CONFIG_PATH)$`)
	plainVariable = pattern.New(`\{\{\s*([a-zA-Z_]\w*)\s*\}\}`)
)

// checkInjectors takes nil for ids that are not known.
func checkInjectors(o *object, ids []string) {
	injectors := get[map[string]any](o.entry, "injectors")
	for _, target := range slices.Sorted(maps.Keys(injectors)) {
		at := o.at("injectors").key(target)
		if !slices.Contains([]string{"env", "extra_vars", "file"}, target) {
			at.errorf("unknown field; write env, extra_vars or file")
		}
		templates, _ := at.checkInput(injectors[target], "map", nil).(map[string]any)
		for _, name := range slices.Sorted(maps.Keys(templates)) {
			if target == "env" && reservedVariable.MatchString(name) {
				at.key(name).errorf("is a variable that AWX lets no credential set; use extra_vars, or ansible.cfg in the project")
			}
			if target != "extra_vars" {
				templates[name] = at.key(name).checkInput(templates[name], "string", nil)
			}
			// A statement or a comment may define a name, or hide one.
			text, _ := templates[name].(string)
			if ids == nil || strings.Contains(text, "{%") || strings.Contains(text, "{#") || strings.Count(text, "{{") != len(plainVariable().FindAllString(text, -1)) {
				continue
			}
			for _, match := range plainVariable().FindAllStringSubmatch(text, -1) {
				if !slices.Contains(ids, match[1]) && !slices.Contains([]string{"true", "false", "none"}, strings.ToLower(match[1])) {
					at.key(name).errorf("uses %s, which is the id of no input%s", match[1], cmp.Or(suggest.Hint(match[1], ids), "; add it to inputs.fields"))
				}
			}
		}
	}
}
