package stream

import (
	"bytes"
	"errors"
	"fmt"
	"io"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/awx-krm/awx-krm/internal/parallel"
	"github.com/awx-krm/awx-krm/internal/yamlnode"
)

// Documents parses YAML or JSON, whatever it holds.
func (r *Reader) Documents(in io.Reader, name string) ([]*yaml.Node, error) {
	f, err := r.load(in, name)
	if err != nil {
		return nil, err
	}
	f.text = bytes.ReplaceAll(f.text, []byte("\r\n"), []byte("\n")) // or the parser gives comments to the wrong nodes
	return r.documents(f)
}

func (r *Reader) documents(f file) ([]*yaml.Node, error) {
	sections, err := r.parse(f)
	var documents []*yaml.Node
	for _, s := range sections {
		documents = append(documents, s.documents...)
	}
	return documents, err
}

func (r *Reader) parse(f file) ([]section, error) {
	sections := split(f.text)
	parallel.Each(len(sections), func(i int) {
		s := &sections[i]
		s.documents, s.err = yamlnode.Parse(s.text)
		s.source = s.verbatim()
	})
	var problems []error
	for _, s := range sections {
		if err := r.checkNodes(s, f); err != nil {
			return nil, err
		}
		if s.err != nil {
			problems = append(problems, f.syntaxError(s))
		}
		for _, document := range s.documents {
			f.shiftLines(document, s.skipped)
		}
	}
	if err := f.templateError(sections, problems != nil); err != nil {
		return nil, err
	}
	if problems != nil {
		return nil, errors.Join(problems...)
	}
	if len(sections) > 0 && sections[0].source != nil {
		sections[0].source = append(preamble(f.text), sections[0].source...)
	}
	return sections, nil
}

// shiftLines makes a section's lines count from the start of its file.
func (f file) shiftLines(n *yaml.Node, by int) {
	n.Line = f.line(n.Line + by)
	for _, child := range n.Content {
		f.shiftLines(child, by)
	}
}

func (f file) syntaxError(s section) error {
	line, problem := yamlnode.Explain(s.err, s.text)
	return fmt.Errorf("%s:%d: not valid YAML or JSON: %s", f.name, f.line(s.skipped+line), problem)
}
