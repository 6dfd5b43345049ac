package diff

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/awx-krm/awx-krm/fn/stream"
	"github.com/awx-krm/awx-krm/generators"
)

func resourceOf(kind, name, spec string) string {
	return fmt.Sprintf("---\napiVersion: awx.ansible.com/v1beta1\nkind: %s\nmetadata: {name: %s}\nspec: {%s}\n", kind, name, spec)
}

func awxWith(spec string) string { return resourceOf("AWX", "awx", spec) }

func restoreWith(spec string) string {
	return resourceOf("AWXRestore", "undo", "deployment_name: awx, backup_name: nightly, "+spec)
}

func backupWith(spec string) string {
	return resourceOf("AWXBackup", "nightly", "deployment_name: awx, schedule: '@daily', "+spec)
}

func core(kind, name, fields string) string {
	return fmt.Sprintf("---\n{apiVersion: v1, kind: %s, metadata: {name: %s}, %s}\n", kind, name, fields)
}

func secret(name, values string) string { return core("Secret", name, "stringData: {"+values+"}") }

func sealed(name, values string) string {
	return fmt.Sprintf("---\n{apiVersion: bitnami.com/v1alpha1, kind: SealedSecret, metadata: {name: %s}, spec: {encryptedData: {%s}}}\n", name, values)
}

func read(t *testing.T, text string) []generators.Item {
	items, err := new(stream.Reader).Read(strings.NewReader(text), "test")
	require.NoError(t, err)
	return items
}

func render(t *testing.T, text string) ([]generators.Entry, Inputs) {
	var inputs Inputs
	items, options := read(t, text), generators.Options{Namespace: "ns"}
	inputs.Add(items, options)
	result := generators.Render(items, options)
	require.False(t, result.Failed(), "%v", result.Diagnostics)
	return result.Entries, inputs
}

func side(t *testing.T, text string) *Side {
	entries, inputs := render(t, text)
	return Rendered(entries, "ns", inputs)
}

func manifests(t *testing.T, text string) string {
	entries, _ := render(t, text)
	var out strings.Builder
	require.NoError(t, stream.Write(&out, entries))
	return out.String()
}

// summary lists the changes with these effects, or all, as "EFFECT KIND NAME <- CAUSES".
func summary(r Report, effects ...Effect) []string {
	var lines []string
	for _, c := range r.Changes {
		if effects == nil || slices.Contains(effects, c.Effect) {
			line := fmt.Sprintf("%s %s %s <- %s", c.Effect, c.Kind, stableName(c.Kind, c.Name), strings.Join(c.Because, ", "))
			lines = append(lines, strings.TrimSuffix(line, " <- "))
		}
	}
	return lines
}

func TestEachEffectNamesItsOwnCauses(t *testing.T) {
	const files = "ldap_password_secret: ldap, extra_settings_files: {configmaps: [{name: mine, key: a.py}]}"
	for name, c := range map[string]struct {
		old, new string
		want     []string
	}{
		"a task limit reaches web and the migration": {awxWith(""), awxWith("task_resource_requirements: {limits: {memory: 2Gi}}"), []string{
			"restart Deployment awx-task <- spec.task_resource_requirements",
			"restart Deployment awx-web <- spec.task_resource_requirements",
			"run Job awx-migration <- spec.task_resource_requirements",
			"run Job awx-secrets <- spec.task_resource_requirements",
		}},
		"three fields at once": {awxWith(""), awxWith("nginx_worker_processes: 3, admin_user: boss, no_log: true, task_annotations: {a: b}"), []string{
			"restart Deployment awx-task <- spec.task_annotations",
			"restart Deployment awx-web <- spec.nginx_worker_processes",
			"run Job awx-migration <- spec.admin_user",
		}},
		"a field that another hides": {awxWith(""), awxWith("annotations: {a: b}, web_annotations: {c: d}"), []string{
			"restart Deployment awx-task <- spec.annotations",
			"restart Deployment awx-web <- spec.web_annotations",
		}},
		"two fields of which either would do": {awxWith(""), awxWith("annotations: {a: b}, web_annotations: {a: b}"), []string{
			"restart Deployment awx-task <- spec.annotations",
			"restart Deployment awx-web <- spec.annotations, spec.web_annotations",
		}},
		"a Secret and a file": {
			awxWith(files) + secret("ldap", "ldap-password: one") + core("ConfigMap", "mine", "data: {a.py: A = 1}"),
			awxWith(files) + secret("ldap", "ldap-password: two") + core("ConfigMap", "mine", "data: {a.py: A = 2}"), []string{
				"restart Deployment awx-task <- ConfigMap mine (a.py), Secret ldap (ldap-password)",
				"restart Deployment awx-web <- ConfigMap mine (a.py), Secret ldap (ldap-password)",
				"run Job awx-migration <- ConfigMap mine (a.py), Secret ldap (ldap-password)",
			}},
		"another resource": {awxWith(""), awxWith("") + resourceOf("AWXBackup", "once", "deployment_name: awx"), []string{
			"run Job awx-migration <- AWXBackup once", "run Job once-backup <- AWXBackup once",
		}},
		"a field of another resource": {
			awxWith("") + resourceOf("AWXBackup", "once", "deployment_name: awx"),
			awxWith("") + resourceOf("AWXBackup", "once", "deployment_name: awx, verify: true"),
			[]string{"run Job once-backup <- AWXBackup once: spec.verify"},
		},
		"one of two instances": {
			awxWith("") + resourceOf("AWX", "other", ""), awxWith("admin_user: boss") + resourceOf("AWX", "other", "admin_email: a@example.com"),
			[]string{"run Job awx-migration <- spec.admin_user", "run Job other-migration <- spec.admin_email"},
		},
		"no pod to restart": {awxWith("replicas: 0"), awxWith("replicas: 0, annotations: {a: b}"), nil},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			assert.Equal(t, c.want, summary(Compare(side(t, c.old), side(t, c.new)), Restart, Run))
		})
	}
}

func TestAnotherSpellingIsNoChange(t *testing.T) {
	old := awxWith("replicas: 1, postgres_storage_requirements: {requests: {storage: 8192Mi}}") + secret("a", "k: v")
	new := core("Secret", "a", "type: Opaque, data: {k: dg==}") + awxWith("no_log: true")

	assert.Equal(t, "No changes.\n", Compare(side(t, old), side(t, new)).Text(false))
}

func TestRenderedObjectsNameTheFilesAndPlacesThatChange(t *testing.T) {
	old := side(t, manifests(t, awxWith("")))

	assert.Equal(t, []string{
		"restart Deployment awx-task <- pod.nodeSelector",
		"restart Deployment awx-web <- ConfigMap awx-awx-configmap (nginx_conf)",
		"run Job awx-migration <- pod.nodeSelector",
		"run Job awx-secrets <- pod.nodeSelector",
		"update ConfigMap awx-awx-configmap <- data.nginx_conf",
	}, summary(Compare(old, side(t, awxWith("nginx_worker_processes: 3, task_node_selector: {a: b}")))))
}

func TestRunningJobsAreDrainedOrKilled(t *testing.T) {
	const drain, change, upgrade = "termination_grace_period_seconds: 600, ", "task_annotations: {a: b}", "image: quay.io/ansible/awx, image_version: 25.0.0"
	const none = "termination_grace_period_seconds: 0, "
	const cut = drain + "patches: [{target: {name: awx-task}, patch: {spec: {template: {spec: {terminationGracePeriodSeconds: 5}}}}}], "
	const quickDatabase = "patches: [{target: {kind: StatefulSet}, patch: {spec: {template: {spec: {terminationGracePeriodSeconds: 30}}}}}], "
	for _, c := range []struct{ old, new, want string }{
		{cut, cut + change, "killed after 5 seconds"},
		{drain, cut, "drained, for up to 600 seconds"},
		{cut, cut + upgrade, "drained, for up to 600 seconds"},
		{"", change, "drained, for up to 3600 seconds"},
		{none, none + change, "killed, since termination_grace_period_seconds is 0"},
		{none, drain, "drained, for up to 600 seconds"},
		{none + "replicas: 2", drain + "replicas: 0", "killed, since the old pods were rendered without"},
		{drain, none, "drained"},
		{none, drain + upgrade, "drained"},
		{drain, none + upgrade, "killed"},
		{none, none + "upgrade_drain_timeout: 60, " + upgrade, "drained, for up to 60 seconds"},
		{none + "upgrade_drain_timeout: 60, ", none + "upgrade_drain_timeout: 60, " + change, "killed, since termination_grace_period_seconds is 0"},
		{none, drain + "image_registry: mirror.example.com", "drained"},
		{"", change + ", postgres_priority_class: high", "drained, for up to 3600 seconds"},
		{"", "idle_deployment: true", "drained, for up to 3600 seconds"},
		{quickDatabase, quickDatabase + "idle_deployment: true", "killed, since the database's pod does not wait"},
		{none + "replicas: 2", none + "replicas: 1", "killed"},
	} {
		assert.Contains(t, Compare(side(t, awxWith(c.old)), side(t, awxWith(c.new))).Text(false), "running jobs are "+c.want, "%s to %s", c.old, c.new)
	}
}

func TestARestoreStopsAWXAndRollsNothing(t *testing.T) {
	assert.Equal(t, []string{"downtime Deployment awx-task <- AWXRestore undo", "downtime Deployment awx-web <- AWXRestore undo"},
		summary(Compare(side(t, awxWith("")), side(t, awxWith("")+restoreWith("force_drop_db: true"))), Downtime, Restart))
}

func TestAnUpgradeSaysWhetherItHasAWayBack(t *testing.T) {
	const upgrade = "image: quay.io/ansible/awx, image_version: 25.0.0"
	for want, input := range map[string]string{
		"it refuses to change the schema": awxWith(upgrade),
		"it makes a backup and migrates":  awxWith(upgrade) + resourceOf("AWXBackup", "once", "deployment_name: awx"),
		"with no backup of its own":       awxWith(upgrade + ", skip_checks: [backup_before_upgrade]"),
	} {
		assert.Contains(t, Compare(side(t, awxWith("")), side(t, input)).Text(false), want)
	}
}

func TestACopyToAnExternalDatabaseNeedsItsSource(t *testing.T) {
	const external = "postgres_managed: false, postgres_configuration_secret: new, old_postgres_configuration_secret: "
	text := func(source string) string {
		return Compare(side(t, awxWith("")), side(t, awxWith(external+source))).Text(false)
	}

	assert.Contains(t, text("sealed"), "it is pruned before it is copied")
	assert.NotContains(t, text("sealed, postgres_upgrade_from: 15"), "pruned")
	assert.NotContains(t, text("awx-postgres-configuration"), "StatefulSet")
}

func TestASingleBackupIsMadeOnceForItsName(t *testing.T) {
	once := resourceOf("AWXBackup", "once", "deployment_name: awx")
	renamedJob := Compare(side(t, awxWith("")+once), side(t, awxWith("job_annotations: {a: b}")+once)).Text(false)

	assert.Contains(t, renamedJob, "made once for its name")
	assert.NotContains(t, renamedJob, "it takes a backup")
	assert.Contains(t, Compare(side(t, awxWith("")), side(t, awxWith("")+once)).Text(false), "it takes a backup")
}

func TestDowntime(t *testing.T) {
	const move = "postgres_major_version: 16, postgres_upgrade_from: 15"
	both := func(cause string) []string {
		return []string{"downtime Deployment awx-task <- " + cause, "downtime Deployment awx-web <- " + cause}
	}
	for name, c := range map[string]struct {
		old, new string
		want     []string
	}{
		"a rollout":                        {awxWith(""), awxWith("annotations: {a: b}"), nil},
		"a move":                           {awxWith(""), awxWith(move), both("spec.postgres_upgrade_from")},
		"a rollout with the move still in": {awxWith(move), awxWith(move + ", annotations: {a: b}"), nil},
		"taking the move out":              {awxWith(move), awxWith("postgres_major_version: 16"), nil},
		"a restore that refuses":           {awxWith(""), awxWith("") + restoreWith(""), nil},
		"no replicas":                      {awxWith(""), awxWith("replicas: 0"), both("spec.replicas")},
		"an instance that is down":         {awxWith("replicas: 0"), awxWith("replicas: 0, " + move), nil},
		"the database restarts":            {awxWith(""), awxWith("postgres_extra_args: [-d1]"), []string{"downtime StatefulSet awx-postgres-15 <- spec.postgres_extra_args"}},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			assert.Equal(t, c.want, summary(Compare(side(t, c.old), side(t, c.new)), Downtime, DataRisk, Refused))
		})
	}
}

// e2e/diff_test.go holds the refusals of AWX's fields to a real API server. These are their steps, and the other kinds.
func TestARefusalComesWithItsSteps(t *testing.T) {
	job := func(annotations, image string) string {
		return "---\n{apiVersion: batch/v1, kind: Job, metadata: {name: j, annotations: {" + annotations + "}}, spec: {template: {spec: {containers: [{name: a, image: " + image + "}]}}}}\n"
	}
	binding := func(kind string) string {
		return "---\n{apiVersion: rbac.authorization.k8s.io/v1, kind: RoleBinding, metadata: {name: b}, roleRef: {kind: " + kind + ", name: r}}\n"
	}
	for name, c := range map[string]struct{ old, new, want string }{
		"a larger database": {awxWith(""), awxWith("postgres_storage_requirements: {requests: {storage: 20Gi}}"),
			"set postgres_volume_size: 20Gi"},
		"a smaller database":  {awxWith(""), awxWith("postgres_storage_requirements: {requests: {storage: 1Gi}}"), `\(1\) Take a backup.*delete pvc postgres-15-awx-postgres-15-0.*AWXRestore`},
		"another class":       {awxWith(""), awxWith("postgres_storage_class: fast, postgres_storage_requirements: {requests: {storage: 20Gi}}"), `\(1\) Take a backup`},
		"a smaller PVC":       {awxWith("projects_persistence: true"), awxWith("projects_persistence: true, projects_storage_size: 1Gi"), "cannot shrink"},
		"a Job":               {job("", "a"), job("", "b"), "delete job j"},
		"a role":              {binding("Role"), binding("ClusterRole"), "delete rolebinding b"},
		"a Secret's type":     {secret("s", "a: b"), core("Secret", "s", "type: kubernetes.io/tls, stringData: {a: b}"), "delete secret s"},
		"an immutable object": {core("ConfigMap", "c", "immutable: true, data: {a: b}"), core("ConfigMap", "c", "immutable: true, data: {a: c}"), "delete configmap c"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			report := Compare(side(t, c.old), side(t, c.new))

			require.Len(t, report.Changes, 1)
			assert.Equal(t, Refused, report.Changes[0].Effect)
			assert.Regexp(t, c.want, report.Changes[0].Remedy())
		})
	}

	const force = "kustomize.toolkit.fluxcd.io/force: enabled"
	assert.Equal(t, []string{"run Job j <- pod.containers.a.image"}, summary(Compare(side(t, job(force, "a")), side(t, job(force, "b")))))
	assert.Empty(t, summary(Compare(side(t, job(force, "a")), side(t, job("", "b"))), Refused), "Flux goes by the live object too")
}

func TestTheWorstInstanceAndEffectComeFirst(t *testing.T) {
	old := resourceOf("AWX", "a", "") + resourceOf("AWX", "b", "") + secret("unused", "k: one")
	new := resourceOf("AWX", "a", "admin_user: boss") + resourceOf("AWX", "b", "postgres_storage_class: fast, web_annotations: {a: b}, secret_key_secret: k") + secret("unused", "k: two")

	var order []string
	for _, c := range Compare(side(t, old), side(t, new)).Changes {
		order = append(order, c.instance+" "+string(c.Effect))
	}

	assert.Equal(t, []string{"b data-risk", "b refused", "b restart", "b run", "b update", "a run", "a update", " update"}, slices.Compact(order))
}
