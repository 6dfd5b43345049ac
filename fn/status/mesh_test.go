package status

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"

	"github.com/awx-krm/awx-krm/internal/diag"
	"github.com/awx-krm/awx-krm/internal/instance"
)

func withCA(t *testing.T, input, ends string) cluster {
	c := newCluster(t, input)
	c.Forbid("secrets")
	c.status(find[*corev1.Pod](c, "awx-task"), instance.CertificateContainer).State = exited(0, "Completed", "notAfter="+ends+" GMT\n")
	return c
}

func TestTheEndOfTheCAIsAnnouncedWithNoRightToSecrets(t *testing.T) {
	assert.Empty(t, withCA(t, awx(""), "Jun 15 12:00:00 2031").diagnose().Instances[0].Notes)

	for ends, says := range map[string]string{
		"Dec  1 12:00:00 2030": "The receptor CA expires in 169 days, on 2030-12-01",
		"Jan  1 12:00:00 2030": "The receptor CA expired on 2030-01-01",
	} {
		c := withCA(t, awx(""), ends)
		for _, report := range []Report{c.diagnose(), c.diagnoseDump()} {
			assert.False(t, report.NeedsAttention())
			assert.Contains(t, report.Text(), says)
		}
	}
}

func TestAnExpiredCAIsACauseWhereThereIsAHopNode(t *testing.T) {
	cause := withCA(t, awx("")+resource("AWXMeshIngress", "hop", "deployment_name: awx"), "Jan  1 12:00:00 2030").diagnose().Instances[0].Cause

	require.NotNil(t, cause)
	assert.Equal(t, diag.CertificateExpired.Name, cause.Code)
	assert.Contains(t, cause.Remedy, "spec.mesh_keys_generation")
}

func TestAPodMayOutliveItsOwnCertificate(t *testing.T) {
	c := withCA(t, awx(""), "Jan  1 12:00:00 2050")
	find[*corev1.Pod](c, "awx-task").CreationTimestamp = ago(3600 * 24 * time.Hour)

	assert.Contains(t, c.diagnose().Text(), "The receptor certificate of pod awx-task-0 expires in 52 days")
}
