package outdir

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestCreateWritesAllOrNothing(t *testing.T) {
	for name, below := range map[string]string{"an empty folder": ".", "a new folder": "new"} {
		t.Run(name, func(t *testing.T) {
			parent := t.TempDir()
			dir := filepath.Join(parent, below)
			require.Error(t, Create(dir, map[string][]byte{"a": nil, "a/b": nil}))
			left, err := os.ReadDir(parent)
			require.NoError(t, err)
			assert.Empty(t, left)

			require.NoError(t, Create(dir, map[string][]byte{"a/b": []byte("first")}))
			require.ErrorContains(t, Create(dir, map[string][]byte{"a/b": []byte("second")}), "is not empty")
			text, err := os.ReadFile(filepath.Join(dir, "a", "b"))
			require.NoError(t, err)
			assert.Equal(t, "first", string(text))
			left, err = os.ReadDir(parent)
			require.NoError(t, err)
			assert.Len(t, left, 1)
		})
	}
}
