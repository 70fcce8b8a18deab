package builtin

import (
	"slices"
	"strings"

	autoscalingv1 "k8s.io/api/autoscaling/v1"
	autoscalingv2 "k8s.io/api/autoscaling/v2"
	policyv1 "k8s.io/api/policy/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/utils/ptr"
)

func scalingRules() []rule {
	return []rule{
		on(autoscaler), on(metric), on(metricTarget), on(scalingBehavior), on(disruptionBudget),
		on(func(r *report, spec *autoscalingv1.HorizontalPodAutoscalerSpec) {
			scaleRange(r, ptr.Deref(spec.MinReplicas, 1), spec.MaxReplicas, false)
			scaleTarget(r, spec.ScaleTargetRef.APIVersion, spec.ScaleTargetRef.Kind)
		}),
	}
}

func autoscaler(r *report, spec *autoscalingv2.HorizontalPodAutoscalerSpec) {
	scaleRange(r, ptr.Deref(spec.MinReplicas, 1), spec.MaxReplicas, slices.ContainsFunc(spec.Metrics, func(m autoscalingv2.MetricSpec) bool {
		return m.Type == autoscalingv2.ObjectMetricSourceType || m.Type == autoscalingv2.ExternalMetricSourceType
	}))
	scaleTarget(r, spec.ScaleTargetRef.APIVersion, spec.ScaleTargetRef.Kind)
}

func scaleRange(r *report, least, most int32, measuredWithoutPods bool) {
	if most < least {
		r.invalid("maxReplicas", "must not be less than minReplicas")
	}
	if least == 0 && !measuredWithoutPods {
		r.forbidden("minReplicas", "can be 0 only with an Object or an External metric")
	}
}

func scaleTarget(r *report, apiVersion, kind string) {
	if version, err := schema.ParseGroupVersion(apiVersion); err != nil || version.Group == "" && kind != "ReplicationController" {
		r.invalid("scaleTargetRef.apiVersion", "must have the target's group and version, such as apps/v1")
	}
}

func metric(r *report, m *autoscalingv2.MetricSpec) {
	r.atMostOne(r.presentExcept("type")...)
	if m.Type == "" {
		return
	}
	key := strings.ToLower(string(m.Type[:1])) + string(m.Type[1:])
	target := func(options ...string) {
		set := slices.DeleteFunc(slices.Clone(options), func(option string) bool { return r.node.Get(key, "target", option) == nil })
		if len(set) == 0 || len(set) > 1 && key != "object" {
			r.required(key+".target", "needs exactly one of %s", strings.Join(options, ", "))
		}
	}
	switch {
	case !r.has(key):
		r.required("", "needs the field that its type names")
	case key == "pods":
		target("averageValue")
	case key == "object" || key == "external":
		target("value", "averageValue")
	default:
		target("averageUtilization", "averageValue")
	}
	if m.ContainerResource != nil {
		containerResourceName(r, "containerResource.name", m.ContainerResource.Name)
	}
	if m.Object != nil {
		if _, err := schema.ParseGroupVersion(m.Object.DescribedObject.APIVersion); err != nil {
			r.invalid("object.describedObject.apiVersion", "is not an API version")
		}
	}
}

func metricTarget(r *report, target *autoscalingv2.MetricTarget) {
	r.positive("value", target.Value)
	r.positive("averageValue", target.AverageValue)
}

func scalingBehavior(r *report, rules *autoscalingv2.HPAScalingRules) {
	if r.notNegative("tolerance", rules.Tolerance); rules.Policies != nil && len(rules.Policies) == 0 {
		r.required("policies", "must not be empty; leave it out for the default")
	}
}

func disruptionBudget(r *report, spec *policyv1.PodDisruptionBudgetSpec) {
	r.atMostOne("minAvailable", "maxUnavailable")
	r.atMostAll("minAvailable", spec.MinAvailable)
	r.atMostAll("maxUnavailable", spec.MaxUnavailable)
}
