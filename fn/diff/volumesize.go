package diff

import (
	"fmt"

	"k8s.io/apimachinery/pkg/api/resource"

	"github.com/awx-krm/awx-krm/internal/instance"
	"github.com/awx-krm/awx-krm/internal/object"
)

// What postgres_volume_size does. This follows scripts/awx_krm/volume.py.

const volumeSizeField = "spec.postgres_volume_size"

func describeGrowth(job *instance.Workload) string {
	return fmt.Sprintf("it grows the PVC %s to %s if that is smaller, and restarts nothing; it refuses if the StorageClass lacks `allowVolumeExpansion`",
		code(job.Variable(instance.ClaimVariable)), job.Variable(instance.SizeVariable))
}

// isSmaller is false if a size is not known.
func isSmaller(size, than string) bool {
	a, errA := resource.ParseQuantity(size)
	b, errB := resource.ParseQuantity(than)
	return errA == nil && errB == nil && a.Cmp(b) < 0
}

func (c *comparison) addVolumeSizeChanges(was, is *instance.Instance) {
	old, new := was.First(instance.PostgresVolume), is.First(instance.PostgresVolume)
	if new != nil {
		c.addShrinking(old, new)
	} else if old != nil && is.Database() != nil {
		c.add(is.Database().Object, attention("its PVC keeps its size, but a new one, as for a PostgreSQL upgrade, gets only that of `postgres_storage_requirements`",
			volumeSizeField, "Keep `postgres_volume_size`, unless the volume never grew."))
	}
}

// addShrinking goes by the PVC if a dump has it, and else by the size that was asked for before.
func (c *comparison) addShrinking(old, new *instance.Workload) {
	claim, wanted := named(object.Claim, new.Namespace, new.Variable(instance.ClaimVariable)), new.Variable(instance.SizeVariable)
	var asked, has string
	step := "Keep the larger size, or remove the field."
	if live := c.old.byID[claim.ID()]; live != nil {
		asked, has = size(live.Fields()), live.Text("status", "capacity", "storage")
	} else if old != nil && old.Variable(instance.ClaimVariable) == claim.Name {
		asked = old.Variable(instance.SizeVariable)
		has, step = asked, step+" If the volume never reached "+asked+", this change is safe to apply."
	}
	if isSmaller(wanted, asked) && isSmaller(wanted, has) {
		c.add(claim, Change{
			Effect: Refused, instance: new.Instance.Name, Because: []string{volumeSizeField}, steps: []string{step},
			detail: fmt.Sprintf("a volume cannot shrink from %s to %s, so the Job fails and changes nothing", has, wanted),
		})
	}
}
