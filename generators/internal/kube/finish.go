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
	"github.com/awx-krm/awx-krm/generators/internal/flux"
	"github.com/awx-krm/awx-krm/generators/internal/input"
)

const (
	checksumAnnotation  = "awx-krm.dev/checksum"
	variablesAnnotation = "awx-krm.dev/variables"

	// A Job's name becomes a label value.
	longestJobName = content.LabelValueMaxLength
	jobHashLength  = 10
)

// Finish completes the objects built for one resource. It makes each pod template
// change when the configuration that it reads does, and names each Job after its
// content, since a Job cannot be changed.
func Finish(source *input.Object, objects []Object) {
	generated := map[string]map[string]string{}
	for _, o := range objects {
		setKind(o)
		if configMap, ok := o.(*corev1.ConfigMap); ok {
			generated[configMap.Name] = configMap.Data
		}
	}
	for _, o := range objects {
		// Each run of a CronJob reads the configuration anew.
		if _, scheduled := o.(*batchv1.CronJob); !scheduled && PodOf(o) != nil {
			annotate(PodOf(o), source, generated)
		}
		if job, ok := o.(*batchv1.Job); ok {
			nameAfterContent(job)
		}
	}
}

func annotate(template *corev1.PodTemplateSpec, source *input.Object, generated map[string]map[string]string) {
	sum, seen := sha256.New(), false
	var variables []string
	for _, ref := range References(&template.Spec) {
		data, ours := generated[ref.Name]
		if ours = ours && ref.Kind == "ConfigMap"; !ours {
			given := source.Config(ref.Kind, ref.Name)
			if given == nil {
				continue
			}
			data = given.Data
		}
		keys := ref.Keys
		if !ours || keys == nil {
			keys = slices.Sorted(maps.Keys(data))
		}
		for _, key := range keys {
			seen = true
			write(sum, key, data[key])
			// Never from users' Secrets: Flux would fill their values into the annotation.
			if ours {
				variables = append(variables, flux.References(data[key])...)
			}
		}
	}
	if !seen {
		return
	}
	template.Annotations = Merge(template.Annotations, map[string]string{checksumAnnotation: hex.EncodeToString(sum.Sum(nil))[:32]})
	if len(variables) > 0 {
		slices.Sort(variables)
		// As lines of a block, the values stay text whatever Flux fills in.
		template.Annotations[variablesAnnotation] = strings.Join(slices.Compact(variables), "\n") + "\n"
	}
}

func nameAfterContent(job *batchv1.Job) {
	sum := sha256.New()
	write(sum, job.Name)
	writeNode(sum, encode.Node(&job.Spec))
	base := job.Name[:min(len(job.Name), longestJobName-jobHashLength-1)]
	job.Name = strings.TrimRight(base, "-.") + "-" + hex.EncodeToString(sum.Sum(nil))[:jobHashLength]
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
