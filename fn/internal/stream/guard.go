package stream

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/awx-krm/awx-krm/generators"
	"github.com/awx-krm/awx-krm/internal/limits"
)

// docs/input.md states this limit.
const maxBytes = 128 << 20

// longPipe is the size from which input of unknown length gets room for maxBytes.
const longPipe = 16 << 20

// Guard holds one input, which may be many files, to the limits. The zero value is ready for use.
type Guard struct {
	bytes   int
	budget  generators.Budget
	scanner limits.Scanner
	// excerpts wait for CheckStringFields.
	excerpts     []excerpt
	excerptBytes int
	// spent says that a limit was passed, so that the files after that one are not blamed too.
	spent bool
	// outlines says that the nodes of an object whose text is kept may be cut down.
	outlines bool

	outputDir  string
	reportNote func(string)
}

// file is one part of an input, in UTF-8.
type file struct {
	name   string
	text   []byte
	isPipe bool
}

// Check is for a file that another parser will read. It reports only what is beyond a limit, since the file may not be YAML.
func (g *Guard) Check(text []byte, name string) error {
	if _, err := g.sections(bytes.NewReader(text), name); g.spent {
		return err
	}
	return nil
}

// CheckManifest is Check for a file that should hold objects. One with none gets a note.
func (g *Guard) CheckManifest(text []byte, name string) error {
	if _, err := g.read(bytes.NewReader(text), name); g.spent {
		return err
	}
	return nil
}

// Skim is a quick Check, which parses nothing and so may miss a fault. CheckStringFields follows the last.
func (g *Guard) Skim(r io.Reader, name string) error {
	f, err := g.load(r, name)
	if err == nil {
		err = g.scanFile(f)
	}
	if g.spent {
		return err
	}
	return nil
}

func (g *Guard) load(r io.Reader, name string) (file, error) {
	text, err := readAtMost(r, int64(maxBytes-g.bytes+1))
	if err != nil {
		return file{}, err
	}
	if g.bytes += len(text); g.bytes > maxBytes {
		g.spent = true
		return file{}, fmt.Errorf("%s: the input is larger than the limit of %d MiB; render it in parts", name, maxBytes>>20)
	}
	return file{name: name, text: text}, nil
}

// readAtMost returns UTF-8. It sizes the buffer ahead, since growing one doubles the memory that a refusal waits for.
func readAtMost(r io.Reader, limit int64) ([]byte, error) {
	decoded := io.LimitReader(transform.NewReader(r, unicode.BOMOverride(transform.Nop)), limit)
	if opened, ok := r.(fs.File); ok {
		if info, err := opened.Stat(); err == nil && info.Mode().IsRegular() {
			return readRest(nil, decoded, min(info.Size(), limit))
		}
	}
	start, err := io.ReadAll(io.LimitReader(decoded, longPipe))
	if err != nil || len(start) < longPipe {
		return start, err
	}
	return readRest(start, decoded, limit)
}

func readRest(start []byte, r io.Reader, size int64) ([]byte, error) {
	text := bytes.NewBuffer(append(make([]byte, 0, size+bytes.MinRead), start...))
	_, err := text.ReadFrom(r)
	return text.Bytes(), err
}

// scan refuses large files that are beyond a limit, since parsing them would take seconds.
func (g *Guard) scan(files ...file) error {
	size := 0
	for _, f := range files {
		size += len(f.text)
	}
	if g.spent || size < limits.WorthScanning {
		return nil
	}
	for _, f := range files {
		if err := g.scanFile(f); err != nil {
			return err
		}
	}
	return g.CheckStringFields()
}

// admit returns an error if a parsed section is beyond a limit.
func (g *Guard) admit(s section, name string) error {
	err := s.err
	for _, document := range s.documents {
		if err == nil {
			err = g.budget.Admit(document)
		}
	}
	return g.refusal(err, s.skipped, name)
}

// refusal adds the file and line to an error about a limit. It returns nil for any other.
func (g *Guard) refusal(err error, skippedLines int, name string) error {
	limit, beyond := errors.AsType[*generators.LimitError](err)
	if !beyond {
		return nil
	}
	g.spent = true
	return fmt.Errorf("%s:%d: %w", name, skippedLines+limit.Line, err)
}
