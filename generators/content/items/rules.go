package items

import (
	"slices"
	"strings"

	"github.com/awx-krm/awx-krm/generators/awx/spec"
	"github.com/awx-krm/awx-krm/internal/content"
	"github.com/awx-krm/awx-krm/internal/diag"
)

// rules has what the tags cannot say about a type. A rule may also bring values into the API's form.
var rules = map[string]func(*catalog, *object){
	credentials:      checkCredential,
	credentialTypes:  checkCredentialType,
	environments:     checkEnvironment,
	groups:           checkGroup,
	hosts:            checkHost,
	inputSources:     checkInputSource,
	instanceGroups:   checkInstanceGroup,
	instances:        checkInstance,
	inventories:      checkInventory,
	inventorySources: checkInventorySource,
	nodes:            checkNode,
	notifications:    checkNotification,
	projects:         checkProject,
	schedules:        checkSchedule,
	settings:         checkSetting,
	templates:        checkTemplate,
	users:            checkUser,
	workflows:        checkWorkflow,
}

func (c *catalog) check() {
	var allGroups []*object
	for _, o := range c.objects {
		c.checkOwner(o)
		if o.State == content.Absent {
			continue
		}
		c.checkTags(o.entry)
		if rule := rules[o.Type]; rule != nil {
			rule(c, o)
		}
		if missing := o.missing(); missing != nil && !o.has("copy_from") && !o.failed() {
			o.notef(diag.ContentIncomplete, "has no %s, so it can change %s but not create it", strings.Join(missing, " or "), title(o.Ref))
		}
		if o.Type == groups {
			allGroups = append(allGroups, o)
		}
	}
	reportCycle(allGroups, "children")
}

// checkOwner refuses an object that AWX or another resource looks after.
func (c *catalog) checkOwner(o *object) {
	isHopNode := func(other *object) bool { return other.doc == nil }
	switch {
	case o.Type == credentialTypes && c.builtInType(o.Name) != nil && o.State != content.Exists:
		o.errorf("%s is built in, and cannot be changed; choose another name", title(o.Ref))
	case o.Type == instances && slices.ContainsFunc(c.otherNames[keyOf(o.Ref)], isHopNode):
		o.errorf("%s belongs to an AWXMeshIngress; remove this entry, and name it only in peers", title(o.Ref))
	case o.Type == instanceGroups && slices.ContainsFunc(c.awx.ContainerGroups, func(g spec.ContainerGroup) bool { return slices.Contains(o.names(), g.Name) }):
		o.errorf("%s is in the container_groups of %s too; keep one", title(o.Ref), c.awx.Name)
	case o.Type == instanceGroups && (o.State == content.Absent && isOwnGroup(o.Name) || isOwnGroup(o.FormerName)):
		o.errorf("AWX needs the groups default and controlplane, which cannot be renamed or deleted; remove this entry")
	}
}

func (c *catalog) checkTags(e *entry) {
	for _, f := range e.fields {
		if !e.has(f.Key) {
			continue
		}
		if inner := get[*entry](e, f.Key); inner != nil {
			c.checkTags(inner)
		}
		if f.Tag.Get("secret") == "true" {
			e.at(f.Key).refuseLiteral(e.values[f.Key])
		}
		if f.Tag.Get("only") == "ascender" && c.isAWX() {
			if e.isSet(f.Key) {
				e.at(f.Key).warnf(diag.UnusedField, "has no effect, since only Ascender has it; remove it")
			}
			delete(e.values, f.Key)
		}
		if kinds := f.Tag.Get("kind"); kinds != "" {
			c.checkKinds(e.references(f.Key), strings.Split(kinds, ","))
		}
	}
}

// refuse reports each of the fields that is set.
func (e *entry) refuse(reason string, keys ...string) {
	for _, key := range keys {
		if e.isSet(key) {
			e.at(key).errorf("%s", reason)
		}
	}
}

// ignore drops fields that AWX would.
func (e *entry) ignore(reason string, keys ...string) {
	for _, key := range keys {
		if e.isSet(key) {
			e.at(key).warnf(diag.UnusedField, "has no effect, %s", reason)
		}
		delete(e.values, key)
	}
}
