package export

import (
	"context"
	"encoding/pem"
	"io"
	"log"
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestTheSameContentGivesTheSameResult(t *testing.T) {
	want := newServer(t, "awx").mustExport()
	for name, prepare := range map[string]func(*server){
		"in small pages, under a sub-path": func(s *server) { s.pageSize, s.prefix = 2, "/tools/awx" },
		"made in another order": func(s *server) {
			for path, answer := range s.answers {
				if rows, ok := answer.([]any); ok && strings.Contains(path, "order_by=id") {
					slices.Reverse(rows)
				}
			}
		},
		"from a busy server": func(s *server) {
			s.fault = func(w http.ResponseWriter, path string, times int) bool {
				switch {
				case times == 1:
					w.WriteHeader(http.StatusServiceUnavailable)
				case times == 2:
					w.WriteHeader(http.StatusTooManyRequests)
				case times == 3:
					w.Header().Set("Location", "/migrations_notran/")
					w.WriteHeader(http.StatusFound)
				case times == 4 && path != "ping/":
					w.Header().Set("Content-Length", "100") // and hangs up
				}
				return times < 4 || times == 4 && path != "ping/"
			}
		},
		"when a host goes between two pages": func(s *server) {
			const list = "hosts/?order_by=id&inventory_sources__isnull=true"
			rows := s.answers[list].([]any)
			s.pageSize, s.answers[list] = 3, append([]any{map[string]any{"id": 99}}, rows...)
			s.fault = func(_ http.ResponseWriter, path string, _ int) bool {
				if strings.HasPrefix(path, list) && strings.Contains(path, "&page=") {
					s.answers[list] = rows
				}
				return false
			}
		},
	} {
		t.Run(name, func(t *testing.T) {
			s := newServer(t, "awx")
			prepare(s)
			assert.Equal(t, want, s.mustExport())
			assert.Contains(t, s.progress, "Read job templates: 5")
		})
	}
}

func TestTheAddressMayBeCopiedFromABrowser(t *testing.T) {
	for _, address := range []string{"", "/", "/#/home", "/api", "/api/v2", "/api/v2/hosts/?page=2", "/ui_next/overview"} {
		root, err := apiRoot("https://example.org/awx" + address)
		require.NoError(t, err)
		assert.Equal(t, "https://example.org/awx/api/v2/", root, address)
	}
}

func TestAFailureNamesItsCause(t *testing.T) {
	answer := func(at string, status int, location, body string) func(*server, *Options) {
		return func(s *server, _ *Options) {
			s.fault = func(w http.ResponseWriter, path string, _ int) bool {
				if !strings.HasPrefix(path, at) {
					return false
				}
				if location != "" {
					w.Header().Set("Location", s.URL+location)
				}
				w.WriteHeader(status)
				_, _ = io.WriteString(w, body)
				return true
			}
		}
	}
	for cause, prepare := range map[string]func(*server, *Options){
		"--url must be an address":                func(_ *server, o *Options) { o.URL = "awx" },
		"--url must hold no user or password":     func(_ *server, o *Options) { o.URL = strings.Replace(o.URL, "//", "//admin:S3CRET@", 1) },
		"check the host and the port":             func(s *server, _ *Options) { s.Close() },
		"whether it must start with http or http": func(_ *server, o *Options) { o.URL = strings.Replace(o.URL, "http", "https", 1) },
		"must include the path":                   func(s *server, _ *Options) { s.prefix = "/awx" },
		"there is no AWX at":                      answer("ping/", http.StatusOK, "", "<html>"),
		"asks for a login of its own":             answer("ping/", http.StatusUnauthorized, "", ""),
		"/login; if that is AWX":                  answer("ping/", http.StatusFound, "/login?state=S3CRET", ""),
		"/elsewhere":                              answer("teams/", http.StatusTemporaryRedirect, "/elsewhere", ""),
		"the token is wrong":                      func(_ *server, o *Options) { o.Token = "S3CRET-other" },
		"too few rights":                          answer("settings/", http.StatusForbidden, "", token),
		`"alice", from whom AWX hides objects`:    answer("me/", http.StatusOK, "", `{"results": [{"username": "alice", "is_superuser": false}]}`),
		"502 Bad Gateway":                         answer("hosts/", http.StatusBadGateway, "", token),
		"not that of AWX's API":                   answer("hosts/", http.StatusOK, "", `{"detail": "Signed out"}`),
		"keeps changing":                          answer("hosts/", http.StatusOK, "", `{"count": 2, "results": [{"id": 1}]}`),
		"has just deleted that":                   answer("workflow_approval_templates/", http.StatusNotFound, "", ""),
		`"ops"; it has "Default", "Ops"`:          func(_ *server, o *Options) { o.Organization = "ops" },
		"--ca-file has no certificate":            func(_ *server, o *Options) { o.CA = []byte("no") },
	} {
		t.Run(cause, func(t *testing.T) {
			s := newServer(t, "awx")
			result, err := s.export(func(o *Options) { prepare(s, o) })
			require.ErrorContains(t, err, cause)
			assert.Nil(t, result)
			assert.NotContains(t, err.Error()+strings.Join(s.progress, ""), "S3CRET")
			s.Close()
			assert.Zero(t, s.asked["/elsewhere"])
		})
	}
}

func TestAPrivateCAMustBeNamed(t *testing.T) {
	s := newServer(t, "awx")
	s.Config.ErrorLog = log.New(io.Discard, "", 0)
	s.StartTLS()
	_, err := s.export()
	require.ErrorContains(t, err, "name the CA's certificate with --ca-file")
	s.mustExport(func(o *Options) {
		o.CA = pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: s.Certificate().Raw})
	})
}

func TestAnInterruptEndsTheWaitForABusyServer(t *testing.T) {
	s := newServer(t, "awx")
	s.fault = func(w http.ResponseWriter, _ string, _ int) bool {
		w.Header().Set("Retry-After", "20")
		w.WriteHeader(http.StatusTooManyRequests)
		return true
	}
	s.Start()
	ctx, interrupt := context.WithCancel(t.Context())
	_, err := Run(ctx, Options{URL: s.URL, Token: token, Pause: time.Second, Progress: func(line string) {
		assert.Equal(t, "Trying again in 20s: the server answered 429 Too Many Requests", line)
		interrupt()
	}})
	require.ErrorIs(t, err, context.Canceled)
}
