//go:build e2e && doubles

package e2e

import (
	"maps"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/awx-krm/awx-krm/e2e/harness"
)

const everySecretField = `
admin_password_secret: admin
secret_key_secret: key
broadcast_websocket_secret: websocket
bundle_cacert_secret: corp-ca
ldap_cacert_secret: ldap-ca
ldap_password_secret: ldap
ee_pull_credentials_secret: registry
image_pull_secrets: [pull]
route_tls_secret: route
metrics_utility_secret: metrics
ingress_type: ingress
ingress_hosts: [{hostname: awx.example.com, tls_secret: tls}]
extra_settings_files: {secrets: [{name: settings, key: more.py}]}`

func TestRecoveryWithEverySecretField(t *testing.T) {
	t.Parallel()
	ns := harness.New(t)
	certificate := harness.NewAuthority(t).Issue("awx.example.com")
	secrets := map[string]map[string]string{
		"admin":     {"password": "the-password"},
		"key":       {"secret_key": "the-key"},
		"websocket": {"secret": "the-secret"},
		"corp-ca":   {"bundle-ca.crt": certificate["ca.crt"]},
		"ldap-ca":   {"ldap-ca.crt": certificate["ca.crt"]},
		"ldap":      {"ldap-password": "bind"},
		"registry":  {"url": "registry.example.com", "username": "me", "password": "login"},
		"pull":      {".dockerconfigjson": "{}"},
		"route":     certificate,
		"metrics":   {"TOKEN": "metrics"},
		"tls":       certificate,
		"settings":  {"more.py": "MORE = 1"},
	}
	// They are made by hand, so the input promises none of them.
	var byHand []string
	for name, values := range secrets {
		byHand = append(byHand, harness.Secret(t, name, values))
	}
	ns.Apply(harness.Join(byHand...))
	contents := func() string {
		names := append(slices.Sorted(maps.Keys(secrets)), "awx-receptor-ca", "awx-receptor-work-signing")
		return ns.Kubectl(append([]string{"get", "secrets", "-o", "jsonpath={.items[*].data}"}, names...)...)
	}
	awx := func(spec string) string { return harness.AWX(t, "awx", everySecretField, spec) }
	db := ns.Database("awx", 13)
	const hopAddresses = "SELECT id, address FROM main_receptoraddress ORDER BY id"
	var backedUp []string
	stored := func() []string { return []string{rowsOf(db), db.SQL(hopAddresses), contents()} }

	harness.Stage(t, "a verified backup holds them all", func() {
		source := awx("{postgres_major_version: 13, replicas: 0}")
		ns.Converge(source, hopNodeOf(t, "awx", "hop", "none"))
		db.SQL(seedRows)
		backedUp = stored()
		backup := startJob(t, ns, "nightly-backup", source, hopNodeOf(t, "awx", "hop", "none"), dataResource("AWXBackup", "nightly", "awx", "verify: true"))
		assert.Contains(t, jobSucceeds(ns, backup), "the key opens a stored secret")
	})

	restore := dataResource("AWXRestore", "recover", "awx", "backup_name: nightly")
	harness.Stage(t, "with only the backups left, all comes back, and the hop node stays without its resource", func() {
		ns.Kubectl("delete", "deployments,statefulsets,jobs,secrets,configmaps", "--all")
		ns.Kubectl("delete", "persistentvolumeclaim", "postgres-13-awx-postgres-13-0")

		ns.Converge(awx("postgres_major_version: 13"), restore)

		assert.Equal(t, backedUp, stored())
		assert.Contains(t, db.SQL(hopAddresses), "hop.example.com")
		assert.True(t, ns.HasPassword("awx", "admin", "the-password"))
	})

	harness.Stage(t, "left in the input, it does not fill the server of a new major version", func() {
		job := startJob(t, ns, "recover-restore", awx("task_replicas: 0"), restore)

		jobRefuses(t, ns, job, "postgres_upgrade_from: 13 to move")
		ns.WaitForLog(harness.Web("awx"), "init-database", "nothing has moved it to 15")
		assert.Equal(t, "0", ns.Database("awx", 15).SQL("SELECT count(*) FROM pg_tables WHERE schemaname = 'public'"))
	})
}
