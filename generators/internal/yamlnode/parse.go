package yamlnode

import (
	"bytes"
	"errors"
	"io"
	"strings"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/awx-krm/awx-krm/internal/limits"
)

// Parse parses the documents in text, or its values if it is JSON.
func Parse(text []byte) ([]*yaml.Node, error) {
	if values, err := parseJSON(text); !errors.Is(err, errNotJSON) {
		return values, err
	}
	var documents []*yaml.Node
	for decoder := yaml.NewDecoder(bytes.NewReader(text)); ; {
		document := &yaml.Node{}
		switch err := decoder.Decode(document); {
		case errors.Is(err, io.EOF):
			return documents, nil
		case err != nil && strings.Contains(err.Error(), "exceeded max depth"):
			return nil, limits.TooDeep(1) // the parser's own limit is far above ours
		case err != nil:
			return nil, err
		case !IsNull(document):
			documents = append(documents, document)
		}
	}
}
