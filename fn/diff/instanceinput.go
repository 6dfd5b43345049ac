package diff

import (
	"cmp"
	"maps"
	"slices"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/awx-krm/awx-krm/generators"
	"github.com/awx-krm/awx-krm/internal/instance"
	"github.com/awx-krm/awx-krm/internal/object"
	"github.com/awx-krm/awx-krm/internal/secrets"
	"github.com/awx-krm/awx-krm/internal/yamlnode"
)

// instanceInput is the part of an input that decides an instance's objects: its resources, and the objects that they refer to.
// A trial renders only that, so its cost does not depend on the rest of the input.
type instanceInput struct {
	nodes   map[object.ID]*yaml.Node
	options generators.Options
}

// reference is a name in a namespace.
type reference struct{ namespace, name string }

func (r reference) compare(other reference) int {
	return cmp.Or(cmp.Compare(r.namespace, other.namespace), cmp.Compare(r.name, other.name))
}

// splitInput is a side's input, by instance.
type splitInput struct {
	// resources are keyed by instanceKey.
	resources map[reference][]generators.Entry
	options   map[reference]generators.Options
	// others has the objects that pass through, under each name that ties them to an instance.
	others map[reference][]generators.Entry
}

func (all Inputs) hasResources() bool {
	return slices.ContainsFunc(all, func(in input) bool { return slices.ContainsFunc(in.items, generators.IsResource) })
}

func (all Inputs) split() splitInput {
	s := splitInput{map[reference][]generators.Entry{}, map[reference]generators.Options{}, map[reference][]generators.Entry{}}
	// A later render of a kustomization is given what an earlier one has made, and that is no input.
	generated := map[[2]string]bool{}
	for _, in := range all {
		in.options.Overlaid = true // which leaves out the checks of the whole stream, since a trial has only a part
		for _, entry := range generators.Render(in.items, in.options).Entries {
			for _, o := range entry.Objects {
				made := object.RefOf(o.Node())
				generated[[2]string{made.Kind, made.Name}] = true
			}
			if generated[[2]string{entry.Kind, entry.Name}] && !entry.Rendered {
				continue
			}
			if !entry.Rendered {
				for _, name := range tiesOf(object.New(entry.Node)) {
					key := reference{entry.Namespace, name}
					s.others[key] = append(s.others[key], entry)
				}
			} else if len(entry.Objects) > 0 || yamlnode.Lookup(entry.Node, "spec") != nil { // the function's own config has neither
				key := instanceKey(entry)
				s.resources[key], s.options[key] = append(s.resources[key], entry), in.options
			}
		}
	}
	return s
}

// tiesOf lists an object's own names, those of the Secrets that it makes, and that of the workload that it scales.
func tiesOf(o *object.Object) []string {
	names := slices.Concat(o.Names(), secrets.Names(o, o.Name), []string{o.Text("spec", "scaleTargetRef", "name")})
	return slices.DeleteFunc(names, func(name string) bool { return name == "" })
}

// instanceKey goes by the objects, because a namePrefix changes an AWX's name and not deployment_name.
func instanceKey(entry generators.Entry) reference {
	owner := ""
	if len(entry.Objects) > 0 {
		owner = yamlnode.Text(entry.Objects[0].Node(), "metadata", "labels", instance.LabelPartOf)
	}
	return reference{entry.Namespace, cmp.Or(owner, yamlnode.Text(entry.Node, "spec", "deployment_name"), entry.Name)}
}

// inputsOf gives both versions of an instance's input. Each has the objects that either refers to, so that a new reference is one edit.
func inputsOf(key reference, old, new splitInput) (was, is instanceInput) {
	mentioned := map[string]bool{}
	if len(old.others)+len(new.others) > 0 {
		for _, resource := range slices.Concat(old.resources[key], new.resources[key]) {
			addScalars(mentioned, resource.Node)
			for _, generated := range resource.Objects {
				addScalars(mentioned, generated.Node())
			}
		}
	}
	return old.inputOf(key, mentioned), new.inputOf(key, mentioned)
}

func addScalars(set map[string]bool, n *yaml.Node) {
	if n.Kind == yaml.ScalarNode || n.Kind == yaml.AliasNode {
		set[yamlnode.Resolve(n).Value] = true
	}
	for _, child := range n.Content {
		addScalars(set, child)
	}
}

// inputOf has no nodes if the side lacks the instance.
func (s splitInput) inputOf(key reference, mentioned map[string]bool) instanceInput {
	if s.resources[key] == nil {
		return instanceInput{}
	}
	in := instanceInput{map[object.ID]*yaml.Node{}, s.options[key]}
	for _, resource := range s.resources[key] {
		in.nodes[resource.ID()] = resource.Node
	}
	for name := range mentioned {
		for _, other := range slices.Concat(s.others[reference{key.namespace, name}], s.others[reference{"", name}]) {
			in.nodes[other.ID()] = other.Node
		}
	}
	return in
}

// with makes the edited places what they are in another version.
func (in instanceInput) with(other instanceInput, edits ...edit) instanceInput {
	in.nodes = maps.Clone(in.nodes)
	for _, e := range edits {
		if in.nodes[e.id] = replaced(in.nodes[e.id], e.path, yamlnode.Lookup(other.nodes[e.id], e.path...)); in.nodes[e.id] == nil {
			delete(in.nodes, e.id)
		}
	}
	return in
}

// replaced copies the maps on the path, and shares the rest. A nil value removes the entry.
func replaced(n *yaml.Node, path []string, value *yaml.Node) *yaml.Node {
	if len(path) == 0 {
		return value
	}
	copied := &yaml.Node{Kind: yaml.MappingNode}
	others := slices.DeleteFunc(yamlnode.Entries(n), func(entry yamlnode.Entry) bool { return entry.Key == path[0] })
	for _, entry := range append(others, yamlnode.Entry{Key: path[0], Value: replaced(yamlnode.Lookup(n, path[0]), path[1:], value)}) {
		if entry.Value != nil {
			copied.Content = append(copied.Content, yaml.NewStringRNode(entry.Key).YNode(), entry.Value)
		}
	}
	return copied
}

// render is nil if the input has an error.
func (in instanceInput) render() *Side {
	var items []generators.Item
	for _, key := range slices.SortedFunc(maps.Keys(in.nodes), object.ID.Compare) {
		items = append(items, generators.Item{Node: in.nodes[key]})
	}
	result := generators.Render(items, in.options)
	if result.Failed() {
		return nil
	}
	return Rendered(result.Entries, in.options.Namespace, nil)
}
