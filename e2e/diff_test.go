//go:build e2e

package e2e

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"reflect"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/awx-krm/awx-krm/e2e/harness"
)

// Each starting point is applied. Each change then goes to the API server as a dry run, which validates,
// defaults and admits as a real apply does, and answers with the object that it would have stored.
func TestDiffPredictsWhatTheAPIServerDoes(t *testing.T) {
	t.Parallel()
	for i, start := range changesOfEveryField(t) {
		t.Run(strconv.Itoa(i), func(t *testing.T) {
			t.Parallel()
			ns := namespaceWithoutPods(t)
			before := writeTemp(t, "resource.yaml", start.with(t))
			manifests := withoutCustomKinds(t, renderAWX(t, start.with(t), ns.Name))
			applyAndBind(t, ns, manifests)
			dump := dumpNamespace(t, ns, "--show-managed-fields")
			for _, dump := range []string{dump, dumpNamespace(t, ns)} {
				assert.Empty(t, predict(t, dump, manifests, ns), "what the cluster has added is no change")
			}

			start.changes = slices.DeleteFunc(start.changes, func(c fieldChange) bool { return renderAWX(t, start.with(t, c), ns.Name) == "" })
			happened := tryChanges(t, ns, start, manifests)
			counts := map[string]int{}
			for i, change := range start.changes {
				for _, old := range []string{before, dump} {
					assert.ElementsMatch(t, happened[i], predict(t, old, start.with(t, change), ns, "refused", "restart"), "%s, from %s", change, filepath.Base(old))
				}
				for _, outcome := range happened[i] {
					counts[strings.Fields(outcome)[0]]++
				}
			}
			t.Logf("%d changes: %v", len(start.changes), counts)
		})
	}
}

// The controllers, and not only the stored templates, agree with a prediction from a client-side apply.
func TestDiffPredictsWhatTheControllersRoll(t *testing.T) {
	t.Parallel()
	ns := namespaceWithoutPods(t)
	secret := func(password string) string {
		return harness.Secret(t, "ldap", map[string]string{"ldap-password": password})
	}
	const spec = "{ldap_password_secret: ldap, service_type: NodePort, ingress_type: ingress, network_policies: true, pod_disruption_budget: true, replicas: 2}"
	revisions := func() map[string]string {
		for _, workload := range []string{"deployment/awx-web", "deployment/awx-task", "statefulset/awx-postgres-15"} {
			ns.Wait(workload, "jsonpath={.status.observedGeneration}="+ns.Field(workload, "{.metadata.generation}"))
		}
		return ns.Revisions()
	}
	input := harness.Join(harness.AWX(t, "awx", spec), secret("one"))
	ns.Reconcile(ns.Render(input))
	ns.Kubectl("rollout", "restart", "deployment/awx-web")
	before := revisions()
	assert.Empty(t, predict(t, dumpNamespace(t, ns), input, ns))

	for _, input := range []string{
		harness.Join(harness.AWX(t, "awx", spec), secret("two")),
		harness.Join(harness.AWX(t, "awx", spec, "{postgres_extra_args: [-d1], nginx_worker_processes: 3}"), secret("two")),
		harness.Join(harness.AWX(t, "awx", spec, "{nginx_worker_processes: 3, replicas: 1, admin_user: boss}"), secret("two")),
	} {
		predicted := predict(t, dumpNamespace(t, ns), input, ns, "restart")
		ns.Reconcile(ns.Render(input))
		var rolled []string
		after := revisions()
		for name := range after {
			if after[name] != before[name] {
				rolled = append(rolled, name)
			}
		}
		for i, outcome := range predicted {
			predicted[i] = strings.Fields(outcome)[2]
		}
		require.NotEmpty(t, rolled)
		assert.ElementsMatch(t, rolled, predicted)
		before = after
	}
}

func namespaceWithoutPods(t *testing.T) *harness.Namespace {
	ns := harness.New(t)
	ns.Kubectl("create", "quota", "no-pods", "--hard=pods=0")
	ns.Wait("quota/no-pods", "jsonpath={.status.hard.pods}=0")
	return ns
}

// withoutCustomKinds leaves out Routes and the like, whose CRDs the cluster may lack.
func withoutCustomKinds(t *testing.T, manifests string) string {
	var kept []string
	for _, o := range harness.Objects(t, manifests) {
		if group, _, _ := strings.Cut(o.APIVersion, "/"); !strings.Contains(group, ".") || group == "networking.k8s.io" || group == "rbac.authorization.k8s.io" {
			kept = append(kept, strings.TrimPrefix(o.YAML, "\n"))
		}
	}
	return harness.Join(kept...)
}

// applyAndBind gives each PVC a volume, since only a bound one may grow, and some classes bind only for a pod.
func applyAndBind(t *testing.T, ns *harness.Namespace, manifests string) {
	claims := slices.DeleteFunc(harness.Objects(t, manifests), func(o harness.Object) bool { return o.Kind != "PersistentVolumeClaim" })
	for _, claim := range claims {
		name := ns.Name + "-" + claim.Name
		size, err := yaml.MustParse(claim.YAML).GetString("spec.resources.requests.storage")
		require.NoError(t, err)
		ns.Apply(fmt.Sprintf(`apiVersion: v1
kind: PersistentVolume
metadata: {name: %s}
spec:
  storageClassName: standard
  capacity: {storage: %s}
  accessModes: [ReadWriteOnce, ReadWriteMany]
  hostPath: {path: /never-mounted}
  claimRef: {namespace: %s, name: %s}`, name, size, ns.Name, claim.Name))
		t.Cleanup(func() { ns.Kubectl("delete", "pv", name, "--wait=false") })
	}
	ns.ApplyServerSide(manifests)
	for _, claim := range claims {
		ns.Wait("pvc/"+claim.Name, "jsonpath={.status.phase}=Bound")
	}
}

func dumpNamespace(t *testing.T, ns *harness.Namespace, flags ...string) string {
	const kinds = "all,configmaps,secrets,pvc,serviceaccounts,roles,rolebindings,ingresses,networkpolicies,pdb,endpoints,endpointslices,controllerrevisions,quota"
	return writeTemp(t, "dump.json", ns.Kubectl(append([]string{"get", kinds, "-o", "json"}, flags...)...))
}

func writeTemp(t *testing.T, name, text string) string {
	path := filepath.Join(t.TempDir(), name)
	require.NoError(t, os.WriteFile(path, []byte(text), 0o644))
	return path
}

// predict runs awx-krm diff, and lists the changes with the given effects, or all, as "EFFECT KIND NAME".
func predict(t *testing.T, oldPath, input string, ns *harness.Namespace, effects ...string) []string {
	out, err := harness.TryCommand(t, input, "diff", oldPath, "-", "--namespace", ns.Name, "--format", "json")
	if exit, ok := errors.AsType[*exec.ExitError](err); !ok || exit.ExitCode() != 3 {
		require.NoError(t, err)
	}
	var report struct {
		Changes []struct{ Effect, Kind, Name string }
	}
	require.NoError(t, json.Unmarshal([]byte(out), &report))
	var outcomes []string
	for _, c := range report.Changes {
		if effects == nil || slices.Contains(effects, c.Effect) {
			outcomes = append(outcomes, c.Effect+" "+c.Kind+" "+c.Name)
		}
	}
	return outcomes
}

// storedObject is what tryChanges reads of the API server's answers.
type storedObject struct {
	Kind     string
	Metadata metav1.ObjectMeta
	Spec     struct {
		Replicas int
		Template any
	}
}

func storedObjects(t *testing.T, list string) []storedObject {
	var parsed struct{ Items []storedObject }
	require.NoError(t, json.Unmarshal([]byte(list), &parsed))
	return parsed.Items
}

// tryChanges gives for each change what the API server refuses, and the workloads with pods whose template it changes.
// All go through one kubectl, so a ConfigMap ends the objects of each change.
func tryChanges(t *testing.T, ns *harness.Namespace, start *startingPoint, applied string) [][]string {
	const marker = "apiVersion: v1\nkind: ConfigMap\nmetadata: {name: end}"
	dryRun := func(documents []string, output string) (string, error) {
		return ns.TryKubectl(harness.Join(documents...), "apply", "--server-side", "--force-conflicts", "--dry-run=server", "--validate=false", "-o", output, "-f", "-")
	}
	changed := make([][]harness.Object, len(start.changes))
	var documents []string
	for i, change := range start.changes {
		for _, o := range harness.Objects(t, withoutCustomKinds(t, renderAWX(t, start.with(t, change), ns.Name))) {
			if !strings.Contains(applied+"---", "---"+o.YAML+"---") {
				changed[i], documents = append(changed[i], o), append(documents, o.YAML)
			}
		}
		documents = append(documents, marker)
	}

	// kubectl goes on after a refusal and names what was accepted, but then it prints no objects.
	names, refusals := dryRun(documents, "name")
	t.Cleanup(func() {
		if t.Failed() {
			t.Log(refusals)
		}
	})
	accepted := strings.Split(names, "configmap/end")
	require.Len(t, accepted, len(changed)+1)
	outcomes, workloads := make([][]string, len(changed)), []string{marker}
	for i := range changed {
		for _, o := range changed[i] {
			switch {
			case regexp.MustCompile(`(?im)^` + o.Kind + `(\..*)?/` + o.Name + `$`).MatchString(accepted[i]):
				if o.APIVersion == "apps/v1" {
					workloads = append(workloads, o.YAML)
				}
			// Whether a cluster allows privileged containers is its own choice, which no input shows.
			case start.changes[i].field == "task_privileged" && strings.Contains(refusals.Error(), "privileged: Forbidden: disallowed by cluster policy"):
				outcomes[i] = append(outcomes[i], "restart "+o.Kind+" "+o.Name)
			default:
				outcomes[i] = append(outcomes[i], "refused "+o.Kind+" "+o.Name)
			}
		}
		workloads = append(workloads, marker)
	}

	live := storedObjects(t, ns.Kubectl("get", "deployments,statefulsets", "-o", "json"))
	stored, err := dryRun(workloads, "json")
	require.NoError(t, err)
	i := -1
	for _, o := range storedObjects(t, stored) {
		if o.Kind == "ConfigMap" {
			i++
		} else if slices.ContainsFunc(live, func(was storedObject) bool {
			return was.Metadata.UID == o.Metadata.UID && was.Spec.Replicas > 0 && o.Spec.Replicas > 0 && !reflect.DeepEqual(was.Spec.Template, o.Spec.Template)
		}) {
			outcomes[i] = append(outcomes[i], "restart "+o.Kind+" "+o.Metadata.Name)
		}
	}
	return outcomes
}
