package diff

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// meaning is a change, and what its one entry with the effect says. With no such text it has no such entry.
type meaning struct{ old, new, says string }

func checkMeanings(t *testing.T, effect Effect, cases map[string]meaning) {
	for name, c := range cases {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			report := Compare(side(t, c.old), side(t, c.new))

			found := slices.DeleteFunc(slices.Clone(report.Changes), func(c Change) bool { return c.Effect != effect })
			if c.says == "" {
				assert.Empty(t, found)
				return
			}
			require.Len(t, found, 1)
			assert.Regexp(t, c.says, found[0].advice())
			assert.Contains(t, report.Text(false), string(effect))
			assert.Equal(t, effect == DataRisk || effect == Refused, found[0].Blocks())
		})
	}
}

func awxOf(image, tag, more string) string {
	return awxWith(fmt.Sprintf("image: %s, image_version: '%s', %s", image, tag, more))
}

const upstream, private = "quay.io/ansible/awx", "registry.example.org/team/awx"

func TestAnUpgradeNamesBothVersionsAndTheWayBack(t *testing.T) {
	old, new := awxOf(upstream, "24.5.0", ""), awxOf(upstream, "24.6.1", "")
	checkMeanings(t, Attention, map[string]meaning{
		"with a backup":          {old + backupWith(""), new + backupWith(""), "from 24.5.0 to 24.6.1, .* undone\\. The way back is the backup that AWXBackup nightly makes first"},
		"with none":              {old, new, "from 24.5.0 to 24.6.1.* no way back"},
		"with the check skipped": {old, awxOf(upstream, "24.6.1", "skip_checks: [backup_before_upgrade]") + backupWith(""), "no way back but a backup of your own"},
		"with a move":            {old, awxOf(upstream, "24.6.1", "postgres_major_version: 16, postgres_upgrade_from: 15"), "the way back is the source of the PostgreSQL upgrade"},
		"back, with a restore":   {new, old + restoreWith("force_drop_db: true"), "from 24.6.1 to 24.5.0.* the restore undo.* brings the data"},
		"between rendered sides": {manifests(t, old), manifests(t, new), "from 24.5.0 to 24.6.1"},
		"to a private build":     {new, awxOf(private, "1.0.0", ""), "from " + upstream + ":24.6.1 to " + private + ":1.0.0.* do not tell which is newer"},
		"to a mirror":            {new, awxOf("mirror.example.org/ansible/awx", "24.6.1", ""), ""},
	})
}

func TestADowngradeIsClaimedOnlyOfReleases(t *testing.T) {
	const mirror, ascender = "mirror.example.org/ansible/awx", "ghcr.io/ctrliq/ascender"
	checkMeanings(t, DataRisk, map[string]meaning{
		"AWX":                      {awxWith(""), awxOf(upstream, "24.5.0", ""), "goes back from 24.6.1 to 24.5.0"},
		"through a mirror":         {awxWith(""), awxOf(mirror, "24.5.0", ""), "goes back from 24.6.1 to 24.5.0"},
		"Ascender":                 {awxOf(ascender, "25.5.1", ""), awxOf(ascender, "25.3.0", ""), "goes back from 25.5.1 to 25.3.0"},
		"tags like releases":       {awxOf(private, "24.6.1-2", ""), awxOf(private, "24.5.0-7", ""), "^if the tags 24.6.1 and 24.5.0 are versions of AWX"},
		"to a private build":       {awxWith(""), awxOf(private, "1.0.0", ""), ""},
		"under AWX's own name":     {awxWith(""), awxOf(mirror, "1.0.0", ""), ""},
		"between private builds":   {awxOf(private, "2.0.0", ""), awxOf(private, "1.9.0", ""), ""},
		"from one that has a date": {awxOf(private, "2025.3.1", ""), awxWith(""), ""},
	})
}

func TestTheLastBackupSchedule(t *testing.T) {
	awx, nightly := awxWith(""), backupWith("")
	early := resourceOf("AWXBackup", "early", "deployment_name: awx, schedule: '0 5 * * *'")
	const ends = "the last backup schedule of AWX awx ends"
	checkMeanings(t, Attention, map[string]meaning{
		"is removed":               {awx + nightly, awx, ends},
		"becomes a single backup":  {awx + nightly, awx + resourceOf("AWXBackup", "nightly", "deployment_name: awx"), ends},
		"is suspended":             {awx + nightly, awx + backupWith("patches: [{target: {kind: CronJob}, patch: {spec: {suspend: true}}}]"), ends},
		"is removed, far from AWX": {nightly, core("ConfigMap", "left", ""), ends},
		"is renamed":               {awx + nightly, awx + early, ""},
		"is not the last":          {awx + nightly + early, awx + early, ""},
		"rests with its AWX":       {awx + nightly, awxWith("idle_deployment: true") + nightly, ""},
	})
	assert.Contains(t, Compare(side(t, awxWith(external)+nightly), side(t, awxWith(external)+backupWith("postgres_skip_data: true"))).Text(false), ends)
	assert.Contains(t, Compare(dump(t, awx+nightly), side(t, awx)).Text(false), ends)
}

func TestABackupsConfigMapIsLeftOut(t *testing.T) {
	old := side(t, awxWith("")+backupWith("keep: 7"))

	assert.NotContains(t, inEveryFormat(t, Compare(old, side(t, awxWith("web_annotations: {a: b}")+backupWith("keep: 7")))), "nightly-backup")
	assert.NotContains(t, Compare(old, side(t, awxWith(""))).Text(false), "ConfigMap nightly-backup")
	assert.Equal(t, []string{"update CronJob nightly-backup <- AWXBackup nightly: spec.keep"}, summary(Compare(old, side(t, awxWith("")+backupWith("keep: 30")))))
}

func hopWith(spec string) string {
	return strings.Replace(resourceOf("AWXMeshIngress", "hop", "deployment_name: awx, "+spec), "v1beta1", "v1alpha1", 1)
}

func TestHopNodes(t *testing.T) {
	at := func(host string) string { return awxWith("") + hopWith("external_hostname: "+host) }
	checkMeanings(t, Attention, map[string]meaning{
		"removed":           {at("a.example.org"), awxWith(""), "the hop node hop is deregistered with every link"},
		"at a new address":  {at("a.example.org"), at("b.example.org"), "needs a new install bundle"},
		"without its pod":   {at("a.example.org"), without(t, at("a.example.org"), "Deployment", "hop"), "no job runs on the execution nodes behind it"},
		"added":             {awxWith(""), at("a.example.org"), ""},
		"its first address": {awxWith("") + hopWith(""), at("a.example.org"), ""},
	})
}

func TestContainerGroups(t *testing.T) {
	groups := func(list string) string { return awxWith("container_groups: [" + list + "]") }
	const far = "{name: dmz, namespace: far}"
	checkMeanings(t, Attention, map[string]meaning{
		"removed":               {groups("{name: dmz}"), groups(""), "group dmz is deleted if nothing uses it; .* do not move to default, and this Job fails and names them\\. First take it off"},
		"renamed":               {groups("{name: dmz}"), groups("{name: edge}"), "group dmz .* no template moves to edge"},
		"with its namespace":    {groups(far), groups(""), "its jobs fail, since AWX's Role in far is pruned"},
		"without its namespace": {groups(far + ", {name: other, namespace: far}"), groups(far), "names them\\. First"},
		"AWX's own":             {groups("{name: default, max_forks: 5}"), groups(""), "default goes back to AWX's own pod"},
		"added and changed":     {groups("{name: dmz}"), groups("{name: dmz, max_forks: 5}, {name: edge}"), ""},
	})
}

// without renders an input, and deletes an object as an overlay would.
func without(t *testing.T, input, kind, name string) string {
	documents := strings.Split(manifests(t, input), "\n---\n")
	left := slices.DeleteFunc(slices.Clone(documents), func(document string) bool {
		return strings.Contains(document, "\nkind: "+kind+"\n") && strings.Contains(document, "\n  name: "+name+"\n")
	})
	require.Len(t, left, len(documents)-1)
	return strings.Join(left, "\n---\n") + "\n"
}

func TestAPartOfAWXIsDeleted(t *testing.T) {
	awx, monitored := awxWith(""), awxWith("monitoring: true")
	const own = "spec: {selector: {app.kubernetes.io/name: awx-web}}"
	checkMeanings(t, Downtime, map[string]meaning{
		"web":                    {awx, without(t, awx, "Deployment", "awx-web"), "no UI and no API"},
		"task":                   {awx, without(t, awx, "Deployment", "awx-task"), "no job runs"},
		"web's Service":          {monitored, without(t, monitored, "Service", "awx-service"), "cannot be reached"},
		"the database's Service": {awx, without(t, awx, "Service", "awx-postgres-15"), "cannot reach its database"},
		"a Service's pods":       {awx, without(t, awx, "Service", "awx-service") + core("Service", "awx-service", "spec: {selector: {a: b}}"), "cannot be reached"},
		"a Service for another":  {awx, without(t, awx, "Service", "awx-service") + core("Service", "own", own), ""},
		"all of it":              {awx, core("ConfigMap", "left", ""), ""},
	})
	ingress := awxWith("ingress_type: ingress, hostname: awx.example.org")
	checkMeanings(t, Attention, map[string]meaning{
		"its Ingress":          {ingress, awx, "no Ingress or route in the input leads to AWX"},
		"an Ingress for Route": {ingress, awxWith("ingress_type: route"), ""},
	})
}

// Such are the pods of awx-krm before it told the hook how long it has.
func TestPodsWithAHookAndNoVariableDrainForTheirGracePeriod(t *testing.T) {
	old := strings.NewReplacer("name: GRACE_SECONDS", "name: A", "name: DRAIN_SECONDS", "name: B").Replace(manifests(t, awxWith("termination_grace_period_seconds: 600")))

	assert.Regexp(t, `running jobs are drained, for up to 6\d\d seconds`, Compare(side(t, old), side(t, awxWith("termination_grace_period_seconds: 0"))).Text(false))
}

func TestExecutionNodesNeedANewBundle(t *testing.T) {
	awx := awxWith("")
	signing := func(word string) string {
		return awx + secret("awx-receptor-work-signing", "work-private-key.pem: "+word+", work-public-key.pem: "+word)
	}
	ca := func(key, certificate string) string {
		return awx + secret("awx-receptor-ca", "tls.key: "+key+", tls.crt: "+certificate)
	}
	fetched := func(path, interval string) string {
		return awx + "---\n{apiVersion: external-secrets.io/v1, kind: ExternalSecret, metadata: {name: awx-receptor-ca}, " +
			"spec: {refreshInterval: " + interval + ", secretStoreRef: {name: vault}, dataFrom: [{extract: {key: " + path + "}}]}}\n"
	}
	issued := func(name string) string {
		return awx + "---\n{apiVersion: cert-manager.io/v1, kind: Certificate, metadata: {name: ca}, spec: {secretName: awx-receptor-ca, isCA: true, commonName: " + name + "}}\n"
	}
	encrypted := func(text string) string { return awx + sealed("awx-receptor-ca", "tls.crt: "+text+", tls.key: "+text) }
	const perhaps = "the receptor CA is replaced, and unless it stays the same key, every execution node needs a new install bundle"
	checkMeanings(t, Attention, map[string]meaning{
		"the signing key":         {signing("one"), signing("two"), "the key that signs jobs changes, so every execution node needs a new install bundle"},
		"the CA":                  {ca("a", "a"), ca("b", "b"), "the receptor CA changes, so every"},
		"its certificate alone":   {ca("a", "a"), ca("a", "b"), perhaps},
		"over a generated one":    {awx, ca("a", "a"), perhaps},
		"pruned":                  {ca("a", "a"), awx, "the receptor CA is pruned"},
		"fetched from elsewhere":  {fetched("a", "1h"), fetched("b", "1h"), perhaps},
		"issued anew":             {issued("a"), issued("b"), perhaps},
		"sealed anew":             {encrypted("a"), encrypted("b"), perhaps},
		"fetched more often":      {fetched("a", "1h"), fetched("a", "5m"), ""},
		"with another key beside": {signing("one"), signing("one, note: a"), ""},
	})
	second := awxWith("mesh_keys_generation: 2")
	for _, report := range []Report{Compare(side(t, awx), side(t, second)), Compare(side(t, second), side(t, awx)), Compare(dump(t, awx), side(t, second))} {
		assert.Len(t, summary(report, Attention), 2)
		assert.Contains(t, report.Text(false), "the receptor CA changes, so every execution node needs a new install bundle")
		assert.False(t, report.Blocks())
	}
	assert.Empty(t, summary(Compare(dump(t, encrypted("a")), side(t, encrypted("a"))), Attention))
}

func TestBackupsMayLeaveTheirClaimForS3(t *testing.T) {
	both, alone := awxWith("")+backupWith("s3: {bucket: b}"), awxWith("")+backupWith("s3: {bucket: b}, s3_only: true")

	checkMeanings(t, Attention, map[string]meaning{"the claim": {both, alone, "go to S3 alone from now on; those on this PVC stay"}})
	checkMeanings(t, DataRisk, map[string]meaning{
		"there":          {both, alone, ""},
		"in one step":    {awxWith("") + backupWith(""), alone, ""},
		"back":           {alone, both, ""},
		"another bucket": {alone, awxWith("") + backupWith("s3: {bucket: c}, s3_only: true"), "the same place in S3"},
	})
}
