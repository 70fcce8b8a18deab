package builtin

import (
	"net/netip"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	discoveryv1 "k8s.io/api/discovery/v1"
	networkingv1 "k8s.io/api/networking/v1"
	"k8s.io/apimachinery/pkg/util/intstr"
	"k8s.io/apimachinery/pkg/util/validation"
	"k8s.io/apimachinery/pkg/util/validation/field"
	netutils "k8s.io/utils/net"
	"k8s.io/utils/ptr"
)

func networkRules() []rule {
	return []rule{
		on(ingress), on(ingressPath), on(ingressBackend), on(ingressParameters), on(policyPeer), on(policyPort), on(ipBlock), on(endpointSubset), on(endpointSlice),
		on(func(r *report, a *corev1.EndpointAddress) { routable(r, "ip", a.IP) }),
		on(func(r *report, _ *networkingv1.IPAddress) { r.format("metadata.name", r.name(), "canonical-ip") }),
		on(func(r *report, spec *networkingv1.ServiceCIDRSpec) { dualStack(r, "cidrs", spec.CIDRs) }),
	}
}

func ingress(r *report, in *networkingv1.Ingress) {
	const classAnnotation = "kubernetes.io/ingress.class"
	if len(in.Spec.Rules) == 0 && in.Spec.DefaultBackend == nil {
		r.required("spec", "needs rules or a defaultBackend")
	}
	if class, ok := in.Annotations[classAnnotation]; ok && ptr.Deref(in.Spec.IngressClassName, class) != class {
		r.invalid(entry("metadata.annotations", classAnnotation), "must equal spec.ingressClassName when both are set")
	}
	for i, rule := range in.Spec.Rules {
		if at := item("spec.rules", i, "host"); netutils.ParseIPSloppy(rule.Host) != nil {
			r.invalid(at, "must be a DNS name, not an IP address")
		} else if rule.Host != "" {
			host(r, at, rule.Host)
		}
	}
	for i, tls := range in.Spec.TLS {
		for j, name := range tls.Hosts {
			host(r, item("spec.tls", i, item("hosts", j)), name)
		}
	}
}

func host(r *report, path, name string) {
	if strings.Contains(name, "*") {
		r.problems(path, name, validation.IsWildcardDNS1123Subdomain(name))
	} else {
		r.format(path, name, longName)
	}
}

func ingressPath(r *report, p *networkingv1.HTTPIngressPath) {
	free := ptr.Deref(p.PathType, networkingv1.PathTypeImplementationSpecific) == networkingv1.PathTypeImplementationSpecific
	if !strings.HasPrefix(p.Path, "/") && (p.Path != "" || !free) {
		r.invalid("path", "must start with /")
	}
	if !free && slices.ContainsFunc([]string{"//", "/./", "/../", "%2f", "%2F"}, func(bad string) bool { return strings.Contains(p.Path, bad) }) ||
		!free && (strings.HasSuffix(p.Path, "/.") || strings.HasSuffix(p.Path, "/..")) {
		r.invalid("path", `must not have an empty part, ".", ".." or an escaped slash`)
	}
	if !r.has("backend") {
		r.required("backend", "a path needs a backend")
	}
}

func ingressBackend(r *report, backend *networkingv1.IngressBackend) {
	r.exactlyOne("service", "resource")
	if service := backend.Service; service != nil && (service.Port.Name == "") == (service.Port.Number == 0) {
		r.required("service.port", "needs exactly one of name, number")
	}
	if resource := backend.Resource; resource != nil {
		if resource.APIGroup != nil {
			r.format("resource.apiGroup", *resource.APIGroup, longName)
		}
		r.format("resource.kind", resource.Kind, pathSegment)
		r.format("resource.name", resource.Name, pathSegment)
	}
}

func ingressParameters(r *report, ref *networkingv1.IngressClassParametersReference) {
	r.onlyWhen(ptr.Deref(ref.Scope, "") == networkingv1.IngressClassParametersReferenceScopeNamespace, "the scope is Namespace", "namespace")
}

func policyPeer(r *report, peer *networkingv1.NetworkPolicyPeer) {
	if r.atLeastOne("podSelector", "namespaceSelector", "ipBlock"); peer.IPBlock != nil {
		r.forbid("together with ipBlock", "podSelector", "namespaceSelector")
	}
}

func policyPort(r *report, port *networkingv1.NetworkPolicyPort) {
	if port.Port == nil || port.Port.Type == intstr.String {
		r.forbid("without a port that is a number", "endPort")
	} else if port.EndPort != nil && *port.EndPort < port.Port.IntVal {
		r.invalid("endPort", "must not be less than port")
	}
}

func ipBlock(r *report, block *networkingv1.IPBlock) {
	whole, err := netip.ParsePrefix(block.CIDR)
	for i, text := range block.Except {
		if part, partErr := netip.ParsePrefix(text); err == nil && partErr == nil && (!whole.Contains(part.Addr()) || part.Bits() <= whole.Bits()) {
			r.invalid(item("except", i), "must be a smaller range inside %s", block.CIDR)
		}
	}
}

func endpointSubset(r *report, subset *corev1.EndpointSubset) { //nolint:staticcheck // deprecated, and still served
	r.atLeastOne("addresses", "notReadyAddresses")
	for i, port := range subset.Ports {
		if len(subset.Ports) > 1 && port.Name == "" {
			r.required(item("ports", i, "name"), "is required when there are several ports")
		}
	}
}

func endpointSlice(r *report, slice *discoveryv1.EndpointSlice) {
	for i, port := range slice.Ports {
		r.optionalFormat(item("ports", i, "name"), ptr.Deref(port.Name, ""), shortName)
	}
	for i, endpoint := range slice.Endpoints {
		for j, address := range endpoint.Addresses {
			at := item("endpoints", i, item("addresses", j))
			if slice.AddressType == discoveryv1.AddressTypeFQDN {
				r.add(validation.IsFullyQualifiedDomainName(field.NewPath(at), address)...)
				continue
			}
			r.format(at, address, "ip")
			if routable(r, at, address); isIPv6(address) != (slice.AddressType == discoveryv1.AddressTypeIPv6) {
				r.invalid(at, "must be of the slice's addressType")
			}
		}
	}
}
