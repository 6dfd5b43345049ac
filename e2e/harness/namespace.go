// Package harness drives kubectl and the built awx-krm binary for the end-to-end tests.
// A method fails the test on any error, unless its name starts with Try.
package harness

import (
	"bytes"
	"crypto/rand"
	"fmt"
	"os"
	"os/exec"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
)

// Namespace is one test's share of the cluster that KUBECONFIG names.
type Namespace struct {
	Name string
	t    testing.TB
	// alwaysRendered are documents that Render adds to its input.
	alwaysRendered []string
	// applyFlags are for every Apply.
	applyFlags []string
}

var notInName = regexp.MustCompile(`[^a-z0-9]+`)

// New creates a namespace with the given key=value labels. When the test ends, it is
// described if the test failed, and deleted unless E2E_KEEP is set.
func New(t testing.TB, labels ...string) *Namespace {
	t.Helper()
	stem := notInName.ReplaceAllString(strings.ToLower(strings.TrimPrefix(t.Name(), "Test")), "-")
	ns := &Namespace{Name: fmt.Sprintf("e2e-%.30s-%.6s", stem, strings.ToLower(rand.Text())), t: t}
	ns.Kubectl("create", "namespace", ns.Name)
	t.Cleanup(func() {
		if t.Failed() {
			ns.dump()
		}
		if os.Getenv("E2E_KEEP") == "" {
			ns.Kubectl("delete", "namespace", ns.Name, "--wait=false", "--ignore-not-found")
		}
	})
	if len(labels) > 0 {
		ns.Kubectl(append([]string{"label", "namespace", ns.Name}, labels...)...)
	}
	return ns
}

// Kubectl runs kubectl in the namespace and returns its standard output, trimmed.
func (ns *Namespace) Kubectl(args ...string) string {
	ns.t.Helper()
	return ns.must(ns.TryKubectl("", args...))
}

// TryKubectl is Kubectl with standard input. Its error holds the standard error.
func (ns *Namespace) TryKubectl(stdin string, args ...string) (string, error) {
	return TryKubectl(stdin, append([]string{"--namespace", ns.Name}, args...)...)
}

// TryKubectl runs kubectl without naming a namespace.
func TryKubectl(stdin string, args ...string) (string, error) {
	out, err := run(stdin, "kubectl", args...)
	return strings.TrimSpace(out), err
}

// Apply applies the manifests client-side, and returns kubectl's line for each object.
// The server's schema is most of what an apply costs, so kubectl takes the merge keys from its
// own types, and looks for unknown fields only with --validate.
func (ns *Namespace) Apply(manifests string, flags ...string) string {
	ns.t.Helper()
	return ns.must(ns.TryKubectl(manifests, slices.Concat([]string{"apply", "--openapi-patch=false", "--validate=false", "-f", "-"}, ns.applyFlags, flags)...))
}

// AsAdmin makes every Apply that of a user with Kubernetes' role admin in this namespace, and no other right.
func (ns *Namespace) AsAdmin() *Namespace {
	ns.t.Helper()
	ns.Kubectl("create", "rolebinding", "owner", "--clusterrole=admin", "--user=owner")
	ns.applyFlags = []string{"--as=owner"}
	return ns
}

// TryEvict asks for what a node drain asks for.
func (ns *Namespace) TryEvict(pod string) error {
	eviction := fmt.Sprintf(`{"apiVersion": "policy/v1", "kind": "Eviction", "metadata": {"name": %q}}`, pod)
	_, err := TryKubectl(eviction, "create", "-f", "-", "--raw", "/api/v1/namespaces/"+ns.Name+"/pods/"+pod+"/eviction")
	return err
}

// ApplyServerSide applies the manifests as Flux does, taking over conflicting fields.
func (ns *Namespace) ApplyServerSide(manifests string, flags ...string) string {
	ns.t.Helper()
	return ns.Apply(manifests, append([]string{"--server-side", "--force-conflicts"}, flags...)...)
}

// DefineKinds creates the CRDs in the manifests for as long as the test runs.
func (ns *Namespace) DefineKinds(manifests string) {
	ns.t.Helper()
	ns.must(ns.TryKubectl(manifests, "create", "-f", "-"))
	ns.t.Cleanup(func() { ns.must(ns.TryKubectl(manifests, "delete", "-f", "-")) })
	ns.AwaitCRDs(manifests)
}

// Field evaluates a JSONPath template, such as {.metadata.uid}, on kind/name or on a kind's list.
func (ns *Namespace) Field(object, template string) string {
	ns.t.Helper()
	return ns.Kubectl("get", object, "-o", "jsonpath="+template)
}

// Secret returns one decoded value of a Secret, untrimmed.
func (ns *Namespace) Secret(name, key string) string {
	ns.t.Helper()
	template := fmt.Sprintf("go-template={{index .data %q | base64decode}}", key)
	return ns.must(run("", "kubectl", "--namespace", ns.Name, "get", "secret", name, "-o", template))
}

func (ns *Namespace) must(out string, err error) string {
	ns.t.Helper()
	require.NoError(ns.t, err)
	return out
}

func (ns *Namespace) dump() {
	report := func(args ...string) string {
		out, err := ns.TryKubectl("", args...)
		if err != nil {
			out += "\n" + err.Error()
		}
		return out
	}
	ns.t.Log("\n" + report("get", "pods,jobs,deployments,statefulsets,persistentvolumeclaims"))
	ns.t.Log("\n" + report("events", "--types=Warning"))
	pods, _ := ns.TryKubectl("", "get", "pods", "-o", "name") // The first report shows any error.
	for pod := range strings.FieldsSeq(pods) {
		ns.t.Log("\n" + report("logs", pod, "--all-containers", "--prefix", "--ignore-errors", "--tail=30"))
	}
}

func run(stdin, program string, args ...string) (string, error) {
	var stderr bytes.Buffer
	cmd := exec.Command(program, args...)
	cmd.Stdin, cmd.Stderr = strings.NewReader(stdin), &stderr
	out, err := cmd.Output()
	if err != nil {
		err = fmt.Errorf("%s %s: %w\n%s", program, strings.Join(args, " "), err, &stderr)
	}
	return string(out), err
}
