package harness

import (
	"strings"
	"sync"

	"github.com/stretchr/testify/require"
)

var sharedSecrets struct {
	sync.Once
	manifests string
	err       error
}

// WithMeshKeys adds an AWX's receptor Secrets to all that the namespace renders. It is for
// tests that are about something else: the secrets Job takes seconds of CPU to make RSA keys.
func (ns *Namespace) WithMeshKeys(awx string) *Namespace {
	ns.t.Helper()
	sharedSecrets.Do(func() { sharedSecrets.manifests, sharedSecrets.err = TryCommand(ns.t, "", "secrets", "shared") })
	require.NoError(ns.t, sharedSecrets.err)
	for _, role := range []string{"-receptor-ca", "-receptor-work-signing"} {
		secret := Find(ns.t, sharedSecrets.manifests, "Secret", "shared"+role)
		ns.alwaysRendered = append(ns.alwaysRendered, strings.Replace(secret.YAML, secret.Name, awx+role, 1))
	}
	return ns
}
