// Package backup builds the Jobs that copy an instance's data: those of AWXBackup and AWXRestore,
// and those of an AWX's postgres_upgrade_from and old_postgres_configuration_secret.
//
// Only the PostgreSQL image has the right pg_dump, and only the AWX image has Python. So each pod
// runs containers in sequence: Python checks what to do and writes an env file to a shared volume,
// a shell script dumps or loads the database, and Python records the result.
package backup

import (
	"cmp"
	"maps"
	"reflect"
	"slices"
	"strings"

	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/awx-krm/awx-krm/generators/awx"
	"github.com/awx-krm/awx-krm/generators/awx/spec"
	"github.com/awx-krm/awx-krm/generators/internal/kube"
	"github.com/awx-krm/awx-krm/internal/instance"
	"github.com/awx-krm/awx-krm/scripts"
)

// The scripts use the same paths.
const (
	scratchDir = "/scratch"
	backupsDir = "/backups"
)

// job gathers the parts of a Job, its ServiceAccount and its ConfigMap, which share one name.
type job struct {
	awx           *spec.AWX
	name          string
	postgresImage string
	resources     corev1.ResourceRequirements
	pod           kube.Pod
	rules         []rbacv1.PolicyRule
	// inputs are mounted in the Python containers only, and data in every container.
	inputs, data []kube.Mount
	// env is for the Python containers only.
	env   []corev1.EnvVar
	files map[string]string
}

func newJob(a *spec.AWX, resource string, role instance.Role) *job {
	name := role.Name(resource)
	j := &job{awx: a, name: name, postgresImage: a.Refs.Postgres, pod: awx.JobPod(a, role), files: map[string]string{}}
	j.pod.ServiceAccount, j.pod.Security = name, security(a)
	j.pod.Init = nil // the scripts add the CA bundle themselves, since a restore may be what brings it back
	j.inputs = awx.CATrustBundleMounts(a)
	return j
}

// job starts the resource's Job.
func (c *Common) job(s target, role instance.Role, resources corev1.ResourceRequirements) *job {
	j := newJob(s.awx, s.Name, role)
	j.postgresImage, j.resources = s.postgresImage, awx.CompleteLimits(s.awx, resources)
	j.pod.PullPolicy = c.ImagePullPolicy
	if len(c.DBManagementPodNodeSelector) > 0 {
		j.pod.Placement.NodeSelector = c.DBManagementPodNodeSelector
	}
	for _, key := range c.AdditionalLabels {
		if value, ok := s.Labels[key]; ok {
			j.pod.Labels[key] = cmp.Or(j.pod.Labels[key], value)
		}
	}
	return j
}

// security always meets the restricted Pod Security Standard, since copying needs no privilege.
// All containers run as one user, so that each can read what the one before wrote.
func security(a *spec.AWX) kube.Security {
	copied := *a
	if reflect.ValueOf(a.PostgresSecurityContextSettings).IsZero() {
		copied.PostgresSecurityContextSettings = a.SecurityContextSettings
	}
	s := copied.DatabaseSecurity()
	s.Privileged, s.Capabilities = nil, nil
	if user := cmp.Or(s.RunAsUser, new(int64)); *user == 0 {
		s.RunAsUser = nil
		if !a.OnOpenShift() {
			s.RunAsUser = new(spec.PostgresUser) // as in the operator's backups, so either tool can read the other's files
		}
	}
	return s.Restricted()
}

func (j *job) addScripts(names ...string) {
	maps.Copy(j.files, kube.ScriptData(names...))
}

// addSecret mounts a Secret as optional. The scripts handle a missing one.
func (j *job) addSecret(folder, name string) {
	if name != "" {
		volume := kube.SecretVolume("awx-krm-"+folder, name)
		volume.Secret.Optional = new(true)
		j.inputs = append(j.inputs, volume.At(awx.SecretsDir+folder))
	}
}

func (j *job) addS3(s3 *S3) {
	if s3 != nil {
		j.addScripts(scripts.Python("bucket")...)
		j.addSecret("s3", s3.CredentialsSecret)
		j.env = append(j.env, awx.ProxyEnv(j.awx)...)
	}
}

// addStages adds a container for each stage: "prepare", those in between, and "finish". A stage whose name
// ends in .sh is a shell script in the PostgreSQL image. Any other is run by the Python module, which reads config.
func (j *job) addStages(config any, module string, between ...string) {
	j.addScripts(scripts.Python(module)...)
	for _, name := range between {
		j.addScripts(kube.If(isShell(name), name)...)
	}
	j.files[instance.JobFile] = kube.JSON(config)

	for _, name := range append([]string{"prepare"}, between...) {
		if isShell(name) {
			j.pod.Init = append(j.pod.Init, j.shell(name))
		} else {
			j.pod.Init = append(j.pod.Init, j.python(module, name))
		}
	}
	j.pod.Containers = []kube.Container{j.python(module, "finish")}
}

func isShell(name string) bool {
	return strings.HasSuffix(name, ".sh")
}

func (j *job) python(module, stage string) kube.Container {
	c := j.container(stage, j.awx.Refs.AWX)
	c.Args = []string{"awx-python", "-Bu", scripts.Dir, module, stage}
	c.Env = slices.Concat(c.Env, awx.JobEnv(), j.env)
	c.Mounts = append(c.Mounts, j.inputs...)
	return c
}

func (j *job) shell(script string) kube.Container {
	c := j.container(strings.TrimSuffix(script, ".sh"), j.postgresImage)
	c.Command = []string{"bash", scripts.Dir + "/" + script, awx.WorkDir}
	return c
}

func (j *job) container(name, image string) kube.Container {
	files := kube.ScriptsMount(instance.JobScriptsVolume, j.name, slices.Sorted(maps.Keys(j.files))...)
	return kube.Container{
		Container: corev1.Container{
			Name:                     name,
			Image:                    image,
			Env:                      []corev1.EnvVar{{Name: "TMPDIR", Value: awx.WorkDir}},
			Resources:                j.resources,
			TerminationMessagePolicy: corev1.TerminationMessageFallbackToLogsOnError,
		},
		Mounts: append([]kube.Mount{files, awx.WorkMount()}, j.data...),
	}
}

// rbacAndConfigMap builds what the Job needs: its ServiceAccount, Role, RoleBinding and scripts.
func (j *job) rbacAndConfigMap() []kube.Object {
	return append(kube.ServiceAccountWithRole(j.meta(), nil, j.rules...), &corev1.ConfigMap{ObjectMeta: j.meta(), Data: j.files})
}

// build builds the Job. It has no ForceReplaceAnnotations: Argo CD would kill it at each full sync.
func (j *job) build() *batchv1.Job {
	job := kube.Job(j.meta(), j.pod)
	job.Spec.PodFailurePolicy = kube.FailOnExitCode(instance.ExitRefused)
	return job
}

func (j *job) meta() metav1.ObjectMeta {
	return kube.Meta(j.name, j.awx.Namespace, j.pod.Labels)
}
