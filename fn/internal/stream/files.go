// Package stream reads and writes streams of YAML documents.
package stream

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/awx-krm/awx-krm/generators"
)

// ReadPaths reads files, the manifests in folders, and standard input for "-".
func ReadPaths(paths []string, stdin io.Reader) ([]generators.Item, error) {
	return new(Guard).readPaths(paths, stdin)
}

// ReadToRender is ReadPaths for items that go only through Render to Write. It needs far less
// memory, because an item with a Text may have no more than an outline for its Node.
func ReadToRender(paths []string, stdin io.Reader) ([]generators.Item, error) {
	return (&Guard{outlines: true}).readPaths(paths, stdin)
}

func (g *Guard) readPaths(paths []string, stdin io.Reader) ([]generators.Item, error) {
	var files []file
	var problems []error
	add := func(f file, err error) {
		if problems = append(problems, err); err == nil {
			files = append(files, f)
		}
	}
	for _, path := range paths {
		if path == "-" {
			f, err := g.load(stdin, "standard input")
			f.isPipe = true
			add(f, err)
			continue
		}
		manifests, err := manifestsIn(path)
		problems = append(problems, err)
		for _, manifest := range manifests {
			if !g.spent {
				add(g.loadPath(manifest))
			}
		}
	}
	items, err := g.objects(files...)
	return items, errors.Join(append(problems, err)...)
}

func manifestsIn(root string) ([]string, error) {
	info, err := os.Stat(root)
	if err != nil {
		return nil, err
	}
	if !info.IsDir() {
		return []string{root}, nil
	}
	var files []string
	err = fs.WalkDir(os.DirFS(root), ".", func(path string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case entry.IsDir() && path != "." && strings.HasPrefix(entry.Name(), "."):
			return fs.SkipDir
		case strings.EqualFold(strings.TrimSuffix(entry.Name(), filepath.Ext(path)), "kustomization"):
			return fmt.Errorf("%s has a kustomization, which render would ignore; use `awx-krm build`, or name the files", filepath.Join(root, filepath.Dir(path)))
		case !entry.IsDir() && !strings.HasPrefix(entry.Name(), ".") && slices.Contains([]string{".yaml", ".yml", ".json"}, strings.ToLower(filepath.Ext(path))):
			files = append(files, filepath.Join(root, path))
		}
		return nil
	})
	return files, err
}

func (g *Guard) loadPath(path string) (file, error) {
	opened, err := os.Open(path)
	if err != nil {
		return file{}, err
	}
	defer func() { _ = opened.Close() }()
	return g.load(opened, path)
}
