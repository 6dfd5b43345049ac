package golden

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

var greeting = Scripts{"greet.sh": "echo hello\n\n  echo again\n"}

const output = `data:
  greet.sh: |
    echo hello

      echo again
  longer.sh: |
    echo hello

      echo again
    echo more
args:
- |
  echo hello

    echo again
`

func TestOnlyAWholeScriptIsShortened(t *testing.T) {
	reference := greeting.reference("greet.sh")

	assert.Equal(t, "data:\n  greet.sh: "+reference+`
  longer.sh: |
    echo hello

      echo again
    echo more
args:
- `+reference+"\n", greeting.Shorten(output))
}

func TestAChangedScriptHasAnotherDigest(t *testing.T) {
	changed := Scripts{"greet.sh": strings.ReplaceAll(greeting["greet.sh"], "hello", "hullo")}

	assert.NotEqual(t, greeting.reference("greet.sh"), changed.reference("greet.sh"))
}

func TestOutputPutsTheScriptsBack(t *testing.T) {
	fixture := filepath.Join(t.TempDir(), "fixture")
	require.NoError(t, os.Mkdir(fixture, 0o755))
	require.NoError(t, os.WriteFile(filepath.Join(fixture, "expected.yaml"), []byte(greeting.Shorten(output)), 0o644))
	require.NoError(t, os.WriteFile(filepath.Join(fixture, "..", ScriptsFile), []byte(greeting.YAML()), 0o644))

	assert.Equal(t, output, Output(t, fixture))
}
