package main

import (
	"regexp"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/awx-krm/awx-krm/e2e/harness"
)

func TestOutputMayDifferFromThePageInNumbersAndHashesAlone(t *testing.T) {
	const shown = "…\nJob awx-migration-0123456789 ended 5s ago.\nhealthy\n"

	assert.NoError(t, compare(shown, "Job awx-migration-abcdefabcd ended 12m ago.\nhealthy\n"))
	assert.NoError(t, compare(shown, "waiting\nwaiting\nJob awx-migration-0123456789 ended 5s ago.\nhealthy\n"))
	assert.Error(t, compare(shown, "Job awx-migration-0123456789 ended 5s ago.\nunhealthy\n"))
	assert.Error(t, compare(shown, "Job awx-migration-0123456789 ended 5s ago.\nhealthy\nwarning\n"))
}

func TestTheImagesThatThePageReplacesAreInThePatch(t *testing.T) {
	replaced := regexp.MustCompile(`"s\|([^|]+)\|`).FindAllStringSubmatch(harness.ReadFile(t, "docs/tutorial.md"), -1)

	assert.Len(t, replaced, 2)
	for _, image := range replaced {
		assert.Regexp(t, image[1], harness.ReadFile(t, "examples/argocd/repo-server-patch.yaml"))
	}
}
