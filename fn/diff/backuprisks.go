package diff

import (
	"encoding/json"
	"fmt"
	"math/bits"
	"slices"

	"github.com/robfig/cron/v3"

	"github.com/awx-krm/awx-krm/internal/flux"
	"github.com/awx-krm/awx-krm/internal/instance"
	"github.com/awx-krm/awx-krm/internal/object"
)

// The risks to which backups exist. A schedule needs no instance, since its AWX may be in another input.

// destinations names the instance together with each place that gets its data on this schedule.
func (b backupJob) destinations() []string {
	if !b.savesDataOnSchedule() {
		return nil
	}
	claim := object.Named(b.List(append(object.PodPath(b.Kind), "spec", "volumes")...), instance.BackupsVolume).Text("persistentVolumeClaim", "claimName")
	var all []string
	if claim != "" {
		all = append(all, fmt.Sprintln(b.awx(), claim))
	}
	if store := b.config.S3; store != nil {
		all = append(all, fmt.Sprintln(b.awx(), store.Endpoint, store.Bucket, store.Prefix))
	}
	return all
}

// addBackupRisks comes after addLastSchedules, which speaks for an AWX that is left with no schedule.
func (c *comparison) addBackupRisks(old, new []backupJob) {
	now, scheduled := map[object.ID]backupJob{}, map[reference]bool{}
	served := map[string][]backupJob{}
	// Kustomize may rename a CronJob, whose backups go by the resource's name.
	resource := func(b backupJob) object.ID {
		return object.ID{Kind: instance.KindBackup, Namespace: b.Namespace, Name: b.config.Name}
	}
	for _, is := range new {
		now[is.ID()], now[resource(is)] = is, is
		for _, destination := range is.destinations() {
			served[destination], scheduled[is.awx()] = append(served[destination], is), true
		}
	}
	for _, was := range old {
		is, stays := now[was.ID()]
		if !stays {
			is, stays = now[resource(was)]
		}
		if stays && was.Is(object.CronJob) && is.Is(object.CronJob) {
			c.addRisk(nil, is.Object, retentionRisk(was, is))
			c.addRisk(nil, is.Object, c.contentRisk(was, is))
			c.addRisk(nil, is.Object, c.cronJobRisk(was, is))
			c.addRisk(nil, is.Object, c.storeLoginRisk(is))
		}
		if scheduled[was.awx()] && (!stays || !is.savesDataOnSchedule()) {
			c.addRisk(nil, was.Object, endedScheduleRisk(was, served))
		}
	}
}

// endedScheduleRisk finds nothing if, at each of its places, one other schedule is as frequent and one reaches as far back.
func endedScheduleRisk(was backupJob, served map[string][]backupJob) Change {
	for _, place := range was.destinations() {
		var lack string
		switch others := served[place]; {
		case len(others) == 0:
			lack = "writes there"
		case !slices.ContainsFunc(others, func(is backupJob) bool { return is.runs() >= was.runs() }):
			lack = "runs as often"
		case !slices.ContainsFunc(others, func(is backupJob) bool { return is.reachesAsFarAs(was) }):
			lack = "reaches as far back"
		default:
			continue
		}
		return cannotTell("backups are still made as before", "this schedule ends, and no other of the input "+lack, "",
			"Those that exist stay. Make sure that you need no new ones.")
	}
	return Change{}
}

func (b backupJob) runs() int { return frequency(b.Text("spec", "schedule")) }

// reachesAsFarAs compares the age of the oldest backups that two schedules keep. Without keep, all are kept.
func (b backupJob) reachesAsFarAs(other backupJob) bool {
	return b.config.Keep == 0 || other.config.Keep > 0 && b.config.Keep*other.runs() >= other.config.Keep*b.runs()
}

func retentionRisk(was, is backupJob) Change {
	oldKeep, newKeep := was.config.Keep, is.config.Keep
	const copyFirst = "Copy elsewhere those that you want to keep, or raise `keep`."
	switch {
	case newKeep > 0 && oldKeep == 0:
		return risk(fmt.Sprintf("its next run deletes all but the newest %d of its backups", newKeep), "spec.keep", copyFirst)
	case newKeep > 0 && newKeep < oldKeep:
		return risk(fmt.Sprintf("it keeps %d in place of %d, so up to %d backups will be deleted", newKeep, oldKeep, oldKeep-newKeep), "spec.keep", copyFirst)
	case was.Text("spec", "schedule") == is.Text("spec", "schedule"):
		return Change{}
	case was.runs() == 0 || is.runs() == 0:
		return cannotTell("backups are taken as often as before", "a schedule is left to be filled in", "spec.schedule", "Compare the two schedules.")
	case is.runs() < was.runs():
		return risk("backups are taken less often, so a restore may lose more", "spec.schedule", "Make sure that you can do without what is written between two.")
	case !is.reachesAsFarAs(was):
		return risk("backups are taken more often, so those that are kept reach less far back", "spec.schedule", copyFirst)
	default:
		return Change{}
	}
}

// frequency is in proportion to how often a schedule runs, or 0 if it cannot be read. CloudNativePG's have seconds.
func frequency(text string) int {
	parsed, _ := cron.NewParser(cron.SecondOptional | cron.Minute | cron.Hour | cron.Dom | cron.Month | cron.Dow | cron.Descriptor).Parse("TZ=UTC " + text)
	switch s := parsed.(type) {
	case *cron.SpecSchedule:
		runs := 1
		for _, field := range []uint64{s.Second, s.Minute, s.Hour, s.Dom, s.Month, s.Dow} {
			runs *= bits.OnesCount64(field << 1) // the top bit marks a star
		}
		return runs
	case cron.ConstantDelaySchedule:
		return 60 * 60 * 24 * 31 * 12 * 7 / int(s.Delay.Seconds())
	default:
		return 0
	}
}

func (c *comparison) contentRisk(was, is backupJob) Change {
	fields := func(config instance.BackupConfig) (all object.Fields) {
		text, _ := json.Marshal(config) // it came from JSON
		_ = json.Unmarshal(text, &all)
		return all
	}
	leaves := inBackupConfig.others(changedLeaves(fields(was.config), fields(is.config)))
	if is.config.Keep == 0 {
		leaves = harmless{anyChange("skip_data|verify")}.others(leaves) // nothing is pushed out
	}
	if store := is.config.S3; store != nil && c.changesVariable(store.Endpoint+store.Bucket+store.Prefix) && !c.old.isDump {
		leaves = append(leaves, leaf{path: []string{"s3"}})
	}
	if len(leaves) == 0 {
		return Change{}
	}
	if c.old.isDump && !slices.ContainsFunc(leaves, func(l leaf) bool { return !flux.HasVariable(fmt.Sprint(l.new)) }) {
		return cannotTell("its backups stay as they are", filledInLater, leaves[0].String(), compareBetter)
	}
	switch first := leaves[0]; first.path[0] {
	case "deployment":
		return risk("it backs up another AWX from now on", "spec.deployment_name", "Give that AWX an AWXBackup of its own.")
	case "s3":
		if is.config.S3 == nil {
			return risk("its backups no longer go to S3, so the new ones are lost if their PVC is", "spec.s3", "Keep `s3`, unless the PVC is copied by other means.")
		}
		return risk("its backups no longer go to the same place in S3, and a restore from the new one does not find the old ones", "spec.s3",
			"Copy them there, or add the new place as another AWXBackup.")
	case "skip_data", "pg_dump_suffix":
		return risk("its backups may lack data from now on, and take the place of the complete ones", first.String(), "Make those with another AWXBackup.")
	case "verify":
		return risk("its backups are no longer verified, so damaged ones may push the good ones out", "spec.verify", "Keep `verify`, or test a restore regularly.")
	default:
		return unknownRisk(leaves)
	}
}

func (c *comparison) cronJobRisk(was, is backupJob) Change {
	p, changes := c.changed(is.ID())
	if !changes {
		return Change{}
	}
	leaves := inSchedule.others(changedLeaves(p.old.Fields(), p.new.Fields()))
	// The containers are ours to change, with another awx-krm, with verify, or without S3.
	if was.config.Verify != is.config.Verify || was.config.S3 != nil && is.config.S3 == nil || len(changedScripts(was.configMap, is.configMap)) > 0 {
		leaves = harmless{anyChange("spec.jobTemplate")}.others(leaves)
	}
	return unknownRisk(leaves)
}

func (c *comparison) storeLoginRisk(is backupJob) Change {
	if store := is.config.S3; store != nil {
		login := setting{kind: object.Secret, namespace: is.Namespace, name: store.CredentialsSecret, key: "AWS_ACCESS_KEY_ID"}
		if j := c.compareSettings(login, login); j.change == pruned {
			return risk("its login to S3 is pruned, so no more backups get there", j.cause(), keepAdvice)
		}
	}
	return Change{}
}
