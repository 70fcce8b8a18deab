package builtin

import (
	"cmp"
	"fmt"

	appsv1 "k8s.io/api/apps/v1"
	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/intstr"

	"github.com/kindsmith/kindsmith/tools/app"
	"github.com/kindsmith/kindsmith/tools/app/api"
)

const mainPort = "http"

func replicas(c *app.Context, authored *api.Count) *int32 {
	return cmp.Or((*int32)(authored), c.Policy().Defaults.Replicas, new(int32(1)))
}

func selector(c *app.Context) *metav1.LabelSelector {
	return &metav1.LabelSelector{MatchLabels: appLabel(c)}
}

func lowerWebservice(c *app.Context, p *api.Webservice) {
	pod := emitDeployment(c, &p.Worker, p.Port)
	emit(c, "service", c.ResolveName(RoleService, text(p.ServiceObjectName), c.Name, ""), serviceSpec(c, p.Port))
	pod.emitRest()
}

func lowerWorker(c *app.Context, p *api.Worker) { emitDeployment(c, p, nil).emitRest() }

func emitDeployment(c *app.Context, p *api.Worker, port *api.Port) *pod {
	pod := newPod(c, &p.Workload, port, p.Sidecars)
	spec := appsv1.DeploymentSpec{
		Replicas: replicas(c, p.Replicas), Selector: selector(c), Strategy: p.Strategy,
		MinReadySeconds: p.MinReadySeconds, RevisionHistoryLimit: p.RevisionHistoryLimit,
	}
	if *p.TopologySpread && *spec.Replicas > 1 && len(p.TopologySpreadConstraints) == 0 {
		for _, key := range []string{corev1.LabelHostname, corev1.LabelTopologyZone} {
			pod.Spec.TopologySpreadConstraints = append(pod.Spec.TopologySpreadConstraints,
				corev1.TopologySpreadConstraint{MaxSkew: 1, TopologyKey: key, WhenUnsatisfiable: corev1.ScheduleAnyway, LabelSelector: selector(c)})
		}
	}
	// A rolling update would wait for ever for a volume that the old pod holds.
	if pod.hasExclusiveClaim() && p.Strategy == (appsv1.DeploymentStrategy{}) {
		spec.Strategy.Type = appsv1.RecreateDeploymentStrategyType
	}
	spec.Template = pod.PodTemplateSpec
	emit(c, "deployment", c.ResolveName(RoleDeployment, text(p.DeploymentObjectName), c.Name, ""), spec)
	return pod
}

func serviceSpec(c *app.Context, port *api.Port) *corev1.ServiceSpec {
	spec := &corev1.ServiceSpec{Type: corev1.ServiceTypeClusterIP, Selector: appLabel(c)}
	if port != nil {
		spec.Ports = []corev1.ServicePort{{Name: mainPort, Port: int32(*port), TargetPort: intstr.FromInt32(int32(*port)), Protocol: corev1.ProtocolTCP}}
	}
	return spec
}

func lowerCronJob(c *app.Context, p *api.CronJob) {
	pod := newPod(c, &p.Workload, nil, nil)
	pod.Spec.RestartPolicy = p.RestartPolicy
	emit(c, "k8s-cronjob", "", batchv1.CronJobSpec{
		Schedule: p.Schedule, TimeZone: p.TimeZone, ConcurrencyPolicy: p.ConcurrencyPolicy, Suspend: p.Suspend,
		StartingDeadlineSeconds:    p.StartingDeadlineSeconds,
		SuccessfulJobsHistoryLimit: p.SuccessfulJobsHistoryLimit, FailedJobsHistoryLimit: p.FailedJobsHistoryLimit,
		JobTemplate: batchv1.JobTemplateSpec{ObjectMeta: pod.ObjectMeta, Spec: batchv1.JobSpec{
			Template: pod.PodTemplateSpec, BackoffLimit: p.BackoffLimit, Completions: p.Completions, Parallelism: p.Parallelism,
			ActiveDeadlineSeconds: p.ActiveDeadlineSeconds, TTLSecondsAfterFinished: p.TTLSecondsAfterFinished,
		}},
	})
	pod.emitRest()
}

func lowerDaemonSet(c *app.Context, p *api.DaemonSet) {
	pod := newPod(c, &p.Workload, p.Port, p.Sidecars)
	emit(c, "k8s-daemonset", "", appsv1.DaemonSetSpec{Selector: selector(c), Template: pod.PodTemplateSpec, UpdateStrategy: p.UpdateStrategy})
	if p.Port != nil {
		emit(c, "service", c.ResolveName(RoleService, "", c.Name, ""), serviceSpec(c, p.Port))
	}
	pod.emitRest()
}

func lowerStatefulSet(c *app.Context, p *api.StatefulSet) {
	pod := newPod(c, &p.Workload, p.Port, p.Sidecars)
	spec := appsv1.StatefulSetSpec{
		Replicas: replicas(c, p.Replicas), Selector: selector(c), ServiceName: c.ResolveName(RoleService, text(p.ServiceName), c.Name, ""),
		PodManagementPolicy: p.PodManagementPolicy, UpdateStrategy: p.UpdateStrategy,
	}
	for i, template := range p.VolumeClaimTemplates {
		claim := corev1.PersistentVolumeClaim{Spec: claimSpec(c, fmt.Sprintf("volumeClaimTemplates[%d].size", i), template.Claim)}
		claim.Name = string(template.Name)
		spec.VolumeClaimTemplates = append(spec.VolumeClaimTemplates, claim)
		pod.mount(corev1.VolumeMount{Name: claim.Name, MountPath: template.MountPath})
	}
	spec.Template = pod.PodTemplateSpec
	emit(c, "k8s-statefulset", "", spec)
	headless := serviceSpec(c, p.Port)
	headless.ClusterIP = corev1.ClusterIPNone
	emit(c, "service", spec.ServiceName, headless)
	pod.emitRest()
}
