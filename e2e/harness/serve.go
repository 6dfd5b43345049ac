package harness

import (
	"net"
	"net/http"
	"net/http/httptest"

	"github.com/stretchr/testify/require"
)

// Server returns an unstarted server that pods can reach. The test must run on the
// cluster's node, as it does under .ci/cluster.
func (ns *Namespace) Server(handler http.Handler) *httptest.Server {
	ns.t.Helper()
	listener, err := net.Listen("tcp", net.JoinHostPort(ns.nodeAddress(), "0"))
	require.NoError(ns.t, err)
	server := &httptest.Server{Listener: listener, Config: &http.Server{Handler: handler}}
	ns.t.Cleanup(server.Close)
	return server
}
