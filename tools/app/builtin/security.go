package builtin

import (
	"cmp"
	"math"
	"slices"

	corev1 "k8s.io/api/core/v1"
	networkingv1 "k8s.io/api/networking/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/kindsmith/kindsmith/kinds"
	"github.com/kindsmith/kindsmith/kinds/document"
	"github.com/kindsmith/kindsmith/tools/app"
	"github.com/kindsmith/kindsmith/tools/app/api"
	"github.com/kindsmith/kindsmith/tools/internal/manifest"
)

func lowerRBAC(c *app.Context, p *api.RBAC) {
	account := accountOf(c)
	if account == "" {
		refuseIdle(c, "", "ServiceAccount, and no pod that names one")
		return
	}
	if len(p.Rules) == 0 {
		c.RefuseAs(kinds.CodeRequired, "rules", "needs a rule")
	}
	var rules []rbacv1.PolicyRule
	for _, grant := range p.Rules {
		rules = append(rules, grant.Rule())
	}
	name := c.ResolveName(RoleRBAC, text(p.Name), c.Name, "")
	grant := func(kind, role, binding string) {
		emit(c, role, name, fields{"rules": rules})
		emit(c, binding, name, fields{
			"roleRef":  rbacv1.RoleRef{APIGroup: rbacv1.GroupName, Kind: kind, Name: name},
			"subjects": []rbacv1.Subject{{Kind: rbacv1.ServiceAccountKind, Name: account, Namespace: c.Namespace}},
		})
	}
	if grant("Role", "role", "rolebinding"); p.ClusterWide {
		grant("ClusterRole", "clusterrole", "clusterrolebinding")
	}
}

// accountOf does not fall back on the default account, whose grants every pod of the namespace would share.
func accountOf(c *app.Context) (account string) {
	for _, o := range c.Objects() {
		if keys := o.PodSpec(); keys != nil && o.Root.Get(keys...).GetString("serviceAccountName") != "" {
			return o.Root.Get(keys...).GetString("serviceAccountName")
		}
		if o.Is("", "ServiceAccount") {
			account = cmp.Or(account, o.Name())
		}
	}
	return account
}

// podLabels select the component's pods. They are nil if it has none that a label reaches.
func podLabels(c *app.Context) (labels map[string]string) {
	for _, o := range c.Objects() {
		switch keys := o.PodSpec(); {
		case keys != nil && o.Root.Get(keys[:len(keys)-1]...).GetString("metadata", "labels", "app") == appLabel(c)["app"]:
			labels = appLabel(c)
		case keys != nil || o.Is("helm.toolkit.fluxcd.io", "HelmRelease"):
			key, value := c.ComponentLabel()
			return map[string]string{key: value}
		case o.Is("postgresql.cnpg.io", "Cluster"):
			return map[string]string{"cnpg.io/cluster": o.Name()}
		}
	}
	return labels
}

func lowerNetworkPolicy(c *app.Context, p *api.NetworkPolicy) {
	spec := networkingv1.NetworkPolicySpec{PodSelector: metav1.LabelSelector{MatchLabels: podLabels(c)}, Ingress: p.Ingress, Egress: p.Egress}
	if p.Ingress != nil {
		spec.PolicyTypes = append(spec.PolicyTypes, networkingv1.PolicyTypeIngress)
	}
	if p.Egress != nil {
		spec.PolicyTypes = append(spec.PolicyTypes, networkingv1.PolicyTypeEgress)
	}
	switch {
	case spec.PodSelector.MatchLabels == nil:
		refuseIdle(c, "", "pods")
	case spec.PolicyTypes == nil:
		c.RefuseAs(kinds.CodeRequired, "", "needs ingress or egress")
	default:
		emit(c, "networkpolicy", c.ResolveName(RoleNetworkPolicy, text(p.Name), c.Name, "-allow"), spec)
	}
}

func lowerCiliumNetworkPolicy(c *app.Context, p *api.CiliumNetworkPolicy) {
	spec := c.Written().Without("name")
	if p.EndpointSelector == nil {
		labels := podLabels(c)
		if labels == nil {
			refuseIdle(c, "", "pods, and no endpointSelector is written")
			return
		}
		spec = spec.Set(manifest.Tree(labels), "endpointSelector", "matchLabels")
	}
	emit(c, "cilium-networkpolicy", string(p.Name), new(document.NewObject(spec.As("spec"))))
}

// applySecurityContext fills in what a level demands, and then sets what the trait states.
// A level leaves alone what a container states itself, which the policy still holds.
func applySecurityContext(c *app.Context, p *api.SecurityContext) {
	stated := c.Written().Without("psaLevel")
	if len(stated.Children) == 0 && !slices.ContainsFunc(c.Objects(), func(o *app.Object) bool { return o.PodSpec() != nil }) {
		return // a level alone is a statement about pods that the build never sees
	}
	var ofPod corev1.PodSecurityContext
	var ofContainer corev1.SecurityContext
	if p.PSALevel != api.Privileged {
		ofPod.SeccompProfile = &corev1.SeccompProfile{Type: corev1.SeccompProfileTypeRuntimeDefault}
	}
	if p.PSALevel == api.Restricted {
		ofPod.RunAsNonRoot, ofContainer.AllowPrivilegeEscalation = new(true), new(false)
		ofContainer.Capabilities = &corev1.Capabilities{Drop: []corev1.Capability{"ALL"}}
		if p.RunAsUser != nil && *p.RunAsUser == 0 && (p.RunAsNonRoot == nil || *p.RunAsNonRoot) {
			c.Refuse("runAsUser", "the level restricted does not run as root")
		}
	}
	apply := func(holder document.Node, level, over any) document.Node {
		context := merged(merged(manifest.Tree(level), holder.Members("securityContext")), manifest.Tree(over).Children)
		if len(context.Children) == 0 {
			return holder
		}
		return holder.With(context.As("securityContext"))
	}
	property := "psaLevel"
	if len(stated.Children) > 0 {
		property = stated.Children[0].Key
	}
	changePods(c, property, func(podSpec document.Node) document.Node {
		for _, key := range []string{"containers", "initContainers"} {
			podSpec = changeContainers(podSpec, key, math.MaxInt, func(container document.Node) document.Node {
				return apply(container, ofContainer, corev1.SecurityContext{ReadOnlyRootFilesystem: p.ReadOnlyRootFilesystem, AllowPrivilegeEscalation: p.AllowPrivilegeEscalation})
			})
		}
		return apply(podSpec, ofPod, corev1.PodSecurityContext{RunAsUser: p.RunAsUser, RunAsGroup: p.RunAsGroup, RunAsNonRoot: p.RunAsNonRoot, FSGroup: p.FSGroup})
	})
}
