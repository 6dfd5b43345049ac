//go:build e2e && doubles

package e2e

import (
	"strings"
	"sync"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/awx-krm/awx-krm/e2e/harness"
)

// operatorCRDs belong to the whole cluster. A test holds the read lock while it has resources of their kinds.
var operatorCRDs struct {
	sync.RWMutex
	// applying keeps two tests from creating them at once.
	applying sync.Mutex
}

// bothGroups are the CRDs of the AWX Operator, and their twins from Ascender's.
func bothGroups(t *testing.T) string {
	crds := harness.ReadFile(t, "e2e/operator/crds.yaml")
	return harness.Join(crds, strings.NewReplacer("awx", "ascender", "AWX", "Ascender").Replace(crds))
}

func onCRDs(t *testing.T, args ...string) {
	_, err := harness.TryKubectl(bothGroups(t), append(args, "-f", "-")...)
	require.NoError(t, err)
}

func applyCRDs(t *testing.T, ns *harness.Namespace) {
	operatorCRDs.applying.Lock()
	defer operatorCRDs.applying.Unlock()
	onCRDs(t, "apply")
	ns.AwaitCRDs(bothGroups(t))
}

// useCRDs installs the operator's CRDs. The last test to end removes them, unless the cluster has resources of them from elsewhere.
func useCRDs(t *testing.T, namespaces ...*harness.Namespace) {
	operatorCRDs.RLock()
	t.Cleanup(func() {
		for _, ns := range namespaces {
			// Only a failed test leaves finalizers, so an error here adds nothing.
			_, _ = ns.TryKubectl("", "patch", "awxbackup/last-year", "awxmeshingress/hop", "ascenderbackup/last-year", "ascendermeshingress/hop", "--type=merge", "-p", `{"metadata":{"finalizers":null}}`)
			_, _ = ns.TryKubectl("", "delete", "awx", "--all", "--cascade=orphan")
		}
		operatorCRDs.RUnlock()
		if operatorCRDs.TryLock() {
			defer operatorCRDs.Unlock()
			if others, _ := harness.TryKubectl("", "get", "awx", "--all-namespaces", "-o", "name"); others == "" {
				onCRDs(t, "delete", "--ignore-not-found", "--timeout=2m")
			}
		}
	})
	applyCRDs(t, namespaces[0])
}

// withoutCRDs deletes them once no other test uses them, and puts them back after the step.
func withoutCRDs(t *testing.T, ns *harness.Namespace, step func()) {
	operatorCRDs.RUnlock()
	operatorCRDs.Lock()
	defer operatorCRDs.RLock()
	defer operatorCRDs.Unlock()
	onCRDs(t, "delete", "--timeout=2m")
	step()
	applyCRDs(t, ns)
}
