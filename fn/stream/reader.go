// Package stream reads and writes streams of YAML documents.
package stream

import (
	"errors"
	"fmt"
	"io"
	"os"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/awx-krm/awx-krm/generators"
	"github.com/awx-krm/awx-krm/internal/diag"
	"github.com/awx-krm/awx-krm/internal/limits"
)

// docs/reference/input.md states this limit.
const maxBytes = 128 << 20

const (
	standardInput     = "-"
	standardInputName = "standard input"
)

// Reader reads one input, which may be many files, and holds it to the limits. The zero value is ready for use.
type Reader struct {
	// OutputDir is the folder that the command writes, so that no link makes it input.
	OutputDir string
	// Notes gets a line for each path that gives no objects. Such a note fails no run,
	// since a placeholder and a file that was emptied by mistake look the same.
	Notes func(line string)

	bytes   int
	aliases limits.Budget
	// overLimit says that a file has passed a limit, so that the files after it are not blamed too.
	overLimit bool
}

// file is one part of an input, in UTF-8.
type file struct {
	name string
	text []byte
	// inFolder says that no argument names the file, so it may be another tool's.
	inFolder bool
	// within is the string that holds the text, if that is YAML in a field of the named file.
	within *yaml.Node
}

// line turns a line of the text into one of the file. Only a literal block keeps its line breaks.
func (f file) line(ofText int) int {
	switch {
	case f.within == nil:
		return ofText
	case f.within.Style&yaml.LiteralStyle != 0:
		return f.within.Line + ofText
	default:
		return f.within.Line
	}
}

// Read parses YAML or JSON documents into objects, and opens Lists.
func (r *Reader) Read(in io.Reader, name string) ([]generators.Item, error) {
	f, err := r.load(in, name)
	if err != nil {
		return nil, err
	}
	return r.objects(f)
}

// ReadPaths reads files, the manifests in folders, and standard input for "-".
// It loads all of them before it parses one, so that their size is checked first.
func (r *Reader) ReadPaths(paths []string, stdin io.Reader) ([]generators.Item, error) {
	found := r.search(paths)
	problems := found.problems
	var files []file
	for _, path := range found.manifests {
		if r.overLimit {
			break
		}
		f, err := r.loadPath(path, stdin)
		f.inFolder = !found.named[found.realPath(path)]
		if problems = append(problems, err); err == nil {
			files = append(files, f)
		}
	}
	var items []generators.Item
	for _, f := range files {
		if r.overLimit {
			break
		}
		objects, err := r.objects(f)
		items, problems = append(items, objects...), append(problems, err)
	}
	return items, errors.Join(problems...)
}

func (r *Reader) loadPath(path string, stdin io.Reader) (file, error) {
	if path == standardInput {
		return r.load(stdin, standardInputName)
	}
	opened, err := os.Open(path)
	if err != nil {
		return file{}, err
	}
	defer func() { _ = opened.Close() }()
	return r.load(opened, path)
}

func (r *Reader) load(in io.Reader, name string) (file, error) {
	decoded := transform.NewReader(in, unicode.BOMOverride(transform.Nop))
	text, err := io.ReadAll(io.LimitReader(decoded, int64(maxBytes-r.bytes+1)))
	if err != nil {
		return file{}, err
	}
	if r.bytes += len(text); r.bytes > maxBytes {
		r.overLimit = true
		return file{}, fmt.Errorf("%s: the input is larger than the limit of %d MiB; render it in parts", name, maxBytes>>20)
	}
	return file{name: name, text: text}, nil
}

// checkNodes returns an error, with the file and the line, if a parsed section is beyond a limit.
func (r *Reader) checkNodes(s section, f file) error {
	err := s.err
	for _, document := range s.documents {
		if err == nil {
			err = r.aliases.Check(document)
		}
	}
	limit, beyond := errors.AsType[*limits.Error](err)
	if !beyond {
		return nil
	}
	r.overLimit = true
	return fmt.Errorf("%s:%d: %w", f.name, f.line(s.skipped+limit.Line), err)
}

func (r *Reader) note(code diag.NoteCode, path, message string) {
	if r.Notes != nil {
		r.Notes(diag.Diagnostic{Severity: diag.Note, Code: code.Name, File: path, Message: message}.String())
	}
}
