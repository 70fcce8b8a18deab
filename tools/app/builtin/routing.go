package builtin

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	networkingv1 "k8s.io/api/networking/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/intstr"

	"github.com/kindsmith/kindsmith/kinds"
	"github.com/kindsmith/kindsmith/kinds/document"
	"github.com/kindsmith/kindsmith/tools/app"
	"github.com/kindsmith/kindsmith/tools/app/api"
	"github.com/kindsmith/kindsmith/tools/internal/manifest"
)

// router resolves the backends of one routing trait.
type router struct {
	*api.Routing
	c *app.Context
	// own is the Service that a backend defaults to, or "".
	own string
}

func newRouter(c *app.Context, p *api.Routing) router {
	r := router{Routing: p, c: c, own: p.ServiceName}
	services := slices.DeleteFunc(c.Objects(), func(o *app.Object) bool { return !o.Is("", "Service") })
	hasRelease := slices.ContainsFunc(c.Objects(), func(o *app.Object) bool { return o.Kind() == "HelmRelease" })
	switch {
	case r.own != "":
	case len(services) == 1:
		r.own = services[0].Name()
	case p.ServicePort != nil && hasRelease || slices.ContainsFunc(services, func(o *app.Object) bool { return o.Name() == c.Name }):
		r.own = c.Name
	}
	return r
}

func (r router) name(role app.Role) string {
	return r.c.ResolveName(role, text(r.Name), r.c.Name, strings.TrimSuffix("-"+string(role)+"-"+r.Scope, "-"))
}

// backend returns a Service and its port, checked against the Service where the application has it.
func (r router) backend(path, service string, number *api.Port, portName string, pods *metav1.LabelSelector) (string, intstr.IntOrString) {
	var port intstr.IntOrString
	if service = cmp.Or(service, r.own); service == r.own && portName == "" {
		number = cmp.Or(number, r.ServicePort)
	}
	known := r.c.Service(service)
	ports := known.Items("spec", "ports")
	switch {
	case service == "":
		refuseIdle(r.c, path, "one Service; write serviceName and servicePort")
		return "none", intstr.FromInt32(1)
	case number != nil && portName != "":
		r.c.Refuse(path, "takes port or portName, not both")
		fallthrough
	case number != nil:
		port = intstr.FromInt32(int32(*number))
	case portName != "":
		port = intstr.FromString(portName)
	case len(ports) > 0 && ports[0].Get("port") != nil:
		port = intstr.Parse(ports[0].Get("port").JSON())
	default:
		r.c.RefuseAs(kinds.CodeRequired, path, "needs a port: the application has none for the Service %s", service)
		return service, intstr.FromInt32(1)
	}
	if len(ports) > 0 && !slices.ContainsFunc(ports, func(p document.Node) bool {
		return p.GetString("name") == port.String() || p.Get("port") != nil && p.Get("port").JSON() == port.String()
	}) {
		r.c.Refuse(path, "the Service %s has no port %s", service, port.String())
	}
	if r.NetworkPolicy != nil {
		r.c.Route(app.Route{Sources: r.NetworkPolicy.TrafficSources, Service: service, Port: port, Selector: pods, Own: service == r.own})
	}
	return service, port
}

// checkHost holds a host to the platform's wildcard, which stands for one label as in a certificate.
func checkHost(c *app.Context, path, host, wildcard string) {
	_, parent, _ := strings.Cut(host, ".")
	if wildcard != "" && host != wildcard && "*."+parent != wildcard {
		c.RefuseAs(kinds.CodeForbidden, path, "the platform allows only hosts of %s, not %q", wildcard, host)
	}
}

func lowerIngress(c *app.Context, p *api.Ingress) {
	r, spec := newRouter(c, &p.Routing), networkingv1.IngressSpec{TLS: p.TLS}
	if p.IngressClassName != "" {
		spec.IngressClassName = &p.IngressClassName
	}
	for i, rule := range p.Rules {
		checkHost(c, fmt.Sprintf("rules[%d].host", i), rule.Host, p.AllowedHostnameWildcard)
		http := new(networkingv1.HTTPIngressRuleValue)
		for j, path := range rule.Paths {
			service, port := r.backend(fmt.Sprintf("rules[%d].paths[%d]", i, j), path.Backend, path.Port, path.PortName, path.BackendSelector)
			backend := &networkingv1.IngressServiceBackend{Name: service, Port: networkingv1.ServiceBackendPort{Name: port.StrVal, Number: port.IntVal}}
			http.Paths = append(http.Paths, networkingv1.HTTPIngressPath{Path: path.Path, PathType: &path.PathType, Backend: networkingv1.IngressBackend{Service: backend}})
		}
		spec.Rules = append(spec.Rules, networkingv1.IngressRule{Host: rule.Host, IngressRuleValue: networkingv1.IngressRuleValue{HTTP: http}})
	}
	for i, tls := range p.TLS {
		for j, host := range tls.Hosts {
			checkHost(c, fmt.Sprintf("tls[%d].hosts[%d]", i, j), host, p.AllowedHostnameWildcard)
		}
	}
	for key, value := range p.PlatformAnnotations {
		if authored, ok := p.Annotations[key]; ok && authored != value {
			c.RefuseAs(kinds.CodeForbidden, "annotations["+key+"]", "contradicts %q, which the platform or another property sets", value)
		}
	}
	c.Emit(app.Element{Type: "ingress", Properties: spec, Object: app.Metadata{
		Name: r.name(RoleIngress), Labels: appLabel(c), Annotations: p.Annotations, PlatformAnnotations: p.PlatformAnnotations,
	}})
}

func lowerHTTPRoute(c *app.Context, p *api.HTTPRoute) {
	r := newRouter(c, &p.Routing)
	if len(p.ParentRefs) == 0 {
		if p.GatewayName == "" {
			c.RefuseAs(kinds.CodeRequired, "", "needs parentRefs or gatewayName")
			return
		}
		p.ParentRefs = []api.ParentRef{{Name: p.GatewayName, Namespace: p.GatewayNamespace}}
	}
	if len(p.Hostnames) == 0 && p.AllowedHostnameWildcard != "" {
		c.RefuseAs(kinds.CodeRequired, "hostnames", "a route without them takes every host, and the platform allows only those of %s", p.AllowedHostnameWildcard)
	}
	for i, host := range p.Hostnames {
		checkHost(c, fmt.Sprintf("hostnames[%d]", i), host, p.AllowedHostnameWildcard)
	}
	for i := range p.Rules {
		rule := &p.Rules[i]
		// Gateway API refuses a backend beside a redirect.
		redirects := slices.ContainsFunc(rule.Filters, func(filter api.Raw) bool { return new(manifest.Tree(filter)).GetString("type") == "RequestRedirect" })
		if len(rule.BackendRefs) == 0 && !redirects {
			rule.BackendRefs = []api.BackendRef{{}}
		}
		for j := range rule.BackendRefs {
			ref := &rule.BackendRefs[j]
			if cmp.Or(ref.Kind, "Service") == "Service" && text(ref.Group) == "" && cmp.Or(ref.Namespace, c.Namespace) == c.Namespace {
				service, port := r.backend(fmt.Sprintf("rules[%d].backendRefs[%d]", i, j), ref.Name, ref.Port, "", ref.BackendSelector)
				ref.Name, ref.Port = service, new(api.Port(port.IntVal))
			}
			ref.BackendSelector = nil
		}
	}
	spec := fields{"parentRefs": p.ParentRefs, "rules": p.Rules}
	setList(spec, "hostnames", p.Hostnames)
	c.Emit(app.Element{Type: "httproute", Properties: spec, Object: app.Metadata{Name: r.name(RoleHTTPRoute), Labels: appLabel(c), Annotations: p.Annotations}})
}
