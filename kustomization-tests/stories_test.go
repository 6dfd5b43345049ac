package kustomizationtests

import (
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/awx-krm/awx-krm/kustomization-tests/golden"
)

// These say what the expected files must show, so that -update cannot record a regression.

func expected(t *testing.T, fixture string) string {
	t.Helper()
	output := golden.Output(t, fixture)
	require.NotEmpty(t, output)
	return output
}

func TestFixturesShowWhatTheyAreFor(t *testing.T) {
	for fixture, want := range map[string]struct{ has, lacks []string }{
		"renderer":     {has: []string{"kind: StatefulSet", "name: awx-secrets-", "name: awx-migration-"}, lacks: []string{"kind: AWX", "kind: Secret\n"}},
		"as-generator": {has: []string{"nodePort: 30080", "namespace: awx"}, lacks: []string{"kind: AWX"}},
		"as-transformer": {
			has:   []string{"name: awx-web", "secretName: awx-postgres-configuration"},
			lacks: []string{"kind: AWX", "kind: StatefulSet"},
		},
		"overlay-staging": {has: []string{"host: awx.staging.example.com", "storage: 2Gi", "namespace: staging"}},
		"overlay-production": {
			has:   []string{"replicas: 3", "secretName: database", "secretName: awx-tls"},
			lacks: []string{"kind: StatefulSet", "awx-postgres-configuration"},
		},
		"namespace-and-prefix": {
			has:   []string{`"HOST": "blue-awx-postgres-15"`, `"name": "blue-hop"`, "secretName: blue-admin-", "claimName: blue-awx-projects-claim"},
			lacks: []string{"blue-blue-", ": awx-web", ": awx-postgres", `"awx-postgres`, ": awx-receptor", ": admin\n", ": hop\n"},
		},
		"outer-overlay": {has: []string{"image: registry.example.com/awx:24.6.1", "value: Europe/Paris"}, lacks: []string{"image: quay.io/ansible/awx:"}},
		"two-instances": {has: []string{"name: red-web", "name: green-web", "name: red-postgres-15", "name: green-postgres-15"}},
		"generated-secret-unhashed": {
			has:   []string{"kind: StatefulSet", "secretName: awx-postgres-configuration\n"},
			lacks: []string{`"postgres-configuration": "`},
		},
	} {
		t.Run(fixture, func(t *testing.T) {
			output := expected(t, fixture)
			for _, text := range want.has {
				assert.True(t, strings.Contains(output, text), "lacks %q", text)
			}
			for _, text := range want.lacks {
				assert.False(t, strings.Contains(output, text), "has %q", text)
			}
		})
	}
}

func TestEveryReferenceFollowsTheSecretsHash(t *testing.T) {
	output := expected(t, "generated-secret-hashed")
	names := regexp.MustCompile(`(?m)awx-postgres-configuration[\w-]*$`).FindAllString(output, -1)

	require.Greater(t, len(names), 5)
	assert.Regexp(t, `^awx-postgres-configuration-\w{10}$`, names[0])
	for _, name := range names {
		assert.Equal(t, names[0], name)
	}
	assert.Contains(t, output, "kind: StatefulSet")
}
