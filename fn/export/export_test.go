package export

import (
	"bytes"
	"encoding/json"
	"flag"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/awx-krm/awx-krm/fn/kustomize"
	"github.com/awx-krm/awx-krm/fn/outdir"
	"github.com/awx-krm/awx-krm/fn/stream"
	"github.com/awx-krm/awx-krm/generators"
	"github.com/awx-krm/awx-krm/internal/content"
	"github.com/awx-krm/awx-krm/internal/diag"
	"github.com/awx-krm/awx-krm/internal/yamlnode"
)

var update = flag.Bool("update", false, "rewrite the expected files")

func only(organization string) func(*Options) {
	return func(o *Options) { o.Organization = organization }
}

// render builds an export beside its AWX, as the guide does, and returns the items for the Job.
func render(t *testing.T, result *Result, awxKind string) (items []content.Item) {
	dir := t.TempDir()
	files := map[string][]byte{
		"kustomization.yaml": []byte("namespace: awx\nresources: [awx.yaml, content]\n"),
		"awx.yaml":           []byte(awxKind + "\nmetadata: {name: awx}\n"),
	}
	for name, text := range result.Files {
		files[filepath.Join("content", name)] = text
	}
	require.NoError(t, outdir.Create(dir, files))
	built, err := kustomize.Build(dir, kustomize.Options{}, &stream.Reader{}, func([]generators.Item, generators.Options) {})
	require.NoError(t, err)
	for _, d := range built.Diagnostics {
		require.Equal(t, diag.Note, d.Severity, d.String())
	}
	var text string
	for _, document := range stream.Output(built.Entries) {
		if strings.HasPrefix(document.Name, "awx-content-items") {
			text += yamlnode.Text(document.Node(), "data", content.PartKey)
		}
	}
	for lines := json.NewDecoder(strings.NewReader(text)); lines.More(); {
		items = append(items, content.Item{})
		require.NoError(t, lines.Decode(&items[len(items)-1]))
	}
	require.NotEmpty(t, items)
	return items
}

const (
	awxKind      = "apiVersion: awx.ansible.com/v1beta1\nkind: AWX"
	ascenderKind = "apiVersion: ascender.ansible.com/v1beta1\nkind: Ascender"
)

func TestEveryKindIsExportedAndRenders(t *testing.T) {
	ofAWX := newServer(t, "awx").mustExport()
	for recording, kind := range map[string]string{"awx": awxKind, "ascender": ascenderKind} {
		t.Run(recording, func(t *testing.T) {
			result := newServer(t, recording).mustExport()
			// Ascender's expected text has only the files that differ from AWX's.
			text, path := []byte(result.Report), "testdata/"+recording+"-expected.txt"
			for _, name := range slices.Sorted(maps.Keys(result.Files)) {
				if recording == "awx" || !bytes.Equal(result.Files[name], ofAWX.Files[name]) {
					text = fmt.Appendf(text, "\n==> %s <==\n%s", name, result.Files[name])
				}
			}
			if *update {
				require.NoError(t, os.WriteFile(path, text, 0o644))
			}
			want, err := os.ReadFile(path)
			require.NoError(t, err)
			assert.Equal(t, string(want), string(text))
			assert.NotContains(t, string(text), "S3CRET")
			assert.NotContains(t, string(text), hidden)
			assert.NotContains(t, result.Report, "Refused by the render")

			types := map[string]bool{}
			for _, item := range render(t, result, kind) {
				types[item.Type] = true
			}
			for _, k := range catalog() {
				assert.True(t, types[k.list] || k.list == systemTemplates, "the recording has no %s", k.list)
			}
		})
	}
}

func TestOneOrganizationHasItsFilesOfTheWholeExport(t *testing.T) {
	whole, part := newServer(t, "awx").mustExport(), newServer(t, "awx").mustExport(only("Ops"))
	for _, result := range []*Result{whole, part} {
		render(t, result, awxKind)
		delete(result.Files, "kustomization.yaml")
		delete(result.Files, secretsFile)
	}
	maps.DeleteFunc(whole.Files, func(name string, _ []byte) bool { return !strings.HasPrefix(name, "ops/") })
	assert.Equal(t, whole.Files, part.Files)
	assert.Contains(t, part.Report, "Outside --organization")
}

func TestTextSurvivesTheWayBack(t *testing.T) {
	texts := []string{
		"yes", "No", "y", "~", "null", "0644", "0o7", "1_000", "1e3", "1.10", "1:30", "2024-01-01", "2024-01-01T10:00:00Z", "=", "<<", "", " ", "- a", "a: b", "a #b",
		"{{ a }}", "{  { a }}", "${A} $(B) $$", "!unsafe a", "*a", "'", `"\`, " a\nb", "\n\na", "a\n\n", "a \nb", "a\r\nb", "\ta\n\tb", "a\n---\nb", "a\u2028b", "\ufeff😀\x01",
		strings.Repeat("long  words ", 30),
	}
	variables := map[string]any{}
	for _, text := range texts {
		variables["value "+text] = text
		if text != "<<" && !strings.HasPrefix(text, "$") {
			variables[text] = []any{text}
		}
	}
	asJSON, err := json.Marshal(variables)
	require.NoError(t, err)
	s := newServer(t, "awx")
	s.row(hosts, "web2")["variables"] = string(asJSON)
	items := render(t, s.mustExport(), awxKind)
	assert.Equal(t, variables, items[slices.IndexFunc(items, func(i content.Item) bool { return i.Name == "web2" })].Fields["variables"])
}

func TestWhatHasChangedIsNotTakenForTheOriginal(t *testing.T) {
	for name, c := range map[string]struct {
		change           func(*server)
		file, has, lacks string
		report           string
	}{
		"a demo that is used stays whole": {
			change: func(s *server) { s.row(jobTemplates, "site")["inventory"] = s.row(inventories, "Demo Inventory")["id"] },
			file:   "default/hosts.yaml", has: "name: localhost",
		},
		"a cleanup at another time": {
			change: func(s *server) {
				s.row(schedules, "Cleanup Expired Sessions")["rrule"] = "DTSTART:20200101T030000Z RRULE:FREQ=WEEKLY;INTERVAL=1"
			},
			file: "global/schedules.yaml", has: "Cleanup Expired Sessions", lacks: "Cleanup Activity",
		},
		"an inventory that is being deleted": {
			change: func(s *server) { s.row(inventories, "Demo Inventory")["pending_deletion"] = true },
			file:   "kustomization.yaml", lacks: "default/hosts.yaml", report: ofLeftOut + "\n    host \"localhost\"",
		},
		"an override that is no longer asked for": {
			change: func(s *server) { s.row(jobTemplates, "deploy")["ask_limit_on_launch"] = false },
			file:   "ops/schedules.yaml", lacks: "limit:", report: `limit of schedule "nightly" of job template "deploy"`,
		},
		"a template whose inventory was deleted": {
			change: func(s *server) { s.row(jobTemplates, "site")["inventory"] = nil },
			file:   "ops/templates.yaml", has: "name: deploy", lacks: "\n    - name: site\n", report: `job template "site": inventory is required`,
		},
		"a credential that has left its team's organization": {
			change: func(s *server) {
				const roles = "teams/2/roles/?order_by=id"
				s.answers[roles] = append(s.answers[roles].([]any), map[string]any(s.row(credentials, "vault").at("summary_fields", "object_roles", "use_role")))
			},
			file: "ops/roles.yaml", lacks: "vault", report: `role use on credential "vault"`,
		},
		"a name that looks like a slip of the pen": {
			change: func(s *server) {
				registered := s.row(environments, "AWX EE (latest)")
				registered["name"], s.row(jobTemplates, "site")["execution_environment"] = "Shared", registered["id"]
			},
			file: "ops/templates.yaml", has: "awx-krm.dev/ignore: ",
		},
		"text in a wrong encoding": {
			change: func(s *server) { s.row(hosts, "web2")["description"] = "a\u0085b" },
			file:   "ops/hosts.yaml", has: "name: web2", report: withControlCharacter + "\n    description of host",
		},
		"a password in a credential type": {
			change: func(s *server) { s.row("credential_types", "API token").at("injectors", "env")["API_TOKEN"] = "S3CRET" },
			file:   "global/credential-types.yaml", has: "API_TOKEN: {secretKeyRef:",
		},
		"a password in a pod's spec": {
			change: func(s *server) {
				s.row(instanceGroups, "big pods")["pod_spec_override"] = "spec:\n  containers:\n    - env:\n        - name: DB_PASSWORD\n          value: S3CRET"
			},
			file: "global/instance-groups.yaml", has: "pod_spec_override: {secretKeyRef:",
		},
		"a login in a description": {
			change: func(s *server) { s.row(hosts, "web2")["description"] = "See https://root:S3CRET@example.org" },
			file:   "ops/hosts.yaml", lacks: "S3CRET", report: `description of host "web2"`,
		},
		"organizations whose folders would clash": {
			change: func(s *server) { s.row(organizations, "Ops")["name"] = "Global" },
			file:   "kustomization.yaml", has: "- global-",
		},
		"secrets whose keys would clash": {
			change: func(s *server) { s.row(users, "alice")["username"] = "bob+example.org" },
			file:   secretsFile, has: "bob-example.org.password-", lacks: "bob-example.org.password:",
		},
		"a token that cannot see the defaults of settings": {
			change: func(s *server) { delete(row(s.answers).at("settings/all/", "actions"), "PUT") },
			file:   "global/settings.yaml", has: "MAX_FORKS: 200", lacks: "INSTALL_UUID",
		},
		"a setting that a file fixes": {
			change: func(s *server) {
				row(s.answers).at("settings/all/", "actions", "GET", "SCHEDULE_MAX_JOBS")["defined_in_file"] = true
			},
			file: "global/settings.yaml", lacks: "SCHEDULE_MAX_JOBS", report: "Settings that a file fixes\n    SCHEDULE_MAX_JOBS",
		},
	} {
		t.Run(name, func(t *testing.T) {
			s := newServer(t, "awx")
			c.change(s)
			result := s.mustExport()
			require.Contains(t, result.Files, c.file)
			assert.Contains(t, string(result.Files[c.file]), c.has)
			if c.lacks != "" {
				assert.NotContains(t, string(result.Files[c.file]), c.lacks)
			}
			assert.Contains(t, result.Report, c.report)
			render(t, result, awxKind)
		})
	}
}
