package items

import (
	"maps"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"github.com/awx-krm/awx-krm/generators/content/format"
	"github.com/awx-krm/awx-krm/internal/diag"
)

func checkTemplate(c *catalog, o *object) {
	checkLaunchable(o)
	checkBranch(o, "project")
	c.checkOnePerType(o)
	switch {
	case !o.isWhole() || o.isSet("inventory"):
	case !o.isSet("ask_inventory_on_launch"):
		o.at("inventory").errorf("is required; add it, or ask_inventory_on_launch: true")
	default:
		o.refuse("needs an inventory in which to find the host; add one", "host_config_key")
	}
}

func checkLaunchable(o *object) {
	if o.isWhole() && !o.isSet("webhook_service") {
		o.refuse("needs webhook_service; add it", "webhook_credential")
	}
	checkSurvey(o)
}

// checkPrompts holds the values of a schedule or a node against what its template lets a launch set.
func checkPrompts(c *catalog, o *object) {
	c.checkOnePerType(o)
	template := o.target("unified_job_template")
	checkAnswers(o, template)
	if o.isSet("approval_node") {
		for _, f := range format.Fields(reflect.TypeFor[format.Prompts]()) {
			o.ignore("since an approval runs nothing; remove it", f.Key)
		}
	}
	if !template.isWhole() {
		return
	}
	for _, f := range format.Fields(reflect.TypeFor[format.Prompts]()) {
		ask, at := f.Tag.Get("ask"), o.at(f.Key)
		canAsk := fieldNamed(template.fields, ask) >= 0
		if !o.has(f.Key) || template.isSet(ask) || canAsk && !overrides(o, template, f) || !canAsk && !o.isSet(f.Key) {
			continue
		}
		remedy := "remove it, since " + title(template.Ref) + " takes none"
		if canAsk {
			remedy = "set " + ask + ": true on " + title(template.Ref) + ", or remove this"
		}
		switch {
		case f.Key == "extra_data" && canAsk:
			at.errorf("has %s, which no survey asks for; %s", strings.Join(unasked(o, template), ", "), remedy)
		case f.Key == "labels", f.Key == "instance_groups", template.Type == workflows && !canAsk && f.Key != "credentials":
			at.warnf(diag.UnusedField, "has no effect; %s", remedy)
		default:
			at.errorf("is refused by AWX; %s", remedy)
		}
	}
	if template.Type == templates && !template.isSet("inventory") && !o.isSet("inventory") {
		o.at("inventory").errorf("is required, since %s has none; add it", title(template.Ref))
	}
}

// overrides says whether a value differs from the template's own, since AWX lets one pass that does not.
func overrides(o, template *object, f format.Field) bool {
	switch value := o.values[f.Key].(type) {
	case map[string]any:
		return unasked(o, template) != nil
	case []*reference:
		return len(value) > 0
	case *reference:
		return value != nil && !mayBeSame(&value.Ref, get[*reference](template.entry, f.Key).ref())
	default:
		own := template.values[f.Key]
		if i := fieldNamed(template.fields, f.Key); own == nil && i >= 0 && template.fields[i].Tag.Get("awx") != "" {
			text, _ := asText(value)
			return text != template.fields[i].Tag.Get("awx")
		}
		if project := template.target("project"); f.Key == "scm_branch" && isZero(own) && template.Type == templates {
			// The project's own branch is no override, and that of an undeclared one is not known.
			return value != "" && project != nil && value != project.values["scm_branch"]
		}
		return value != own && (!isZero(value) || !isZero(own))
	}
}

// unasked lists the variables that neither answer the survey nor repeat the template's value.
func unasked(o, template *object) (names []string) {
	given, own := get[map[string]any](o.entry, "extra_data"), get[map[string]any](template.entry, "extra_vars")
	if text := template.text("extra_vars"); text != "" {
		own, _ = template.at("extra_vars").plain(template.at("extra_vars").parseMap(text)).(map[string]any)
	}
	for _, name := range slices.Sorted(maps.Keys(given)) {
		isAsked := template.isSet("survey_enabled") && (!template.has("survey_spec") || questionFor(template, name) != nil)
		if value, isOwn := own[name]; !isAsked && (!isOwn || !reflect.DeepEqual(value, given[name])) {
			names = append(names, strconv.Quote(name))
		}
	}
	return names
}
