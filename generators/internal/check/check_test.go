package check_test

import (
	"encoding/json"
	"os"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"sigs.k8s.io/yaml"

	"github.com/awx-krm/awx-krm/generators/internal/rendertest"
)

func TestFragmentsFareAsAtTheAPIServer(t *testing.T) {
	text, err := os.ReadFile("testdata/fragments.yaml")
	require.NoError(t, err)
	var table map[string]struct{ Accepted, Refused []json.RawMessage }
	require.NoError(t, yaml.UnmarshalStrict(text, &table))
	require.NotEmpty(t, table)

	for field, values := range table {
		for _, value := range values.Accepted {
			assert.Empty(t, rendertest.Try(t, rendertest.AWX(field+": "+string(value))).Errors, "%s", value)
		}
		for _, value := range values.Refused {
			problems := rendertest.Try(t, rendertest.AWX(field+": "+string(value))).Errors
			if assert.Len(t, problems, 1, "%s: %s", field, value) {
				assert.Regexp(t, "^spec."+field, problems[0])
			}
		}
	}
}

func TestLimitsOfWholeObjects(t *testing.T) {
	for want, spec := range map[string]string{
		"spec.annotations: is too long for the API server":     "annotations: {a: " + strings.Repeat("b", 300_000) + "}",
		"spec.extra_settings: makes ConfigMap":                 "extra_settings: [{setting: A, value: [" + strings.Repeat("b", 1<<20) + "]}]",
		"spec.ingress_class_name: is a, but the annotation":    "{ingress_type: ingress, ingress_class_name: a, ingress_annotations: {kubernetes.io/ingress.class: b}}",
		"spec.projects_storage_size: must be more than 0, not": "projects_storage_size: 0",
	} {
		assert.Contains(t, strings.Join(rendertest.Try(t, rendertest.AWX(spec)).Errors, "\n"), want)
	}
}

func TestAWildcardHostIsCheckedAsAWhole(t *testing.T) {
	for host, valid := range map[string]bool{
		"*.example.com": true, "*": false, "a.*.example.com": false, "*.Example.com": false,
		"*." + strings.Repeat("a.", 125) + "a":  true,
		"*." + strings.Repeat("a.", 125) + "aa": false,
	} {
		problems := rendertest.Try(t, rendertest.AWX("{ingress_type: ingress, hostname: '"+host+"'}")).Errors
		assert.Equal(t, valid, len(problems) == 0, "%s: %v", host, problems)
	}
}

func TestALongNameWorksOrIsRefusedWithTheLimit(t *testing.T) {
	named := func(length int) []string {
		return rendertest.Try(t, rendertest.Resource("awx.ansible.com/v1beta1", "AWX", strings.Repeat("a", length), "")).Errors
	}
	assert.Empty(t, named(39))
	assert.Equal(t, []string{"metadata.name: has 40 characters; the limit is 39, because of the volume <name>-application-credentials"}, named(40))
}
