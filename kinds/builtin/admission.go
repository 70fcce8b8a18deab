package builtin

import (
	"slices"
	"strings"

	admissionv1 "k8s.io/api/admissionregistration/v1"
	"k8s.io/apimachinery/pkg/util/validation"
	"k8s.io/apimachinery/pkg/util/validation/field"
	"k8s.io/apiserver/pkg/util/webhook"
	"k8s.io/utils/ptr"
)

func admissionRules() []rule {
	return []rule{
		on(clientConfig), on(matchRule),
		on(func(r *report, rule *admissionv1.RuleWithOperations) {
			aloneIfWildcard(r, "operations", rule.Operations)
		}),
		on(func(r *report, hook *admissionv1.ValidatingWebhook) {
			admissionWebhook(r, hook.AdmissionReviewVersions, hook.MatchConditions)
		}),
		on(func(r *report, hook *admissionv1.MutatingWebhook) {
			admissionWebhook(r, hook.AdmissionReviewVersions, hook.MatchConditions)
		}),
	}
}

func admissionWebhook(r *report, versions []string, conditions []admissionv1.MatchCondition) {
	if !r.has("clientConfig") {
		r.required("clientConfig", "a webhook needs a url or a service")
	}
	for i, version := range versions {
		r.problems(item("admissionReviewVersions", i), version, validation.IsDNS1035Label(version))
	}
	if !slices.Contains(versions, "v1") && !slices.Contains(versions, "v1beta1") {
		r.invalid("admissionReviewVersions", "must have v1 or v1beta1")
	}
	matchConditions(r, conditions, false)
}

func clientConfig(r *report, config *admissionv1.WebhookClientConfig) {
	const defaultPort = 443
	r.exactlyOne("url", "service")
	if config.URL != nil {
		for _, err := range webhook.ValidateWebhookURL(field.NewPath("url"), *config.URL, true) {
			r.invalid("url", "%s", err.Detail) // the value may hold a password
		}
	}
	if s := config.Service; s != nil {
		r.add(webhook.ValidateWebhookService(field.NewPath("service"), s.Namespace, s.Name, s.Path, ptr.Deref(s.Port, defaultPort))...)
	}
}

func matchRule(r *report, rule *admissionv1.Rule) {
	aloneIfWildcard(r, "apiGroups", rule.APIGroups)
	aloneIfWildcard(r, "apiVersions", rule.APIVersions)
	if len(rule.Resources) > 1 && slices.Contains(rule.Resources, "*/*") {
		r.invalid("resources", `"*/*" must be the only item`)
	}
	// Of the resources without a subresource, the server compares only the last with a "*".
	lastPlain := ""
	for i, resource := range rule.Resources {
		name, sub, hasSub := strings.Cut(resource, "/")
		if !hasSub {
			lastPlain = name
		} else if earlier := rule.Resources[:i]; slices.Contains(earlier, name+"/*") || slices.Contains(earlier, "*/"+sub) {
			r.invalid(item("resources", i), "an earlier wildcard already covers %q", resource)
		}
	}
	if lastPlain != "*" && slices.Contains(rule.Resources, "*") {
		r.invalid("resources", `"*" already covers %q`, lastPlain)
	}
}
