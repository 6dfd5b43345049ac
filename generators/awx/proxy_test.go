package awx_test

import (
	"maps"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"

	"github.com/awx-krm/awx-krm/generators/internal/rendertest"
)

const (
	bothProxies = "http_proxy: http://plain.test:3128\nhttps_proxy: http://tls.test:3128\n"
	receptor    = "task/ee"

	alwaysDirect = "localhost,127.0.0.1,::1,169.254.169.254,metadata.google.internal,.svc,.cluster.local,kubernetes.default,demo-service"
	direct       = alwaysDirect + ",demo-service.<metadata.namespace>,<api server>"
)

var variableReference = regexp.MustCompile(`\$\(\w+\)`)

// environment fills in references as the kubelet does: from earlier variables only. It fails on a repeated name.
func environment(t *testing.T, c corev1.Container) map[string]string {
	t.Helper()
	env := map[string]string{"KUBERNETES_SERVICE_HOST": "<api server>"}
	for _, v := range c.Env {
		require.NotContains(t, env, v.Name)
		switch from := v.ValueFrom; {
		case from == nil:
			env[v.Name] = variableReference.ReplaceAllStringFunc(v.Value, func(ref string) string {
				require.Contains(t, env, strings.Trim(ref, "$()"), "for %s", v.Name)
				return env[strings.Trim(ref, "$()")]
			})
		case from.SecretKeyRef != nil:
			env[v.Name] = "<" + from.SecretKeyRef.Name + "/" + from.SecretKeyRef.Key + ">"
		default:
			env[v.Name] = "<" + from.FieldRef.FieldPath + ">"
		}
	}
	return env
}

func TestTheProxyReachesEveryContainerThatGoesOut(t *testing.T) {
	containers := everyContainerOf(everyPod(t, bothProxies)...)
	maps.DeleteFunc(containers, func(_ string, c corev1.Container) bool { return variable(c, "https_proxy") == nil })

	want := append([]string{receptor, "web/init", "task/init-receptor", "nightly-backup/prepare", "nightly-backup/finish"}, loadSettings...)
	for _, job := range []string{"gather", "gather-console", "report"} {
		want = append(want, "metrics-utility-"+job+"/metrics-utility-"+job)
	}
	assert.ElementsMatch(t, want, slices.Collect(maps.Keys(containers)))
	assert.Contains(t, environment(t, containers[receptor])["NO_PROXY"], ",inner,outer,")
	delete(containers, receptor)
	for name, c := range containers {
		assert.Subset(t, environment(t, c), map[string]string{
			"http_proxy": "http://plain.test:3128", "HTTP_PROXY": "http://plain.test:3128",
			"https_proxy": "http://tls.test:3128", "HTTPS_PROXY": "http://tls.test:3128",
			"no_proxy": direct, "NO_PROXY": direct,
		}, name)
	}
}

func TestARestoreFromS3HasTheProxyOfTheSecret(t *testing.T) {
	out := rendertest.Render(t, rendertest.AWX("proxy_secret: proxy", dataJob("AWXRestore", "back", "backup_name: b\ns3: {bucket: b}")))

	assert.Subset(t, environment(t, out.Container("Job", "back-restore", "prepare")),
		map[string]string{"HTTP_PROXY": "<proxy/http_proxy>", "HTTPS_PROXY": "<proxy/https_proxy>"})
}

func TestProxyVariablesOfReceptor(t *testing.T) {
	const fromSecret = "valueFrom: {secretKeyRef: {name: own, key: k}}"
	for name, c := range map[string]struct{ fields, variable, want string }{
		"an address with no scheme":  {"https_proxy: ' proxy.test:3128 '", "https_proxy", "http://proxy.test:3128"},
		"an IPv6 address":            {"https_proxy: 'http://[2001:db8::1]:3128/'", "https_proxy", "http://[2001:db8::1]:3128/"},
		"a Flux variable":            {"https_proxy: ${PROXY}", "https_proxy", "${PROXY}"},
		"an unset address":           {"https_proxy: proxy.test", "http_proxy", ""},
		"hosts as people write them": {bothProxies + "no_proxy: |\n  *.a.test, b.test:8443\n  10.0.0.0/8,", "no_proxy", strings.Replace(direct, alwaysDirect, alwaysDirect+",.a.test,b.test:8443,10.0.0.0/8", 1)},

		"the user's in lower case":    {bothProxies + "ee_extra_env: [{name: https_proxy, value: own}]", "https_proxy", "own"},
		"the user's in upper case":    {bothProxies + "ee_extra_env: [{name: HTTPS_PROXY, " + fromSecret + "}]", "https_proxy", "<own/k>"},
		"the user's, with a password": {bothProxies + "ee_extra_env: [{name: P, " + fromSecret + "}, {name: https_proxy, value: 'me:$(P)@own'}]", "https_proxy", "me:<own/k>@own"},
		"the user's, from the field":  {bothProxies + "ee_extra_env: [{name: HTTPS_PROXY, value: $(https_proxy)}]", "https_proxy", "http://tls.test:3128"},
		"the user's, to turn it off":  {bothProxies + "ee_extra_env: [{name: https_proxy, value: ''}]", "https_proxy", ""},
		"the user's hosts":            {bothProxies + "ee_extra_env: [{name: NO_PROXY, value: own.test}]", "no_proxy", direct + ",own.test"},
		"the user's hosts, twice":     {bothProxies + "ee_extra_env: [{name: NO_PROXY, value: a}, {name: no_proxy, value: a}]", "no_proxy", direct + ",a"},
		"the user's hosts, by Secret": {bothProxies + "ee_extra_env: [{name: no_proxy, " + fromSecret + "}]", "no_proxy", direct + ",<own/k>"},
		"the user's wildcard":         {bothProxies + "ee_extra_env: [{name: no_proxy, value: '*'}]", "no_proxy", "*"},
	} {
		t.Run(name, func(t *testing.T) {
			env := environment(t, everyContainerOf(rendertest.Render(t, rendertest.AWX(c.fields)))[receptor])

			assert.Equal(t, c.want, env[c.variable])
			assert.Equal(t, c.want, env[strings.ToUpper(c.variable)])
		})
	}
}

func TestTheUsersProxyIsInheritedAsWithoutTheFields(t *testing.T) {
	containers := everyContainerOf(rendertest.Render(t, rendertest.AWX(bothProxies+"task_extra_env: [{name: HTTPS_PROXY, value: own}]")))

	for name, want := range map[string]string{taskMain: "own", taskGate: "own", migration: "own", taskRsyslog: "http://tls.test:3128", webMain: "http://tls.test:3128"} {
		assert.Equal(t, want, environment(t, containers[name])["https_proxy"], name)
	}
}

func TestAWrongAddressIsNamedAndNeverQuoted(t *testing.T) {
	for fields, want := range map[string]string{
		"http_proxy: http://me:hunter2@proxy.test":      "spec.http_proxy: has a login.*proxy_secret",
		"https_proxy: me:hunter2@proxy.test:3128":       "spec.https_proxy: has a login",
		"https_proxy: 'http://me:hunter2/#%@${PROXY}'":  "spec.https_proxy: has a login",
		"https_proxy: proxy.test:hunter2":               "spec.https_proxy: must be an address",
		"https_proxy: socks5://hunter2.test":            "spec.https_proxy: must be an address",
		"https_proxy: http://proxy.test/hunter2.pac":    "spec.https_proxy: must be an address",
		"https_proxy: http://proxy.test:70000":          "spec.https_proxy: must be an address",
		"https_proxy: http://$(hunter2)":                "spec.https_proxy: must be an address",
		"https_proxy: proxy.test\nproxy_secret: s":      "spec.https_proxy: cannot be set beside proxy_secret",
		bothProxies + "no_proxy: a,http://me:hunter2@b": "spec.no_proxy: entry 2 must be",
		bothProxies + "no_proxy: 10.*":                  "spec.no_proxy: entry 1 must be",
		bothProxies + "no_proxy: $(hunter2)":            "spec.no_proxy: entry 1 must be",
		"external_url: awx.test":                        "spec.external_url: must be an address",
		"external_url: awx.${DOMAIN}":                   "spec.external_url: must be an address",
		"external_url: https://me:hunter2@awx.test":     "spec.external_url: must be an address",
		"external_url: https://awx.test/#/home":         "spec.external_url: must be an address",
		"external_url: https://*.awx.test":              "spec.external_url: must be an address",
		"proxy_secret: http://me:hunter2@proxy.test":    "spec.proxy_secret: must be an object's name",
		"proxy_secret: me:hunter2@proxy.test":           "spec.proxy_secret: must be an object's name",
		"proxy_secret: broken":                          "spec.proxy_secret: .*line break at the end of https_proxy",
		"proxy_secret: half":                            "spec.proxy_secret: .*has no key https_proxy",
	} {
		out := rendertest.Try(t, rendertest.AWX(fields, rendertest.Secret("half", "http_proxy: 'http://me:hunter2@proxy.test'"),
			rendertest.Secret("broken", `http_proxy: "", https_proxy: "http://me:hunter2@proxy.test\n"`)))

		require.Len(t, out.Errors, 1, fields)
		assert.Regexp(t, want, out.Errors[0])
		assert.NotContains(t, out.Errors[0], "hunter2")
	}
}

func TestAProxyThatIsHalfSetIsReported(t *testing.T) {
	assert.Regexp(t, "spec.no_proxy: needs a proxy", rendertest.Render(t, rendertest.AWX("no_proxy: a.test")).Warnings)
	assert.Regexp(t, "spec.http_proxy: .*set https_proxy too", rendertest.Render(t, rendertest.AWX("http_proxy: a.test")).Notes)
	assert.Empty(t, rendertest.Render(t, rendertest.AWX(bothProxies)).Notes)
}

func TestAPasswordInTheUsersOwnVariableIsNoted(t *testing.T) {
	notes := func(address string) []string {
		return rendertest.Render(t, rendertest.AWX("task_extra_env: [{name: HTTPS_PROXY, value: '"+address+"'}]")).Notes
	}
	for _, address := range []string{"http://me:hunter2@proxy.test:3128", "me:hunter2@proxy.test"} {
		assert.Regexp(t, `spec.task_extra_env\[0\]: .*proxy_secret`, notes(address))
		assert.NotRegexp(t, "hunter2", notes(address))
	}
	for _, address := range []string{"http://proxy.test:3128", "http://me@proxy.test:3128", "http://me:$(P)@proxy.test", "http://me:${P}@proxy.test"} {
		assert.Empty(t, notes(address), address)
	}
}
