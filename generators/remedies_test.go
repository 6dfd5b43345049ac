package generators_test

import (
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/awx-krm/awx-krm/generators/internal/rendertest"
)

// onlyProblem returns the one error or warning of an input.
func onlyProblem(t *testing.T, stream string) string {
	t.Helper()
	out := rendertest.Try(t, stream)
	problems := slices.Concat(out.Errors, out.Warnings)
	require.Len(t, problems, 1)
	return problems[0]
}

func assertClean(t *testing.T, stream string) {
	t.Helper()
	out := rendertest.Try(t, stream)
	assert.Empty(t, slices.Concat(out.Errors, out.Warnings, out.Notes), stream)
}

func TestAnAWXThatIsTooOld(t *testing.T) {
	digest := "sha256:" + strings.Repeat("1", 64)
	for spec, want := range map[string]string{
		"{image: quay.io/ansible/awx, image_version: 23.9.0}":                       "error spec.image_version",
		"{image: quay.io/ansible/awx, image_version: 24.0.0}":                       "error spec.image_version",
		"image: quay.io/ansible/awx:23.9.0":                                         "error spec.image",
		"image: ansible/awx:17.1.0":                                                 "error spec.image",
		"image: docker.io/ansible/awx:9.3.0":                                        "error spec.image",
		"image: ghcr.io/ansible/awx:23.0.0":                                         "error spec.image",
		"image: example.com:5000/quay.io/ansible/awx:23.9.0":                        "error spec.image",
		"{image_registry: example.com/m/, image: example.com/m/ansible/awx:23.9.0}": "error spec.image",
		"image: example.com/ansible/awx:23.9.0":                                     "note spec.image",
		"image: quay.io/ansible/awx:23.9.0@" + digest:                               "note spec.image",
		"image: quay.io/ansible/awx:24.1.0":                                         "",
		"image: quay.io/ansible/awx":                                                "",
		"{image: quay.io/ansible/awx, image_version: '" + digest + "'}":             "",
		"{image: quay.io/ansible/awx, image_version: release_4.5}":                  "",
		"{image: quay.io/ansible/awx, image_version: '${TAG:-23.9.0}'}":             "",
		"image: example.com/ansible/awx:1.2.0":                                      "",
		"image: example.com/our-awx:23.9.0":                                         "",
		"image: quay.io/other/awx:1.2.0":                                            "",
	} {
		out := rendertest.Try(t, rendertest.AWX(spec))

		var found []string
		for level, lines := range map[string][]string{"error": out.Errors, "warning": out.Warnings, "note": out.Notes} {
			for _, line := range lines {
				field, message, _ := strings.Cut(line, ": ")
				found = append(found, level+" "+field)
				assert.Contains(t, message, "24.1.0")
			}
		}
		assert.Equal(t, want, strings.Join(found, ", "), spec)
	}
}

func TestALoneVersionNamesTheImageThatIsUsed(t *testing.T) {
	for spec, want := range map[string]string{
		"image_version: 24.2.0":                 "without image, so quay.io/ansible/awx:24.6.1 is used",
		"redis_image_version: '6'":              "without redis_image, so docker.io/redis:7 is used",
		"postgres_image_version: '13'":          "without postgres_image, so quay.io/sclorg/postgresql-15-c9s:latest is used",
		"init_container_image_version: stream8": "set init_container_image to a repository that has this tag",

		"image: r.test/own:1\nmetrics_utility_enabled: true\nmetrics_utility_image_version: 0.3.0": "without metrics_utility_image",
	} {
		assert.Contains(t, onlyProblem(t, rendertest.AWX(spec)), want)
	}
}

func TestWhatAMessageSaysToWriteWorks(t *testing.T) {
	toWrite := regexp.MustCompile("; write `?([^`]*)`?$")
	for written, want := range map[string]string{
		"node_selector: disk=ssd":    "disk: ssd",
		"node_selector: kernel=5.10": `kernel: "5.10"`,
		"node_selector: worker=":     `worker: ""`,
	} {
		t.Run(written, func(t *testing.T) {
			match := toWrite.FindStringSubmatch(onlyProblem(t, rendertest.AWX(written)))

			require.NotNil(t, match)
			assert.Equal(t, want, match[1])
			field, _, _ := strings.Cut(written, ":")
			assertClean(t, rendertest.AWX(field+":\n  "+match[1]))
		})
	}
}

func TestFollowingARemedyEndsTheProblem(t *testing.T) {
	backup := func(name, spec string) string {
		return rendertest.Resource("awx.ansible.com/v1beta1", "AWXBackup", name, "deployment_name: demo\n"+spec)
	}
	old := rendertest.Secret("demo-old-postgres-configuration", "host: old, database: awx, username: awx")
	const upgrade, noEscalation = "postgres_major_version: 16\npostgres_upgrade_from: 15", "pod_security: restricted\nsecurity_context_settings: {allowPrivilegeEscalation: false}"
	claim := rendertest.Resource("v1", "PersistentVolumeClaim", "demo-projects-claim", "{}")
	small := backup("a", "backup_storage_requirements: 1Gi")
	for _, c := range []struct{ before, remedy, after string }{
		{rendertest.AWX("image: quay.io/ansible/awx:latest"), "^spec.image: .*name a version", rendertest.AWX("image: quay.io/ansible/awx:24.6.1")},
		{rendertest.AWX("{image: a/b:1, image_version: '2'}"), "remove this field, or the version in image$", rendertest.AWX("{image: a/b, image_version: '2'}")},
		{rendertest.AWX("ingress_type: NodePort"), "write service_type: NodePort in its place", rendertest.AWX("service_type: NodePort")},
		{rendertest.AWX("web_command: /bin/sh -c 'sleep 1'"), "as an entry of its own", rendertest.AWX("web_command: [/bin/sh, -c, sleep 1]")},
		{
			rendertest.AWX("previous_secret_key_secret: demo-secret-key"), "name that in secret_key_secret",
			rendertest.AWX("{previous_secret_key_secret: demo-secret-key, secret_key_secret: new}"),
		},
		{rendertest.AWX("postgres_upgrade_from: 16"), "to 16 and remove this field", rendertest.AWX("postgres_major_version: 16")},
		{rendertest.AWX("postgres_upgrade_from: 12"), "in place of this field", rendertest.AWX("old_postgres_configuration_secret: old")},
		{
			rendertest.AWX(upgrade, old), "name it here and remove postgres_upgrade_from",
			rendertest.AWX("postgres_major_version: 16\nold_postgres_configuration_secret: demo-old-postgres-configuration", old),
		},
		{
			rendertest.AWX(upgrade + "\npostgres_configuration_secret: db"), "^spec.postgres_managed: is required",
			rendertest.AWX(upgrade + "\npostgres_configuration_secret: db\npostgres_managed: true"),
		},
		{
			rendertest.AWX("projects_persistence: true", claim), "name that one in projects_existing_claim",
			rendertest.AWX("projects_persistence: true\nprojects_existing_claim: demo-projects-claim", claim),
		},
		{rendertest.AWX(noEscalation + "\ntask_privileged: true"), "pod_security: restricted forbids", rendertest.AWX(noEscalation)},
		{
			rendertest.AWX("{}", small, backup("b", "backup_storage_requirements: 2Gi")), "in backup_pvc, with create_backup_pvc: true",
			rendertest.AWX("{}", small, backup("b", "backup_storage_requirements: 2Gi\nbackup_pvc: other\ncreate_backup_pvc: true")),
		},
	} {
		t.Run(c.remedy, func(t *testing.T) {
			assert.Regexp(t, c.remedy, onlyProblem(t, c.before))
			assertClean(t, c.after)
		})
	}
}

func TestTheMetricsCronJobsNeedAnImageWithTheProgram(t *testing.T) {
	const warning = "^warning spec.metrics_utility_image: .*has no metrics-utility"
	for spec, finding := range map[string]string{
		"metrics_utility_enabled: true":                                              warning,
		"metrics_utility_console_enabled: true":                                      warning,
		"metrics_utility_enabled: true, image_registry: r.test/mirror":               warning,
		"metrics_utility_enabled: true, image: ghcr.io/ctrliq/ascender":              warning,
		"metrics_utility_enabled: true, metrics_utility_image: quay.io/ansible/awx":  warning,
		"metrics_utility_enabled: true, metrics_utility_image: r.test/metrics:1":     "",
		"metrics_utility_enabled: true, image: r.test/ansible/awx:24.6.1-with-tools": "",
		"metrics_utility_enabled: true, patches: [{target: {kind: CronJob}, patch: " +
			"[{op: replace, path: /spec/jobTemplate/spec/template/spec/containers/0/image, value: 'r.test/metrics:1'}]}]": "",
	} {
		t.Run(spec, func(t *testing.T) { assertFindings(t, rendertest.Try(t, rendertest.AWX("{"+spec+"}")), finding) })
	}
}

func TestAFieldThatAgreesWithItsSuccessorIsNotReported(t *testing.T) {
	const hosts = "ingress_type: ingress, ingress_hosts: [{hostname: a.test}, {hostname: b.test, tls_secret: tls}], "
	for spec, finding := range map[string]string{
		hosts + "hostname: b.test, ingress_tls_secret: tls": "",
		hosts + "hostname: a.test":                          "",
		hosts + "ingress_tls_secret: tls":                   "",
		hosts + "hostname: a.test, ingress_tls_secret: tls": "^warning spec.ingress_hosts",
		hosts + "hostname: c.test":                          "^warning spec.ingress_hosts",
		hosts + "ingress_tls_secret: other":                 "^warning spec.ingress_hosts",

		"image_pull_secret: login, image_pull_secrets: [login, other]":                            "^note spec.image_pull_secret: .*only login",
		"image_pull_secret: login, image_pull_secrets: [login]":                                   "",
		"restricted_security_context: true, pod_security: restricted, image: quay.io/ansible/awx": "",
		"public_base_url: 'https://a.test/', external_url: https://a.test":                        "",
		"public_base_url: 'https://b.test', external_url: https://a.test":                         "^warning spec.public_base_url",
	} {
		t.Run(spec, func(t *testing.T) { assertFindings(t, rendertest.Try(t, rendertest.AWX("{"+spec+"}")), finding) })
	}

	backup := rendertest.Resource("awx.ansible.com/v1beta1", "AWXBackup", "nightly", "{deployment_name: demo, backup_storage_class: a, backup_storage_requirements: 5Gi}")
	given := claim("demo-backup-claim", "storageClassName: a, resources: {requests: {storage: 9Gi}}")
	assertFindings(t, rendertest.Try(t, rendertest.AWX("{}", backup, given)), "^warning spec.backup_storage_requirements")
}
