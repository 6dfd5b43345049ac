package export

import (
	"bytes"
	"cmp"
	"encoding/json"
	"net/http"
	"net/http/httptest"
	"os"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

const token = "S3CRET-token"

// server gives the answers of AWX 24.6.1 or Ascender 25.5.1 that testdata has, cut down to the fields that matter.
// A list is there as its rows, and null stands for 404. Every secret value in it holds S3CRET.
type server struct {
	*httptest.Server
	t        *testing.T
	mutex    sync.Mutex
	answers  map[string]any
	prefix   string
	pageSize int
	// fault may answer in the server's place. It gets the path below the API's root, and how often that was asked for.
	fault    func(w http.ResponseWriter, path string, times int) bool
	asked    map[string]int
	progress []string
}

func newServer(t *testing.T, recording string) *server {
	text, err := os.ReadFile("testdata/" + recording + ".json")
	require.NoError(t, err)
	s := &server{t: t, pageSize: 200, asked: map[string]int{}}
	decoder := json.NewDecoder(bytes.NewReader(text))
	decoder.UseNumber()
	require.NoError(t, decoder.Decode(&s.answers))
	s.Server = httptest.NewUnstartedServer(s)
	t.Cleanup(s.Close)
	return s
}

func (s *server) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	assert.Contains(s.t, []string{http.MethodGet, http.MethodOptions}, r.Method)
	path, found := strings.CutPrefix(r.RequestURI, s.prefix+"/api/v2/")
	s.asked[path]++
	switch {
	case !found:
		http.NotFound(w, r)
	case s.fault != nil && s.fault(w, path, s.asked[path]):
	case path != "ping/" && r.Header.Get("Authorization") != "Bearer "+token:
		w.WriteHeader(http.StatusUnauthorized)
	default:
		path, _, _ = strings.Cut(path, "page_size=")
		answer, recorded := s.answers[strings.TrimRight(path, "?&")]
		assert.True(s.t, recorded, "no answer is recorded for %s", path)
		status := http.StatusNotFound
		if rows, isList := answer.([]any); isList {
			answer, status = s.page(rows, r), http.StatusBadRequest
		}
		if answer == nil {
			w.WriteHeader(status)
		} else {
			_ = json.NewEncoder(w).Encode(answer) // export may have hung up
		}
	}
}

// page has a link that leads nowhere, as behind a proxy that rewrites paths.
func (s *server) page(rows []any, r *http.Request) any {
	number, _ := strconv.Atoi(cmp.Or(r.FormValue("page"), "1"))
	size, _ := strconv.Atoi(cmp.Or(r.FormValue("page_size"), "25"))
	size = min(size, s.pageSize)
	start := (number - 1) * size
	if number > 1 && start >= len(rows) {
		return nil
	}
	return map[string]any{"count": len(rows), "next": s.URL + "/elsewhere", "results": rows[start:min(start+size, len(rows))]}
}

// row finds a recorded object, for a test to change.
func (s *server) row(list, name string) row {
	for path, answer := range s.answers {
		if strings.HasPrefix(path, list+"/?order_by=id") && !strings.Contains(path, "=false") && !strings.Contains(path, "__organization") {
			for _, r := range (row{"rows": answer}).rows("rows") {
				if r.text(kindOf(list).name) == name {
					return r
				}
			}
		}
	}
	require.FailNow(s.t, "not recorded", "%s %s", list, name)
	return nil
}

func (s *server) export(change ...func(*Options)) (*Result, error) {
	if s.URL == "" {
		s.Start()
	}
	options := Options{URL: s.URL + s.prefix, Token: token, DeploymentName: "awx", Pause: time.Microsecond}
	options.Progress = func(line string) { s.progress = append(s.progress, line) }
	for _, apply := range change {
		apply(&options)
	}
	return Run(s.t.Context(), options)
}

func (s *server) mustExport(change ...func(*Options)) *Result {
	result, err := s.export(change...)
	require.NoError(s.t, err)
	return result
}
