package diff

import (
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/awx-krm/awx-krm/internal/gitops"
	"github.com/awx-krm/awx-krm/internal/object"
)

// What mutation_test.go cannot try: what is added, what is inside a text, and what takes two changes or a dump.

type verdictCase struct{ old, new, says string }

func checkVerdicts(t *testing.T, verdict string, cases map[string]verdictCase) {
	for name, c := range cases {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			report := predict(side(t, c.old), side(t, c.new))

			assert.Contains(t, report.verdict(), verdict, report.Text(false))
			assert.Contains(t, report.Text(false), c.says)
			assert.NotContains(t, report.Text(false), "s3cret")
		})
	}
}

func custom(apiVersion, kind, name, spec string) string {
	return "---\n{apiVersion: " + apiVersion + ", kind: " + kind + ", metadata: {name: " + name + "}, spec: {" + spec + "}}\n"
}

func withSetting(name, value string) string {
	return awxWith("extra_settings: [{setting: \"" + name + "\", value: \"" + value + "\"}]")
}

func withSettingsFile(spec, python string) string {
	return awxWith(spec+"extra_settings_files: {secrets: [{name: mine, key: a.py}]}") + secret("mine", `a.py: "`+python+`"`)
}

// withDatabases has a file that sets all of DATABASES.
func withDatabases(entries string) string {
	return withSettingsFile("", `DATABASES = {'default': {\n  `+entries+`\n}}`)
}

func withRelease(name, spec string) string {
	return withHost("awx-postgresql") + custom("helm.toolkit.fluxcd.io/v2", "HelmRelease", name, spec)
}

func withPatch(kind, patch string) string {
	return awxWith("patches: [{target: {kind: " + kind + "}, patch: {spec: {template: {spec: {" + patch + "}}}}}]")
}

func withSchedule(spec string) string {
	return awxWith("") + resourceOf("AWXBackup", "nightly", "deployment_name: awx, "+spec)
}

func withCluster(spec string) string {
	return awxWith(external) + custom("postgresql.cnpg.io/v1", "Cluster", "pg", spec)
}

func withHost(host string) string {
	return awxWith(external + "postgres_connection: {host: '" + host + "'}")
}

func fluxKustomization(spec string) string {
	return custom("kustomize.toolkit.fluxcd.io/v1", "Kustomization", "apps", spec)
}

func claimWith(metadata, class string) string {
	return core("PersistentVolumeClaim", "mine, "+metadata, "spec: {storageClassName: "+class+"}")
}

func TestWhatIsNotKnownToBeHarmlessIsARisk(t *testing.T) {
	const fromEnv, forced = `import os\nSECRET_KEY = os.environ['KEY']`, "labels: {" + gitops.FluxForce + ": Enabled}"
	const daily, store = "schedule: '@daily', ", "s3: {bucket: a}"
	awx, alias := awxWith(""), func(name string) string {
		return core("Service", "pg", "spec: {type: ExternalName, externalName: "+name+"}")
	}
	generated := func(interval string) string {
		return awx + custom("external-secrets.io/v1", "ExternalSecret", "awx-secret-key", "refreshInterval: "+interval+", dataFrom: [{sourceRef: {generatorRef: {name: a}}}]")
	}
	servers := func(labels ...string) string {
		text := core("Service", "pg", "spec: {selector: {app: pg}}")
		for i, label := range labels {
			text += custom("apps/v1", "StatefulSet", "pg-"+strconv.Itoa(i), "template: {metadata: {labels: {app: "+label+"}}}")
		}
		return text
	}
	checkVerdicts(t, "puts data at risk", map[string]verdictCase{
		"a key in a setting":        {awx, withSetting("SECRET_KEY", "'s3cret'"), "the setting SECRET_KEY"},
		"that setting removed":      {withSetting("SECRET_KEY", "'s3cret'"), awx, "the setting SECRET_KEY"},
		"a host in a file":          {withSettingsFile("", "A = 1"), withSettingsFile("", "DATABASES['default']['HOST'] = 's3cret'"), "the setting DATABASES"},
		"a host through an alias":   {withSettingsFile("", `db = DATABASES['default']\ndb['HOST'] = 'a'`), withSettingsFile("", `db = DATABASES['default']\ndb['HOST'] = 'b'`), "DATABASES"},
		"a key through a name":      {withSettingsFile("", `K = 'a'\nSECRET_KEY = K`), withSettingsFile("", `K = 'b'\nSECRET_KEY = K`), "SECRET_KEY"},
		"a key in a block":          {withSettingsFile("", `if A:\n  SECRET_KEY = 'a'`), withSettingsFile("", `if not A:\n  SECRET_KEY = 'a'`), "SECRET_KEY"},
		"a key from a block":        {withSettingsFile("", `with open('/a') as f:\n  K = f.read()\nSECRET_KEY = K`), withSettingsFile("", `with open('/b') as f:\n  K = f.read()\nSECRET_KEY = K`), "SECRET_KEY"},
		"a host from a tuple":       {withSettingsFile("", `H, PASSWORD = 'a', 'p'\nDATABASES['default']['HOST'] = H`), withSettingsFile("", `H, PASSWORD = 'b', 'p'\nDATABASES['default']['HOST'] = H`), "DATABASES"},
		"a host after a password":   {withDatabases("'PASSWORD': f(1, 2), 'HOST': 'a'"), withDatabases("'PASSWORD': f(1, 2), 'HOST': 'b'"), "DATABASES"},
		"a host after an option":    {withDatabases("'OPTIONS': {'sslmode': 'a'}, 'HOST': 'a'"), withDatabases("'OPTIONS': {'sslmode': 'a'}, 'HOST': 'b'"), "DATABASES"},
		"libpq's address in a file": {withSettingsFile("", "A = 1"), withSettingsFile("", "os.environ['PGHOSTADDR'] = 'a'"), "DATABASES"},
		"a key through a variable":  {withSettingsFile("web_extra_env: [{name: KEY, value: a}], ", fromEnv), withSettingsFile("web_extra_env: [{name: KEY, value: b}], ", fromEnv), "SECRET_KEY"},
		"another projects folder":   {awxWith(projects), awxWith(projects + `extra_settings: [{setting: PROJECTS_ROOT, value: "'/tmp'"}]`), "PROJECTS_ROOT"},
		"libpq's address":           {awx, awxWith("task_extra_env: [{name: PGHOSTADDR, value: 192.0.2.1}]"), "the variable PGHOSTADDR"},
		"a host alias":              {withHost("pg"), awxWith(external + "postgres_connection: {host: pg}, host_aliases: [{ip: 192.0.2.1, hostnames: [pg]}]"), "another address"},
		"a Service to another host": {withHost("pg.ns.svc") + alias("a"), withHost("pg.ns.svc") + alias("b"), "spec.externalName"},
		"a Flux variable": {withHost("${HOST}") + fluxKustomization("postBuild: {substitute: {HOST: a}}"),
			withHost("${HOST}") + fluxKustomization("postBuild: {substitute: {HOST: b}}"), "the database's host"},
		"another user": {awxWith(external) + secret("db", login+"host: a"), awxWith(external) + secret("db", "username: s3cret, password: p, database: awx, host: a"), "user changes"},
		"a second source of the key": {awx + secret("awx-secret-key", "secret_key: a"),
			awx + secret("awx-secret-key", "secret_key: a") + fromStore("a", "1h"), "other objects set it"},
		"a key that is no longer kept": {awx + secret("awx-secret-key, annotations: {"+gitops.FluxPrune+": Disabled}", "secret_key: a"),
			awx + secret("awx-secret-key", "secret_key: a"), "may be deleted"},
		"a generator that runs again":       {generated("0s"), generated("1h"), "spec.refreshInterval"},
		"another server behind the Service": {withHost("pg") + servers("pg", "old"), withHost("pg") + servers("old", "pg"), "another server"},
		"a copy of another database": {awxWith(external) + secret("db", login+"host: a"),
			awxWith("old_postgres_configuration_secret: old") + secret("old", login+"host: b"), "another database"},

		"a parameter":                {awx, awxWith("postgres_extra_settings: [{setting: fsync, value: 'off'}]"), "a parameter changes"},
		"an argument":                {awx, awxWith("postgres_extra_args: [-c, data_directory=/tmp]"), "pod.containers.postgres.args"},
		"an init command":            {awx, awxWith(`postgres_data_volume_init: true, postgres_init_container_commands: "chown 26 /a\nrm -r /var/lib/pgsql/data"`), "pod.initContainers"},
		"another build":              {awx, awxWith("postgres_image: 'postgres:15'"), "one build"},
		"another C library":          {awxWith("postgres_image: 'postgres:15'"), awxWith("postgres_image: 'postgres:15-alpine'"), "one build"},
		"an unknown major":           {awxWith("postgres_image: 'example.org/db:1'"), awxWith("postgres_image: 'example.org/db:2'"), "one build"},
		"a recovery":                 {withCluster(""), withCluster("bootstrap: {recovery: {source: a}}"), "spec.bootstrap.recovery.source"},
		"a first retention":          {withCluster("backup: {target: primary}"), withCluster("backup: {target: primary, retentionPolicy: 7d}"), "retentionPolicy"},
		"a database that is dropped": {withCluster(""), withCluster("") + custom("postgresql.cnpg.io/v1", "Database", "awx", "name: awx, ensure: absent"), "it drops"},
		"an older AWX":               {withSchedule(daily), awxWith("image: quay.io/ansible/awx, image_version: 24.5.0") + backupWith(""), "it refuses a database that the new image cannot open"},
		"a restore of an operator's": {awx, awx + custom("pgv2.percona.com/v2", "PerconaPGRestore", "undo", ""), "replaces or converts"},

		"fewer backups":     {withSchedule(daily + "keep: 30"), withSchedule(daily + "keep: 1"), "up to 29 backups will be deleted"},
		"a first keep":      {withSchedule(daily), withSchedule(daily + "keep: 7"), "all but the newest 7"},
		"rarer backups":     {withSchedule(daily), withSchedule("schedule: '@weekly'"), "less often"},
		"a shorter history": {withSchedule(daily + "keep: 7"), withSchedule("schedule: '@hourly', keep: 7"), "less far back"},
		"a bucket in a variable": {withSchedule(daily+"s3: {bucket: '${B}'}") + fluxKustomization("postBuild: {substitute: {B: a}}"),
			withSchedule(daily+"s3: {bucket: '${B}'}") + fluxKustomization("postBuild: {substitute: {B: b}}"), "S3"},
		"no copy in S3":                   {withSchedule(daily + store), withSchedule(daily), "if their PVC is\n"},
		"a backup of another AWX":         {backupWith(""), resourceOf("AWXBackup", "nightly", "deployment_name: other, "+daily), "it backs up another AWX"},
		"no login to S3":                  {withSchedule(daily+"s3: {bucket: a, credentials_secret: s3}") + sealed("s3", "AWS_ACCESS_KEY_ID: a, AWS_SECRET_ACCESS_KEY: b"), withSchedule(daily + "s3: {bucket: a, credentials_secret: s3}"), "login to S3"},
		"a dump without data":             {withSchedule(daily), withSchedule(daily + "pg_dump_suffix: --schema-only"), "may lack data"},
		"a backup whose AWX is elsewhere": {backupWith("keep: 30"), backupWith("keep: 1"), "up to 29 backups"},

		"a PVC that becomes a hook":                {claimWith("", "a"), claimWith("annotations: {"+gitops.ArgoHook+": Sync}", "a"), "Undo the change to metadata.annotations"},
		"a PVC that was forced":                    {claimWith(forced, "a"), claimWith("", "b"), "applied by force"},
		"a Kustomization's force":                  {claimWith("", "a") + fluxKustomization("force: true"), claimWith("", "b") + fluxKustomization("force: true"), "applied by force"},
		"a PVC whose protection was never applied": {awx + claimWith("annotations: {"+gitops.ArgoSyncOptions+": Prune=false, "+gitops.ArgoHook+": Skip}", "a"), awx, "it is pruned"},
	})
}

func TestWhereDiffCannotTellItSaysWhy(t *testing.T) {
	const file, move = "extra_settings_files: {secrets: [{name: mine, key: a.py}]}", "postgres_major_version: 16, postgres_upgrade_from: 15"
	server := func(size string) string {
		return awxWith(external) + custom("rds.aws.upbound.io/v1", "Instance", "pg", "identifier: "+size+", writeConnectionSecretToRef: {name: db}")
	}
	offSite := resourceOf("AWXBackup", "off-site", "deployment_name: awx, schedule: '@daily', s3: {bucket: a}")
	monthly := resourceOf("AWXBackup", "monthly", "deployment_name: awx, schedule: '@monthly', keep: 12")
	checkVerdicts(t, "cannot tell whether data is at risk", map[string]verdictCase{
		"sealed settings":       {awxWith(file) + sealed("mine", "a.py: one"), awxWith(file) + sealed("mine", "a.py: two"), "/etc/tower/conf.d/a.py"},
		"settings of elsewhere": {awxWith(""), awxWith(file), "the input does not show them"},
		"unlisted variables": {awxWith(""), awxWith("patches: [{target: {name: awx-web}, patch: {spec: {template: {spec: {containers: [{name: awx-web, envFrom: [{secretRef: {name: more}}]}]}}}}}]"),
			"the input does not list them"},
		"an unknown operator":     {server("a"), server("b"), "Instance pg changes, and may be what makes the Secret"},
		"the end of a move":       {awxWith(move), awxWith("postgres_major_version: 16"), "only the cluster records that"},
		"the last schedule":       {withSchedule("schedule: '@daily'"), awxWith(""), "the last backup schedule"},
		"the last schedule to S3": {withSchedule("schedule: '@daily'") + offSite, withSchedule("schedule: '@daily'"), "no other of the input writes there"},
		"the frequent schedule":   {withSchedule("schedule: '@daily', keep: 7") + monthly, awxWith("") + monthly, "no other of the input runs as often"},
		"the long schedule":       {withSchedule("schedule: '@daily', keep: 7") + monthly, withSchedule("schedule: '@daily', keep: 7"), "reaches as far back"},
		"the database's chart":    {withRelease("postgresql", "chart: {spec: {version: 15.x}}"), withRelease("postgresql", "chart: {spec: {version: 16.x}}"), "spec.chart.spec.version"},
		"that chart removed":      {withRelease("awx-postgresql", ""), withHost("awx-postgresql"), "it is pruned"},
		"a Kustomization": {awxWith(projects) + fluxKustomization(""), awxWith(projects) + fluxKustomization("commonMetadata: {annotations: {"+gitops.FluxPrune+": enabled}}"),
			"does not show what it applies"},
	})
}

func TestRoutineChangesAreQuiet(t *testing.T) {
	awx := awxWith("")
	checkVerdicts(t, "no data is at risk", map[string]verdictCase{
		"a setting":                {awx, withSetting("MAX_PAGE_SIZE", "500"), ""},
		"a setting of a like name": {awx, withSetting("SOCIAL_AUTH_GITHUB_SECRET_KEY", "'a'"), ""},
		"a file around the key": {withSettingsFile("", `SECRET_KEY = 'a'\nA = 1`),
			withSettingsFile("", `# DATABASES\nB = {'SECRET_KEY': SECRET_KEY}\nSECRET_KEY='a'  # the same\nDATABASES['default']['CONN_MAX_AGE'] = 60`), ""},
		"a password among the entries": {withDatabases("'HOST': 'a', 'PASSWORD': 'one'"),
			withDatabases("'CONN_MAX_AGE': 0, 'HOST': 'a', 'PASSWORD': os.getenv('P', ''), 'OPTIONS': {'sslmode': 'require'},"), ""},
		"options as a whole": {withSettingsFile("", "A = 1"),
			withSettingsFile("", `DATABASES['default']['OPTIONS'] = {'sslmode': 'require'}\nDATABASES['default'].update(CONN_MAX_AGE=0)`), ""},
		"a chart's resources": {withRelease("postgresql", "interval: 1h"), withRelease("postgresql", "interval: 5m, values: {primary: {resources: {limits: {cpu: 1}}}}"), ""},
		"another app's chart": {withRelease("grafana", ""), withHost("awx-postgresql"), ""},
		"a renamed schedule":  {withSchedule("schedule: '@daily', keep: 7"), awx + resourceOf("AWXBackup", "daily", "deployment_name: awx, schedule: '0 3 * * *', keep: 7"), ""},
		"a variable":          {awx, awxWith("task_extra_env: [{name: PGSSLMODE, value: require}, {name: TZ, value: UTC}]"), ""},
		"an authority":        {awxWith(external), awxWith(external + "ca_trust_bundle: /etc/ca.crt, postgres_keepalives: false"), ""},
		"tuning":              {awx, awxWith("postgres_extra_settings: [{setting: max_connections, value: '500'}], postgres_extra_args: [-c, work_mem=8MB]"), ""},
		"a mirror":            {awx, awxWith("image_registry: mirror.example.org"), ""},
		"a safer pod":         {awx, awxWith("pod_security: restricted, postgres_resource_requirements: {limits: {memory: 1Gi}}, postgres_selector: {a: b}"), ""},
		"an owner":            {awx, awxWith("postgres_data_volume_init: true"), ""},
		"an exporter":         {awx, withPatch("StatefulSet", "containers: [{name: exporter, image: exporter}]"), ""},
		"a pause":             {withSchedule("schedule: '@daily'"), awxWith("idle_deployment: true") + backupWith(""), ""},
		"another hour":        {withSchedule("schedule: '@daily', keep: 7"), withSchedule("schedule: '30 4 * * *', time_zone: UTC, keep: 7"), ""},
		"more backups":        {withSchedule("schedule: '@daily', keep: 7"), withSchedule("schedule: '0 */12 * * *', keep: 14, verify: true, s3: {bucket: a}"), ""},
		"a minor":             {withCluster("imageName: 'postgresql:16.4'"), withCluster("imageName: 'mirror.example.org/postgresql:16.6'"), ""},
		"a first backup":      {withCluster(""), withCluster("backup: {retentionPolicy: 7d}"), ""},
		"kept longer":         {withCluster("backup: {retentionPolicy: 7d}"), withCluster("backup: {retentionPolicy: 30d}"), ""},
		"a skipped object":    {awx, awx + core("ConfigMap", "mine, annotations: {"+gitops.ArgoHook+": Skip}", ""), "Argo CD does not apply it"},
		"a copy, whose source stays": {awx, awxWith("postgres_managed: false, postgres_configuration_secret: new, old_postgres_configuration_secret: old") +
			secret("old", login+"host: awx-postgres-15"), "StatefulSet awx-postgres-15"},
	})
}

func TestAnOverlayOnTheRenderedObjects(t *testing.T) {
	old := side(t, awxWith("")+backupWith("keep: 7"))
	inFile := func(key, from, to string) func(object.Fields) {
		return func(f object.Fields) { f.At("data")[key] = strings.Replace(f.Text("data", key), from, to, 1) }
	}
	for says, c := range map[string]struct {
		kind, name string
		edit       func(object.Fields)
	}{
		"persistentVolumeClaimRetentionPolicy": {"StatefulSet", "awx-postgres-15", func(f object.Fields) {
			f.At("spec").Ensure("persistentVolumeClaimRetentionPolicy")["whenDeleted"] = "Delete"
		}},
		"spec.externalName":      {"Service", "awx-postgres-15", func(f object.Fields) { f.At("spec")["externalName"] = "other" }},
		"the setting DATABASES":  {"ConfigMap", "awx-awx-configmap", inFile("credentials.py", `"awx-postgres-15"`, `"other"`)},
		"the setting SECRET_KEY": {"ConfigMap", "awx-awx-configmap", inFile("settings", "/etc/tower/SECRET_KEY", "/etc/other")},
		"retention.py":           {"ConfigMap", "nightly-backup", inFile("retention.py", "keep - 1", "0")},
	} {
		for _, o := range old.objects {
			if o.Kind == c.kind && o.Name == c.name {
				fields := o.Fields()
				c.edit(fields)
				overlaid := replacing(old, o, fields)
				overlaid.inputs = old.inputs
				report := predict(old, overlaid)

				assert.Empty(t, summary(report, Refused), says)
				assert.True(t, report.Blocks(), says)
				assert.Contains(t, report.Text(false), says)
				c.edit = nil
			}
		}
		assert.Nil(t, c.edit, "no %s %s", c.kind, c.name)
	}
}

func TestWhatADumpCannotShow(t *testing.T) {
	const tracked = "labels: {kustomize.toolkit.fluxcd.io/name: awx}"
	key, fetched := awxWith("")+secret("awx-secret-key", "secret_key: a"), awxWith("")+fromStore("a", "1h")
	live := func(text string) *Side {
		s, err := Dump(read(t, asLive(text)))
		require.NoError(t, err)
		return s
	}
	applied := strings.ReplaceAll(manifests(t, awxWith("")), "\n  labels:\n", "\n  labels:\n    kustomize.toolkit.fluxcd.io/name: awx\n") + secret("any", "a: b")
	for says, c := range map[string]struct {
		live *Side
		new  string
	}{
		"its backups stay as they are":             {dump(t, awxWith("")+backupWith("s3: {bucket: a}")), awxWith("") + backupWith("s3: {bucket: '${B}'}")},
		"since the dump has no Secrets":            {live(manifests(t, awxWith(""))), awxWith("replicas: 2")},
		"since the dump lacks the Secret":          {live(strings.Replace(manifests(t, key), "kind: Secret", "kind: Other", 1)), key},
		"has applied Secret awx-secret-key too":    {live(applied + secret("awx-secret-key, "+tracked, "secret_key: a")), awxWith("")},
		"it is pruned, with the data in it, since": {live(applied + claimWith(tracked, "a")), awxWith("")},
	} {
		report := Compare(c.live, side(t, c.new))

		assert.Contains(t, report.Text(false), says)
		assert.Contains(t, report.verdict(), "cannot tell", says)
		assert.False(t, report.Blocks(), says)
	}

	withSource := dump(t, fetched, secret("awx-secret-key", "secret_key: a"))
	assert.True(t, saysNoRisk(Compare(withSource, side(t, awxWith("")+fromStore("a", "1m")))))
	assert.True(t, Compare(withSource, side(t, awxWith("")+fromStore("b", "1h"))).Blocks())
}

func TestANewerAWXKRMPutsNoDataAtRisk(t *testing.T) {
	file := func(name string) *Side {
		return side(t, strings.ReplaceAll(readTestdata(t, "../../e2e/testdata/0.2.0/"+name), "the-namespace", "ns"))
	}

	report := Compare(file("output.yaml"), file("input.yaml"))

	assert.Contains(t, report.Text(false), "running jobs are drained, for up to 3600 seconds")
	assert.True(t, saysNoRisk(report), report.Text(false))

	restartsAtOnce := strings.Replace(readTestdata(t, "../../e2e/testdata/0.2.0/input.yaml"), "spec:\n",
		"spec:\n  patches: [{target: {kind: StatefulSet}, patch: {spec: {minReadySeconds: 0}}}]\n", 1)
	assert.Contains(t, Compare(file("output.yaml"), side(t, restartsAtOnce)).Text(false), "running jobs may be killed, since the old pods end them after 40 seconds")
}
