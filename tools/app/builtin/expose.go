package builtin

import (
	"cmp"
	"fmt"
	"net/url"
	"reflect"
	"slices"
	"strconv"
	"strings"

	networkingv1 "k8s.io/api/networking/v1"
	"k8s.io/apimachinery/pkg/util/validation"

	"github.com/kindsmith/kindsmith/generated/app/tables"
	"github.com/kindsmith/kindsmith/kinds"
	"github.com/kindsmith/kindsmith/tools/app"
	"github.com/kindsmith/kindsmith/tools/app/api"
	"github.com/kindsmith/kindsmith/tools/internal/manifest"
)

func exposeDefinition() app.Definition {
	d := reserve(rule(&tables.ExposeKind, lowerExpose), "networkPolicy", "controllerType", "gatewayName", "gatewayNamespace",
		"certManagerClusterIssuer", "allowedHostnameWildcard", "authURL", "authResponseHeaders")
	d.NeedsCapability, d.LowersInto = true, []app.Target{{Position: app.Trait, Type: "ingress"}, {Position: app.Trait, Type: "httproute"}}
	return d
}

func lowerExpose(c *app.Context, p *api.Expose) {
	for i, rule := range p.Rules {
		if isHostRule(rule) && !reflect.ValueOf(rule.RouteRule).IsZero() {
			c.Refuse(fmt.Sprintf("rules[%d]", i), "has host and paths, or the keys of an HTTPRoute's rule, not both")
		}
	}
	switch {
	case len(p.Hostnames)+len(p.Rules) == 0:
		c.RefuseAs(kinds.CodeRequired, "", "needs hostnames or rules")
	case p.ControllerType == api.GatewayController:
		exposeByGateway(c, p)
	default:
		exposeByIngress(c, p)
	}
}

func isHostRule(rule api.ExposeRule) bool { return rule.Host != "" || len(rule.Paths) > 0 }

func exposeByIngress(c *app.Context, p *api.Expose) {
	ingress := api.Ingress{Routing: p.Routing, IngressClassName: p.IngressClassName, AllowedHostnameWildcard: p.AllowedHostnameWildcard}
	var shared []api.Path
	var hosts []string
	add := func(host string, paths []api.Path) {
		if len(paths) == 0 {
			paths = []api.Path{{}}
		}
		if ingress.Rules = append(ingress.Rules, api.HostRule{Host: host, Paths: paths}); !slices.Contains(hosts, host) {
			hosts = append(hosts, host)
		}
	}
	for i, rule := range p.Rules {
		switch {
		case rule.Host != "":
			add(rule.Host, rule.Paths)
		case len(p.Hostnames) == 0:
			c.RefuseAs(kinds.CodeRequired, fmt.Sprintf("rules[%d].host", i), "an Ingress needs this, or hostnames")
			return
		case isHostRule(rule):
			shared = append(shared, rule.Paths...)
		default:
			shared = append(shared, pathsOf(c, fmt.Sprintf("rules[%d]", i), rule.RouteRule)...)
		}
	}
	for _, host := range p.Hostnames {
		if len(shared) > 0 || !slices.Contains(hosts, host) {
			add(host, shared)
		}
	}
	if p.SecretName != nil || p.CertManagerClusterIssuer != "" {
		ingress.TLS = []networkingv1.IngressTLS{{Hosts: hosts, SecretName: cmp.Or(text(p.SecretName), app.Shorten(c.Name, strings.TrimSuffix("-"+p.Scope, "-")+"-tls", validation.DNS1123SubdomainMaxLength))}}
	}
	ingress.PlatformAnnotations = platformAnnotations(c, p)
	c.EmitTrait(app.Element{Type: "ingress", Properties: ingress})
}

// pathsOf turns a route's rule into paths, if an Ingress can say all that it does.
func pathsOf(c *app.Context, at string, rule api.RouteRule) (paths []api.Path) {
	var path api.Path
	fits := len(rule.Filters) == 0 && rule.Timeouts == nil && len(rule.BackendRefs) <= 1
	for _, ref := range rule.BackendRefs {
		path = api.Path{Backend: ref.Name, Port: ref.Port, BackendSelector: ref.BackendSelector}
		fits = fits && ref.Namespace+ref.Kind+text(ref.Group) == "" && len(ref.Filters) == 0
	}
	for _, raw := range rule.Matches {
		match := manifest.Tree(raw)
		pathType, known := map[string]networkingv1.PathType{"": networkingv1.PathTypePrefix, "PathPrefix": networkingv1.PathTypePrefix, "Exact": networkingv1.PathTypeExact}[match.GetString("path", "type")]
		path.Path, path.PathType = match.GetString("path", "value"), pathType
		paths, fits = append(paths, path), fits && known && len(match.Without("path").Children) == 0
	}
	if !fits {
		c.Refuse(at, "this platform routes with an Ingress, which takes only matches of a path and one backend")
	}
	if len(paths) == 0 {
		return []api.Path{path}
	}
	return paths
}

func platformAnnotations(c *app.Context, p *api.Expose) map[string]string {
	const nginx = "nginx.ingress.kubernetes.io/"
	annotations := map[string]string{}
	add := func(key, value string) {
		if value != "" {
			annotations[key] = value
		}
	}
	add("cert-manager.io/cluster-issuer", p.CertManagerClusterIssuer)
	for key, value := range map[string]*bool{"ssl-redirect": p.SSLRedirect, "force-ssl-redirect": p.ForceSSLRedirect} {
		if value != nil {
			add(nginx+key, strconv.FormatBool(*value))
		}
	}
	if p.AllowedGroups == nil {
		return annotations
	}
	auth, err := url.Parse(p.AuthURL)
	if p.AuthURL == "" || err != nil {
		c.RefuseAs(app.CodeCapability, "allowedGroups", "needs a URL as the authURL of the cluster profile, or nothing would check the groups")
		return annotations
	}
	var groups []string
	for _, group := range p.AllowedGroups {
		groups = append(groups, url.QueryEscape(group))
	}
	if len(groups) == 0 || slices.ContainsFunc(p.AllowedGroups, func(group string) bool { return group == "" || strings.Contains(group, ",") }) {
		c.Refuse("allowedGroups", "needs one group or more, each with a name and no comma")
	}
	auth.RawQuery = strings.TrimPrefix(auth.RawQuery+"&allowed_groups="+strings.Join(groups, ","), "&")
	add(nginx+"auth-url", auth.String())
	add(nginx+"auth-signin", p.AuthSigninURL)
	add(nginx+"auth-response-headers", p.AuthResponseHeaders)
	return annotations
}

func exposeByGateway(c *app.Context, p *api.Expose) {
	forbid(c, "is for an Ingress, and this platform routes with a Gateway", "allowedGroups", "authSigninURL", "secretName", "ingressClassName", "sslRedirect", "forceSslRedirect")
	if p.GatewayName == "" {
		c.RefuseAs(app.CodeCapability, "", "the cluster profile's capability needs a gatewayName")
		return
	}
	route := api.HTTPRoute{
		Routing: p.Routing, Hostnames: p.Hostnames, GatewayName: p.GatewayName, GatewayNamespace: p.GatewayNamespace, AllowedHostnameWildcard: p.AllowedHostnameWildcard,
	}
	first := slices.IndexFunc(p.Rules, isHostRule)
	for i, rule := range p.Rules {
		if rule.Host != "" && !slices.Contains(route.Hostnames, rule.Host) {
			route.Hostnames = append(route.Hostnames, rule.Host)
		}
		switch {
		case !isHostRule(rule):
			route.Rules = append(route.Rules, rule.RouteRule)
		case i == first || rule.Host == p.Rules[first].Host:
			route.Rules = append(route.Rules, routeRules(c, i, rule.Paths)...)
		case !reflect.DeepEqual(rule.Paths, p.Rules[first].Paths):
			c.Refuse(fmt.Sprintf("rules[%d]", i), "the hosts of one HTTPRoute share all paths; write another expose trait, with a name, for this host")
		}
	}
	if len(route.Rules) == 0 {
		route.Rules = []api.RouteRule{{}}
	}
	c.EmitTrait(app.Element{Type: "httproute", Properties: route})
}

func routeRules(c *app.Context, index int, paths []api.Path) (rules []api.RouteRule) {
	for j, path := range paths {
		if path.PortName != "" {
			c.Refuse(fmt.Sprintf("rules[%d].paths[%d].portName", index, j), "an HTTPRoute takes a port's number")
		}
		match := fields{"path": fields{"type": "PathPrefix", "value": path.Path}}
		if path.PathType == networkingv1.PathTypeExact {
			match = fields{"path": fields{"type": "Exact", "value": path.Path}}
		}
		rules = append(rules, api.RouteRule{
			Matches:     []api.Raw{{Raw: new(manifest.Tree(match)).AppendJSON(nil)}},
			BackendRefs: []api.BackendRef{{Name: path.Backend, Port: path.Port, BackendSelector: path.BackendSelector}},
		})
	}
	return rules
}
