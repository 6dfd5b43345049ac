package diff

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestANewPasswordIsExplained(t *testing.T) {
	admin := func(password string) string { return awxWith("") + secret("awx-admin-password", "password: "+password) }
	managed := func(name, password string) string {
		return awxWith("postgres_configuration_secret: "+name) + secret(name, "type: managed, username: awx, database: awx, password: "+password)
	}
	outside := func(password string) string {
		return awxWith(external) + secret("db", "host: a, username: awx, database: awx, password: "+password)
	}
	fromVault := func(version string) string {
		return awxWith("") + "---\n{apiVersion: external-secrets.io/v1, kind: ExternalSecret, metadata: {name: awx-admin-password}, " +
			"spec: {data: [{secretKey: password, remoteRef: {key: admin, version: " + version + "}}]}}\n"
	}
	for name, c := range map[string]struct {
		old, new, says string
		restarts       int
	}{
		"the admin's":                   {admin("one"), admin("two"), "the admin's password changes: the migration Job sets it", 0},
		"in place of the generated one": {awxWith(""), admin("two"), "the admin's password may change; if so, the migration Job sets it", 0},
		"from a store":                  {fromVault("v1"), fromVault("v2"), "change a value in job_annotations", 0},
		"the managed server's":          {managed("db", "one"), managed("db", "two"), "the server takes it within about three minutes", 0},
		"in place of its generated one": {awxWith(""), managed("awx-postgres-configuration", "two"), "the server takes it within about three minutes", 2},
		"an external server's":          {outside("one"), outside("two"), "Set it on the server", 0},
		"in a Secret with another name": {managed("db-1", "one"), managed("db-2", "two"), "the running web pods do not see Secret db-2", 3},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			report := Compare(side(t, c.old), side(t, c.new))

			assert.Contains(t, report.Text(false), c.says)
			assert.False(t, report.Blocks())
			assert.Len(t, summary(report, Restart), c.restarts)
		})
	}
}

func TestASecretInPlaceOfTheGeneratedOneMustKeepTheUser(t *testing.T) {
	other := awxWith("") + secret("awx-postgres-configuration", "type: managed, username: other, database: awx, password: p")

	assert.Contains(t, Compare(side(t, awxWith("")), side(t, other)).Text(false), "the database's user changes")
}

func TestNewCiphertextRestartsNoDatabase(t *testing.T) {
	encrypted := func(data string) *Side {
		value := "'ENC[AES256_GCM,data:" + data + "]'"
		return side(t, awxWith("postgres_managed: true")+secret("awx-postgres-configuration", "username: "+value+", database: "+value+", password: "+value))
	}

	report := Compare(encrypted("abc"), encrypted("def"))

	assert.NotEmpty(t, summary(report, Run))
	assert.NotContains(t, report.Text(false), "StatefulSet")
}
