//go:build tools

package generators_test

import (
	"bytes"
	"encoding/json"
	"math/rand/v2"
	"os/exec"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/awx-krm/awx-krm/generators/internal/rendertest"
)

// executedSettings runs the settings files in Python, where every mounted Secret holds trickyPassword.
// defaults stand for the image's own settings.
func executedSettings(t *testing.T, stream string, defaults ...string) (settings map[string]any) {
	const program = `
import io, json, os, sys
job = json.load(sys.stdin)
os.environ["OIDC_ID"] = "from the pod"
scope = {"open": lambda path, mode="r", **_: io.BytesIO(b"key") if "b" in mode else io.StringIO(job["secret"])}
for source in job["sources"]:
    exec(source, scope)
json.dump({name: value for name, value in scope.items() if name.isupper()}, sys.stdout, default=repr)
`
	out := rendertest.Render(t, stream)
	job, err := json.Marshal(map[string]any{
		"secret":  trickyPassword,
		"sources": append(defaults, configOf(out, "settings"), configOf(out, "credentials.py"), configOf(out, "execution_environments.py")),
	})
	require.NoError(t, err)
	command := exec.Command("python3", "-c", program)
	command.Stdin, command.Stderr = bytes.NewReader(job), t.Output()
	printed, err := command.Output()
	require.NoError(t, err)
	require.NoError(t, json.Unmarshal(printed, &settings))
	return settings
}

func TestExecutedSettingsHaveTheirValues(t *testing.T) {
	assert.Subset(t, executedSettings(t, rendertest.AWX(pythonSettings)), map[string]any{
		"MAX_PAGE_SIZE": 400.0, "UI_NEXT": false, "URL": "https://awx.test", "KEY": "from the pod",
		"HEADERS": []any{"A", 1.5, nil, map[string]any{"b": true}}, "TEAMS": map[string]any{"Ops": map[string]any{"users": true}},
	})
	assert.Subset(t, executedSettings(t, externalDatabase)["DATABASES"].(map[string]any)["default"], map[string]any{"PASSWORD": trickyPassword})
}

func TestAscenderFindsRedisWhateverItsImageIsCalled(t *testing.T) {
	const defaults = `
BROKER_URL = "unix:///var/run/SERVER/SERVER.sock?db=0"
CACHES = {"default": {"LOCATION": "unix:///var/run/SERVER/SERVER.sock", "OPTIONS": {"db": 1}}}
CHANNEL_LAYERS = {"default": {"CONFIG": {"hosts": [{"address": BROKER_URL, "socket_timeout": 60}], "capacity": 1}}}
import sys, types
class Client:
    def eval(self, *args): return args
sys.modules["valkey"] = sys.modules["valkey.asyncio"] = types.SimpleNamespace(Valkey=Client)`
	const spec = `{image: "r.test/controller:7", extra_settings: [{setting: SENT, value: "__import__('sys').modules['valkey'].Valkey().eval('server.call()', 1, 'key')"}]}`
	withDefaultsFor := func(server string) map[string]any {
		return executedSettings(t, rendertest.AWX(spec), strings.ReplaceAll(defaults, "SERVER", server))
	}

	want := withDefaultsFor("redis")
	want["SENT"] = []any{"local server = redis\nserver.call()", 1.0, "key"}
	assert.Equal(t, want, withDefaultsFor("valkey"))
	assert.Equal(t, "unix:///var/run/other/other.sock?db=0", withDefaultsFor("other")["BROKER_URL"])
}

func TestAnyTextSurvivesIntoTheExecutedSettings(t *testing.T) {
	pieces := []string{`"`, `'`, `"""`, `\`, `\n`, `\N`, "\n", "\r", "\t", "\x00", "\x1b", " ", "#", ": ", "$", "$$", "${", "${A", "${A:=", "}", "{{", "%s", "é", "\u0085", "\u2028", "\uFEFF", "😀", "a"}
	random := rand.New(rand.NewPCG(1, 1))
	var texts, images []any
	for range 500 {
		var text strings.Builder
		for range 1 + random.IntN(8) {
			text.WriteString(pieces[random.IntN(len(pieces))])
		}
		texts = append(texts, map[string]any{text.String(): text.String()})
		images = append(images, map[string]any{"name": text.String(), "image": "a.test/ee:1"})
	}
	spec, err := json.Marshal(map[string]any{"ee_images": images, "extra_settings": []any{map[string]any{"setting": "TEXTS", "value": texts}}})
	require.NoError(t, err)

	// JSON leaves these two as they are, and YAML must have them escaped.
	settings := executedSettings(t, rendertest.AWX(strings.NewReplacer("\u0085", `\N`, "\uFEFF", `\uFEFF`).Replace(string(spec))))
	assert.Equal(t, texts, settings["TEXTS"])
	assert.Equal(t, images, settings["GLOBAL_JOB_EXECUTION_ENVIRONMENTS"])
}
