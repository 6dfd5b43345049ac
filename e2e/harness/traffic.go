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

// UnderLoad starts each request once a second while the change runs, and asserts that none fails.
func UnderLoad(t testing.TB, change func(), requests ...func() error) {
	t.Helper()
	var (
		clients  sync.WaitGroup
		mutex    sync.Mutex
		made     int
		failures []string
	)
	record := func(err error) {
		mutex.Lock()
		defer mutex.Unlock()
		if made++; err != nil {
			failures = append(failures, time.Now().Format(time.TimeOnly)+" "+err.Error())
		}
	}
	ctx, stop := context.WithCancel(t.Context())
	clients.Go(func() {
		for second := time.Tick(time.Second); ctx.Err() == nil; <-second {
			for _, request := range requests {
				clients.Go(func() { record(request()) })
			}
		}
	})
	defer func() {
		stop()
		clients.Wait()
		t.Logf("%d of %d requests failed", len(failures), made)
		assert.Empty(t, failures[:min(len(failures), 5)], "the first failures")
	}()
	change()
}
