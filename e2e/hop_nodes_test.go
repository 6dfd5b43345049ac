//go:build e2e && doubles

package e2e

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/awx-krm/awx-krm/e2e/harness"
)

func TestMeshIngressIsRegisteredWhileItIsInTheInput(t *testing.T) {
	t.Parallel()
	ns := harness.New(t).WithMeshKeys("awx")
	db := ns.Database("awx", 15)
	awx := harness.AWX(t, "awx", "replicas: 0")
	hop := func(host string) string {
		return "{apiVersion: awx.ansible.com/v1alpha1, kind: AWXMeshIngress, metadata: {name: hop}, spec: {deployment_name: awx, external_hostname: " + host + "}}"
	}
	const nodes = "SELECT hostname, node_state FROM main_instance ORDER BY hostname"
	const addresses = "SELECT address, port, peers_from_control_nodes FROM main_receptoraddress ORDER BY port"
	const rows = "SELECT instance_id, id FROM main_receptoraddress ORDER BY port"

	harness.Stage(t, "it is registered with both addresses", func() {
		ns.Converge(awx, hop("old.example.com"))
		assert.Equal(t, "hop|installed", db.SQL(nodes))
		assert.Equal(t, "old.example.com|443|f\nhop|27199|t", db.SQL(addresses))
	})

	db.SQL(`UPDATE main_instance SET node_state = 'ready';
		INSERT INTO main_instance (hostname, uuid, node_type, node_state, enabled, managed) VALUES ('theirs', 'x', 'hop', 'ready', true, true)`)

	harness.Stage(t, "it follows a new host name, and is not registered again", func() {
		before := db.SQL(rows)
		ns.Converge(awx, hop("new.example.com"))
		assert.Equal(t, "hop|ready\ntheirs|ready", db.SQL(nodes))
		assert.Equal(t, "new.example.com|443|f\nhop|27199|t", db.SQL(addresses))
		assert.Equal(t, before, db.SQL(rows))
	})

	harness.Stage(t, "it is deregistered when it leaves, and another's node stays", func() {
		ns.Converge(awx)
		assert.Equal(t, "theirs|ready", db.SQL(nodes))
		assert.Empty(t, db.SQL(addresses))
	})
}
