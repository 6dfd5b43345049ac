package kube

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"hash"
	"maps"
	"slices"
	"strings"

	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/validate/content"
	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/awx-krm/awx-krm/generators/internal/encode"
	"github.com/awx-krm/awx-krm/generators/internal/input"
	"github.com/awx-krm/awx-krm/internal/flux"
	"github.com/awx-krm/awx-krm/internal/instance"
	"github.com/awx-krm/awx-krm/internal/object"
)

// Finish completes the objects of one resource, once they are patched. It gives Secrets their current
// names. It annotates each pod template with a checksum of the ConfigMaps and Secrets that it reads, so that
// a change rolls the pods. It adds a hash of its spec to each Job's name, since a Job cannot be changed.
func Finish(source *input.Object, objects []Object) {
	generated := map[string]map[string]string{}
	for _, o := range objects {
		SetKind(o)
		if template := PodOf(o); template != nil {
			renameSecrets(&template.Spec, source.In(o.GetNamespace()).SecretName)
		}
		if configMap, ok := o.(*corev1.ConfigMap); ok {
			generated[configMap.Name] = configMap.Data
		}
	}
	variables := newVariables(source)
	for _, o := range objects {
		// Each run of a CronJob reads the configuration anew.
		if _, scheduled := o.(*batchv1.CronJob); !scheduled && PodOf(o) != nil {
			variables.annotate(PodOf(o), addChecksum(o, source, generated))
		}
		if job, ok := o.(*batchv1.Job); ok {
			addHashToName(job)
		}
	}
	variables.report()
}

// renameSecrets gives each Secret that the pod uses its current name.
func renameSecrets(pod *corev1.PodSpec, secretName func(written string) string) {
	current := func(use object.Use) string {
		if use.Kind == object.Secret {
			return secretName(use.Name)
		}
		return use.Name
	}
	if slices.ContainsFunc(object.Uses(pod), func(use object.Use) bool { return current(use) != use.Name }) {
		*pod = *pod.DeepCopy() // it shares parts with the spec, which other builders read
		object.Rename(pod, current)
	}
}

// addChecksum returns the Flux variables in the generated files that the pod reads, whose values no checksum can cover.
func addChecksum(o Object, source *input.Object, generated map[string]map[string]string) (variables []string) {
	template, sum, secretSum := PodOf(o), sha256.New(), sha256.New()
	var seen, seenSecret bool
	_, isJob := o.(*batchv1.Job)
	uses := object.Uses(&template.Spec)
	for _, use := range uses {
		if !use.IsRead() {
			continue
		}
		data, isGenerated := generated[use.Name]
		if isGenerated = isGenerated && use.Kind == object.ConfigMap; !isGenerated {
			given := source.Config(use.Kind, use.Name)
			if given == nil {
				continue
			}
			data = withoutFollowed(given.Data, o, use, uses, generated)
		}
		keys := use.Keys
		if !isGenerated || keys == nil {
			keys = slices.Sorted(maps.Keys(data))
		}
		for _, key := range keys {
			// The Job of a step or a rotation stops AWX when it has to, and a waiting gate reads the file again and again.
			if isGenerated && (key == instance.StepsFile || key == instance.KeyRotationFile || key == instance.ServersFile) && !isJob {
				continue
			}
			seen = true
			if use.Kind == object.Secret {
				seenSecret = true
				write(secretSum, key, data[key])
				continue
			}
			write(sum, key, data[key])
			if isGenerated {
				variables = append(variables, flux.References(data[key])...)
			}
		}
	}
	if seenSecret {
		sum.Write(stretched(secretSum.Sum(nil), o.GetLabels()[instance.LabelPartOf]))
	}
	if seen {
		template.Annotations = Merge(template.Annotations, map[string]string{instance.ChecksumAnnotation: hex.EncodeToString(sum.Sum(nil))[:32]})
	}
	return variables
}

func addHashToName(job *batchv1.Job) {
	sum := sha256.New()
	write(sum, job.Name)
	writeNode(sum, encode.Node(&job.Spec))
	base := job.Name[:min(len(job.Name), content.LabelValueMaxLength-instance.JobHashLength-1)] // the name becomes a label's value
	job.Name = strings.TrimRight(base, "-.") + "-" + hex.EncodeToString(sum.Sum(nil))[:instance.JobHashLength]
}

func writeNode(sum hash.Hash, n *yaml.Node) {
	write(sum, n.Value)
	for _, child := range n.Content {
		writeNode(sum, child)
	}
	write(sum, "")
}

func write(sum hash.Hash, texts ...string) {
	for _, text := range texts {
		_, _ = fmt.Fprintf(sum, "%d:%s", len(text), text) // a hash never fails
	}
}
