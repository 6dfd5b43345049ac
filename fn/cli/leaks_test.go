//go:build unix

package cli

import (
	"encoding/base64"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
)

// marked is the one secret value. Its length lets its base64 begin that of any longer value.
const marked = "zq7hunter"

var markedBase64 = base64.StdEncoding.EncodeToString([]byte(marked))

// In the places below, MARK stands for the value and MARK64 for its base64.
func planted(text, ending string) string {
	value := marked + ending
	return strings.NewReplacer("MARK64", base64.StdEncoding.EncodeToString([]byte(value)), "MARK", value).Replace(text)
}

func secretDocument(rest string) string {
	return "---\napiVersion: v1\nkind: Secret\nmetadata: {name: login, namespace: ns}\n" + rest + "\n"
}

// placesBesideAnAWX are in objects that pass through.
func placesBesideAnAWX() map[string]string {
	const (
		nested = "{apiVersion: v1, kind: Secret, metadata: {name: login, namespace: ns}, data: {a: MARK64}, stringData: {b: MARK}}"
		asJSON = `{"apiVersion":"v1","kind":"Secret","data":{"a":"MARK64"}}`
	)
	other := func(apiVersion, kind, rest string) string { return object(apiVersion, kind, "ns/other", rest) }
	lastApplied := func(apiVersion, kind, json string) string {
		return "---\n{apiVersion: " + apiVersion + ", kind: " + kind + ", metadata: {name: other, namespace: ns, annotations: " +
			"{kubectl.kubernetes.io/last-applied-configuration: '" + json + "', kapp.k14s.io/original: '" + json + "'}}}\n"
	}
	return map[string]string{
		"a Secret":        "---\n" + nested + "\n",
		"a List":          "---\n{apiVersion: v1, kind: List, items: [" + nested + "]}\n",
		"a SecretList":    "---\n{apiVersion: v1, kind: SecretList, items: [{apiVersion: v1, kind: Secret, metadata: {name: login, namespace: ns}, data: {a: MARK64}}]}\n",
		"a List's List":   "---\n{apiVersion: v1, kind: List, items: [{apiVersion: v1, kind: List, items: [" + nested + "]}]}\n",
		"a Template":      other("template.openshift.io/v1", "Template", "objects: ["+nested+"]\nparameters: [{name: A, value: MARK}]"),
		"a ManifestWork":  other("work.open-cluster-management.io/v1", "ManifestWork", "spec: {workload: {manifests: ["+nested+"]}}"),
		"a policy":        other("kyverno.io/v1", "Policy", "spec: {rules: [{generate: {kind: Secret, name: a, data: {data: {a: MARK64}}}}]}"),
		"a HelmRelease":   other("helm.toolkit.fluxcd.io/v2", "HelmRelease", "spec: {values: {extraObjects: ["+nested+"], db: {login: MARK}}}"),
		"a HelmChart":     other("helm.cattle.io/v1", "HelmChart", `spec: {valuesContent: "login: MARK", set: {db.login: MARK}}`),
		"an Application":  other("argoproj.io/v1alpha1", "Application", `spec: {source: {helm: {values: "a: MARK", valuesObject: {a: MARK}, parameters: [{name: a, value: MARK}]}}}`),
		"Flux's variable": other("kustomize.toolkit.fluxcd.io/v1", "Kustomization", "spec: {postBuild: {substitute: {A: MARK}}}"),
		"Flux's patch": other("kustomize.toolkit.fluxcd.io/v1", "Kustomization",
			`spec: {patches: [{target: {kind: Secret}, patch: "[{op: add, path: /data/a, value: MARK64}]"}]}`),
		"a Secret as text":           other("v1", "ConfigMap", `data: {a.yaml: "kind: Secret\ndata:\n  a: MARK64\n", a.json: '`+asJSON+`'}`),
		"settings as text":           other("v1", "ConfigMap", `data: {a.py: "BIND_PASSWORD = 'MARK'\n", url: "postgres://me:MARK@db/"}`),
		"a container's variable":     other("v1", "Pod", "spec: {containers: [{name: a, image: a, env: [{name: PGPASSWORD, value: MARK}]}]}"),
		"a Route's key":              other("route.openshift.io/v1", "Route", "spec: {tls: {key: MARK}}"),
		"a Secret's last applied":    lastApplied("v1", "Secret", asJSON),
		"a source's last applied":    lastApplied("external-secrets.io/v1", "ExternalSecret", `{"kind":"ExternalSecret","spec":{"target":{"template":{"data":{"a":"MARK"}}}}}`),
		"an ExternalSecret":          externalSecret("ns/login", "target: {template: {data: {a: MARK}, templateFrom: [{literal: 'a: MARK'}]}}"),
		"a ClusterExternalSecret":    other("external-secrets.io/v1", "ClusterExternalSecret", "spec: {externalSecretSpec: {target: {template: {data: {a: MARK}}}}}"),
		"a SecretStore":              other("external-secrets.io/v1", "SecretStore", "spec: {provider: {fake: {data: [{key: a, value: MARK}]}}}"),
		"a generator of literals":    other("generators.external-secrets.io/v1alpha1", "Fake", "spec: {data: {a: MARK}}"),
		"a SealedSecret":             sealedSecret("ns/login", "encryptedData: {a: MARK}, template: {data: {b: MARK}}"),
		"a SopsSecret":               other("isindir.github.com/v1alpha3", "SopsSecret", "spec: {secretTemplates: [{name: login, data: {a: MARK64}, stringData: {b: MARK}}]}"),
		"a VaultStaticSecret":        other("secrets.hashicorp.com/v1beta1", "VaultStaticSecret", "spec: {destination: {name: login, transformation: {templates: {a: {text: MARK}}}}}"),
		"an InfisicalSecret":         other("secrets.infisical.com/v1alpha1", "InfisicalSecret", "spec: {managedKubeSecretReferences: [{secretName: login, template: {data: {a: MARK}}}]}"),
		"a cluster's first password": other("postgresql.cnpg.io/v1", "Cluster", `spec: {bootstrap: {initdb: {postInitSQL: ["ALTER ROLE a PASSWORD 'MARK'"]}}}`),

		"broken: an alias":             secretDocument("stringData:\n  a: *MARK"),
		"broken: an anchor":            secretDocument("stringData:\n  a: &MARK [*MARK]"),
		"broken: a tag":                secretDocument("stringData:\n  a: !MARK"),
		"broken: a tag's handle":       secretDocument("stringData:\n  a: !MARK!a b"),
		"broken: a typed scalar":       secretDocument("stringData:\n  a: !!int MARK\n  b: !!binary MARK"),
		"broken: a quote":              secretDocument("stringData:\n  a: \"MARK"),
		"broken: an escape":            secretDocument("stringData:\n  a: \"\\qMARK\""),
		"broken: a colon":              secretDocument("stringData:\n  a: MARK: MARK"),
		"broken: braces":               secretDocument("stringData:\n  a: {MARK}"),
		"broken: a template's braces":  secretDocument("stringData:\n  a: {{MARK}}"),
		"broken: a key twice":          secretDocument("stringData:\n  a: MARK\n  a: MARK"),
		"broken: a merge":              secretDocument("stringData:\n  <<: MARK"),
		"broken: a separator":          secretDocument("stringData:\n  a: b\n--- MARK"),
		"broken: a control character":  secretDocument("stringData:\n  a: MARK\x01"),
		"broken: text for a map":       secretDocument("stringData: MARK\ndata: MARK64"),
		"broken: a list for a map":     secretDocument("stringData: [a=MARK]\ndata: [MARK64]"),
		"broken: a list for a value":   secretDocument("stringData: {a: [MARK]}"),
		"broken: no base64":            secretDocument("data: {a: MARK!}"),
		"broken: a misspelt field":     secretDocument("stringdata: {a: MARK}"),
		"broken: a Flux variable":      secretDocument("stringData: {a: '${MARK', b: '${A:=MARK}'}"),
		"broken: no name":              "---\n{apiVersion: v1, kind: Secret, stringData: {a: MARK}}\n",
		"broken: no kind":              "---\n{apiVersion: v1, metadata: {name: login}, stringData: {a: MARK}}\n",
		"broken: no apiVersion":        "---\n{kind: Secret, metadata: {name: login}, data: {a: MARK64}}\n",
		"broken: a kind in lower case": "---\n{apiVersion: v1, kind: secret, metadata: {name: login}, data: {a: MARK64}}\n",
		"broken: text for metadata":    "---\n{apiVersion: v1, kind: Secret, metadata: a, stringData: {a: MARK}}\n",
		"broken: annotations":          "---\n{apiVersion: v1, kind: Secret, metadata: {name: login, annotations: ['" + asJSON + "']}}\n",
		"broken: a Secret twice":       secretWith("ns/login", "a: MARK") + secretWith("ns/login", "b: MARK"),
		"broken: a List's items":       "---\n{apiVersion: v1, kind: List, items: " + nested + "}\n",
		"broken: an env file":          "---\nPASSWORD=MARK\n",
	}
}

// placesOfAnAWX are whole inputs: in Secrets that a render reads, and in the resources' own fields.
func placesOfAnAWX() map[string]string {
	const database = "postgres_configuration_secret: login"
	places := map[string]string{
		"the secret key":           awxWith("secret_key_secret: login") + secretWith("ns/login", "secret_key: MARK"),
		"broken: a wrong key":      awxWith("admin_password_secret: login, route_tls_secret: login, bundle_cacert_secret: login") + secretWith("ns/login", "other: MARK"),
		"broken: a proxy's Secret": awxWith("proxy_secret: login") + secretWith("ns/login", "HTTPS_PROXY: 'MARK:MARK@proxy', NO_PROXY: MARK"),
		"a file of settings":       awxWith("extra_settings_files: {secrets: [{name: login, key: a.py}]}") + secretWith("ns/login", "a.py: A = 'MARK'"),
		"broken: such a file":      awxWith("extra_settings_files: {secrets: [{name: login, key: a.py}]}") + secretWith("ns/login", `a.py: "A = MARK 'MARK"`),
		"broken: a name in it":     awxWith("extra_settings_files: {secrets: [{name: login, key: a.py}]}") + secretWith("ns/login", "a.py: A = MARK"),
		"a database's template":    awxWith(database) + externalSecret("ns/login", "target: {template: {data: {host: MARK, database: MARK, username: MARK, password: MARK}}}"),
		"broken: a value in a key": awxWith("admin_password_secret: login") + secretWith("ns/login", `"password: MARK": a`),
		"broken: one beside the key": awxWith("secret_key_secret: login, postgres_configuration_secret: login") +
			secretWith("ns/login", `secret_key: a, host: a, database: a, username: a, password: a, "port: MARK": a`),
		"broken: a bucket's login": awxWith("") + backupAt("ns/b", "deployment_name: demo, s3: {bucket: b, credentials_secret: login}") + secretWith("ns/login", "a: MARK"),
		"broken: a bucket's URL":   awxWith("") + backupAt("ns/b", "deployment_name: demo, s3: {bucket: b, endpoint: 'ftp://me:MARK@s3'}"),
		"broken: a dump's option":  awxWith("") + backupAt("ns/b", "deployment_name: demo, pg_dump_suffix: '--password=MARK'"),
	}
	for name, declared := range map[string]string{
		"a user":              "controller_user_accounts: [{username: a, password: MARK}, {username: b, password: [MARK]}, {username: c, password:MARK}]",
		"a credential":        "controller_credentials: [{name: a, credential_type: Machine, inputs: {ssh_key_unlock: MARK, password:MARK}}]",
		"a credential's text": "controller_credentials: [{name: a, credential_type: Machine, inputs: 'password: *MARK'}, {name: b, credential_type: Machine, inputs: MARK}]",
		"an unknown type":     "controller_credentials: [{name: a, credential_type: Own, inputs: {api_token: MARK}}]",
		"a type of its own": "controller_credential_types: [{name: Own, inputs: {fields: [{id: a, label: a, secret: true, default: MARK}]}}], " +
			"controller_credentials: [{name: a, credential_type: Own, inputs: {a: MARK}}]",
		"a notification": "controller_notifications: [{name: a, organization: o, notification_type: slack, notification_configuration: {token: MARK, channels: [a]}}]",
		"a survey": "controller_workflows: [{name: a, survey: {spec: [{question_name: q, variable: v, type: password, required: true, default: MARK}]}}], " +
			"controller_schedules: [{name: a, unified_job_template: a, extra_data: {v: MARK}}]",
		"a setting":      "controller_settings: [{name: RADIUS_SECRET, value: MARK}, {AUTH_LDAP_BIND_PASSWORD: MARK}]",
		"a secretKeyRef": "controller_user_accounts: [{username: a, password: {secretKeyRef: MARK}}]",
	} {
		places["broken: content with "+name] = awxWith("") + object("awx-krm.dev/v1alpha1", "AWXContent", "ns/c", "spec: {deployment_name: demo, "+declared+"}")
	}
	for _, key := range []string{"host", "port", "database", "username", "password", "type", "sslmode", "target_session_attrs"} {
		for _, managed := range []string{"managed", "unmanaged"} {
			data := map[string]string{"host": "db", "port": "'5432'", "database": "d", "username": "u", "password": "p", "type": managed, key: "MARK"}
			entries := ""
			for _, key := range slices.Sorted(maps.Keys(data)) {
				entries += key + ": " + data[key] + ", "
			}
			places["broken: the "+key+" of a database that is "+managed] = awxWith(database) + secretWith("ns/login", entries)
		}
	}
	for name, spec := range map[string]string{
		"a setting":                 `extra_settings: [{setting: AUTH_LDAP_BIND_PASSWORD, value: "'MARK'"}, {setting: SECRET_KEY, value: "'MARK'"}]`,
		"a database in a setting":   `extra_settings: [{setting: DATABASES, value: {default: {PASSWORD: MARK}}}]`,
		"a variable":                `task_extra_env: "- name: API_TOKEN\n  value: MARK"`,
		"broken: a proxy's login":   "https_proxy: 'http://me:MARK@proxy:3128'",
		"broken: a bare setting":    "extra_settings: [{setting: AUTH_LDAP_BIND_PASSWORD, value: MARK}]",
		"broken: a setting's quote": `extra_settings: [{setting: AUTH_LDAP_BIND_PASSWORD, value: "'MARK"}]`,
		"broken: settings as a map": "extra_settings: {SECRET_KEY: MARK}",
		"broken: settings as text":  `extra_settings: "SECRET_KEY = 'MARK'"`,
		"broken: a variable":        `task_extra_env: "- name: API_TOKEN\n  value: *MARK"`,
		"broken: a variable's type": `task_extra_env: "- name: API_TOKEN\n  value: [MARK]"`,
		"broken: a shell variable":  "task_extra_env: API_TOKEN=MARK, web_extra_env: [API_TOKEN=MARK]",
		"broken: a proxy":           "https_proxy: 'me:MARK@proxy:port', http_proxy: 'http://me:MARK@proxy:port'",
		"broken: a URL":             "external_url: 'https://me:MARK@awx', postgres_connection: {host: 'postgres://me:MARK@db'}",
		"broken: an unknown field":  "admin_password: MARK, postgres_connection: {password: MARK}",
		"broken: a Secret inline":   "admin_password_secret: {password: MARK}, secret_key_secret: {stringData: {a: MARK}}",
		"broken: a Secret's patch":  `patches: [{patch: "{apiVersion: v1, kind: Secret, metadata: {name: a}, stringData: {a: MARK}}"}]`,
		"broken: a patch's alias":   `patches: [{target: {kind: Deployment}, patch: "password: *MARK"}]`,
		"broken: a patch's path":    `patches: [{target: {kind: Deployment}, patch: [{op: replace, path: /a/password, value: MARK}]}]`,
		"broken: a patch's test":    `patches: [{target: {kind: Deployment}, patch: [{op: test, path: /spec/password, value: MARK}]}]`,
		"broken: a patch's list":    `patches: [{target: {kind: Deployment}, patch: {spec: {template: {spec: {containers: [{env: [{name: API_TOKEN, value: MARK}]}]}}}}}]`,
	} {
		places[name] = awxWith(spec)
	}
	return places
}

// placesInAKustomization are beside awx.yaml, which has an AWX and the Secret login.
func placesInAKustomization() map[string]folder {
	with := func(entries, file string) folder {
		return folder{"kustomization.yaml": "resources: [awx.yaml]\n" + entries + "\n", "file": file}
	}
	const fromEnv, fromFile = "secretGenerator: [{name: a, envs: [file]}]", "secretGenerator: [{name: a, files: [file]}]"
	return map[string]folder{
		"a literal":                  with("secretGenerator: [{name: a, literals: [a=MARK]}]", ""),
		"an env file":                with(fromEnv, "A=MARK"),
		"a file":                     with(fromFile, "MARK"),
		"a patch":                    with("patches: [{path: file}]", secretDocument("stringData: {a: MARK}")),
		"broken: a bare literal":     with("secretGenerator: [{name: a, literals: [b=MARK, MARK]}]", ""),
		"broken: a literal twice":    with("secretGenerator: [{name: a, literals: [a=MARK, a=MARK]}]", ""),
		"broken: a literal as a map": with("secretGenerator: [{name: a, literals: [{a: MARK}]}]", ""),
		"broken: literals as text":   with("secretGenerator: [{name: a, literals: a=MARK}]", ""),
		"broken: a literal as file":  with("secretGenerator: [{name: a, files: [a=MARK=]}]", ""),
		"broken: a literal's alias":  with("secretGenerator: [{name: a, literals: [*MARK]}]", ""),
		"broken: nothing to merge":   with("secretGenerator: [{name: a, behavior: merge, literals: [a=MARK]}]", ""),
		"broken: made twice":         with("secretGenerator: [{name: login, namespace: ns, literals: [a=MARK]}]", ""),
		"broken: no name":            with("secretGenerator: [{literals: [a=MARK]}]", ""),
		"broken: an env file's key":  with(fromEnv, "export A B=MARK\nA: MARK"),
		"broken: an env file's text": with(fromEnv, "A=MARK\xff"),
		"broken: a patch's target":   with("patches: [{path: file}]", strings.Replace(secretDocument("stringData: {a: MARK}"), "login", "absent", 1)),
		"broken: a patch's syntax":   with("patches: [{path: file}]", secretDocument("stringData: {a: *MARK}")),
		"broken: an inline patch":    with(`patches: [{patch: "kind: Secret\nstringData: {a: MARK"}]`, ""),
		"broken: a patch of nothing": with(`patches: [{patch: "- {op: add, path: /data/a, value: MARK64}"}]`, ""),
		"broken: a patch's path":     with(`patches: [{target: {kind: Secret}, patch: "- {op: replace, path: /a/b, value: MARK}"}]`, ""),
		"broken: a patch's test":     with(`patches: [{target: {kind: Secret}, patch: "- {op: test, path: /stringData/a, value: MARK}"}]`, ""),
		"broken: a patch as JSON":    with(`patches: [{target: {kind: Secret}, patch: "[{op: add, path: /data/a, value: MARK64}]"}]`, ""),
		"broken: an old patch":       with(`patchesStrategicMerge: ["{kind: Secret, stringData: {a: MARK}}"]`, ""),
		"broken: a generator":        with("generators: [file]", "{apiVersion: builtin, kind: SecretGenerator, metadata: {name: a}, literals: [MARK]}"),
		"broken: a replacement": with("replacements: [{source: {kind: Secret, fieldPath: stringData.a}, targets: [{select: {kind: AWX}, fieldPaths: [spec.a.0]}]}]\n"+
			"patches: [{path: file}]", secretDocument("stringData: {a: MARK}")),
	}
}

// commandsWithoutInput read no file and no standard input.
var commandsWithoutInput = []string{"export", "completion", "explain", "install-plugin", "schema", "secrets", "version"}

// printedByEveryCommand runs them on a folder that has awx.yaml and a kustomization. The keys begin with the command.
// It leaves out the objects of a render, which are the user's own to see.
func printedByEveryCommand(t *testing.T, files folder) map[string]string {
	version := func(ending string) (dir, file string) {
		filled := folder{}
		for name, text := range files {
			filled[name] = planted(text, ending)
		}
		dir = filled.create(t)
		return dir, filepath.Join(dir, "awx.yaml")
	}
	oldDir, oldFile := version("a")
	dir, file := version("b")
	input, bare := planted(files["awx.yaml"], "b"), filepath.Join(folder{"awx.yaml": awxWith("")}.create(t), "awx.yaml")
	printed := map[string]string{}
	all := func(name, stdin string, args ...string) {
		call := callAsHost(stdin, args...)
		printed[name] += call.stdout + call.stderr
	}

	printed["render"] = callAsHost("", "render", file).stderr
	output := t.TempDir()
	all("build", "", "build", oldDir, "--output-dir", output)
	all("build", "", "build", dir, "--output-dir", output)
	all("images", "", "images", file, dir)
	for _, format := range diffFormats {
		all("diff as "+format, "", "diff", "--format", format, oldFile, file)
	}
	all("diff of rendered folders", callAsHost("", "build", oldDir).stdout, "diff", "-", output)
	all("diff of kustomizations", "", "diff", "--format=markdown", oldDir, dir)
	all("diff that adds it", "", "diff", "--format=markdown", bare, file)
	all("diff that removes it", "", "diff", file, bare)
	beside := strings.TrimPrefix(input, awxWith(""))
	all("status", awxList(0)+"\n"+beside, "status", "--dump=-")
	all("adopt", strings.ReplaceAll(operatorDump(), `"1234"`, "ns")+beside, "adopt", "--operator=a/b", "--output-dir", t.TempDir(), "-")
	all("adopt keep-helm-release", input, "adopt", "keep-helm-release")

	items := strings.NewReplacer("---\n", "-\n  ", "\n", "\n  ").Replace(input)
	function := callAsHost("apiVersion: config.kubernetes.io/v1\nkind: ResourceList\nitems:\n" + strings.ReplaceAll(items, "\n  -\n", "\n-\n"))
	_, results, _ := strings.Cut(function.stdout, "\nresults:")
	printed["the function"] = results + function.stderr
	return printed
}

func TestNoCommandPrintsASecretValue(t *testing.T) {
	const kustomization = "resources: [awx.yaml]\n"
	cases := map[string]folder{}
	for name, text := range placesBesideAnAWX() {
		cases["beside an AWX/"+name] = folder{"kustomization.yaml": kustomization, "awx.yaml": awxWith("") + text}
	}
	for name, text := range placesOfAnAWX() {
		cases["of an AWX/"+name] = folder{"kustomization.yaml": kustomization, "awx.yaml": text}
	}
	for name, files := range placesInAKustomization() {
		files["awx.yaml"] = awxWith("") + secretWith("ns/login", "a: b")
		cases["in a kustomization/"+name] = files
	}
	for name, files := range cases {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			printed := printedByEveryCommand(t, files)

			for command, text := range printed {
				for line := range strings.Lines(text) {
					assert.False(t, holdsMark(line), "%s prints: %s", command, line)
				}
			}
			if !strings.Contains(name, "broken") {
				assert.Contains(t, printed["diff of kustomizations"], "(hidden", "the value did not get as far as the report")
			}
		})
	}
}

func TestStatusQuotesNoSecretValue(t *testing.T) {
	const secret = `{"apiVersion": "v1", "kind": "Secret", "metadata": {"name": "a", "namespace": "ns"}, "data": {"a": "MARK64"}}`
	for message, known := range map[string][]string{"MARK": {secret}, "MARK64": {secret}, "http://me:MARK@proxy": nil} {
		crashed := `{"apiVersion": "v1", "kind": "Pod", "metadata": {"name": "b", "namespace": "ns", "labels": {"a": "b"}}, "spec": {"nodeName": "a"},
			"status": {"containerStatuses": [{"name": "a", "state": {"terminated": {"exitCode": 1, "message": "ValueError: ` + message + `"}}}]}}`
		list := planted(awxList(0, append(known, crashed)...), "a")
		fakeKubectl(t, prints(list)+forbids("replicasets"))

		for _, call := range []hostCall{callAsHost("", "status", "-n", "ns"), callAsHost(list, "status", "--dump=-", "--format=json")} {
			assert.Contains(t, call.stdout, "ValueError")
			assert.False(t, holdsMark(call.stdout+call.stderr), call)
		}
	}
}

func TestAdoptReportsNoSecretValue(t *testing.T) {
	dump := strings.NewReplacer(
		"status: {version", `spec: {task_extra_env: "- {name: A, value: MARK}", extra_settings: [{setting: A_PASSWORD, value: "'MARK'"}]}, status: {version`,
		"data: {type", "data: {password: MARK64, type",
		"- name: postgres\n", "- name: postgres\n          env: [{name: POSTGRESQL_PASSWORD, value: MARK}]\n",
		`secret-key, namespace: "1234"}`, `secret-key, namespace: "1234", annotations: {a: MARK}}, data: {secret_key: MARK64}`,
	).Replace(operatorDump())
	for host, code := range map[string]int{"YXd4LXBvc3RncmVzLTE1": 0, "MARK64": exitBadInput} {
		call := callAsHost(planted(strings.Replace(dump, "YXd4LXBvc3RncmVzLTE1", host, 1), "a"), "adopt", "--operator=a/b", "--output-dir", t.TempDir(), "-")

		assert.Equal(t, code, call.code, call.stderr)
		assert.False(t, holdsMark(call.stdout+call.stderr), call)
	}
}

// holdsMark also knows how Go prints bytes.
func holdsMark(text string) bool {
	return strings.Contains(strings.ToLower(text), marked[:7]) || strings.Contains(text, markedBase64[:7]) || strings.Contains(text, "122 113 55 104")
}

func TestTheTestOfSecretValuesRunsEveryCommand(t *testing.T) {
	printed := printedByEveryCommand(t, folder{"awx.yaml": awxWith("")})

	for _, command := range rootCommand().Commands() {
		isRun := slices.ContainsFunc(slices.Collect(maps.Keys(printed)), func(name string) bool { return strings.HasPrefix(name, command.Name()) })
		assert.NotEqual(t, slices.Contains(commandsWithoutInput, command.Name()), isRun, command.Name())
	}
}
