// Package stream reads and writes streams of YAML documents.
package stream

import (
	"errors"
	"io"
	"os"

	"github.com/awx-krm/awx-krm/generators"
)

const standardInput = "-"

// ReadPaths reads files, the manifests in folders, and standard input for "-".
func ReadPaths(paths []string, stdin io.Reader, options ...Option) ([]generators.Item, error) {
	return NewGuard(options...).readPaths(paths, stdin)
}

// ReadToRender is ReadPaths for items that go only through Render to Write. It needs far less
// memory, because an item with a Text may have no more than an outline for its Node.
func ReadToRender(paths []string, stdin io.Reader, options ...Option) ([]generators.Item, error) {
	g := NewGuard(options...)
	g.outlines = true
	return g.readPaths(paths, stdin)
}

func (g *Guard) readPaths(paths []string, stdin io.Reader) ([]generators.Item, error) {
	manifests, err := g.findManifests(paths)
	problems := []error{err}
	var files []file
	for _, path := range manifests {
		if g.spent {
			break
		}
		f, err := g.loadPath(path, stdin)
		if problems = append(problems, err); err == nil {
			files = append(files, f)
		}
	}
	items, err := g.objects(files...)
	return items, errors.Join(append(problems, err)...)
}

func (g *Guard) loadPath(path string, stdin io.Reader) (file, error) {
	if path == standardInput {
		f, err := g.load(stdin, "standard input")
		f.isPipe = true
		return f, err
	}
	opened, err := os.Open(path)
	if err != nil {
		return file{}, err
	}
	defer func() { _ = opened.Close() }()
	return g.load(opened, path)
}
