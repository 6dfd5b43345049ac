//go:build acceptance

package acceptance

import (
	"net/http"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/awx-krm/awx-krm/e2e/harness"
)

// rotations is a site whose Secrets move into the input, one after the other.
type rotations struct {
	*site
	// secrets are those that the input has so far. Every later commit must keep them.
	secrets []string
}

func TestRotations(t *testing.T) {
	var r rotations
	harness.Stage(t, "install, and run a job with a credential", func() {
		r.site = install(t, input(t))
		r.assertTemplateRuns()
	})
	harness.Stage(t, "change the admin's password", r.rotateAdminPassword)
	harness.Stage(t, "change the database's password under load and a long job", r.rotateDatabasePassword)
	harness.Stage(t, "change the secret key, and restore a backup from before", func() { r.rotateSecretKey(r.secrets...) })
	harness.Stage(t, "change the database's password and its Secret's name, under a job", r.renameDatabaseSecret)
}

func (r *rotations) commit(secret string) {
	r.t.Helper()
	r.secrets = append(r.secrets, secret)
	r.ns.Converge(append([]string{input(r.t)}, r.secrets...)...)
}

func (r *rotations) rotateAdminPassword() {
	old := r.ns.Secret("awx-admin-password", "password")

	r.commit(harness.Secret(r.t, "awx-admin-password", map[string]string{"password": "the next password"}))

	_, err := r.try(http.MethodGet, "me/", nil)
	require.ErrorContains(r.t, err, "401", "the session of the old password")
	require.Error(r.t, r.logIn("admin", old))
	r.logInAsAdmin()
	r.assertTemplateRuns()
}

// rotateDatabasePassword supplies the Secret, which rolls web and task. So the job ends in a pod that began with the old password.
func (r *rotations) rotateDatabasePassword() {
	serverStart := func() string { return r.database().SQL("SELECT pg_postmaster_start_time()") }
	started, pod, job := serverStart(), r.taskPod(), r.start(fields{"seconds": 240, "lines": 100})

	r.underLoad(func() {
		r.commit(r.databaseSecret(generatedDatabaseSecret, `the "next" password`))
		r.ns.Wait("pod/"+pod, "delete")
	})

	r.assertWholeOutput(job, 100)
	assert.Equal(r.t, started, serverStart())
	r.assertTemplateRuns()
}

// renameDatabaseSecret does what a secretGenerator does by default. That restarts the server, and the old task pod cannot mount the new Secret.
func (r *rotations) renameDatabaseSecret() {
	pod, job := r.taskPod(), r.start(fields{"seconds": 180, "lines": 100})

	r.ns.Converge(append(r.secrets, r.databaseSecret("db-2", "the third password"),
		input(r.t, "{secret_key_secret: second-key, postgres_configuration_secret: db-2}"))...)
	r.ns.Wait("pod/"+pod, "delete")

	r.assertWholeOutput(job, 100)
	r.assertTemplateRuns()
}

const generatedDatabaseSecret = "awx-postgres-configuration"

func (r *rotations) databaseSecret(name, password string) string {
	values := map[string]string{"password": password}
	for _, key := range []string{"type", "host", "port", "database", "username"} {
		values[key] = r.ns.Secret(generatedDatabaseSecret, key)
	}
	return harness.Secret(r.t, name, values)
}
