package diff

import (
	"slices"
	"strconv"

	"github.com/awx-krm/awx-krm/generators/awx/spec"
	"github.com/awx-krm/awx-krm/internal/instance"
	"github.com/awx-krm/awx-krm/internal/object"
	"github.com/awx-krm/awx-krm/internal/protect"
)

// The risks to the secret key and to the database's address, as each container that runs AWX reads them.

// Where AWX's containers have their key, their settings and the database Secret.
const (
	keyFile         = "/etc/tower/SECRET_KEY"
	settingsFile    = "/etc/tower/settings.py"
	settingsFolder  = "/etc/tower/conf.d"
	credentialsFile = settingsFolder + "/credentials.py"
	databaseFolder  = "/etc/awx-krm/database/"
)

// app is the two versions of a container that runs AWX.
type app struct {
	workload *instance.Workload
	old, new reader
}

func (c *comparison) apps(was, is *instance.Instance) (all []app) {
	for _, role := range []instance.Role{instance.Task, instance.Web, instance.Migration} {
		old, new := was.First(role), is.First(role)
		if old == nil || new == nil {
			continue
		}
		for _, container := range object.Containers(&new.Template.Spec) {
			for _, before := range object.Containers(&old.Template.Spec) {
				a := app{new, reader{c.old, was.Namespace, &old.Template.Spec, before}, reader{c.new, is.Namespace, &new.Template.Spec, container}}
				if before.Name == container.Name && a.old.file(settingsFile).name != "" {
					all = append(all, a)
				}
			}
		}
	}
	return all
}

// compareIn gives the worst change to a setting in any of the containers.
func (c *comparison) compareIn(apps []app, old, new func(reader) setting) (found judgement) {
	seen := map[[2]setting]bool{}
	for i, a := range apps {
		if both := [2]setting{old(a.old), new(a.new)}; !seen[both] {
			seen[both] = true
			if j := c.compareSettings(both[0], both[1]); i == 0 || j.change > found.change {
				found = j
			}
		}
	}
	return found
}

const keyLoss = ", and under another key AWX cannot read its stored credentials"

func (c *comparison) keyRisk(was *instance.Instance, apps []app) Change {
	j := c.compareIn(apps, secretKeyOf, secretKeyOf)
	// Git takes over a key that the secrets Job made. That shows even against a dump.
	if j.change == unseen && was.Secrets.Secrets[instance.SecretKey] != "" && !c.new.isDump && len(c.new.valueOf(j.is).sources) > 0 {
		j.change = rewritten
	}
	const orRotate = " Or, to rotate the key, name a Secret with the old one in `previous_secret_key_secret`."
	const makeSure = "Make sure that the Secret will hold the key that is in the cluster now." + orRotate
	switch cause := j.cause(); j.change {
	case differs:
		return risk("the secret key changes"+keyLoss, cause, "Put the old key back."+orRotate)
	case pruned:
		return risk("the secret key is pruned"+keyLoss, cause, keepAdvice)
	case moved:
		return risk("the secret key comes from "+j.place()+" instead"+keyLoss, cause, makeSure)
	case rewritten:
		return risk("the secret key may be overwritten, since "+j.why+keyLoss, cause, makeSure)
	case unseen:
		return cannotTell("the secret key stays the same", j.why, cause, compareBetter)
	default:
		return c.protectionRisk(j.is)
	}
}

const compareBetter = "Make sure of it yourself. A dump that has the Secrets, or the last commit, may show more."

func (j judgement) cause() string {
	if j.is.name == "" {
		return "pod"
	}
	return j.is.kind + " " + j.is.name
}

func (j judgement) place() string {
	switch {
	case j.is.name == "":
		return "another place"
	case j.is.name == j.was.name && j.is.kind == j.was.kind:
		return "the Secret's key " + code(j.is.key)
	default:
		return j.is.kind + " " + code(j.is.name)
	}
}

// protectionRisk is for a value whose Secret, or what makes that, may be deleted from now on.
func (c *comparison) protectionRisk(at setting) Change {
	for _, content := range c.new.valueOf(at).sources {
		if p, changes := c.changed(content.Source.ID()); changes && !holdsData(p.new) {
			// One that is replaced by force comes back with its value.
			threats := slices.DeleteFunc(protect.Opened(p.old, p.new), func(t protect.Threat) bool { return t.Way == protect.Replaced })
			if len(threats) > 0 {
				return threatRisk(describe(p.new), threats)
			}
		}
	}
	return Change{}
}

// connectionPart is one of the values with which an instance finds its tables. The user counts, since it may have a schema of its own.
type connectionPart struct {
	name string
	// setting is its name in Django's DATABASES.
	setting              string
	key, fixed, fallback string
}

func connection(in *instance.Instance) []connectionPart {
	db, port := in.Description.Database, ""
	if db.Address.Port != 0 {
		port = strconv.Itoa(int(db.Address.Port))
	}
	return []connectionPart{
		{"host", "HOST", db.Keys.Host, db.Address.Host, ""},
		{"port", "PORT", db.Keys.Port, port, strconv.Itoa(spec.PostgresPort)},
		{"name", "NAME", db.Keys.Database, db.Address.Database, ""},
		{"user", "USER", db.Keys.Username, "", ""},
	}
}

func (p connectionPart) in(r reader) setting {
	if p.fixed != "" {
		return setting{fixed: p.fixed}
	}
	at := r.file(databaseFolder + p.key)
	at.fallback = p.fallback
	return at
}

// connectionRisk leaves the server of a managed database to managedDatabaseRisk.
func (c *comparison) connectionRisk(was, is *instance.Instance, apps []app) Change {
	cause := object.Secret + " " + is.DatabaseSecret()
	remedy := sameDatabase + " To fill an empty one, name the old one's Secret in `old_postgres_configuration_secret`."
	old, new := connection(was), connection(is)
	switch wasManaged, isManaged := was.Description.Database.Managed, is.Description.Database.Managed; {
	case len(apps) == 0, wasManaged && !isManaged:
		return Change{}
	case slices.Contains(newSteps(was, is), instance.CopyStep):
		return c.copyRisk(was, is, apps[0].old)
	case !wasManaged && isManaged:
		return risk("AWX leaves its external database for a managed one, and no data is copied", cause, remedy)
	case isManaged:
		old, new, remedy = old[2:], new[2:], "Make sure that the Secret names the database and the user that the server has now."
		// Git takes over the Secret that the secrets Job made, as it does for a new password.
		for i, generated := range []string{was.Secrets.Database.Database, was.Secrets.Database.Username} {
			isGenerated := was.Secrets.Secrets[instance.DatabaseSecret] != "" && len(c.old.valueOf(old[i].in(apps[0].old)).sources) == 0
			if isGenerated && !c.old.isDump && c.new.valueOf(new[i].in(apps[0].new)).known {
				old[i].fixed = generated
			}
		}
	}
	var found judgement
	var part string
	for i := range old {
		j := c.compareIn(apps, old[i].in, new[i].in)
		if j.change > found.change {
			found, part = j, "the database's "+old[i].name
		}
	}
	switch found.change {
	case differs:
		return risk(part+" changes, and no data is copied", cause, remedy)
	case pruned:
		return risk("it is pruned, and AWX reaches its database with it", cause, keepAdvice)
	case moved:
		return risk(part+" comes from another place, and the input does not show that it is the same", cause, remedy)
	case rewritten:
		return risk(part+" may be overwritten, since "+found.why, cause, remedy)
	case unseen:
		return cannotTell(part+" stays the same", found.why, cause, compareBetter)
	default:
		return c.protectionRisk(new[len(new)-1].in(apps[0].new))
	}
}

// copyRisk finds a copy that does not read the external database which AWX leaves.
func (c *comparison) copyRisk(was, is *instance.Instance, old reader) Change {
	job := is.First(instance.PostgresCopy)
	if job == nil || was.Description.Database.Managed {
		return Change{}
	}
	source := job.Volume(instance.OldDatabaseVolume).Secret
	if source == nil {
		return Change{}
	}
	var found judgement
	for _, part := range connection(was)[:3] {
		key := part.name
		if key == "name" {
			key = "database"
		}
		found = worst(found, c.compareSettings(part.in(old), setting{kind: object.Secret, namespace: is.Namespace, name: source.SecretName, key: key, fallback: part.fallback}))
	}
	const cause, remedy = "spec.old_postgres_configuration_secret", "Make sure that `old_postgres_configuration_secret` has the address of the database that AWX uses now."
	switch found.change {
	case same:
		return Change{}
	case differs:
		return risk("the copy reads another database than the one that AWX leaves", cause, remedy)
	case pruned:
		return risk("it is pruned, and the copy reaches the old database with it", cause, keepAdvice)
	default:
		return cannotTell("the copy reads the database that AWX leaves", "the input does not show both addresses", cause, remedy)
	}
}
