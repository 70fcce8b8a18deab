package builtin

import (
	"slices"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

func schedulingRules() []rule {
	return []rule{on(selectorRequirement), on(nodeSelector), on(nodeSelectorTerm), on(nodeRequirement), on(affinityTerm), on(toleration), on(spread)}
}

func selectorRequirement(r *report, requirement *metav1.LabelSelectorRequirement) {
	operatorValues(r, string(requirement.Operator), requirement.Values)
}

func nodeRequirement(r *report, requirement *corev1.NodeSelectorRequirement) {
	operatorValues(r, string(requirement.Operator), requirement.Values)
}

// operatorValues checks that a requirement has as many values as its operator takes.
func operatorValues(r *report, operator string, values []string) {
	switch {
	case (operator == "In" || operator == "NotIn") && len(values) == 0:
		r.required("values", "is required when the operator is %s", operator)
	case (operator == "Exists" || operator == "DoesNotExist") && len(values) > 0:
		r.forbidden("values", "must not be set when the operator is %s", operator)
	case (operator == "Gt" || operator == "Lt") && len(values) != 1:
		r.invalid("values", "must have one item when the operator is %s", operator)
	}
}

// nodeSelector checks the values of a required term. Those of a preferred one may be any text.
func nodeSelector(r *report, selector *corev1.NodeSelector) {
	for i, term := range selector.NodeSelectorTerms {
		for j, requirement := range term.MatchExpressions {
			for k, value := range requirement.Values {
				r.format(item("nodeSelectorTerms", i, item("matchExpressions", j, item("values", k))), value, labelValue)
			}
		}
	}
}

func nodeSelectorTerm(r *report, term *corev1.NodeSelectorTerm) {
	for i, requirement := range term.MatchFields {
		r.oneOf(item("matchFields", i, "key"), requirement.Key, metav1.ObjectNameField)
		r.oneOf(item("matchFields", i, "operator"), string(requirement.Operator), "In", "NotIn")
		if len(requirement.Values) != 1 {
			r.invalid(item("matchFields", i, "values"), "must have one item")
		} else {
			r.format(item("matchFields", i, "values[0]"), requirement.Values[0], longName)
		}
	}
}

func affinityTerm(r *report, term *corev1.PodAffinityTerm) {
	if term.LabelSelector == nil {
		r.forbid("without a labelSelector", "matchLabelKeys", "mismatchLabelKeys")
	}
	labelKeysBeside(r, term.MatchLabelKeys, term.LabelSelector)
	for i, key := range term.MatchLabelKeys {
		if slices.Contains(term.MismatchLabelKeys, key) {
			r.invalid(item("matchLabelKeys", i), "%q is in mismatchLabelKeys too", key)
		}
	}
}

// labelKeysBeside refuses a key of matchLabelKeys that the selector already
// has twice. The server adds one use itself, and so cannot refuse the first.
func labelKeysBeside(r *report, keys []string, selector *metav1.LabelSelector) {
	for i, key := range keys {
		uses := 0
		if selector != nil {
			if _, ok := selector.MatchLabels[key]; ok {
				uses++
			}
			for _, requirement := range selector.MatchExpressions {
				if requirement.Key == key {
					uses++
				}
			}
		}
		if uses > 1 {
			r.invalid(item("matchLabelKeys", i), "%q is in the labelSelector too", key)
		}
	}
}

func toleration(r *report, t *corev1.Toleration) {
	if t.Operator == corev1.TolerationOpExists {
		r.forbid("when the operator is Exists", "value")
	} else if t.Key == "" {
		r.invalid("operator", "must be Exists when there is no key")
	}
	if t.Effect != corev1.TaintEffectNoExecute {
		r.forbid("unless the effect is NoExecute", "tolerationSeconds")
	}
}

func spread(r *report, c *corev1.TopologySpreadConstraint) {
	if c.WhenUnsatisfiable != corev1.DoNotSchedule {
		r.forbid("unless whenUnsatisfiable is DoNotSchedule", "minDomains")
	}
	if c.LabelSelector == nil {
		r.forbid("without a labelSelector", "matchLabelKeys")
	}
	labelKeysBeside(r, c.MatchLabelKeys, c.LabelSelector)
}
