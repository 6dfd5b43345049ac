//go:build acceptance

package acceptance

import (
	"fmt"
	"io/fs"
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/awx-krm/awx-krm/e2e/harness"
)

// content is a site that has got all that is in it from an AWXContent.
type content struct {
	*site
	resource string
}

func TestContent(t *testing.T) {
	c := content{resource: harness.ReadFile(t, "e2e/acceptance/testdata/content.yaml")}
	harness.Stage(t, "one apply to an empty namespace", func() { c.install(t) })
	harness.Stage(t, "run a workflow with a credential from a Secret", c.runWorkflow)
	harness.Stage(t, "a second run writes nothing", func() { c.assertNoWrite(func() string { return c.scheduledRun("second") }) })
	harness.Stage(t, "change the Secret and a template, with basic authentication off", c.repairDrift)
	harness.Stage(t, "prune", c.prune)
	harness.Stage(t, "export, and apply the files", c.export)
}

func logins(t *testing.T, token string) string {
	return harness.Secret(t, "logins", map[string]string{"token": token})
}

func (c *content) install(t *testing.T) {
	ns := harness.New(t).AsAdmin()
	manifests := ns.Render(input(t), logins(t, token), c.resource)
	manifests = harness.Join(manifests, gitServer(t, manifests))
	ns.Apply(manifests, "--validate=strict")
	ns.Healthy(manifests)

	c.site = visit(t, ns)
	c.template = c.get("job_templates/?name=deploy").Results[0].ID
	assert.NotContains(t, c.logOfCommit(manifests), token)
}

func (c *content) logOfCommit(manifests string) string {
	for _, o := range harness.Objects(c.t, manifests) {
		if o.Kind == "Job" && strings.Contains(o.Name, "-content-") {
			return c.ns.Logs(harness.Job(o.Name), "apply")
		}
	}
	require.Fail(c.t, "no Job applies the content")
	return ""
}

// scheduledRun returns the log.
func (c *content) scheduledRun(name string) string {
	job := "platform-content-" + name
	c.ns.Kubectl("create", "job", job, "--from=cronjob/platform-content")
	c.ns.JobComplete(job)
	return c.ns.Logs(harness.Job(job), "apply")
}

// assertNoWrite takes the web server's word for it, besides that of the run's log.
func (c *content) assertNoWrite(run func() (log string)) {
	write := regexp.MustCompile(`(POST|PUT|PATCH|DELETE) /awx/api/v2/\S*`)
	writes := func() []string { return write.FindAllString(c.ns.Logs(harness.Web("awx"), "awx-web"), -1) }
	before := writes()
	require.NotEmpty(c.t, before)

	assert.Contains(c.t, run(), "[content-applied created=0 changed=0 deleted=0 ")

	assert.Empty(c.t, writes()[len(before):])
}

func (c *content) runWorkflow() {
	workflow := c.get("workflow_job_templates/?name=release").Results[0].ID
	run := c.create(fmt.Sprintf("workflow_job_templates/%d/launch/", workflow), fields{})
	waiting := c.await("workflow_approvals/?status=pending", func(approvals resource) bool { return approvals.Count == 1 })
	c.must(http.MethodPost, fmt.Sprintf("workflow_approvals/%d/approve/", waiting.Results[0].ID), fields{})

	c.succeeds("workflow_jobs", run)
	c.assertPrinted(c.get("jobs/").Results[0].ID, printedToken)
}

func (c *content) assertPrinted(job int, text string) {
	c.succeeds("jobs", job)
	c.await(fmt.Sprintf("jobs/%d/", job), func(job resource) bool { return job.EventsAreAllSaved })
	assert.Contains(c.t, c.output(job), text)
}

func (c *content) repairDrift() {
	c.must(http.MethodPatch, "settings/all/", fields{"AUTH_BASIC_ENABLED": false})
	c.must(http.MethodPatch, fmt.Sprintf("job_templates/%d/", c.template), fields{"forks": 9})
	c.ns.Apply(logins(c.t, "next secret"))

	log := c.scheduledRun("repair")

	assert.Contains(c.t, log, "[content-applied created=0 changed=2 deleted=0 ")
	assert.Regexp(c.t, `Drift: job template "deploy".* was changed by admin`, log)
	assert.NotContains(c.t, log, "next secret")
	assert.Equal(c.t, 1, c.get("job_templates/?name=deploy&forks=2").Count)
	c.assertPrinted(c.launch(fields{}), "token NEXT SECRET")
}

func (c *content) prune() {
	project := c.get("projects/?name=site").Results[0].ID
	c.create("job_templates/", fields{"name": "by hand", "project": project, "playbook": "site.yml", "ask_inventory_on_launch": true})
	revisions := c.ns.Revisions()

	c.ns.Converge(input(c.t), logins(c.t, "next secret"), regexp.MustCompile(`.*name: obsolete.*\n`).ReplaceAllString(c.resource, ""))

	assert.Zero(c.t, c.get("job_templates/?name=obsolete").Count)
	assert.Equal(c.t, 2, c.get("job_templates/?project=%d", project).Count, "deploy, and the one that was made by hand")
	assert.Equal(c.t, revisions, c.ns.Revisions())
}

func (c *content) export() {
	dir := filepath.Join(c.t.TempDir(), "content")
	c.t.Setenv("AWX_TOKEN", c.must(http.MethodPost, "tokens/", fields{"scope": "read"}).Token)
	_, err := harness.TryCommand(c.t, "", "export", "--url", c.root.String(), "--output-dir", dir)
	require.NoError(c.t, err)

	var resources []string
	require.NoError(c.t, filepath.WalkDir(dir, func(path string, file fs.DirEntry, err error) error {
		if err != nil || file.IsDir() {
			return err
		}
		text, err := os.ReadFile(path)
		assert.NotContains(c.t, string(text), "next secret")
		if strings.Contains(string(text), "\nkind: AWXContent\n") {
			resources = append(resources, string(text))
		}
		return err
	}))
	require.Contains(c.t, harness.Join(resources...), "by hand")

	c.assertNoWrite(func() string { return c.logOfCommit(c.ns.Converge(append(resources, input(c.t))...)) })
}
