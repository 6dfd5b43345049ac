package awx_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/awx-krm/awx-krm/generators/internal/rendertest"
)

func TestANoteSaysWhenTheDatabaseMayGoUnverified(t *testing.T) {
	const login, bundle = "host: h, database: d, username: u, password: p", "ca_trust_bundle: /etc/pki/tls/certs/ca-bundle.crt\n"
	secret := rendertest.Secret("db", login)
	for input, field := range map[string]string{
		rendertest.AWX(external+bundle, secret):                                            "spec.ca_trust_bundle",
		rendertest.AWX(external+"postgres_client_cert_secret: client", secret):             "spec.postgres_client_cert_secret",
		rendertest.AWX(external + "postgres_client_cert_secret: client"):                   "spec.postgres_client_cert_secret",
		rendertest.AWX(external+"bundle_cacert_secret: ca", secret):                        "spec.bundle_cacert_secret",
		rendertest.AWX(external + "bundle_cacert_secret: ca"):                              "",
		rendertest.AWX(external, secret):                                                   "",
		rendertest.AWX(bundle):                                                             "",
		rendertest.AWX(external + bundle + "postgres_connection: {sslmode: prefer}"):       "",
		rendertest.AWX(external+bundle, rendertest.Secret("db", login+", sslmode: allow")): "",
	} {
		notes := notesWith(rendertest.Render(t, input), "sslmode")

		if field == "" {
			assert.Empty(t, notes, input)
		} else if assert.Len(t, notes, 1, input) {
			assert.Contains(t, notes[0], field+": ")
		}
	}
}
