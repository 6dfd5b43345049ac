package backup

import (
	"cmp"
	"slices"
	"strings"

	"github.com/awx-krm/awx-krm/generators/internal/decode"
	"github.com/awx-krm/awx-krm/generators/internal/input"
	"github.com/awx-krm/awx-krm/internal/diag"
	"github.com/awx-krm/awx-krm/internal/instance"
	"github.com/awx-krm/awx-krm/internal/object"
)

// claim is the PVC that a backup is written to. Several backups may share one, and a restore may read it.
type claim struct {
	name string
	// inOutput says that this backup emits the PVC. Of the backups that share one, only one does.
	inOutput bool
}

var storageFields = []string{"backup_storage_requirements", "backup_storage_class"}

// inClaim is where a claim has the value of each.
var inClaim = map[string][]string{
	"backup_storage_requirements": {"spec", "resources", "requests", "storage"},
	"backup_storage_class":        {"spec", "storageClassName"},
}

func loadClaim(o *input.Object) claim {
	c := claim{name: claimOf(o)}
	if given := o.Find(object.Claim, c.name); !asksForClaim(o) || given != nil {
		for _, field := range storageFields {
			if o.Has("spec", field) && (given == nil || o.Written("spec", field) != given.Written(inClaim[field]...)) {
				o.Warnf(diag.UnusedField, "spec."+field, "has no effect, since the claim %s is yours; remove this field and set it on that claim, or, for a claim that does not exist yet, set create_backup_pvc: true and keep it out of the input", c.name)
			}
		}
		return c
	}

	sharers := slices.DeleteFunc(slices.Clone(o.All(instance.KindBackup)), func(other *input.Object) bool {
		return other.Namespace != o.Namespace || !asksForClaim(other) || claimOf(other) != c.name
	})
	owner := slices.MinFunc(sharers, func(x, y *input.Object) int {
		return cmp.Or(storageFieldsSet(y)-storageFieldsSet(x), strings.Compare(x.Name, y.Name))
	})
	for _, field := range storageFields {
		if o.Has("spec", field) && o.Written("spec", field) != owner.Written("spec", field) {
			o.Errorf("spec."+field, "differs from that of AWXBackup %s, which shares the claim %s; make the two agree, or name another in backup_pvc, with create_backup_pvc: true", owner.Name, c.name)
		}
	}
	c.inOutput = owner == o
	return c
}

func validateWithoutClaim(o *input.Object) {
	if !o.Has("spec", "s3") {
		o.Errorf("spec.s3_only", "leaves the backups no place; add s3, or remove it")
	}
	for _, field := range append([]string{"backup_pvc"}, storageFields...) {
		if o.Has("spec", field) {
			o.Warnf(diag.UnusedField, "spec."+field, "has no effect with s3_only, which uses no claim; remove it")
		}
	}
}

func isS3Only(o *input.Object) bool {
	only, _ := decode.Boolean(o.Written("spec", "s3_only"))
	return only
}

// claimOf names the claim of an AWXBackup.
func claimOf(o *input.Object) string {
	name := cmp.Or(o.Written("spec", "backup_pvc"), instance.BackupClaimName(o.CurrentName(instance.KindAWX, o.Written("spec", "deployment_name"))))
	return o.CurrentName(object.Claim, name)
}

// claimToRestoreFrom names the claim of an AWXRestore, if it has one.
func claimToRestoreFrom(o *input.Object) string {
	if o.Has("spec", "s3") {
		return ""
	}
	if backup := o.Find(instance.KindBackup, o.Written("spec", "backup_name")); backup != nil && !o.Has("spec", "backup_pvc") {
		if isS3Only(backup) {
			o.Errorf("spec.backup_name", "%s has s3_only, and so no claim; copy its s3 here, name an earlier claim in backup_pvc, or remove this restore if it is done", backup.Ref)
		}
		return claimOf(backup)
	}
	return claimOf(o)
}

func storageFieldsSet(o *input.Object) int {
	return len(slices.DeleteFunc(slices.Clone(storageFields), func(field string) bool { return !o.Has("spec", field) }))
}

func asksForClaim(o *input.Object) bool {
	create, _ := decode.Boolean(o.Written("spec", "create_backup_pvc"))
	return !isS3Only(o) && (create || !o.Has("spec", "backup_pvc"))
}
