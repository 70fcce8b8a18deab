package builtin

import (
	"cmp"
	"strings"

	flowv1 "k8s.io/api/flowcontrol/v1"
	"k8s.io/apiserver/pkg/util/shufflesharding"
)

func flowRules() []rule {
	return []rule{
		on(flowSchema), on(flowSubject), on(flowResources), on(flowURLs), on(priorityLevel), on(queuing),
		on(func(r *report, _ *flowv1.PolicyRulesWithSubjects) { r.atLeastOne("resourceRules", "nonResourceRules") }),
		on(func(r *report, response *flowv1.LimitResponse) {
			r.onlyWhen(response.Type == flowv1.LimitResponseTypeQueue, "the type is Queue", "queuing")
		}),
	}
}

func flowSchema(r *report, schema *flowv1.FlowSchema) {
	if schema.Spec.MatchingPrecedence == 1 && schema.Name != flowv1.FlowSchemaNameExempt {
		r.invalid("spec.matchingPrecedence", "only the schema named exempt can have 1")
	}
}

func flowSubject(r *report, subject *flowv1.Subject) {
	r.onlyWhen(subject.Kind == flowv1.SubjectKindUser, "the kind is User", "user")
	r.onlyWhen(subject.Kind == flowv1.SubjectKindGroup, "the kind is Group", "group")
	r.onlyWhen(subject.Kind == flowv1.SubjectKindServiceAccount, "the kind is ServiceAccount", "serviceAccount")
	if account := subject.ServiceAccount; account != nil && account.Name != flowv1.NameAll {
		r.format("serviceAccount.name", account.Name, longName)
	}
}

func flowResources(r *report, rule *flowv1.ResourcePolicyRule) {
	for key, items := range map[string][]string{"verbs": rule.Verbs, "apiGroups": rule.APIGroups, "resources": rule.Resources, "namespaces": rule.Namespaces} {
		aloneIfWildcard(r, key, items)
	}
	r.atLeastOne("namespaces", "clusterScope")
	for i, namespace := range rule.Namespaces {
		if namespace != flowv1.NamespaceEvery {
			r.format(item("namespaces", i), namespace, shortName)
		}
	}
}

func flowURLs(r *report, rule *flowv1.NonResourcePolicyRule) {
	aloneIfWildcard(r, "verbs", rule.Verbs)
	aloneIfWildcard(r, "nonResourceURLs", rule.NonResourceURLs)
	for i, url := range rule.NonResourceURLs {
		if url != flowv1.NonResourceAll && (!strings.HasPrefix(url, "/") || strings.Contains(url, "//") || strings.ContainsAny(strings.TrimSuffix(url, "/*"), " *")) {
			r.invalid(item("nonResourceURLs", i), "must be a path from /, without spaces or empty parts, and with * only as its last part")
		}
	}
}

func priorityLevel(r *report, level *flowv1.PriorityLevelConfiguration) {
	exempt := level.Spec.Type == flowv1.PriorityLevelEnablementExempt
	if exempt != (level.Name == flowv1.PriorityLevelConfigurationNameExempt) {
		r.invalid("spec.type", "must be Exempt for the level named exempt, and for no other")
	}
	if r.onlyWhen(!exempt, "the type is Limited", "spec.limited"); !exempt {
		r.forbid("unless the type is Exempt", "spec.exempt")
	}
}

func queuing(r *report, config *flowv1.QueuingConfiguration) {
	const defaultQueues, defaultHand = 64, 8
	queues, hand := int(cmp.Or(config.Queues, defaultQueues)), int(cmp.Or(config.HandSize, defaultHand))
	if queues > 0 && (hand > queues || shufflesharding.RequiredEntropyBits(queues, hand) > shufflesharding.MaxHashBits) {
		r.invalid("handSize", "%d is too large for %d queues", hand, queues)
	}
}
