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
	const source = "from os import path\nfrom . import job, store\nfrom .config import S3, Instance\ndef f():\n    from . import later\n"

	assert.Equal(t, []string{"job", "store", "config"}, imports(source))
}

// The pods of the first release mount these files, and would not get any other.
func TestWhatOldPodsRunNeedsNoNewFile(t *testing.T) {
	assert.Equal(t, []string{launcher, "checks.py", "evidence.py", "gate.py"}, Python("gate"))
	assert.Equal(t, []string{launcher, "scaleway.py"}, Python("scaleway"))
}
