package cli

import (
	"regexp"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// Anyone who may list pods reads their checksums, and the rest of what those cover is in Git.
func TestEveryChecksumOfAPasswordAlsoCoversTheSecretKey(t *testing.T) {
	checksum := regexp.MustCompile(`awx-krm.dev/checksum: (\S+)`)
	checksums := func(password, key string) [][]string {
		input := awxWith("") + object("awx.ansible.com/v1beta1", "AWXBackup", "ns/b", "spec: {deployment_name: demo}") +
			secretWith("ns/demo-secret-key", "secret_key: "+key) + secretWith("ns/demo-admin-password", "password: "+password) +
			secretWith("ns/demo-postgres-configuration", "host: demo-postgres-15, port: '5432', database: awx, username: awx, type: managed, password: "+password)
		got := callAsHost(input, "render", "-")
		require.Zero(t, got.code, got.stderr)
		return checksum.FindAllStringSubmatch(got.stdout, -1)
	}
	first, otherPassword, otherKey := checksums("a", "a"), checksums("b", "a"), checksums("a", "b")

	require.NotEqual(t, first, otherPassword)
	for i := range first {
		if first[i][1] != otherPassword[i][1] {
			assert.NotEqual(t, first[i], otherKey[i], "checksum %d of the output", i+1)
		}
	}
}
