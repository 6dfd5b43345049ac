//go:build acceptance

package acceptance

import (
	"cmp"
	"fmt"
	"net/http"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/awx-krm/awx-krm/e2e/harness"
)

const (
	token = "stored secret"
	// The playbook prints the credential's token like this.
	printedToken = "token STORED SECRET"
)

var (
	mirror = os.Getenv("E2E_REGISTRY")
	image  = cmp.Or(os.Getenv("E2E_IMAGE"), cmp.Or(mirror, "quay.io")+"/ansible/awx")
	// The test upgrades from one to the other, so the later must have more migrations.
	earlierVersion = cmp.Or(os.Getenv("E2E_EARLIER_VERSION"), "24.5.0")
	version        = cmp.Or(os.Getenv("E2E_VERSION"), "24.6.1")
)

const baseSpec = `
service_type: NodePort
ingress_path: /awx
termination_grace_period_seconds: 1800
uwsgi_processes: 2
web_liveness_period: 20
web_liveness_timeout: 20
task_liveness_period: 20
task_liveness_timeout: 20
task_readiness_period: 10
task_readiness_timeout: 1
# A request is also a weight. The load takes 0.4 cores of web while new pods start beside it,
# and each request waits for Redis and PostgreSQL. A whole rollout still fits on two cores.
web_resource_requirements: {requests: {cpu: 400m}}
postgres_resource_requirements: {requests: {cpu: 200m}}
redis_resource_requirements: {requests: {cpu: 50m}}
task_resource_requirements: {requests: {cpu: 100m}}
init_container_resource_requirements: {requests: {cpu: 100m}}
`

// site is an installed AWX with a project, a credential and a job template.
type site struct {
	*client
	ns                *harness.Namespace
	project, template int
}

// input is the AWX with more fields.
func input(t *testing.T, specs ...string) string {
	return harness.AWX(t, "awx", slices.Concat([]string{baseSpec, "image_registry: " + mirror, imageAt(version)}, specs)...)
}

func imageAt(tag string) string {
	return fmt.Sprintf("{image: %q, image_version: %q}", image, tag)
}

func install(t *testing.T, awx string) *site {
	ns := harness.New(t)
	ns.Install(awx)
	controlPlaneImage := ns.Field("deployment/awx-task", `{.spec.template.spec.containers[?(@.name=="awx-ee")].image}`)
	git := strings.Replace(harness.ReadFile(t, "e2e/acceptance/testdata/git.yaml"), "CONTROL_PLANE_IMAGE", controlPlaneImage, 1)
	ns.Apply(git)
	ns.Healthy(git)

	s := &site{client: newClient(t, "http://"+ns.NodePort("awx-service")+"/awx/"), ns: ns}
	s.logInAsAdmin()
	organization := s.get("organizations/").Results[0].ID
	s.project = s.create("projects/", fields{"name": "site", "organization": organization, "scm_type": "git", "scm_url": "http://git:8000/.git"})
	s.succeeds("project_updates", s.get("projects/%d/project_updates/", s.project).Results[0].ID)

	inventory := s.create("inventories/", fields{"name": "site", "organization": organization})
	s.create("hosts/", fields{"name": "localhost", "inventory": inventory})
	kind := s.create("credential_types/", fields{
		"name": "token", "kind": "cloud",
		"inputs":    fields{"fields": []fields{{"id": "token", "label": "Token", "secret": true}}},
		"injectors": fields{"env": fields{"TOKEN": "{{ token }}"}},
	})
	credential := s.create("credentials/", fields{"name": "site", "organization": organization, "credential_type": kind, "inputs": fields{"token": token}})
	s.template = s.create("job_templates/", fields{"name": "site", "project": s.project, "inventory": inventory, "playbook": "site.yml", "ask_variables_on_launch": true})
	s.create(fmt.Sprintf("job_templates/%d/credentials/", s.template), fields{"id": credential})
	return s
}

func (s *site) logInAsAdmin() {
	password := s.ns.Secret("awx-admin-password", "password")
	s.ns.Eventually(func() error { return s.logIn("admin", password) })
}

func (s *site) tryLaunch(variables fields) (resource, error) {
	return s.try(http.MethodPost, fmt.Sprintf("job_templates/%d/launch/", s.template), fields{"extra_vars": variables})
}

func (s *site) launch(variables fields) int {
	s.t.Helper()
	job, err := s.tryLaunch(variables)
	require.NoError(s.t, err)
	return job.ID
}

// start launches a job, and waits until its playbook runs.
func (s *site) start(variables fields) int {
	s.t.Helper()
	job := s.launch(variables)
	s.await(fmt.Sprintf("jobs/%d/job_events/", job), func(events resource) bool { return events.Count > 0 })
	return job
}

func (s *site) await(path string, reached func(resource) bool) (last resource) {
	s.t.Helper()
	s.ns.Eventually(func() (err error) {
		if last, err = s.try(http.MethodGet, path, nil); err == nil && !reached(last) {
			return fmt.Errorf("%s is %+v", path, last)
		}
		return err
	})
	return last
}

func (s *site) succeeds(kind string, id int) resource {
	s.t.Helper()
	job := s.await(fmt.Sprintf("%s/%d/", kind, id), func(job resource) bool { return job.Finished != nil })
	require.Equal(s.t, "successful", job.Status, "%s %d: %s", kind, id, job.JobExplanation)
	return job
}

// assertWholeOutput is for a job whose task pod has gone, so that no more of its events can come.
func (s *site) assertWholeOutput(job, lines int) {
	s.t.Helper()
	assert.True(s.t, s.succeeds("jobs", job).EventsAreAllSaved, "job %d has lost events", job)
	assert.Equal(s.t, lines, s.get("jobs/%d/job_events/?event=runner_item_on_ok", job).Count)
}

func (s *site) taskPod() string {
	s.t.Helper()
	pods := s.ns.Pods(harness.Task("awx"))
	require.Len(s.t, pods, 1)
	return pods[0]
}
