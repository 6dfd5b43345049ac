package spec

import (
	"fmt"
	"slices"

	"github.com/awx-krm/awx-krm/internal/codes"
)

// ParentRef is a Gateway, or some of its listeners. The keys are Gateway API's.
type ParentRef struct {
	// The name of the Gateway.
	Name string `json:"name" required:"true" format:"name"`
	// The namespace of the Gateway, if it is not the instance's. Its listener must allow routes from other namespaces.
	Namespace string `json:"namespace,omitempty" format:"namespace"`
	// The one listener to attach to. Without it, all that accept the route serve it.
	SectionName string `json:"sectionName,omitempty" format:"name"`
	// Attaches only to the listeners on this port.
	Port int32 `json:"port,omitempty" min:"1" max:"65535"`
	// The API group of the parent.
	Group string `json:"group" default:"gateway.networking.k8s.io" format:"name"`
	// The kind of the parent, such as `ListenerSet`.
	Kind string `json:"kind" default:"Gateway" format:"word"`
}

// The limits of Gateway API's HTTPRoute.
const (
	maxParentRefs     = 32
	maxRouteHostnames = 16
)

func (a *AWX) validateGateway() {
	o := a.Source
	if a.IngressType != "httproute" {
		if len(a.GatewayParentRefs) > 0 {
			o.Warnf(codes.UnusedField, "spec.gateway_parent_refs", "has no effect without ingress_type: httproute")
		}
		return
	}
	a.validateParentRefs()
	if len(a.IngressHosts) > maxRouteHostnames {
		o.Errorf("spec.ingress_hosts", "has %d hosts, and an HTTPRoute takes %d; use a wildcard such as *.example.com", len(a.IngressHosts), maxRouteHostnames)
	}
	if slices.ContainsFunc(a.IngressHosts, func(h Host) bool { return h.TLSSecret != "" }) {
		field := "spec.ingress_tls_secret"
		if a.IngressTLSSecret == "" {
			field = "spec.ingress_hosts"
		}
		o.Warnf(codes.UnusedField, field, "names a certificate, which an HTTPRoute cannot hold; move it to certificateRefs of the Gateway's listener")
	}
	if a.IngressClassName != "" {
		o.Warnf(codes.UnusedField, "spec.ingress_class_name", "has no effect on an HTTPRoute; remove it, since gateway_parent_refs chooses what serves the route")
	}
}

func (a *AWX) validateParentRefs() {
	const field = "spec.gateway_parent_refs"
	o, refs := a.Source, a.GatewayParentRefs
	if len(refs) == 0 {
		o.Errorf(field, "is required with ingress_type httproute; name the Gateway, as in [{name: public, namespace: gateways}]")
	} else if len(refs) > maxParentRefs {
		o.Errorf(field, "has %d entries, and an HTTPRoute takes %d; name each Gateway once, with no sectionName, to attach to all of its listeners", len(refs), maxParentRefs)
	}
	for i, ref := range refs {
		if slices.ContainsFunc(refs[:i], ref.overlaps) {
			o.Errorf(fmt.Sprintf("%s[%d]", field, i), "names %s %s again; give each of its entries a sectionName of its own", ref.Kind, ref.Name)
		}
	}
}

func (p ParentRef) overlaps(other ParentRef) bool {
	sameParent := p.Group == other.Group && p.Kind == other.Kind && p.Namespace == other.Namespace && p.Name == other.Name
	return sameParent && (p.SectionName == other.SectionName || p.SectionName == "" || other.SectionName == "")
}
