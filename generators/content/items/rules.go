package items

import (
	"slices"
	"strings"

	"github.com/awx-krm/awx-krm/generators/awx/spec"
	"github.com/awx-krm/awx-krm/internal/content"
	"github.com/awx-krm/awx-krm/internal/diag"
	"github.com/awx-krm/awx-krm/internal/flux"
	"github.com/awx-krm/awx-krm/internal/pattern"
)

// rules has what the tags cannot say about a type. A rule may also bring values into the API's form.
var rules = map[string]func(*catalog, *object){
	credentials:      checkCredential,
	credentialTypes:  checkCredentialType,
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
		if f.Tag.Get("only") == "ascender" && c.isAWX() {
			if e.isSet(f.Key) {
				e.at(f.Key).warnf(diag.UnusedField, "has no effect, since only Ascender has it; remove it")
			}
			if f.Key == "webhook_key" {
				e.at(f.Key).refuseLiteral(e.values[f.Key])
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

var username = pattern.New(`^[\pL\pN_.@+-]+$`)

func checkUser(_ *catalog, o *object) {
	if !username.MatchString(o.Name) && !flux.HasVariable(o.Name) {
		o.at("username").errorf("may have only letters, digits and the signs @ . + - _; remove the others")
	}
	if email := o.text("email"); email != "" && !strings.Contains(email, "@") && !flux.HasVariable(email) {
		o.at("email").errorf("must be an address such as ann@example.org")
	}
	o.at("password").refuseLiteral(o.values["password"])
	if !o.isSet("password") { // AWX has no empty passwords
		delete(o.values, "password")
	}
}

func checkProject(c *catalog, o *object) {
	o.at("webhook_key").refuseLiteral(o.values["webhook_key"])
	switch o.text("scm_type") {
	case "manual":
		o.values["scm_type"] = ""
	case "":
		if o.isSet("scm_url") && !o.has("scm_type") && !o.has("copy_from") {
			o.notef(diag.ContentIncomplete, "has scm_url and no scm_type, so a new project would be a manual one; add scm_type: git")
		}
	case "insights":
	default:
		if o.has("scm_url") && !o.isSet("scm_url") {
			o.at("scm_url").errorf("is required with scm_type %s; add the address", o.text("scm_type"))
		} else if !o.has("scm_url") && !o.has("copy_from") && !o.failed() {
			o.notef(diag.ContentIncomplete, "has no scm_url, so it can change %s but not create it", title(o.Ref))
		}
		if o.text("scm_type") != "git" {
			o.refuse("is only for scm_type: git; remove it", "scm_refspec", "scm_track_submodules")
		}
		delete(o.values, "local_path") // AWX chooses it, and `awx export` writes it all the same
	}
}

// checkBranch is for a template or an inventory source.
func checkBranch(o *object, projectKey string) {
	if project := o.target(projectKey); o.isSet("scm_branch") && project.isWhole() && project.isSet("scm_url") && !project.isSet("allow_override") {
		o.at("scm_branch").errorf("needs allow_override: true on %s; add that, or remove this", title(project.Ref))
	}
}
