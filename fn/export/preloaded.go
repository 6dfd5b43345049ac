package export

import (
	"slices"
	"strings"
	"time"

	"github.com/awx-krm/awx-krm/internal/yamlnode"
)

// preloaded has the entries of what a new AWX starts with, in sets that stay or go together.
var preloaded = [][]string{
	{
		"name=Demo Credential credential_type=Machine organization= user=admin inputs.username=admin",
		"name=Demo Project organization=Default scm_type=git scm_url=https://github.com/ansible/ansible-tower-samples",
		"name=Demo Inventory organization=Default",
		"name=localhost variables.ansible_connection=local variables.ansible_python_interpreter={{ ansible_playbook_python }} inventory=Demo Inventory",
		"name=Demo Job Template project=Demo Project playbook=hello_world.yml organization=Default credentials[0]=Demo Credential inventory=Demo Inventory",
	},
	{"name=Default galaxy_credentials[0]=Ansible Galaxy"},
	{"name=Cleanup Job Schedule description=Automatically Generated Schedule unified_job_template=Cleanup Job Details rrule=RRULE:FREQ=WEEKLY;INTERVAL=1;BYDAY=SU extra_data.days=120"},
	{"name=Cleanup Activity Schedule description=Automatically Generated Schedule unified_job_template=Cleanup Activity Stream rrule=RRULE:FREQ=WEEKLY;INTERVAL=1;BYDAY=TU extra_data.days=355"},
	{"name=Cleanup Expired Sessions description=Cleans out expired browser sessions unified_job_template=Cleanup Expired Sessions rrule=RRULE:FREQ=WEEKLY;INTERVAL=1"},
	{"name=Cleanup Expired OAuth 2 Tokens description=Removes expired OAuth 2 access and refresh tokens unified_job_template=Cleanup Expired OAuth 2 Tokens rrule=RRULE:FREQ=WEEKLY;INTERVAL=1"},
}

// withoutPreloaded leaves out each set that nobody has changed or used.
func withoutPreloaded(entries []*entry) (rest []*entry, leftOut []*object) {
	byFacts := map[string]*object{}
	for _, e := range entries {
		if e.object != nil {
			byFacts[e.facts()] = e.object
		}
	}
	for _, set := range preloaded {
		var objects []*object
		for _, facts := range set {
			if o := byFacts[sortedFacts(facts)]; o != nil {
				objects = append(objects, o)
			}
		}
		inSet := func(o *object) bool { return slices.Contains(objects, o) }
		if slices.ContainsFunc(entries, func(e *entry) bool { return !inSet(e.object) && slices.ContainsFunc(e.uses, inSet) }) {
			continue
		}
		entries = slices.DeleteFunc(entries, func(e *entry) bool { return inSet(e.object) })
		leftOut = append(leftOut, objects...)
	}
	return entries, leftOut
}

// facts is an entry on one line. A schedule's start is none of them if that is when it was made.
func (e *entry) facts() string {
	var facts []string
	for path, value := range yamlnode.Scalars(e.node, "") {
		if start, rule, _ := strings.Cut(value, " "); path == ".rrule" {
			started, _ := time.Parse("DTSTART:20060102T150405Z", start)
			if created, _ := time.Parse(time.RFC3339, e.object.row.text("created")); created.Sub(started).Abs() < time.Minute {
				value = rule
			}
		}
		facts = append(facts, strings.TrimPrefix(path, ".")+"="+value)
	}
	return sortedFacts(strings.Join(facts, " "))
}

// sortedFacts does not depend on the order of the format's fields.
func sortedFacts(facts string) string {
	return strings.Join(slices.Sorted(strings.FieldsSeq(facts)), " ")
}
