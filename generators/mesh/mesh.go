// Package mesh builds the objects of an AWXMeshIngress. The AWX's migration Job registers it.
package mesh

import (
	"embed"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"sync"
	"text/template"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	networkingv1 "k8s.io/api/networking/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/intstr"

	"github.com/awx-krm/awx-krm/generators/awx"
	"github.com/awx-krm/awx-krm/generators/internal/kube"
	"github.com/awx-krm/awx-krm/internal/instance"
	"github.com/awx-krm/awx-krm/scripts"
)

// taskStartSeconds allows for the start of a new task pod, since the old one begins to drain only then.
const taskStartSeconds = 600

//go:embed receptor.yaml.tmpl
var files embed.FS

var templates = sync.OnceValue(func() *template.Template { return template.Must(template.ParseFS(files, "*.tmpl")) })

// Build returns the objects of an AWXMeshIngress.
func Build(h *Hop) []kube.Object {
	return append([]kube.Object{
		&corev1.ServiceAccount{ObjectMeta: meta(h, h.Name)},
		configMap(h),
		service(h), // before the pod, which finds its address in a variable
		deployment(h),
	}, ingressOrRoute(h)...)
}

func configMap(h *Hop) *corev1.ConfigMap {
	return &corev1.ConfigMap{
		ObjectMeta: meta(h, h.Name+"-receptor-config"),
		Data:       map[string]string{"receptor_conf": kube.ExecuteTemplate(templates(), "receptor.yaml.tmpl", h)},
	}
}

func deployment(h *Hop) *appsv1.Deployment {
	pod := kube.Pod{
		Labels:         labels(h),
		ServiceAccount: h.Name,
		PullSecrets:    h.ImagePullSecrets,
		PullPolicy:     h.AWX.ImagePullPolicy,
		Placement:      kube.Placement{NodeSelector: h.NodeSelector, Tolerations: h.Tolerations, Affinity: kube.OrNil(h.Affinity), Spread: h.TopologySpreadConstraints},
		Security:       h.AWX.Harden(kube.Security{}),
		Containers:     []kube.Container{receptor(h)},
	}
	template := pod.Template()
	template.Spec.TerminationGracePeriodSeconds = new(min(h.AWX.TerminationGracePeriodSeconds, math.MaxInt32) + taskStartSeconds)
	return &appsv1.Deployment{
		ObjectMeta: meta(h, h.Name),
		Spec: appsv1.DeploymentSpec{
			Selector: &metav1.LabelSelector{MatchLabels: selector(h)},
			Template: template,
			// The pod may have to wait for a restore, which brings back the CA Secret.
			ProgressDeadlineSeconds: awx.ProgressDeadline(h.AWX),
			RevisionHistoryLimit:    h.RevisionHistoryLimit,
		},
	}
}

func receptor(h *Hop) kube.Container {
	config := kube.ConfigMapVolume(h.Name+"-receptor-config", h.Name+"-receptor-config", kube.Item("receptor_conf", "receptor.conf"))
	return kube.Container{
		Container: corev1.Container{
			Name:  instance.HopNode.Name(h.Name),
			Image: h.AWX.Refs.ControlPlane,
			Args: slices.Concat(
				kube.Shell(awx.IssueCertificate()+"exec receptor --config /etc/receptor/receptor.conf\n"),
				[]string{"hop-node"}, // the script's $0
				kube.If(h.ExternalHostname != "", "dnsname="+h.ExternalHostname),
				kube.If(h.ExternalIPAddress != "", "ipaddress="+h.ExternalIPAddress),
			),
			Env:       []corev1.EnvVar{{Name: "NODE_ID", Value: h.Name}},
			Resources: awx.HopNodeResources(h.AWX, h.MeshIngressResourceRequirements),
			Lifecycle: &corev1.Lifecycle{PreStop: &corev1.LifecycleHandler{Exec: &corev1.ExecAction{Command: drainCommand(h)}}},
		},
		Mounts: append([]kube.Mount{
			config.FileAt("receptor.conf", "/etc/receptor/receptor.conf"),
			kube.EmptyDir(h.Name + "-receptor-tls").At("/etc/receptor/tls/"),
		}, awx.MeshCAMounts(h.AWX)...),
	}
}

func drainCommand(h *Hop) []string {
	script := scripts.Text("hop_drain.py") + "\n\nimport sys\nmain(*sys.argv[1:])\n"
	// Kubernetes keeps 58 characters of what comes before a pod name's random end.
	taskPods := fmt.Sprintf("%.58s", instance.Task.Name(h.AWX.Name)+"-")
	return []string{"python3", "-I", "-c", script, h.Name, strconv.Itoa(awx.HopPort), taskPods}
}

func service(h *Hop) *corev1.Service {
	return &corev1.Service{
		ObjectMeta: meta(h, h.Name),
		Spec: corev1.ServiceSpec{
			Type:     corev1.ServiceTypeClusterIP,
			Selector: selector(h),
			Ports:    []corev1.ServicePort{{Name: "ws", Port: awx.HopPort, TargetPort: intstr.FromInt32(awx.HopPort)}},
		},
	}
}

// ingressOrRoute uses TLS passthrough, because the hop node checks each client's certificate.
func ingressOrRoute(h *Hop) []kube.Object {
	switch h.IngressType {
	case "ingress":
		var passthrough map[string]string
		if strings.EqualFold(h.IngressController, "nginx") {
			passthrough = map[string]string{"nginx.ingress.kubernetes.io/ssl-passthrough": "true"}
		}
		return []kube.Object{&networkingv1.Ingress{
			ObjectMeta: meta(h, h.Name, h.IngressAnnotations, passthrough),
			Spec: networkingv1.IngressSpec{
				IngressClassName: kube.OrNil(h.IngressClassName),
				Rules:            []networkingv1.IngressRule{kube.IngressRule(h.ExternalHostname, h.Name, awx.HopPort, networkingv1.PathTypePrefix, "/")},
			},
		}}
	case "ingressroutetcp":
		return []kube.Object{kube.NewCustom(h.IngressAPIVersion, "IngressRouteTCP", meta(h, h.Name, h.IngressAnnotations), map[string]any{
			"entryPoints": []string{"websecure"},
			"routes": []map[string]any{{
				"match":    "HostSNI(`" + h.ExternalHostname + "`)",
				"services": []map[string]any{{"name": h.Name, "port": awx.HopPort}},
			}},
			"tls": map[string]any{"passthrough": true},
		})}
	case "route":
		tls := map[string]any{"termination": "passthrough", "insecureEdgeTerminationPolicy": "None"}
		return []kube.Object{kube.Route(meta(h, h.Name, h.RouteAnnotations), h.ExternalHostname, h.Name, "ws", tls)}
	case "tlsroute":
		return []kube.Object{kube.NewCustom("gateway.networking.k8s.io/v1", "TLSRoute", meta(h, h.Name, h.GatewayAnnotations), map[string]any{
			"parentRefs": h.GatewayParentRefs,
			"hostnames":  []string{h.ExternalHostname},
			"rules":      []map[string]any{{"backendRefs": kube.GatewayBackend(h.Name, awx.HopPort)}},
		})}
	default:
		return nil
	}
}

func meta(h *Hop, name string, annotations ...map[string]string) metav1.ObjectMeta {
	return kube.Meta(name, h.Namespace, labels(h), annotations...)
}

func selector(h *Hop) map[string]string {
	return map[string]string{instance.LabelName: h.Name}
}

func labels(h *Hop) map[string]string {
	return instance.Labels{AWX: h.AWX.Name}.HopNode(h.Name)
}
