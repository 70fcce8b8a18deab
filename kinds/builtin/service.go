package builtin

import (
	"cmp"
	"fmt"
	"math"
	"net/netip"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/utils/ptr"
)

func serviceRules() []rule { return []rule{on(service), on(serviceSpec)} }

func service(r *report, s *corev1.Service) {
	if !r.has("spec") {
		r.required("spec.ports", "a Service needs a port")
	}
	if ranges, ok := s.Annotations[corev1.AnnotationLoadBalancerSourceRangesKey]; ok && len(s.Spec.LoadBalancerSourceRanges) == 0 {
		at := entry("metadata.annotations", corev1.AnnotationLoadBalancerSourceRangesKey)
		if s.Spec.Type != corev1.ServiceTypeLoadBalancer {
			r.forbidden(at, "must not be set unless the type is LoadBalancer")
		}
		for cidr := range strings.SplitSeq(strings.TrimSpace(ranges), ",") {
			if strings.TrimSpace(ranges) != "" {
				r.format(at, strings.TrimSpace(cidr), "cidr")
			}
		}
	}
	mode, hasMode := s.Annotations[corev1.AnnotationTopologyMode]
	if hints, ok := s.Annotations[corev1.DeprecatedAnnotationTopologyAwareHints]; ok && hasMode && hints != mode {
		r.invalid(entry("metadata.annotations", corev1.AnnotationTopologyMode), "must equal %s when both are set", corev1.DeprecatedAnnotationTopologyAwareHints)
	}
}

func serviceSpec(r *report, spec *corev1.ServiceSpec) {
	kind := cmp.Or(spec.Type, corev1.ServiceTypeClusterIP)
	headless := spec.ClusterIP == corev1.ClusterIPNone
	exposed := kind == corev1.ServiceTypeNodePort || kind == corev1.ServiceTypeLoadBalancer
	if kind == corev1.ServiceTypeExternalName {
		r.forbid("when the type is ExternalName", "clusterIP", "clusterIPs", "ipFamilies", "ipFamilyPolicy")
		r.format("externalName", strings.TrimSuffix(spec.ExternalName, "."), longName)
	} else {
		clusterIPs(r, spec)
		if len(spec.Ports) == 0 && !headless {
			r.required("ports", "a Service needs a port, unless it is headless or an ExternalName")
		}
	}
	if headless && exposed {
		r.invalid("clusterIP", "cannot be None when the type is %s", kind)
	}
	if kind != corev1.ServiceTypeLoadBalancer {
		r.forbid("unless the type is LoadBalancer", "loadBalancerSourceRanges", "loadBalancerClass", "allocateLoadBalancerNodePorts")
	}
	if !exposed && (kind != corev1.ServiceTypeClusterIP || len(spec.ExternalIPs) == 0) {
		r.forbid("on a Service that is not reached from outside", "externalTrafficPolicy")
	}
	if kind != corev1.ServiceTypeLoadBalancer || spec.ExternalTrafficPolicy != corev1.ServiceExternalTrafficPolicyLocal {
		r.forbid("unless the type is LoadBalancer and externalTrafficPolicy is Local", "healthCheckNodePort")
	}
	for i, cidr := range spec.LoadBalancerSourceRanges {
		r.format(item("loadBalancerSourceRanges", i), strings.TrimSpace(cidr), "cidr")
	}
	for i, ip := range spec.ExternalIPs {
		routable(r, item("externalIPs", i), ip)
	}
	if config := spec.SessionAffinityConfig; spec.SessionAffinity == corev1.ServiceAffinityClientIP && config != nil && config.ClientIP != nil {
		const longest = 86400
		if seconds := ptr.Deref(config.ClientIP.TimeoutSeconds, 1); seconds < 1 || seconds > longest {
			r.invalid("sessionAffinityConfig.clientIP.timeoutSeconds", "must be from 1 to %d", longest)
		}
	}
	servicePorts(r, spec.Ports, kind)
}

func servicePorts(r *report, ports []corev1.ServicePort, kind corev1.ServiceType) {
	for i, port := range ports {
		if len(ports) > 1 && port.Name == "" {
			r.required(item("ports", i, "name"), "is required when there are several ports")
		}
		if kind == corev1.ServiceTypeExternalName && (port.NodePort < 0 || port.NodePort > math.MaxUint16) {
			r.skip(item("ports", i, "nodePort"))
		}
		if port.NodePort != 0 && kind == corev1.ServiceTypeClusterIP {
			r.forbidden(item("ports", i, "nodePort"), "must not be set when the type is ClusterIP")
		}
	}
	distinct(r, "ports", "name", ports, func(p *corev1.ServicePort) string { return p.Name })
	distinct(r, "ports", "nodePort", ports, func(p *corev1.ServicePort) string {
		if p.NodePort == 0 {
			return ""
		}
		return fmt.Sprint(p.NodePort, "/", cmp.Or(p.Protocol, corev1.ProtocolTCP))
	})
}

func clusterIPs(r *report, spec *corev1.ServiceSpec) {
	ips := spec.ClusterIPs
	switch {
	case len(ips) > 0 && ips[0] != spec.ClusterIP:
		r.invalid("clusterIPs", "its first item must equal clusterIP")
	case len(ips) == 0 && spec.ClusterIP != "":
		ips = []string{spec.ClusterIP}
	}
	if (len(ips) > 1 || len(spec.IPFamilies) > 1) && ptr.Deref(spec.IPFamilyPolicy, corev1.IPFamilyPolicySingleStack) == corev1.IPFamilyPolicySingleStack &&
		(spec.IPFamilyPolicy != nil || spec.ClusterIP != corev1.ClusterIPNone || len(spec.Selector) > 0) {
		r.invalid("ipFamilyPolicy", "must be PreferDualStack or RequireDualStack for two addresses or families")
	}
	for i, ip := range ips {
		at := "clusterIP"
		if i > 0 {
			at = item("clusterIPs", i)
		}
		if ip == corev1.ClusterIPNone && len(ips) == 1 {
			return
		}
		r.format(at, ip, "ip")
		if i < len(spec.IPFamilies) && isIPv6(ip) != (spec.IPFamilies[i] == corev1.IPv6Protocol) {
			r.invalid(at, "must be of the family %s", spec.IPFamilies[i])
		}
	}
	dualStack(r, "clusterIPs", ips)
}

func isIPv6(address string) bool { return strings.Contains(address, ":") }

func dualStack(r *report, path string, addresses []string) {
	if len(addresses) == 2 && isIPv6(addresses[0]) == isIPv6(addresses[1]) {
		r.invalid(path, "must have at most one of each IP family")
	}
}

// routable refuses an address that means something else on each machine.
func routable(r *report, path, text string) {
	if ip, err := netip.ParseAddr(text); err == nil && (ip.IsUnspecified() || ip.IsLoopback() || ip.IsLinkLocalUnicast() || ip.IsLinkLocalMulticast()) {
		r.invalid(path, "%s must not be an unspecified, loopback or link-local address", text)
	}
}
