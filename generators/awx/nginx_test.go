//go:build tools

package awx_test

import (
	"context"
	"crypto/tls"
	"crypto/x509"
	"encoding/binary"
	"encoding/pem"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"

	"github.com/awx-krm/awx-krm/generators/internal/rendertest"
)

func TestNginxRoutes(t *testing.T) {
	for name, test := range map[string]struct {
		spec    string
		answers map[string]string
	}{
		"plain": {"ingress_type: none", map[string]string{
			"http://example.com/api/v2/ping/?a=1":     "200 uwsgi /api/v2/ping/?a=1",
			"http://example.com/a%20b%3F%25+c/?d=%26": "200 uwsgi /a b?%+c/?d=%26",
			"http://example.com/static/app.js":        "200 static/app.js",
			"http://example.com/locales/en.json":      "200 static/awx/locales/en.json",
			"http://example.com/favicon.ico":          "200 static/media/favicon.ico",
			"http://example.com/websocket/":           "200 daphne /websocket/ upgrade",
			"http://example.com/api/websocket/":       "200 daphne /api/websocket/ upgrade",
			"http://example.com/nginx_status":         "403",
		}},
		"sub-path": {"ingress_path: /a.b\napi_urlpattern_prefix: controller", map[string]string{
			"http://example.com/a.b/api/v2/ping/":                 "200 uwsgi /a.b/api/v2/ping/",
			"http://example.com/a.b/static/app.js":                "200 static/app.js",
			"http://example.com/a.b/favicon.ico":                  "200 static/media/favicon.ico",
			"http://example.com/a.b/websocket/":                   "200 daphne /websocket/ upgrade",
			"http://example.com/websocket/relay/":                 "200 daphne /websocket/relay/ upgrade",
			"http://example.com/a.b/api/controller/v2/websocket/": "200 daphne /api/controller/v2/websocket/ upgrade",
			"http://example.com/aXb/websocket/":                   "404",
			"http://example.com/api/v2/ping/":                     "404",
		}},
		"a sub-path that a websocket's path starts with too": {"ingress_path: /websocket/", map[string]string{
			"http://example.com/websocket/websocket/": "200 daphne /websocket/ upgrade",
			"http://example.com/websocket/relay/":     "200 daphne /websocket/relay/ upgrade",
		}},
		"passthrough": {"ingress_type: route\nroute_tls_termination_mechanism: passthrough\nroute_tls_secret: tls", map[string]string{
			"https://example.com/api/v2/ping/":  "200 uwsgi /api/v2/ping/",
			"https://example.com/static/app.js": "200 static/app.js",
			"https://example.com/websocket/":    "200 daphne /websocket/ upgrade",
			"http://example.com/api/":           "301 https://example.com:8053/api/",
		}},
	} {
		t.Run(name, func(t *testing.T) {
			config := rendertest.Get[corev1.ConfigMap](rendertest.Render(t, rendertest.AWX(test.spec)), "ConfigMap", "demo-awx-configmap")
			dir := t.TempDir()
			transport := startNginx(t, dir, config.Data["nginx_conf"])
			for url, want := range test.answers {
				assert.Equal(t, want, askNginx(t, transport, url, false), url)
			}

			require.NoError(t, os.WriteFile(filepath.Join(dir, "stopping"), nil, 0o600))
			for url, want := range test.answers {
				assert.Equal(t, want, askNginx(t, transport, url, true), "%s while the pod stops", url)
			}
		})
	}
}

func askNginx(t *testing.T, transport http.RoundTripper, url string, wantClosed bool) string {
	request, err := http.NewRequestWithContext(t.Context(), http.MethodGet, url, nil)
	require.NoError(t, err)
	request.Header.Set("Upgrade", "websocket")
	response, err := transport.RoundTrip(request)
	require.NoError(t, err)
	body, err := io.ReadAll(response.Body)
	require.NoError(t, err)
	require.NoError(t, response.Body.Close())
	if response.StatusCode != http.StatusOK {
		return strings.TrimSpace(fmt.Sprint(response.StatusCode, " ", response.Header.Get("Location")))
	}
	assert.Equal(t, wantClosed, response.Close, url)
	assert.Equal(t, "DENY", response.Header.Get("X-Frame-Options"), url)
	return "200 " + string(body)
}

// startNginx moves the configuration's files into a folder and its ports onto sockets there.
func startNginx(t *testing.T, dir, config string) http.RoundTripper {
	write := func(name string, content []byte) {
		require.NoError(t, os.MkdirAll(filepath.Dir(filepath.Join(dir, name)), 0o700))
		require.NoError(t, os.WriteFile(filepath.Join(dir, name), content, 0o600))
	}
	for _, name := range []string{"static/app.js", "static/awx/locales/en.json", "static/media/favicon.ico"} {
		write(name, []byte(name))
	}

	daphne := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		_, _ = io.WriteString(w, "daphne "+r.URL.Path+" "+r.Header.Get("Connection"))
	}))
	t.Cleanup(daphne.Close)

	// Only for its certificate, which is for example.com, and a client that trusts it.
	issuer := httptest.NewTLSServer(nil)
	issuer.Close()
	key, err := x509.MarshalPKCS8PrivateKey(issuer.TLS.Certificates[0].PrivateKey)
	require.NoError(t, err)
	write("web.key", pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: key}))
	write("web.crt", pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: issuer.Certificate().Raw}))
	roots := x509.NewCertPool()
	roots.AddCert(issuer.Certificate())

	localPaths := "http {\nroot " + dir + "/html;"
	for _, module := range []string{"client_body", "proxy", "fastcgi", "uwsgi", "scgi"} {
		localPaths += module + "_temp_path " + dir + ";"
	}
	write("nginx.conf", []byte(strings.NewReplacer(
		"http {", localPaths,
		"/tmp/", dir+"/",
		"/dev/stdout", dir+"/access.log",
		"/var/lib/awx/public/", dir+"/",
		"/etc/nginx/pki/", dir+"/",
		"/etc/nginx/conf.d/", dir+"/conf.d/",
		"listen 8052", "listen unix:"+dir+"/80",
		"listen 8053", "listen unix:"+dir+"/443",
		"listen [::]:", "listen unix:"+dir+"/v6-",
		"127.0.0.1:8050", startUWSGI(t),
		"127.0.0.1:8051", daphne.Listener.Addr().String(),
	).Replace(config)))

	nginx := exec.CommandContext(t.Context(), "nginx", "-e", "stderr", "-c", dir+"/nginx.conf", "-g", "daemon off; master_process off;")
	nginx.Stderr = t.Output()
	require.NoError(t, nginx.Start())
	t.Cleanup(func() { _ = nginx.Wait() }) // The context's end kills it.
	require.EventuallyWithT(t, func(c *assert.CollectT) { assert.FileExists(c, dir+"/nginx.pid") }, time.Minute, 20*time.Millisecond)

	return &http.Transport{
		TLSClientConfig: &tls.Config{RootCAs: roots},
		DialContext: func(ctx context.Context, _, address string) (net.Conn, error) {
			return new(net.Dialer).DialContext(ctx, "unix", dir+"/"+strings.TrimPrefix(address, "example.com:"))
		},
	}
}

// startUWSGI answers each request with its path and query, and returns its address.
func startUWSGI(t *testing.T) string {
	listener, err := new(net.ListenConfig).Listen(t.Context(), "tcp", "127.0.0.1:0")
	require.NoError(t, err)
	t.Cleanup(func() { _ = listener.Close() })
	go func() {
		for conn, err := listener.Accept(); err == nil; conn, err = listener.Accept() {
			variables := readUWSGI(conn)
			_, _ = io.WriteString(conn, "HTTP/1.0 200 OK\r\n\r\nuwsgi "+variables["PATH_INFO"]+strings.TrimSuffix("?"+variables["QUERY_STRING"], "?"))
			_ = conn.Close()
		}
	}()
	return listener.Addr().String()
}

// readUWSGI reads a request's variables: names and values in turn, each after its length.
func readUWSGI(r io.Reader) map[string]string {
	read := func(n uint16) []byte {
		data := make([]byte, n)
		_, _ = io.ReadFull(r, data) // A short request fails the test by its answer.
		return data
	}
	text := func() string { return string(read(binary.LittleEndian.Uint16(read(2)))) }
	variables := map[string]string{}
	for left := int(binary.LittleEndian.Uint16(read(4)[1:])); left > 0; {
		name, value := text(), text()
		variables[name] = value
		left -= 4 + len(name) + len(value)
	}
	return variables
}
