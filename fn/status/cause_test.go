package status

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	appsv1 "k8s.io/api/apps/v1"
	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"

	"github.com/awx-krm/awx-krm/internal/diag"
	"github.com/awx-krm/awx-krm/internal/instance"
)

const (
	external      = "postgres_managed: false, postgres_configuration_secret: db"
	forMigration  = "Waiting for the migration Job to start: 294 migrations are pending. [migration-pending]\n"
	forDatabase   = "Waiting for the database: connection failed: Connection refused [database-unreachable]\n"
	wrongPassword = `Waiting for the database: FATAL: password authentication failed for user "awx" [database-unreachable]` + "\n"
	wrongKey      = "Waiting for the database: x [database-unreachable]\nRefusing to start: the key is wrong. Put it back. (If this is wrong, add secret_key to skip_checks.) [refused]\n"
)

var restore = resource("AWXRestore", "back", "deployment_name: awx, backup_pvc: old, backup_dir: any")

type causeCase struct {
	input   string
	breakIt func(c cluster)
	code    diag.StatusCode
	// says are parts of the message or the remedy.
	says     []string
	patience time.Duration
	// liveOnly says that a dump lacks what shows it.
	liveOnly bool
}

// holdUp makes the pods wait as they do while the database is away.
func holdUp(c cluster) {
	c.logging("awx-migration", "migration-job", forDatabase)
	c.logging("awx-web", instance.GateContainer, forDatabase)
	c.logging("awx-task", instance.GateContainer, forDatabase)
}

func changeDatabase(c cluster) {
	status := &find[*appsv1.StatefulSet](c, "awx").Status
	status.UpdateRevision, status.UpdatedReplicas = "changed", 0
}

func unbind(c cluster) *corev1.PersistentVolumeClaim {
	holdUp(c)
	c.unscheduled("awx-postgres", "0/3 nodes are available: pod has unbound immediate PersistentVolumeClaims. preemption: 0/3 nodes are available.")
	claim := find[*corev1.PersistentVolumeClaim](c, "data")
	claim.Status.Phase = corev1.ClaimPending
	return claim
}

func withContainer(workload, name string) string {
	return "patches: [{target: {kind: Deployment|Job, name: " + workload + "}, patch: {spec: {template: {spec: {containers: [{name: " + name + ", image: a}]}}}}}]"
}

var causeCases = map[string]causeCase{
	"a Secret of the user's is missing": {
		awx("ldap_password_secret: ldap"), func(c cluster) { c.remove("Secret", "ldap"); c.creating("awx-web") },
		diag.MissingSecret, []string{"Secret ldap does not exist", `key "ldap-password"`, "spec.ldap_password_secret"}, brief, false,
	},
	"a Secret is missing, and only an event says so": {
		awx("bundle_cacert_secret: ca"), func(c cluster) {
			c.Forbid("secrets")
			c.remove("Secret", "")
			c.warn("Pod", c.creating("awx-task"), "FailedMount", `MountVolume.SetUp failed for volume "awx-bundle-cacert" : secret "ca" not found`)
		}, diag.MissingSecret, []string{"Secret ca", "spec.bundle_cacert_secret"}, 3 * brief, false,
	},
	"the generated secret key is deleted under running pods": {
		awx(""), func(c cluster) { c.remove("Secret", "awx-secret-key") },
		diag.MissingSecret, []string{"Put the original back"}, brief, true,
	},
	"a generated Secret is yet to come": {
		awx(""), func(c cluster) {
			c.remove("Secret", "awx-")
			c.logging("awx-secrets", "secrets", "")
			c.creating("awx-web")
		}, diag.Starting, []string{"Job awx-secrets-"}, endless, false,
	},
	"an event about a generated Secret is out of date": {
		awx(""), func(c cluster) {
			c.Forbid("secrets")
			pod := c.creating("awx-web")
			c.warn("Pod", pod, "FailedMount", `MountVolume.SetUp failed for volume "awx-secret-key" : secret "awx-secret-key" not found`).LastTimestamp = ago(4 * time.Hour)
			pod.CreationTimestamp = ago(time.Minute)
		}, diag.Starting, []string{"Deployment awx-web waits for Secret"}, endless, true,
	},
	"a Secret has come, and the kubelet has not looked again": {
		awx(""), func(c cluster) {
			c.warn("Pod", c.creating("awx-web"), "FailedMount", `secret "awx-secret-key" not found`)
		},
		diag.Starting, []string{"Pod awx-web-0 is starting"}, endless, false,
	},
	"a Secret with a generated one's name is the user's to make": {
		awx("postgres_managed: true, postgres_configuration_secret: awx-postgres-configuration"), func(c cluster) {
			c.remove("Secret", "awx-postgres")
			c.logging("awx-secrets", "secrets", "")
			c.at("awx-postgres", "postgres", waiting("CreateContainerConfigError", `secret "awx-postgres-configuration" not found`))
		}, diag.MissingSecret, []string{"Create it, or correct spec.postgres_configuration_secret"}, brief, false,
	},
	"the secrets Job is about to make the monitoring token": {
		awx("monitoring: true"), func(c cluster) {
			c.remove("Secret", "awx-monitoring-token")
			c.logging("awx-secrets", "secrets", "")
			c.creating("awx-migration")
		}, diag.Starting, []string{"Job awx-secrets-"}, endless, false,
	},
	"the secrets Job has failed": {
		awx(""), func(c cluster) {
			c.remove("Secret", "awx-")
			c.creating("awx-web")
			c.failTry("awx-secrets", "secrets", exited(1, "Error", "Traceback\nrequests.exceptions.HTTPError: 403 Client Error: Forbidden for url: https://api/api/v1/namespaces/ns/secrets\n"))
			c.failJob("awx-secrets", "BackoffLimitExceeded", "")
		}, diag.JobFailed, []string{"403 Client Error", "allow it", "delete job awx-secrets-"}, final, false,
	},
	"a mounted key is missing": {
		awx("admin_password_secret: admin"), func(c cluster) {
			delete(find[*secret](c, "admin").Data, "password")
			c.creating("awx-migration")
		}, diag.MissingKey, []string{`Secret admin has no key "password"`, "spec.admin_password_secret"}, brief, false,
	},
	"a key that the settings read is missing": {
		awx(external), func(c cluster) {
			c.backingOff("awx-web", instance.GateContainer, exited(1, "Error", "FileNotFoundError: [Errno 2] No such file or directory: '/etc/awx-krm/database/host'"))
		}, diag.MissingKey, []string{`Secret db has no key "host"`, "spec.postgres_secret_keys"}, brief, false,
	},
	"a ConfigMap of the user's is missing": {
		awx("extra_settings_files: {configmaps: [{name: mine, key: a.py}]}"), func(c cluster) { c.creating("awx-migration") },
		diag.MissingObject, []string{"ConfigMap mine", "spec.extra_settings_files.configmaps"}, brief, false,
	},
	"a Secret that a container reads through envFrom is missing": {
		awx("patches: [{target: {kind: Deployment, name: awx-web}, patch: {spec: {template: {spec: {containers: [{name: side, image: a, envFrom: [{secretRef: {name: mine}}]}]}}}}}]"),
		func(c cluster) {
			c.remove("Secret", "mine")
			c.at("awx-web", "side", waiting("CreateContainerConfigError", `secret "mine" not found`))
		}, diag.MissingSecret, []string{"Secret mine does not exist", "spec.patches or the overlay that adds side"}, brief, false,
	},
	"a new task pod lets the jobs of the old one finish": {
		awx(""), func(c cluster) {
			pod := c.at("awx-task", "awx-task", running(time.Hour))
			c.warn("Pod", pod, "Unhealthy", "Readiness probe failed: Waiting for the jobs of old to finish [jobs-running]\n")
		}, diag.GateWaits, []string{"says: Waiting for the jobs of old to finish.", "Cancel the jobs"}, endless, false,
	},
	"a Deployment is missing": {
		awx(""), func(c cluster) { c.remove("Deployment", "awx-web") }, diag.MissingObject, []string{"Deployment awx-web does not exist"}, brief, false,
	},
	"an image does not exist, while the migration runs": {
		awx(""), func(c cluster) {
			c.logging("awx-migration", "migration-job", "")
			pod := c.at("awx-task", "awx-ee", waiting("ImagePullBackOff", "Back-off pulling image"))
			c.warn("Pod", pod, "Failed", `Failed to pull image "quay.io/ansible/awx-ee:24.6.1": rpc error: code = NotFound desc = not found`)
		}, diag.ImagePull, []string{"awx-ee:24.6.1", "NotFound", "spec.control_plane_ee_image"}, final, false,
	},
	"a registry wants a login": {
		awx(""), func(c cluster) { c.at("awx-web", "redis", waiting("ErrImagePull", "401 Unauthorized")) },
		diag.ImagePull, []string{"spec.redis_image", "spec.image_pull_secrets"}, brief, false,
	},
	"a registry is out of reach": {
		awx(""), func(c cluster) { holdUp(c); c.at("awx-postgres", "postgres", waiting("ErrImagePull", "i/o timeout")) },
		diag.ImagePull, []string{"spec.postgres_image", "reach the registry"}, long, false,
	},
	"the database's pod has outlived a wrong image": {
		awx(""), func(c cluster) {
			c.at("awx-postgres", "postgres", waiting("ErrImagePull", "not found"))
			find[*appsv1.StatefulSet](c, "awx").Status.UpdateRevision = "fixed"
		}, diag.Stuck, []string{"delete pod awx-postgres-15-0"}, brief, false,
	},
	"the database waits for its restart": {
		awx(""), changeDatabase,
		diag.JobsRunning, []string{"restarts awx-postgres-15-0 once AWX's running jobs have ended"}, endless, false,
	},
	"the database's pod has been evicted": {
		awx(""), func(c cluster) { find[*corev1.Pod](c, "awx-postgres").DeletionTimestamp = new(ago(0)) },
		diag.JobsRunning, []string{"awx-postgres-15-0 stops once AWX's running jobs have ended", "--grace-period=60"}, endless, false,
	},
	"new pods wait for the password that a restart of the database brings": {
		awx(""), func(c cluster) {
			changeDatabase(c)
			c.logging("awx-migration", "migration-job", wrongPassword)
			c.logging("awx-web", instance.GateContainer, wrongPassword)
		}, diag.JobsRunning, []string{"restarts awx-postgres-15-0"}, endless, false,
	},
	"no task pod is left to restart the database": {
		awx(""), func(c cluster) {
			changeDatabase(c)
			find[*appsv1.Deployment](c, "awx-task").Spec.Replicas = new(int32(0))
		}, diag.Stuck, []string{"no task pod", "delete pod awx-postgres-15-0"}, brief, false,
	},
	"there is no default StorageClass": {
		awx(""), func(c cluster) { unbind(c) },
		diag.ClaimUnbound, []string{"PVC data", "no StorageClass", "spec.postgres_storage_class", "statefulset/awx-postgres-15 pvc/data"}, brief, false,
	},
	"a provisioner fails": {
		awx("postgres_storage_class: fast"), func(c cluster) { c.warn("PersistentVolumeClaim", unbind(c), "ProvisioningFailed", "the pool is full") },
		diag.ClaimUnbound, []string{"the pool is full", "spec.postgres_storage_requirements"}, long, false,
	},
	"a volume is being made": {
		awx("postgres_storage_class: fast"), func(c cluster) { unbind(c).CreationTimestamp = ago(time.Second) },
		diag.Starting, []string{"PVC data waits for a volume"}, endless, false,
	},
	"a PVC waits for a pod that fits no node": {
		awx("postgres_storage_class: fast"), func(c cluster) {
			unbind(c)
			c.unscheduled("awx-postgres", "0/1 nodes are available: 1 Insufficient cpu.")
		},
		diag.Unschedulable, []string{"Insufficient cpu", "spec.postgres_resource_requirements"}, long, false,
	},
	"a PVC of the user's is missing": {
		awx("projects_persistence: true, projects_existing_claim: mine"),
		func(c cluster) {
			c.unscheduled("awx-web", `0/1 nodes are available: persistentvolumeclaim "mine" not found.`)
		},
		diag.ClaimUnbound, []string{"PVC mine does not exist", "spec.projects_existing_claim"}, brief, false,
	},
	"a hop node fits no node": {
		awx("") + resource("AWXMeshIngress", "hop", "deployment_name: awx"),
		func(c cluster) { c.unscheduled("hop", "0/1 nodes are available: 1 node(s) had untolerated taint(s).") },
		diag.Unschedulable, []string{"pod hop-0", "spec.tolerations", "of the AWXMeshIngress"}, long, false,
	},
	"a quota is full": {
		awx(""), func(c cluster) { c.refusePods("awx-task", "exceeded quota: q, requested: memory=1Gi") },
		diag.Quota, []string{"Deployment awx-task: exceeded quota: q", "spec.task_resource_requirements", "spec.ee_resource_requirements"}, brief, false,
	},
	"a quota demands limits of a Job": {
		awx(""), func(c cluster) {
			c.remove("Pod", c.unready("awx-migration").Name)
			c.warn("Job", find[*batchv1.Job](c, "awx-migration"), "FailedCreate", `Error creating: pods "x" is forbidden: failed quota: q: must specify limits.cpu`)
			c.logging("awx-web", instance.GateContainer, forMigration)
		}, diag.Quota, []string{"must specify limits.cpu", "LimitRange"}, final, false,
	},
	"a webhook refuses": {
		awx(""), func(c cluster) {
			c.refusePods("awx-web", `admission webhook "policy.example.com" denied the request: no`)
		},
		diag.Policy, []string{"policy.example.com"}, final, false,
	},
	"OpenShift refuses": {
		awx(""), func(c cluster) { c.refusePods("awx-web", "unable to validate against any security context constraint") },
		diag.Policy, []string{"spec.platform: openshift"}, final, false,
	},
	"the node refuses a sysctl": {
		awx(""), func(c cluster) {
			pod := c.unready("awx-web")
			pod.CreationTimestamp, pod.Status = ago(time.Second), corev1.PodStatus{Phase: corev1.PodFailed, Reason: "SysctlForbidden", Message: "net.core.somaxconn"}
		}, diag.Policy, []string{"spec.uwsgi_listen_queue_size"}, final, false,
	},
	"a container is killed at its limit": {
		awx("task_resource_requirements: {limits: {memory: 1Gi}}"), func(c cluster) { c.backingOff("awx-task", "awx-task", exited(137, "OOMKilled", "")) },
		diag.OutOfMemory, []string{"limit of 1Gi", "limits.memory in spec.task_resource_requirements"}, brief, false,
	},
	"a container runs again after its node ran out of memory": {
		awx(""), func(c cluster) {
			c.status(find[*corev1.Pod](c, "awx-web"), "awx-rsyslog").LastTerminationState = exited(137, "OOMKilled", "")
		}, diag.OutOfMemory, []string{"requests.memory in spec.rsyslog_resource_requirements"}, brief, false,
	},
	"the database's volume is full, and task crashes of that": {
		awx(""), func(c cluster) {
			c.backingOff("awx-task", "awx-task", exited(1, "Error", ""))
			c.backingOff("awx-postgres", "postgres", exited(1, "Error", ""))
			c.AddLog(Log{"ns", "awx-postgres-15-0", "postgres"}, "2030-06-15 [1] FATAL:  could not write: No space left on device\nstopped waiting\n")
		}, diag.Crash, []string{"FATAL: could not write", "spec.postgres_volume_size"}, long, true,
	},
	"task crashes while the database restarts": {
		awx(""), func(c cluster) {
			c.backingOff("awx-task", "awx-task", exited(1, "Error", ""))
			c.at("awx-postgres", "postgres", running(time.Second))
		}, diag.Starting, []string{"Pod awx-postgres-15-0 is starting"}, endless, false,
	},
	"a pod runs, but is never ready": {
		awx(""), func(c cluster) {
			pod := c.at("awx-web", "awx-web", running(time.Hour))
			pod.Status.InitContainerStatuses[0].State.Terminated.FinishedAt = ago(time.Hour)
			c.warn("Pod", pod, "Unhealthy", "Readiness probe failed: statuscode: 500")
		}, diag.Stuck, []string{"statuscode: 500", "logs awx-web-0 -c awx-web"}, long, false,
	},
	"a volume cannot be attached": {
		awx(""), func(c cluster) { c.warn("Pod", c.creating("awx-postgres"), "FailedAttachVolume", "Multi-Attach error") },
		diag.Stuck, []string{"Multi-Attach error"}, long, false,
	},
	"a sidecar keeps a Job from ending": {
		awx(""), func(c cluster) {
			pod := c.at("awx-migration", "migration-job", exited(0, "Completed", ""))
			pod.Status.ContainerStatuses = append(pod.Status.ContainerStatuses, corev1.ContainerStatus{Name: "proxy", State: running(time.Hour)})
		}, diag.Stuck, []string{"injection of sidecars"}, brief, false,
	},
	"a patched-in container keeps a Job from ending": {
		awx(withContainer("awx-migration", "side")), func(c cluster) { c.at("awx-migration", "migration-job", exited(0, "Completed", "")) },
		diag.Stuck, []string{"container side", "restartPolicy: Always, in spec.patches or the overlay"}, brief, false,
	},
	"a patched-in container has a wrong image": {
		awx(withContainer("awx-web", "log-task")), func(c cluster) { c.at("awx-web", "log-task", waiting("ErrImagePull", "not found")) },
		diag.ImagePull, []string{"Correct the image in spec.patches or the overlay that adds log-task."}, final, false,
	},
	"a patched-in container has too little memory": {
		awx(withContainer("awx-web", "side")), func(c cluster) { c.backingOff("awx-web", "side", exited(137, "OOMKilled", "")) },
		diag.OutOfMemory, []string{"memory in spec.patches or the overlay that adds side"}, brief, false,
	},
	"the gate refuses": {
		awx(""), func(c cluster) { c.backingOff("awx-web", instance.GateContainer, exited(3, "Error", wrongKey)) },
		diag.Refused, []string{"Pod awx-web-0 says: Refusing to start: the key is wrong. Put it back.", "skip_checks"}, final, false,
	},
	"the gate refused before the migration Job passed the same checks": {
		awx(""), func(c cluster) {
			c.backingOff("awx-web", instance.GateContainer, exited(3, "Error", wrongKey))
			find[*batchv1.Job](c, "awx-migration").Status.CompletionTime = new(ago(time.Second))
		}, diag.Starting, []string{"tries again", "delete pod awx-web-0"}, endless, false,
	},
	"a Job's pod has refused, and the Job has not failed yet": {
		awx(""), func(c cluster) { c.failTry("awx-migration", "migration-job", exited(3, "Error", wrongKey)) },
		diag.Refused, []string{"the key is wrong", "delete job awx-migration-"}, final, false,
	},
	"the migration Job refuses, while web and task wait for it": {
		awx(""), func(c cluster) {
			c.refuse("awx-migration", "migration-job", "Refusing to start: the migration would delete 2 tokens; 1 OAuth application. Add sign_on_data to skip_checks. [refused]")
			c.logging("awx-web", instance.GateContainer, forMigration)
			c.logging("awx-task", instance.GateContainer, forMigration)
		}, diag.Refused, []string{"would delete 2 tokens; 1 OAuth application. Add sign_on_data to skip_checks."}, final, false,
	},
	"the migration Job refuses later than the gate": {
		awx(""), func(c cluster) {
			const otherFork = "Refusing to start: this image is AWX, but the database is Ascender's. Go back to Ascender's image. [refused]"
			c.backingOff("awx-web", instance.GateContainer, exited(3, "Error", otherFork))
			c.refuse("awx-migration", "migration-job", otherFork)
			find[*batchv1.Job](c, "awx-migration").CreationTimestamp = ago(time.Second)
		}, diag.Refused, []string{"the database is Ascender's. Go back to Ascender's image."}, final, false,
	},
	"the database's user may not create tables": {
		awx(""), func(c cluster) {
			c.logging("awx-migration", "migration-job", "Waiting for the right to create tables: the user may not. Run GRANT. [blocked]\n")
		}, diag.GateWaits, []string{"Waiting for the right to create tables", "Run GRANT."}, brief, true,
	},
	"the database rejects the password": {
		awx(""), func(c cluster) { c.logging("awx-web", instance.GateContainer, wrongPassword) },
		diag.DatabaseUnreachable, []string{"password authentication failed", "keeps the user and the database"}, brief, true,
	},
	"the database is about to take a new password": {
		awx(""), func(c cluster) {
			c.logging("awx-migration", "migration-job", wrongPassword)
			find[*corev1.Pod](c, "awx-migration").CreationTimestamp = ago(3 * time.Minute)
		}, diag.Starting, []string{"waits for the database to take the Secret's password"}, endless, true,
	},
	"an external database does not answer": {
		awx(external), holdUp, diag.DatabaseUnreachable, []string{"Job awx-migration-", "Connection refused", "spec.postgres_connection"}, long, true,
	},
	"the database has only just come up": {
		awx(""), func(c cluster) {
			holdUp(c)
			find[*corev1.Pod](c, "awx-postgres").Status.Conditions[0].LastTransitionTime = ago(time.Second)
		}, diag.Starting, nil, endless, true,
	},
	"the gate waits for a migration Job that has ended": {
		awx(""), func(c cluster) { c.logging("awx-task", instance.GateContainer, forMigration) },
		diag.GateWaits, []string{"294 migrations are pending", "delete job awx-migration-"}, brief, true,
	},
	"an upgrade waits for new task pods that crash": {
		awx("termination_grace_period_seconds: 60"), func(c cluster) {
			c.logging("awx-migration", "migration-job", "Waiting for the new task pods to take over from a [taking-over]\n")
			c.backingOff("awx-task", "awx-task", exited(2, "Error", ""))
		}, diag.Crash, []string{"Container awx-task of pod awx-task-0 exited with 2"}, long, true,
	},
	"the migration has failed": {
		awx(""), func(c cluster) {
			log := "django.db.utils.ProgrammingError: permission denied for schema public\nLINE 1: CREATE\nThe migration failed. The next try goes on.\n"
			c.failTry("awx-migration", "migration-job", exited(1, "Error", log))
			c.failJob("awx-migration", "BackoffLimitExceeded", "")
			c.logging("awx-web", instance.GateContainer, forMigration)
		}, diag.JobFailed, []string{"permission denied for schema public", "logs awx-migration-", "delete job"}, final, false,
	},
	"a try of the migration has failed in the user's settings": {
		awx(""), func(c cluster) {
			c.failTry("awx-migration", "migration-job", exited(1, "Error", "  File \"/etc/tower/conf.d/a.py\", line 1\nNameError: name 'x' is not defined\n"))
		}, diag.Crash, []string{"NameError", "spec.extra_settings_files"}, long, false,
	},
	"a restore waits for running jobs": {
		awx("") + restore, func(c cluster) {
			c.logging("back-restore", "prepare", "Waiting for 2 jobs to finish [jobs-running]\n")
			c.logging("awx-web", instance.GateContainer, "Waiting for restore/back to finish. Its Job's log says how far it is. [step-pending]\n")
		}, diag.RestoreWaits, []string{"Job back-restore-", "2 jobs to finish", "Cancel the jobs"}, endless, true,
	},
	"a restore waits for another AWX": {
		awx("") + restore, func(c cluster) {
			c.logging("back-restore", "prepare", "Waiting for AWX to stop: awx-1-other is still connected to db [awx-connected]\n")
		}, diag.RestoreWaits, []string{"awx-1-other", "Stop the other AWX"}, long, true,
	},
	"a restore is yet to bring a Secret back": {
		awx("secret_key_secret: key") + restore, func(c cluster) {
			c.remove("Secret", "key")
			c.logging("back-restore", "load", "Loading 9 objects [loading]\nLeaving out a schema\n")
			c.creating("awx-web")
		}, diag.Loading, []string{"Job back-restore-"}, endless, true,
	},
	"the gate waits for a restore that no Job is doing": {
		awx("") + restore, func(c cluster) {
			c.logging("awx-web", instance.GateContainer, "Waiting for restore/back to finish. Its Job's log says how far it is. [step-pending]\n")
		}, diag.RestoreWaits, []string{"Waiting for restore/back to finish.", "under a new name"}, brief, true,
	},
	"a restore is still checking": {
		awx("") + restore, func(c cluster) {
			c.logging("back-restore", "prepare", "Waiting for a [waiting]\nDone waiting. [done-waiting]\nRestoring last-night\n")
		}, diag.Starting, []string{"is running: Restoring last-night."}, endless, true,
	},
	"a restore undoes the load of a damaged dump": {
		awx("") + restore, func(c cluster) {
			c.logging("back-restore", "load", "Loading 9 objects [loading]\nWaiting for the load to be undone [waiting]\n")
		}, diag.RestoreWaits, []string{"to be undone"}, endless, true,
	},
	"a restore has logged its refusal, and not ended yet": {
		awx("") + restore, func(c cluster) {
			c.logging("back-restore", "load", "Loading 9 objects [loading]\nRefused: the dump is damaged. [refused]\n")
		}, diag.Refused, []string{"the dump is damaged"}, final, true,
	},
	"a restore waits for the database's Secret": {
		awx("") + restore, func(c cluster) {
			c.logging("back-restore", "prepare", "Waiting for Secret db. Do this. [missing-secret]\n")
		},
		diag.MissingSecret, []string{"Waiting for Secret db. Do this."}, brief, true,
	},
	"the gate waits for a load that was interrupted": {
		awx(""), func(c cluster) {
			c.logging("awx-web", instance.GateContainer, "Waiting for a restore. Undo it. [load-unfinished]\n")
		},
		diag.RestoreWaits, []string{"Undo it."}, brief, true,
	},
	"a gate of 0.2.0 waits, and logs no code": {
		awx(""), func(c cluster) {
			c.logging("awx-web", instance.GateContainer, "Waiting for the database: Connection refused\n")
		},
		diag.GateWaits, []string{"startup checks: Waiting for the database: Connection refused."}, endless, true,
	},
	"a gate of 0.2.0 refuses, and logs no code": {
		awx(""), func(c cluster) {
			c.backingOff("awx-web", instance.GateContainer, exited(3, "Error", "Waiting for a\nRefusing to start: no. Do this.\n"))
		}, diag.Refused, []string{"refuses to go on: Refusing to start: no. Do this."}, final, false,
	},
	"a restore has refused": {
		awx("") + restore, func(c cluster) {
			c.refuse("back-restore", "prepare", "Refused: the database holds data. Set force_drop_db: true. [refused]")
		},
		diag.Refused, []string{"holds data. Set force_drop_db: true."}, final, false,
	},
	"a backup has run out of time": {
		awx("") + resource("AWXBackup", "once", "deployment_name: awx"), func(c cluster) { c.failJob("once-backup", "DeadlineExceeded", "") },
		diag.JobFailed, []string{"spec.timeout_seconds of the AWXBackup"}, final, false,
	},
	"the instance is idle": {awx("idle_deployment: true"), func(cluster) {}, diag.Stopped, []string{"spec.idle_deployment"}, final, false},
	"task has no replicas": {awx("task_replicas: 0"), func(cluster) {}, diag.Stopped, []string{"spec.task_replicas"}, final, false},
}

func TestTheFirstCauseIsNamedWithItsRemedy(t *testing.T) {
	for name, want := range causeCases {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			c := newCluster(t, want.input)
			want.breakIt(c)
			reports := []Report{c.diagnose()}
			if !want.liveOnly {
				reports = append(reports, c.diagnoseDump())
			}

			for _, report := range reports {
				cause := report.Instances[0].Cause
				require.NotNil(t, cause)
				assert.False(t, report.Healthy())
				assert.Equal(t, want.code.Name, cause.Code, "%+v", cause)
				for _, text := range want.says {
					assert.Contains(t, cause.Message+" "+cause.Remedy, text)
				}
			}
			assert.Equal(t, want.patience, reports[0].Instances[0].Cause.patience)
		})
	}
}

func TestWhatHasBeenPutRightIsNoCause(t *testing.T) {
	const newer = "image: awx, image_version: 25.0.0"
	for name, history := range map[string]func(c cluster){
		"a failed Job that a new one has replaced": func(c cluster) {
			c.failJob("awx-migration", "BackoffLimitExceeded", "")
			c.apply(awx("admin_user: boss"), time.Hour)
		},
		"the failed Job of an upgrade that was reverted": func(c cluster) {
			c.apply(awx(newer), 2*time.Hour)
			c.failJob("awx-migration", "BackoffLimitExceeded", "")
			c.failJob("awx-secrets", "BackoffLimitExceeded", "")
			c.apply(awx(""), time.Hour)
		},
		"a refused restore that has left the input": func(c cluster) {
			c.apply(awx("")+restore, 2*time.Hour)
			c.refuse("back-restore", "prepare", "Refused: no.")
			c.apply(awx(""), time.Hour)
		},
		"a database of another version that has left the input": func(c cluster) {
			c.apply(awx("postgres_major_version: 16"), 2*time.Hour)
			c.unscheduled("awx-postgres-16", "Insufficient cpu")
			c.apply(awx(""), time.Hour)
		},
		"a crashing pod of an old ReplicaSet": func(c cluster) {
			c.backingOff("awx-web", "awx-web", exited(1, "Error", ""))
			old := find[*corev1.Pod](c, "awx-web")
			old.Name, old.Labels["pod-template-hash"] = "old", "old"
			c.create("Pod", old, time.Hour)
			c.apply(awx(""), time.Hour)
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			c := newCluster(t, awx(""))
			history(c)

			assert.Nil(t, c.diagnose().Instances[0].Cause)
		})
	}
}

func TestNoValueOfASecretAndNoControlCharacterIsPrinted(t *testing.T) {
	c := newCluster(t, awx(""))
	c.backingOff("awx-web", instance.GateContainer, exited(1, "Error", "    TOKEN = 'from-a-file\nValueError: \x1b[2Jbad value '"+secretValue+"'\n"))

	for _, report := range []Report{c.diagnose(), c.diagnoseDump()} {
		assert.Contains(t, report.Text(), "exited with 1: ValueError: [2Jbad value '[hidden]'")
		assert.NotContains(t, report.Text(), "from-a-file")
	}
}

func TestTheNameOfASecretIsNotHiddenAfterKubectlApply(t *testing.T) {
	c := newCluster(t, awx(""))
	find[*appsv1.Deployment](c, "awx-web").Annotations = map[string]string{corev1.LastAppliedConfigAnnotation: `{"secret":{"secretName":"absent"}}`}

	assert.Equal(t, "no secret absent", c.snapshot().inspect("", "")[0].quote("no secret absent"))
}

func TestTheDatabasesAddressAndUserAreHiddenToo(t *testing.T) {
	in := newCluster(t, awx("")).snapshot().inspect("", "")[0]

	for text, want := range map[string]string{
		`connection to server at "db.corp" (192.0.2.1), port 5432 failed: FATAL: role "me" does not exist`: "connection to server at [hidden], port 5432 failed: FATAL: role [hidden] does not exist",
		`the Secret describes an external server at "db.corp". Set it.`:                                    "the Secret describes an external server at [hidden]. Set it.",
		"no proxy at http://me:pw@proxy":                                                                   "no proxy at http://me:[hidden]@proxy",
		"aHVudGVyMi1odW50ZXIy is wrong":                                                                    "[hidden] is wrong",
	} {
		assert.Equal(t, want, in.quote(text))
	}
}
