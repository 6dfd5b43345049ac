package yamlnode

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/awx-krm/awx-krm/internal/limits"
)

func TestALargeStringFieldIsRefusedBeforeItIsParsed(t *testing.T) {
	// The parser would stop at the @, and name that instead.
	_, err := new(Budget).ParseEmbedded("a: @" + strings.Repeat("x", limits.WorthScanning) + "\nb: " + nested(200))
	assert.Equal(t, limits.TooDeep(2), err)
}
