// Package limits holds parsed YAML to the limits on nesting, aliases and JSON patches that docs/reference/input.md states.
// Whatever follows aliases, or recurses, is safe only on nodes that have passed.
package limits

import (
	"fmt"

	"sigs.k8s.io/kustomize/kyaml/yaml"
)

const (
	// MaxDepth stays below the 200 brackets that Python can nest, since values become Python literals.
	MaxDepth       = 128
	maxAddedValues = 1_000_000
	maxAddedBytes  = 32 << 20
)

// Error says which limit a document is beyond.
type Error struct {
	Line    int
	Problem string
}

func (e *Error) Error() string {
	return e.Problem
}

// TooDeep is the error for nesting beyond MaxDepth.
func TooDeep(line int) error {
	return &Error{line, fmt.Sprintf("maps and lists nest deeper than the limit of %d levels; flatten them", MaxDepth)}
}

// TooMuch is the error for what has used up a Budget.
func TooMuch(what string) error {
	return fmt.Errorf("%s expand beyond the limit of %d values or %d MiB; use fewer, or render the input in parts", what, maxAddedValues, maxAddedBytes>>20)
}

// Budget counts what aliases, variables or patches add to the documents of one input. The zero value is ready for use.
type Budget struct {
	values, bytes int
}

// Spend says whether the budget had room for so much more.
func (b *Budget) Spend(values, bytes int) bool {
	b.values, b.bytes = b.values+values, b.bytes+bytes
	return b.values <= maxAddedValues && b.bytes <= maxAddedBytes
}

// Check returns an *Error if n nests too deeply, or if its aliases loop or add too much.
// It visits each node once, and expands no alias.
func (b *Budget) Check(n *yaml.Node) error {
	_, err := check{b, map[*yaml.Node]*size{}}.measure(n, 0)
	return err
}

// size is what a node would come to with its aliases expanded.
type size struct{ values, bytes, levels int }

type check struct {
	*Budget
	// anchors has the size of each node with an anchor, or nil while the check is inside that node.
	anchors map[*yaml.Node]*size
}

func (c check) measure(n *yaml.Node, depth int) (size, error) {
	if n.Kind == yaml.AliasNode {
		return c.measureAlias(n, depth)
	}
	if n.Anchor != "" {
		c.anchors[n] = nil
	}
	level := 0
	if n.Kind == yaml.MappingNode || n.Kind == yaml.SequenceNode {
		level = 1
	}
	if depth+level > MaxDepth {
		return size{}, TooDeep(n.Line)
	}
	total := size{values: 1, bytes: len(n.Value), levels: level}
	for _, child := range n.Content {
		inner, err := c.measure(child, depth+level)
		if err != nil {
			return size{}, err
		}
		total = size{total.values + inner.values, total.bytes + inner.bytes, max(total.levels, level+inner.levels)}
	}
	if n.Anchor != "" {
		c.anchors[n] = new(total)
	}
	return total, nil
}

func (c check) measureAlias(alias *yaml.Node, depth int) (size, error) {
	target, seen := c.anchors[alias.Alias]
	if !seen { // its anchor is outside what is being checked
		outside, err := c.measure(alias.Alias, depth)
		if err != nil {
			return size{}, err
		}
		target = &outside
	}
	if target == nil {
		return size{}, &Error{alias.Line, "an alias is inside its own anchor, so it expands without limit; remove it"}
	}
	if depth+target.levels > MaxDepth {
		return size{}, TooDeep(alias.Line)
	}
	if !c.Spend(target.values, target.bytes) {
		return size{}, &Error{alias.Line, TooMuch("aliases").Error()}
	}
	return size{target.values + 1, target.bytes + len(alias.Value), target.levels}, nil
}
