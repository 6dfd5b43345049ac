//go:build e2e && doubles

package argocd

import (
	"testing"

	"github.com/argoproj/argo-cd/v3/pkg/apis/application/v1alpha1"
	"github.com/stretchr/testify/assert"
)

func testInstallFromEncryptedSecrets(a *application) {
	var password string

	a.stage("ciphertext is not applied", func(t *testing.T) {
		password = a.addEncryptedSecrets()
		a.write("awx/kustomization.yaml", "resources: [awx.yaml, secrets.enc.yaml]")
		a.pushAWX("postgres_managed: true")

		app := a.await("an error", func(app *v1alpha1.Application) bool { return len(app.Status.Conditions) > 0 })
		assert.Contains(t, app.Status.Conditions[0].Message, "is SOPS ciphertext")
		assert.Empty(t, a.identities("secrets,jobs"))
	})

	a.stage("install", func(t *testing.T) {
		a.write("awx/kustomization.yaml", "{resources: [awx.yaml], generators: [ksops.yaml]}")
		a.push()

		a.awaitSyncedAndHealthy()
		assert.Equal(t, password, a.kubectl("get", "secret", "awx-admin-password", "-o", "go-template={{.data.password | base64decode}}"))
	})

	a.stage("new ciphertext restarts nothing", func(t *testing.T) {
		before := a.identities("pods,jobs,replicasets,controllerrevisions")
		a.rotateCiphertext()
		a.push()

		a.awaitSyncedAndHealthy()
		assert.Equal(t, before, a.identities("pods,jobs,replicasets,controllerrevisions"))
	})
}
