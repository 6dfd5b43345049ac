package yamlnode

import (
	"errors"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/awx-krm/awx-krm/internal/limits"
)

// Budget counts what aliases add to an input. Whatever follows aliases, in this
// package too, is safe only on nodes that a Budget has admitted.
type Budget struct {
	spent limits.Budget
}

// Admit returns an error if n nests too deeply, or if its aliases loop or add too much.
func (b *Budget) Admit(n *yaml.Node) error {
	return b.spent.Admit(n)
}

// ParseEmbedded parses the YAML that a string field holds. It returns nil if there is none.
func (b *Budget) ParseEmbedded(text string) (*yaml.Node, error) {
	if len(text) >= limits.WorthScanning {
		if err := new(limits.Scanner).Scan([]byte(text)); err != nil {
			return nil, err
		}
	}
	documents, err := Parse([]byte(text))
	switch {
	case err != nil || len(documents) == 0:
		return nil, err
	case len(documents) > 1:
		return nil, errors.New("it holds several documents; join them into one")
	}
	if err := b.Admit(documents[0]); err != nil {
		return nil, err
	}
	return Resolve(documents[0]), nil
}
