package diff

import (
	"slices"

	"github.com/awx-krm/awx-krm/internal/instance"
)

// describeRun says what a Job does. It is "" for a role that needs no explanation here, so a new kind of Job needs no entry.
func (c *comparison) describeRun(p pair) string {
	runsAgain := p.old != nil
	if runsAgain && p.old.Name == p.new.Name {
		return "it keeps its name, so Argo CD and Flux replace it, and `kubectl apply` fails until you delete it"
	}
	job := c.new.workloads[p.new.ID()]
	if job == nil {
		return ""
	}
	switch was, step := c.old.instance(job.Namespace, job.Instance.Name), job.Step(); {
	case job.Role.LoadsData() && was != nil && runsAgain && slices.Contains(was.Description.Steps, step):
		return "it tries " + describeStep(step) + " again, unless that is done"
	case was != nil && refusesData(job):
		return "without `force_drop_db` " + describeStep(step) + " refuses a database that holds data, and AWX runs on"
	case job.Role.LoadsData():
		return "it does " + describeStep(step) + ", once its checks have passed"
	case job.Role == instance.PostgresVolume:
		return describeGrowth(job)
	case job.Role == instance.Secrets:
		return "it creates the Secrets that are missing, and changes none"
	case job.Role == instance.Backup && runsAgain:
		return "a single backup is made once for its name, so it takes none if that one is stored already; for another, rename the AWXBackup"
	case job.Role == instance.Backup:
		return "it takes a backup, and does not stop AWX"
	case job.Role == instance.Content:
		return "it writes to AWX what differs from the content, which restarts no pod"
	case job.Role == instance.Migration:
		return describeMigration(was, job.Instance)
	default:
		return ""
	}
}

func describeMigration(was, is *instance.Instance) string {
	switch {
	case was == nil:
		return "it sets up the database, and AWX starts when it is done"
	case len(newSteps(was, is)) > 0:
		return "it migrates after the restore or database move"
	case !changesVersion(was, is) && is.Scripts.Text("data", instance.KeyRotationFile) != "":
		return "it checks the database and updates the setup, and stops AWX only if the secret key has to be rotated"
	case !changesVersion(was, is):
		return "it checks the database and updates the setup, and does not stop AWX"
	case changesFork(awxImage(was), awxImage(is)), downgradeRisk(awxImage(was), awxImage(is)).Effect != "":
		return "it refuses a database that the new image cannot open"
	}
	meanwhile := "meanwhile the old pods may answer with errors"
	if upgradeDrainSeconds(is) > 0 {
		meanwhile = "meanwhile new jobs stay pending, and the old pods may answer with errors"
	}
	switch {
	case len(is.Backups) > 0:
		return "it makes a backup and migrates to the new version; " + meanwhile
	case slices.Contains(is.Gate.SkipChecks, instance.CheckBackupBeforeUpgrade):
		return "it migrates to the new version, with no backup of its own; " + meanwhile
	default:
		return "it refuses to change the schema unless a backup is from the last day, since the input has no AWXBackup of this AWX"
	}
}

func describeStep(step instance.Step) string {
	switch role := step.Role(); {
	case role == instance.Restore:
		return "the restore " + code(step.Detail())
	case role == instance.PostgresUpgrade:
		return "the PostgreSQL upgrade " + code(step.Detail())
	case step == instance.CopyStep:
		return "the database copy"
	default:
		return "its step"
	}
}

// newSteps lists the restores and database moves that only the new version has.
func newSteps(was, is *instance.Instance) []instance.Step {
	return slices.DeleteFunc(slices.Clone(is.Description.Steps), func(step instance.Step) bool { return slices.Contains(was.Description.Steps, step) })
}

// restoreConfig is empty for a Job that is no restore.
func restoreConfig(job *instance.Workload) (config instance.RestoreConfig) {
	if job.Role == instance.Restore {
		job.ReadConfig(&config)
	}
	return config
}

// refusesData says whether the Job is a restore that needs an empty database.
func refusesData(job *instance.Workload) bool {
	config := restoreConfig(job)
	return config.Step != "" && !config.Force && !config.SkipData
}
