package harness

import (
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"

	"github.com/stretchr/testify/require"
)

// DefineMakersKinds creates CRDs from the files of a Go module that e2e/crd-modules.txt pins.
func (ns *Namespace) DefineMakersKinds(module string, files ...string) {
	ns.t.Helper()
	pinned := regexp.MustCompile(regexp.QuoteMeta(module) + `@\S+`).FindString(ReadFile(ns.t, "e2e/crd-modules.txt"))
	require.NotEmpty(ns.t, pinned, module)
	download := exec.Command("go", "mod", "download", "-json", pinned)
	download.Dir = ns.t.TempDir() // outside our module, whose go.sum must not change
	out, err := download.Output()
	require.NoError(ns.t, err, "%s", out)
	var downloaded struct{ Dir string }
	require.NoError(ns.t, json.Unmarshal(out, &downloaded))

	for _, file := range files {
		crd, err := os.ReadFile(filepath.Join(downloaded.Dir, file))
		require.NoError(ns.t, err)
		ns.DefineKinds(string(crd))
	}
}
