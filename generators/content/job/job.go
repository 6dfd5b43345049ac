// Package job builds the objects that put content into an AWX: the ConfigMaps, one Job for all of its AWXContents,
// and a CronJob for each that has a schedule.
package job

import (
	"crypto/sha256"
	"fmt"
	"slices"

	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/awx-krm/awx-krm/generators/awx/spec"
	"github.com/awx-krm/awx-krm/generators/internal/kube"
	"github.com/awx-krm/awx-krm/internal/content"
	"github.com/awx-krm/awx-krm/internal/instance"
	"github.com/awx-krm/awx-krm/scripts"
)

const module = "content"

// A scheduled run that is stuck would hold up the schedule for ever, and fail nothing.
const longestScheduledRun = 2 * 60 * 60

// Resource is a finished AWXContent.
type Resource struct {
	Name string
	instance.ContentResource
	Items []content.Item
}

// Build returns the objects of all AWXContents of an AWX, which are in the order of their names.
func Build(a *spec.AWX, resources []Resource, variables content.Variables) []kube.Object {
	var items []content.Item
	for _, r := range resources {
		items = append(items, r.Items...)
	}
	parts, secrets := partsOf(a, items), secretKeys(items)
	files := scripts.Python(module)
	pod := podOf(a, slices.Concat(files, []string{instance.JobFile}, kube.If(len(variables) > 0, content.VariablesFile)), parts, secrets)
	config := configOf(a, resources, parts, secrets)
	config.Digest = fmt.Sprintf("%.16x", sha256.Sum256([]byte(kube.JSON([]any{config, pod.Template().Spec}))))
	pod = withVariable(pod, "CONTENT_DIGEST", config.Digest)

	data := kube.ScriptData(files...)
	data[instance.JobFile] = kube.JSON(config)
	if len(variables) > 0 {
		data[content.VariablesFile] = variables.File()
	}
	objects := []kube.Object{&corev1.ConfigMap{ObjectMeta: meta(a, instance.ContentScriptsName(a.Name)), Data: data}}
	for _, part := range parts {
		objects = append(objects, part)
	}
	for i, r := range resources {
		pod.ServiceAccount = instance.Content.Name(r.Name)
		objects = slices.Concat(objects,
			kube.If(i == 0 || r.Schedule != "", serviceAccount(a, pod.ServiceAccount)...),
			// idle_deployment stops AWX, so the Job would wait for ever.
			kube.If[kube.Object](i == 0 && !a.IdleDeployment, job(a, pod)),
			kube.If[kube.Object](r.Schedule != "", cronJob(a, r, pod)),
		)
	}
	return objects
}

func meta(a *spec.AWX, name string, annotations ...map[string]string) metav1.ObjectMeta {
	return kube.Meta(name, a.Namespace, a.RoleLabels(instance.Content), annotations...)
}

// serviceAccount may read what the present commit asks for, and delete the Jobs that it has replaced.
func serviceAccount(a *spec.AWX, name string) []kube.Object {
	return kube.ServiceAccountWithRole(meta(a, name), nil,
		kube.Allow("configmaps", []string{instance.ContentScriptsName(a.Name), instance.StateName(a.Name)}, "get"),
		kube.AllowIn("batch", "jobs", "list", "delete"),
	)
}

// job has no deadline, since a restore may take hours. It is safe to kill, so a GitOps tool may replace it.
func job(a *spec.AWX, pod kube.Pod) *batchv1.Job {
	job := kube.Job(meta(a, pod.ServiceAccount, kube.ForceReplaceAnnotations()), pod)
	job.Spec.PodFailurePolicy = kube.FailOnExitCode(instance.ExitRefused)
	return job
}

func cronJob(a *spec.AWX, r Resource, pod kube.Pod) *batchv1.CronJob {
	run := job(a, withVariable(pod, "CONTENT_RESOURCE", r.Name))
	run.Spec.BackoffLimit, run.Spec.ActiveDeadlineSeconds = new(int32(2)), new(int64(longestScheduledRun))
	return &batchv1.CronJob{
		ObjectMeta: meta(a, pod.ServiceAccount),
		Spec: batchv1.CronJobSpec{
			Schedule:          r.Schedule,
			ConcurrencyPolicy: batchv1.ForbidConcurrent,
			Suspend:           kube.OrNil(a.IdleDeployment),
			JobTemplate:       batchv1.JobTemplateSpec{ObjectMeta: metav1.ObjectMeta{Labels: run.Labels}, Spec: run.Spec},
		},
	}
}
