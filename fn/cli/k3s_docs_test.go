package cli

import (
	"os"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/awx-krm/awx-krm/internal/manual"
)

func TestTheRestoreOfAWXOnK3sBuildsAmongItsFolders(t *testing.T) {
	page, err := os.ReadFile("../../docs/guides/move-from-awx-on-k3s.md")
	require.NoError(t, err)
	blocks := slices.DeleteFunc(manual.Blocks(string(page)), func(block manual.Block) bool { return block.Language != "yaml" })
	require.Len(t, blocks, 2)
	const kustomization = "namespace: awx\nresources: [a.yaml]\n"
	database, claim := object("v1", "PersistentVolume", "awx-postgres-15-volume", ""), object("v1", "PersistentVolumeClaim", "awx-backup-claim", "")
	enterFolder(t, folder{
		"base/kustomization.yaml": kustomization, "base/a.yaml": awxAt("awx", "") + database,
		"backup/kustomization.yaml": kustomization, "backup/a.yaml": claim,
		"restore/kustomization.yaml": kustomization, "restore/a.yaml": database + claim,
		"restore/awxrestore.yaml": blocks[0].Text, "kustomization.yaml": blocks[1].Text,
	}, nil)

	output := callAsHost("", "build", ".").ok(t)

	assert.Regexp(t, `name: recover-1-restore-\w+\n  namespace: awx\n`, output)
	assert.Contains(t, output, "claimName: awx-backup-claim")
	assert.Contains(t, output, "kind: PersistentVolumeClaim\nmetadata:\n  name: awx-backup-claim\n")
}
