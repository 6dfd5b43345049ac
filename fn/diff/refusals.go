package diff

import (
	"fmt"
	"reflect"
	"slices"
	"strings"

	rbacv1 "k8s.io/api/rbac/v1"
	"k8s.io/apimachinery/pkg/api/resource"

	"github.com/awx-krm/awx-krm/internal/object"
	"github.com/awx-krm/awx-krm/internal/protect"
)

// refusals follows the API server's rules for updates.
func (c *comparison) refusals(p pair) []Change {
	if p.old == nil || p.new == nil || p.old.Name != p.new.Name {
		return nil
	}
	var found []Change
	for _, path := range immutableFields(p) {
		if keys := strings.Split(path, "."); p.differsAt(keys...) {
			refusal := c.explainRefusal(p, path)
			refusal.Effect, refusal.Because = Refused, []string{path}
			found = append(found, refusal)
		}
	}
	if p.new.Is(object.Claim) {
		found = append(found, c.resizeRefusals(p)...)
	}
	return found
}

var immutableInJob = []string{"spec.template", "spec.selector", "spec.completions", "spec.completionMode", "spec.podFailurePolicy", "spec.backoffLimitPerIndex", "spec.successPolicy", "spec.managedBy"}

func changesJob(p pair) bool {
	return slices.ContainsFunc(immutableInJob, func(path string) bool { return p.differsAt(strings.Split(path, ".")...) })
}

func immutableFields(p pair) []string {
	var paths []string
	switch o := p.new; {
	case o.Is(object.Deployment, object.DaemonSet):
		return []string{"spec.selector"}
	case o.Is(object.StatefulSet):
		return []string{"spec.selector", "spec.serviceName", "spec.podManagementPolicy", "spec.volumeClaimTemplates"}
	case o.Is(object.Job) && !protect.FluxForces(p.old) && !protect.FluxForces(o) && !protect.ArgoForces(o):
		return immutableInJob
	case o.Is("RoleBinding."+rbacv1.GroupName, "ClusterRoleBinding."+rbacv1.GroupName):
		return []string{"roleRef"}
	case o.Is(object.Claim):
		paths = []string{"spec.accessModes", "spec.storageClassName", "spec.volumeMode", "spec.selector", "spec.dataSource", "spec.resources.limits"}
		if p.old.Text("spec", "volumeName") != "" {
			paths = append(paths, "spec.volumeName")
		}
	case o.Is("Service"):
		if o.Text("spec", "type") == "LoadBalancer" && !p.differsAt("spec", "type") {
			paths = append(paths, "spec.loadBalancerClass")
		}
		// A Service keeps its address when the new version names none.
		if o.Text("spec", "clusterIP") != "" && p.old.Text("spec", "type") != "ExternalName" {
			paths = append(paths, "spec.clusterIP")
		}
	case o.Is(object.Secret, object.ConfigMap):
		paths = []string{"type"}
		if p.old.Get("immutable") == true {
			paths = append(paths, "immutable", "data", "binaryData")
		}
	}
	return paths
}

func (c *comparison) explainRefusal(p pair, path string) Change {
	o := p.new
	refusal := Change{detail: code(path) + " cannot change"}
	switch {
	case path == "spec.volumeClaimTemplates":
		return c.explainClaimTemplates(p)
	case o.Is(object.Claim):
		refusal.steps = newClaimSteps
		if path == "spec.storageClassName" && p.old.Get("spec", "storageClassName") == nil {
			refusal.detail += ", unless it names the default class that the PVC was given"
		}
	case o.Is(object.StatefulSet) && path != "spec.selector":
		refusal.steps = replaceAroundPods(o)
	case o.Is(object.Deployment, object.StatefulSet, object.DaemonSet):
		refusal.steps = []string{"Undo the change. Or delete it, which stops its pods, and apply or sync: " + kubectl(o, "delete")}
	case o.Is(object.Job):
		refusal.steps = []string{"Delete it, and apply or sync, which runs it again: " + kubectl(o, "delete")}
	case o.Is("Service"):
		refusal.steps = []string{"Delete it, and apply or sync. Its address may change: " + kubectl(o, "delete")}
	default:
		refusal.steps = []string{"Delete it, and apply or sync: " + kubectl(o, "delete")}
	}
	return refusal
}

var newClaimSteps = []string{"Undo the change. Or make a new PVC under another name, copy the files to it, and use that one."}

func (c *comparison) resizeRefusals(p pair) []Change {
	refusal := Change{Effect: Refused, Because: []string{"spec.resources.requests.storage"}}
	switch growth := compareSizes(p.old.Fields(), p.new.Fields()); {
	case growth < 0:
		refusal.detail, refusal.steps = "a PVC cannot shrink", newClaimSteps
	case growth > 0 && c.old.isDump && c.old.byID[p.old.ID()].Text("status", "phase") == "Pending":
		refusal.detail, refusal.steps = "a PVC cannot grow before it is bound", []string{"It holds no data yet, so delete it, and apply or sync: " + kubectl(p.new, "delete")}
	default:
		return nil
	}
	return []Change{refusal}
}

func size(claim object.Fields) string {
	return claim.Text("spec", "resources", "requests", "storage")
}

// compareSizes is above 0 if the claim grows, and 0 if a size is not known yet.
func compareSizes(was, is object.Fields) int {
	old, oldErr := resource.ParseQuantity(size(was))
	new, newErr := resource.ParseQuantity(size(is))
	if oldErr != nil || newErr != nil {
		return 0
	}
	return new.Cmp(old)
}

func (c *comparison) explainClaimTemplates(p pair) Change {
	o := p.new
	refusal := Change{detail: "its claim template cannot change"}
	was, is := p.old.List("spec", "volumeClaimTemplates"), o.List("spec", "volumeClaimTemplates")
	needsNewVolume := len(was) != len(is)
	for i := range min(len(was), len(is)) {
		growth := compareSizes(was[i], is[i])
		if growth > 0 {
			claim := named("pvc", o.Namespace, claimName(o, is[i]))
			patch := fmt.Sprintf(`--patch '{"spec": {"resources": {"requests": {"storage": %q}}}}'`, size(is[i]))
			refusal.steps = append(refusal.steps, "Grow the PVC, whose StorageClass must have `allowVolumeExpansion`: "+kubectl(claim, "patch", patch))
		}
		needsNewVolume = needsNewVolume || growth < 0 || claimName(o, was[i]) != claimName(o, is[i]) ||
			slices.ContainsFunc([]string{"storageClassName", "accessModes", "volumeMode"}, func(key string) bool {
				return !reflect.DeepEqual(was[i].Get("spec", key), is[i].Get("spec", key))
			})
	}
	switch {
	case !needsNewVolume && c.new.ownerOf(o) != nil && len(was) == 1 && compareSizes(was[0], is[0]) > 0:
		refusal.steps = []string{"Put `postgres_storage_requirements` back, and set " + code("postgres_volume_size: "+size(is[0])) + ", which grows the PVC."}
	case !needsNewVolume:
		refusal.steps = append(refusal.steps, replaceAroundPods(o)...)
	case c.new.ownerOf(o) != nil && len(was) == 1:
		claim := named("pvc", o.Namespace, claimName(o, was[0]))
		refusal.detail += ", and a volume cannot shrink or change its class"
		refusal.steps = []string{
			"Take a backup in a commit of its own, and make sure that it succeeded.",
			"Delete the StatefulSet: " + kubectl(o, "delete"),
			"Delete the PVC, and with it the database: " + kubectl(claim, "delete"),
			"Apply this change together with an AWXRestore of that backup.",
		}
	default:
		refusal.steps = []string{"Undo the change. Or save the data, delete the StatefulSet and its PVCs, apply or sync, and bring the data back."}
	}
	return refusal
}

// claimName names the PVC that a StatefulSet's first pod gets from a template.
func claimName(statefulSet *object.Object, template object.Fields) string {
	return template.Text("metadata", "name") + "-" + statefulSet.Name + "-0"
}

func replaceAroundPods(o *object.Object) []string {
	return []string{
		"Delete the StatefulSet, but not its pod: " + kubectl(o, "delete", "--cascade=orphan"),
		"Apply or sync. The new StatefulSet takes over the pod and the PVC.",
	}
}

func kubectl(o *object.Object, verb string, flags ...string) string {
	words := []string{"kubectl"}
	if o.Namespace != "" {
		words = append(words, "-n", o.Namespace)
	}
	return code(strings.Join(slices.Concat(words, []string{verb, strings.ToLower(o.Kind), o.Name}, flags), " "))
}
