package scripts

import (
	"io/fs"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestFluxFindsNothingToReplace(t *testing.T) {
	require.NoError(t, fs.WalkDir(files, ".", func(_ string, file fs.DirEntry, err error) error {
		if !file.IsDir() {
			assert.NotRegexp(t, `\$[{$]`, Text(file.Name()), file.Name())
		}
		return err
	}))
}

func TestImportsAreReadInBothFormsAndOnlyAtTheTop(t *testing.T) {
	const source = "from os import path\nfrom . import job, store\nfrom .config import S3, Instance\nfrom . import (\n    hold,\n    state,\n)\ndef f():\n    from . import later\n"

	assert.Equal(t, []string{"job", "store", "config", "hold", "state"}, imports(source))
}

// Running pods of 0.2.0 see the new scripts, but only these files.
func TestWhatOldPodsRunNeedsNoNewFile(t *testing.T) {
	assert.Equal(t, []string{launcher, "checks.py", "evidence.py", "gate.py"}, Python("gate"))
	assert.Equal(t, []string{launcher, "drain.py", "evidence.py", "running_jobs.py", "task_ready.py"}, Python("task_ready", "drain"))
	assert.Equal(t, []string{launcher, "scaleway.py"}, Python("scaleway"))
}
