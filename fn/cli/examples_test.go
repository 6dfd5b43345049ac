package cli

import (
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

const (
	checkout    = "../.."
	examplesDir = checkout + "/examples"
)

var (
	ourResource = regexp.MustCompile(`(?m)^apiVersion: ((awx|ascender)\.ansible\.com|awx-krm\.dev)/`)
	otherFolder = regexp.MustCompile(`(?m)^ *- (\.\./\S+)`)
)

// exampleCommands has the command for each folder that holds resources of ours, or is an overlay.
// A base need not be complete, so it is built through its overlays.
func exampleCommands(t *testing.T) map[string][]string {
	commands := map[string][]string{}
	var bases []string
	require.NoError(t, filepath.WalkDir(examplesDir, func(path string, _ fs.DirEntry, err error) error {
		if err != nil || filepath.Ext(path) != ".yaml" {
			return err
		}
		text, err := os.ReadFile(path)
		dir := filepath.Dir(path)
		if filepath.Base(path) == "kustomization.yaml" {
			for _, match := range otherFolder.FindAllSubmatch(text, -1) {
				bases, commands[dir] = append(bases, filepath.Join(dir, string(match[1]))), []string{"build", dir}
			}
		}
		if ourResource.Match(text) && isKustomization(dir) {
			commands[dir] = []string{"build", dir}
		} else if ourResource.Match(text) {
			files, _ := filepath.Glob(dir + "/*.yaml") // the pattern is well formed
			commands[dir] = append([]string{"render"}, files...)
		}
		return err
	}))
	for _, base := range bases {
		delete(commands, base)
	}
	return commands
}

func TestEveryExampleBuildsWithoutAWarning(t *testing.T) {
	commands := exampleCommands(t)
	require.Contains(t, commands, filepath.Join(examplesDir, "production", "overlays", "staging"))
	for dir, args := range commands {
		t.Run(strings.TrimPrefix(dir, examplesDir+"/"), func(t *testing.T) {
			output := callAsHost("", args...).ok(t)

			assert.Contains(t, output, "containers:")
			assert.NotRegexp(t, ourResource, output)
		})
	}
}

func TestTheIndexLinksEveryExample(t *testing.T) {
	index, err := os.ReadFile(filepath.Join(examplesDir, "README.md"))
	require.NoError(t, err)
	entries, err := os.ReadDir(examplesDir)
	require.NoError(t, err)
	for _, entry := range entries {
		if entry.IsDir() {
			assert.Contains(t, string(index), "]("+entry.Name()+")")
		}
	}
}

// Without external_url, the links that AWX sends lead to https://towerhost.
func TestEveryExampleWithAHostNameTellsAWXItsAddress(t *testing.T) {
	for dir, args := range exampleCommands(t) {
		output := callAsHost("", args...).ok(t)
		if host := regexp.MustCompile(`(?m)^ +(?:- )?host: (\w+\.\S+)$`).FindStringSubmatch(output); host != nil {
			assert.True(t, strings.Contains(output, `TOWER_URL_BASE = "https://`+host[1]+`"`), "%s: %s", dir, host[1])
		}
	}
}
