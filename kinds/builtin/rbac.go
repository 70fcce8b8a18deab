package builtin

import rbacv1 "k8s.io/api/rbac/v1"

func rbacRules() []rule { return []rule{on(policyRule), on(role), on(subject), on(clusterRoleBinding)} }

func policyRule(r *report, rule *rbacv1.PolicyRule) {
	if len(rule.NonResourceURLs) > 0 {
		r.forbid("together with nonResourceURLs", "apiGroups", "resources", "resourceNames")
		return
	}
	if len(rule.APIGroups) == 0 {
		r.required("apiGroups", `a rule about resources needs a group; the core group is ""`)
	}
	if len(rule.Resources) == 0 {
		r.required("resources", "a rule needs resources, or nonResourceURLs")
	}
}

func role(r *report, role *rbacv1.Role) {
	for i, rule := range role.Rules {
		if len(rule.NonResourceURLs) > 0 {
			r.forbidden(item("rules", i, "nonResourceURLs"), "only a ClusterRole can have these")
		}
	}
}

func subject(r *report, s *rbacv1.Subject) {
	if s.Kind == rbacv1.ServiceAccountKind {
		r.forbid("for a ServiceAccount", "apiGroup")
		r.format("name", s.Name, longName)
	} else if s.APIGroup != "" {
		r.oneOf("apiGroup", s.APIGroup, rbacv1.GroupName)
	}
}

func clusterRoleBinding(r *report, binding *rbacv1.ClusterRoleBinding) {
	r.oneOf("roleRef.kind", binding.RoleRef.Kind, "ClusterRole")
	for i, s := range binding.Subjects {
		if s.Kind == rbacv1.ServiceAccountKind && s.Namespace == "" {
			r.required(item("subjects", i, "namespace"), "a ServiceAccount in a ClusterRoleBinding needs its namespace")
		}
	}
}
