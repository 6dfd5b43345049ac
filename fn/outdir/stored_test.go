package outdir

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// storedList is the list for first, byte for byte as 0.1.0 and 0.2.0 write it.
const storedList = `# Written by awx-krm, which replaces this file and those that it lists.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources:
  - cm_a.yaml
  - cm_changed.yaml
  - cm_same.yaml
  - job_old.yaml
`

func TestAStoredFolderIsUpdatedWhole(t *testing.T) {
	for _, next := range []tree{first, second, third} {
		assertPutRight(t, first.with(usersFiles, tree{listFile: storedList}).create(t), next)
	}
}

// 0.1.0 staged its files in a folder with a random number, removed the dropped files, and then moved the others out.
func TestARenderFinishesWhatAKilledRunOfRelease010Began(t *testing.T) {
	const staging = ".awx-krm-1234567890/"
	changed := []string{"cm_b.yaml", "cm_changed.yaml", "job_new.yaml", listFile}
	for moved := range changed {
		left, staged := first.with(usersFiles, tree{listFile: storedList}), tree{staging: ""}
		delete(left, "cm_a.yaml")
		delete(left, "job_old.yaml")
		for i, name := range changed {
			if i < moved {
				left[name] = second.rendered()[name]
			} else {
				staged[staging+name] = second.rendered()[name]
			}
		}
		dir := left.with(staged).create(t)

		require.NoError(t, second.render(dir, noFault))

		assert.Equal(t, second.rendered().with(staged), readTree(t, dir), "killed after %d files", moved)
		require.NoError(t, third.render(dir, noFault))
		assert.Equal(t, third.rendered().with(staged), readTree(t, dir), "killed after %d files", moved)
	}
}
