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
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/yaml"

	"github.com/awx-krm/awx-krm/e2e/harness"
)

const (
	token = "stored secret"
	// The playbook prints the credential's token like this.
	printedToken = "token STORED SECRET"
)

var (
	kind   = cmp.Or(os.Getenv("E2E_KIND"), "AWX")
	mirror = os.Getenv("E2E_REGISTRY")
	image  = cmp.Or(os.Getenv("E2E_IMAGE"), cmp.Or(mirror, "quay.io")+"/ansible/awx")
	// The test upgrades from one to the other, so the later must have more migrations.
	earlierVersion = cmp.Or(os.Getenv("E2E_EARLIER_VERSION"), "24.5.0")
	version        = cmp.Or(os.Getenv("E2E_VERSION"), "24.6.1")
)

// baseSpec only says how the test reaches AWX. What the test demands must hold with the defaults.
const baseSpec = "{service_type: NodePort, ingress_path: /awx}"

// site is an installed AWX with a project, a credential and a job template.
type site struct {
	*client
	ns                      *harness.Namespace
	project, template, host int
}

// input is the AWX with more fields.
func input(t *testing.T, specs ...string) string {
	return harness.Instance(t, kind, "awx", slices.Concat([]string{baseSpec, "image_registry: " + mirror, imageAt(version)}, specs)...)
}

func imageAt(tag string) string {
	return fmt.Sprintf("{image: %q, image_version: %q}", image, tag)
}

// gitServer runs in the control plane's image, which it finds in the manifests.
func gitServer(t *testing.T, manifests string) string {
	var task appsv1.Deployment
	require.NoError(t, yaml.Unmarshal([]byte(harness.Find(t, manifests, "Deployment", "awx-task").YAML), &task))
	containers := task.Spec.Template.Spec.Containers
	controlPlane := containers[slices.IndexFunc(containers, func(c corev1.Container) bool { return c.Name == "awx-ee" })]
	return strings.Replace(harness.ReadFile(t, "e2e/acceptance/testdata/git.yaml"), "CONTROL_PLANE_IMAGE", controlPlane.Image, 1)
}

// visit logs in to the AWX that is installed in the namespace.
func visit(t *testing.T, ns *harness.Namespace) *site {
	s := &site{client: newClient(t, "http://"+ns.NodePort("awx-service")+"/awx/"), ns: ns}
	s.logInAsAdmin()
	return s
}

func install(t *testing.T, awx string) *site {
	ns := harness.New(t).AsAdmin()
	git := gitServer(t, ns.Install(awx))
	ns.Apply(git)
	ns.Healthy(git)

	s := visit(t, ns)
	organization := s.get("organizations/").Results[0].ID
	s.project = s.create("projects/", fields{"name": "site", "organization": organization, "scm_type": "git", "scm_url": "http://git:8000/.git"})
	s.succeeds("project_updates", s.get("projects/%d/project_updates/", s.project).Results[0].ID)

	inventory := s.create("inventories/", fields{"name": "site", "organization": organization})
	s.host = s.create("hosts/", fields{"name": "localhost", "inventory": inventory})
	credentialType := s.create("credential_types/", fields{
		"name": "token", "kind": "cloud",
		"inputs":    fields{"fields": []fields{{"id": "token", "label": "Token", "secret": true}}},
		"injectors": fields{"env": fields{"TOKEN": "{{ token }}"}},
	})
	credential := s.create("credentials/", fields{"name": "site", "organization": organization, "credential_type": credentialType, "inputs": fields{"token": token}})
	s.template = s.create("job_templates/", fields{
		"name": "site", "project": s.project, "inventory": inventory, "playbook": "site.yml", "ask_variables_on_launch": true, "use_fact_cache": true,
	})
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

func (s *site) succeeds(list string, id int) resource {
	s.t.Helper()
	job := s.await(fmt.Sprintf("%s/%d/", list, id), func(job resource) bool { return job.Finished != nil })
	require.Equal(s.t, "successful", job.Status, "%s %d: %s", list, id, job.JobExplanation)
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

func (s *site) database() harness.Database {
	return s.ns.Database("awx", map[string]int{"AWX": 15, "Ascender": 18}[kind])
}

// refusal applies the documents, and returns why the Job whose name starts so refuses.
func (s *site) refusal(job string, documents ...string) string {
	s.t.Helper()
	manifests := s.ns.Render(documents...)
	s.ns.Reconcile(manifests)
	return s.ns.JobRefused(harness.Find(s.t, manifests, "Job", job).Name)
}

// underLoad makes the change with a launch and a poll each second, and demands that no request and no job fails.
// The template runs one job at a time, so that a small node can take that.
func (s *site) underLoad(change func()) {
	s.t.Helper()
	harness.UnderLoad(s.t, change, func() error {
		_, err := s.tryLaunch(fields{})
		return err
	}, func() error {
		_, err := s.try(http.MethodGet, "jobs/?page_size=1", nil)
		return err
	})
	s.await("jobs/?status=successful&launch_type=manual&order_by=-id", func(jobs resource) bool { return jobs.Results[0].ControllerNode == s.taskPod() })
	s.cancelPendingJobs()
	assert.Empty(s.t, s.get("unified_jobs/?status__in=failed,error").Results)
}

func (s *site) cancelPendingJobs() {
	s.await("jobs/?status__in=pending,waiting,running", func(jobs resource) bool {
		for _, job := range s.get("jobs/?status=pending&order_by=-id&page_size=200").Results {
			_, _ = s.try(http.MethodPost, fmt.Sprintf("jobs/%d/cancel/", job.ID), fields{}) // it may have ended since
		}
		return jobs.Count == 0
	})
}
