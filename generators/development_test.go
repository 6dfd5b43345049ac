package generators_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/awx-krm/awx-krm/generators/internal/rendertest"
)

func TestTheDevelopmentBranchIsSaidToDeleteSignOnData(t *testing.T) {
	const sum = "0123456789abcdef0123456789abcdef0123456789abcdef0123456789abcdef"
	for spec, isSaid := range map[string]bool{
		"{image: ghcr.io/ansible/awx, image_version: devel}":              true,
		"{image: ghcr.io/ansible/awx, image_version: 'sha256:SUM'}":       true,
		"{image: ghcr.io/ansible/awx@sha256, image_version: SUM}":         true,
		"image: ghcr.io/ansible/awx:devel@sha256:SUM":                     true,
		"image: r.test/ghcr.io/ansible/awx@sha256:SUM":                    true,
		"image: r.test/awx:devel-2026-10-01":                              true,
		"image: ghcr.io/ansible/awx_kube_devel@sha256:SUM":                true,
		"image: ghcr.io/ansible/awx:24.6.1@sha256:SUM":                    false,
		"image: quay.io/ansible/awx@sha256:SUM":                           false,
		"image: r.test/awx:developers":                                    false,
		"image: r.test/awx_devel/awx:24.6.1":                              false,
		"{image: ghcr.io/ctrliq/ascender, image_version: 'devel-2026-1'}": false,
	} {
		out := rendertest.Render(t, rendertest.AWX(strings.ReplaceAll(spec, "SUM", sum)))

		assert.Equal(t, isSaid, strings.Contains(strings.Join(out.Notes, "\n"), "deletes the settings of LDAP, SAML"), spec)
	}
}
