package patch

import (
	"cmp"
	"slices"

	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/validation"
	psapi "k8s.io/pod-security-admission/api"
	"k8s.io/pod-security-admission/policy"

	"github.com/awx-krm/awx-krm/generators/internal/check"
	"github.com/awx-krm/awx-krm/generators/internal/input"
	"github.com/awx-krm/awx-krm/generators/internal/kube"
	"github.com/awx-krm/awx-krm/generators/internal/suggest"
	"github.com/awx-krm/awx-krm/internal/codes"
)

// podPath is where a workload has its pod template.
func podPath(workload kube.Object) string {
	if _, scheduled := workload.(*batchv1.CronJob); scheduled {
		return "spec.jobTemplate.spec.template"
	}
	return "spec.template"
}

// checkRestricted asks the API server's own admission code.
func checkRestricted(found *input.Object, patched kube.Object) {
	template := kube.PodOf(patched)
	if template == nil {
		return
	}
	evaluator, err := policy.NewEvaluator(policy.DefaultChecks(), nil)
	if err != nil {
		panic(err) // the library's own checks are valid
	}
	level := psapi.LevelVersion{Level: psapi.LevelRestricted, Version: psapi.LatestVersion()}
	if result := policy.AggregateCheckResults(evaluator.EvaluatePod(level, &template.ObjectMeta, &template.Spec)); !result.Allowed {
		found.Errorf(podPath(patched), "breaks pod_security: restricted: %s", result.ForbiddenDetail())
	}
}

func (a at) pod(pod, built *corev1.PodSpec, workload kube.Object) {
	volumes := append(volumeNames(pod), claimTemplateNames(workload)...)
	a.in(".containers").errorIf(len(pod.Containers) == 0, "needs at least one container")
	unique(a, containerNames(pod), func(name string) string { return "the container " + name })
	unique(a, volumeNames(pod), func(name string) string { return "the volume " + name })
	for _, c := range pod.InitContainers {
		entry := a.in(".initContainers[%s]", c.Name)
		entry.container(c, containerNames(built), volumes)
		entry.errorIf(c.RestartPolicy == nil && (c.StartupProbe != nil || c.ReadinessProbe != nil || c.LivenessProbe != nil || c.Lifecycle != nil),
			"has a probe or a hook, which only a sidecar may; add restartPolicy: Always")
	}
	// The builders give a restart policy to the pods of Jobs alone.
	inJob := built.RestartPolicy != ""
	for _, c := range pod.Containers {
		entry := a.in(".containers[%s]", c.Name)
		entry.container(c, containerNames(built), volumes)
		if inJob && c.Image != "" && len(pod.Containers) > 1 && !slices.Contains(containerNames(built), c.Name) {
			a.found.Notef(codes.SidecarInJob, entry.path, "keeps the Job from ending for as long as it runs; put a sidecar under initContainers, with restartPolicy: Always")
		}
	}
	if !inJob {
		oneOf(a.in(".restartPolicy"), pod.RestartPolicy, "Always")
	}
	a.dns(pod)
}

func (a at) container(c corev1.Container, generated, volumes []string) {
	check.Format(a.found, a.path+".name", "namespace", c.Name)
	a.errorIf(c.Image == "", "has no image; give it one, or use the name of a container that the pod has, one of %v%s", generated, suggest.Hint(c.Name, generated))
	if c.RestartPolicy != nil {
		oneOf(a.in(".restartPolicy"), *c.RestartPolicy, "Always", "OnFailure", "Never")
	}
	for _, mount := range c.VolumeMounts {
		a.in(".volumeMounts").errorIf(!slices.Contains(volumes, mount.Name), "names the volume %s, which the pod lacks%s", mount.Name, suggest.Hint(mount.Name, volumes))
	}
	unique(a.in(".volumeMounts"), c.VolumeMounts, func(m corev1.VolumeMount) string { return "the path " + m.MountPath })
	unique(a.in(".env"), c.Env, func(v corev1.EnvVar) string { return v.Name })
	for i, port := range c.Ports {
		entry := a.in(".ports[%d]", i)
		entry.in(".containerPort").port(port.ContainerPort)
		entry.in(".name").errorIf(port.Name != "" && len(validation.IsValidPortName(port.Name)) > 0, "must be at most 15 lower-case letters, digits and hyphens")
		oneOf(entry.in(".protocol"), port.Protocol, "TCP", "UDP", "SCTP")
	}
	a.in(".startupProbe").probe(c.StartupProbe)
	a.in(".readinessProbe").probe(c.ReadinessProbe)
	a.in(".livenessProbe").probe(c.LivenessProbe)
	if s := c.SecurityContext; s != nil && s.Privileged != nil && s.AllowPrivilegeEscalation != nil {
		a.in(".securityContext.privileged").errorIf(*s.Privileged && !*s.AllowPrivilegeEscalation, "conflicts with allowPrivilegeEscalation: false; remove one")
	}
}

func (a at) probe(p *corev1.Probe) {
	if p != nil {
		handlers := slices.DeleteFunc([]bool{p.Exec != nil, p.HTTPGet != nil, p.TCPSocket != nil, p.GRPC != nil}, func(set bool) bool { return !set })
		a.errorIf(len(handlers) != 1, "needs exactly one of exec, httpGet, tcpSocket and grpc; to replace one, set it to null")
	}
}

func (a at) dns(pod *corev1.PodSpec) {
	oneOf(a.in(".dnsPolicy"), pod.DNSPolicy, "ClusterFirst", "ClusterFirstWithHostNet", "Default", "None")
	config := cmp.Or(pod.DNSConfig, &corev1.PodDNSConfig{})
	servers := a.in(".dnsConfig.nameservers")
	servers.errorIf(pod.DNSPolicy == corev1.DNSNone && len(config.Nameservers) == 0, "is required with dnsPolicy None; add it")
	servers.errorIf(len(config.Nameservers) > 3, "can have at most 3 entries")
	for _, server := range config.Nameservers {
		check.Format(a.found, servers.path, "ip", server)
	}
	for i, option := range config.Options {
		a.in(".dnsConfig.options[%d].name", i).errorIf(option.Name == "", "is required; add it")
	}
}

func containerNames(pod *corev1.PodSpec) []string {
	var names []string
	for _, c := range slices.Concat(pod.InitContainers, pod.Containers) {
		names = append(names, c.Name)
	}
	return names
}

func volumeNames(pod *corev1.PodSpec) []string {
	var names []string
	for _, volume := range pod.Volumes {
		names = append(names, volume.Name)
	}
	return names
}
