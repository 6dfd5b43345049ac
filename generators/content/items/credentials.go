package items

import (
	"encoding/json"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/awx-krm/awx-krm/generators/internal/decode"
	"github.com/awx-krm/awx-krm/generators/internal/suggest"
	"github.com/awx-krm/awx-krm/internal/content"
	"github.com/awx-krm/awx-krm/internal/diag"
	"github.com/awx-krm/awx-krm/internal/flux"
	"github.com/awx-krm/awx-krm/internal/pattern"
	"github.com/awx-krm/awx-krm/internal/redact"
)

func (c *catalog) builtInType(name string) *credentialType {
	if t := facts().CredentialTypes[name]; t != nil && (t.Only == "" || c.product == "" || t.Only == c.product) {
		return t
	}
	return nil
}

// typeOf gives what is known about a credential's type, which may be nothing.
func (c *catalog) typeOf(credential content.Ref) *credentialType {
	ref := credential.Of["credential_type"]
	if ref == nil {
		return &credentialType{}
	}
	if t := c.builtInType(ref.Name); t != nil {
		return t
	}
	declared := c.declared[keyOf(*ref)]
	if declared == nil {
		return &credentialType{}
	}
	t := &credentialType{Kind: declared[0].text("kind"), Choices: map[string][]string{}}
	if inputs := get[*entry](declared[0].entry, "inputs"); inputs != nil && !inputs.failed() {
		t.Inputs = map[string]string{}
		for _, input := range get[[]*entry](inputs, "fields") {
			id := input.text("id")
			if t.Inputs[id] = input.text("type"); input.isSet("secret") {
				t.Inputs[id] = "secret"
			}
			for _, choice := range get[[]any](input, "choices") {
				t.Choices[id] = append(t.Choices[id], choice.(string))
			}
		}
	}
	return t
}

func checkCredential(c *catalog, o *object) {
	for _, pair := range [][2]string{{organization, "user"}, {organization, "team"}, {"user", "team"}} {
		if o.isSet(pair[0]) {
			o.refuse("cannot stand beside "+pair[0]+", since a credential has one owner; remove it, and give a role in controller_roles", pair[1])
		}
	}
	t, inputs := c.typeOf(o.Ref), get[map[string]any](o.entry, "inputs")
	for _, id := range slices.Sorted(maps.Keys(inputs)) {
		switch at := o.at("inputs").key(id); {
		case inputs[id] == nil:
			delete(inputs, id)
		case t.Inputs == nil && redact.IsSecretName(id):
			at.refuseLiteral(inputs[id])
		case t.Inputs == nil:
		case t.Inputs[id] == "":
			at.errorf("%s", t.lacks(o.Ref, id))
		default:
			inputs[id] = at.checkInput(inputs[id], t.Inputs[id], t.Choices[id])
		}
	}
}

func (t *credentialType) lacks(credential content.Ref, id string) string {
	ids := slices.Sorted(maps.Keys(t.Inputs))
	remedy := suggest.Hint(id, ids)
	if remedy == "" {
		remedy = "; it has [" + strings.Join(ids, ", ") + "]"
	}
	return "is no input of " + title(*credential.Of["credential_type"]) + remedy
}

// checkInput gives a value in the type that AWX wants. No message quotes it.
func (p place) checkInput(value any, want string, choices []string) any {
	text, isScalar := asText(value)
	_, isReference := value.(content.Secret)
	switch want {
	case "secret or ASK", "secret":
		if value != "ASK" || want == "secret" {
			p.refuseLiteral(value)
		}
	case "boolean":
		truth, ok := decode.Boolean(text)
		if !ok && value != "" {
			p.errorf("must be true or false")
		}
		return truth
	case "integer":
		if _, err := strconv.Atoi(text); err != nil {
			p.errorf("must be a whole number")
			return nil
		}
		return json.Number(text)
	case "string":
		if !isScalar && !isReference {
			p.errorf("must be text, not a list or a map")
		} else if isScalar && choices != nil && !slices.Contains(choices, text) && text != "" && !flux.HasVariable(text) {
			p.errorf("must be one of %s", strings.Join(choices, ", "))
		}
		if isScalar {
			return text
		}
	case "list":
		if list, _ := value.([]any); len(list) == 0 {
			p.errorf("must be a list with at least one entry, as in [a, b]")
		}
	case "map":
		if _, ok := value.(map[string]any); !ok {
			p.errorf("must be a map; write `key: value` lines, or {} for none")
		}
	}
	return value
}

func asText(value any) (text string, ok bool) {
	switch v := value.(type) {
	case string:
		return v, true
	case json.Number:
		return v.String(), true
	case int:
		return strconv.Itoa(v), true
	case bool:
		return strconv.FormatBool(v), true
	default:
		return "", false
	}
}

func (c *catalog) checkKinds(references []*reference, kinds []string) {
	for _, r := range references {
		if kind := c.typeOf(r.Ref).Kind; kind != "" && !slices.Contains(kinds, kind) {
			r.errorf("%s is of the kind %s, and AWX takes only %s here; name another", title(r.Ref), kind, strings.Join(kinds, ", "))
		}
	}
}

// checkOnePerType is for the credentials of a template, a schedule or a node.
func (c *catalog) checkOnePerType(o *object) {
	first := map[string]*reference{}
	for _, r := range o.references("credentials") {
		if r.Of["credential_type"] == nil {
			continue
		}
		slot, what := r.Of["credential_type"].Name, "type"
		if c.typeOf(r.Ref).Kind == "vault" {
			if r.target == nil || !r.target.has("inputs") {
				continue
			}
			id := get[map[string]any](r.target.entry, "inputs")["vault_id"]
			text, isText := asText(id)
			if id != nil && !isText {
				continue
			}
			slot, what = slot+"/"+text, "vault_id"
		}
		if other := first[slot]; other == nil {
			first[slot] = r
		} else if !mayBeSame(&other.Ref, &r.Ref) {
			r.errorf("%s has the same %s as %q, and AWX takes only one of each; remove one", title(r.Ref), what, other.Name)
		}
	}
}

func checkInputSource(c *catalog, o *object) {
	if target := o.Of["target_credential"]; target != nil {
		switch t := c.typeOf(*target); {
		case t.Kind == "external":
			o.at("target_credential").errorf("%s is for a secret store, so it cannot be filled from one; give it a secretKeyRef", title(*target))
		case t.Inputs != nil && t.Inputs[o.Name] == "":
			o.at("input_field_name").errorf("%s", t.lacks(*target, o.Name))
		}
	}
}

var variableName = pattern.New(`^[a-zA-Z_]\w*$`)

func checkCredentialType(_ *catalog, o *object) {
	injectors := get[map[string]any](o.entry, "injectors")
	for _, key := range slices.Sorted(maps.Keys(injectors)) {
		if at := o.at("injectors").key(key); !slices.Contains([]string{"env", "extra_vars", "file"}, key) {
			at.errorf("unknown field; write env, extra_vars or file")
		} else {
			at.checkInput(injectors[key], "map", nil)
		}
	}
	inputs := get[*entry](o.entry, "inputs")
	if inputs == nil {
		return
	}
	var ids []string
	for _, input := range get[[]*entry](inputs, "fields") {
		id := input.text("id")
		if !variableName.MatchString(id) || id == "tower" || slices.Contains(ids, id) {
			input.at("id").errorf("must be a name of letters, digits and _ that no other input has, and not tower")
		}
		ids = append(ids, id)
		checkTypeInput(input)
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
