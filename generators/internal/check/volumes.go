package check

import (
	"reflect"
	"slices"

	corev1 "k8s.io/api/core/v1"
)

func (at location) mount(m *corev1.VolumeMount) {
	at.errorIf(m.SubPath != "" && m.SubPathExpr != "", "", "has both subPath and subPathExpr; keep one")
	if mode := m.RecursiveReadOnly; mode != nil && *mode != corev1.RecursiveReadOnlyDisabled {
		propagates := m.MountPropagation != nil && *m.MountPropagation != corev1.MountPropagationNone
		at.errorIf(!m.ReadOnly || propagates, ".recursiveReadOnly", "needs readOnly: true and no mountPropagation; change those, or remove this")
	}
}

func (at location) claimTemplate(t *corev1.PersistentVolumeClaimTemplate) {
	other := t.ObjectMeta
	other.Labels, other.Annotations = nil, nil
	at.errorIf(!reflect.ValueOf(other).IsZero(), ".metadata", "can hold only labels and annotations; remove the rest")
	if at.o.Failed(at.path + ".spec") {
		return
	}
	modes := t.Spec.AccessModes
	at.errorIf(len(modes) == 0, ".spec.accessModes", "is required; add [ReadWriteOnce]")
	at.errorIf(len(modes) > 1 && slices.Contains(modes, corev1.ReadWriteOncePod), ".spec.accessModes", "cannot have ReadWriteOncePod beside another mode; keep one")
	at.errorIf(len(t.Spec.Resources.Requests) == 0, ".spec.resources.requests", "is required; add `storage: 1Gi`")
}

func projectedFiles(volume *corev1.ProjectedVolumeSource) []string {
	var files []string
	add := func(items []corev1.KeyToPath) {
		for _, item := range items {
			files = append(files, item.Path)
		}
	}
	for _, source := range volume.Sources {
		switch {
		case source.Secret != nil:
			add(source.Secret.Items)
		case source.ConfigMap != nil:
			add(source.ConfigMap.Items)
		case source.DownwardAPI != nil:
			for _, item := range source.DownwardAPI.Items {
				files = append(files, item.Path)
			}
		}
	}
	return files
}
