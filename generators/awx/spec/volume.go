package spec

import (
	"fmt"

	"github.com/awx-krm/awx-krm/internal/diag"
	"github.com/awx-krm/awx-krm/internal/flux"
	"github.com/awx-krm/awx-krm/internal/object"
)

// PostgresVolume names the claim template of the managed database.
func (a *AWX) PostgresVolume() string {
	return fmt.Sprintf("postgres-%d", a.PostgresMajorVersion)
}

// PostgresClaim names the PVC that the StatefulSet makes from that template.
func (a *AWX) PostgresClaim() string {
	return a.PostgresVolume() + "-" + a.PostgresName(a.PostgresMajorVersion) + "-0"
}

// GrowsVolume says whether a Job brings that PVC to postgres_volume_size.
func (a *AWX) GrowsVolume() bool {
	return a.Managed && a.PostgresVolumeSize != nil
}

func (a *AWX) validateVolumeSize() {
	const field = "spec.postgres_volume_size"
	o, size, first := a.Source, a.PostgresVolumeSize, a.PostgresStorageRequirements.Requests.Storage()
	switch {
	case size == nil || o.Failed(field):
	case !a.Managed:
		o.Warnf(diag.UnusedField, field, "has no effect on an external database; remove it")
	case o.FindApplied(object.Claim, a.PostgresClaim()) != nil:
		o.Errorf(field, "would change the PVC %s, which is in the input, so the next apply would fail; remove this field, and raise the size in that PVC", a.PostgresClaim())
	case !flux.IsVariableQuantity(*size) && size.Cmp(*first) < 0:
		o.Errorf(field, "is %s, but the volume starts with the %s of postgres_storage_requirements, and cannot shrink; raise it, or remove it", size, first)
	}
}
