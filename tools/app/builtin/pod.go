package builtin

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"

	"github.com/kindsmith/kindsmith/kinds"
	"github.com/kindsmith/kindsmith/tools/app"
	"github.com/kindsmith/kindsmith/tools/app/api"
	"github.com/kindsmith/kindsmith/tools/policy"
)

// pod is the template of a workload, with the account and the claims that it needs.
type pod struct {
	corev1.PodTemplateSpec
	c          *app.Context
	ownAccount bool
	claims     []corev1.PersistentVolumeClaim
}

func newPod(c *app.Context, w *api.Workload, port *api.Port, sidecars []corev1.Container) *pod {
	p := &pod{c: c, ownAccount: w.ServiceAccountName == nil}
	p.Labels = appLabel(c)
	p.Spec = corev1.PodSpec{
		Containers: append([]corev1.Container{mainContainer(c, w, port)}, sidecars...), InitContainers: w.InitContainers,
		ServiceAccountName: text(w.ServiceAccountName), AutomountServiceAccountToken: w.AutomountServiceAccountToken,
		SecurityContext: w.PodSecurityContext, ImagePullSecrets: w.ImagePullSecrets, NodeSelector: w.NodeSelector,
		Tolerations: w.Tolerations, TopologySpreadConstraints: w.TopologySpreadConstraints,
		PriorityClassName: w.PriorityClassName, RuntimeClassName: w.RuntimeClassName,
		TerminationGracePeriodSeconds: w.TerminationGracePeriodSeconds,
		HostNetwork:                   w.HostNetwork, HostPID: w.HostPID, HostIPC: w.HostIPC, HostAliases: w.HostAliases,
		DNSPolicy: w.DNSPolicy, DNSConfig: w.DNSConfig,
	}
	if p.ownAccount {
		p.Spec.ServiceAccountName = c.ResolveName(RoleServiceAccount, text(w.ServiceAccountObjectName), c.Name, "")
	} else {
		forbid(c, "serviceAccountName names an account that exists, so none is made", "serviceAccountObjectName")
	}
	if w.Affinity != nil {
		p.schedule(w.Affinity)
	}
	for i := range w.Volumes {
		p.addVolume(i, &w.Volumes[i])
	}
	return p
}

func mainContainer(c *app.Context, w *api.Workload, port *api.Port) corev1.Container {
	container := corev1.Container{
		Name: appLabel(c)["app"], Image: w.Image, Command: w.Command, Args: w.Args, WorkingDir: w.WorkingDir, Env: w.Env, EnvFrom: w.EnvFrom,
		Resources: withDefaults(c, w.Resources), Lifecycle: w.Lifecycle, SecurityContext: w.SecurityContext,
		LivenessProbe: w.Probes.Liveness, ReadinessProbe: w.Probes.Readiness, StartupProbe: w.Probes.Startup,
		ImagePullPolicy: w.ImagePullPolicy, TerminationMessagePath: w.TerminationMessagePath, TerminationMessagePolicy: w.TerminationMessagePolicy,
		Stdin: w.Stdin, StdinOnce: w.StdinOnce, TTY: w.TTY, ResizePolicy: w.ResizePolicy,
	}
	if port != nil {
		container.Ports = []corev1.ContainerPort{{Name: mainPort, ContainerPort: int32(*port), Protocol: corev1.ProtocolTCP}}
	}
	return container
}

// withDefaults fills in the policy's defaults, but none that would contradict what is written.
func withDefaults(c *app.Context, r corev1.ResourceRequirements) corev1.ResourceRequirements {
	d := c.Policy().Defaults
	fill := func(list *corev1.ResourceList, name corev1.ResourceName, value *resource.Quantity) {
		if *list == nil {
			*list = corev1.ResourceList{}
		}
		(*list)[name] = *value
	}
	for name, defaults := range map[corev1.ResourceName][2]policy.Quantity{corev1.ResourceCPU: {d.CPURequest, d.CPULimit}, corev1.ResourceMemory: {d.MemoryRequest, d.MemoryLimit}} {
		request, hasRequest := r.Requests[name]
		limit, hasLimit := r.Limits[name]
		if value := defaults[0].Value(); value != nil && !hasRequest && (!hasLimit || value.Cmp(limit) <= 0) {
			fill(&r.Requests, name, value)
		}
		if value := defaults[1].Value(); value != nil && !hasLimit {
			if hasRequest && value.Cmp(request) < 0 {
				value = &request
			}
			fill(&r.Limits, name, value)
		}
	}
	return r
}

func (p *pod) schedule(a *api.Affinity) {
	if len(a.NodeSelector) > 0 {
		maps.Copy(a.NodeSelector, p.Spec.NodeSelector)
		p.Spec.NodeSelector = a.NodeSelector
	}
	if a.EnablePodAntiAffinity != nil && *a.EnablePodAntiAffinity {
		apart := cmp.Or(a.PodAntiAffinity, new(corev1.PodAntiAffinity))
		term := corev1.PodAffinityTerm{LabelSelector: selector(p.c), TopologyKey: cmp.Or(a.TopologyKey, corev1.LabelHostname)}
		if a.PodAntiAffinity = apart; a.PodAntiAffinityType == api.Required {
			apart.RequiredDuringSchedulingIgnoredDuringExecution = append(apart.RequiredDuringSchedulingIgnoredDuringExecution, term)
		} else {
			apart.PreferredDuringSchedulingIgnoredDuringExecution = append(apart.PreferredDuringSchedulingIgnoredDuringExecution,
				corev1.WeightedPodAffinityTerm{Weight: 100, PodAffinityTerm: term})
		}
	}
	if a.Affinity != (corev1.Affinity{}) {
		p.Spec.Affinity = &a.Affinity
	}
}

func (p *pod) mount(m corev1.VolumeMount) {
	p.Spec.Containers[0].VolumeMounts = append(p.Spec.Containers[0].VolumeMounts, m)
}

// volumeKeys are the keys that each type of volume takes, beside those that all do.
var volumeKeys = map[api.VolumeType][]string{
	api.HostPathVolume:  {"path"},
	api.EmptyDirVolume:  {"sizeLimit"},
	api.ConfigMapVolume: {"configMapName"},
	api.SecretVolume:    {"secretName"},
	api.ClaimVolume:     {"size", "storageClass", "accessModes", "claimObjectName", "claimName"},
}

func (p *pod) addVolume(index int, v *api.Volume) {
	path := fmt.Sprintf("volumes[%d].", index)
	for _, written := range p.c.Written("volumes").Children[index].Children {
		for volumeType, keys := range volumeKeys {
			switch {
			case !slices.Contains(keys, written.Key):
			case volumeType != v.Type:
				p.c.RefuseAs(kinds.CodeForbidden, path+written.Key, "is for a volume of the type %s, and this is of the type %s", volumeType, v.Type)
			case v.ClaimName != "" && written.Key != "claimName":
				p.c.RefuseAs(kinds.CodeForbidden, path+written.Key, "claimName names a claim that exists, so none is made")
			}
		}
	}
	volume := corev1.Volume{Name: string(v.Name)}
	switch v.Type {
	case api.HostPathVolume:
		volume.HostPath = &corev1.HostPathVolumeSource{Path: v.Path}
	case api.EmptyDirVolume:
		volume.EmptyDir = &corev1.EmptyDirVolumeSource{SizeLimit: v.SizeLimit}
	case api.ConfigMapVolume:
		volume.ConfigMap = &corev1.ConfigMapVolumeSource{LocalObjectReference: corev1.LocalObjectReference{Name: v.ConfigMapName}}
	case api.SecretVolume:
		volume.Secret = &corev1.SecretVolumeSource{SecretName: v.SecretName}
	case api.ClaimVolume:
		if v.ClaimName == "" {
			claim := corev1.PersistentVolumeClaim{Spec: claimSpec(p.c, path+"size", v.Claim)}
			claim.Name = p.c.ResolveName(RoleVolumeClaim, text(v.ClaimObjectName), p.c.Name, "-"+volume.Name)
			v.ClaimName, p.claims = claim.Name, append(p.claims, claim)
		}
		volume.PersistentVolumeClaim = &corev1.PersistentVolumeClaimVolumeSource{ClaimName: v.ClaimName, ReadOnly: v.ReadOnly}
	}
	p.Spec.Volumes = append(p.Spec.Volumes, volume)
	p.mount(corev1.VolumeMount{Name: volume.Name, MountPath: v.MountPath, SubPath: v.SubPath, ReadOnly: v.ReadOnly})
}

func claimSpec(c *app.Context, sizePath string, claim api.Claim) corev1.PersistentVolumeClaimSpec {
	size := cmp.Or(claim.Size, c.Policy().Defaults.Storage.Value())
	if size == nil {
		c.RefuseAs(kinds.CodeRequired, sizePath, "a claim needs a size, and the policy has no default")
		size = resource.NewQuantity(1, resource.BinarySI) // so that the claim is not refused a second time
	}
	spec := corev1.PersistentVolumeClaimSpec{StorageClassName: claim.StorageClass, AccessModes: claim.AccessModes}
	if spec.Resources.Requests = (corev1.ResourceList{corev1.ResourceStorage: *size}); len(spec.AccessModes) == 0 {
		spec.AccessModes = []corev1.PersistentVolumeAccessMode{corev1.ReadWriteOnce}
	}
	return spec
}

func (p *pod) hasExclusiveClaim() bool {
	return slices.ContainsFunc(p.claims, func(claim corev1.PersistentVolumeClaim) bool {
		return !slices.ContainsFunc(claim.Spec.AccessModes, spansNodes)
	})
}

func spansNodes(mode corev1.PersistentVolumeAccessMode) bool {
	return mode == corev1.ReadWriteMany || mode == corev1.ReadOnlyMany
}

// emitRest emits the account and the claims.
func (p *pod) emitRest() {
	if p.ownAccount {
		emit(p.c, "serviceaccount", p.Spec.ServiceAccountName, fields{"automountServiceAccountToken": false})
	}
	for _, claim := range p.claims {
		emit(p.c, "persistentvolumeclaim", claim.Name, claim.Spec)
	}
}
