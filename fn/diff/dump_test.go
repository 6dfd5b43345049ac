package diff

import (
	"os"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// e2e/diff_test.go takes dumps of a real cluster. These have what that one lacks.

func asLive(objects string) string {
	objects = strings.ReplaceAll(objects, "\nmetadata:\n", "\nmetadata:\n  uid: u\n")
	return strings.ReplaceAll(objects, "metadata: {name:", "metadata: {uid: u, namespace: ns, name:")
}

func dump(t *testing.T, input string, others ...string) *Side {
	items := read(t, asLive(manifests(t, input)+secret("awx-admin-password", "password: p")+strings.Join(others, "")))
	require.True(t, IsDump(items))
	s, err := Dump(items)
	require.NoError(t, err)
	return s
}

func state(steps string) string {
	return "---\n{apiVersion: v1, kind: ConfigMap, metadata: {name: awx-state, labels: {app.kubernetes.io/part-of: awx}}, data: {completed_steps: '" + steps + "'}}\n"
}

func TestWhatOthersMadeIsNotPruned(t *testing.T) {
	const ours = "labels: {app.kubernetes.io/part-of: awx}"
	live := dump(t, awxWith(""), state(""), core("ConfigMap", "kube-root-ca.crt", ""),
		core("Secret", "awx-secret-key, "+ours, "data: {secret_key: YQ==}"),
		core("Pod", "awx-web-1, ownerReferences: [{kind: ReplicaSet}], "+ours, ""),
		"---\n{apiVersion: batch/v1, kind: Job, metadata: {name: awx-migration-0123456789, "+ours+"}}\n")

	assert.Equal(t, []string{"delete Job awx-migration"}, summary(Compare(live, side(t, awxWith("")))))
	assert.Equal(t, []string{"run Job awx-migration"}, summary(Compare(side(t, awxWith("")), live)), "as the new side")
}

func TestALiveObjectThatIsPrunedIsListedUnderItsInstance(t *testing.T) {
	report := Compare(dump(t, awxWith("ingress_type: ingress")), side(t, awxWith("")))

	assert.Contains(t, summary(report), "delete Ingress awx-ingress")
	assert.NotContains(t, report.Text(false), "Other objects")
}

func TestADumpShowsWhatTheInputCannot(t *testing.T) {
	const move = "postgres_major_version: 16, postgres_upgrade_from: 15"
	key := func(value string) string { return secret("awx-secret-key", "secret_key: "+value) }
	for name, c := range map[string]struct {
		live *Side
		new  string
		risk bool
	}{
		"the generated key, put into Git":  {dump(t, awxWith(""), key("a")), awxWith("") + key("a"), false},
		"a new key over the generated one": {dump(t, awxWith(""), key("a")), awxWith("") + key("b"), true},
		"a sealed key over it":             {dump(t, awxWith(""), key("a")), awxWith("") + sealed("awx-secret-key", "secret_key: b"), true},
		"a copy of the key in the cluster": {dump(t, awxWith(""), key("a"), secret("mine", "secret_key: a")), awxWith("secret_key_secret: mine"), false},
		"another key in the cluster":       {dump(t, awxWith(""), key("a"), secret("mine", "secret_key: b")), awxWith("secret_key_secret: mine"), true},
		"a restore that is recorded":       {dump(t, awxWith(""), state("restore/undo")), awxWith("") + restoreWith("force_drop_db: true"), false},
		"a move that is done":              {dump(t, awxWith(move), state("upgrade/15-to-16")), awxWith("postgres_major_version: 16"), false},
		"a move that is not":               {dump(t, awxWith(move), state("")), awxWith("postgres_major_version: 16"), true},
	} {
		assert.Equal(t, c.risk, Compare(c.live, side(t, c.new)).Blocks(), name)
	}
}

func TestWhatIsDecryptedOrFilledInOnTheWayIsNoChange(t *testing.T) {
	input := awxWith("hostname: '${HOST}', ingress_type: ingress") + core("Secret", "awx-secret-key", "stringData: {secret_key: "+ciphertext+"}, sops: {mac: m}")
	applied := strings.NewReplacer("${HOST}", "awx.example.com", "ENC[AES256_GCM,data:abc]", "plain", "sops: {mac: m}", "").Replace(manifests(t, input))
	require.NotContains(t, applied, "sops")
	live, err := Dump(read(t, asLive(applied)))
	require.NoError(t, err)

	report := Compare(live, side(t, input))

	assert.Equal(t, []string{"attention Secret awx-secret-key <- Secret awx-secret-key"}, summary(report))
	assert.Contains(t, report.Text(false), "cannot tell whether the secret key stays the same, since the input has it encrypted")
}

func TestADumpThatHidesTheInstanceIsAnError(t *testing.T) {
	_, err := Dump(read(t, asLive(strings.ReplaceAll(manifests(t, awxWith("")), "kind: ConfigMap", "kind: Other"))))

	assert.ErrorContains(t, err, "not the ConfigMap awx-scripts")
}

func TestAnExportedResourceIsNoDump(t *testing.T) {
	assert.False(t, IsDump(read(t, asLive(awxWith("")+secret("a", "")))))
	assert.False(t, IsDump(read(t, manifests(t, awxWith(""))+asLive(secret("a", "")))))
	assert.True(t, IsDump(read(t, asLive(core("ServiceAccount", "default", "")))), "an empty namespace")
}

func TestTheOutputOfAnOlderVersionShowsWhatThisOneWillDo(t *testing.T) {
	file := func(name string) string {
		text, err := os.ReadFile("../../e2e/testdata/0.1.0/" + name)
		require.NoError(t, err)
		return strings.ReplaceAll(string(text), "the-namespace", "ns")
	}

	report := Compare(side(t, file("output.yaml")), side(t, file("input.yaml")))

	assert.Empty(t, summary(report, Refused, DataRisk))
	assert.Regexp(t, `Deployment awx-web\n +because of ConfigMap awx-`, report.Text(false))
	assert.NotContains(t, report.Markdown(), "def main(", "the body of a script")
	assert.Contains(t, report.Markdown(), "+  gate.py: (script, changed)\n")
}

func TestADumpOfTheOperatorsAWXIsAnError(t *testing.T) {
	const labels = "{app.kubernetes.io/name: awx-task, app.kubernetes.io/part-of: awx, app.kubernetes.io/component: awx, app.kubernetes.io/managed-by: "
	task := func(manager string) error {
		_, err := Dump(read(t, asLive("{apiVersion: apps/v1, kind: Deployment, metadata: {name: awx-task, labels: "+labels+manager+"}}}")))
		return err
	}

	assert.ErrorContains(t, task("awx-operator"), "awx-krm adopt")
	assert.NoError(t, task("Helm"))
}
