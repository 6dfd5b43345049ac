// Package protocol answers a ResourceList in the way that its sender needs.
package protocol

import (
	"errors"
	"io"
	"slices"

	"github.com/kptdev/krm-functions-sdk/go/fn"
	"sigs.k8s.io/kustomize/kyaml/kio"
	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/awx-krm/awx-krm/fn/internal/stream"
	"github.com/awx-krm/awx-krm/generators"
)

const source = "standard input"

// resourceList is what a host sent.
type resourceList struct {
	items []*yaml.Node
	// config is nil if there is none. results are those of earlier functions.
	config  *yaml.Node
	results []*yaml.Node
}

// Serve reads a ResourceList and writes the answer. If a diagnostic is an error, that
// holds the items as they came: kpt hides the results of a list that it cannot save.
func Serve(r io.Reader, w io.Writer) ([]generators.Diagnostic, error) {
	list, err := read(r)
	if err != nil {
		return nil, err
	}
	render := renderStream
	if list.isPackage() {
		render = renderPackage
	}
	result, items := render(list)
	if result.Failed() {
		items = nil
		for _, item := range list.items {
			items = append(items, unchanged(item))
		}
	}
	head, err := list.head(result.Diagnostics)
	if err != nil {
		return nil, err
	}
	return result.Diagnostics, stream.WriteList(w, head, items)
}

func read(r io.Reader) (resourceList, error) {
	documents, err := stream.Parse(r, source)
	if err != nil {
		return resourceList{}, err
	}
	if len(documents) != 1 || generators.Text(documents[0], "kind") != kio.ResourceListKind {
		return resourceList{}, errors.New(source + " is not a ResourceList; for plain manifests use `awx-krm render -`")
	}
	items, config := generators.Lookup(documents[0], "items"), generators.Lookup(documents[0], "functionConfig")
	list := resourceList{items: stream.Members(items), results: stream.Members(generators.Lookup(documents[0], "results"))}
	isList := items == nil || items.Kind == yaml.SequenceNode || items.ShortTag() == yaml.NodeTagNull
	if !isList || slices.ContainsFunc(list.items, func(item *yaml.Node) bool { return generators.Text(item, "kind") == "" }) {
		return resourceList{}, errors.New(source + ": items must be a list of Kubernetes objects")
	}
	if config != nil && generators.Text(config, "kind") != "" {
		// As a member, it keeps no alias to an item that we may drop.
		list.config = stream.Members(&yaml.Node{Kind: yaml.SequenceNode, Content: []*yaml.Node{config}})[0]
	}
	return list, nil
}

// renderStream replaces each resource of ours with its objects.
func renderStream(list resourceList) (generators.Result, []stream.Document) {
	items := make([]generators.Item, len(list.items))
	for i, item := range list.items {
		items[i].Node = item
	}
	result := generators.Render(WithConfig(items, list.config), generators.Options{Normalized: list.isFromKustomize()})
	var documents []stream.Document
	for i, entry := range result.Entries {
		if !entry.Ours && i < len(items) {
			documents = append(documents, unchanged(entry.Node))
		}
		for _, object := range entry.Objects {
			documents = append(documents, object.Node)
		}
	}
	return result, documents
}

func unchanged(n *yaml.Node) stream.Document {
	return func() *yaml.Node { return n }
}

// head builds the answer, but for its items.
func (l resourceList) head(diagnostics []generators.Diagnostic) (*yaml.Node, error) {
	head := struct {
		APIVersion     string     `yaml:"apiVersion"`
		Kind           string     `yaml:"kind"`
		FunctionConfig *yaml.Node `yaml:"functionConfig,omitempty"`
		Results        []any      `yaml:"results,omitempty"`
	}{APIVersion: kio.ResourceListAPIVersion, Kind: kio.ResourceListKind, FunctionConfig: l.config}
	for _, earlier := range l.results {
		head.Results = append(head.Results, earlier)
	}
	for _, d := range diagnostics {
		head.Results = append(head.Results, asResult(d))
	}
	n := &yaml.Node{}
	return n, n.Encode(head)
}

func asResult(d generators.Diagnostic) fn.Result {
	result := fn.Result{Severity: fn.Error, Message: d.Message}
	if d.Warning {
		result.Severity = fn.Warning
	}
	if d.Kind != "" {
		result.ResourceRef = &fn.ResourceRef{APIVersion: d.APIVersion, Kind: d.Kind, Namespace: d.Namespace, Name: d.Name}
	}
	if d.Field != "" {
		result.Field = &fn.Field{Path: d.Field}
	}
	if d.File != "" {
		result.File = &fn.File{Path: d.File}
	}
	return result
}
