package limits

import (
	"errors"
	"fmt"

	jsonpatch "gopkg.in/evanphx/json-patch.v4"
	"sigs.k8s.io/kustomize/kyaml/yaml"
)

// Each copy operation of a JSON patch can double an object, so a few lines could fill the memory.
const (
	maxCopiedBytes = 1 << 20
	// MaxObjectBytes is the most that the API server takes in a request.
	MaxObjectBytes        = 3 << 20
	maxValuesForOneObject = 50_000
)

// ErrTooLarge is for an object that a patch has taken beyond those limits.
var ErrTooLarge = fmt.Errorf("the patch makes it larger than the API server takes (%d MiB), or passes the limit of %d MiB of copies or %d new values; check its copy operations",
	MaxObjectBytes>>20, maxCopiedBytes>>20, maxValuesForOneObject)

// The library has this one setting for the process, so it holds within kustomize too.
func init() {
	jsonpatch.AccumulatedCopySizeLimit = maxCopiedBytes
}

// Growth counts what JSON patches add to objects. The zero value is ready for use.
type Growth struct {
	// total has the same limits as aliases, since one patch may change every object.
	total          Budget
	valuesByObject map[any]int
}

// Patch runs a JSON patch on an object that is within the limits, and returns an error unless the result is too.
// identity is the same for every version of one object.
func (g *Growth) Patch(identity any, object *yaml.Node, patch func() (*yaml.Node, error)) (*yaml.Node, error) {
	before, _ := sizeOf(object)
	patched, err := patch()
	if _, copiedTooMuch := errors.AsType[*jsonpatch.AccumulatedCopySizeError](err); copiedTooMuch {
		return nil, ErrTooLarge
	} else if err != nil {
		return nil, err
	}
	after, err := sizeOf(patched)
	if err != nil {
		return nil, err
	}
	added := g.valuesByObject[identity] + after.values - before.values
	if added > maxValuesForOneObject || after.bytes > max(before.bytes, MaxObjectBytes) {
		return nil, ErrTooLarge
	}
	if !g.total.Spend(after.values-before.values, after.bytes-before.bytes) {
		return nil, fmt.Errorf("JSON patches add more than the limit of %d values or %d MiB; narrow their targets, or build the input in parts", maxAddedValues, maxAddedBytes>>20)
	}
	if g.valuesByObject == nil {
		g.valuesByObject = map[any]int{}
	}
	g.valuesByObject[identity] = added
	return patched, nil
}

func sizeOf(n *yaml.Node) (size, error) {
	return check{new(Budget), map[*yaml.Node]*size{}}.measure(n, 0)
}
