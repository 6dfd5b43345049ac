//go:build e2e && doubles

package argocd

import (
	"crypto/rand"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	controller "github.com/argoproj/argo-cd/v3/cmd/argocd-application-controller/commands"
	pluginserver "github.com/argoproj/argo-cd/v3/cmd/argocd-cmp-server/commands"
	reposerver "github.com/argoproj/argo-cd/v3/cmd/argocd-repo-server/commands"
	"github.com/spf13/cobra"
	"github.com/stretchr/testify/require"
)

var servers = map[string]func() *cobra.Command{
	"argocd-application-controller": controller.NewCommand,
	"argocd-cmp-server":             pluginserver.NewCommand,
	"argocd-repo-server":            reposerver.NewCommand,
}

// Like Argo CD's own binary, this one is the server that it is started as. That saves linking another.
func TestMain(m *testing.M) {
	newCommand, isServer := servers[os.Args[0]]
	if !isServer {
		os.Exit(m.Run())
	}
	cobra.CheckErr(newCommand().Execute())
}

// startArgoCD runs Argo CD beside the cluster until the test ends, and returns its namespace.
func startArgoCD(t *testing.T) string {
	installKSOPS(t)
	plugin := installPlugin(t, "--enable-exec")
	namespace := configureArgoCD(t)
	dir, redis, repoServer := socketDir(t), freePort(t), freePort(t)
	t.Setenv("ARGOCD_FAKE_IN_CLUSTER", "true") // KUBECONFIG stands for kubernetes.default.svc
	t.Setenv("ARGOCD_GPG_ENABLED", "false")
	t.Setenv("ARGOCD_PLUGINSOCKFILEPATH", dir)
	t.Setenv("ARGOCD_ASK_PASS_SOCK", filepath.Join(dir, "ask-pass"))
	t.Setenv("REDIS_SERVER", "127.0.0.1:"+redis)

	start(t, "redis-server", "--bind", "127.0.0.1", "--port", redis, "--save", "", "--loglevel", "warning")
	awaitListener(t, "tcp", "127.0.0.1:"+redis)
	start(t, "argocd-cmp-server", "--loglevel=warn", "--config-dir-path", plugin)
	start(t, "argocd-repo-server", "--loglevel=warn", "--address=127.0.0.1", "--port", repoServer, "--metrics-address=127.0.0.1", "--metrics-port=0")
	awaitListener(t, "unix", filepath.Join(dir, "awx-krm.sock"))
	awaitListener(t, "tcp", "127.0.0.1:"+repoServer)
	// Without the last flag, each object's health is only in Redis, where the UI and the CLI get it.
	start(t, "argocd-application-controller", "--loglevel=warn", "--namespace", namespace,
		"--repo-server=127.0.0.1:"+repoServer, "--metrics-port=0", "--persist-resource-health")
	return namespace
}

func configureArgoCD(t *testing.T) (namespace string) {
	crds := argoManifest(t, "crds/application-crd.yaml") + "---\n" + argoManifest(t, "crds/appproject-crd.yaml")
	run(t, crds, "kubectl", "create", "-f", "-")
	t.Cleanup(func() { run(t, crds, "kubectl", "delete", "-f", "-") })
	run(t, crds, "kubectl", "wait", "--for=jsonpath={.status.acceptedNames.kind}", "-f", "-")
	run(t, crds, "kubectl", "wait", "--for=condition=Established", "-f", "-")

	namespace = newNamespaceName()
	run(t, "", "kubectl", "create", "namespace", namespace)
	t.Cleanup(func() { run(t, "", "kubectl", "delete", "namespace", namespace, "--wait=false") })
	// Argo CD's API server, which is not run, would make the key and the project.
	run(t, argoManifest(t, "base/config/argocd-cm.yaml")+`
---
apiVersion: v1
kind: Secret
metadata: {name: argocd-secret}
stringData: {server.secretkey: unused}
---
apiVersion: argoproj.io/v1alpha1
kind: AppProject
metadata: {name: default}
spec:
  sourceRepos: ["*"]
  destinations: [{server: "*", namespace: "*"}]
  clusterResourceWhitelist: [{group: "*", kind: "*"}]
`, "kubectl", "create", "--namespace", namespace, "-f", "-")
	return namespace
}

func newNamespaceName() string { return "e2e-argocd-" + strings.ToLower(rand.Text()[:6]) }

// start runs a program until the test ends, and shows the end of its log if the test fails.
func start(t *testing.T, name string, args ...string) {
	t.Helper()
	program := name
	if servers[name] != nil {
		program = "/proc/self/exe"
	}
	dir := socketDir(t)
	log, err := os.Create(filepath.Join(dir, "log"))
	require.NoError(t, err)
	command := exec.Command(program, args...)
	command.Args[0], command.Stdout, command.Stderr = name, log, log
	command.Env = append(os.Environ(), "TMPDIR="+dir)
	// A test that times out runs no clean-up.
	command.SysProcAttr = &syscall.SysProcAttr{Pdeathsig: syscall.SIGKILL}
	require.NoError(t, command.Start())
	t.Cleanup(func() {
		require.NoError(t, command.Process.Kill())
		_ = command.Wait() // it reports the kill
		require.NoError(t, log.Close())
		if t.Failed() {
			t.Logf("%s:\n%s", name, run(t, "", "tail", "-n", "15", log.Name()))
		}
	})
}

func freePort(t *testing.T) string {
	t.Helper()
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	require.NoError(t, err)
	require.NoError(t, listener.Close())
	_, port, err := net.SplitHostPort(listener.Addr().String())
	require.NoError(t, err)
	return port
}

func awaitListener(t *testing.T, network, address string) {
	t.Helper()
	require.Eventually(t, func() bool {
		connection, err := net.Dial(network, address)
		return err == nil && connection.Close() == nil
	}, time.Minute, 100*time.Millisecond, "nothing listens on %s", address)
}
