package status

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	corev1 "k8s.io/api/core/v1"
	apiresource "k8s.io/apimachinery/pkg/api/resource"

	"github.com/awx-krm/awx-krm/internal/diag"
)

const sized = "postgres_volume_size: 20Gi"

func fillVolume(c cluster) {
	c.backingOff("awx-postgres-15", "postgres", exited(1, "Error", `FATAL: could not write lock file "postmaster.pid": No space left on device`))
}

func TestAResizeIsFollowedWhileTheDatabaseIsDown(t *testing.T) {
	type condition = corev1.PersistentVolumeClaimCondition
	for says, want := range map[string]struct {
		conditions []condition
		code       diag.StatusCode
	}{
		"is growing from 8Gi to 20Gi": {[]condition{{Type: corev1.PersistentVolumeClaimResizing}}, diag.Growing},
		"is growing":                  {[]condition{{Type: corev1.PersistentVolumeClaimFileSystemResizePending, LastTransitionTime: ago(time.Minute)}}, diag.Growing},
		"spec.postgres_annotations":   {[]condition{{Type: corev1.PersistentVolumeClaimFileSystemResizePending, LastTransitionTime: ago(time.Hour)}}, diag.VolumeStuck},
		"the pool is full":            {[]condition{{Type: corev1.PersistentVolumeClaimControllerResizeError, Message: "the pool is full"}}, diag.VolumeStuck},
		"nothing has begun":           {nil, diag.VolumeStuck},
	} {
		c := newCluster(t, awx(sized))
		fillVolume(c)
		c.at("awx-postgres-volume", "volume", running(time.Hour))
		claim := &corev1.PersistentVolumeClaim{Status: corev1.PersistentVolumeClaimStatus{Phase: corev1.ClaimBound, Conditions: want.conditions}}
		claim.Name = "postgres-15-awx-postgres-15-0"
		claim.Spec.Resources.Requests = corev1.ResourceList{corev1.ResourceStorage: apiresource.MustParse("20Gi")}
		claim.Status.Capacity = corev1.ResourceList{corev1.ResourceStorage: apiresource.MustParse("8Gi")}
		c.create("PersistentVolumeClaim", claim, time.Hour)

		for _, report := range []Report{c.diagnose(), c.diagnoseDump()} {
			cause := report.Instances[0].Cause
			assert.Equal(t, want.code.Name, cause.Code, says)
			assert.Contains(t, cause.Message+cause.Remedy, says)
		}
	}
}

func TestAFullVolumeNamesTheFieldUntilItHasGrown(t *testing.T) {
	c := newCluster(t, awx(""))
	fillVolume(c)
	assert.Contains(t, c.diagnose().Instances[0].Cause.Remedy, "raise spec.postgres_volume_size")

	c.apply(awx(sized), time.Second)
	fillVolume(c)
	assert.Contains(t, c.diagnose().Instances[0].Cause.Message, "tries again")
}

func TestARefusedSizeThatHasLeftTheInputIsNoCause(t *testing.T) {
	c := newCluster(t, awx(sized))
	c.refuse("awx-postgres-volume", "volume", "Refused: a volume cannot shrink. [refused]")
	assert.Equal(t, diag.Refused.Name, c.diagnose().Instances[0].Cause.Code)

	c.apply(awx(""), time.Hour)
	assert.Nil(t, c.diagnose().Instances[0].Cause)
}

func TestADumpThatOutgrowsItsNodeNamesTheFields(t *testing.T) {
	input := awx("") + resource("AWXBackup", "once", "deployment_name: awx, s3: {bucket: b}, s3_only: true")
	full, evicted := newCluster(t, input), newCluster(t, input)
	full.failTry("once-backup", "dump", exited(1, "Error", "pg_dump: error: could not write to file: No space left on device"))
	evicted.unready("once-backup").Status = corev1.PodStatus{Phase: corev1.PodFailed, Reason: "Evicted", Message: "The node was low on resource: ephemeral-storage."}

	for _, c := range []cluster{full, evicted} {
		c.failJob("once-backup", "BackoffLimitExceeded", "")
		assert.Contains(t, c.diagnose().Instances[0].Cause.Remedy, roomForTheDump)
	}
}
