//go:build e2e && doubles

package e2e

import (
	"fmt"
	"net/http"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/awx-krm/awx-krm/e2e/harness"
)

// platform has a schedule that is never due.
func platform(limit, playbook string) string {
	return fmt.Sprintf(`
apiVersion: awx-krm.dev/v1alpha1
kind: AWXContent
metadata: {name: platform}
spec:
  deployment_name: awx
  schedule: 0 0 29 2 *
  controller_organizations: [{name: Ops}]
  controller_credentials:
    - {name: ssh, organization: Ops, credential_type: Machine, inputs: {password: {secretKeyRef: {name: logins, key: ssh}}}}
  controller_projects: [{name: site, organization: Ops, scm_type: git, scm_url: "https://git.invalid/site.git"}]
  controller_templates:
    - {name: deploy, project: site, playbook: site.yml, ask_inventory_on_launch: true, credentials: [ssh], limit: %s}
    - {name: check, project: site, playbook: %s, ask_inventory_on_launch: true}
`, limit, playbook)
}

func TestContentIsAppliedAndKept(t *testing.T) {
	t.Parallel()
	const deploy = " FROM double_object WHERE type = 'job_templates' AND fields ->> 'name' = 'deploy'"
	ns := harness.New(t).WithMeshKeys("awx").AsAdmin()
	db := ns.Database("awx", 15)
	awx := harness.Join(harness.AWX(t, "awx", "service_type: NodePort"), harness.Secret(t, "logins", map[string]string{"ssh": "hunter2"}))
	limit := func() string { return db.SQL("SELECT fields ->> 'limit'" + deploy) }

	harness.Stage(t, "one apply to an empty namespace", func() {
		manifests := ns.Install(awx, platform("web", "site.yml"))

		assert.Equal(t, "web", limit())
		assert.Equal(t, "hunter2", ns.Credential("awx", "ssh"))
		log := ns.Logs(harness.Job(harness.Find(t, manifests, "Job", "platform-content").Name), "apply")
		assert.Contains(t, log, "[content-applied created=5 ")
		assert.NotContains(t, log, "hunter2")
	})

	harness.Stage(t, "a change restarts no pod", func() {
		revisions := ns.Revisions()

		ns.Converge(awx, platform("db", "site.yml"))

		assert.Equal(t, "db", limit())
		assert.Equal(t, revisions, ns.Revisions())
	})

	harness.Stage(t, "a scheduled run puts back what was changed by hand", func() {
		url := "http://" + ns.NodePort("awx-service") + "/api/v2/job_templates/" + db.SQL("SELECT id"+deploy) + "/"
		request, err := http.NewRequest(http.MethodPatch, url, strings.NewReader(`{"limit": "all"}`))
		require.NoError(t, err)
		request.SetBasicAuth("admin", ns.Secret("awx-admin-password", "password"))
		response, err := new(http.Transport).RoundTrip(request)
		require.NoError(t, err)
		require.NoError(t, response.Body.Close())
		require.Equal(t, "all", limit())

		ns.Kubectl("create", "job", "platform-content-due", "--from=cronjob/platform-content")
		ns.JobComplete("platform-content-due")

		assert.Equal(t, "db", limit())
		assert.Regexp(t, `Drift: job template "deploy".* was changed by admin`, ns.Logs(harness.Job("platform-content-due"), "apply"))
	})

	harness.Stage(t, "status names a bad object, which holds back no other", func() {
		ns.Reconcile(ns.Render(awx, platform("cache", "missing.yml")))

		run := runStatus(t, ns, "", "awx", "--wait")

		assert.Equal(t, 3, run.exitCode)
		assert.NoError(t, hasCause(run.Instances[0], "content-failed", `job template "check"`, "Playbook not found"))
		assert.Equal(t, "cache", limit())
	})
}
