package outdir

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// CheckNew makes sure that Create would destroy nothing.
func CheckNew(dir string) error {
	entries, err := os.ReadDir(dir)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	if slices.ContainsFunc(entries, func(e fs.DirEntry) bool { return !strings.HasPrefix(e.Name(), stagingDir) }) {
		return fmt.Errorf("%s is not empty; name another folder with --output-dir", dir)
	}
	return nil
}

// Create writes a new or empty folder that is the user's from then on. It writes everything aside first, so that a failure leaves no part.
func Create(dir string, files map[string][]byte) error {
	if err := CheckNew(dir); err != nil {
		return err
	}
	// A folder that exists may be a mount, or the current one, which cannot be replaced.
	dir = filepath.Clean(dir)
	parent := filepath.Dir(dir)
	if exists(dir) {
		parent = dir
	} else if err := os.MkdirAll(parent, 0o777); err != nil {
		return err
	}
	staging, err := os.MkdirTemp(parent, stagingDir)
	if err != nil {
		return err
	}
	defer func() { _ = os.RemoveAll(staging) }()
	staged := filepath.Join(staging, "files")
	for name, text := range files {
		path := filepath.Join(staged, name)
		if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
			return err
		}
		if err := os.WriteFile(path, text, 0o666); err != nil {
			return err
		}
	}
	if parent != dir {
		return os.Rename(staged, dir)
	}
	entries, err := os.ReadDir(staged)
	for _, e := range entries {
		err = errors.Join(err, os.Rename(filepath.Join(staged, e.Name()), filepath.Join(dir, e.Name())))
	}
	return err
}
