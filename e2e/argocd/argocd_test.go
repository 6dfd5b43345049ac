//go:build e2e && doubles

package argocd

import "testing"

// One Argo CD serves all the Applications, since it takes long to start.
func TestUnderArgoCD(t *testing.T) {
	namespace := startArgoCD(t)
	for name, test := range map[string]func(*application){
		"mistakes":    testMistakesAndTheirFixes,
		"own objects": testOwnObjectsWithServerSideApply,
		"sops":        testInstallFromEncryptedSecrets,
		"take-over":   testTakeOverFromTheOperator,
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			test(newApplication(t, namespace))
		})
	}
}
