package builtin

import (
	"cmp"
	"slices"

	autoscalingv2 "k8s.io/api/autoscaling/v2"
	corev1 "k8s.io/api/core/v1"

	"github.com/kindsmith/kindsmith/kinds"
	"github.com/kindsmith/kindsmith/kinds/document"
	"github.com/kindsmith/kindsmith/tools/app"
	"github.com/kindsmith/kindsmith/tools/app/api"
)

func lowerScaler(c *app.Context, p *api.Scaler) {
	targets := slices.DeleteFunc(c.Objects(), func(o *app.Object) bool {
		return !o.Is("apps", "Deployment") && !o.Is("apps", "StatefulSet") && !o.Is("apps", "ReplicaSet")
	})
	defaults := c.Policy().Defaults
	most := cmp.Or(p.MaxReplicas, defaults.MaxReplicas)
	switch {
	case len(targets) != 1:
		refuseIdle(c, "", "one Deployment, StatefulSet or ReplicaSet")
		return
	case most == nil:
		c.RefuseAs(kinds.CodeRequired, "maxReplicas", "is missing, and the policy has no default")
		return
	}
	target := targets[0]
	if claim := exclusiveClaim(c, target); claim != "" && *most > 1 {
		c.Refuse("maxReplicas", "the pods cannot share the claim %s; give it the access mode ReadWriteMany, or use a statefulset", claim)
	}
	spec := autoscalingv2.HorizontalPodAutoscalerSpec{
		ScaleTargetRef: autoscalingv2.CrossVersionObjectReference{APIVersion: target.Root.GetString("apiVersion"), Kind: target.Kind(), Name: target.Name()},
		MinReplicas:    cmp.Or(p.MinReplicas, defaults.MinReplicas), MaxReplicas: *most,
		Metrics: append(utilization(corev1.ResourceCPU, p.CPUUtilization), utilization(corev1.ResourceMemory, p.MemoryUtilization)...),
	}
	emit(c, "horizontalpodautoscaler", c.ResolveName(RoleHPA, text(p.HPAName), c.Name, "-hpa"), spec)
	if !p.EnablePDB {
		forbid(c, "without enablePDB there is none to name", "pdbName")
	} else if pods := target.Root.Get("spec", "selector"); pods != nil {
		emit(c, "poddisruptionbudget", c.ResolveName(RolePDB, text(p.PDBName), c.Name, "-pdb"), fields{"maxUnavailable": 1, "selector": pods.Value()})
	}
}

func utilization(name corev1.ResourceName, percent *int32) []autoscalingv2.MetricSpec {
	if percent == nil {
		return nil
	}
	target := autoscalingv2.MetricTarget{Type: autoscalingv2.UtilizationMetricType, AverageUtilization: percent}
	return []autoscalingv2.MetricSpec{{Type: autoscalingv2.ResourceMetricSourceType, Resource: &autoscalingv2.ResourceMetricSource{Name: name, Target: target}}}
}

// exclusiveClaim names a claim of the component's that the workload mounts and that only one node can.
func exclusiveClaim(c *app.Context, workload *app.Object) string {
	for _, volume := range workload.Root.Items("spec", "template", "spec", "volumes") {
		for _, o := range c.Objects() {
			isShared := slices.ContainsFunc(o.Root.Items("spec", "accessModes"), func(mode document.Node) bool {
				return spansNodes(corev1.PersistentVolumeAccessMode(mode.Text))
			})
			if o.Is("", "PersistentVolumeClaim") && o.Name() == volume.GetString("persistentVolumeClaim", "claimName") && !isShared {
				return o.Name()
			}
		}
	}
	return ""
}
