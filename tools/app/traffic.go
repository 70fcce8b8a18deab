package app

import (
	"reflect"
	"slices"

	corev1 "k8s.io/api/core/v1"
	networkingv1 "k8s.io/api/networking/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/intstr"

	"github.com/kindsmith/kindsmith/tools/app/api"
)

// Route is traffic that a trait sends to a Service.
type Route struct {
	Sources []api.TrafficSource
	Service string
	Port    intstr.IntOrString
	// For a Service that the build does not have, Selector picks its pods, or Own says that they are the component's.
	Selector *metav1.LabelSelector
	Own      bool
}

type route struct {
	Route
	from *Context
}

// Route asks for a NetworkPolicy that lets traffic reach its backend. It needs the component type networkpolicy.
func (c *Context) Route(r Route) {
	if len(r.Sources) > 0 {
		c.unit.routes = append(c.unit.routes, route{r, c})
	}
}

// backend is the pods of a component, or of a Service outside the application.
type backend struct {
	unit     *unit
	external string
}

// synthesizeNetworkPolicies emits one policy for each backend, with all that is routed to it.
func (a *application) synthesizeNetworkPolicies() {
	var backends []backend
	routes := map[backend][]route{}
	for _, u := range a.units {
		for _, r := range u.routes {
			to, ok := a.backendOf(&r, u)
			if ok && routes[to] == nil {
				backends = append(backends, to)
			}
			if ok {
				routes[to] = append(routes[to], r)
			}
		}
	}
	for _, to := range backends {
		a.allow(to, routes[to])
	}
}

// backendOf also turns the Service's port into the pods', which is what a NetworkPolicy names.
func (a *application) backendOf(r *route, from *unit) (backend, bool) {
	s, found := a.services[r.Service]
	switch {
	case !found && r.Selector != nil:
		return backend{external: r.Service}, true
	case !found:
		return backend{unit: from}, r.Own
	}
	for _, port := range s.root.Items("spec", "ports") {
		number, target := port.Get("port"), port.Get("targetPort")
		if number == nil || r.Port != intstr.Parse(number.JSON()) && r.Port != intstr.FromString(port.GetString("name")) {
			continue
		}
		if target == nil || target.IsZero() {
			target = number
		}
		if err := r.Port.UnmarshalJSON(target.AppendJSON(nil)); err == nil {
			break
		}
	}
	if selector := s.root.Members("spec", "selector"); len(selector) > 0 && !s.unit.hasPods() {
		// A service component selects the pods of another.
		r.Selector = &metav1.LabelSelector{MatchLabels: map[string]string{}}
		for _, label := range selector {
			r.Selector.MatchLabels[label.Key] = label.Text
		}
	} else {
		r.Selector = nil
	}
	return backend{unit: s.unit}, s.root.GetString("spec", "type") != string(corev1.ServiceTypeExternalName)
}

func (u *unit) hasPods() bool {
	return slices.ContainsFunc(u.objects(), func(o *Object) bool { return o.PodSpec() != nil })
}

func (a *application) allow(to backend, routes []route) {
	first := routes[0]
	spec := networkingv1.NetworkPolicySpec{PolicyTypes: []networkingv1.PolicyType{networkingv1.PolicyTypeIngress}}
	for _, r := range routes {
		if !reflect.DeepEqual(r.Selector, first.Selector) {
			r.from.Refuse("", "the pods of the Service %s are selected differently by %s", r.Service, first.from.origin)
		}
		rule := networkingv1.NetworkPolicyIngressRule{Ports: []networkingv1.NetworkPolicyPort{{Port: &r.Port, Protocol: new(corev1.ProtocolTCP)}}}
		for _, source := range r.Sources {
			namespace := &metav1.LabelSelector{MatchLabels: map[string]string{corev1.LabelMetadataName: string(source.Namespace)}}
			rule.From = append(rule.From, networkingv1.NetworkPolicyPeer{NamespaceSelector: namespace, PodSelector: source.PodSelector})
		}
		if !slices.ContainsFunc(spec.Ingress, func(known networkingv1.NetworkPolicyIngressRule) bool { return reflect.DeepEqual(known, rule) }) {
			spec.Ingress = append(spec.Ingress, rule)
		}
	}
	const suffix = "-allow-ingress-traffic"
	c, e := first.from, Element{Type: "networkpolicy", Properties: &spec}
	if to.unit == nil {
		e.Object.Name = c.ResolveSharedName(RoleTrafficPolicy, "", to.external, suffix)
	} else {
		c = a.context(to.unit, to.unit.step)
		c.rule = first.from.rule
		key, value := c.ComponentLabel()
		spec.PodSelector.MatchLabels, e.Object.Name = map[string]string{key: value}, c.ResolveName(RoleTrafficPolicy, "", c.Name, suffix)
	}
	if first.Selector != nil {
		spec.PodSelector = *first.Selector
	}
	before := len(c.part.Objects)
	c.Emit(e)
	for _, o := range c.part.Objects[before:] {
		o.shared = to.unit == nil // it travels with the route, and is no one component's
	}
}
