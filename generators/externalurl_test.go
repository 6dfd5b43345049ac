//go:build tools

package generators_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/awx-krm/awx-krm/generators/internal/rendertest"
)

func TestExternalURLGivesItsThreeSettings(t *testing.T) {
	const own = "\nextra_settings: [{setting: CSRF_TRUSTED_ORIGINS, value: [https://own.test]}]"
	for _, c := range []struct{ written, base, origin string }{
		{"https://awx.test", "https://awx.test", "https://awx.test"},
		{"HTTPS://AWX.test:443/", "https://awx.test", "https://awx.test"},
		{"https://awx.test:80/Tower/", "https://awx.test:80/Tower", "https://awx.test:80"},
		{"http://[2001:db8::1]:80", "http://[2001:db8::1]", "http://[2001:db8::1]"},
		{"https://awx.${DOMAIN}/awx", "https://awx.${DOMAIN}/awx", "https://awx.${DOMAIN}"},
		{"https://awx.test" + own, "https://awx.test", "https://own.test"},
	} {
		assert.Subset(t, executedSettings(t, rendertest.AWX("external_url: "+c.written)), map[string]any{
			"TOWER_URL_BASE":                c.base,
			"CSRF_TRUSTED_ORIGINS":          []any{c.origin},
			"SOCIAL_AUTH_REDIRECT_IS_HTTPS": strings.HasPrefix(c.base, "https:"),
		}, c.written)
	}
}
