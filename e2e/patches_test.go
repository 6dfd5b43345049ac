//go:build e2e && doubles

package e2e

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/awx-krm/awx-krm/e2e/harness"
)

// forwarder stands in for the Cloud SQL Auth Proxy: the database on 127.0.0.1, and an answer to the startup probe.
const forwarder = `
import asyncio, os, signal

async def pipe(reader, writer):
    while data := await reader.read(65536):
        writer.write(data)
        await writer.drain()
    writer.close()

async def forward(reader, writer):
    far_reader, far_writer = await asyncio.open_connection("external", 5432)
    await asyncio.gather(pipe(reader, far_writer), pipe(far_reader, writer), return_exceptions=True)

async def started(reader, writer):
    await reader.read(4096)
    writer.write(b"HTTP/1.0 200 OK\r\n\r\n")
    writer.close()

async def main():
    servers = [await asyncio.start_server(forward, "127.0.0.1", 5432), await asyncio.start_server(started, "0.0.0.0", 9090)]
    await asyncio.gather(*(server.serve_forever() for server in servers))

signal.signal(signal.SIGTERM, lambda *_: os._exit(0))
asyncio.run(main())
`

// patchRecipe returns the fields of the spec in the manual that has the text, with the forwarder in place of Google's proxy.
func patchRecipe(t *testing.T, text string) string {
	blocks := regexp.MustCompile("(?s)```yaml\n(.*?)```").FindAllStringSubmatch(harness.ReadFile(t, "docs/guides/patch-the-output.md"), -1)
	i := slices.IndexFunc(blocks, func(block []string) bool { return strings.Contains(block[1], text) })
	require.GreaterOrEqual(t, i, 0, text)
	standIn := fmt.Sprintf("${1}image: quay.io/ansible/awx:24.6.1\n${1}command: [awx-python, -c, %q]", forwarder)
	_, fields, _ := strings.Cut(blocks[i][1], "spec:\n  ")
	return regexp.MustCompile(`( +)image: gcr.io/.*`).ReplaceAllString(strings.ReplaceAll(fields, "\n  ", "\n"), standIn)
}

func TestPatchRecipes(t *testing.T) {
	t.Parallel()
	ns := harness.New(t, enforceRestricted).WithMeshKeys("awx")
	db := ns.ExternalPostgres(harness.Postgres{})
	// Only the sidecar knows where the server is.
	db.Values["host"] = "nowhere.invalid"
	secret := db.Secret("awx-database")
	proxy := patchRecipe(t, "postgres_connection")
	_, dns, _ := strings.Cut(patchRecipe(t, "ndots"), "patches:\n")
	awx := harness.AWX(t, "awx", "pod_security: restricted", proxy+dns, patchRecipe(t, "sidecar.istio.io"))
	beside := func(kind, name, fields string) string {
		return fmt.Sprintf("apiVersion: awx.ansible.com/v1beta1\nkind: %s\nmetadata: {name: %s}\nspec:\n  deployment_name: awx\n  %s\n", kind, name, strings.ReplaceAll(fields, "\n", "\n  "))
	}
	nightly := beside("AWXBackup", "nightly", "schedule: '0 0 29 2 *'\n"+patchRecipe(t, "jobTemplate"))

	t.Log("the startup checks reach the database through the sidecar, and the migration ends")
	ns.Install(secret, awx)
	assert.Equal(t, "admin", db.SQL("SELECT username FROM auth_user"))
	assert.Contains(t, ns.Exec("deployment/awx-web", "awx-web", "cat", "/etc/resolv.conf"), "ndots:2")
	assert.Contains(t, ns.Field("pod/"+ns.Pods(harness.Task("awx"))[0], "{.metadata.annotations}"), "sidecar.istio.io/nativeSidecar")

	t.Log("so does a scheduled backup")
	ns.Apply(ns.Render(secret, awx, nightly))
	ns.Kubectl("create", "job", "now", "--from=cronjob/nightly-backup")
	ns.JobComplete("now")
	assert.Contains(t, ns.Kubectl("get", "pods", "--selector", harness.Job("now"), "-o", "jsonpath={.items[*].metadata.annotations}"), "sidecar.istio.io/nativeSidecar")

	t.Log("and a restore")
	db.SQL("UPDATE auth_user SET username = 'changed'")
	_, patches, _ := strings.Cut(proxy, "patches:\n")
	patches = regexp.MustCompile(`\{kind: (?:Deployment\|)?(\w+), name: .*\}`).ReplaceAllString(patches, "{kind: $1}")
	awx = harness.AWX(t, "awx", "pod_security: restricted", proxy+dns, noPods)
	ns.JobComplete(startJob(t, ns, "back-restore", secret, awx, nightly, beside("AWXRestore", "back", "backup_name: nightly\nforce_drop_db: true\npatches:\n"+patches)))
	assert.Equal(t, "admin", db.SQL("SELECT username FROM auth_user"))
}
