package harness

import (
	"context"
	"net"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
)

func (ns *Namespace) nodeAddress() string {
	ns.t.Helper()
	return ns.Field("nodes", `{.items[0].status.addresses[?(@.type=="InternalIP")].address}`)
}

// NodePort returns the host and port of a NodePort Service. Unlike with Get, the traffic
// takes a client's way, so the test must be able to reach the cluster's first node.
func (ns *Namespace) NodePort(service string) string {
	ns.t.Helper()
	return net.JoinHostPort(ns.nodeAddress(), ns.Field("service/"+service, "{.spec.ports[0].nodePort}"))
}

// UnderLoad makes each request once a second while the change runs, and asserts that none fails.
func UnderLoad(t testing.TB, change func(), requests ...func() error) {
	t.Helper()
	ctx, stop := context.WithCancel(t.Context())
	var clients sync.WaitGroup
	defer clients.Wait()
	defer stop()
	for _, request := range requests {
		clients.Go(func() {
			var failures []string
			made := 0
			for second := time.Tick(time.Second); ctx.Err() == nil; <-second {
				made++
				if err := request(); err != nil {
					failures = append(failures, time.Now().Format(time.TimeOnly)+" "+err.Error())
				}
			}
			assert.Empty(t, failures[:min(len(failures), 5)], "%d of %d requests failed", len(failures), made)
			t.Logf("%d requests, of which %d failed", made, len(failures))
		})
	}
	change()
}
