package mesh

import (
	"cmp"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/validation"

	"github.com/awx-krm/awx-krm/generators/awx/spec"
	"github.com/awx-krm/awx-krm/generators/internal/check"
	"github.com/awx-krm/awx-krm/generators/internal/decode"
	"github.com/awx-krm/awx-krm/generators/internal/input"
	"github.com/awx-krm/awx-krm/generators/internal/patch"
	"github.com/awx-krm/awx-krm/internal/diag"
	"github.com/awx-krm/awx-krm/internal/instance"
)

// Spec is a receptor hop node through which execution nodes outside the cluster reach an AWX.
type Spec struct {
	// The name of the AWX, which must be in the same input and namespace.
	DeploymentName string `json:"deployment_name" required:"true" format:"name"`
	// The host name that execution nodes connect to. Required unless `ingress_type` is `none`.
	ExternalHostname string `json:"external_hostname" format:"host"`
	// The port that execution nodes connect to, which is that of the listener in front of the hop node. The default is 443.
	ExternalPort int32 `json:"external_port" min:"1" max:"65535"`
	// An address to add to the hop node's certificate.
	ExternalIPAddress string `json:"external_ipaddress" format:"ip"`

	// What passes TLS connections from outside through to the hop node. The default is `route` on OpenShift, and else `none`.
	IngressType string `json:"ingress_type" enum:"none,ingress,ingressroutetcp,route,tlsroute"`
	// The API version of an IngressRouteTCP. The default is `traefik.io/v1alpha1`.
	IngressAPIVersion string `json:"ingress_api_version" enum:"networking.k8s.io/v1,traefik.io/v1alpha1,traefik.containo.us/v1alpha1,route.openshift.io/v1"`
	// Annotations for the Ingress or the IngressRouteTCP.
	IngressAnnotations map[string]string `json:"ingress_annotations" format:"annotations"`
	// The IngressClass of the Ingress.
	IngressClassName string `json:"ingress_class_name" format:"name"`
	// `nginx` adds that controller's annotation for TLS passthrough to the Ingress.
	IngressController string `json:"ingress_controller"`
	// Annotations for the Route.
	RouteAnnotations map[string]string `json:"route_annotations" format:"annotations"`
	// The Gateways that serve the TLSRoute, whose listeners must pass TLS through. Required with `ingress_type: tlsroute`, which needs Gateway API 1.5.
	GatewayParentRefs []spec.ParentRef `json:"gateway_parent_refs"`
	// Annotations for the TLSRoute.
	GatewayAnnotations map[string]string `json:"gateway_annotations" format:"annotations"`

	// Requests and limits of the hop node. By default it has limits only if the AWX's containers do, and then follows `ee_resource_requirements`.
	MeshIngressResourceRequirements *corev1.ResourceRequirements `json:"mesh_ingress_resource_requirements"`
	// Registry logins for the hop node's pod.
	ImagePullSecrets []string `json:"image_pull_secrets" format:"name"`
	// Labels that a node must have to run the hop node.
	NodeSelector map[string]string `json:"node_selector" format:"labels"`
	// Taints that the hop node tolerates.
	Tolerations []corev1.Toleration `json:"tolerations"`
	// Affinity rules of the hop node.
	Affinity corev1.Affinity `json:"affinity"`
	// How hop nodes are spread over nodes and zones.
	TopologySpreadConstraints []corev1.TopologySpreadConstraint `json:"topology_spread_constraints"`
	// How many old ReplicaSets are kept. The default is Kubernetes' 10.
	RevisionHistoryLimit *int32 `json:"revision_history_limit" min:"0"`
	// No effect: the hop node is restricted if its AWX is.
	RestrictedSecurityContext bool `json:"restricted_security_context"`

	patch.Patching
}

// Hop is an AWXMeshIngress that has been decoded, defaulted and validated.
type Hop struct {
	decode.Meta
	Spec
	AWX *spec.AWX
}

// Load decodes and validates an AWXMeshIngress, and adds it to its AWX's hop
// nodes. It returns nil if there is no such AWX.
func Load(o *input.Object, instances spec.Instances) *Hop {
	h := &Hop{}
	h.Meta, h.Spec = decode.Resource[Spec](o)
	h.AWX = instances.Require(o, "spec.deployment_name", h.DeploymentName)
	check.ServiceName(o, validation.DNS1123LabelMaxLength-len("-receptor-config"), "the volume <name>-receptor-config")

	if h.IngressType == "" && h.AWX != nil && h.AWX.OnOpenShift() {
		h.IngressType = "route"
	}
	h.IngressType = cmp.Or(h.IngressType, "none")
	if h.IngressType != "none" && h.ExternalHostname == "" {
		o.Errorf("spec.external_hostname", "is required with ingress_type %s, because TLS is routed by host name and AWX must know the address; add it", h.IngressType)
	}
	if !strings.HasPrefix(h.IngressAPIVersion, "traefik.") {
		h.IngressAPIVersion = "traefik.io/v1alpha1"
	}
	if h.IngressType == "tlsroute" {
		spec.ValidateParentRefs(o, h.GatewayParentRefs, h.IngressType)
	} else if len(h.GatewayParentRefs) > 0 {
		o.Warnf(diag.UnusedField, "spec.gateway_parent_refs", "has no effect without ingress_type: tlsroute")
	}
	if h.AWX == nil {
		return nil
	}
	if h.RestrictedSecurityContext && !h.AWX.Restricted() {
		o.Warnf(diag.UnusedField, "spec.restricted_security_context", "has no effect, since this pod is as restricted as those of %s; set it there", h.AWX.Name)
	}
	h.AWX.HopNodes = append(h.AWX.HopNodes, instance.HopNodeAddress{Name: h.Name, External: h.ExternalHostname, Port: h.ExternalPort})
	slices.SortFunc(h.AWX.HopNodes, func(x, y instance.HopNodeAddress) int { return strings.Compare(x.Name, y.Name) })
	return h
}
