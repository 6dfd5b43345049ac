package diff

import (
	"github.com/awx-krm/awx-krm/internal/instance"
	"github.com/awx-krm/awx-krm/internal/object"
)

// What a new password of the admin or of the database's user leads to.

func (c *comparison) addPasswordChanges(was, is *instance.Instance) {
	add := func(old, new setting, describe func(judgement) Change) {
		if old.name == "" || new.name == "" {
			return
		}
		j := c.compareSettings(old, new)
		if found := describe(j); found.Effect != "" {
			found.instance, found.Because = is.Name, []string{j.cause()}
			c.add(named(object.Secret, is.Namespace, new.name), found)
		}
	}
	add(adminPassword(was), adminPassword(is), func(j judgement) Change { return c.adminPasswordChange(is, j) })
	// A move or another server brings a login of its own.
	if len(newSteps(was, is)) == 0 && was.Description.Database.Managed == is.Description.Database.Managed {
		add(databasePassword(was), databasePassword(is), func(j judgement) Change { return databasePasswordChange(is, j) })
	}
}

func adminPassword(in *instance.Instance) setting {
	if job := in.First(instance.Migration); job != nil && job.Volume(instance.AdminVolume).Secret != nil {
		return setting{kind: object.Secret, namespace: in.Namespace, name: job.Volume(instance.AdminVolume).Secret.SecretName, key: "password"}
	}
	return setting{}
}

func databasePassword(in *instance.Instance) setting {
	return setting{kind: object.Secret, namespace: in.Namespace, name: in.DatabaseSecret(), key: in.Description.Database.Keys.Password}
}

// ifItChanges begins a sentence, with as much certainty as there is.
func (j judgement) ifItChanges(what string) string {
	if j.change == differs {
		return what + " changes: "
	}
	return what + " may change; if so, "
}

func (c *comparison) adminPasswordChange(is *instance.Instance, j judgement) Change {
	const what = "the admin's password"
	switch {
	case j.change <= unseen:
		return Change{}
	case j.change == pruned:
		return attention("it is pruned, and the admin gets the password of the Secret that takes its place", "", "To choose that password, keep the Secret and change its value.")
	case c.find(Run, is.First(instance.Migration).Object) == nil:
		return attention(j.ifItChanges(what)+"AWX takes it only when the migration Job next runs", "", "Once the Secret has it, change a value in `job_annotations`.")
	default:
		return attention(j.ifItChanges(what)+"the migration Job sets it, which ends the admin's sessions", "", "The admin's tokens stay valid. If the old password has leaked, delete them in AWX.")
	}
}

func databasePasswordChange(is *instance.Instance, j judgement) Change {
	const what = "the database's password"
	switch {
	case j.change <= unseen, j.change == pruned:
		return Change{}
	case j.was.key != j.is.key:
		return attention(j.ifItChanges(what)+"the running pods do not read its new key, so their requests and jobs fail once the server has it", "",
			"Change the key in one commit, and the password in another.")
	case j.was != j.is:
		return attention(j.ifItChanges(what)+"the running web pods do not see "+j.place()+", so requests fail until new ones are ready; running jobs go on", "",
			"To avoid that, keep the Secret's name. In a `secretGenerator`, set `disableNameSuffixHash`.")
	case is.Description.Database.Managed:
		return attention(j.ifItChanges(what)+"the server takes it within about three minutes, and AWX goes on serving", "", "Give it to any other client of this database.")
	default:
		return attention(j.ifItChanges(what)+"AWX uses the old one for as long as the server accepts that", "", "Set it on the server, best two minutes after the Secret has changed.")
	}
}
