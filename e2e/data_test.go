//go:build e2e && doubles

package e2e

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/awx-krm/awx-krm/e2e/harness"
)

const (
	noPods     = "replicas: 0"
	liveWriter = "{web_replicas: 0, task_extra_env: [{name: DOUBLE_LIVE_WRITER, value: '1'}]}"
)

// Forty partitions make more objects than one batch of a load holds.
const seedRows = `
SELECT format('CREATE TABLE main_jobevent_2020_%s PARTITION OF main_jobevent FOR VALUES FROM (%L) TO (%L)',
	day, date '2020-01-01' + day, date '2020-01-02' + day) FROM generate_series(0, 39) day \gexec
INSERT INTO main_jobevent (job_created, event, stdout)
	SELECT date '2020-01-01' + n % 40, 'seed', E'public.x\t''é\n\\.\n' || n FROM generate_series(1, 200) n;
INSERT INTO main_organization (name) VALUES ('seed');`

const addRows = `
INSERT INTO main_jobevent (job_created, event) VALUES ('2020-01-05', 'later');
INSERT INTO main_organization (name) VALUES ('later ' || clock_timestamp());`

// rowsOf sums up every row but the live writer's, and the indexes of the seeded partitions.
func rowsOf(db harness.Database) string {
	return db.SQL(`
SELECT count(*), md5(string_agg(e::text || e.tableoid::regclass, '' ORDER BY id)) FROM public.main_jobevent e WHERE event <> 'live';
SELECT string_agg(o::text, '' ORDER BY id) FROM public.main_organization o;
SELECT count(*) FROM pg_indexes WHERE schemaname = 'public' AND tablename LIKE 'main_jobevent_2020%';`)
}

func ourSchemas(db harness.Database) string {
	return db.SQL("SELECT string_agg(nspname, ' ' ORDER BY nspname) FROM pg_namespace WHERE nspname LIKE 'awx_krm%'")
}

func dataResource(kind, name, awx, fields string) string {
	resources := map[string]string{"AWXBackup": "backup", "AWXRestore": "restore"}[kind] + "_resource_requirements"
	return fmt.Sprintf("apiVersion: awx.ansible.com/v1beta1\nkind: %s\nmetadata: {name: %s}\nspec: {deployment_name: %s, %s: %s, %s}\n",
		kind, name, awx, resources, "{requests: {cpu: 1m, memory: 1Mi}, limits: {memory: 256Mi}}", fields)
}

// startJob applies the documents, and names the Job that starts with the prefix.
func startJob(t *testing.T, ns *harness.Namespace, prefix string, documents ...string) string {
	t.Helper()
	manifests := ns.Render(documents...)
	ns.Apply(manifests)
	return harness.Find(t, manifests, "Job", prefix).Name
}

func jobSucceeds(ns *harness.Namespace, job string) (logs string) {
	ns.JobComplete(job)
	return ns.Logs(harness.Job(job), "")
}

func jobFails(t *testing.T, ns *harness.Namespace, job, reason string) {
	t.Helper()
	ns.JobFailed(job)
	logs, _ := ns.TryLogs(harness.Job(job), "") // the later containers never started
	assert.Contains(t, logs, reason)
}

// jobRefuses requires the reason in the log, and in the pod's message.
func jobRefuses(t *testing.T, ns *harness.Namespace, job, reason string) {
	t.Helper()
	jobFails(t, ns, job, reason)
	assert.Regexp(t, "(?m)^Refused: .*"+regexp.QuoteMeta(reason), ns.JobRefused(job))
}

// shelf is a pod that has a claim at /backups.
type shelf struct {
	t  *testing.T
	ns *harness.Namespace
}

const shelfPod = `
apiVersion: v1
kind: Pod
metadata: {name: shelf}
spec:
  terminationGracePeriodSeconds: 0
  securityContext: {runAsNonRoot: true, fsGroup: 26, fsGroupChangePolicy: OnRootMismatch, seccompProfile: {type: RuntimeDefault}}
  containers:
    - name: shelf
      image: quay.io/sclorg/postgresql-15-c9s:latest
      command: [sleep, infinity]
      workingDir: /backups
      securityContext: {allowPrivilegeEscalation: false, capabilities: {drop: [ALL]}}
      volumeMounts: [{name: backups, mountPath: /backups}]
  volumes: [{name: backups, persistentVolumeClaim: {claimName: %s}}]
`

func openShelf(t *testing.T, ns *harness.Namespace, claim string) shelf {
	ns.Apply(fmt.Sprintf(shelfPod, claim))
	ns.Wait("pod/shelf", "condition=Ready")
	return shelf{t, ns}
}

func (s shelf) run(script string) string {
	return s.ns.Exec("shelf", "shelf", "sh", "-ec", script)
}

// folders lists hidden ones too.
func (s shelf) folders() []string {
	return strings.Fields(s.run("ls -A"))
}

func (s shelf) put(localFolder, name string) {
	files, err := filepath.Glob(harness.Path(s.t, localFolder+"/*"))
	require.NoError(s.t, err)
	require.NotEmpty(s.t, files)
	for _, file := range files {
		content, err := os.ReadFile(file)
		require.NoError(s.t, err)
		_, err = s.ns.TryExec(string(content), "shelf", "shelf", "sh", "-c", `mkdir -p "$0" && cat >"$0/$1"`, name, filepath.Base(file))
		require.NoError(s.t, err)
	}
}

// putDamaged copies a backup with the end of its dump cut off. Like the operator's it has no
// manifest, so the damage shows only in the middle of the load.
func (s shelf) putDamaged(from, name string) {
	s.run(fmt.Sprintf("cp -r %s %s; cd %[2]s; rm awx-krm.json; truncate --size=-200 tower.db", from, name))
}

// killDuringLoad holds a Job's load at its first index, and ends it with no time to tidy up.
func killDuringLoad(ns *harness.Namespace, db harness.Database, start func() string) {
	db.AdminSQL(`
CREATE SCHEMA hold; GRANT USAGE ON SCHEMA hold TO PUBLIC;
CREATE FUNCTION hold.on() RETURNS event_trigger LANGUAGE plpgsql AS 'BEGIN PERFORM pg_sleep(3600); END';
CREATE EVENT TRIGGER hold ON ddl_command_end WHEN TAG IN ('CREATE INDEX') EXECUTE FUNCTION hold.on();`)
	job := start()
	awaitSleeper(ns, db)
	ns.Kubectl("delete", "job", job, "--cascade=orphan")
	ns.Kubectl("delete", "pod", "-l", harness.Job(job), "--grace-period=1")
	db.AdminSQL("SELECT pg_terminate_backend(pid) FROM pg_stat_activity WHERE application_name = 'awx-krm-load' ORDER BY backend_start DESC; DROP SCHEMA hold CASCADE")
}

func awaitSleeper(ns *harness.Namespace, db harness.Database) {
	ns.Eventually(func() error {
		if db.AdminSQL("SELECT count(*) FROM pg_stat_activity WHERE wait_event = 'PgSleep'") == "0" {
			return fmt.Errorf("no session of %s is held yet", db.Pod)
		}
		return nil
	})
}
