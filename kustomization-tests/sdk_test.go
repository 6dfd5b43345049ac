package kustomizationtests

import (
	"bytes"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	sdk "github.com/kptdev/krm-functions-sdk/go/fn"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// exchange is one call of the function, as kpt's function SDK reads it.
type exchange struct {
	request, response *sdk.ResourceList
	exitCode          int
	stderr            string
}

func readWithSDK(t *testing.T, request []byte) exchange {
	t.Helper()
	var stdout, stderr bytes.Buffer
	command := exec.Command(filepath.Join(tools, "awx-krm"))
	command.Stdin, command.Stdout, command.Stderr = bytes.NewReader(request), &stdout, &stderr
	_ = command.Run() // the exit code tells
	e := exchange{exitCode: command.ProcessState.ExitCode(), stderr: stderr.String()}
	var err error
	e.request, err = sdk.ParseResourceList(request)
	require.NoError(t, err)
	e.response, err = sdk.ParseResourceList(stdout.Bytes())
	require.NoError(t, err, e.stderr)
	return e
}

func isResource(item *sdk.KubeObject) bool {
	group, _, _ := strings.Cut(item.GetAPIVersion(), "/")
	return strings.HasSuffix(group, ".ansible.com") || group == "awx-krm.dev"
}

// holdsContentFiles finds the ConfigMaps of `config_maps`, which the render reads and leaves out.
func holdsContentFiles(item *sdk.KubeObject) bool {
	return item.GetKind() == "ConfigMap" && strings.Contains(item.String(), "controller_")
}

func namesOf(items sdk.KubeObjects) []string {
	names := []string{}
	for _, item := range items {
		names = append(names, item.ShortString())
	}
	return names
}

func TestTheSDKReadsWhatEveryFixtureGives(t *testing.T) {
	for _, dir := range fixtures(t) {
		requests := recordRequests(t, dir)
		t.Run(dir, func(t *testing.T) {
			t.Parallel()
			for _, request := range requests {
				e := readWithSDK(t, request)
				e.checkResults(t)
				e.checkItems(t)
			}
		})
	}
}

// checkResults holds the results against the exit code, and against the lines on standard error.
func (e exchange) checkResults(t *testing.T) {
	t.Helper()
	assert.Equal(t, e.exitCode, e.response.Results.ExitCode())
	words := map[sdk.Severity]string{sdk.Error: "error", sdk.Warning: "warning", sdk.Info: "note"}
	var lines strings.Builder
	for _, result := range e.response.Results {
		if result.File != nil {
			lines.WriteString(result.File.Path + ": ")
		}
		lines.WriteString(words[result.Severity] + ": ")
		if ref := result.ResourceRef; ref != nil {
			lines.WriteString(ref.Kind + " " + strings.TrimPrefix(ref.Namespace+"/"+ref.Name, "/") + ": ")
		}
		if result.Field != nil {
			lines.WriteString(result.Field.Path + ": ")
		}
		lines.WriteString(result.Message + "\n")
	}
	assert.Equal(t, e.stderr, lines.String())
}

func (e exchange) checkItems(t *testing.T) {
	t.Helper()
	assert.Equal(t, e.request.FunctionConfig.String(), e.response.FunctionConfig.String())
	if e.exitCode != 0 {
		assert.Equal(t, e.request.Items.String(), e.response.Items.String(), "the items come back as they were")
		return
	}
	require.NotEmpty(t, e.response.Items)
	assert.NoError(t, sdk.CheckResourceDuplication(e.response))
	assert.Empty(t, namesOf(e.response.Items.Where(isResource)))
	for _, item := range e.response.Items {
		assert.NotContains(t, []string{item.GetAPIVersion(), item.GetKind(), item.GetName()}, "", item.ShortString())
	}
	others := namesOf(e.request.Items.WhereNot(isResource).WhereNot(holdsContentFiles))
	passed := slices.DeleteFunc(namesOf(e.response.Items), func(name string) bool { return !slices.Contains(others, name) })
	assert.Equal(t, others, passed, "the other objects keep their order")
}

func TestTheSDKReadsEverySeverityInAPackage(t *testing.T) {
	e := readWithSDK(t, []byte(`apiVersion: config.kubernetes.io/v1
kind: ResourceList
items:
- apiVersion: awx.ansible.com/v1beta1
  kind: AWX
  metadata:
    name: demo
    namespace: awx
    annotations:
      internal.config.kubernetes.io/path: awx.yaml
      awx-krm.dev/allow-unknown-fields: "true"
      awx-krm.dev/ignore: no-such-code
  spec: {replicas: many, no_such_field: a}
`))

	e.checkResults(t)
	var severities []sdk.Severity
	for _, result := range e.response.Results {
		severities = append(severities, result.Severity)
		assert.Equal(t, "awx.yaml", result.File.Path)
		assert.Equal(t, "awx.ansible.com/v1beta1", result.ResourceRef.APIVersion)
	}
	assert.ElementsMatch(t, []sdk.Severity{sdk.Error, sdk.Warning, sdk.Info}, severities)
}

// docs/development.md gives these two reasons.
func TestWhyTheSDKDoesNotDoTheParsing(t *testing.T) {
	const list = "apiVersion: config.kubernetes.io/v1\nkind: ResourceList\nitems:\n- {apiVersion: v1, kind: Secret, metadata: &shared {name: z}}\n"
	passThrough := func(input string) (string, error) {
		output, err := sdk.Run(sdk.ResourceListProcessorFunc(func(list *sdk.ResourceList) (bool, error) {
			return true, sdk.CheckResourceDuplication(list)
		}), []byte(input))
		return string(output), err
	}

	sorted, err := passThrough(list + "- {apiVersion: v1, kind: ConfigMap, metadata: {name: a}}\n")
	require.NoError(t, err)
	assert.Regexp(t, `(?s)ConfigMap.*Secret`, sorted)

	assert.Panics(t, func() { _, _ = passThrough(list + "- {apiVersion: v1, kind: ConfigMap, metadata: *shared}\n") })
}

func TestTheProgramHoldsNoneOfKpt(t *testing.T) {
	packages, err := exec.Command("go", "list", "-deps", "../fn").Output()

	require.NoError(t, err)
	assert.Contains(t, string(packages), "kustomize/kyaml")
	assert.NotContains(t, string(packages), "kptdev")
}
