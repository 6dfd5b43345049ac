package argocd

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/argoproj/argo-cd/v3/pkg/apis/application/v1alpha1"
	"github.com/stretchr/testify/require"
	"sigs.k8s.io/yaml"
)

// repository is a copy of examples/argocd, with the example's Application.
type repository struct {
	t    *testing.T
	root string
	app  v1alpha1.Application
}

func newRepository(t *testing.T) *repository {
	r := &repository{t: t, root: t.TempDir()}
	require.NoError(t, os.CopyFS(r.root, os.DirFS(filepath.Join(checkout, "examples/argocd"))))
	require.NoError(t, yaml.UnmarshalStrict([]byte(readFile(t, r.root, "application.yaml")), &r.app))
	return r
}

func (r *repository) write(name, text string) {
	r.t.Helper()
	path := filepath.Join(r.root, name)
	require.NoError(r.t, os.MkdirAll(filepath.Dir(path), 0o755))
	require.NoError(r.t, os.WriteFile(path, []byte(text), 0o755))
}

// setSpec gives the example's AWX a spec, and puts other documents beside it.
func (r *repository) setSpec(spec string, others ...string) {
	r.t.Helper()
	text := readFile(r.t, checkout, "examples/argocd/awx/awx.yaml") + "spec: " + spec + "\n"
	for _, document := range others {
		text += "---\n" + document + "\n"
	}
	r.write("awx/awx.yaml", text)
}

func readFile(t *testing.T, path ...string) string {
	t.Helper()
	text, err := os.ReadFile(filepath.Join(path...))
	require.NoError(t, err)
	return string(text)
}
