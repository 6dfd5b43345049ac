package argocd

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
)

const ksopsGenerator = `apiVersion: viaduct.ai/v1
kind: ksops
metadata:
  name: secrets
  annotations:
    config.kubernetes.io/function: |
      exec:
        path: ksops
files: [secrets.enc.yaml]
`

// addEncryptedSecrets follows the guide, and returns the admin's password.
func (r *repository) addEncryptedSecrets() string {
	r.t.Helper()
	secrets := run(r.t, "", "awx-krm", "secrets", "awx")
	r.encrypt("secrets.enc.yaml", secrets, "--encrypted-regex", "^(data|stringData)$")
	r.write("awx/ksops.yaml", ksopsGenerator)
	r.write("awx/kustomization.yaml", "{resources: [awx.yaml], generators: [ksops.yaml]}")
	password, _, err := unstructured.NestedString(find(r.t, parse(r.t, secrets), "Secret", "awx-admin-password").Object, "stringData", "password")
	require.NoError(r.t, err)
	require.NotEmpty(r.t, password)
	return password
}

func (r *repository) encrypt(name, text string, flags ...string) {
	r.t.Helper()
	r.write("awx/"+name, text)
	run(r.t, "", "sops", append(append([]string{"encrypt", "--in-place"}, flags...), filepath.Join(r.root, "awx", name))...)
}

func (r *repository) rotateCiphertext() {
	r.t.Helper()
	file := filepath.Join(r.root, "awx/secrets.enc.yaml")
	before := readFile(r.t, file)
	run(r.t, "", "sops", "rotate", "--in-place", file)
	require.NotEqual(r.t, before, readFile(r.t, file))
}

func TestThePluginDecryptsSecrets(t *testing.T) {
	installKSOPS(t)
	r := sidecarWith(t, installPlugin(t, "--enable-exec"))
	password := r.addEncryptedSecrets()

	objects := r.generate()
	assert.Equal(t, map[string]any{"password": password}, find(t, objects, "Secret", "awx-admin-password").Object["stringData"])

	r.rotateCiphertext()
	assert.Equal(t, objects, r.generate(), "new ciphertext changes nothing")

	r.write("awx/ksops.yaml", `{apiVersion: example.com/v1, kind: Sops, metadata: {name: secrets, annotations: {
  config.kubernetes.io/function: "exec: {path: sops, args: [decrypt, secrets.enc.yaml]}"}}}`)
	assert.Equal(t, objects, r.generate(), "sops itself can be the function")
}

// With no objects and no error, Argo CD would prune the instance.
func TestAMissingKeyFailsWithItsCause(t *testing.T) {
	installKSOPS(t)
	r := sidecarWith(t, installPlugin(t, "--enable-exec"))
	r.addEncryptedSecrets()
	require.NoError(t, os.Truncate(os.Getenv("SOPS_AGE_KEY_FILE"), 0))

	_, err := r.tryGenerate()

	assert.ErrorContains(t, err, "Failed to get the data key")
	assert.ErrorContains(t, err, "ksops.yaml:1: couldn't execute function")
}

func TestCiphertextNeverReachesTheCluster(t *testing.T) {
	installKSOPS(t)
	const secret = "{apiVersion: v1, kind: Secret, metadata: {name: awx-secret-key}, stringData: {secret_key: hunter2}}"
	for name, c := range map[string]struct {
		file, text, listed string
		flags              []string
	}{
		"a Secret":            {"key.yaml", secret, "resources: [awx.yaml, key.yaml]", []string{"--encrypted-regex", "^stringData$"}},
		"a Secret as a whole": {"key.yaml", secret, "resources: [awx.yaml, key.yaml]", nil},
		"an env file":         {"key.env", "secret_key=hunter2", "resources: [awx.yaml], secretGenerator: [{name: awx-secret-key, envs: [key.env]}]", nil},
		"a file":              {"key.txt", "hunter2", "resources: [awx.yaml], secretGenerator: [{name: awx-secret-key, files: [secret_key=key.txt]}]", nil},
	} {
		t.Run(name, func(t *testing.T) {
			r := newSidecar(t)
			r.encrypt(c.file, c.text, c.flags...)
			r.write("awx/kustomization.yaml", "{"+c.listed+"}")

			_, err := r.tryGenerate()

			require.Error(t, err)
			assert.Regexp(t, `\.yaml:\d+: error: .* is SOPS ciphertext, which Argo CD would apply as it is; .*KSOPS`, err.Error())
		})
	}
}
