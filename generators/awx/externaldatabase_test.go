package awx_test

import (
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	corev1 "k8s.io/api/core/v1"

	"github.com/awx-krm/awx-krm/generators/internal/rendertest"
)

const external = "postgres_managed: false\npostgres_configuration_secret: db\n"

func TestTheSecretsOfDatabaseOperatorsServeAsTheyAre(t *testing.T) {
	for name, c := range map[string]struct {
		fields, secret string
		want           []string
	}{
		"CloudNativePG": {
			"postgres_secret_keys: {database: dbname}", "host: db-rw, port: '5432', dbname: app, user: app, username: app, password: p, uri: u",
			[]string{`"HOST": _database("host")`, `"NAME": _database("dbname")`},
		},
		"Zalando": {
			"postgres_connection: {host: acid-awx, port: 6432, database: awx, sslmode: require}", "username: awx, password: p",
			[]string{`"HOST": "acid-awx"`, `"PORT": "6432"`, `"NAME": "awx"`, `{"sslmode": "require"}`, `"USER": _database("username")`},
		},
	} {
		t.Run(name, func(t *testing.T) {
			out := rendertest.Render(t, rendertest.AWX(external+c.fields, rendertest.Secret("db", c.secret)))

			assert.Empty(t, out.Warnings)
			assert.Empty(t, out.Names("StatefulSet"))
			for _, want := range c.want {
				assert.Contains(t, rendertest.Get[corev1.ConfigMap](out, "ConfigMap", "demo-awx-configmap").Data["credentials.py"], want)
			}
			assert.NotEmpty(t, rendertest.Try(t, rendertest.AWX(external, rendertest.Secret("db", c.secret))).Errors, "without the fields")
		})
	}
}

func TestEveryPodThatHasTheDatabaseSecretHasTheClientCertificate(t *testing.T) {
	secretVolume := func(pod corev1.PodTemplateSpec, secret string) corev1.Volume {
		i := slices.IndexFunc(pod.Spec.Volumes, func(v corev1.Volume) bool { return v.Secret != nil && v.Secret.SecretName == secret })
		if i < 0 {
			return corev1.Volume{}
		}
		return pod.Spec.Volumes[i]
	}
	mounts := func(c corev1.Container, volume corev1.Volume) bool {
		return slices.ContainsFunc(c.VolumeMounts, func(m corev1.VolumeMount) bool { return m.Name == volume.Name })
	}
	clients := 0
	for name, pod := range podsOf(everyPod(t, external+"postgres_client_cert_secret: client")...) {
		login, certificate := secretVolume(pod, "db"), secretVolume(pod, "client")
		for _, c := range containersOf(pod) {
			if assert.Equal(t, mounts(c, login), mounts(c, certificate), "%s in %s", c.Name, name) && mounts(c, certificate) {
				assert.Equal(t, new(int32(0o640)), certificate.Secret.DefaultMode, "libpq refuses a key that others can read")
				clients++
			}
		}
	}
	assert.GreaterOrEqual(t, clients, 10)
}

func TestProblemsOfAnExternalDatabase(t *testing.T) {
	const certified, login = external + "postgres_client_cert_secret: client\n", "host: h, database: d, username: u"
	for input, want := range map[string]string{
		rendertest.AWX("postgres_client_cert_secret: client"):                                   "spec.postgres_client_cert_secret: is for an external database",
		rendertest.AWX("postgres_connection: {port: 1}"):                                        "spec.postgres_connection: is for an external database",
		rendertest.AWX("postgres_secret_keys: {database: dbname}"):                              "spec.postgres_secret_keys: is for a Secret that you provide",
		rendertest.AWX(external + "postgres_connection: {host: 'db:5432'}"):                     "spec.postgres_connection.host: must be a host name",
		rendertest.AWX(external + "postgres_connection: {host: 'postgres://db'}"):               "spec.postgres_connection.host: must be a host name",
		rendertest.AWX(certified + "postgres_connection: {sslmode: disable}"):                   "spec.postgres_client_cert_secret: needs TLS",
		rendertest.AWX(certified, rendertest.Secret("db", login+", sslmode: disable")):          "spec.postgres_client_cert_secret: needs TLS",
		rendertest.AWX(certified, rendertest.Secret("client", "tls.crt: c")):                    "has no key tls.key",
		rendertest.AWX(external, rendertest.Secret("db", login)):                                "has no key password",
		rendertest.AWX(certified, rendertest.Secret("db", login)):                               "",
		rendertest.AWX(external + "postgres_connection: {host: 'fd00::1'}"):                     "",
		rendertest.AWX(external + "postgres_connection: {host: 'a.example.com,b.example.com'}"): "",
		rendertest.AWX(external + "postgres_connection: {host: '${HOST:=db}'}"):                 "",
	} {
		out := rendertest.Try(t, input)

		if problems := slices.Concat(out.Errors, out.Warnings); want == "" {
			assert.Empty(t, problems, input)
		} else if assert.Len(t, problems, 1, input) {
			assert.Contains(t, problems[0], want)
		}
	}
}
