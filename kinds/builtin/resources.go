package builtin

import (
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"

	"github.com/kindsmith/kindsmith/kinds"
)

func isHugePages(name corev1.ResourceName) bool {
	return strings.HasPrefix(string(name), corev1.ResourceHugePagesPrefix)
}

func isContainerResource(name corev1.ResourceName) bool {
	return name == corev1.ResourceCPU || name == corev1.ResourceMemory || name == corev1.ResourceEphemeralStorage || isHugePages(name)
}

func hasDomain(name corev1.ResourceName) bool { return strings.Contains(string(name), "/") }

// isExtended reports whether a resource is a vendor's, which is counted in whole units.
func isExtended(name corev1.ResourceName) bool {
	return hasDomain(name) && !strings.Contains(string(name), corev1.ResourceDefaultNamespacePrefix)
}

func containerResourceName(r *report, at string, name corev1.ResourceName) {
	switch {
	case isExtended(name):
		r.format(at, string(name), "k8s-extended-resource-name")
	case hasDomain(name) || isHugePages(name):
		r.format(at, string(name), labelKey)
	case !isContainerResource(name):
		r.invalid(at, "%q is not cpu, memory, ephemeral-storage, a size of hugepages, or a name with a domain", name)
	}
}

// rounded returns a quantity as the server stores it: rounded up to a thousandth.
func rounded(q resource.Quantity) *resource.Quantity {
	q = q.DeepCopy()
	q.RoundUp(resource.Milli)
	return &q
}

func resourceAmount(r *report, at string, q resource.Quantity, whole bool) {
	if r.notNegative(at, &q); whole && rounded(q).MilliValue()%1000 != 0 {
		r.invalid(at, "must be a whole number")
	}
}

func resourceRequirements(r *report, at string, requirements *corev1.ResourceRequirements) {
	var hugePages, cpuOrMemory bool
	check := func(side string, list corev1.ResourceList) {
		for name, q := range list {
			path := entry(at+side, name)
			containerResourceName(r, path, name)
			resourceAmount(r, path, q, isExtended(name))
			cpuOrMemory = cpuOrMemory || name == corev1.ResourceCPU || name == corev1.ResourceMemory
			if isHugePages(name) {
				hugePages = true
				page, err := kinds.ParseQuantity(strings.TrimPrefix(string(name), corev1.ResourceHugePagesPrefix))
				if err != nil || page.Value() <= 0 || page.MilliValue()%1000 != 0 || q.Value()%page.Value() != 0 {
					r.invalid(path, "must be a whole number of pages of that size")
				}
			}
		}
	}
	if strings.HasSuffix(at, "resources") {
		check(".limits", requirements.Limits)
	} else {
		check("", requirements.Limits) // an overhead is a plain list
	}
	check(".requests", requirements.Requests)
	for name, request := range requirements.Requests {
		limit, limited := requirements.Limits[name]
		switch exact, order := isExtended(name) || isHugePages(name), rounded(request).Cmp(*rounded(limit)); {
		case exact && !limited:
			r.required(entry(at+".limits", name), "is required, since %s cannot be overcommitted", name)
		case exact && order != 0:
			r.invalid(entry(at+".requests", name), "must equal the limit of %s, since %s cannot be overcommitted", &limit, name)
		case limited && order > 0:
			r.invalid(entry(at+".requests", name), "%s is more than the limit of %s", &request, &limit)
		}
	}
	if hugePages && !cpuOrMemory {
		r.forbidden(at, "hugepages need cpu or memory beside them")
	}
}

// podResources checks the resources that a pod states for all its containers together.
func podResources(r *report, spec *corev1.PodSpec) {
	pod := spec.Resources
	if pod == nil {
		return
	}
	if pod.Claims != nil {
		r.forbidden("resources.claims", "must not be set for a whole pod")
	}
	resourceRequirements(r, "resources", pod)
	for side, list := range map[string]corev1.ResourceList{"resources.limits": pod.Limits, "resources.requests": pod.Requests} {
		for name := range list {
			if name != corev1.ResourceCPU && name != corev1.ResourceMemory && !isHugePages(name) {
				r.invalid(entry(side, name), "a whole pod takes only cpu, memory and hugepages")
			}
		}
	}
	for name, request := range pod.Requests {
		if needed := peakRequest(spec, name); needed.Cmp(*rounded(request)) > 0 {
			r.invalid(entry("resources.requests", name), "%s is less than the %s that the containers request", &request, &needed)
		}
	}
	for name, limit := range pod.Limits {
		if i := slices.IndexFunc(spec.Containers, func(c corev1.Container) bool { return rounded(c.Resources.Limits[name]).Cmp(*rounded(limit)) > 0 }); i >= 0 {
			r.invalid(entry(item("containers", i, "resources.limits"), name), "is more than the pod's limit of %s", &limit)
		}
	}
}

// peakRequest returns the most of a resource that a pod's containers request at one time.
func peakRequest(spec *corev1.PodSpec, name corev1.ResourceName) (peak resource.Quantity) {
	var running resource.Quantity
	for c := range containers(spec) {
		now := running.DeepCopy()
		now.Add(*rounded(c.Resources.Requests[name]))
		if !c.isInit() || c.isSidecar() {
			running = now
		}
		if now.Cmp(peak) > 0 {
			peak = now
		}
	}
	return peak
}
