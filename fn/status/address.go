package status

import (
	"cmp"
	"fmt"
	"net"
	"slices"
	"strconv"
	"strings"

	corev1 "k8s.io/api/core/v1"
	networkingv1 "k8s.io/api/networking/v1"

	"github.com/awx-krm/awx-krm/internal/instance"
	"github.com/awx-krm/awx-krm/internal/object"
	"github.com/awx-krm/awx-krm/internal/pattern"
	"github.com/awx-krm/awx-krm/internal/redact"
)

// address returns where people reach AWX. If only the cluster can, it adds the command that forwards a port to it.
func (in *inspection) address() (url, portForward string) {
	service := in.webService()
	if service == nil {
		return "", ""
	}
	port := service.Spec.Ports[0]
	scheme := schemeOf(port)
	if base := in.baseURL(); base != "" {
		base = redact.Replace(base, nil, "[hidden]")
		// AWX itself gives this setting no path.
		if base = strings.TrimSuffix(base, "/"); strings.Count(base, "/") == 2 {
			return base + in.path(), ""
		}
		return base + "/", ""
	}
	if origin := cmp.Or(in.ingressOrigin(service.Name), in.routeOrigin(service.Name), in.serviceOrigin(service, scheme)); origin != "" {
		return origin + in.path(), ""
	}
	return origin(scheme, service.Name+"."+in.Namespace+".svc", port.Port) + in.path(),
		fmt.Sprintf("kubectl -n %s port-forward service/%s 8080:%d", in.Namespace, service.Name, port.Port)
}

// webService is nil, or has a port.
func (in *inspection) webService() *corev1.Service {
	return first(list[corev1.Service](in, "Service"), func(s *corev1.Service) bool {
		return s.Spec.Selector[instance.LabelName] == instance.Web.Name(in.Name) && len(s.Spec.Ports) > 0 &&
			s.Labels[instance.LabelPartOf] == in.App.Labels[instance.LabelPartOf] && s.Labels[instance.LabelMonitoring] == ""
	})
}

func schemeOf(port corev1.ServicePort) string {
	if port.Name == "https" {
		return "https"
	}
	return "http"
}

var baseURLSetting = pattern.New(`(?m)^TOWER_URL_BASE = ["'](https?://[^"'\s]+)["']$`)

// baseURL is what external_url or extra_settings gives as AWX's address, or "".
func (in *inspection) baseURL() string {
	settings := in.App.ConfigMap(in.Name+"-settings").Text("data", "settings")
	if matches := baseURLSetting().FindAllStringSubmatch(settings, -1); matches != nil {
		return matches[len(matches)-1][1]
	}
	return ""
}

func (in *inspection) ingressOrigin(service string) string {
	for _, ingress := range list[networkingv1.Ingress](in, "Ingress.networking.k8s.io") {
		for _, rule := range ingress.Spec.Rules {
			leadsToAWX := rule.HTTP != nil && slices.ContainsFunc(rule.HTTP.Paths, func(p networkingv1.HTTPIngressPath) bool {
				return p.Backend.Service != nil && p.Backend.Service.Name == service
			})
			host := rule.Host
			for _, balancer := range ingress.Status.LoadBalancer.Ingress {
				host = cmp.Or(host, balancer.Hostname, balancer.IP)
			}
			if !leadsToAWX || host == "" {
				continue
			}
			if slices.ContainsFunc(ingress.Spec.TLS, func(tls networkingv1.IngressTLS) bool { return len(tls.Hosts) == 0 || slices.Contains(tls.Hosts, host) }) {
				return origin("https", host, 443)
			}
			return origin("http", host, 80)
		}
	}
	return ""
}

func (in *inspection) routeOrigin(service string) string {
	for _, route := range in.find("Route.route.openshift.io") {
		if route.Text("spec", "to", "name") == service && route.Has("spec", "host") {
			return "https://" + route.Text("spec", "host")
		}
	}
	for _, route := range in.find("HTTPRoute.gateway.networking.k8s.io") {
		leadsToAWX := func(rule object.Fields) bool { return object.Named(rule.List("backendRefs"), service) != nil }
		if hosts := route.Items("spec", "hostnames"); len(hosts) > 0 && slices.ContainsFunc(route.List("spec", "rules"), leadsToAWX) {
			return hosts[0].Value // only the Gateway knows the scheme
		}
	}
	return ""
}

func (in *inspection) serviceOrigin(service *corev1.Service, scheme string) string {
	port := service.Spec.Ports[0]
	if balancers := service.Status.LoadBalancer.Ingress; len(balancers) > 0 {
		return origin(scheme, cmp.Or(balancers[0].Hostname, balancers[0].IP), port.Port)
	}
	onNode := first(in.pods, func(pod *corev1.Pod) bool { return in.plays(pod, instance.Web) && pod.Status.HostIP != "" })
	if service.Spec.Type == corev1.ServiceTypeNodePort && onNode != nil {
		return origin(scheme, onNode.Status.HostIP, port.NodePort)
	}
	return ""
}

func origin(scheme, host string, port int32) string {
	usual := map[string]string{"http": ":80", "https": ":443"}[scheme]
	return scheme + "://" + strings.TrimSuffix(net.JoinHostPort(host, strconv.Itoa(int(port))), usual)
}

// path is that of ingress_path, between slashes.
func (in *inspection) path() string {
	return strings.TrimSuffix(in.App.Variable("UWSGI_MOUNT_PATH"), "/") + "/"
}
