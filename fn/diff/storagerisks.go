package diff

import (
	"path"
	"slices"

	corev1 "k8s.io/api/core/v1"

	"github.com/awx-krm/awx-krm/internal/gitops"
	"github.com/awx-krm/awx-krm/internal/instance"
	"github.com/awx-krm/awx-krm/internal/object"
	"github.com/awx-krm/awx-krm/internal/protect"
	"github.com/awx-krm/awx-krm/internal/secrets"
)

// The risks that a change to one object shows.

const persistentVolume = "PersistentVolume"

func holdsData(o *object.Object) bool {
	return o.Is(object.Claim, persistentVolume, "Namespace") || secrets.IsDatabaseCluster(o)
}

// addStorageRisks comes after addEffects, since it asks what is refused.
func (c *comparison) addStorageRisks(p pair) {
	o := p.latest()
	c.addRisk(nil, o, operatorRisk(p))
	if p.new.Is(gitops.FluxKustomization) {
		c.addRisk(nil, o, c.kustomizationRisk(p))
	}
	if p.new != nil && gitops.IsSkipped(p.new.Annotations) {
		c.add(o, Change{Effect: Attention, detail: "Argo CD does not apply it, since its hook is `Skip`", steps: []string{"Remove the annotation, or apply it by other means."}})
	}
	if p.new == nil && holdsData(o) && !protect.IsKept(c.old.byID[o.ID()]) {
		c.add(o, risk("it is pruned, with the data in it", "", keepAdvice))
	}
	if p.old == nil || p.new == nil {
		return
	}
	if holdsData(o) || o.Is(object.StatefulSet) {
		c.addRisk(nil, o, threatRisk("its data", protect.Opened(p.old, p.new)))
	}
	if o.Is(object.Claim, persistentVolume) {
		c.addRisk(nil, o, c.volumeRisk(p))
	}
	// Two renders by this program have the same scripts.
	if scripts := changedScripts(p.old, p.new); len(scripts) > 0 && c.old.inputs.hasResources() && c.new.inputs.hasResources() {
		c.add(o, risk("a patch changes "+codeList(scripts)+", and the scripts guard, copy and delete data", "", "Leave the scripts as they are rendered."))
	}
	if p.differsAt(append(object.PodPath(o.Kind), "spec")...) {
		c.addMountRisks(p)
	}
}

func threatRisk(what string, threats []protect.Threat) Change {
	if len(threats) == 0 {
		return Change{}
	}
	return risk("from now on "+what+" may be deleted without a further warning", threats[0].Field, "Undo the change to "+threatFields(threats)+".")
}

func threatFields(threats []protect.Threat) string {
	var fields []string
	for _, threat := range threats {
		fields = appendNew(fields, threat.Field)
	}
	return codeList(fields)
}

// volumeRisk leaves to the refusal what the API server refuses, unless a tool then deletes the claim to get its way.
func (c *comparison) volumeRisk(p pair) Change {
	if c.find(Refused, p.new) == nil {
		return unknownRisk(inVolume.others(changedLeaves(p.old.Fields(), p.new.Fields())))
	}
	// Flux goes by the live object too.
	isForced := protect.FluxForces(p.old) || protect.FluxForces(p.new) || protect.ArgoForces(p.new)
	for _, k := range c.new.catalog().byKind[gitops.FluxKustomization] {
		isForced = isForced || slices.ContainsFunc(protect.FromKustomization(k, p.new), func(t protect.Threat) bool { return t.Way == protect.Replaced })
	}
	if isForced {
		return risk("it is applied by force, so a change that is refused deletes it, with the data in it", "", "Undo the change. Remove the force in a commit of its own.")
	}
	return Change{}
}

func (c *comparison) kustomizationRisk(p pair) Change {
	for _, claim := range c.new.catalog().byKind[object.Claim] {
		before := protect.FromKustomization(p.old, claim)
		if opened := slices.DeleteFunc(protect.FromKustomization(p.new, claim), func(t protect.Threat) bool { return slices.Contains(before, t) }); len(opened) > 0 {
			return cannotTell("it lets Flux delete "+describe(claim), "the input does not show what it applies", opened[0].Field,
				"If it applies that PVC, undo the change to "+threatFields(opened)+".")
		}
	}
	return Change{}
}

// changedScripts lists those that two versions of a ConfigMap of ours both have, and that differ.
func changedScripts(old, new *object.Object) []string {
	if !new.Is(object.ConfigMap) || !new.Has("data", "__main__.py") || new.Labels[instance.LabelPartOf] == "" {
		return nil
	}
	was, is := old.Data(), new.Data()
	return slices.DeleteFunc(differingKeys(was, is), func(key string) bool { return !isOneOf(key, "*.py|*.sh|*.sql") || was[key] == "" || is[key] == "" })
}

// claimMount is a folder of a claim that a container writes to.
type claimMount struct{ container, at, claim, folder string }

func claimMounts(pod *corev1.PodTemplateSpec) (all []claimMount, containers []string) {
	if pod == nil {
		return nil, nil
	}
	for _, container := range object.Containers(&pod.Spec) {
		containers = append(containers, container.Name)
		for _, mount := range container.VolumeMounts {
			source, _ := reader{pod: &pod.Spec}.volume(mount.Name)
			if claim := source.PersistentVolumeClaim; claim != nil && !claim.ReadOnly && !mount.ReadOnly {
				all = append(all, claimMount{container.Name, path.Clean(mount.MountPath), claim.ClaimName, mount.SubPath + mount.SubPathExpr})
			}
		}
	}
	return all, containers
}

// addMountRisks finds the files that a pod leaves behind.
func (c *comparison) addMountRisks(p pair) {
	old, _ := claimMounts(p.old.Pod())
	if len(old) == 0 {
		return
	}
	new, containers := claimMounts(p.new.Pod())
	for _, was := range old {
		isMounted := slices.ContainsFunc(new, func(is claimMount) bool { return is.claim == was.claim })
		if !isMounted || slices.Contains(containers, was.container) && !slices.Contains(new, was) {
			found := risk("it is no longer mounted as it was, so its files are not found", "pod.volumes", "Mount it again, or copy the files that you need to the volume that takes its place.")
			if source, _ := (reader{pod: &p.new.Pod().Spec}).volume(instance.StagingVolume); source.EmptyDir != nil && was.at == "/backups" {
				found = attention("the backups of "+describe(p.new)+" go to S3 alone from now on; those on this PVC stay, and are not copied there", "spec.s3_only",
					"Keep the PVC until the bucket has the backups that you need. To restore from it, name it in `backup_pvc` of the AWXRestore.")
			}
			found.instance = c.instanceName(p.new)
			c.add(named(object.Claim, p.old.Namespace, was.claim), found)
		}
	}
}
