package diff

import (
	"cmp"
	"slices"

	"github.com/awx-krm/awx-krm/internal/gitops"
	"github.com/awx-krm/awx-krm/internal/instance"
	"github.com/awx-krm/awx-krm/internal/object"
)

// Risks are found from the model of an instance: what decides where its data is, which key opens it, and which backups exist.
// A change to any of that is a risk, unless harmless.go has it.

const keepAdvice = "Keep it in the input. Or first annotate it with `" + gitops.ArgoSyncOptions + ": Prune=false` and `" + gitops.FluxPrune + ": disabled`, in a commit of its own."

// risk is a DataRisk with its cause and its remedy.
func risk(detail, cause, remedy string) Change {
	found := attention(detail, cause, remedy)
	found.Effect = DataRisk
	return found
}

// cannotTell is for a doubt. It leaves the exit code at 0, and keeps the verdict from saying that no data is at risk.
func cannotTell(whether, why, cause, remedy string) Change {
	found := attention("diff cannot tell whether "+whether+", since "+why, cause, remedy)
	found.isDoubt = true
	return found
}

// unknownRisk is for changes of which nothing is known, but that they are to an object on which data depends.
func unknownRisk(leaves []leaf) Change {
	if len(leaves) == 0 {
		return Change{}
	}
	found := risk("data or its backups depend on it, and a change in "+codeList(pathsOf(leaves))+" is not known to be harmless", "",
		"Find out what that change does, and take a backup first.")
	found.Because = pathsOf(leaves)
	return found
}

// firstFound skips the empty Change of a rule that finds nothing.
func firstFound(findings ...Change) Change {
	if i := slices.IndexFunc(findings, func(found Change) bool { return found.Effect != "" }); i >= 0 {
		return findings[i]
	}
	return Change{}
}

// addRisk records what a rule has found, if anything, under the instance or else the object's own.
func (c *comparison) addRisk(in *instance.Instance, o *object.Object, found Change) {
	if in != nil {
		found.instance = in.Name
	}
	if found.Effect != "" {
		c.add(o, found)
	}
}

// named stands for a Secret or a claim that neither side need hold.
func named(kind, namespace, name string) *object.Object {
	return &object.Object{Ref: object.Ref{Kind: kind, Namespace: namespace, Name: name}}
}

// addRemovalRisk is for an instance that the new side lacks.
func (c *comparison) addRemovalRisk(was *instance.Instance) {
	const notFound = "does not find its volumes and generated Secrets"
	found := risk("the instance is removed, and nothing uses its database and its secret key any more", "",
		"Take a backup first. The PVCs and the generated Secrets stay until you delete them or the namespace.")
	switch {
	case slices.ContainsFunc(c.new.instances, func(is *instance.Instance) bool {
		return is.Name == was.Name && (is.Namespace == "" || was.Namespace == "")
	}):
		found = risk("only one side names its namespace, and in another one the instance "+notFound, "",
			"Make sure that it is applied to the same namespace, and name that with `--namespace`.")
	case slices.ContainsFunc(c.new.instances, func(is *instance.Instance) bool { return c.old.instance(is.Namespace, is.Name) == nil }):
		found = risk("the instance is removed or renamed, and one with another name or namespace "+notFound, "",
			"Keep the name and the namespace. Or take a backup first, and give the new instance an AWXRestore of it.")
	}
	c.add(cmp.Or(was.Database(), taskOf(was)).Object, found)
}

// addInstanceRisks applies the rules about two versions of an instance.
func (c *comparison) addInstanceRisks(was, is *instance.Instance) {
	apps := c.apps(was, is)
	if !c.addKeyRotation(was, is, apps) {
		c.addRisk(is, named(object.Secret, was.Namespace, was.SecretKeySecret()), c.keyRisk(was, apps))
	}
	reported := map[*instance.Workload]Effect{}
	for _, a := range apps {
		if found := c.overrideRisk(was, is, a); reported[a.workload] != found.Effect && reported[a.workload] != DataRisk && found.Effect != "" {
			reported[a.workload] = found.Effect
			c.addRisk(is, a.workload.Object, found)
		}
	}
	if len(apps) == 0 && len(c.pairs) > 0 {
		c.addRisk(is, is.App.Object, cannotTell("AWX keeps its key and its database", "the two sides have no container of AWX in common", "pod", "Keep the containers' names."))
	}

	replacesDatabase := false
	for _, job := range is.All(instance.Restore) {
		found := restoreRisk(was, job)
		c.addRisk(is, job.Object, found)
		replacesDatabase = replacesDatabase || found.Effect != "" && !restoreConfig(job).SkipData
	}
	// A restore brings a database of its own, so one that is left behind or too new is no further risk.
	if replacesDatabase {
		return
	}
	c.addRisk(is, taskOf(is).Object, imageRisk(awxImage(was), awxImage(is)))
	c.addRisk(is, cmp.Or(was.Database(), taskOf(is)).Object, firstFound(managedDatabaseRisk(was, is), endedMoveRisk(was, is)))
	for _, server := range was.All(instance.Database) {
		if now := c.new.byID[server.ID()]; now != nil {
			c.addRisk(is, now, c.serverRisk(server.Object, now))
		}
	}
	c.addRisk(is, named(object.Secret, was.Namespace, was.DatabaseSecret()), c.connectionRisk(was, is, apps))
	if len(apps) > 0 {
		c.addServiceRisks(was, is, apps[0])
	}
}

// addSideRisks applies the rules that need neither an instance nor a change to the object that is at risk.
func (c *comparison) addSideRisks() {
	for _, in := range c.new.undescribed {
		if len(c.pairs) > 0 {
			c.addRisk(nil, in.App.Object, cannotTell("this AWX keeps its data", "the side lacks the ConfigMap that describes it", "", "Compare all that awx-krm renders."))
		}
	}
	if !c.old.isDump || c.new.isDump {
		return
	}
	for _, o := range c.old.objects {
		if holdsData(o) && c.mayBePruned(o) {
			c.addRisk(nil, o, cannotTell("it is pruned, with the data in it", "the tool that applies AWX has applied it too, and the new side lacks it", "", keepAdvice))
		}
	}
}

// restoreRisk finds nothing in a restore that the old side had with the same options, since a restore runs once for its name.
func restoreRisk(was *instance.Instance, job *instance.Workload) Change {
	new := restoreConfig(job)
	unchanged := slices.ContainsFunc(was.All(instance.Restore), func(job *instance.Workload) bool {
		old := restoreConfig(job)
		return old.Step == new.Step && old.Force && old.SkipData == new.SkipData && old.BackupName == new.BackupName && old.BackupDir == new.BackupDir
	})
	if !new.Force || unchanged || slices.Contains(was.CompletedSteps(), new.Step) {
		return Change{}
	}
	detail := "the restore replaces AWX's data with the backup's, and all that is newer is lost"
	if new.SkipData {
		detail = "the restore replaces the generated Secrets with the backup's, the secret key among them"
	}
	return risk(detail, "spec.force_drop_db", "If you may want today's data again, take a backup first, in a commit of its own.")
}
