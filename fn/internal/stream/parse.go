package stream

import (
	"bytes"
	"errors"
	"io"
	"slices"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/awx-krm/awx-krm/generators"
	"github.com/awx-krm/awx-krm/internal/parallel"
)

// Parse returns the documents of YAML or JSON text, unless they are beyond the limits.
func Parse(r io.Reader, name string) ([]*yaml.Node, error) {
	sections, err := new(Guard).sections(r, name)
	var documents []*yaml.Node
	for _, s := range sections {
		documents = append(documents, s.documents...)
	}
	return documents, err
}

func (g *Guard) sections(r io.Reader, name string) ([]section, error) {
	f, err := g.load(r, name)
	if err != nil {
		return nil, err
	}
	if err := g.scan(f); err != nil {
		return nil, err
	}
	return g.parse(f)
}

func (g *Guard) parse(f file) ([]section, error) {
	sections := slices.Collect(split(f.text))
	parallel.Each(len(sections), func(i int) { sections[i].parse(g.outlines) })
	var problems []error
	for _, s := range sections {
		if err := g.admit(s, f.name); err != nil {
			return nil, err
		}
		if s.err != nil {
			problems = append(problems, syntaxError(s.err, f.name, s))
		}
		for _, document := range s.documents {
			renumber(document, func(line int) int { return line + s.skipped })
		}
	}
	if problems != nil {
		return nil, errors.Join(problems...)
	}
	if len(sections) > 0 && sections[0].source != nil {
		sections[0].source = append(preamble(f.text), sections[0].source...)
	}
	return sections, nil
}

func (s *section) parse(outline bool) {
	s.documents, s.err = generators.ParseYAML(s.text)
	s.source = s.verbatim()
	// The limits are checked later, on what is left, so only a document that is within them is cut down.
	if outline && s.source != nil && !s.mayHaveAlias() && new(generators.Budget).Admit(s.documents[0]) == nil {
		s.documents[0] = generators.Outline(s.documents[0])
	}
}

func (s *section) mayHaveAlias() bool {
	return bytes.Contains(s.text, []byte("&")) && bytes.Contains(s.text, []byte("*"))
}

func renumber(n *yaml.Node, line func(int) int) {
	n.Line = line(n.Line)
	for _, child := range n.Content {
		renumber(child, line)
	}
}
