//go:build tools

package cli

import (
	"cmp"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/awx-krm/awx-krm/fn/stream"
)

// helmBlock returns the commands under a heading of docs/guides/leave-the-helm-chart.md.
func helmBlock(t *testing.T, heading string) string {
	page, err := os.ReadFile("../../docs/guides/leave-the-helm-chart.md")
	require.NoError(t, err)
	match := regexp.MustCompile("(?s)\n## " + heading + "\n.*?```sh\n(.*?)```").FindSubmatch(page)
	require.NotNil(t, match, heading)
	return string(match[1])
}

// runWithChart runs commands among the files, with the chart that AWX_OPERATOR_CHART names or else the small one.
func runWithChart(t *testing.T, files folder, commands string) (stdout, stderr string) {
	t.Helper()
	here, err := os.Getwd()
	require.NoError(t, err)
	var problems strings.Builder
	shell := exec.CommandContext(t.Context(), "bash", "-euo", "pipefail", "-c", commands)
	shell.Dir, shell.Stderr = files.create(t), &problems
	shell.Env = append(os.Environ(), "PATH="+filepath.Join(here, "../../bin")+":"+os.Getenv("PATH"), "password=hunter2",
		"chart="+cmp.Or(os.Getenv("AWX_OPERATOR_CHART"), filepath.Join(here, "testdata/helm/chart")))
	output, err := shell.Output()
	require.NoError(t, err, problems.String())
	return string(output), problems.String()
}

func TestTheChartsValuesRenderInOneNamespaceWithoutTheOperator(t *testing.T) {
	output, notes := runWithChart(t, readFolder(t, "testdata/helm"), helmBlock(t, "Render the values"))

	assert.Regexp(t, `^note: .*\[operator-left-out\]\n.*note: AWXBackup .*\[database-version-not-shown\]\n$`, notes)
	items, err := new(stream.Reader).Read(strings.NewReader(output), "the output")
	require.NoError(t, err)
	var names []string
	for _, item := range items {
		object := yaml.NewRNode(item.Node)
		names = append(names, object.GetKind()+"/"+object.GetName())
		assert.NotContains(t, object.GetName(), "operator")
		if object.GetKind() != "PersistentVolume" {
			assert.Equal(t, "awx", object.GetNamespace(), object.GetName())
		}
	}
	assert.Subset(t, names, []string{
		"Deployment/awx-web", "Secret/awx-postgres-configuration", "Secret/old-key",
		"PersistentVolume/awx-projects-volume", "PersistentVolumeClaim/awx-projects-claim", "CronJob/awx-nightly-backup",
	})
	assert.NotContains(t, names, "StatefulSet/awx-postgres-15")
	assert.Contains(t, output, "secretName: old-key")
}

func TestEveryRouteFromTheChartGivesTheSameObjects(t *testing.T) {
	files := readFolder(t, "testdata/helm")
	want, _ := runWithChart(t, files, helmBlock(t, "Render the values"))
	values := strings.Replace(files["values.yaml"], "  enabled: true\n", "", 1) // the page sets that as a parameter
	application := func(helm string) folder {
		return folder{"application.yaml": object("argoproj.io/v1alpha1", "Application", "argocd/awx", "spec:\n  source:\n    helm:\n      "+helm)}
	}

	for name, route := range map[string]struct {
		heading string
		files   folder
	}{
		"a kustomization":    {"Leave the chart", folder{"values.yaml": files["values.yaml"]}},
		"a HelmRelease":      {"From a HelmRelease", folder{"release.yaml": files["release.yaml"]}},
		"values in a string": {"From an Application", application("values: " + strconv.Quote(values))},
		"valuesObject":       {"From an Application", application("values: 'AWX: {name: ignored}'\n      valuesObject:" + strings.ReplaceAll("\n"+values, "\n", "\n        "))},
	} {
		t.Run(name, func(t *testing.T) {
			got, notes := runWithChart(t, route.files, helmBlock(t, route.heading))

			assert.NotContains(t, notes, "warning")
			assert.ElementsMatch(t, decodedObjects(t, want), decodedObjects(t, got))
		})
	}
}

func TestTheCommandInAMessageRendersTheChart(t *testing.T) {
	files := readFolder(t, "testdata/helm")
	want, _ := runWithChart(t, files, helmBlock(t, "Render the values"))

	message := callAsHost(files["release.yaml"], "render", "-").stderr
	command := regexp.MustCompile("`(helm template .*?)`").FindStringSubmatch(message)
	require.NotNil(t, command, message)
	got, _ := runWithChart(t, files, strings.Replace(command[1], "CHART", `"$chart"`, 1))

	assert.Equal(t, want, got)
}

func TestHelmWithoutANamespaceIsRefused(t *testing.T) {
	output, _ := runWithChart(t, readFolder(t, "testdata/helm"), `KUBECONFIG=/dev/null helm template awx "$chart" --values values.yaml`)

	reports(`error: AWX default/awx: .*--namespace awx too`).check(t, output, "render", "--namespace", "awx", "--without-operator", "-")
}
