package cli

import (
	"encoding/json"
	"os"
	"strings"
	"testing"

	"github.com/spf13/pflag"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestEveryCommandHasExamplesAndASectionInTheDocs(t *testing.T) {
	docs, err := os.ReadFile("../../docs/reference/commands.md")
	require.NoError(t, err)

	for _, command := range rootCommand().Commands() {
		assert.Regexp(t, `(?s)Examples:.*awx-krm `+command.Name(), callAsHost("", command.Name(), "--help").ok(t))

		_, section, found := strings.Cut(string(docs), "\n## "+command.Name()+"\n")
		section, _, _ = strings.Cut(section, "\n## ")
		assert.True(t, found, "docs/reference/commands.md lacks %s", command.Name())
		command.Flags().VisitAll(func(flag *pflag.Flag) {
			assert.True(t, strings.Contains(section, "--"+flag.Name), "docs/reference/commands.md lacks %s --%s", command.Name(), flag.Name)
		})
	}
}

func TestAWrongUseOfACommandIsExplained(t *testing.T) {
	for line, want := range map[string]string{
		"images":                               "at least 1 arg",
		"images -n Not_One -":                  "not the name of a namespace",
		"explain awx.replica":                  "did you mean replicas?",
		"explain awx replicas":                 "at most 1 arg",
		"schema awx":                           "unknown command",
		"secrets":                              "1 arg",
		"secrets Not_One":                      "metadata.name must be",
		"secrets " + strings.Repeat("a", 40):   "the limit is 39",
		"secrets a -n Not_One":                 "metadata.namespace must be",
		"secrets a --postgres-major-version 9": "at least 13",
		"completion":                           "1 arg",
		"completion csh":                       `invalid argument "csh"`,
	} {
		call := callAsHost("", strings.Fields(line)...)

		assert.Equal(t, exitBadUsage, call.code, line)
		assert.Empty(t, call.stdout, line)
		assert.Contains(t, call.stderr, want, line)
	}
}

func TestExplainAndSchemaPrintToStandardOutput(t *testing.T) {
	assert.Contains(t, callAsHost("", "explain", "awx.pod_security").ok(t), "Allowed: restricted")
	assert.True(t, json.Valid([]byte(callAsHost("", "schema").ok(t))))
}

func TestVersionIsTheReleasesOrElseTheBuilds(t *testing.T) {
	assert.Regexp(t, `^awx-krm \S+\n$`, callAsHost("", "version").ok(t))

	releaseVersion = "v1.2.3"
	t.Cleanup(func() { releaseVersion = "" })
	for _, arg := range []string{"version", "--version"} {
		assert.Equal(t, "awx-krm v1.2.3\n", callAsHost("", arg).ok(t))
	}
}

func TestCompletion(t *testing.T) {
	for shell, want := range map[string]string{"bash": "complete -o", "zsh": "#compdef awx-krm", "fish": "complete -c awx-krm", "powershell": "Register-ArgumentCompleter"} {
		assert.Contains(t, callAsHost("", "completion", shell).ok(t), want)
	}
	assert.Regexp(t, "^awx.pod_security\n:", callAsHost("", "__complete", "explain", "awx.pod_s").stdout)
}
