package diff

import (
	"encoding/json"
	"reflect"
	"slices"

	"github.com/awx-krm/awx-krm/internal/instance"
	"github.com/awx-krm/awx-krm/internal/object"
	"github.com/awx-krm/awx-krm/internal/yamlnode"
)

// backupJob is the Job or CronJob of an AWXBackup. Its AWX may be in another kustomization, so no instance need have it.
type backupJob struct {
	*object.Object
	configMap *object.Object
	config    instance.BackupConfig
}

func backupJobsOf(s *Side) (jobs []backupJob) {
	for _, o := range s.objects {
		if !o.Is(object.Job, object.CronJob) || !s.manages(o) {
			continue
		}
		for _, volume := range o.Items(append(object.PodPath(o.Kind), "spec", "volumes")...) {
			if yamlnode.Text(volume, "name") != instance.JobScriptsVolume {
				continue
			}
			configMap := s.byID[object.ID{Kind: object.ConfigMap, Namespace: o.Namespace, Name: yamlnode.Text(volume, "configMap", "name")}]
			if config := backupConfig(configMap); config.Deployment != "" {
				jobs = append(jobs, backupJob{o, configMap, config})
			}
		}
	}
	return jobs
}

func backupConfig(configMap *object.Object) (config instance.BackupConfig) {
	_ = json.Unmarshal([]byte(configMap.Text("data", instance.JobFile)), &config) // another Job's leaves it empty
	return config
}

func (b backupJob) awx() reference { return reference{b.Namespace, b.config.Deployment} }

func (b backupJob) savesDataOnSchedule() bool {
	return b.Is(object.CronJob) && b.Get("spec", "suspend") != true && !b.config.SkipData
}

// addLastSchedules finds each AWX whose data no schedule backs up any more.
func (c *comparison) addLastSchedules(old, new []backupJob) {
	scheduled := map[reference]bool{}
	for _, b := range new {
		scheduled[b.awx()] = scheduled[b.awx()] || b.savesDataOnSchedule()
	}
	for _, b := range old {
		if !b.savesDataOnSchedule() || scheduled[b.awx()] {
			continue
		}
		// An AWX that is removed or stopped has a finding of its own, and writes nothing.
		if was := c.old.ownerOf(b.Object); was != nil {
			if is := c.new.instance(was.Namespace, was.Name); is == nil || len(runningApps(is)) == 0 {
				continue
			}
		}
		found := attention("the last backup schedule of AWX "+code(b.config.Deployment)+" ends, so what is written from now on is in no scheduled backup", "",
			"Keep an AWXBackup that has a `schedule` and saves the data, unless the database is backed up by other means.")
		found.isDoubt = true // no input shows those means
		c.add(b.Object, found)
	}
}

// foldBackupConfigMaps lets a backup's Job or CronJob speak for its ConfigMap. That holds a copy of the AWX's spec, so any edit changes it.
func (c *comparison) foldBackupConfigMaps(backups []backupJob) {
	jobs := map[object.ID]*object.Object{}
	for _, b := range backups {
		jobs[b.configMap.ID()] = b.Object
	}
	listed := map[object.ID]bool{}
	for _, p := range c.pairs {
		listed[stableID(p.latest())] = true
	}
	folded := map[outcome]bool{}
	c.pairs = slices.DeleteFunc(c.pairs, func(p pair) (isNoise bool) {
		o := p.latest()
		job := jobs[o.ID()]
		if job == nil {
			return false
		}
		isNoise = p.old != nil && p.new != nil && reflect.DeepEqual(ownSettings(p.old), ownSettings(p.new))
		if !isNoise && !listed[stableID(job)] {
			c.add(job, Change{Effect: Update, detail: "a run that starts from now on has other settings or scripts", Because: c.objectCauses(p)})
		}
		for _, effect := range []Effect{Create, Update, Delete} {
			folded[outcome{effect, o.Kind, o.Namespace, o.Name}] = true
		}
		return isNoise
	})
	c.dropChanges(folded)
}

// ownSettings is a backup's ConfigMap without what it copies from the AWX.
func ownSettings(configMap *object.Object) []any {
	files, config := configMap.Data(), backupConfig(configMap)
	delete(files, instance.SavedSpecFile)
	delete(files, instance.JobFile)
	config.Instance = nil
	return []any{files, config}
}
