package awx

import (
	"fmt"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/intstr"

	"github.com/awx-krm/awx-krm/generators/awx/spec"
	"github.com/awx-krm/awx-krm/generators/internal/kube"
	"github.com/awx-krm/awx-krm/internal/instance"
)

func service(a *spec.AWX) *corev1.Service {
	s := corev1.ServiceSpec{
		Type:     a.ServiceType,
		Selector: a.Selector(instance.Web),
		Ports:    append([]corev1.ServicePort{servicePort(a.ServicePortName(), a.ServicePort(), httpPort)}, kube.If(a.Passthrough(), servicePort("https", 443, httpsPort))...),
	}
	switch a.ServiceType {
	case corev1.ServiceTypeNodePort:
		s.Ports[0].NodePort = a.NodePortPort
	case corev1.ServiceTypeLoadBalancer:
		s.LoadBalancerIP, s.LoadBalancerClass = a.LoadBalancerIP, kube.OrNil(a.LoadBalancerClass)
	}
	labels := kube.Merge(a.CommonLabels(), a.ServiceLabels)
	return &corev1.Service{ObjectMeta: kube.Meta(instance.ServiceName(a.Name), a.Namespace, labels, a.ServiceAnnotations), Spec: s}
}

// InternalURL is where a pod of the namespace reaches AWX. It ends in a slash.
func InternalURL(a *spec.AWX) string {
	// With a passthrough Route, nginx answers plain HTTP only with a redirect.
	if a.Passthrough() {
		return "https://" + instance.ServiceName(a.Name) + a.URLPath("")
	}
	return fmt.Sprintf("http://%s:%d%s", instance.ServiceName(a.Name), a.ServicePort(), a.URLPath(""))
}

func servicePort(name string, port, target int32) corev1.ServicePort {
	return corev1.ServicePort{Name: name, Protocol: corev1.ProtocolTCP, Port: port, TargetPort: intstr.FromInt32(target)}
}
