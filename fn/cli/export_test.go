package cli

import (
	"bytes"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// awxWithOneOrganization fails at the path that the test names. Package export has the recorded answers.
func awxWithOneOrganization(t *testing.T, failing string) string {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		answer := `{"version": "24.6.1", "count": 0, "results": []}`
		switch path := strings.TrimPrefix(r.URL.Path, "/api/v2/"); {
		case path == failing, path != "ping/" && r.Header.Get("Authorization") != "Bearer right":
			w.WriteHeader(http.StatusUnauthorized)
		case path == "me/":
			answer = `{"results": [{"username": "reader", "is_system_auditor": true}]}`
		case path == "organizations/":
			answer = `{"count": 1, "results": [{"id": 1, "name": "Ops"}]}`
		case strings.HasPrefix(path, "settings/"):
			answer = "{}"
		}
		_, _ = io.WriteString(w, answer)
	}))
	t.Cleanup(server.Close)
	return server.URL
}

func TestExportWritesAWholeFolderOrNone(t *testing.T) {
	dir := filepath.Join(t.TempDir(), "content")
	export := func(url string, more ...string) (int, string) {
		var output bytes.Buffer
		return run(append([]string{"export", "--url", url, "--output-dir", dir}, more...), nil, &output, &output), output.String()
	}
	working := awxWithOneOrganization(t, "")
	t.Setenv("AWX_TOKEN", "")
	t.Setenv("CONTROLLER_OAUTH_TOKEN", "")
	status, output := export(working)
	assert.Equal(t, exitBadUsage, status)
	assert.Contains(t, output, "set AWX_TOKEN")

	t.Setenv("CONTROLLER_OAUTH_TOKEN", "right\r\n")
	status, output = export(working, "--organization", "")
	assert.Equal(t, exitBadUsage, status, "an unset shell variable must not export everything")
	assert.Contains(t, output, "--organization needs a value")

	status, output = export(awxWithOneOrganization(t, "settings/all/"))
	assert.Equal(t, exitBadInput, status)
	assert.Contains(t, output, "the token is wrong")
	assert.NoDirExists(t, dir)

	status, output = export(working, "--deployment-name", "demo")
	require.Zero(t, status, output)
	assert.Contains(t, output, "Wrote "+dir)

	status, output = export(working)
	assert.Equal(t, exitBadInput, status)
	assert.Equal(t, "error: "+dir+" is not empty; name another folder with --output-dir\n", output)
	text, err := os.ReadFile(filepath.Join(dir, "ops", "organizations.yaml"))
	require.NoError(t, err)
	assert.Contains(t, string(text), "deployment_name: demo")
}
