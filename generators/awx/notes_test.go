package awx_test

import (
	"slices"
	"strings"

	"github.com/awx-krm/awx-krm/generators/internal/rendertest"
)

func notesWith(out rendertest.Output, text string) []string {
	return slices.DeleteFunc(slices.Clone(out.Notes), func(note string) bool { return !strings.Contains(note, text) })
}
