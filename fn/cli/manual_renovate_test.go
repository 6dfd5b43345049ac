package cli

import (
	"encoding/json"
	"maps"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/awx-krm/awx-krm/internal/manual"
)

// renovateConfig is read as Renovate reads it. Its regular expressions are RE2's, as Go's are.
type renovateConfig struct {
	CustomManagers []struct{ ManagerFilePatterns, MatchStrings []string }
	PackageRules   []struct {
		MatchPackageNames []string
		GroupName         string
	}
}

func guidesRenovateConfig(t *testing.T) (config renovateConfig) {
	blocks := manual.Blocks(readFolder(t, checkout+"/docs/guides")["update-with-renovate.md"])
	i := slices.IndexFunc(blocks, func(b manual.Block) bool { return b.Language == "json" })
	require.NoError(t, json.Unmarshal([]byte(blocks[i].Text), &config))
	return config
}

func matchesBetweenSlashes(patterns []string, text string) bool {
	return slices.ContainsFunc(patterns, func(p string) bool { return regexp.MustCompile(p[1 : len(p)-1]).MatchString(text) })
}

// dependencies maps each name:version that the files have to its group.
func (c renovateConfig) dependencies(files folder) map[string]string {
	found := map[string]string{}
	for _, manager := range c.CustomManagers {
		for path, text := range files {
			if !matchesBetweenSlashes(manager.ManagerFilePatterns, path) {
				continue
			}
			for _, pattern := range manager.MatchStrings {
				expression := regexp.MustCompile(pattern)
				for _, match := range expression.FindAllStringSubmatch(text, -1) {
					name := match[expression.SubexpIndex("depName")]
					found[name+":"+match[expression.SubexpIndex("currentValue")]] = c.group(name)
				}
			}
		}
	}
	return found
}

func (c renovateConfig) group(name string) string {
	for _, rule := range c.PackageRules {
		if matchesBetweenSlashes(rule.MatchPackageNames, name) {
			return rule.GroupName
		}
	}
	return ""
}

func TestTheManualsRenovateFindsEveryImageOfTheProductionExample(t *testing.T) {
	images := strings.Fields(callAsHost("", "images", examplesDir+"/production/overlays/production").ok(t))

	found := guidesRenovateConfig(t).dependencies(readFolder(t, examplesDir+"/production"))

	require.NotEmpty(t, images)
	assert.Subset(t, slices.Collect(maps.Keys(found)), images)
	for image := range found {
		assert.Regexp(t, `:\d+\.\d+|:\d{8}$`, image, "the tag moves")
	}
}

func TestTheManualsRenovateGroupsWhatMovesTogether(t *testing.T) {
	examples := readFolder(t, examplesDir)
	pin := strings.NewReplacer("${{ vars.AWX_KRM_REPOSITORY }}", "example/awx-krm", "${{ vars.AWX_KRM_REF }}", "v0.2.0", "awx-krm:local", "awx-krm:v0.2.0")
	for _, c := range []struct{ example, path, dependency, group string }{
		{"production/base/awx.yaml", "awx/awx.yaml", "quay.io/ansible/awx:24.6.1", "AWX"},
		{"production/base/awx.yaml", "awx/awx.yaml", "quay.io/ansible/awx-ee:24.6.1", "AWX"},
		{"production/base/database.yaml", "awx/database.yaml", "ghcr.io/cloudnative-pg/postgresql:16.10-standard-bookworm", ""},
		{"ascender/ascender.yaml", "awx/ascender.yaml", "ghcr.io/ctrliq/ascender:25.5.1", "AWX"},
		{"argocd/repo-server-patch.yaml", "argocd/patch.yaml", "registry.example.com/awx-krm:v0.2.0", "awx-krm"},
		{"flux/workflows/branch.yaml", ".github/workflows/branch.yaml", "example/awx-krm:v0.2.0", "awx-krm"},
		{"flux/workflows/oci.yaml", ".github/workflows/oci.yaml", "example/awx-krm:v0.2.0", "awx-krm"},
		{"pull-request/workflows/diff.yaml", ".github/workflows/diff.yaml", "example/awx-krm:v0.2.0", "awx-krm"},
	} {
		found := guidesRenovateConfig(t).dependencies(folder{c.path: pin.Replace(examples[c.example])})

		assert.Subset(t, found, map[string]string{c.dependency: c.group}, c.example)
	}
}
