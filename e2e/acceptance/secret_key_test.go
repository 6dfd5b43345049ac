//go:build acceptance

package acceptance

import (
	"fmt"
	"net/http"
	"time"

	"github.com/stretchr/testify/assert"

	"github.com/awx-krm/awx-krm/e2e/harness"
)

// This prints what the API never shows.
const readStoredSecrets = `
from django.conf import settings
from awx.main.models import NotificationTemplate
from awx.main.utils import decrypt_field
print(settings.LOG_AGGREGATOR_PASSWORD, decrypt_field(NotificationTemplate.objects.get(name="hook"), "notification_configuration", "password"))`

// passwordAnswers are a schedule and a workflow, each with an answer of its own to the template's survey.
type passwordAnswers struct{ schedule, workflow int }

// rotateSecretKey changes the key of an instance that has the generated one, and then restores a backup from before.
// The documents are the rest of the input.
func (s *site) rotateSecretKey(documents ...string) {
	before := append([]string{input(s.t), once}, documents...)
	after := append([]string{
		input(s.t, "{secret_key_secret: second-key, previous_secret_key_secret: awx-secret-key}"), once,
		harness.Secret(s.t, "second-key", map[string]string{"secret_key": "the second key"}),
	}, documents...)

	answers := s.storeSecrets()
	s.assertSecretsWork(answers)
	s.ns.Converge(before...)

	running, pending := s.start(fields{"seconds": 120, "lines": 100}), s.launch(fields{"answer": "while pending"})
	s.ns.Converge(after...)
	s.logInAsAdmin()

	assert.Contains(s.t, s.ns.Logs(harness.Migration("awx"), "migration-job"), "none under the old")
	s.assertWholeOutput(running, 100)
	s.assertPrints(pending, "WHILE PENDING")
	s.assertSecretsWork(answers)

	s.ns.Converge(append(after, restore("force_drop_db: true"))...)
	s.logInAsAdmin()

	assert.Equal(s.t, "the second key", s.ns.Secret("second-key", "secret_key"))
	assert.Zero(s.t, s.get("jobs/?id=%d", pending).Count, "the data is the backup's")
	s.assertSecretsWork(answers)
}

func (s *site) storeSecrets() passwordAnswers {
	template := fmt.Sprintf("job_templates/%d/", s.template)
	s.must(http.MethodPatch, "settings/logging/", fields{"LOG_AGGREGATOR_PASSWORD": "setting"})
	s.create("notification_templates/", fields{
		"name": "hook", "organization": s.get("organizations/").Results[0].ID, "notification_type": "webhook",
		"notification_configuration": fields{"url": "http://hook.invalid/", "headers": fields{}, "username": "me", "password": "notification"},
	})
	s.create(template+"survey_spec/", fields{"name": "", "description": "", "spec": []fields{
		{"question_name": "Password", "variable": "answer", "type": "password", "required": false, "default": "by default"},
	}})
	s.must(http.MethodPatch, template, fields{"survey_enabled": true})

	workflow := s.create("workflow_job_templates/", fields{"name": "site"})
	s.create(fmt.Sprintf("workflow_job_templates/%d/workflow_nodes/", workflow),
		fields{"unified_job_template": s.template, "extra_data": fields{"answer": "in a node"}})
	schedule := s.create(template+"schedules/",
		fields{"name": "once", "rrule": onceAt(time.Now().AddDate(1, 0, 0)), "extra_data": fields{"answer": "on schedule"}})
	return passwordAnswers{schedule, workflow}
}

func onceAt(moment time.Time) string {
	return "DTSTART:" + moment.UTC().Format("20060102T150405Z") + " RRULE:FREQ=DAILY;INTERVAL=1;COUNT=1"
}

func (s *site) assertSecretsWork(answers passwordAnswers) {
	s.t.Helper()
	assert.Contains(s.t, s.ns.Python("awx", readStoredSecrets), "setting notification")
	byHand := s.launch(fields{})
	later := func(launchType string) int {
		return s.await(fmt.Sprintf("jobs/?launch_type=%s&id__gt=%d", launchType, byHand), func(jobs resource) bool { return jobs.Count > 0 }).Results[0].ID
	}
	s.must(http.MethodPatch, fmt.Sprintf("schedules/%d/", answers.schedule), fields{"rrule": onceAt(time.Now().Add(20 * time.Second))})
	s.create(fmt.Sprintf("workflow_job_templates/%d/launch/", answers.workflow), fields{})

	s.assertPrints(byHand, "BY DEFAULT")
	s.assertPrints(later("workflow"), "IN A NODE")
	s.assertPrints(later("scheduled"), "ON SCHEDULE")
}

// assertPrints requires that the job gets the credential's token, and that answer to the survey.
func (s *site) assertPrints(job int, answer string) {
	s.t.Helper()
	s.succeeds("jobs", job)
	s.await(fmt.Sprintf("jobs/%d/", job), func(job resource) bool { return job.EventsAreAllSaved })
	assert.Contains(s.t, s.output(job), printedToken+", answer "+answer)
}
