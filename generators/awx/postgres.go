package awx

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/awx-krm/awx-krm/generators/awx/spec"
	"github.com/awx-krm/awx-krm/generators/internal/kube"
	"github.com/awx-krm/awx-krm/internal/flux"
	"github.com/awx-krm/awx-krm/internal/instance"
	"github.com/awx-krm/awx-krm/scripts"
)

const (
	postgresConfigDir  = "/opt/app-root/src/postgresql-cfg"
	postgresConfigFile = "99-overrides.conf"
)

// servers has a spec for each managed server. The old one is rendered as it was, so that it does not restart while AWX still uses it.
func servers(a *spec.AWX) []*spec.AWX {
	old := a.OldServer()
	return slices.Concat(kube.If(a.Managed, a), kube.If(old != nil, old))
}

func postgres(a *spec.AWX) []kube.Object {
	var objects []kube.Object
	for _, server := range servers(a) {
		objects = append(objects, postgresService(server), postgresStatefulSet(server))
	}
	if objects == nil {
		return nil
	}
	return slices.Concat(postgresSettings(a), restartRole(a), objects)
}

func postgresStatefulSet(a *spec.AWX) *appsv1.StatefulSet {
	replicas := int32(1)
	if a.IdleDeployment {
		replicas = 0
	}
	template := postgresPod(a).Template()
	// The five minutes are for writing what it has in memory. Killed, it would start with a recovery.
	template.Spec.TerminationGracePeriodSeconds = new(longestDrain(a) + 300)
	// As process 1, the server would inherit the children of a probe that timed out, and take their end for a crash of its own.
	template.Spec.ShareProcessNamespace = new(true)
	return &appsv1.StatefulSet{
		ObjectMeta: postgresMeta(a),
		Spec: appsv1.StatefulSetSpec{
			Replicas: &replicas,
			Selector: &metav1.LabelSelector{MatchLabels: a.PostgresPodSelector(a.PostgresMajorVersion)},
			// No Service has this name, but the field cannot change on a live instance.
			ServiceName:     a.Name,
			Template:        template,
			MinReadySeconds: restartHold(a),
			// The claim template is immutable too, so add nothing to it. Its PVC is not in Git, so nothing prunes it.
			VolumeClaimTemplates: []corev1.PersistentVolumeClaim{{
				// The API server fills these in, and Argo CD would report that as drift after a server-side apply.
				TypeMeta:   metav1.TypeMeta{APIVersion: "v1", Kind: "PersistentVolumeClaim"},
				ObjectMeta: metav1.ObjectMeta{Name: a.PostgresVolume()},
				Spec: corev1.PersistentVolumeClaimSpec{
					AccessModes:      []corev1.PersistentVolumeAccessMode{corev1.ReadWriteOnce},
					Resources:        a.PostgresStorageRequirements,
					StorageClassName: a.PostgresStorageClass,
				},
			}},
		},
	}
}

// longestDrain is how long a server that is told to stop serves the running jobs.
// It is never under the default, so that a shorter drain restarts no database, nor over PostgreSQL's longest timeout.
func longestDrain(a *spec.AWX) int64 {
	return min(max(a.TerminationGracePeriodSeconds, 3600), math.MaxInt32/1000)
}

func postgresPod(a *spec.AWX) kube.Pod {
	security, serverSecurity := a.DatabaseSecurity().Split()
	return kube.Pod{
		Labels:      postgresMeta(a).Labels,
		Annotations: a.PostgresAnnotations,
		PullSecrets: a.ImagePullSecrets,
		PullPolicy:  a.ImagePullPolicy,
		Placement:   kube.Placement{NodeSelector: a.PostgresSelector, Tolerations: a.PostgresTolerations, PriorityClass: a.PostgresPriorityClass},
		Security:    security,
		Init:        kube.If(a.InitializesDataVolume(), postgresInit(a)),
		Containers:  []kube.Container{postgresServer(a, serverSecurity)},
		Volumes:     a.PostgresExtraVolumes,
	}
}

func postgresServer(a *spec.AWX, security *corev1.SecurityContext) kube.Container {
	secret, keys := a.Secrets.Database.Name, a.PostgresSecretKeys
	c := postgresContainer(a, instance.PostgresContainer)
	c.Command, c.Args = postgresCommand(a)
	c.Resources = a.PostgresResourceRequirements
	c.SecurityContext, c.Scratch = security, postgresScratch()
	c.Ports = []corev1.ContainerPort{{Name: a.PostgresVolume(), ContainerPort: spec.PostgresPort}}
	c.ReadinessProbe = &corev1.Probe{ProbeHandler: kube.Exec(kube.Shell(scripts.Text("probe-postgres.sh"))...), PeriodSeconds: 5, TimeoutSeconds: 5, FailureThreshold: 6}
	stop := append(kube.Shell(scripts.Text("stop-postgres.sh")), "stop-postgres", strconv.FormatInt(longestDrain(a), 10))
	c.Lifecycle = &corev1.Lifecycle{PreStop: &corev1.LifecycleHandler{Exec: &corev1.ExecAction{Command: stop}}}
	c.Env = []corev1.EnvVar{
		// The default image (sclorg) reads these three, and Docker's postgres image the rest.
		kube.SecretEnv("POSTGRESQL_DATABASE", secret, keys.Database),
		kube.SecretEnv("POSTGRESQL_USER", secret, keys.Username),
		kube.SecretEnv("POSTGRESQL_PASSWORD", secret, keys.Password),
		kube.SecretEnv("POSTGRES_DB", secret, keys.Database),
		kube.SecretEnv("POSTGRES_USER", secret, keys.Username),
		kube.SecretEnv("POSTGRES_PASSWORD", secret, keys.Password),
		{Name: "PGDATA", Value: instance.PostgresData},
		{Name: "POSTGRES_INITDB_ARGS", Value: "--auth-host=scram-sha-256"},
		{Name: "POSTGRES_HOST_AUTH_METHOD", Value: "scram-sha-256"},
	}
	// Unlike the variables, these files follow the Secret. The probe sets the password from them.
	login := kube.SecretVolume(instance.DatabaseVolume, secret, kube.Item(keys.Username, "username"), kube.Item(keys.Password, "password"))
	c.Mounts = append(c.Mounts, login.At(SecretsDir+"database"))
	if len(a.PostgresExtraSettings) > 0 {
		overrides := kube.ConfigMapVolume("awx-krm-postgres-settings", a.Named("postgres-extra-settings"))
		c.Mounts = append(c.Mounts, overrides.FileAt(postgresConfigFile, postgresConfigDir+"/"+postgresConfigFile))
	}
	return c
}

func postgresInit(a *spec.AWX) kube.Container {
	c := postgresContainer(a, "init")
	c.Command = kube.Shell(a.PostgresInitContainerCommands)
	c.Resources, c.Scratch = CompleteLimits(a, *a.PostgresInitContainerResourceRequirements), scratch("init", "/tmp")
	c.SecurityContext = &corev1.SecurityContext{RunAsUser: new(int64(0))}
	if a.PostgresSecurityContextSettings.Capabilities != nil {
		// The user may have dropped these, and root needs them to chown the data folder.
		c.SecurityContext.Capabilities = &corev1.Capabilities{Add: []corev1.Capability{"CHOWN", "DAC_OVERRIDE", "FOWNER"}}
	}
	return c
}

func postgresContainer(a *spec.AWX, name string) kube.Container {
	// During an upgrade, an extra mount of the old data volume goes to the old server only.
	old := a.OldServer()
	mounts := slices.DeleteFunc(slices.Clone(a.PostgresExtraVolumeMounts), func(mount corev1.VolumeMount) bool {
		return old != nil && mount.Name != a.PostgresVolume() && mount.Name == old.PostgresVolume()
	})
	return kube.Container{
		Container: corev1.Container{Name: name, Image: a.Refs.Postgres, VolumeMounts: mounts},
		Mounts:    []kube.Mount{{Volume: kube.ClaimTemplateVolume(a.PostgresVolume()), Path: instance.PostgresMount, SubPath: "data"}},
	}
}

func postgresService(a *spec.AWX) *corev1.Service {
	return &corev1.Service{
		ObjectMeta: postgresMeta(a),
		Spec: corev1.ServiceSpec{
			ClusterIP: corev1.ClusterIPNone,
			// Otherwise a probe that times out on a busy node takes the name out of DNS, and AWX crashes.
			PublishNotReadyAddresses: true,
			Ports:                    []corev1.ServicePort{{Port: spec.PostgresPort}},
			Selector:                 kube.Merge(a.PostgresPodSelector(a.PostgresMajorVersion), map[string]string{instance.LabelPartOf: a.Name}),
		},
	}
}

var postgresEscapes = strings.NewReplacer(`\`, `\\`, `'`, `''`, "\n", `\n`, "\r", `\r`, "$$", `$\044`)

func postgresSettings(a *spec.AWX) []kube.Object {
	if len(a.PostgresExtraSettings) == 0 {
		return nil
	}
	var conf strings.Builder
	for _, s := range a.PostgresExtraSettings {
		fmt.Fprintf(&conf, "%s = '%s'\n", s.Setting, flux.EscapeAroundVariables(s.Value, postgresEscapes.Replace))
	}
	return []kube.Object{&corev1.ConfigMap{
		ObjectMeta: meta(a, a.Named("postgres-extra-settings")),
		Data:       map[string]string{postgresConfigFile: conf.String()},
	}}
}

func postgresMeta(a *spec.AWX) metav1.ObjectMeta {
	major := a.PostgresMajorVersion
	return kube.Meta(a.PostgresName(major), a.Namespace, kube.Merge(a.CommonLabels(), a.PostgresPodSelector(major)))
}
