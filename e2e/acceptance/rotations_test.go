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
	const secret = "awx-postgres-configuration"
	values := map[string]string{"password": `the "next" password`}
	for _, key := range []string{"type", "host", "port", "database", "username"} {
		values[key] = r.ns.Secret(secret, key)
	}
	serverStart := func() string { return r.database().SQL("SELECT pg_postmaster_start_time()") }
	started, pod, job := serverStart(), r.taskPod(), r.start(fields{"seconds": 240, "lines": 100})

	r.underLoad(func() {
		r.commit(harness.Secret(r.t, secret, values))
		r.ns.Wait("pod/"+pod, "delete")
	})

	r.assertWholeOutput(job, 100)
	assert.Equal(r.t, started, serverStart())
	r.assertTemplateRuns()
}
