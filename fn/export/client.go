package export

import (
	"bytes"
	"cmp"
	"context"
	"crypto/tls"
	"crypto/x509"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"sync"
	"time"
)

const (
	// requestsAtOnce is the number of workers in a web pod.
	requestsAtOnce = 5
	tries          = 8
	longestPause   = 30 * time.Second
	requestTimeout = 3 * time.Minute
)

// client builds every address from its own root, and follows neither a link nor a redirect, so the token reaches no other host.
type client struct {
	http  *http.Client
	root  string
	token string
	pause time.Duration
	slots chan struct{}
	// isAscender goes by the version, since AWX ends at 24.
	isAscender bool

	progress func(line string)
	mutex    sync.Mutex
	answers  int
	lastLine time.Time
}

// connect makes sure that the address is an AWX before it sends the token, and that the token sees everything.
func connect(ctx context.Context, options Options) (*client, error) {
	root, err := apiRoot(options.URL)
	if err != nil {
		return nil, err
	}
	transport, err := newTransport(options.CA)
	if err != nil {
		return nil, err
	}
	c := &client{
		root: root, pause: options.Pause, slots: make(chan struct{}, requestsAtOnce), progress: options.Progress, lastLine: time.Now(),
		http: &http.Client{Transport: transport, Timeout: requestTimeout, CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }},
	}
	ping, err := c.get(ctx, "ping/")
	if err == nil && ping.text("version") == "" {
		err = errNotJSON
	}
	if err != nil {
		return nil, addressCause(root, err)
	}
	major, _ := strconv.Atoi(strings.Split(ping.text("version"), ".")[0])
	c.token, c.isAscender = options.Token, major > 24
	me, err := c.get(ctx, "me/")
	if err != nil {
		return nil, err
	}
	user := row{}
	if users := me.rows("results"); len(users) > 0 {
		user = users[0]
	}
	if !user.is("is_superuser") && !user.is("is_system_auditor") {
		return nil, fmt.Errorf("the token is that of %q, from whom AWX hides objects without saying so; use a token of a superuser or a system auditor", user.text("username"))
	}
	c.say("Reading version %s at %s as %s", ping.text("version"), root, user.text("username"))
	return c, nil
}

// apiRoot takes the address as a browser shows it, of the UI or of the API.
func apiRoot(address string) (string, error) {
	u, err := url.Parse(strings.TrimSpace(address))
	if err != nil || u.Scheme != "http" && u.Scheme != "https" || u.Host == "" {
		return "", errors.New("--url must be an address such as https://awx.example.org")
	}
	if u.User != nil {
		return "", errors.New("--url must hold no user or password; put a token in AWX_TOKEN")
	}
	path := u.EscapedPath() + "/"
	path, _, _ = strings.Cut(path, "/api/v2/")
	path, _, _ = strings.Cut(path, "/ui_next/")
	return u.Scheme + "://" + u.Host + strings.TrimSuffix(strings.TrimRight(path, "/"), "/api") + "/api/v2/", nil
}

func newTransport(ca []byte) (*http.Transport, error) {
	transport := http.DefaultTransport.(*http.Transport).Clone()
	transport.MaxIdleConnsPerHost = requestsAtOnce
	if ca == nil {
		return transport, nil
	}
	roots, err := x509.SystemCertPool()
	if err != nil {
		roots = x509.NewCertPool()
	}
	if !roots.AppendCertsFromPEM(ca) {
		return nil, errors.New("--ca-file has no certificate in PEM, which starts with -----BEGIN CERTIFICATE-----")
	}
	transport.TLSClientConfig = &tls.Config{RootCAs: roots}
	return transport, nil
}

func (c *client) get(ctx context.Context, path string) (row, error) {
	return c.ask(ctx, http.MethodGet, path)
}

// ask keeps its slot while it waits, so that a busy server gets fewer requests.
func (c *client) ask(ctx context.Context, method, path string) (row, error) {
	c.slots <- struct{}{}
	defer func() { <-c.slots }()
	for try := 1; ; try++ {
		answer, err := c.send(ctx, method, path)
		if ctx.Err() != nil {
			return nil, context.Cause(ctx)
		} else if err == nil {
			c.countAnswer()
			return answer, nil
		}
		pause := c.pause << (try - 1)
		// Until AWX has answered once, a failure to connect means a wrong address.
		again := c.token != "" && !errors.Is(err, errNotJSON)
		if refusal, ok := errors.AsType[*statusError](err); ok {
			again, pause = refusal.isBusy(), max(pause, refusal.retryAfter)
		}
		if !again || try == tries {
			return nil, fmt.Errorf("cannot read %s%s: %w", c.root, path, err)
		}
		pause = min(pause, longestPause)
		c.say("Trying again in %s: %v", pause, err)
		select {
		case <-ctx.Done():
		case <-time.After(pause):
		}
	}
}

func (c *client) send(ctx context.Context, method, path string) (row, error) {
	request, err := http.NewRequestWithContext(ctx, method, c.root+path, nil)
	if err != nil {
		return nil, err
	}
	request.Header.Set("Accept", "application/json")
	if c.token != "" {
		request.Header.Set("Authorization", "Bearer "+c.token)
	}
	response, err := c.http.Do(request)
	if err != nil {
		return nil, cmp.Or(errors.Unwrap(err), err) // without the address, which the caller adds
	}
	defer func() { _ = response.Body.Close() }()
	body, err := io.ReadAll(response.Body)
	if err != nil {
		return nil, err
	}
	if response.StatusCode != http.StatusOK {
		seconds, _ := strconv.Atoi(response.Header.Get("Retry-After"))
		location, _ := response.Location()
		return nil, &statusError{status: response.StatusCode, location: location, retryAfter: time.Duration(seconds) * time.Second}
	}
	var answer row
	decoder := json.NewDecoder(bytes.NewReader(body))
	decoder.UseNumber()
	if decoder.Decode(&answer) != nil {
		return nil, errNotJSON
	}
	return answer, nil
}

func (c *client) say(format string, values ...any) {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	c.lastLine = time.Now()
	c.progress(fmt.Sprintf(format, values...))
}

// countAnswer breaks a long silence.
func (c *client) countAnswer() {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	if c.answers++; time.Since(c.lastLine) > 5*time.Second {
		c.lastLine = time.Now()
		c.progress(fmt.Sprintf("Still reading, after %d requests", c.answers))
	}
}
