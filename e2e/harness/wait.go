package harness

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"strings"
	"time"

	"github.com/stretchr/testify/require"
)

// defaultTimeout bounds each wait. It allows for the real AWX's first migration on a small node.
const defaultTimeout = 20 * time.Minute

// Healthy waits until the manifests' StatefulSets and Deployments have rolled out and
// their Jobs are complete.
func (ns *Namespace) Healthy(manifests string) {
	ns.t.Helper()
	objects := Objects(ns.t, manifests)
	// Jobs come first: their failure is final, so it ends the wait early.
	for _, o := range objects {
		if o.Kind == "Job" {
			ns.JobComplete(o.Name)
		}
	}
	for _, o := range objects {
		if o.Kind == "StatefulSet" || o.Kind == "Deployment" {
			ns.RolledOut(o.Kind + "/" + o.Name)
		}
	}
}

// RolledOut waits until the pods of deployment/NAME or statefulset/NAME are current and available.
func (ns *Namespace) RolledOut(object string) {
	ns.t.Helper()
	ns.Kubectl("rollout", "status", object, ns.timeoutFlag())
}

// JobComplete waits for the Job to end, and requires that it succeeded.
func (ns *Namespace) JobComplete(name string) {
	ns.t.Helper()
	require.Equal(ns.t, "Complete", ns.jobOutcome(name), "Job %s", name)
}

// JobFailed waits for the Job to end, and requires that it failed.
func (ns *Namespace) JobFailed(name string) {
	ns.t.Helper()
	require.Equal(ns.t, "Failed", ns.jobOutcome(name), "Job %s", name)
}

// JobRefused waits for the Job to fail at its first try, and returns the message of its pod, which Argo CD shows.
func (ns *Namespace) JobRefused(name string) string {
	ns.t.Helper()
	ns.JobFailed(name)
	require.Equal(ns.t, "PodFailurePolicy", ns.Field("job/"+name, `{.status.conditions[?(@.type=="Failed")].reason}`))
	return ns.Kubectl("get", "pods", "-l", Job(name), "-o", "jsonpath={..terminated.message}")
}

func (ns *Namespace) jobOutcome(name string) string {
	ns.t.Helper()
	// A Job has no condition until its outcome is certain.
	first := ns.Wait("job/"+name, "jsonpath={.status.conditions[0].type}", "-o", "jsonpath={.status.conditions[0].type}")
	outcome := "Complete"
	if strings.HasPrefix(first, "Fail") {
		outcome = "Failed"
	}
	ns.Wait("job/"+name, "condition="+outcome)
	return outcome
}

// Wait runs kubectl wait, which watches and so costs less than Eventually.
func (ns *Namespace) Wait(object, condition string, flags ...string) string {
	ns.t.Helper()
	return ns.Kubectl(append([]string{"wait", object, "--for=" + condition, ns.timeoutFlag()}, flags...)...)
}

// AwaitCRDs waits until kubectl can list the kinds that the manifests define.
// kubectl wait will not do: it fails on a CRD that has no conditions yet.
func (ns *Namespace) AwaitCRDs(manifests string) {
	ns.t.Helper()
	for _, crd := range Objects(ns.t, manifests) {
		ns.Eventually(func() error {
			_, err := ns.TryKubectl("", "get", crd.Name)
			return err
		})
	}
}

// Eventually calls check every two seconds until it returns nil.
func (ns *Namespace) Eventually(check func() error) {
	ns.t.Helper()
	deadline := time.Now().Add(ns.timeout())
	for err := check(); err != nil; err = check() {
		require.True(ns.t, time.Now().Before(deadline), "gave up waiting: %v", err)
		time.Sleep(2 * time.Second)
	}
}

// WaitForLog waits until Logs holds the text, and returns them.
func (ns *Namespace) WaitForLog(selector, container, text string) string {
	ns.t.Helper()
	var logs string
	ns.Eventually(func() (err error) {
		if logs, err = ns.TryLogs(selector, container); strings.Contains(logs, text) {
			return nil
		}
		return errors.Join(fmt.Errorf("no %q in the logs of %s:\n%s", text, selector, logs), err)
	})
	return logs
}

func (ns *Namespace) timeout() time.Duration {
	ns.t.Helper()
	timeout, err := time.ParseDuration(cmp.Or(os.Getenv("E2E_TIMEOUT"), defaultTimeout.String()))
	require.NoError(ns.t, err, "E2E_TIMEOUT")
	return timeout
}

func (ns *Namespace) timeoutFlag() string { return "--timeout=" + ns.timeout().String() }
