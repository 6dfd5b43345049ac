package cli

// Every fenced block of the README, the tutorial, the guides and the companions must be one of these:
//
//   - yaml with whole objects. Ours are rendered, beside the page's last AWX or a plain one, and may give
//     only the warnings that the page names. Built-in kinds and kustomizations are decoded strictly.
//   - yaml that starts at `spec:` or `metadata:`. It is merged into the page's last AWX or a plain one,
//     or into the kind that a first line such as "# In the AWXBackup" names.
//   - yaml whose first line names a file, as in "# awx/backup.yaml". One in examples/ must have that text.
//   - sh, or console with "$ " before each command. Each call of awx-krm must fit the real flags.
//   - text, whose codes must exist, json, or a language that is only shown.

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/awx-krm/awx-krm/internal/diag"
	"github.com/awx-krm/awx-krm/internal/manual"
)

// manualPage is a page that is being read from the top.
type manualPage struct {
	text string
	// shown has the last whole resource of each of our kinds.
	shown map[string]fields
}

func newManualPage(text string) *manualPage {
	return &manualPage{text: text, shown: map[string]fields{}}
}

func TestEveryBlockOfTheManualWorks(t *testing.T) {
	for _, glob := range []string{"README.md", "docs/tutorial.md", "docs/guides/*.md", "docs/companions/*.md"} {
		paths, err := filepath.Glob(filepath.Join(checkout, glob))
		require.NoError(t, err)
		require.NotEmpty(t, paths, glob)
		for _, path := range paths {
			text, err := os.ReadFile(path)
			require.NoError(t, err)
			page := newManualPage(string(text))
			for _, block := range manual.Blocks(page.text) {
				if err := page.check(block); err != nil {
					t.Errorf("%s:%d: %v", strings.TrimPrefix(path, checkout+"/"), block.Line, err)
				}
			}
		}
	}
}

func TestAWrongBlockOfTheManualIsFound(t *testing.T) {
	for block, want := range map[string]string{
		"\nawx-krm version":               "no check",
		"toml\na = 1":                     "no check",
		"json\n{,}":                       "invalid character",
		"text\nIt failed. [no-such-code]": "no-such-code",
		"sh\nif true":                     "then",
		"sh\nx=$(cat a | awx-krm render - --stric)":            "unknown flag",
		"sh\ngo run ./cmd/awx-krm rendr a":                     "unknown command",
		"sh\ncat >a.yaml <<'END'\nspec: {replica: 2}\nEND":     "did you mean",
		"console\n$ awx-krm build \\\n  a b\noutput":           "1 arg",
		"yaml\nreplicas: 2":                                    "neither",
		"yaml\nspec: {image_version: 24.5.0}":                  "warning",
		"yaml\n# In the AWXBackup\nspec: {replicas: 2}":        "replicas",
		"yaml\n# kustomization.yaml\nresource: [a]":            "unknown field",
		"yaml\n# examples/minimal/awx.yaml\nkind: AWXBackup":   "differs",
		"yaml\n{apiVersion: v1, kind: Secret, stringdata: {}}": "unknown field",
		"yaml\n{apiVersion: apps/v2, kind: Deployment}":        "no kind",
		"yaml\n" + plainAWX + "spec: {ingress_type: teleport}": "teleport",
	} {
		page := newManualPage("```" + block + "\n```\n")

		assert.ErrorContains(t, page.check(manual.Blocks(page.text)[0]), want, block)
	}
}

func (p *manualPage) check(block manual.Block) error {
	switch block.Language {
	case "yaml":
		return p.checkYAML(block)
	case "sh":
		return p.checkShell(block.Text)
	case "console":
		for _, command := range block.Commands() {
			if err := p.checkShell(command.Line); err != nil {
				return err
			}
		}
		return checkCodes(block.Text)
	case "text":
		return checkCodes(block.Text)
	case "json":
		return json.Unmarshal([]byte(block.Text), new(any))
	case "dockerfile", "ini", "mermaid", "python", "sql":
		return nil
	default:
		return fmt.Errorf("there is no check for the language %q", block.Language)
	}
}

var codeAtLineEnd = regexp.MustCompile(`(?m) \[([a-z]+(?:-[a-z0-9]+)*)\]$`)

func checkCodes(output string) error {
	for _, match := range codeAtLineEnd.FindAllStringSubmatch(output, -1) {
		if _, ofStatus := diag.FindStatus(match[1]); !ofStatus && !slices.Contains(diag.Names(), match[1]) {
			return fmt.Errorf("there is no code %s", match[1])
		}
	}
	return nil
}
