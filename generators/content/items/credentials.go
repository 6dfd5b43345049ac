package items

import (
	"maps"
	"slices"
	"strings"

	"github.com/awx-krm/awx-krm/generators/internal/suggest"
	"github.com/awx-krm/awx-krm/internal/content"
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
		case t.Inputs == nil:
			at.refuseLikelySecret(id, inputs[id])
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
	source, metadata := get[*reference](o.entry, "source_credential"), get[map[string]any](o.entry, "metadata")
	if source == nil || metadata == nil || c.typeOf(source.Ref).Metadata == nil {
		return
	}
	isRequired := c.typeOf(source.Ref).Metadata
	keys := slices.Sorted(maps.Keys(isRequired))
	for _, key := range slices.Sorted(maps.Keys(metadata)) {
		if !slices.Contains(keys, key) {
			o.at("metadata").key(key).errorf("must be one of %s%s", strings.Join(keys, ", "), suggest.Hint(key, keys))
		} else if metadata[key] != nil {
			metadata[key] = o.at("metadata").key(key).checkInput(metadata[key], "string", nil)
		}
	}
	for _, key := range keys {
		if isRequired[key] && isZero(metadata[key]) {
			o.at("metadata").key(key).errorf("is required for %s; add it", title(source.Ref))
		}
	}
}
