package builtin

import (
	"strings"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/utils/ptr"
)

func workloadRules() []rule {
	return []rule{
		on(deployment), on(statefulSet), on(daemonSet), on(replicationController), on(revision),
		on(func(r *report, spec *appsv1.ReplicaSetSpec) { longRunning(r, spec.Selector, &spec.Template, nil) }),
		on(func(r *report, t *corev1.PodTemplate) { volumeUses(r, "template.spec.", &t.Template.Spec, nil) }),
	}
}

// longRunning holds the rules of every controller that keeps pods running.
func longRunning(r *report, selector *metav1.LabelSelector, template *corev1.PodTemplateSpec, claims []corev1.PersistentVolumeClaim) {
	if selector != nil && len(selector.MatchLabels)+len(selector.MatchExpressions) == 0 {
		r.invalid("selector", "must not be empty, which would select every pod")
	}
	selects(r, selector, template.Labels)
	if policy := template.Spec.RestartPolicy; policy != "" {
		r.oneOf("template.spec.restartPolicy", string(policy), string(corev1.RestartPolicyAlways))
	}
	r.forbid("on pods that are to keep running", "template.spec.activeDeadlineSeconds")
	volumeUses(r, "template.spec.", &template.Spec, claims)
}

func selects(r *report, selector *metav1.LabelSelector, podLabels map[string]string) {
	if !matches(selector, podLabels) {
		r.invalid("template.metadata.labels", "must match the selector %s", metav1.FormatLabelSelector(selector))
	}
}

// matches also passes a selector that is missing or malformed, which is reported by itself.
func matches(selector *metav1.LabelSelector, podLabels map[string]string) bool {
	if selector == nil {
		return true
	}
	for key, want := range selector.MatchLabels {
		if have, ok := podLabels[key]; !ok || have != want {
			return false
		}
	}
	expressions, err := metav1.LabelSelectorAsSelector(&metav1.LabelSelector{MatchExpressions: selector.MatchExpressions})
	return err != nil || expressions.Matches(labels.Set(podLabels))
}

func deployment(r *report, spec *appsv1.DeploymentSpec) {
	const defaultDeadline, defaultShare = 600, 25
	longRunning(r, spec.Selector, &spec.Template, nil)
	if deadline := ptr.Deref(spec.ProgressDeadlineSeconds, defaultDeadline); deadline <= spec.MinReadySeconds {
		r.invalid("progressDeadlineSeconds", "is %d, and must be more than minReadySeconds", deadline)
	}
	if spec.Strategy.Type == appsv1.RecreateDeploymentStrategyType {
		r.forbid("when the type is Recreate", "strategy.rollingUpdate")
	} else if update := spec.Strategy.RollingUpdate; update != nil {
		r.atMostAll("strategy.rollingUpdate.maxUnavailable", update.MaxUnavailable)
		if share(update.MaxUnavailable, defaultShare) == 0 && share(update.MaxSurge, defaultShare) == 0 {
			r.invalid("strategy.rollingUpdate.maxUnavailable", "must not be 0 when maxSurge is 0")
		}
	}
}

func statefulSet(r *report, spec *appsv1.StatefulSetSpec) {
	longRunning(r, spec.Selector, &spec.Template, spec.VolumeClaimTemplates)
	// The controller gives each pod its host name, and a volume for each claim in place of any of that name.
	r.skip("template.spec.hostname")
	r.skip("template.spec.subdomain")
	for i, claim := range spec.VolumeClaimTemplates {
		r.format(item("volumeClaimTemplates", i, "metadata.name"), claim.Name, shortName)
		for j, volume := range spec.Template.Spec.Volumes {
			if volume.Name == claim.Name {
				r.skip(item("template.spec.volumes", j))
			}
		}
	}
	if spec.UpdateStrategy.Type == appsv1.OnDeleteStatefulSetStrategyType {
		r.forbid("when the type is OnDelete", "updateStrategy.rollingUpdate")
	} else if update := spec.UpdateStrategy.RollingUpdate; update != nil {
		const at = "updateStrategy.rollingUpdate.maxUnavailable"
		if r.atMostAll(at, update.MaxUnavailable); share(update.MaxUnavailable, 1) == 0 {
			r.invalid(at, "must not be 0")
		}
	}
}

func daemonSet(r *report, spec *appsv1.DaemonSetSpec) {
	longRunning(r, spec.Selector, &spec.Template, nil)
	if spec.UpdateStrategy.Type == appsv1.OnDeleteDaemonSetStrategyType {
		r.skip("updateStrategy.rollingUpdate")
	} else if update := spec.UpdateStrategy.RollingUpdate; update != nil {
		const at = "updateStrategy.rollingUpdate."
		r.atMostAll(at+"maxUnavailable", update.MaxUnavailable)
		r.atMostAll(at+"maxSurge", update.MaxSurge)
		if (share(update.MaxUnavailable, 1) == 0) == (share(update.MaxSurge, 0) == 0) {
			r.invalid(at+"maxUnavailable", "exactly one of maxUnavailable, which is 1 if unset, and maxSurge must be 0")
		}
	}
}

func replicationController(r *report, spec *corev1.ReplicationControllerSpec) {
	if spec.Template == nil {
		return
	}
	selector := spec.Selector
	if len(selector) == 0 {
		selector = spec.Template.Labels
	}
	longRunning(r, &metav1.LabelSelector{MatchLabels: selector}, spec.Template, nil)
}

func revision(r *report, c *appsv1.ControllerRevision) {
	if !strings.HasPrefix(string(c.Data.Raw), "{") {
		r.invalid("data", "must be an object")
	}
}
