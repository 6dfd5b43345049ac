// Package backup builds the Jobs that copy an instance's data: those of AWXBackup
// and AWXRestore, and the moves that an AWX asks for.
//
// Only the PostgreSQL image has the right pg_dump, and only the AWX image has Python.
// So each pod is a row of containers: Python decides and leaves its orders in a shared
// folder, a shell script dumps or loads, and Python makes the result count.
package backup

import (
	"cmp"
	"embed"
	"reflect"
	"slices"

	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/awx-krm/awx-krm/generators/awx"
	"github.com/awx-krm/awx-krm/generators/awx/spec"
	"github.com/awx-krm/awx-krm/generators/internal/kube"
)

// No script may hold ${ or $$, which Flux would replace.
//
//go:embed scripts/*.py scripts/*.sh scripts/*.sql
var scripts embed.FS

// The scripts have these too.
const (
	scriptsDir = "/opt/awx-krm"
	inputsDir  = "/etc/awx-krm/"
	workDir    = "/var/run/awx-krm"
	scratchDir = "/scratch"
	backupsDir = "/backups"
)

// postgresUser is the operator's choice too, so either tool can read the other's files.
const postgresUser = 26

// job gathers the parts of a Job, its account and its ConfigMap, which share one name.
type job struct {
	awx           *spec.AWX
	name          string
	postgresImage string
	resources     corev1.ResourceRequirements
	pod           kube.Pod
	rules         []rbacv1.PolicyRule
	// inputs go to the Python containers, and data to all.
	inputs, data []kube.Mount
	config       map[string]any
	files        map[string]string
}

func newJob(a *spec.AWX, name, component string) *job {
	j := &job{awx: a, name: name, postgresImage: a.Refs.Postgres, pod: awx.JobPod(a, component), config: map[string]any{}}
	j.pod.Account, j.pod.Security = name, security(a)
	j.pod.Init = nil // the scripts add the CA bundle themselves, since a restore may be what brings it back
	j.files = map[string]string{"kube_api.py": awx.SharedScript("kube_api.py"), "refusal.py": awx.SharedScript("refusal.py")}
	j.addScripts("job.py", "database.py")
	return j
}

// security is always restricted, since copying needs no privilege. All containers
// run as one user, so that each can read what the one before wrote.
func security(a *spec.AWX) kube.Security {
	instance := *a
	if reflect.ValueOf(a.PostgresSecurityContextSettings).IsZero() {
		instance.PostgresSecurityContextSettings = a.SecurityContextSettings
	}
	s := instance.DatabaseSecurity()
	s.Privileged, s.Capabilities = nil, nil
	if user := cmp.Or(s.RunAsUser, new(int64)); *user == 0 {
		s.RunAsUser = nil
		if !a.OnOpenShift() {
			s.RunAsUser = new(int64(postgresUser))
		}
	}
	return s.Restricted()
}

func (j *job) addScripts(names ...string) {
	for _, name := range names {
		j.files[name] = kube.Script(scripts, "scripts/"+name)
	}
}

// addSecret mounts a Secret whose absence the scripts deal with.
func (j *job) addSecret(folder, name string) {
	if name != "" {
		volume := kube.SecretVolume("awx-krm-"+folder, name)
		volume.Secret.Optional = new(true)
		j.inputs = append(j.inputs, volume.At(inputsDir+folder))
	}
}

func (j *job) addS3(s3 *S3) {
	j.addScripts("store.py")
	j.config["s3"] = s3
	if s3 != nil {
		j.addScripts("bucket.py")
		j.addSecret("s3", s3.CredentialsSecret)
	}
}

// run makes the pod's containers: Python's prepare, the shell scripts, and Python's finish.
func (j *job) run(script string, shellScripts ...string) {
	j.addScripts(script)
	python := func(stage string) kube.Container {
		c := j.container(stage, j.awx.Refs.AWX)
		c.Args = []string{"awx-python", "-Bu", scriptsDir + "/" + script, stage}
		c.Env = append(c.Env, awx.RefusalEnv()...)
		c.Mounts = append(c.Mounts, j.inputs...)
		return c
	}
	j.pod.Init = []kube.Container{python("prepare")}
	for _, name := range shellScripts {
		j.addScripts(name + ".sh")
		c := j.container(name, j.postgresImage)
		c.Command = []string{"bash", scriptsDir + "/" + name + ".sh"}
		j.pod.Init = append(j.pod.Init, c)
	}
	j.pod.Containers = []kube.Container{python("finish")}
}

func (j *job) container(name, image string) kube.Container {
	work := kube.EmptyDir("awx-krm-work")
	work.EmptyDir.Medium = corev1.StorageMediumMemory // it holds passwords
	return kube.Container{
		Container: corev1.Container{
			Name:                     name,
			Image:                    image,
			Env:                      []corev1.EnvVar{{Name: "TMPDIR", Value: workDir}},
			Resources:                j.resources,
			TerminationMessagePolicy: corev1.TerminationMessageFallbackToLogsOnError,
		},
		Mounts: slices.Concat([]kube.Mount{kube.ConfigMapVolume("awx-krm-scripts", j.name).At(scriptsDir), work.At(workDir)}, j.data),
	}
}

// support builds the account and the ConfigMap.
func (j *job) support() []kube.Object {
	data := kube.Merge(j.files, map[string]string{"job.json": kube.JSON(j.config)})
	return append(kube.Account(j.meta(), nil, append(j.rules, awx.RefusalRule())...), &corev1.ConfigMap{ObjectMeta: j.meta(), Data: data})
}

// build builds the Job. It is not Replaceable: Argo CD would kill it at each full sync.
func (j *job) build() *batchv1.Job {
	return kube.Job(j.meta(), j.pod)
}

func (j *job) meta() metav1.ObjectMeta {
	return kube.Meta(j.name, j.awx.Namespace, j.pod.Labels)
}
