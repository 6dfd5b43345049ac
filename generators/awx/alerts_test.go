//go:build tools

package awx_test

import (
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/require"
	"sigs.k8s.io/yaml"

	"github.com/awx-krm/awx-krm/generators/internal/rendertest"
)

// alertCase is an entry of testdata/alerts.yaml.
type alertCase struct {
	Name   string
	Series map[string]string
	// Firing has, for a moment, the labels of every alert that fires then.
	Firing map[string][]string
}

func TestAlerts(t *testing.T) {
	t.Parallel()
	var rule struct{ Spec any }
	require.NoError(t, yaml.Unmarshal([]byte(rendertest.Render(t, rendertest.AWX("monitoring: true")).Text("PrometheusRule", "demo")), &rule))
	dir := t.TempDir()
	write := func(name string, content any) string {
		text, err := yaml.Marshal(content)
		require.NoError(t, err)
		require.NoError(t, os.WriteFile(filepath.Join(dir, name), text, 0o600))
		return name
	}
	promtool := func(t *testing.T, args ...string) {
		command := exec.Command("promtool", args...)
		command.Dir = dir
		out, err := command.CombinedOutput()
		require.NoError(t, err, "%s", out)
	}
	rules := write("rules.yaml", rule.Spec)
	promtool(t, "check", "rules", "--lint-fatal", rules)

	var file struct {
		Healthy map[string]string
		Cases   []alertCase
		Texts   map[string]any
	}
	text, err := os.ReadFile("testdata/alerts.yaml")
	require.NoError(t, err)
	require.NoError(t, yaml.UnmarshalStrict(text, &file))
	require.NotEmpty(t, file.Cases)

	tests := []any{file.Texts}
	for _, c := range file.Cases {
		tests = append(tests, c.forPromtool(file.Healthy))
	}
	promtool(t, "test", "rules", write("tests.yaml", map[string]any{"rule_files": []string{rules}, "evaluation_interval": "5m", "tests": tests}))
}

// forPromtool lays the case's series over the healthy ones. It asks for all alerts at once, so that a wrong one shows too.
func (c alertCase) forPromtool(healthy map[string]string) map[string]any {
	values := maps.Clone(healthy)
	maps.Copy(values, c.Series)
	var input, checks []map[string]any
	for series, samples := range values {
		input = append(input, map[string]any{"series": series, "values": samples})
	}
	for moment, alerts := range c.Firing {
		expected := []map[string]any{}
		for _, labels := range alerts {
			expected = append(expected, map[string]any{"labels": labels, "value": 1})
		}
		// The comment names the case in promtool's report.
		query := fmt.Sprintf("sum without (alertstate, severity) (ALERTS{alertstate=\"firing\"}) # %s", c.Name)
		checks = append(checks, map[string]any{"expr": query, "eval_time": moment, "exp_samples": expected})
	}
	return map[string]any{"interval": "5m", "input_series": input, "promql_expr_test": checks}
}
