package generators_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/awx-krm/awx-krm/generators/internal/rendertest"
)

func TestAVolumeSizeAddsAJobAndChangesNoOtherWorkload(t *testing.T) {
	before, after := rendertest.Render(t, rendertest.AWX("")), rendertest.Render(t, rendertest.AWX("postgres_volume_size: 20Gi"))

	for name, kind := range map[string]string{"demo-postgres-15": "StatefulSet", "demo-web": "Deployment", "demo-task": "Deployment", "demo-migration": "Job"} {
		assert.Equal(t, before.Text(kind, name), after.Text(kind, name))
	}
	assert.Len(t, after.Pod("Job", "demo-postgres-volume").Spec.Volumes, 1, "it needs its scripts, and nothing of the database")
}

func TestAVolumeSizeThatCannotWork(t *testing.T) {
	for input, finding := range map[string]string{
		rendertest.AWX("postgres_volume_size: 5Gi"):                                              "^error spec.postgres_volume_size: is 5Gi, .* 8Gi .* cannot shrink",
		rendertest.AWX("postgres_volume_size: 9Gi", claim("postgres-15-demo-postgres-15-0", "")): "^error spec.postgres_volume_size: .* raise the size in that PVC",
		rendertest.AWX("{postgres_volume_size: 9Gi, postgres_managed: false}"):                   "^warning spec.postgres_volume_size: has no effect",
	} {
		assertFindings(t, rendertest.Try(t, input), finding)
	}
}
