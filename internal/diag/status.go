package diag

import "slices"

// StatusCode names a cause that `awx-krm status` reports, or a line that a script logs for it. It is about a cluster,
// not about the input, so it has no severity and no annotation silences it. A released name never changes.
type StatusCode struct {
	Name string
	// Meaning says what happens, and Remedy what to do. Both are Markdown.
	Meaning, Remedy string
}

var statusCodes []StatusCode

func status(name, meaning, remedy string) StatusCode {
	statusCodes = append(statusCodes, StatusCode{name, meaning, remedy})
	return statusCodes[len(statusCodes)-1]
}

// StatusCodes lists them as they are written here.
func StatusCodes() []StatusCode { return slices.Clone(statusCodes) }

// FindStatus is Find for the codes of status.
func FindStatus(name string) (StatusCode, bool) {
	i := slices.IndexFunc(statusCodes, func(c StatusCode) bool { return c.Name == plain(name) })
	if i < 0 {
		return StatusCode{}, false
	}
	return statusCodes[i], true
}

const justWait = "Wait."

// The causes that status reports. The scripts log some of them too.
var (
	Starting  = status("starting", "A pod or a Job is on its way, and shows no trouble.", justWait)
	Migrating = status("migrating", "The migration Job is changing the database's schema.", justWait)
	Loading   = status("loading", "A restore or a database move is loading its dump. It may still refuse it.", justWait)
	Growing   = status("growing", "The storage is growing the database's volume to `spec.postgres_volume_size`.", justWait)
	Stopped   = status("stopped",
		"The database, web or task is scaled to zero.",
		"Remove `spec.idle_deployment`, or raise the replicas.")
	Unverified = status("unverified",
		"Every workload is ready, but nothing shows that a job can start. The exit code is 0.",
		"Do what the remedy says, or launch a job and see.")
	MissingSecret = status("missing-secret",
		"A Secret is missing, and no Job is about to make it.",
		"Create it, or correct the field of the AWX that names it.")
	MissingKey = status("missing-key",
		"A Secret or a ConfigMap lacks a key that a pod needs.",
		"Add the key, or correct the field that names it.")
	MissingObject = status("missing-object",
		"A ConfigMap, a workload, web's Service or a PriorityClass is missing.",
		"Apply or sync the manifests again, or create it if it is your own.")
	ImagePull = status("image-pull",
		"A pod cannot get its image.",
		"Correct the image, or name a login in `spec.image_pull_secrets` or a mirror in `spec.image_registry`.")
	ClaimUnbound = status("claim-unbound",
		"A PVC is missing, or gets no volume.",
		"Create it, or correct its storage class.")
	VolumeStuck = status("volume-stuck",
		"The database's PVC asks for `spec.postgres_volume_size`, and the storage does not grow it.",
		"Do what the remedy says. The PVC's events have the driver's own words.")
	Unschedulable = status("unschedulable",
		"No node takes a pod.",
		"Lower its requests, change where it may run, or add a node.")
	Quota = status("quota",
		"A quota or a LimitRange refuses a pod.",
		"Raise the quota, or change the pod's resources to fit.")
	Policy = status("policy",
		"Pod Security, a webhook or the node refuses a pod.",
		"Change the spec as the policy asks, or have these pods exempted from it.")
	OutOfMemory = status("out-of-memory",
		"A container is down after a kill for memory, or had one in the last ten minutes. An earlier kill is a note.",
		"Give it more memory.")
	Crash               = status("crash", "A container or the dispatcher ends with an error.", "Read its log.")
	DatabaseUnreachable = status("database-unreachable",
		"A pod cannot connect to a database that should be up.",
		"Check the server, the network, and the database's Secret.")
	GateWaits = status("gate-waits",
		"The startup checks or a Job wait for something.",
		"Do what the remedy says. If there is none, wait.")
	RestoreWaits = status("restore-waits",
		"A restore or a database move waits for something, or a pod waits for one.",
		"Do what the remedy says. If there is none, wait.")
	Refused = status("refused",
		"The startup checks or a Job refuse to go on, since that would be unsafe or useless.",
		"Do what the refusal says.")
	JobFailed = status("job-failed",
		"A Job has used up its tries.",
		"Fix what its log names. If that gives no new Job, delete this one and apply again.")
	ContentFailed = status("content-failed",
		"AWX is up, and the last run could not apply some of an AWXContent. What does not depend on that is applied.",
		"Correct what the first error names. The run's log has the others.")
	Stuck = status("stuck",
		"Something else keeps a pod from being ready, or a Job from ending.",
		"Read the pod's events with `kubectl describe`.")
	CertificateExpired = status("certificate-expired",
		"The receptor CA or a pod's certificate has expired, and the instance has a hop node. Without one, and for 180 days before, it is a note.",
		"Raise `spec.mesh_keys_generation`, and give each execution node a new install bundle.")
	BackupOverdue = status("backup-overdue",
		"A scheduled backup is an hour late. One that is running has until an hour after the next one's time.",
		"Check that its CronJob is not suspended, and read the log of its last Job.")
)

// Codes that only the scripts log. Status reports a wait as GateWaits or RestoreWaits.
var (
	Waiting      = status("waiting", "A script waits for something that is under way.", justWait)
	Blocked      = status("blocked", "A script waits for something that will not happen by itself.", "Do what the line says.")
	AWXConnected = status("awx-connected",
		"A restore or a database move has stopped this AWX, and another is still connected to the database.",
		"Stop the other AWX that holds this connection.")
	JobsRunning = status("jobs-running",
		"A script lets AWX's running jobs finish.",
		"Cancel the jobs that it should not wait for. It goes on after `spec.termination_grace_period_seconds`.")
	LoadUnfinished = status("load-unfinished",
		"A restore or a database move has begun to move tables, and has not ended.",
		"If it was interrupted, do what the line says.")
	MigrationPending = status("migration-pending",
		"A pod waits for the migration Job to start.",
		"If that Job has ended or is missing, `awx-krm status` says what to do.")
	StepPending = status("step-pending",
		"A script waits for a restore or a database move.",
		"If it has no Job, apply again. If its Job completed long ago, the database has been lost since: add an AWXRestore under a new name.")
	TakingOver  = status("taking-over", "The migration Job waits for the new task pods to replace the old ones.", justWait)
	DoneWaiting = status("done-waiting", "A script's wait is over.", "Nothing.")
	MadeBefore  = status("made-before",
		"The Job of an AWXBackup without a schedule ran again, and made no new backup.",
		"For another backup, give the AWXBackup a new name.")
	ContentApplied = status("content-applied", "A run has applied all of its content.", "Nothing.")
	Node           = status("node",
		"A content run says what state an execution node or a hop node is in.",
		"For one that is not installed, run the command that `awx-krm status` prints.")
)
