package diff

import (
	"encoding/base64"
	"fmt"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func inEveryFormat(t *testing.T, r Report) string {
	var json strings.Builder
	require.NoError(t, r.WriteJSON(&json))
	return r.Text(false) + r.Markdown() + json.String()
}

func TestTheText(t *testing.T) {
	report := Compare(side(t, awxWith("")), side(t, awxWith("postgres_storage_requirements: {requests: {storage: 20Gi}}, nginx_worker_processes: 3")))

	assert.Equal(t, `AWX ns/awx
  refused    StatefulSet awx-postgres-15: its claim template cannot change
             because of spec.postgres_storage_requirements
             Put postgres_storage_requirements back, and set postgres_volume_size: 20Gi, which grows the PVC.
  restart    Deployment awx-web
             because of spec.nginx_worker_processes
  update     ConfigMap awx-awx-configmap

The API server will refuse part of this change.
`, report.Text(false))
	assert.Contains(t, report.Text(true), "\x1b[1;31mrefused\x1b[0m")
	assert.Equal(t, report.Text(false), regexp.MustCompile("\x1b.*?m").ReplaceAllString(report.Text(true), ""))
}

func TestNoSecretsValueIsPrinted(t *testing.T) {
	input := func(word string) string {
		value := "hunter-" + word
		encoded := base64.StdEncoding.EncodeToString([]byte(value))
		return awxWith(external) + secret("awx-secret-key", "secret_key: "+value) + secret("db", "username: u, password: p, database: d, host: "+value) +
			core("Secret", "data, annotations: {kapp.k14s.io/original: "+value+"}", "data: {a: "+encoded+"}") +
			core("Secret", "only-"+word, "stringData: {a: "+value+", nested: {b: ["+value+"]}}, misspelt: "+value) +
			core("Secret", `applied, annotations: {kubectl.kubernetes.io/last-applied-configuration: '{"stringData": {"a": "`+value+`"}}'}`, "data: {a: "+encoded+"}") +
			core("Secret", "flat", "stringData: "+value) + sealed("sealed", "a: "+value) +
			"---\n{apiVersion: route.openshift.io/v1, kind: Route, metadata: {name: r}, spec: {tls: {key: " + value + "}}}\n"
	}
	for _, old := range []*Side{side(t, input("old")), dump(t, input("old"))} {
		out := inEveryFormat(t, Compare(old, side(t, input("new"))))

		assert.NotContains(t, out, "hunter")
		assert.NotContains(t, out, base64.StdEncoding.EncodeToString([]byte("hunter")))
		assert.NotRegexp(t, "[0-9a-f]{32}", out, "a checksum of the values")
		assert.Contains(t, out, "-  secret_key: (hidden)\n+  secret_key: (hidden, changed)\n")
	}
}

func TestMarkdownShowsARenamedJobAsOneChange(t *testing.T) {
	markdown := Compare(side(t, awxWith("")), side(t, awxWith("admin_user: boss"))).Markdown()

	summary, folded, _ := strings.Cut(markdown, "<details>")
	assert.Equal(t, 1, strings.Count(summary, "Job awx-migration"))
	assert.Equal(t, 1, strings.Count(folded, "Job ns/awx-migration"))
	assert.Regexp(t, `\n-  name: awx-migration-\w+\n\+  name: awx-migration-\w+\n`, folded)
	assert.Contains(t, folded, `+      "admin_user": "boss",`)
}

func TestUsersTextStaysText(t *testing.T) {
	const nasty = "@everyone <img src=x> `a` **b** #1 \\e[31m\\n```\\n</details>"
	input := func(value string) string {
		return awxWith("ldap_password_secret: ldap") + secret("ldap", `ldap-password: p, "`+nasty+`": `+value) +
			core("ConfigMap", `"`+nasty+`"`, `data: {a: "`+value+"\\n```\\n"+`", b: "`+nasty+value+`"}`)
	}
	report := Compare(side(t, input("one")), side(t, input("two")))

	markdown := regexp.MustCompile("(?ms)^``````diff\n.*?^``````\n|^```diff\n[^`]*^```\n").ReplaceAllString(report.Markdown(), "")
	markdown = regexp.MustCompile("`[^`\n]+`").ReplaceAllString(markdown, "")
	assert.NotRegexp(t, "everyone|img|`", markdown, "outside code")
	assert.Equal(t, 1, strings.Count(markdown, "</details>"))
	assert.Contains(t, report.Text(false), `because of Secret ldap (@everyone <img src=x> \x60a\x60 **b** #1 \x1b[31m\n`)
	assert.NotContains(t, inEveryFormat(t, report), "\x1b")
}

func TestMarkdownFitsInAComment(t *testing.T) {
	var instances, configMaps string
	for i := range 4 {
		instances += resourceOf("AWX", fmt.Sprint("awx", i), "")
		configMaps += core("ConfigMap", fmt.Sprint("c", i), "")
	}

	markdown := Compare(side(t, configMaps), side(t, instances)).Markdown()

	assert.Less(t, len(markdown), 65536)
	assert.Contains(t, markdown, "### AWX `ns/awx3`")
	assert.Regexp(t, `\d+ more do not fit in a comment.\n\n</details>\n$`, markdown)
}
