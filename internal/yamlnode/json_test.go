package yamlnode

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/awx-krm/awx-krm/internal/limits"
)

func nested(levels int) string { return strings.Repeat("[", levels) + strings.Repeat("]", levels) }

func TestJSONBeyondTheDepthLimitIsRefusedAtItsLine(t *testing.T) {
	for name, text := range map[string]string{
		"one value":                  "[1,\n" + nested(limits.MaxDepth) + "]",
		"after an escaped backslash": `["\\",` + "\n" + nested(limits.MaxDepth) + "]",
		"never closed":               "{}\n" + strings.Repeat("[", 20_000),
		"a stream":                   "{}\n" + nested(limits.MaxDepth+1),
	} {
		t.Run(name, func(t *testing.T) {
			_, err := Parse([]byte(text))
			assert.Equal(t, limits.TooDeep(2), err)
		})
	}
}

func TestOnlyNestingCountsTowardsTheDepthLimit(t *testing.T) {
	for name, text := range map[string]string{
		"at the limit, twice":       "[" + nested(limits.MaxDepth-1) + "," + nested(limits.MaxDepth-1) + "]",
		"brackets in a string":      `["\"` + nested(200) + `"]`,
		"brackets in YAML's quotes": "['" + nested(200) + "']",
	} {
		t.Run(name, func(t *testing.T) {
			documents, err := Parse([]byte(text))
			require.NoError(t, err)
			assert.Len(t, documents, 1)
		})
	}
}
