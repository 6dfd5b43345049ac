package stream

import (
	"bufio"
	"bytes"
	"errors"
	"io"
	"sync"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/awx-krm/awx-krm/generators"
	"github.com/awx-krm/awx-krm/internal/object"
	"github.com/awx-krm/awx-krm/internal/parallel"
)

// Write prints a render. It writes nothing unless it can write all.
func Write(w io.Writer, entries []generators.Entry) error {
	documents := Output(entries)
	if len(documents) == 0 {
		return errors.New("the input gives no objects, and a GitOps tool would take empty output as an order to delete everything; check the paths")
	}
	texts, err := PrintEach(documents, Document.Print)
	if err != nil {
		return err
	}
	return WriteJoined(w, texts, "---\n")
}

// Document is one object of the output.
type Document struct {
	object.Ref
	// Node builds it when it is printed, since the nodes of a large render would not fit in memory at once.
	Node func() *yaml.Node
	// text is what the user wrote, or nil if that cannot be copied.
	text []byte
}

// Output lists what a render gives: each resource of ours is replaced by its objects, and the rest passes through.
func Output(entries []generators.Entry) (documents []Document) {
	for _, entry := range entries {
		if !entry.Rendered && !entry.Consumed {
			documents = append(documents, Document{entry.Ref, Unchanged(entry.Node).Node, entry.Text})
		}
		for _, generated := range entry.Objects {
			documents = append(documents, Document{Ref: generated.Ref, Node: generated.Node})
		}
	}
	return documents
}

// Unchanged is the Document of an object that passes through.
func Unchanged(n *yaml.Node) Document {
	return Document{Node: func() *yaml.Node { return n }}
}

// Print returns the document's text.
func (d Document) Print() ([]byte, error) {
	if d.text != nil {
		return d.text, nil
	}
	return Print(d.Node())
}

// PrintEach prints the documents on all cores. It clears the Node of each that is done, which frees the object.
func PrintEach(documents []Document, print func(Document) ([]byte, error)) ([][]byte, error) {
	texts, problems := make([][]byte, len(documents)), make([]error, len(documents))
	parallel.Each(len(documents), func(i int) {
		texts[i], problems[i] = print(documents[i])
		documents[i].Node = nil
	})
	return texts, errors.Join(problems...)
}

// WriteJoined writes texts with a separator between them, without a copy of them all.
func WriteJoined(w io.Writer, texts [][]byte, separator string) error {
	out := bufio.NewWriter(w)
	for i, text := range texts {
		if i > 0 {
			_, _ = out.WriteString(separator)
		}
		_, _ = out.Write(text) // Flush returns the first error
	}
	return out.Flush()
}

var buffers = sync.Pool{New: func() any { return new(bytes.Buffer) }}

// Print returns the text of one document.
func Print(document any) ([]byte, error) {
	text := buffers.Get().(*bytes.Buffer)
	defer buffers.Put(text)
	text.Reset()
	encoder := yaml.NewEncoder(text)
	err := errors.Join(encoder.Encode(document), encoder.Close())
	return bytes.Clone(text.Bytes()), err
}
