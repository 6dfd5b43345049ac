package main

import (
	"encoding/json"
	"fmt"
	"log"
	"net/http"
	"os"
	"slices"
	"strings"

	"sigs.k8s.io/yaml"
)

type object = map[string]any

func passwordOf(credential string) string { return "password of " + credential }

// content is the same for both tools, but for the owner, with which each name starts.
func content(owner string, password func(credential string) any) object {
	name := func(kind string, i int) string { return fmt.Sprintf("%s-%s-%04d", owner, kind, i) }
	var credentials, hosts, jobTemplates []object
	for i := range *templates / 2 {
		credentials = append(credentials, object{
			"name": name("credential", i), "organization": owner, "credential_type": "Machine",
			"inputs": object{"username": fmt.Sprint("user", i), "password": password(name("credential", i))},
		})
	}
	for i := range *templates * 10 {
		hosts = append(hosts, object{"name": name("host", i), "inventory": owner, "variables": object{"rack": i % 40}})
	}
	for i := range *templates {
		jobTemplates = append(jobTemplates, object{
			"name": name("template", i), "project": owner, "playbook": "site.yml", "inventory": owner,
			"credentials": []string{name("credential", i%len(credentials))}, "extra_vars": object{"number": i},
		})
	}
	return object{
		"controller_organizations": []object{{"name": owner}},
		"controller_projects":      []object{{"name": owner, "organization": owner, "scm_type": "git", "scm_url": *repository}},
		"controller_inventories":   []object{{"name": owner, "organization": owner}},
		"controller_credentials":   credentials,
		"controller_hosts":         hosts,
		"controller_templates":     jobTemplates,
	}
}

// entry has the fields that the content sets, of whichever type.
type entry struct {
	Name, Playbook, Variables string
	ExtraVars                 string `json:"extra_vars"`
	Inputs                    map[string]string
	Summary                   struct {
		Project, Inventory struct{ Name string }
		Credentials        []struct{ Name string }
	} `json:"summary_fields"`
}

type page struct {
	Count   int
	Next    string
	Results []entry
}

func get(path string) (answer page) {
	request, err := http.NewRequest(http.MethodGet, *url+"api/v2/"+path, nil)
	check(err)
	request.Header.Set("Authorization", "Bearer "+os.Getenv("CONTROLLER_OAUTH_TOKEN"))
	response, err := http.DefaultClient.Do(request)
	check(err)
	if response.StatusCode != http.StatusOK {
		log.Fatalf("%s: %s", request.URL, response.Status)
	}
	check(json.NewDecoder(response.Body).Decode(&answer))
	check(response.Body.Close())
	return answer
}

func list(path string) (entries []entry) {
	for path != "" {
		answer := get(path)
		entries = append(entries, answer.Results...)
		_, path, _ = strings.Cut(answer.Next, "api/v2/")
	}
	return entries
}

// state has a line for each object that the owner has in AWX, with its variables parsed and the owner left out.
func state(owner string) (lines []string) {
	for _, kind := range []string{"credentials", "hosts", "job_templates"} {
		for _, e := range list(kind + "/?page_size=200&order_by=name&name__startswith=" + owner) {
			variables, err := yaml.YAMLToJSON([]byte(e.Variables + e.ExtraVars))
			check(err)
			lines = append(lines, strings.ReplaceAll(fmt.Sprint(e.Name, e.Playbook, e.Inputs, e.Summary, string(variables)), owner, ""))
		}
	}
	return lines
}

func compareStates(one, other string) {
	first, second := state(one), state(other)
	if len(first) != *templates+*templates/2+*templates*10 || !slices.Equal(first, second) {
		log.Fatalf("the end states differ:\n%q\n%q", first, second)
	}
}
