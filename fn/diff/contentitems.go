package diff

import (
	"encoding/json"
	"maps"
	"path"
	"reflect"
	"slices"
	"strconv"

	"sigs.k8s.io/yaml"

	"github.com/awx-krm/awx-krm/fn/diff/compare"
	"github.com/awx-krm/awx-krm/internal/content"
	"github.com/awx-krm/awx-krm/internal/redact"
)

// itemComparison finds what the Job will do, given that AWX is as the old side declares.
type itemComparison struct {
	*comparison
	was, is declared
	// before has the old side's items by their key. after has the new side's, by the key that each had.
	before, after map[string]*content.Item
	// formerNames go by the new side's keys.
	formerNames map[string]string
	// used has the type and the name of each object that the new side refers to, and does not declare.
	used map[[2]string]bool
	// secrets remembers whether each file's value changes.
	secrets map[string]bool
	// hasItems goes by the names of the new side's resources.
	hasItems map[string]bool
}

func newItemComparison(c *comparison, was, is declared) *itemComparison {
	m := &itemComparison{
		comparison: c, was: was, is: is, before: map[string]*content.Item{}, after: map[string]*content.Item{},
		formerNames: map[string]string{}, used: map[[2]string]bool{}, secrets: map[string]bool{}, hasItems: map[string]bool{},
	}
	for i, item := range was.Items {
		m.before[keyOf(&item.Ref)] = &was.Items[i]
	}
	m.noteRenames()
	for i, item := range is.Items {
		m.after[m.formerKey(&item.Ref)], m.hasItems[item.Resource] = &is.Items[i], true
	}
	for _, item := range is.Items {
		for _, ref := range slices.AppendSeq(slices.Collect(maps.Values(item.Of)), maps.Values(item.Refs)) {
			m.noteUse(ref)
		}
		for _, ref := range slices.Concat(slices.Collect(maps.Values(item.Links))...) {
			m.noteUse(&ref)
		}
	}
	return m
}

func keyOf(ref *content.Ref) string {
	if ref == nil {
		return ""
	}
	return joinKey(ref, ref.Name, keyOf)
}

func joinKey(ref *content.Ref, name string, keyOfPart func(*content.Ref) string) string {
	key := ref.Type + strconv.Quote(name)
	for _, field := range slices.Sorted(maps.Keys(ref.Of)) {
		key += field + "(" + keyOfPart(ref.Of[field]) + ")"
	}
	return key
}

// noteRenames also finds those that a revert undoes: the old side renames an object, and the new one has only its former name.
func (m *itemComparison) noteRenames() {
	undone := map[string]content.Ref{}
	for _, item := range m.was.Items {
		if item.FormerName != "" {
			undone[keyOf(&item.Ref)] = content.Ref{Type: item.Type, Name: item.FormerName, Of: item.Of}
		}
	}
	for _, item := range m.is.Items {
		delete(undone, keyOf(&item.Ref))
		if item.FormerName != "" {
			m.formerNames[keyOf(&item.Ref)] = item.FormerName
			delete(undone, keyOf(&content.Ref{Type: item.Type, Name: item.FormerName, Of: item.Of}))
		}
	}
	for key, former := range undone {
		if m.formerNames[keyOf(&former)] == "" {
			m.formerNames[keyOf(&former)] = m.before[key].Name
		}
	}
}

// formerKey undoes the renames in a Ref of the new side, so that nothing changes by belonging or referring to what is renamed.
func (m *itemComparison) formerKey(ref *content.Ref) string {
	if ref == nil {
		return ""
	}
	key := joinKey(ref, ref.Name, m.formerKey)
	if len(m.formerNames) > 0 && !isPresent(m.before[key]) {
		if name := m.formerNames[keyOf(ref)]; name != "" {
			return joinKey(ref, name, m.formerKey)
		}
	}
	return key
}

func isPresent(item *content.Item) bool { return item != nil && item.State != content.Absent }

func (m *itemComparison) changes() (all []ContentChange) {
	add := func(item *content.Item, change ContentChange) {
		if change.Effect != "" {
			change.Ref, change.Resource = item.Ref, item.Resource
			all = append(all, change)
		}
	}
	for i := range m.is.Items {
		add(&m.is.Items[i], m.ofDeclared(&m.is.Items[i]))
	}
	for i := range m.was.Items {
		if item := &m.was.Items[i]; isPresent(item) && m.after[keyOf(&item.Ref)] == nil {
			add(item, m.ofRemoved(item))
		}
	}
	return all
}

func (m *itemComparison) ofDeclared(item *content.Item) (change ContentChange) {
	old := m.before[m.formerKey(&item.Ref)]
	switch {
	case item.State == content.Absent && (old == nil || isPresent(old)):
		return ContentChange{Effect: Delete, why: "by `state: absent`"}
	case item.State == content.Absent:
		return change
	case !isPresent(old) && item.FormerName != "":
		return ContentChange{Effect: Rename, FormerName: item.FormerName}
	case !isPresent(old):
		return ContentChange{Effect: Create}
	case item.State == content.Exists:
		return change
	case old.State == content.Exists:
		old = &content.Item{Ref: old.Ref} // its fields were not kept up
	}
	change.Fields, change.Unset = m.differences(old, item)
	if old.Name != item.Name {
		change.Effect, change.FormerName = Rename, old.Name
	} else if change.Fields != nil || change.Unset != nil {
		change.Effect = Update
	}
	return change
}

// ofRemoved is for an item that only the old side has. It follows scripts/awx_krm/content_prune.py.
func (m *itemComparison) ofRemoved(item *content.Item) ContentChange {
	resource, hasResource := m.is.Resources[item.Resource]
	workflow := m.after[keyOf(item.Of["workflow_job_template"])]
	switch owner := m.deletedOwner(item); {
	case owner != nil:
		return ContentChange{Effect: Delete, why: "along with the " + noun(owner.Type, 1)}
	case isPresent(workflow) && workflow.State != content.Exists && workflow.Links["workflow_nodes"] != nil:
		return ContentChange{Effect: Delete, why: "as the workflow no longer lists it"}
	case !hasResource:
		return ContentChange{Effect: Stay, why: "since removing an AWXContent deletes nothing"}
	case !resource.Prune:
		return ContentChange{Effect: Stay, why: "since `prune` is off"}
	case item.Type == "settings" || item.Type == "labels":
		return ContentChange{Effect: Stay, why: "since none is ever pruned"}
	case m.used[[2]string{item.Type, item.Name}]:
		return ContentChange{Effect: Stay, why: "since the input still refers to it", isPutOff: true}
	case !m.hasItems[item.Resource]:
		return ContentChange{Effect: Stay, why: "since an empty AWXContent prunes nothing", isPutOff: true}
	default:
		return ContentChange{Effect: Delete, why: "by `prune`"}
	}
}

// deletedOwner returns what an item of the old side is deleted with, or nil. The Job lets an organization take only its labels.
func (m *itemComparison) deletedOwner(item *content.Item) *content.Ref {
	for _, field := range slices.Sorted(maps.Keys(item.Of)) {
		if field == "credential_type" || field == "organization" && item.Type != "labels" {
			continue
		}
		key := keyOf(item.Of[field])
		if now, old := m.after[key], m.before[key]; now != nil && !isPresent(now) || now == nil && isPresent(old) && m.ofRemoved(old).Effect == Delete {
			return item.Of[field]
		}
	}
	return nil
}

// noteUse records a Ref of the new side, and the Refs within it, unless they are declared.
func (m *itemComparison) noteUse(ref *content.Ref) {
	if ref != nil && m.after[m.formerKey(ref)] == nil {
		m.used[[2]string{ref.Type, ref.Name}] = true
		for _, part := range ref.Of {
			m.noteUse(part)
		}
	}
}

// differences names the fields that get another value, and those that the new item leaves alone.
func (m *itemComparison) differences(old, new *content.Item) (fields, unset []string) {
	was, is := valuesOf(old, keyOf), valuesOf(new, m.formerKey)
	for _, field := range compare.Keys(was, is) {
		before, wasSet := was[field]
		after, isSet := is[field]
		inner, innerBefore := compare.Get[map[string]any](after), compare.Get[map[string]any](before)
		switch {
		case !isSet:
			unset = append(unset, field)
		case wasSet && !m.differs(before, after):
		case inner == nil || innerBefore == nil || inner[content.SecretMarker] != nil || innerBefore[content.SecretMarker] != nil:
			fields = append(fields, field)
		default:
			for _, key := range compare.Keys(innerBefore, inner) {
				_, had := innerBefore[key]
				if _, has := inner[key]; !has && keepsOtherKeys(new.Type, field) {
					unset = append(unset, field+"."+redact.Key(key))
				} else if had != has || m.differs(innerBefore[key], inner[key]) {
					fields = append(fields, field+"."+redact.Key(key))
				}
			}
		}
	}
	return fields, unset
}

// keepsOtherKeys follows scripts/awx_krm/content_compare.py. Any other map is written as a whole.
func keepsOtherKeys(typ, field string) bool {
	return typ == "credentials" && field == "inputs" || typ == "notification_templates" && isOneOf(field, "notification_configuration|messages")
}

// valuesOf gives an item's fields, references and lists in the form in which the Job compares them.
func valuesOf(item *content.Item, key func(*content.Ref) string) map[string]any {
	values := map[string]any{}
	for field, value := range item.Fields {
		var parsed map[string]any
		if text, isText := value.(string); isText && isOneOf(field, "variables|*_vars") && yaml.Unmarshal([]byte(text), &parsed) == nil {
			value = parsed
		}
		values[field] = value
	}
	for field, ref := range item.Refs {
		values[field] = key(ref)
	}
	for field, refs := range item.Links {
		keys := make([]string, len(refs))
		for i := range refs {
			keys[i] = key(&refs[i])
		}
		if !isOneOf(field, "instance_groups|galaxy_credentials|input_inventories") {
			slices.Sort(keys)
		}
		values[field] = keys
	}
	return values
}

func (m *itemComparison) differs(before, after any) bool {
	if reflect.DeepEqual(before, after) {
		return m.changesSecret(after)
	}
	// A number may have been read as YAML on one side, and as JSON on the other.
	was, _ := json.Marshal(before) // both were decoded
	is, _ := json.Marshal(after)
	return string(was) != string(is) || m.changesSecret(after)
}

// changesSecret says whether a value refers to the key of a Secret that the two sides set differently.
func (m *itemComparison) changesSecret(value any) bool {
	fields := compare.Get[map[string]any](value)
	if parts := compare.Get[[]any](fields[content.SecretMarker]); parts != nil && m.was.job != nil && m.is.job != nil {
		return slices.ContainsFunc(parts, func(part any) bool {
			name := compare.Get[string](part, "name")
			return name != "" && m.changesFile(path.Join(contentSecrets, name, compare.Get[string](part, "key")))
		})
	}
	return slices.ContainsFunc(slices.AppendSeq(slices.Clip(compare.Get[[]any](value)), maps.Values(fields)), m.changesSecret)
}

const contentSecrets = "/etc/awx-krm/content-secrets"

func (m *itemComparison) changesFile(file string) bool {
	changes, isKnown := m.secrets[file]
	if !isKnown {
		change, _ := m.judge(m.was.pod.file(file), m.is.pod.file(file))
		changes = change > unseen && change != pruned
		m.secrets[file] = changes
	}
	return changes
}
