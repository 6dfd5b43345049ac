//go:build e2e && doubles

package e2e

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/awx-krm/awx-krm/e2e/harness"
)

// oldInstall is an AWX 21 with Docker's PostgreSQL.
type oldInstall struct {
	*handOver
	db harness.Database
	// These are as the old AWX left them.
	rows, transactions, address string
}

// The cluster has no AWX 21, so its pods run the double, and the dump names the old image again.
const oldImage, doubleImage = "quay.io/ansible/awx:21.0.0", "quay.io/ansible/awx:24.6.1"

// One install goes back, and the other has its old instance removed.
func TestANewInstanceBesideAnOldOne(t *testing.T) {
	t.Parallel()
	on12, on13 := newOldInstall(t, 12), newOldInstall(t, 13)
	both := []*oldInstall{on12, on13}
	useCRDs(t, on12.Namespace, on13.Namespace)

	harness.Stage(t, "install", func() {
		on12.install()
		on13.install("awx-postgres,", "awx-postgres-13,", "awx-postgres}", "awx-postgres-13}", `awx-postgres"`, `awx-postgres-13"`, "postgres:12", "postgres:13",
			"io/name: postgres", "io/name: postgres-13", "postgres-awx", "postgres-13-awx", "{name: postgres", "{name: postgres-13")
		for _, o := range both {
			o.storeData()
		}
	})

	harness.Stage(t, "hand over", func() {
		var handedOver []await
		for _, o := range both {
			o.adoptAsOld()
			handedOver = append(handedOver, o.script("hand-over.sh"))
		}
		for i, o := range both {
			output, err := handedOver[i]()
			require.NoError(t, err, output)
			assert.NotContains(t, output, "s3cret")

			copied := o.Database("awx-krm", 15)
			assert.Equal(t, o.rows, rowsOf(copied))
			assert.Equal(t, "1", copied.SQL("SELECT count(*) FROM django_migrations WHERE name = '0002_limits_of_groups'"), "a migration that the old AWX lacks")
			assert.Empty(t, o.Pods("app.kubernetes.io/name=awx"), "the old pods")
			assert.Empty(t, o.Pods("control-plane=controller-manager"), "the operator's pods")
			assert.Equal(t, "0", o.Field("awx/awx", "{.spec.replicas}"))
			assert.Equal(t, o.address, o.liveAddress())
			assert.Equal(t, o.Secret("awx-receptor-ca", "receptor-ca.key"), o.Secret("awx-krm-receptor-ca", "tls.key"))
			o.assertUnwritten()
		}
	})

	harness.Stage(t, "go back, or remove the old one", func() {
		on12.Database("awx-krm", 15).SQL(addRows)
		back, removed := on12.script("way-back.sh"), on13.script("remove-old.sh")

		output, err := back()
		require.NoError(t, err, output)
		assert.Empty(t, on12.Pods("app.kubernetes.io/part-of=awx-krm"), "the new pods")
		on12.RolledOut("deployment/awx")
		assert.Equal(t, "awx", on12.Field("service/awx-service", `{.spec.selector.app\.kubernetes\.io/name}`))
		assert.Equal(t, "1 1", on12.Field("awx/awx", "{.spec.replicas}")+" "+on12.Field("deployment/awx-operator-controller-manager", "{.spec.replicas}"))
		on12.assertUnwritten()
		for script, refusal := range map[string]string{"hand-over.sh": "has changed since the dump", "remove-old.sh": "the old one stays"} {
			output, err = on12.script(script)()
			assert.Error(t, err)
			assert.Contains(t, output, refusal)
		}

		output, err = removed()
		require.NoError(t, err, output)
		assert.Equal(t, "awx-krm-task awx-krm-web awx-operator-controller-manager awx-krm-postgres-15", on13.Field("deployments,statefulsets,awx", "{.items[*].metadata.name}"))
		assert.Equal(t, "Bound", on13.Field("pvc/postgres-13-awx-postgres-13-0", "{.status.phase}"))
		assert.Equal(t, "key-s3cret", on13.Secret("awx-secret-key", "secret_key"))
		assert.Equal(t, "stored before", on13.Credential("awx-krm", "machine"))
		assert.Equal(t, on13.address, on13.liveAddress())
		assert.Equal(t, "AWX double 24.6.1", on13.Get("awx-service:80", "/static/double.txt"))
	})
}

func newOldInstall(t *testing.T, major int) *oldInstall {
	o := &oldInstall{handOver: &handOver{Namespace: harness.New(t), t: t, major: major}}
	if o.db = o.Database("awx", major); major == 12 {
		o.db.Pod = "awx-postgres-0"
	}
	return o
}

// install takes pairs of texts to replace in the instance.
func (o *oldInstall) install(changes ...string) {
	o.Apply(harness.ReadFile(o.t, "e2e/operator/old.yaml"))
	// The mesh's keys as operator 0.29 named them.
	keys := o.WithMeshKeys("awx").Render(harness.Secret(o.t, "none", nil))
	ca := harness.Find(o.t, keys, "Secret", "awx-receptor-ca").YAML
	o.Apply(harness.Join(strings.NewReplacer("tls.crt", "receptor-ca.crt", "tls.key", "receptor-ca.key", "kubernetes.io/tls", "Opaque").Replace(ca),
		harness.Find(o.t, keys, "Secret", "awx-receptor-work-signing").YAML))

	instance := strings.NewReplacer(append(changes, oldImage, doubleImage)...).Replace(harness.ReadFile(o.t, "e2e/operator/old-instance.yaml"))
	created := strings.Fields(o.Apply(instance, "-o", "name"))
	owner := o.Field("awx/awx", `"apiVersion":"{.apiVersion}","kind":"{.kind}","name":"{.metadata.name}","uid":"{.metadata.uid}"`)
	o.Kubectl(append([]string{"patch", "--type=merge", "-p", `{"metadata":{"ownerReferences":[{` + owner + `}]}}`}, created...)...)
}

// storeData leaves the schema one migration short of the new AWX's.
func (o *oldInstall) storeData() {
	o.RolledOut("deployment/awx")
	o.Eventually(func() error {
		_, err := o.TryExec("", o.db.Pod, "postgres", "pg_isready", "--host=127.0.0.1", "--timeout=60")
		return err
	})
	o.Eventually(func() error {
		_, err := o.TryExec("", "deployment/awx", "awx-task", "awx-python", "-c", `
import awx, django
awx.prepare_env()
django.setup()
from django.core.management import call_command
from awx.main.models import Credential, CredentialType
call_command("migrate", "main", "0002_job_records")
Credential(name="machine", credential_type=CredentialType.objects.get(namespace="ssh"), inputs={"password": "stored before"}).save()`)
		return err
	})
	require.Equal(o.t, fmt.Sprint(o.major), o.db.SQL(seedRows + "SHOW server_version_num")[:2])
	o.rows, o.transactions, o.address = rowsOf(o.db), o.liveTransactions(), o.liveAddress()
}

// liveTransactions changes with any write, also one that is rolled back.
func (o *oldInstall) liveTransactions() string {
	return o.db.SQL("SELECT txid_snapshot_xmax(txid_current_snapshot())")
}

func (o *oldInstall) liveAddress() string {
	return o.Kubectl("get", "service/awx-service", "ingress/awx-ingress", "-o", "jsonpath={.items[*]['metadata.uid', 'spec.ports', 'spec.rules']}")
}

func (o *oldInstall) assertUnwritten() {
	assert.Equal(o.t, o.transactions, o.liveTransactions())
	assert.Equal(o.t, o.rows, rowsOf(o.db))
}

// adoptAsOld also edits the resource, as the report allows, so that the new pods start soon.
func (o *oldInstall) adoptAsOld() {
	o.adoptDump(strings.ReplaceAll(o.dump(), doubleImage, oldImage))
	file := filepath.Join(o.dir, "awx.yaml")
	text, err := os.ReadFile(file)
	require.NoError(o.t, err)
	const light = "spec:\n  uwsgi_processes: 1\n  web_readiness_initial_delay: 1\n  task_readiness_initial_delay: 1\n"
	require.NoError(o.t, os.WriteFile(file, []byte(strings.Replace(string(text), "spec:\n", light, 1)), 0o600))
}

func (o *oldInstall) script(name string) await {
	return o.withTheCommand(exec.CommandContext(o.t.Context(), "sh", filepath.Join(o.dir, "hand-over", name)))
}
