package generators_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/awx-krm/awx-krm/generators/internal/rendertest"
)

func TestNothingIsBuiltOnceAStringFieldIsBeyondALimit(t *testing.T) {
	errorsWith := func(selector string) []string {
		other := rendertest.Resource("awx.ansible.com/v1beta1", "AWX", "other", "node_selector: '"+selector+"'")
		return rendertest.Try(t, rendertest.AWX("{}", rendertest.AWX("{}"), other)).Errors
	}
	require.NotEmpty(t, errorsWith("a: b"), "only a build shows that two instances collide")

	errors := errorsWith(strings.Repeat("[", 129) + strings.Repeat("]", 129))

	require.Len(t, errors, 1)
	assert.Contains(t, errors[0], "deeper than the limit of 128")
}
