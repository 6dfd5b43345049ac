package backup_test

import (
	"encoding/json"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	rbacv1 "k8s.io/api/rbac/v1"

	"github.com/awx-krm/awx-krm/generators/internal/rendertest"
)

const external = "postgres_managed: false\npostgres_configuration_secret: db\n"

func backup(name, spec string) string {
	return rendertest.Resource("awx.ansible.com/v1beta1", "AWXBackup", name, "deployment_name: demo\n"+spec)
}

func restore(name, spec string) string {
	return rendertest.Resource("awx.ansible.com/v1beta1", "AWXRestore", name, "deployment_name: demo\n"+spec)
}

func file(out rendertest.Output, configMap, key string) string {
	return rendertest.Get[corev1.ConfigMap](out, "ConfigMap", configMap).Data[key]
}

func TestErrors(t *testing.T) {
	for want, stream := range map[string]string{
		"spec.keep: is for a scheduled backup":                      backup("b", "keep: 3"),
		"spec.time_zone: is for a scheduled backup":                 backup("b", "time_zone: UTC"),
		"spec.time_zone: must be a zone":                            backup("b", "schedule: '@daily'\ntime_zone: +02:00"),
		"metadata.name: has 46 characters":                          backup(strings.Repeat("b", 46), "schedule: '@daily'"),
		"spec.s3.endpoint: must be an address":                      backup("b", "s3: {bucket: b, endpoint: 's3.example.com:9000'}"),
		"spec.backup_pvc_namespace: is other":                       backup("b", "backup_pvc_namespace: other"),
		"spec.postgres_skip_data: is for an external":               rendertest.AWX("", backup("b", "postgres_skip_data: true")),
		"spec.backup_storage_class: differs from that of":           rendertest.AWX("", backup("a", "backup_storage_class: one"), backup("b", "backup_storage_class: two")),
		"spec.verify: needs a dump":                                 rendertest.AWX(external, backup("b", "verify: true\npostgres_skip_data: true")),
		"spec.postgres_image: is required, since no default":        rendertest.AWX(external+"postgres_major_version: 19", backup("b", "")),
		"spec.postgres_image: is required for the copy":             rendertest.AWX(external + "postgres_major_version: 19\nold_postgres_configuration_secret: old"),
		"spec: does not say what to restore":                        rendertest.AWX("", restore("r", "backup_pvc: claim")),
		"spec.backup_pvc: and s3 are two places":                    rendertest.AWX("", restore("r", "backup_pvc: claim\ns3: {bucket: b}")),
		"spec.backup_dir: must be a folder in /backups":             rendertest.AWX("", restore("r", "backup_pvc: claim\nbackup_dir: /backups/../etc")),
		"spec.deployment_name: the input has no AWX":                restore("r", "backup_name: b"),
		"spec.deployment_name: demo already has the AWXRestore":     rendertest.AWX("", restore("r", "backup_name: b"), restore("s", "backup_name: b")),
		"spec.postgres_upgrade_from: is for a managed":              rendertest.AWX(external + "postgres_upgrade_from: 13"),
		"spec.postgres_upgrade_from: is 15, which is not below":     rendertest.AWX("postgres_upgrade_from: 15"),
		"spec.postgres_upgrade_from: cannot be 12":                  rendertest.AWX("postgres_upgrade_from: 12"),
		"spec.postgres_upgrade_from: has a default image only":      rendertest.AWX("postgres_upgrade_from: 14"),
		"spec.postgres_upgrade_from: and old_postgres":              rendertest.AWX("postgres_upgrade_from: 13\nold_postgres_configuration_secret: old"),
		"spec.old_postgres_configuration_secret: is the Secret of ": rendertest.AWX(external + "old_postgres_configuration_secret: db"),
	} {
		t.Run(want, func(t *testing.T) {
			errors := rendertest.Try(t, stream).Errors
			require.Len(t, errors, 1)
			assert.Contains(t, errors[0], want)
		})
	}
}

func TestWarnings(t *testing.T) {
	for want, stream := range map[string]string{
		"spec.clean_backup_on_delete: has no effect":         backup("b", "clean_backup_on_delete: true"),
		"spec.backup_storage_class: has no effect":           backup("b", "backup_pvc: mine\nbackup_storage_class: fast"),
		"spec.spec_overrides: has no effect":                 rendertest.AWX("", restore("r", "backup_name: b\nspec_overrides: {replicas: 2}")),
		"spec.deployment_name: demo has idle_deployment":     rendertest.AWX("idle_deployment: true", backup("b", "")),
		"spec.old_postgres_configuration_secret: is not set": rendertest.AWX("", rendertest.Secret("demo-old-postgres-configuration", "host: old")),
		"set postgres_upgrade_from_image":                    rendertest.AWX("postgres_upgrade_from: 13\npostgres_image: example.com/pg:15"),
	} {
		t.Run(want, func(t *testing.T) {
			warnings := rendertest.Render(t, stream).Warnings
			require.Len(t, warnings, 1)
			assert.Contains(t, warnings[0], want)
		})
	}
}

func TestScheduleDumpsWithTheInstancesImageAndNeverOverlaps(t *testing.T) {
	out := rendertest.Render(t, rendertest.AWX("postgres_image: example.com/pg:17\npostgres_security_context_settings: {runAsUser: 0}",
		backup("nightly", "schedule: 15 2 * * *")))

	assert.Equal(t, batchv1.ForbidConcurrent, rendertest.Get[batchv1.CronJob](out, "CronJob", "nightly-backup").Spec.ConcurrencyPolicy)
	assert.Equal(t, "example.com/pg:17", out.Container("CronJob", "nightly-backup", "dump").Image)
	security := out.Pod("CronJob", "nightly-backup").Spec.SecurityContext
	assert.EqualValues(t, 26, *security.RunAsUser)
	assert.EqualValues(t, 26, *security.FSGroup)
}

func TestAnExternalServerGetsToolsThatExistAndAreNotOlder(t *testing.T) {
	for server, tools := range map[string]string{"13": "13", "14": "15", "16": "16", "17": "18"} {
		out := rendertest.Render(t, rendertest.AWX(external+"old_postgres_configuration_secret: old\npostgres_major_version: "+server,
			backup("b", "verify: true"), restore("r", "backup_name: b")))

		for job, container := range map[string]string{"b-backup": "verify", "r-restore": "load", "demo-postgres-copy": "dump"} {
			assert.Equal(t, "quay.io/sclorg/postgresql-"+tools+"-c9s:latest", out.Container("Job", job, container).Image)
		}
	}
}

func TestAServerNewerThanEveryStockImageNeedsNoImageUntilDataIsCopied(t *testing.T) {
	const newest = external + "postgres_major_version: 19"
	assert.Empty(t, rendertest.Try(t, rendertest.AWX(newest)).Errors)
	assert.Empty(t, rendertest.Try(t, rendertest.AWX(newest, backup("b", "postgres_image: postgres:19"))).Errors)
}

func TestEveryBackupHasADeadline(t *testing.T) {
	out := rendertest.Render(t, rendertest.AWX("", backup("nightly", "schedule: '@daily'"), backup("once", "timeout_seconds: 60")))

	assert.EqualValues(t, 23*60*60, *rendertest.Get[batchv1.CronJob](out, "CronJob", "nightly-backup").Spec.JobTemplate.Spec.ActiveDeadlineSeconds)
	assert.EqualValues(t, 60, *rendertest.Get[batchv1.Job](out, "Job", "once-backup").Spec.ActiveDeadlineSeconds)
}

func TestNoPodThatARestoreWaitsForNeedsASecretThatItBringsBack(t *testing.T) {
	out := rendertest.Render(t, rendertest.AWX("bundle_cacert_secret: ca\nldap_cacert_secret: ldap\nsecret_key_secret: key\npostgres_upgrade_from: 13",
		restore("r", "backup_name: b")))

	for name, kind := range map[string]string{"demo-secrets": "Job", "demo-postgres-upgrade": "Job", "r-restore": "Job", "demo-postgres-15": "StatefulSet"} {
		for _, volume := range out.Pod(kind, name).Spec.Volumes {
			if secret := volume.Secret; secret != nil && secret.Optional == nil {
				assert.Equal(t, "demo-postgres-configuration", secret.SecretName, name)
			}
		}
	}
}

func TestOpenShiftAssignsTheUser(t *testing.T) {
	security := rendertest.Render(t, rendertest.AWX("platform: openshift", backup("b", ""))).Pod("Job", "b-backup").Spec.SecurityContext

	assert.Nil(t, security.RunAsUser)
	assert.Nil(t, security.FSGroup)
}

func TestBackupsShareAClaim(t *testing.T) {
	backups := []string{backup("a", ""), backup("b", "backup_storage_requirements: 20Gi"), backup("c", "backup_pvc: mine")}
	out := rendertest.Render(t, rendertest.AWX("", backups...))
	require.Equal(t, []string{"demo-backup-claim"}, out.Names("PersistentVolumeClaim"))
	claim := rendertest.Get[corev1.PersistentVolumeClaim](out, "PersistentVolumeClaim", "demo-backup-claim")
	assert.Equal(t, "20Gi", claim.Spec.Resources.Requests.Storage().String())
}

func TestNoKeyIsGeneratedBesideARestore(t *testing.T) {
	out := rendertest.Render(t, rendertest.AWX("", restore("r", "backup_name: b")))

	var config struct{ Secrets map[string]string }
	require.NoError(t, json.Unmarshal([]byte(file(out, "demo-scripts", "secrets.json")), &config))
	assert.Equal(t, map[string]string{"postgres-configuration": "demo-postgres-configuration"}, config.Secrets)
}

func TestARestoreChangesNoDeployment(t *testing.T) {
	without, with := rendertest.Render(t, rendertest.AWX("")), rendertest.Render(t, rendertest.AWX("", restore("r", "backup_name: b")))

	for _, name := range []string{"demo-web", "demo-task"} {
		assert.Equal(t, without.Text("Deployment", name), with.Text("Deployment", name))
	}
	assert.Equal(t, "restore/r", file(with, "demo-scripts", "steps"))
	assert.NotSubset(t, with.Names("Job"), without.Names("Job")[1:], "the migration runs again")
}

func TestOnlyAForcedRestoreMayChangeSecretsAndOnlyGeneratedOnes(t *testing.T) {
	updatable := func(fields string) []string {
		out := rendertest.Render(t, rendertest.AWX("secret_key_secret: mine", restore("r", "backup_name: b\n"+fields)))
		for _, rule := range rendertest.Get[rbacv1.Role](out, "Role", "r-restore").Rules {
			if slices.Contains(rule.Verbs, "update") {
				return append([]string{}, rule.ResourceNames...)
			}
		}
		return nil
	}

	assert.Nil(t, updatable(""))
	assert.Equal(t, []string{"demo-admin-password", "demo-broadcast-websocket", "demo-receptor-ca", "demo-receptor-work-signing"}, updatable("force_drop_db: true"))
}

func TestUpgradeLeavesTheOldServerAsItWas(t *testing.T) {
	const mount = "\npostgres_extra_volume_mounts: [{name: postgres-13, mountPath: /var/lib/pgsql/data/userdata, subPath: data/pgdata}]"
	before := rendertest.Render(t, rendertest.AWX("postgres_major_version: 13\npostgres_image: postgres:13"+mount))
	during := rendertest.Render(t, rendertest.AWX("postgres_upgrade_from: 13\npostgres_upgrade_from_image: postgres:13"+mount))

	for _, kind := range []string{"StatefulSet", "Service"} {
		assert.Equal(t, before.Text(kind, "demo-postgres-13"), during.Text(kind, "demo-postgres-13"))
	}
	assert.NotContains(t, during.Text("StatefulSet", "demo-postgres-15"), "pgdata")
	assert.Equal(t, "upgrade/13-to-15", file(during, "demo-scripts", "steps"))
}

func TestAMoveToAnExternalDatabaseKeepsItsSource(t *testing.T) {
	servers := func(source, host string) []string {
		old := "{apiVersion: v1, kind: Secret, metadata: {name: old, namespace: ns}, stringData: {database: awx, username: awx, password: x, host: " + host + "}}"
		return rendertest.Render(t, rendertest.AWX("postgres_managed: false\npostgres_configuration_secret: new\nold_postgres_configuration_secret: "+source, old)).Names("StatefulSet")
	}

	assert.Equal(t, []string{"demo-postgres-15"}, servers("old", "demo-postgres-15"))
	assert.Equal(t, []string{"demo-postgres-13"}, servers("old", "demo-postgres-13.ns.svc"))
	assert.Equal(t, []string{"demo-postgres-15"}, servers("demo-postgres-configuration", "unused"))
	assert.Equal(t, []string{"demo-postgres-16"}, servers("sealed\npostgres_upgrade_from: 16", "unused"))
	assert.Empty(t, servers("old", "demo-postgres-15.other.svc"))
	assert.Empty(t, servers("old", "db.example.com"))
}

func TestNothingWaitsOnAnIdleInstance(t *testing.T) {
	out := rendertest.Render(t, rendertest.AWX("idle_deployment: true\npostgres_upgrade_from: 13",
		backup("once", ""), backup("nightly", "schedule: '@daily'"), restore("r", "backup_name: once")))

	require.Len(t, out.Names("Job"), 1)
	assert.Contains(t, out.Names("Job")[0], "demo-secrets-")
	assert.True(t, *rendertest.Get[batchv1.CronJob](out, "CronJob", "nightly-backup").Spec.Suspend)
}

func TestJobsThatCopyDataAreNeverReplacedAndFluxLeavesTheirScripts(t *testing.T) {
	const s3 = "s3: {bucket: b}"
	for move, name := range map[string]string{"postgres_upgrade_from: 13": "demo-postgres-upgrade", "old_postgres_configuration_secret: old": "demo-postgres-copy"} {
		out := rendertest.Render(t, rendertest.AWX(move, backup("b", s3), restore("r", s3)))
		for _, job := range []string{name, "b-backup", "r-restore"} {
			assert.Empty(t, rendertest.Get[batchv1.Job](out, "Job", job).Annotations, job)
			assert.NotRegexp(t, `\$[{$]`, out.Text("ConfigMap", job), job)
		}
	}
}

func TestSavedSpecKeepsTextAsTextForAYAML11Reader(t *testing.T) {
	out := rendertest.Render(t, rendertest.AWX("replicas: 2 # two\nadmin_user: 'no'\ncreate_preload_data: false", backup("b", "")))

	assert.Equal(t, "admin_user: \"no\"\ncreate_preload_data: false\nreplicas: 2\n", file(out, "b-backup", "spec.yaml"))
}

func TestS3AloneHasNoClaim(t *testing.T) {
	const alone = "s3: {bucket: b}\ns3_only: true\n"
	out := rendertest.Render(t, rendertest.AWX("", backup("a", alone)))
	assert.Empty(t, out.Names("PersistentVolumeClaim"))
	assert.NotContains(t, out.Text("Job", "a-backup"), "persistentVolumeClaim")

	beside := rendertest.Render(t, rendertest.AWX("", backup("a", alone), backup("b", "s3: {bucket: b}")))
	assert.Equal(t, []string{"demo-backup-claim"}, beside.Names("PersistentVolumeClaim"))

	assert.Len(t, rendertest.Try(t, rendertest.AWX("", backup("a", alone+"backup_pvc: mine"))).Warnings, 1)
	for want, documents := range map[string][]string{
		"add s3":           {backup("a", "s3_only: true")},
		"copy its s3 here": {backup("a", alone), restore("r", "backup_name: a")},
	} {
		errors := rendertest.Try(t, rendertest.AWX("", documents...)).Errors
		require.Len(t, errors, 1)
		assert.Contains(t, errors[0], want)
	}
}
