package patch

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"sigs.k8s.io/kustomize/api/filters/patchjson6902"
	"sigs.k8s.io/kustomize/api/filters/patchstrategicmerge"
	"sigs.k8s.io/kustomize/kyaml/kio"
	"sigs.k8s.io/kustomize/kyaml/openapi"
	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/awx-krm/awx-krm/generators/internal/kube"
	"github.com/awx-krm/awx-krm/internal/yamlnode"
)

// maxObjectSize is the most that the API server takes in a request.
const maxObjectSize = 3 << 20

// run returns a patched copy of the object's node, or nil if the patch deletes it.
func (e edit) run(o *object, r renames) (*yaml.Node, error) {
	if e.merge != nil {
		return merge(o, plainCopy(e.merge), r)
	}
	node := o.node
	for i, operation := range e.operations {
		text, err := json.Marshal([]any{plainValue(operation)})
		if err != nil {
			return nil, err
		}
		before := node
		if node, err = filter(patchjson6902.Filter{Patch: string(text)}, before); err != nil {
			return nil, fmt.Errorf("operation %d: %w%s", i+1, err, missingParent(before, operation))
		}
		// Each copy can double the object.
		if yamlnode.Text(operation, "op") == "copy" && len(yaml.NewRNode(node).MustString()) > maxObjectSize {
			return nil, fmt.Errorf("operation %d makes it larger than the API server takes", i+1)
		}
	}
	restoreWholeNumbers(node)
	return node, nil
}

// missingParent explains the most common failure: Kubernetes objects leave out their empty maps and lists.
func missingParent(object, operation *yaml.Node) string {
	steps := strings.Split(yamlnode.Text(operation, "path"), "/")[1:]
	n := yaml.NewRNode(object)
	for i, step := range steps[:len(steps)-1] {
		if n, _ = n.Pipe(yaml.Lookup(strings.NewReplacer("~1", "/", "~0", "~").Replace(step))); n == nil {
			return "; it has no /" + strings.Join(steps[:i+1], "/") + ", so add that first, or use a strategic merge patch"
		}
	}
	return ""
}

func merge(o *object, patch *yaml.Node, r renames) (*yaml.Node, error) {
	// As in kustomize, the names in a patch only say what it is for.
	identified := yaml.NewRNode(patch)
	identified.SetApiVersion(o.APIVersion)
	identified.SetKind(o.Kind)
	if err := errors.Join(identified.SetName(o.Name), identified.SetNamespace(o.Namespace)); err != nil {
		return nil, errors.New("its metadata must be a map")
	}
	if template := kube.PodOf(o.built); template != nil {
		// `awx-krm build` shares the schema with the kustomization.
		if openapi.SchemaForResourceType(yaml.TypeMeta{APIVersion: o.APIVersion, Kind: o.Kind}) == nil {
			return nil, errors.New("the kustomization's openapi file lacks this kind, so its lists would be replaced; add it there, or use JSON 6902")
		}
		r.follow(podOf(o.Kind, patch), &template.Spec)
		if err := checkNamed(podOf(o.Kind, patch)); err != nil {
			return nil, err
		}
	}
	merged, err := filter(patchstrategicmerge.Filter{Patch: identified}, o.node)
	if list := yamlnode.Lookup(podOf(o.Kind, merged), "initContainers"); list != nil && list.Kind == yaml.SequenceNode {
		list.Content = inOrder(list.Content, yamlnode.Items(podOf(o.Kind, o.node), "initContainers"))
	}
	return merged, err
}

func filter(f kio.Filter, object *yaml.Node) (*yaml.Node, error) {
	results, err := f.Filter([]*yaml.RNode{yaml.NewRNode(yaml.CopyYNode(object))})
	if wrong, ok := errors.AsType[*yaml.InvalidNodeKindError](err); ok {
		return nil, fmt.Errorf("a map, a list or a value stands where the object has another of these: %s", strings.Join(strings.Fields(wrong.Error()), " "))
	}
	if err != nil || len(results) == 0 {
		return nil, err
	}
	return results[0].YNode(), nil
}

func podOf(kind string, workload *yaml.Node) *yaml.Node {
	if kind == "CronJob" {
		workload = yamlnode.Lookup(workload, "spec", "jobTemplate")
	}
	return yamlnode.Lookup(workload, "spec", "template", "spec")
}

// checkNamed refuses an entry without the key that it is merged by, which the filter would drop in silence.
func checkNamed(pod *yaml.Node) error {
	check := func(parent *yaml.Node, list, key string) error {
		for _, item := range yamlnode.Items(parent, list) {
			if yamlnode.Text(item, key) == "" && (yamlnode.Text(item, "$patch") == "" || len(item.Content) > 2) {
				return fmt.Errorf("an entry of %s has no %s, which is what it is merged by; add that", list, key)
			}
		}
		return nil
	}
	errs := []error{
		check(pod, "initContainers", "name"), check(pod, "containers", "name"), check(pod, "volumes", "name"),
		check(pod, "imagePullSecrets", "name"), check(pod, "hostAliases", "ip"), check(pod, "topologySpreadConstraints", "topologyKey"),
	}
	for _, c := range slices.Concat(yamlnode.Items(pod, "initContainers"), yamlnode.Items(pod, "containers")) {
		errs = append(errs, check(c, "env", "name"), check(c, "volumeMounts", "mountPath"), check(c, "ports", "containerPort"))
	}
	return cmp.Or(errs...)
}

// inOrder puts the init containers that a pod had back in their order. The filter moves those that a patch names to the
// front, so a backup would dump before it is prepared. A new one stays behind the one that the patch lists before it.
func inOrder(merged, before []*yaml.Node) []*yaml.Node {
	places, place := map[*yaml.Node]int{}, -1
	for _, c := range merged {
		if i := slices.IndexFunc(before, func(old *yaml.Node) bool { return yamlnode.Text(old, "name") == yamlnode.Text(c, "name") }); i >= 0 {
			place = i
		}
		places[c] = place
	}
	return slices.SortedStableFunc(slices.Values(merged), func(a, b *yaml.Node) int { return places[a] - places[b] })
}
