package edge

import (
	"fmt"
	"slices"
	"strings"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	discoveryv1 "k8s.io/api/discovery/v1"
	networkingv1 "k8s.io/api/networking/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	"k8s.io/apimachinery/pkg/util/intstr"

	"github.com/awx-krm/awx-krm/generators/internal/kube"
)

// Traefik listens on high ports, so that it needs neither root nor a capability.
const (
	httpPort  = 8000
	httpsPort = 8443
	pingPort  = 8080
)

// noTelemetryArgs turn off Traefik's version check and usage reports.
var noTelemetryArgs = []string{"--global.checknewversion=false", "--global.sendanonymoususage=false"}

func managedArgs(e *Edge) []string {
	const provider = "--providers.kubernetesingressnginx"
	return slices.Concat(noTelemetryArgs, []string{
		fmt.Sprintf("--entrypoints.web.address=:%d", httpPort),
		fmt.Sprintf("--entrypoints.websecure.address=:%d", httpsPort),
		fmt.Sprintf("--entrypoints.traefik.address=:%d", pingPort),
		"--entrypoints.websecure.http.tls=true",
		"--ping=true",
		provider + "=true",
		provider + ".httpentrypoint=web",
		provider + ".httpsentrypoint=websecure",
		provider + ".ingressclass=" + e.IngressClassName,
		// Match the IngressClass by name only. No class has this controller, so two EdgeIngresses never serve each other's Ingresses.
		provider + ".ingressclassbyname=true",
		provider + ".controllerclass=awx-krm.dev/none",
		fmt.Sprintf("%s.watchingresswithoutclass=%t", provider, e.DefaultIngressClass),
		provider + ".defaultbackendservice=$(POD_NAMESPACE)/" + name(e, defaultBackend),
	}, kube.If(len(e.PublishAddresses) > 0, provider+".publishstatusaddress="+strings.Join(e.PublishAddresses, ",")))
}

func controllerDaemonSet(e *Edge) *appsv1.DaemonSet {
	ping := corev1.ProbeHandler{HTTPGet: &corev1.HTTPGetAction{Path: "/ping", Port: intstr.FromString("ping")}}
	p := pod(e, controller, kube.Container{
		Container: corev1.Container{
			Name:  "traefik",
			Image: e.Image,
			Args:  append(managedArgs(e), e.ExtraArgs...),
			Env:   []corev1.EnvVar{kube.FieldEnv("POD_NAMESPACE", "metadata.namespace")},
			Ports: []corev1.ContainerPort{
				{Name: "http", ContainerPort: httpPort, HostPort: 80},
				{Name: "https", ContainerPort: httpsPort, HostPort: 443},
				{Name: "ping", ContainerPort: pingPort},
			},
			ReadinessProbe: &corev1.Probe{ProbeHandler: ping, PeriodSeconds: 5, TimeoutSeconds: 3},
			LivenessProbe:  &corev1.Probe{ProbeHandler: ping, TimeoutSeconds: 3, FailureThreshold: 6},
			Resources:      e.Resources,
		},
		// For Ingresses that turn buffering on.
		Mounts: []kube.Mount{kube.EmptyDir("tmp").At("/tmp")},
	})
	p.ServiceAccount = name(e, controller)
	return daemonSet(e, controller, p.Template())
}

func controllerService(e *Edge) *corev1.Service {
	return &corev1.Service{
		ObjectMeta: meta(e, controller),
		Spec: corev1.ServiceSpec{
			Selector: selector(e, controller),
			Ports: []corev1.ServicePort{
				{Name: "http", Port: 80, TargetPort: intstr.FromString("http")},
				{Name: "https", Port: 443, TargetPort: intstr.FromString("https")},
			},
		},
	}
}

func ingressClass(e *Edge) *networkingv1.IngressClass {
	class := &networkingv1.IngressClass{
		ObjectMeta: kube.Meta(e.IngressClassName, "", labels(e, controller)),
		// The field is immutable. With ingress-nginx's value, this can be applied over the class that ingress-nginx created.
		Spec: networkingv1.IngressClassSpec{Controller: "k8s.io/ingress-nginx"},
	}
	if e.DefaultIngressClass {
		class.Annotations[networkingv1.AnnotationIsDefaultIngressClass] = "true"
	}
	return class
}

func controllerRBAC(e *Edge) []kube.Object {
	account := meta(e, controller)
	// Neither the namespace nor the name can hold a dot, so no two EdgeIngresses get the same name.
	clusterWide := kube.Meta("edge-ingress."+e.Namespace+"."+e.Name, "", account.Labels)
	watch := []string{"list", "watch"}
	rules := slices.Concat([]rbacv1.PolicyRule{
		{APIGroups: []string{corev1.GroupName}, Resources: []string{"configmaps", "secrets", "services"}, Verbs: watch},
		{APIGroups: []string{discoveryv1.GroupName}, Resources: []string{"endpointslices"}, Verbs: watch},
		{APIGroups: []string{networkingv1.GroupName}, Resources: []string{"ingressclasses", "ingresses"}, Verbs: watch},
	}, kube.If(len(e.PublishAddresses) > 0,
		rbacv1.PolicyRule{APIGroups: []string{networkingv1.GroupName}, Resources: []string{"ingresses/status"}, Verbs: []string{"update"}},
	))
	return []kube.Object{
		&corev1.ServiceAccount{ObjectMeta: account},
		&rbacv1.ClusterRole{ObjectMeta: clusterWide, Rules: rules},
		&rbacv1.ClusterRoleBinding{
			ObjectMeta: clusterWide,
			Subjects:   []rbacv1.Subject{{Kind: rbacv1.ServiceAccountKind, Name: account.Name, Namespace: account.Namespace}},
			RoleRef:    rbacv1.RoleRef{APIGroup: rbacv1.GroupName, Kind: "ClusterRole", Name: clusterWide.Name},
		},
	}
}
