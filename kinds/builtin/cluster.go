package builtin

import (
	"cmp"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	eventsv1 "k8s.io/api/events/v1"
	nodev1 "k8s.io/api/node/v1"
	schedulingv1 "k8s.io/api/scheduling/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

func clusterRules() []rule {
	return []rule{on(namespace), on(node), on(nodeStatus), on(priorityClass), on(runtimeClass), on(coreEvent), on(event)}
}

func namespace(r *report, spec *corev1.NamespaceSpec) {
	for i, name := range spec.Finalizers {
		finalizer(r, item("finalizers", i), string(name))
	}
}

func node(r *report, spec *corev1.NodeSpec) {
	r.optionalFormat("podCIDR", spec.PodCIDR, "cidr")
	dualStack(r, "podCIDRs", spec.PodCIDRs)
	distinct(r, "taints", "key", spec.Taints, func(t *corev1.Taint) string { return t.Key + ":" + string(t.Effect) })
}

// nodeStatus checks the one status that a create keeps.
func nodeStatus(r *report, n *corev1.Node) {
	for key, list := range map[string]corev1.ResourceList{"status.capacity": n.Status.Capacity, "status.allocatable": n.Status.Allocatable} {
		for name, q := range list {
			resourceAmount(r, entry(key, name), q, isExtended(name) || slices.Contains(countedObjects, name))
		}
	}
}

func priorityClass(r *report, class *schedulingv1.PriorityClass) {
	const highest = 1_000_000_000
	system := map[string]int32{"system-cluster-critical": 2 * highest, "system-node-critical": 2*highest + 1000}
	switch value, known := system[class.Name]; {
	case known && (class.Value != value || class.GlobalDefault), !known && strings.HasPrefix(class.Name, "system-"):
		r.forbidden("metadata.name", "names that start with system- are Kubernetes' own")
	case !known && class.Value > highest:
		r.forbidden("value", "must be at most %d", highest)
	}
}

func runtimeClass(r *report, class *nodev1.RuntimeClass) {
	if class.Overhead != nil {
		resourceRequirements(r, "overhead.podFixed", &corev1.ResourceRequirements{Limits: class.Overhead.PodFixed})
	}
	if class.Scheduling != nil {
		distinct(r, "scheduling.tolerations", "key", class.Scheduling.Tolerations, func(t *corev1.Toleration) string {
			return strings.Join([]string{t.Key, string(t.Operator), t.Value, string(t.Effect)}, ":")
		})
	}
}

func coreEvent(r *report, e *corev1.Event) {
	if e.EventTime.IsZero() {
		// Without a namespace of its own the event takes the request's, which is not known here.
		if e.Namespace != "" && cmp.Or(e.InvolvedObject.Namespace, metav1.NamespaceDefault) != e.Namespace {
			r.invalid("involvedObject.namespace", "must be the event's own namespace")
		}
		return
	}
	eventNamespace(r, "involvedObject", e.InvolvedObject.Namespace, e.Namespace)
	r.format("reportingComponent", e.ReportingController, labelKey)
	const longest, longestMessage = 128, 1024
	for key, text := range map[string]string{"reportingInstance": e.ReportingInstance, "action": e.Action, "reason": e.Reason} {
		if r.notEmpty(key, text); len(text) > longest {
			r.invalid(key, "must have at most %d characters", longest)
		}
	}
	if len(e.Message) > longestMessage {
		r.invalid("message", "must have at most %d characters", longestMessage)
	}
}

func event(r *report, e *eventsv1.Event) {
	eventNamespace(r, "regarding", e.Regarding.Namespace, e.Namespace)
	r.forbid("on a new event", "deprecatedCount", "deprecatedFirstTimestamp", "deprecatedLastTimestamp", "deprecatedSource.component", "deprecatedSource.host")
}

func eventNamespace(r *report, ref, ofObject, ofEvent string) {
	if ofObject == "" && ofEvent != "" && ofEvent != metav1.NamespaceDefault && ofEvent != metav1.NamespaceSystem {
		r.invalid(ref+".namespace", "an event about a cluster-scoped object must be in default or kube-system")
	}
}
