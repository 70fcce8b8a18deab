package api

import (
	networkingv1 "k8s.io/api/networking/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// Routing is what the three routing traits share.
type Routing struct {
	Name *Name `json:"name,omitempty"`
	// Scope picks the capability type.scope, and ends the default name.
	Scope       string            `json:"scope,omitempty"`
	Annotations map[string]string `json:"annotations,omitempty"`
	// ServiceName and ServicePort default to the component's Service and its first port.
	ServiceName   string   `json:"serviceName,omitempty"`
	ServicePort   *Port    `json:"servicePort,omitempty"`
	NetworkPolicy *Traffic `json:"networkPolicy,omitempty"`
}

// Traffic is where routed requests come from.
type Traffic struct {
	TrafficSources []TrafficSource `json:"trafficSources,omitempty"`
}

// TrafficSource is the pods of a proxy.
type TrafficSource struct {
	Namespace   Label                 `json:"namespace"`
	PodSelector *metav1.LabelSelector `json:"podSelector,omitempty"`
}

// Ingress is an Ingress to the component.
// +kindsmith:trait=ingress
type Ingress struct {
	Routing                 `json:",inline"`
	Rules                   []HostRule                `json:"rules"`
	IngressClassName        string                    `json:"ingressClassName,omitempty"`
	TLS                     []networkingv1.IngressTLS `json:"tls,omitempty"`
	AllowedHostnameWildcard string                    `json:"allowedHostnameWildcard,omitempty"`
	// PlatformAnnotations are the platform's, and so may have reserved keys.
	PlatformAnnotations map[string]string `json:"platformAnnotations,omitempty"`
}

// HostRule routes one host.
type HostRule struct {
	Host  string `json:"host"`
	Paths []Path `json:"paths"`
}

// Path routes some of a host's requests.
type Path struct {
	// +default="/"
	Path string `json:"path,omitempty"`
	// +default="Prefix"
	PathType networkingv1.PathType `json:"pathType,omitempty"`
	Port     *Port                 `json:"port,omitempty"`
	PortName string                `json:"portName,omitempty"`
	// Backend is another Service. BackendSelector picks its pods, if it is outside the application.
	Backend         string                `json:"backend,omitempty"`
	BackendSelector *metav1.LabelSelector `json:"backendSelector,omitempty"`
}

// HTTPRoute is an HTTPRoute to the component.
// +kindsmith:trait=httproute
type HTTPRoute struct {
	Routing     `json:",inline"`
	Rules       []RouteRule `json:"rules"`
	ParentRefs  []ParentRef `json:"parentRefs,omitempty"`
	Hostnames   []string    `json:"hostnames,omitempty"`
	GatewayName string      `json:"gatewayName,omitempty"`
	// +default="gateway-system"
	GatewayNamespace        string `json:"gatewayNamespace,omitempty"`
	AllowedHostnameWildcard string `json:"allowedHostnameWildcard,omitempty"`
}

// RouteRule is a rule of an HTTPRoute, whose backends may be left out.
type RouteRule struct {
	Name        string       `json:"name,omitempty"`
	Matches     []Raw        `json:"matches,omitempty"`
	Filters     []Raw        `json:"filters,omitempty"`
	BackendRefs []BackendRef `json:"backendRefs,omitempty"`
	Timeouts    *Raw         `json:"timeouts,omitempty"`
}

// BackendRef is a route's backend, by default the component's Service.
type BackendRef struct {
	Name            string                `json:"name,omitempty"`
	Port            *Port                 `json:"port,omitempty"`
	Weight          *int32                `json:"weight,omitempty"`
	Namespace       string                `json:"namespace,omitempty"`
	Group           *string               `json:"group,omitempty"`
	Kind            string                `json:"kind,omitempty"`
	Filters         []Raw                 `json:"filters,omitempty"`
	BackendSelector *metav1.LabelSelector `json:"backendSelector,omitempty"`
}

// ParentRef is what a route attaches to.
type ParentRef struct {
	Name        string  `json:"name"`
	Namespace   string  `json:"namespace,omitempty"`
	SectionName string  `json:"sectionName,omitempty"`
	Port        *Port   `json:"port,omitempty"`
	Group       *string `json:"group,omitempty"`
	Kind        string  `json:"kind,omitempty"`
}

// Controller is what routes a cluster's traffic.
// +enum
type Controller string

// The values of [Controller].
const (
	IngressController Controller = "ingress"
	GatewayController Controller = "gateway"
)

// Expose becomes an ingress or an httproute, as the platform decides.
// +kindsmith:trait=expose
type Expose struct {
	Routing          `json:",inline"`
	Hostnames        []string     `json:"hostnames,omitempty"`
	Rules            []ExposeRule `json:"rules,omitempty"`
	SecretName       *Name        `json:"secretName,omitempty"`
	IngressClassName string       `json:"ingressClassName,omitempty"`
	SSLRedirect      *bool        `json:"sslRedirect,omitempty"`
	ForceSSLRedirect *bool        `json:"forceSslRedirect,omitempty"`
	AllowedGroups    []string     `json:"allowedGroups,omitempty"`
	AuthSigninURL    string       `json:"authSigninURL,omitempty"`

	ControllerType           Controller `json:"controllerType"`
	GatewayName              string     `json:"gatewayName,omitempty"`
	GatewayNamespace         string     `json:"gatewayNamespace,omitempty"`
	CertManagerClusterIssuer string     `json:"certManagerClusterIssuer,omitempty"`
	AllowedHostnameWildcard  string     `json:"allowedHostnameWildcard,omitempty"`
	AuthURL                  string     `json:"authURL,omitempty"`
	AuthResponseHeaders      string     `json:"authResponseHeaders,omitempty"`
}

// ExposeRule is a [HostRule] or a [RouteRule].
type ExposeRule struct {
	Host      string `json:"host,omitempty"`
	Paths     []Path `json:"paths,omitempty"`
	RouteRule `json:",inline"`
}
