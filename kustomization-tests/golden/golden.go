// Package golden keeps the scripts out of the fixtures' expected files. An expected.yaml has
// a line with a script's name and digest where the output has its body, and ScriptsFile has each body once.
package golden

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
	"sigs.k8s.io/yaml"
)

// ScriptsFile is beside the fixtures' folders.
const ScriptsFile = "expected-scripts.yaml"

// Scripts maps a script's file name to its body.
type Scripts map[string]string

// Both match a value in a map or a list, and capture the indentation of its line.
var (
	blockStart    = regexp.MustCompile(`^( *)(- |[\w.-]+: )\|\n$`)
	referenceLine = regexp.MustCompile(`(?m)^( *)(- |[\w.-]+: )(<(\S+) in ` + ScriptsFile + `, .*>)\n`)
)

// Output returns the whole output that a fixture expects, with the scripts put back.
// It is empty for a fixture that expects an error.
func Output(t testing.TB, fixture string) string {
	t.Helper()
	short, err := os.ReadFile(filepath.Join(fixture, "expected.yaml"))
	if errors.Is(err, fs.ErrNotExist) {
		return ""
	}
	require.NoError(t, err)
	bodies, err := os.ReadFile(filepath.Join(fixture, "..", ScriptsFile))
	require.NoError(t, err)
	var scripts Scripts
	require.NoError(t, yaml.UnmarshalStrict(bodies, &scripts))

	return referenceLine.ReplaceAllStringFunc(string(short), func(line string) string {
		parts := referenceLine.FindStringSubmatch(line)
		margin, key, found, name := parts[1], parts[2], parts[3], parts[4]
		require.Equal(t, scripts.reference(name), found, "%s and %s disagree; run `make golden`", fixture, ScriptsFile)
		return margin + key + block(scripts[name], margin)
	})
}

// Shorten replaces each block of text that is exactly one of the scripts. Any other stays in full.
func (s Scripts) Shorten(output string) string {
	var short strings.Builder
	lines := slices.Collect(strings.Lines(output))
	for len(lines) > 0 {
		text, length := lines[0], 1
		if start := blockStart.FindStringSubmatch(text); start != nil {
			margin, key := start[1], start[2]
			for length < len(lines) && (lines[length] == "\n" || strings.HasPrefix(lines[length], margin+"  ")) {
				length++
			}
			text = strings.Join(lines[:length], "")
			for _, name := range s.names() {
				if text == margin+key+block(s[name], margin) {
					text = margin + key + s.reference(name) + "\n"
					break
				}
			}
		}
		short.WriteString(text)
		lines = lines[length:]
	}
	return short.String()
}

// YAML returns the text of ScriptsFile.
func (s Scripts) YAML() string {
	var text strings.Builder
	text.WriteString("# The scripts that the expected.yaml files name. `make golden` writes this file from scripts/.\n")
	for _, name := range s.names() {
		text.WriteString(name + ": " + block(s[name], ""))
	}
	return text.String()
}

func (s Scripts) names() []string { return slices.Sorted(maps.Keys(s)) }

func (s Scripts) reference(name string) string {
	return fmt.Sprintf("<%s in %s, sha256 %.8x>", name, ScriptsFile, sha256.Sum256([]byte(s[name])))
}

// block writes a body as kustomize does, for a key or a list item that starts at the margin.
func block(body, margin string) string {
	var text strings.Builder
	text.WriteString("|\n")
	for line := range strings.Lines(body) {
		if line != "\n" {
			text.WriteString(margin + "  ")
		}
		text.WriteString(line)
	}
	return text.String()
}
