package builtin

import (
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
)

func quotaRules() []rule {
	return []rule{on(quota), on(scopeRequirement), on(limitRange), on(limitRangeItem)}
}

var (
	// countedObjects are the quota's resources that count objects, and so are whole numbers.
	countedObjects = []corev1.ResourceName{
		corev1.ResourcePods, corev1.ResourceQuotas, corev1.ResourceServices, corev1.ResourceReplicationControllers, corev1.ResourceSecrets,
		corev1.ResourceConfigMaps, corev1.ResourcePersistentVolumeClaims, corev1.ResourceServicesNodePorts, corev1.ResourceServicesLoadBalancers,
	}
	podCompute = []corev1.ResourceName{
		corev1.ResourceCPU, corev1.ResourceMemory, corev1.ResourceRequestsCPU, corev1.ResourceRequestsMemory, corev1.ResourceLimitsCPU, corev1.ResourceLimitsMemory,
	}
	storageQuotas = []corev1.ResourceName{
		corev1.ResourceEphemeralStorage, corev1.ResourceRequestsEphemeralStorage, corev1.ResourceLimitsEphemeralStorage, corev1.ResourceRequestsStorage,
	}
)

func isQuotaResource(name corev1.ResourceName) bool {
	return slices.Contains(countedObjects, name) || slices.Contains(podCompute, name) || slices.Contains(storageQuotas, name) ||
		isHugePages(name) || strings.HasPrefix(string(name), corev1.ResourceRequestsHugePagesPrefix)
}

func quota(r *report, spec *corev1.ResourceQuotaSpec) {
	for name, q := range spec.Hard {
		at := entry("hard", name)
		if r.format(at, string(name), labelKey); !hasDomain(name) && !isQuotaResource(name) {
			r.invalid(at, "%q is not a resource that a quota knows; a count of objects is written count/%[1]s", name)
		}
		resourceAmount(r, at, q, slices.Contains(countedObjects, name) || isExtended(name) && !strings.HasPrefix(string(name), corev1.DefaultResourceRequestsPrefix))
	}
	quotaScopes(r, "scopes", spec.Scopes, spec.Hard)
	if spec.ScopeSelector != nil {
		var scopes []corev1.ResourceQuotaScope
		for _, requirement := range spec.ScopeSelector.MatchExpressions {
			scopes = append(scopes, requirement.ScopeName)
		}
		quotaScopes(r, "scopeSelector.matchExpressions", scopes, spec.Hard)
	}
}

func quotaScopes(r *report, at string, scopes []corev1.ResourceQuotaScope, hard corev1.ResourceList) {
	for i, scope := range scopes {
		if opposite := "Not" + scope; slices.Contains(scopes, opposite) {
			r.invalid(at, "%s and %s exclude each other", scope, opposite)
		}
		for name := range hard {
			applies := name == corev1.ResourcePods || scope != corev1.ResourceQuotaScopeBestEffort && slices.Contains(podCompute, name)
			if scope == corev1.ResourceQuotaScopeVolumeAttributesClass {
				applies = name == corev1.ResourcePersistentVolumeClaims || name == corev1.ResourceRequestsStorage
			}
			if !applies && isQuotaResource(name) {
				r.invalid(item(at, i), "the scope %s does not apply to %s", scope, name)
			}
		}
	}
}

func scopeRequirement(r *report, requirement *corev1.ScopedResourceSelectorRequirement) {
	operatorValues(r, string(requirement.Operator), requirement.Values)
	if name := requirement.ScopeName; name != corev1.ResourceQuotaScopePriorityClass && name != corev1.ResourceQuotaScopeVolumeAttributesClass {
		r.oneOf("operator", string(requirement.Operator), string(corev1.ScopeSelectorOpExists))
	}
}

func limitRange(r *report, l *corev1.LimitRange) {
	if l.Name == "" && l.GenerateName == "" {
		r.skip("metadata.name") // the server makes one up
	}
}

func limitRangeItem(r *report, limit *corev1.LimitRangeItem) {
	switch limit.Type {
	case corev1.LimitTypePod:
		r.forbid("when the type is Pod", "default", "defaultRequest")
	case corev1.LimitTypePersistentVolumeClaim:
		if !r.has("min.storage") && !r.has("max.storage") {
			r.required("", "a limit on claims needs storage under min or max")
		}
	case corev1.LimitTypeContainer:
	default:
		if !strings.Contains(string(limit.Type), "/") {
			r.oneOf("type", string(limit.Type), "Container", "PersistentVolumeClaim", "Pod")
		}
	}
	// Each of these must be no more than those after it.
	rising := []struct {
		key  string
		list corev1.ResourceList
	}{{"min", limit.Min}, {"defaultRequest", limit.DefaultRequest}, {"default", limit.Default}, {"max", limit.Max}}
	for i, lower := range rising {
		for name, q := range lower.list {
			limitedResource(r, entry(lower.key, name), limit.Type, name)
			for _, upper := range rising[i+1:] {
				bound, ok := upper.list[name]
				if order := rounded(q).Cmp(*rounded(bound)); ok && order > 0 {
					r.invalid(entry(lower.key, name), "%s is more than the %s of %s", &q, upper.key, &bound)
				}
			}
		}
	}
	limitRatios(r, limit)
}

func limitRatios(r *report, limit *corev1.LimitRangeItem) {
	for name, ratio := range limit.MaxLimitRequestRatio {
		at := entry("maxLimitRequestRatio", name)
		limitedResource(r, at, limit.Type, name)
		least, hasMin := limit.Min[name]
		most, hasMax := limit.Max[name]
		if ratio.Cmp(resource.MustParse("1")) < 0 || hasMin && hasMax && ratio.AsApproximateFloat64() > most.AsApproximateFloat64()/least.AsApproximateFloat64() {
			r.invalid(at, "must be from 1 to max divided by min")
		}
	}
	for name, request := range limit.DefaultRequest {
		fallback, ok := limit.Default[name]
		if !ok && limit.Type == corev1.LimitTypeContainer {
			fallback, ok = limit.Max[name]
		}
		if ok && (isExtended(name) || isHugePages(name)) && request.Cmp(fallback) != 0 {
			r.invalid(entry("defaultRequest", name), "must equal the default limit, since %s cannot be overcommitted", name)
		}
	}
}

func limitedResource(r *report, at string, of corev1.LimitType, name corev1.ResourceName) {
	if of == corev1.LimitTypePod || of == corev1.LimitTypeContainer {
		containerResourceName(r, at, name)
	} else if r.format(at, string(name), labelKey); !hasDomain(name) && !isQuotaResource(name) && name != corev1.ResourceStorage {
		r.invalid(at, "%q is not a standard resource, and has no domain", name)
	}
}
