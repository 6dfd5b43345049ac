package generators

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"github.com/awx-krm/awx-krm/generators/awx"
	"github.com/awx-krm/awx-krm/generators/awx/spec"
	"github.com/awx-krm/awx-krm/generators/internal/input"
	"github.com/awx-krm/awx-krm/generators/internal/kube"
)

const (
	waveAnnotation = "argocd.argoproj.io/sync-wave"
	hookAnnotation = "argocd.argoproj.io/hook"
)

// A pod can depend on these kinds without naming them, as through a default class or a bound PVC.
var implicitDependencyKinds = []string{"PersistentVolume", "StorageClass", "PriorityClass"}

// syncWave chooses one Argo CD sync wave for all generated objects: the latest wave of anything that their
// pods depend on. Argo CD waits for a wave to be healthy before it starts the next, so a pod in an
// earlier wave than its Secret would block the sync for ever.
func syncWave(objects []*input.Object, builders []builder, instances spec.Instances) int {
	late := slices.DeleteFunc(slices.Clone(objects), func(o *input.Object) bool { return waveOf(o) <= 0 })
	if len(late) == 0 {
		return 0
	}
	var needed []*input.Object
	for i, source := range objects {
		if builders[i] != nil {
			for _, o := range builders[i]() {
				needed = append(needed, podDependencies(source, o)...)
			}
		}
	}
	for _, a := range instances {
		needed = append(needed, awx.DatabaseProviders(a, late)...)
	}

	wave := 0
	for _, o := range late {
		if slices.Contains(implicitDependencyKinds, o.Kind) || slices.Contains(needed, o) {
			wave = max(wave, waveOf(o))
		}
	}
	return wave
}

// waveOf is 0 for a hook of another phase, whose wave counts only within that phase.
func waveOf(o *input.Object) int {
	phases := strings.Split(strings.ReplaceAll(cmp.Or(o.Annotations[hookAnnotation], "Sync"), " ", ""), ",")
	wave, err := strconv.Atoi(o.Annotations[waveAnnotation])
	if err != nil || !slices.Contains(phases, "Sync") {
		return 0
	}
	return wave
}

// podDependencies lists the input objects that the pods of a generated object cannot start without. Some entries are nil.
func podDependencies(source *input.Object, o kube.Object) []*input.Object {
	template := kube.PodOf(o)
	if template == nil {
		return nil
	}
	pod := &template.Spec
	needed := []*input.Object{source.FindApplied("Namespace", o.GetNamespace())}
	for _, ref := range append(kube.References(pod), kubeletSecrets(pod)...) {
		if config := source.Config(ref.Kind, ref.Name); config != nil {
			needed = append(needed, config.Source)
		}
	}
	for _, volume := range pod.Volumes {
		if claim := volume.PersistentVolumeClaim; claim != nil {
			needed = append(needed, source.FindApplied("PersistentVolumeClaim", claim.ClaimName))
		}
		if csi := volume.CSI; csi != nil {
			needed = append(needed, source.FindApplied("SecretProviderClass", csi.VolumeAttributes["secretProviderClass"]))
		}
	}
	return needed
}

// kubeletSecrets are those that the kubelet reads to start the pod.
func kubeletSecrets(pod *corev1.PodSpec) []kube.Reference {
	var refs []kube.Reference
	for _, secret := range pod.ImagePullSecrets {
		refs = append(refs, kube.Reference{Kind: "Secret", Name: secret.Name})
	}
	for _, volume := range pod.Volumes {
		if volume.CSI != nil && volume.CSI.NodePublishSecretRef != nil {
			refs = append(refs, kube.Reference{Kind: "Secret", Name: volume.CSI.NodePublishSecretRef.Name})
		}
	}
	return refs
}

// setSyncWave keeps a wave that the user chose, as in ingress_annotations.
func setSyncWave(o kube.Object, wave int) {
	if wave != 0 {
		o.SetAnnotations(kube.Merge(map[string]string{waveAnnotation: strconv.Itoa(wave)}, o.GetAnnotations()))
	}
}
