//go:build e2e && doubles

package e2e

import (
	"cmp"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/awx-krm/awx-krm/e2e/harness"
)

// handOver is a namespace of the operator's shape, on its way to us.
type handOver struct {
	*harness.Namespace
	t     *testing.T
	major int
	// kind is awx or ascender.
	kind string
	// dir is what adopt wrote, and report what it printed.
	dir, report string
	// identities and secrets are as the operator left them.
	identities, secrets string
}

// The CRDs belong to the whole cluster, so both namespaces are handed over before either loses them.
// The current one belongs to a Helm release. The other has the kinds and labels of Ascender's operator.
func TestTakingOverFromTheOperator(t *testing.T) {
	t.Parallel()
	current, old := &handOver{Namespace: harness.New(t), t: t, major: 15, kind: "awx"}, &handOver{Namespace: harness.New(t), t: t, major: 13, kind: "ascender"}
	useCRDs(t, current.Namespace, old.Namespace)

	instance := harness.ReadFile(t, "e2e/operator/instance.yaml")
	awaitCurrent := current.install(instance, "--save-config")
	// PostgreSQL 13 with its data in another folder, a claim template changed by hand, and no last-applied annotations.
	awaitOld := old.install(strings.NewReplacer(
		"postgres-15", "postgres-13", "postgresql-15", "postgresql-13",
		"mountPath: /var/lib/pgsql/data, subPath: data", "mountPath: /var/lib/pgsql/data/userdata, subPath: data/pgdata",
		`"26:0", /var/lib/pgsql/data`, `"26:0", /var/lib/pgsql/data/userdata`,
		"metadata: {name: postgres-15}", "metadata: {name: postgres-13, labels: {backup: daily}}",
		"[ReadWriteOnce], resources: {requests: {storage: 8Gi}}", "[ReadWriteMany], storageClassName: standard, resources: {requests: {storage: 20Gi}}",
	).Replace(instance))
	current.storeData(awaitCurrent)
	old.storeData(awaitOld)
	current.moveIntoRelease()
	const podTemplates = "{.items[*].spec.template}"
	operatorsPods := current.Field("deployments,statefulsets", podTemplates)

	current.adoptDump(current.dump())
	old.adoptDump(old.dump())
	_, err := old.TryKubectl(old.build(), "apply", "--server-side", "--force-conflicts", "--dry-run=server", "-f", "-")
	require.ErrorContains(t, err, "may not specify more than 1 volume type", "a merge alone must fail, or this test proves little")

	// Something that the dump does not hold must stop the user from going on to delete.
	old.Kubectl("create", "configmap", "straggler")
	old.Kubectl("patch", "configmap/straggler", "-p", `{"metadata":{"ownerReferences":`+old.Field("service/awx-service", "{.metadata.ownerReferences}")+`}}`)
	endJob := current.startJob()
	awaitCurrent, awaitOld = current.start("The hand-over"), old.start("The hand-over")
	endJob()
	output, err := awaitOld()
	require.Error(t, err, output)
	require.Regexp(t, `\nConfigMap/straggler ascender.ansible.com/v1beta1 *\nThese are still tied`, output)
	output, err = awaitCurrent()
	require.NoError(t, err, output)
	assert.Empty(t, current.Pods("control-plane=controller-manager"), "the operator's pods")

	current.uninstallRelease()
	for _, h := range []*handOver{current, old} {
		h.Kubectl("delete", strings.ReplaceAll("awx,awxmeshingress,awxbackup,awxrestore", "awx", h.kind), "--all", "--cascade=foreground", "--timeout=2m")
	}
	withoutCRDs(t, current.Namespace, func() {
		old.Wait("configmap/straggler", "delete") // so the garbage collector has run
	})

	for h, apply := range map[*handOver][]string{current: {"--openapi-patch=true"}, old: {"--server-side", "--force-conflicts", "--field-manager=gitops"}} {
		h.assertAppliesCleanly(apply...)
		h.assertNothingLost()
		assert.NotContains(t, strings.ToLower(h.Field("deployments,statefulsets", podTemplates)), "leftover")
		assert.Contains(t, h.Logs(harness.Task("awx"), "init-database"), "The database is ready.")
		assert.Equal(t, "restore/last-year", h.Database("awx", h.major).SQL("SELECT name FROM awx_krm.completed_steps"), "which the operator finished")
		assert.Equal(t, "hop", h.Database("awx", h.major).SQL("SELECT hostname FROM main_instance WHERE node_type = 'hop'"))
	}

	old.Kubectl("delete", "deployments,statefulsets", "--all", "--wait=false")
	ourWebPod := current.Pods(harness.Web("awx"))[0]
	output, err = current.start("The way back")()
	require.NoError(t, err, output)
	current.helm("rollback", helmRelease, "1")
	assert.Equal(t, operatorsPods, current.Field("deployments,statefulsets", podTemplates))
	for _, workload := range []string{"statefulset/awx-postgres-15", "deployment/awx-web", "deployment/awx-operator-controller-manager"} {
		current.RolledOut(workload)
	}
	current.Wait("pod/"+ourWebPod, "delete")
	current.awaitDatabase()
	current.assertNothingLost()
	assert.Len(t, current.Pods("control-plane=controller-manager"), 1, "the operator's pods")
	assert.Equal(t, "awx hop", current.Field("awx,awxmeshingress,awxbackup,awxrestore,jobs", "{.items[*].metadata.name}"))
	assert.Empty(t, current.Kubectl("get", "configmap/awx-state", "configmap/awx-scripts", "--ignore-not-found"))

	current.uninstallRelease()
	assert.Equal(t, current.secrets, current.liveSecrets(), "after a rollback and an uninstall")
}

func (h *handOver) install(instance string, createFlags ...string) await {
	resources := harness.ReadFile(h.t, "e2e/operator/resources.yaml")
	if h.kind == "ascender" {
		names := strings.NewReplacer("awx.ansible.com", "ascender.ansible.com", "kind: AWX", "kind: Ascender", "awx-manager", "ascender-manager",
			"component: awx", "component: ascender", "managed-by: awx", "managed-by: ascender", "awx-awx-configmap", "awx-ascender-configmap")
		resources, instance = names.Replace(resources), names.Replace(instance)
	}
	h.Apply(resources)
	install := exec.CommandContext(h.t.Context(), harness.Path(h.t, "e2e/operator/install.sh"), append([]string{h.Name}, createFlags...)...)
	install.Stdin, install.Env = strings.NewReader(instance), append(os.Environ(), "KIND="+h.kind)
	return h.background(install)
}

func (h *handOver) storeData(installed await) {
	output, err := installed()
	require.NoError(h.t, err, output)
	h.StoreCredential("awx", "machine", "stored before")
	h.identities, h.secrets = h.liveIdentities(), h.liveSecrets()
}

// startJob gives the operator's task pod a job. The result ends it, once the hand-over has had time to do it harm.
func (h *handOver) startJob() (end func()) {
	db, task := h.Database("awx", h.major), h.Pods(harness.Task("awx"))[0]
	db.SQL("INSERT INTO main_instance (hostname, uuid, node_type, node_state, enabled, managed) VALUES ('" + task + "', 'theirs', 'control', 'ready', true, true)")
	db.SQL("INSERT INTO main_unifiedjob (name, status, controller_node) VALUES ('j', 'running', '" + task + "')")
	undisturbed := watchPods(h.t, h.Namespace, task, db.Pod)
	return func() {
		db.Await("SELECT enabled FROM main_instance WHERE hostname = '"+task+"'", "f")
		undisturbed()
		db.SQL("UPDATE main_unifiedjob SET status = 'successful'")
	}
}

// instanceField leaves out the operator and Helm's records, which come and go with a release, and our copy of the key.
func (h *handOver) instanceField(kinds, template string) string {
	return h.Kubectl("get", kinds, "--selector=owner!=helm,app.kubernetes.io/component!=secret-key-copy", "--field-selector=metadata.name!=awx-operator-controller-manager", "-o", "jsonpath="+template)
}

func (h *handOver) liveIdentities() string {
	return h.instanceField("deployments,statefulsets,services,persistentvolumeclaims,secrets", `{range .items[*]}{.kind}/{.metadata.name} {.metadata.uid}{"\n"}{end}`)
}

func (h *handOver) liveSecrets() string { return h.instanceField("secrets", "{.items[*].data}") }

func (h *handOver) dump() string {
	kinds, err := harness.TryKubectl("", "api-resources", "--namespaced", "--verbs=list,patch", "-o", "name")
	require.NoError(h.t, err)
	return h.Kubectl("get", strings.Join(strings.Fields(kinds), ","), "-o", "yaml")
}

func (h *handOver) adoptDump(dump string) {
	var err error
	h.dir = filepath.Join(h.t.TempDir(), "it's adopted")
	h.report, err = harness.TryCommand(h.t, dump, "adopt", "--output-dir", h.dir, "-")
	require.NoError(h.t, err)
}

// start runs the commands that a section of the report prints.
func (h *handOver) start(section string) await {
	_, text, _ := strings.Cut(h.report, "== "+section+"\n")
	text, _, _ = strings.Cut(text, "\n== ")
	_, commands, found := strings.Cut(text, "#!/bin/sh\n")
	require.True(h.t, found, h.report)
	return h.withTheCommand(exec.CommandContext(h.t.Context(), "sh", "-c", commands))
}

// withTheCommand starts a script that has awx-krm on its PATH.
func (h *handOver) withTheCommand(shell *exec.Cmd) await {
	shell.Env = append(os.Environ(), "PATH="+h.folderOfTheCommand()+":"+os.Getenv("PATH"))
	return h.background(shell)
}

// folderOfTheCommand holds the binary under test as awx-krm, whatever its own name.
func (h *handOver) folderOfTheCommand() string {
	binary, err := filepath.Abs(cmp.Or(os.Getenv("AWX_KRM"), harness.Path(h.t, "bin/awx-krm")))
	require.NoError(h.t, err)
	dir := h.t.TempDir()
	require.NoError(h.t, os.Symlink(binary, filepath.Join(dir, "awx-krm")))
	return dir
}

// await waits for a script, and returns all that it printed.
type await func() (string, error)

func (h *handOver) background(shell *exec.Cmd) await {
	var output strings.Builder
	shell.Stdout, shell.Stderr = &output, &output
	require.NoError(h.t, shell.Start())
	return func() (string, error) {
		err := shell.Wait()
		return output.String(), err
	}
}

func (h *handOver) build() string {
	manifests, err := harness.TryCommand(h.t, "", "build", h.dir)
	require.NoError(h.t, err)
	return manifests
}

// assertAppliesCleanly takes the part of the GitOps tool: its first apply rolls nothing, and a later one can remove a field.
func (h *handOver) assertAppliesCleanly(flags ...string) {
	const rollouts = "{.items[*].spec}"
	manifests, before := h.build(), h.Field("deployments,statefulsets", rollouts)
	h.Apply(manifests, flags...)
	assert.Equal(h.t, before, h.Field("deployments,statefulsets", rollouts))

	resource := filepath.Join(h.dir, "awx.yaml")
	if h.major == 13 {
		resource = filepath.Join(h.dir, "instance", "awx.yaml")
	}
	text, err := os.ReadFile(resource)
	require.NoError(h.t, err)
	require.NoError(h.t, os.WriteFile(resource, []byte(strings.Replace(string(text), "GREETING", "FAREWELL", 1)), 0o600))
	web := harness.Find(h.t, h.build(), "Deployment", "awx-web").YAML
	variables := h.Apply(web, append(flags, "--dry-run=server", "-o", "jsonpath={.spec.template.spec.containers[*].env[*].name}")...)
	assert.Contains(h.t, variables, "FAREWELL")
	assert.NotContains(h.t, variables, "GREETING")
}

// awaitDatabase is for the operator's server, which has no readiness probe.
func (h *handOver) awaitDatabase() {
	h.Eventually(func() error {
		_, err := h.TryExec("", "deployment/awx-web", "awx-web", "awx-manage", "migrate", "--check")
		return err
	})
}

func (h *handOver) assertNothingLost() {
	assert.Equal(h.t, h.identities, h.liveIdentities())
	assert.Equal(h.t, h.secrets, h.liveSecrets())
	assert.Equal(h.t, "stored before", h.Credential("awx", "machine"))
}
