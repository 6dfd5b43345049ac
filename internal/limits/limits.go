// Package limits holds YAML to the limits on nesting and aliases that docs/input.md states.
// A Budget decides, on parsed nodes. A Scanner finds the same faults in large text, much sooner.
package limits

import "fmt"

const (
	// MaxDepth stays below the 200 brackets that Python can nest, since values become Python literals.
	MaxDepth       = 128
	maxAliasValues = 1_000_000
	maxAliasBytes  = 32 << 20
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

func tooManyAliases(line int) error {
	return &Error{line, fmt.Sprintf("aliases expand beyond the limit of %d values or %d MiB; use fewer, or render the input in parts", maxAliasValues, maxAliasBytes>>20)}
}

func aliasLoop(line int, name string) error {
	return &Error{line, fmt.Sprintf("the alias *%s is inside its own anchor, so it expands without limit; remove it", name)}
}
