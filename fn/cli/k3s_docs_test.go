package cli

import (
	"os"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestTheRestoreOfAWXOnK3sBuildsAmongItsFolders(t *testing.T) {
	page, err := os.ReadFile("../../docs/guides/move-from-awx-on-k3s.md")
	require.NoError(t, err)
	outOfTheList := strings.ReplaceAll(string(page), "\n   ", "\n")
	blocks := regexp.MustCompile("(?s)```yaml\n(.*?)```").FindAllStringSubmatch(outOfTheList, -1)
	require.Len(t, blocks, 2)
	const kustomization = "namespace: awx\nresources: [a.yaml]\n"
	database, claim := object("v1", "PersistentVolume", "awx-postgres-15-volume", ""), object("v1", "PersistentVolumeClaim", "awx-backup-claim", "")
	enterFolder(t, folder{
		"base/kustomization.yaml": kustomization, "base/a.yaml": awxAt("awx", "") + database,
		"backup/kustomization.yaml": kustomization, "backup/a.yaml": claim,
		"restore/kustomization.yaml": kustomization, "restore/a.yaml": database + claim,
		"restore/awxrestore.yaml": blocks[0][1], "kustomization.yaml": blocks[1][1],
	}, nil)

	output := callAsHost("", "build", ".").ok(t)

	assert.Regexp(t, `name: recover-1-restore-\w+\n  namespace: awx\n`, output)
	assert.Contains(t, output, "claimName: awx-backup-claim")
	assert.Contains(t, output, "kind: PersistentVolumeClaim\nmetadata:\n  name: awx-backup-claim\n")
}
