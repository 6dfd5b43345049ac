//go:build e2e && doubles

package e2e

import (
	"crypto/rand"
	"crypto/rsa"
	"crypto/x509"
	"crypto/x509/pkix"
	"encoding/pem"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/awx-krm/awx-krm/e2e/harness"
)

// peer connects a task pod to the hop node with the pod's own certificate, as AWX has receptor do. It leaves a file when that connection ends.
const peer = `
import os, socket, ssl
tls = ssl.create_default_context(cafile="/etc/receptor/tls/ca/mesh-CA.crt")
tls.load_cert_chain("/etc/receptor/tls/receptor.crt", "/etc/receptor/tls/receptor.key")
hop = tls.wrap_socket(socket.create_connection(("hop", 27199)), server_hostname="hop")
if not os.fork():
    os.closerange(0, 3)
    try:
        hop.recv(1)
    finally:
        open("/var/run/receptor/cut-off", "w")`

func TestMeshKeysAreReplacedUnderARunningJob(t *testing.T) {
	t.Parallel()
	ns := harness.New(t).AsAdmin()
	const hop = "{apiVersion: awx.ansible.com/v1alpha1, kind: AWXMeshIngress, metadata: {name: hop}, spec: {deployment_name: awx}}"
	input := func(spec string) string {
		return harness.Join(harness.AWX(t, "awx", "{web_replicas: 0, task_resource_requirements: {requests: {cpu: 100m}}}", spec), hop)
	}
	keysOf := func(pod string) string {
		return ns.Exec(pod, "awx-ee", "sha256sum", "/etc/receptor/tls/ca/mesh-CA.crt", "/etc/receptor/work_private_key.pem")
	}
	connect := func(pod string) {
		ns.Eventually(func() error {
			_, err := ns.TryExec("", pod, "awx-ee", "python3", "-c", peer)
			return err
		})
	}
	// The first CA is the user's own, and ends soon.
	files := t.TempDir()
	signing := harness.Find(t, templateSecrets(t), "Secret", "template-receptor-work-signing").YAML
	first := harness.Join(input(""), strings.Replace(signing, "template-receptor", "awx-receptor", 1), shortLivedCA(t, "awx-receptor-ca"))
	ns.Install(first)
	db, oldTask, oldHop := ns.Database("awx", 15), ns.Pods(harness.Task("awx"))[0], ns.Pods("app.kubernetes.io/name=hop")[0]
	oldKeys := keysOf(oldTask)
	notes := func() string { return fmt.Sprint(runStatus(t, ns, "").Instances[0].Notes) }

	harness.Stage(t, "status warns of the CA's end, and diff of the bundles", func() {
		assert.Contains(t, notes(), "The receptor CA expires in 30 days")
		old, new := filepath.Join(files, "old.yaml"), filepath.Join(files, "new.yaml")
		require.NoError(t, os.WriteFile(old, []byte(first), 0o600))
		require.NoError(t, os.WriteFile(new, []byte(input("mesh_keys_generation: 2")), 0o600))
		report, err := harness.TryCommand(t, "", "diff", old, new)
		require.NoError(t, err)
		assert.Contains(t, report, "every execution node needs a new install bundle")
	})

	harness.Stage(t, "the old hop node relays for as long as the old task pod has a job", func() {
		db.SQL("INSERT INTO main_unifiedjob (name, status, controller_node) VALUES ('j', 'running', '" + oldTask + "')")
		connect(oldTask)
		ns.Converge(input("mesh_keys_generation: 2"))
		newTask := ns.Pods(harness.Task("awx"))[0]
		for line := range strings.Lines(keysOf(newTask)) {
			assert.NotContains(t, oldKeys, strings.TrimSpace(line))
		}
		connect(newTask)
		assert.Equal(t, "[]", notes())
		assert.NotEmpty(t, ns.Field("pod/"+oldHop, "{.metadata.deletionTimestamp}"))
		assert.NotContains(t, ns.Exec(oldTask, "awx-ee", "ls", "/var/run/receptor"), "cut-off")

		db.SQL("UPDATE main_unifiedjob SET status = 'successful'")
		ns.Wait("pod/"+oldTask, "delete")
		ns.Wait("pod/"+oldHop, "delete")
	})

	harness.Stage(t, "a revert brings the old keys back", func() {
		ns.Converge(first)
		assert.Equal(t, oldKeys, keysOf(ns.Pods(harness.Task("awx"))[0]))
	})
}

func shortLivedCA(t *testing.T, name string) string {
	key, err := rsa.GenerateKey(rand.Reader, 2048)
	require.NoError(t, err)
	template := &x509.Certificate{Subject: pkix.Name{CommonName: name}, NotBefore: time.Now().Add(-time.Hour), NotAfter: time.Now().AddDate(0, 0, 30), BasicConstraintsValid: true, IsCA: true}
	certificate, err := x509.CreateCertificate(rand.Reader, template, template, key.Public(), key)
	require.NoError(t, err)
	return harness.Secret(t, name, map[string]string{
		"tls.crt": string(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: certificate})),
		"tls.key": string(pem.EncodeToMemory(&pem.Block{Type: "RSA PRIVATE KEY", Bytes: x509.MarshalPKCS1PrivateKey(key)})),
	})
}
