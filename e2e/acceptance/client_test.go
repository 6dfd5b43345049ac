//go:build acceptance

package acceptance

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/cookiejar"
	"net/url"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	"golang.org/x/net/websocket"
)

type fields = map[string]any

// client is a browser's session with AWX.
type client struct {
	t *testing.T
	// root ends with a slash.
	root *url.URL
	http *http.Client
}

func newClient(t *testing.T, root string) *client {
	address, err := url.Parse(root)
	require.NoError(t, err)
	jar, err := cookiejar.New(nil)
	require.NoError(t, err)
	// AWX redirects every request while it thinks that it is migrating, which must not pass for success.
	noRedirect := func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }
	return &client{t, address, &http.Client{Jar: jar, Transport: &http.Transport{}, CheckRedirect: noRedirect, Timeout: 2 * time.Minute}}
}

func (c *client) cookie(name string) string {
	for _, cookie := range c.http.Jar.Cookies(c.root) {
		if cookie.Name == name {
			return cookie.Value
		}
	}
	return ""
}

func (c *client) send(method, path, contentType string, body []byte) (status int, answer []byte, err error) {
	request, err := http.NewRequest(method, c.root.String()+path, bytes.NewReader(body))
	if err != nil {
		return 0, nil, err
	}
	request.Header.Set("Content-Type", contentType)
	request.Header.Set("X-CSRFToken", c.cookie("csrftoken"))
	response, err := c.http.Do(request)
	if err != nil {
		return 0, nil, err
	}
	defer func() { _ = response.Body.Close() }()
	answer, err = io.ReadAll(response.Body)
	return response.StatusCode, answer, err
}

func (c *client) logIn(user, password string) error {
	if _, _, err := c.send(http.MethodGet, "api/login/", "text/html", nil); err != nil {
		return err
	}
	form := url.Values{"username": {user}, "password": {password}}
	status, _, err := c.send(http.MethodPost, "api/login/", "application/x-www-form-urlencoded", []byte(form.Encode()))
	if err == nil && status != http.StatusFound {
		return fmt.Errorf("logging in gave %d", status)
	}
	return err
}

// resource has the fields that the test reads, of whatever AWX answers with.
type resource struct {
	ID, Count         int
	Status, Version   string
	Token             string
	Finished          *time.Time
	JobExplanation    string `json:"job_explanation"`
	ControllerNode    string `json:"controller_node"`
	EventsAreAllSaved bool   `json:"event_processing_finished"`
	Enabled           bool
	Visitor           string     // a fact that the playbook sets
	NextRun           *time.Time `json:"next_run"`
	Results           []resource
}

// try calls a path below api/v2/.
func (c *client) try(method, path string, body fields) (resource, error) {
	var result resource
	encoded, err := json.Marshal(body)
	if err != nil {
		return result, err
	}
	if body == nil {
		encoded = nil
	}
	status, answer, err := c.send(method, "api/v2/"+path, "application/json", encoded)
	switch {
	case err != nil:
		return result, err
	case status >= http.StatusMultipleChoices:
		return result, fmt.Errorf("%s %s gave %d: %.200s", method, path, status, strings.Join(strings.Fields(string(answer)), " "))
	case len(answer) == 0:
		return result, nil
	default:
		return result, json.Unmarshal(answer, &result)
	}
}

func (c *client) must(method, path string, body fields) resource {
	c.t.Helper()
	result, err := c.try(method, path, body)
	require.NoError(c.t, err)
	return result
}

func (c *client) get(path string, args ...any) resource {
	c.t.Helper()
	return c.must(http.MethodGet, fmt.Sprintf(path, args...), nil)
}

func (c *client) create(path string, body fields) int {
	c.t.Helper()
	return c.must(http.MethodPost, path, body).ID
}

func (c *client) output(job int) string {
	c.t.Helper()
	status, text, err := c.send(http.MethodGet, fmt.Sprintf("api/v2/jobs/%d/stdout/?format=txt_download", job), "text/plain", nil)
	require.NoError(c.t, err)
	require.Equal(c.t, http.StatusOK, status)
	return string(text)
}

// watch reads a job's events from the websocket, as the UI does, until one has the text.
func (c *client) watch(job int, text string) {
	c.t.Helper()
	config, err := websocket.NewConfig(strings.Replace(c.root.String(), "http", "ws", 1)+"websocket/", c.root.String())
	require.NoError(c.t, err)
	config.Header.Set("Cookie", "awx_sessionid="+c.cookie("awx_sessionid")+"; csrftoken="+c.cookie("csrftoken"))
	socket, err := config.DialContext(c.t.Context())
	require.NoError(c.t, err)
	defer func() { _ = socket.Close() }()
	require.NoError(c.t, socket.SetDeadline(time.Now().Add(5*time.Minute)))

	require.NoError(c.t, websocket.JSON.Send(socket, fields{"xrftoken": c.cookie("csrftoken"), "groups": fields{"job_events": []int{job}}}))
	for event := (struct{ Stdout string }{}); !strings.Contains(event.Stdout, text); {
		require.NoError(c.t, websocket.JSON.Receive(socket, &event))
	}
}
