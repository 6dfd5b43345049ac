// Package input holds the objects that a render was given, finds them by the
// names that users wrote, and collects what is wrong with each.
package input

import (
	"errors"
	"strings"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/awx-krm/awx-krm/internal/limits"
	"github.com/awx-krm/awx-krm/internal/object"
	"github.com/awx-krm/awx-krm/internal/yamlnode"
)

// Item is a YAML document and the file that it came from, if known.
type Item struct {
	Node *yaml.Node
	File string
	// Text is the document as it was written, if that can be printed in place of Node.
	Text []byte
	// Locate is set where Node has no lines of File, as after kustomize. It finds where a field was written.
	Locate func(field string) (file string, line int)
	// OriginOf is set with Locate. It finds where the text under a key of a ConfigMap was written.
	OriginOf func(key, text string) Origin
}

// Options are what the caller knows about the input.
type Options struct {
	// Namespace is that of objects that name none.
	Namespace string
	// Normalized says that kustomize has rewritten the input, so that 24.10 now reads 24.1.
	Normalized bool
	// Overlaid says that overlays may still change the result, so the caller runs Check when they have.
	Overlaid bool
	// UnderArgoCD says that Argo CD applies the result, and so that nothing decrypts it.
	UnderArgoCD bool
}

// Object is one object of the input.
type Object struct {
	object.Object
	File string
	// Needs are what Expect recorded.
	Needs []Need
	// Consumed says that it is a ConfigMap whose files a resource has read.
	Consumed bool

	locate   func(field string) (file string, line int)
	originOf func(key, text string) Origin
	parts    []*Object
	isPart   bool
	set      *Set
	reports
}

// NewObject returns an object that is not part of any input: it has no fields and
// finds no other objects, but it collects diagnostics.
func NewObject(name, namespace string) *Object {
	return &Object{Object: object.Object{Ref: object.Ref{Name: name, Namespace: namespace}, Node: &yaml.Node{}}, set: &Set{}}
}

// Normalized says whether numbers may have lost the form in which they were written.
func (o *Object) Normalized() bool {
	return o.set.options.Normalized && !o.isPart
}

// Written returns the scalar under keys as the user wrote it, also where a parent map is YAML inside a string.
// A number has the form that kustomize gives it, so that the output is the same with and without kustomize.
func (o *Object) Written(keys ...string) string {
	n := o.Node
	for _, key := range keys {
		if n != nil && n.Kind == yaml.ScalarNode && !o.Failed(keys[0]) {
			n, _ = yamlnode.ParseEmbedded(n.Value, new(limits.Budget)) // the decoder found no fault
		}
		n = yamlnode.Lookup(n, key)
	}
	if yamlnode.IsNull(n) {
		return ""
	}
	return strings.TrimSpace(yamlnode.CanonicalScalar(n))
}

// ParseEmbedded parses the YAML in a string field, within the limits that the whole input shares.
// It reports a field that is beyond them, and leaves other errors to the caller.
func (o *Object) ParseEmbedded(field, text string) (*yaml.Node, error) {
	n, err := yamlnode.ParseEmbedded(text, &o.set.embedded)
	if _, beyond := errors.AsType[*limits.Error](err); beyond {
		o.Errorf(field, "%s", err)
	}
	return n, err
}

// ParseEmbeddedStream parses the documents in a string field, within the limits that the whole input shares.
func (o *Object) ParseEmbeddedStream(text string) ([]*yaml.Node, error) {
	documents, err := yamlnode.Parse([]byte(text))
	if err != nil {
		return nil, err
	}
	for _, document := range documents {
		if err := o.set.embedded.Check(document); err != nil {
			return nil, err
		}
	}
	return documents, nil
}

// PatchesMention says whether the resource's patches name a field of the generated objects.
func (o *Object) PatchesMention(field string) bool {
	for path, text := range yamlnode.Scalars(o.Lookup("spec", "patches"), "") {
		if strings.Contains(path, field) || strings.Contains(text, field) {
			return true
		}
	}
	return false
}
