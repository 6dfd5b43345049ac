// Package diff says what going from one set of objects to another will do. It is pure.
//
// The effects come from the objects alone, so that a rendered folder or a dump gives the same
// ones as the resources do. Only their causes need the resources.
package diff

import (
	"cmp"
	"slices"
	"unicode"

	"github.com/awx-krm/awx-krm/internal/instance"
	"github.com/awx-krm/awx-krm/internal/object"
)

// Effect is what a change does to an object.
type Effect string

// The effects.
const (
	DataRisk Effect = "data-risk"
	Refused  Effect = "refused"
	Downtime Effect = "downtime"
	// Attention is a consequence for AWX that is neither a risk to data nor a restart. It does not change the exit code.
	Attention Effect = "attention"
	Restart   Effect = "restart"
	Run       Effect = "run"
	Delete    Effect = "delete"
	Create    Effect = "create"
	Update    Effect = "update"
)

var worstFirst = []Effect{DataRisk, Refused, Downtime, Attention, Restart, Run, Delete, Create, Update}

// Change is one effect on one object. Its texts hold no Secret's value.
type Change struct {
	Effect                Effect
	Kind, Namespace, Name string
	// Because names the user's fields, Secrets and files or, where a side has no resources, those of the object.
	Because []string

	// detail and steps have names and commands between backticks, and no other text of the user's.
	detail string
	steps  []string
	// instance is the name of the AWX that the object belongs to, or "".
	instance string
	// isDoubt says that diff cannot tell whether data is at risk.
	isDoubt bool
}

// attention is an Attention with its cause, which may be "", and what to do.
func attention(detail, cause, step string) Change {
	found := Change{Effect: Attention, detail: detail, steps: []string{step}}
	if cause != "" {
		found.Because = []string{cause}
	}
	return found
}

// Blocks says whether the change would be refused, or puts data at risk.
func (c Change) Blocks() bool {
	return c.Effect == Refused || c.Effect == DataRisk
}

// Report is the outcome of a comparison.
type Report struct {
	// Changes has those of an instance together, and the worst first.
	Changes []Change
	// Content has the changes inside AWX, by instance, and the worst first.
	Content []ContentChange
	pairs   []pair
	// isPartial says that the old side does not render as it is.
	isPartial bool
}

// Blocks says whether any of the changes does.
func (r Report) Blocks() bool {
	return slices.ContainsFunc(r.Changes, Change.Blocks)
}

// Compare says what applying the new side over the old one will do, if what it lacks is pruned.
func Compare(old, new *Side) Report {
	report := predict(old, new)
	findCauses(report.Changes, old, new)
	sortChanges(report.Changes)
	return report
}

// comparison holds what is known while a Report is worked out.
type comparison struct {
	old, new *Side
	// pairs has the objects that differ, sorted by their ID.
	pairs   []pair
	changes []Change
	content []ContentChange
	// positions finds an effect among the changes.
	positions map[outcome]int
	// isTrial says that only the effects are wanted, and not their causes.
	isTrial bool
	// skipsRisks is for the trials of a change that is known to have none.
	skipsRisks bool
}

func predict(old, new *Side) Report {
	return (&comparison{old: old, new: new, pairs: inNormalForm(pairUp(old, new), old, new)}).predict()
}

func (c *comparison) predict() Report {
	c.positions = map[outcome]int{}
	for _, p := range c.pairs {
		c.addEffects(p)
		c.addLostPart(p)
	}
	for _, was := range c.old.instances {
		if is := c.new.instance(was.Namespace, was.Name); is != nil {
			c.addConsequences(was, is)
		}
	}
	oldBackups, newBackups := backupJobsOf(c.old), backupJobsOf(c.new)
	c.addLastSchedules(oldBackups, newBackups)
	if !c.skipsRisks {
		c.addRisks(oldBackups, newBackups)
	}
	// Last, since these move the changes.
	c.foldBackupConfigMaps(slices.Concat(oldBackups, newBackups))
	c.foldContentConfigMaps()
	return Report{Changes: c.changes, Content: c.content, pairs: c.pairs}
}

// addConsequences says what the change means for an AWX that both sides have.
func (c *comparison) addConsequences(was, is *instance.Instance) {
	if len(runningApps(was)) > 0 {
		c.addStepDowntime(was, is)
		c.addRolloutDowntime(is)
	}
	c.addUpgrade(was, is)
	c.addPasswordChanges(was, is)
	c.addMeshKeyChanges(was, is)
	c.addHopNodeChanges(was, is)
	c.addContainerGroupChanges(was, is)
	c.addVolumeNeeded(is)
	c.addVolumeSizeChanges(was, is)
}

func (c *comparison) addRisks(oldBackups, newBackups []backupJob) {
	for _, p := range c.pairs {
		c.addStorageRisks(p)
	}
	for _, was := range c.old.instances {
		if is := c.new.instance(was.Namespace, was.Name); is == nil {
			c.addRemovalRisk(was)
		} else {
			c.addInstanceRisks(was, is)
		}
	}
	for _, is := range c.new.instances {
		c.addContent(c.old.instance(is.Namespace, is.Name), is)
	}
	c.addBackupRisks(oldBackups, newBackups)
	c.addSideRisks()
}

// changed returns the pair of an object that both sides have, if it changes.
func (c *comparison) changed(id object.ID) (pair, bool) {
	i, found := slices.BinarySearchFunc(c.pairs, id, func(p pair, id object.ID) int { return p.latest().ID().Compare(id) })
	if !found || c.pairs[i].old == nil || c.pairs[i].new == nil {
		return pair{}, false
	}
	return c.pairs[i], true
}

// instanceName is "" for an object that belongs to no instance on either side.
func (c *comparison) instanceName(o *object.Object) string {
	if in := cmp.Or(c.new.ownerOf(o), c.old.ownerOf(o)); in != nil {
		return in.Name
	}
	return ""
}

// add records an effect. Each object has each effect once, so a second finding joins the first.
func (c *comparison) add(o *object.Object, found Change) {
	found.Kind, found.Namespace, found.Name = o.Kind, o.Namespace, o.Name
	found.instance = cmp.Or(found.instance, c.instanceName(o))
	first := c.find(found.Effect, o)
	if first == nil {
		c.positions[outcome{found.Effect, o.Kind, o.Namespace, o.Name}] = len(c.changes)
		c.changes = append(c.changes, found)
	} else if first.detail != found.detail {
		first.detail += "; " + found.detail
		first.isDoubt = first.isDoubt || found.isDoubt
		first.steps = appendNew(first.steps, found.steps...)
		first.Because = appendNew(first.Because, found.Because...)
	}
}

func (c *comparison) find(effect Effect, o *object.Object) *Change {
	if i, found := c.positions[outcome{effect, o.Kind, o.Namespace, o.Name}]; found {
		return &c.changes[i]
	}
	return nil
}

func (c *comparison) dropChanges(dropped map[outcome]bool) {
	c.changes = slices.DeleteFunc(c.changes, func(found Change) bool {
		return dropped[outcome{found.Effect, found.Kind, found.Namespace, found.Name}]
	})
}

func appendNew(list []string, more ...string) []string {
	for _, text := range more {
		if !slices.Contains(list, text) {
			list = append(list, text)
		}
	}
	return list
}

func sortChanges(changes []Change) {
	rank := func(c Change) int { return slices.Index(worstFirst, c.Effect) }
	worst := map[reference]int{}
	for _, c := range changes {
		if known, ok := worst[c.owner()]; !ok || rank(c) < known {
			worst[c.owner()] = rank(c)
		}
	}
	slices.SortStableFunc(changes, func(a, b Change) int {
		return cmp.Or(worst[a.owner()]-worst[b.owner()], a.owner().compare(b.owner()),
			rank(a)-rank(b), cmp.Compare(a.Kind, b.Kind), cmp.Compare(a.Namespace, b.Namespace), cmp.Compare(a.Name, b.Name))
	})
}

// owner is the instance that a change is listed under. That of other objects sorts last.
func (c Change) owner() reference {
	if c.instance == "" {
		return reference{namespace: string(unicode.MaxRune)}
	}
	return reference{c.Namespace, c.instance}
}
