package builtin

import (
	"cmp"
	"encoding/json"
	"fmt"
	"iter"
	"slices"
	"strconv"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/validation"
	"k8s.io/utils/ptr"
)

func podRules() []rule {
	return []rule{on(pod), on(podTemplate), on(podSpec), on(dnsConfig), on(func(r *report, _ *corev1.PodResourceClaim) {
		r.exactlyOne("resourceClaimName", "resourceClaimTemplateName")
	})}
}

// placedContainer is a container and where it is in its pod's spec.
type placedContainer struct {
	*corev1.Container
	list  string
	index int
}

func (c placedContainer) at(below ...string) string { return item(c.list, c.index, below...) }
func (c placedContainer) isInit() bool              { return c.list == "initContainers" }

// isSidecar reports whether an init container keeps running beside the others.
func (c placedContainer) isSidecar() bool {
	return c.isInit() && ptr.Deref(c.RestartPolicy, "") == corev1.ContainerRestartPolicyAlways
}

func containers(spec *corev1.PodSpec) iter.Seq[placedContainer] {
	return func(yield func(placedContainer) bool) {
		for i := range spec.InitContainers {
			if !yield(placedContainer{&spec.InitContainers[i], "initContainers", i}) {
				return
			}
		}
		for i := range spec.Containers {
			if !yield(placedContainer{&spec.Containers[i], "containers", i}) {
				return
			}
		}
	}
}

func hasContainer(spec *corev1.PodSpec, name string) bool {
	named := func(c corev1.Container) bool { return c.Name == name }
	return slices.ContainsFunc(spec.Containers, named) || slices.ContainsFunc(spec.InitContainers, named)
}

// pod holds the rules that a pod has and a template of one does not.
func pod(r *report, p *corev1.Pod) {
	podAnnotations(r, p.Annotations, &p.Spec)
	volumeUses(r, "spec.", &p.Spec, nil)
	for c := range containers(&p.Spec) {
		if c.Image != strings.TrimSpace(c.Image) {
			r.invalid("spec."+c.at("image"), "must not start or end with a space")
		}
	}
	if p.Spec.NodeName != "" && len(p.Spec.SchedulingGates) > 0 {
		r.forbidden("spec.nodeName", "must not be set while there are schedulingGates")
	}
	if p.Spec.HostNetwork {
		hostPorts(r, "spec.", &p.Spec, func(port corev1.ContainerPort) int32 { return cmp.Or(port.HostPort, port.ContainerPort) })
	}
	for i, volume := range p.Spec.Volumes {
		if volume.Image != nil {
			r.notEmpty(item("spec.volumes", i, "image.reference"), volume.Image.Reference)
		}
		if claim := r.name() + "-" + volume.Name; volume.Ephemeral != nil && len(claim) > validation.DNS1123SubdomainMaxLength {
			r.invalid(item("spec.volumes", i, "name"), "with the pod's name it makes too long a name for the claim")
		}
	}
}

func podTemplate(r *report, t *corev1.PodTemplateSpec) {
	templateMetadata(r, &t.ObjectMeta)
	podAnnotations(r, t.Annotations, &t.Spec)
}

func podAnnotations(r *report, annotations map[string]string, spec *corev1.PodSpec) {
	if len(annotations) > 0 {
		profileAnnotations(r, annotations, spec)
	}
	for key, value := range annotations {
		at := entry("metadata.annotations", key)
		container, isAppArmor := strings.CutPrefix(key, corev1.DeprecatedAppArmorBetaContainerAnnotationKeyPrefix)
		switch {
		case key == corev1.MirrorPodAnnotationKey && spec.NodeName == "":
			r.invalid(at, "a mirror pod needs spec.nodeName")
		case key == corev1.PodDeletionCost:
			if _, err := strconv.ParseInt(value, 10, 32); err != nil || value[0] == '+' || value[0] == '0' && value != "0" {
				r.invalid(at, "must be a 32-bit integer, without a plus or leading zeros")
			}
		case key == corev1.TolerationsAnnotationKey && value != "" && json.Unmarshal([]byte(value), new([]corev1.Toleration)) != nil:
			r.invalid(at, "must be a list of tolerations in JSON")
		case key == corev1.SeccompPodAnnotationKey || strings.HasPrefix(key, corev1.SeccompContainerAnnotationKeyPrefix):
			if local, ok := strings.CutPrefix(value, "localhost/"); ok {
				r.format(at, local, "descending-path")
			} else {
				r.oneOf(at, value, "runtime/default", "docker/default", "unconfined", "localhost/PROFILE")
			}
		case isAppArmor && !hasContainer(spec, container):
			r.invalid(at, "the pod has no container named %q", container)
		case isAppArmor && value != "" && !strings.HasPrefix(value, "localhost/"):
			r.oneOf(at, value, "runtime/default", "unconfined", "localhost/PROFILE")
		}
	}
}

func podSpec(r *report, spec *corev1.PodSpec) {
	r.forbid("on a create; add them to a running pod", "ephemeralContainers")
	if spec.ServiceAccountName == "" {
		r.optionalFormat("serviceAccount", spec.DeprecatedServiceAccount, longName)
	}
	if spec.DNSPolicy == corev1.DNSNone && !r.has("dnsConfig.nameservers") {
		r.required("dnsConfig.nameservers", "is required when dnsPolicy is None")
	}
	if spec.HostnameOverride != nil && (spec.HostNetwork || isTrue(spec.SetHostnameAsFQDN)) {
		r.forbidden("hostnameOverride", "must not be set together with hostNetwork or setHostnameAsFQDN")
	}
	for c := range containers(spec) {
		if c.isInit() && slices.ContainsFunc(spec.Containers, func(other corev1.Container) bool { return other.Name == c.Name }) {
			r.invalid(c.at("name"), "a container is named %q too", c.Name)
		}
		containerInPod(r, c, spec)
	}
	hostPorts(r, "", spec, func(port corev1.ContainerPort) int32 { return port.HostPort })
	distinct(r, "topologySpreadConstraints", "topologyKey", spec.TopologySpreadConstraints, func(c *corev1.TopologySpreadConstraint) string {
		return c.TopologyKey + " with " + string(c.WhenUnsatisfiable)
	})
	resourceRequirements(r, "overhead", &corev1.ResourceRequirements{Limits: spec.Overhead})
	podResources(r, spec)
	podSecurity(r, spec)
}

// hostPorts refuses two claims on one port of the host. Init containers run one at a time.
func hostPorts(r *report, prefix string, spec *corev1.PodSpec, hostPort func(corev1.ContainerPort) int32) {
	taken := map[string]bool{}
	for c := range containers(spec) {
		for i, port := range c.Ports {
			if spec.HostNetwork && !c.isInit() && port.HostPort != 0 && port.HostPort != port.ContainerPort {
				r.invalid(prefix+c.at(item("ports", i, "hostPort")), "must equal containerPort when hostNetwork is true")
			}
			if hostPort(port) == 0 {
				continue
			}
			claim := fmt.Sprint(cmp.Or(port.Protocol, corev1.ProtocolTCP), "/", port.HostIP, "/", hostPort(port))
			if taken[claim] {
				r.invalid(prefix+c.at(item("ports", i, "hostPort")), "the host's port %d is taken by another of the pod's ports", hostPort(port))
			}
			taken[claim] = true
		}
		if c.isInit() {
			clear(taken)
		}
	}
}

func dnsConfig(r *report, config *corev1.PodDNSConfig) {
	const longestList = 2048
	if len(strings.Join(config.Searches, " ")) > longestList {
		r.invalid("searches", "must not have more than %d characters in all", longestList)
	}
	for i, search := range config.Searches {
		if search != "." {
			r.problems(item("searches", i), search, validation.IsDNS1123SubdomainWithUnderscore(strings.TrimSuffix(search, ".")))
		}
	}
}

// volumeUses checks what the containers ask of the pod's volumes. A
// StatefulSet's claim templates are volumes too.
func volumeUses(r *report, prefix string, spec *corev1.PodSpec, claims []corev1.PersistentVolumeClaim) {
	volumes := make(map[string]*corev1.VolumeSource, len(spec.Volumes))
	for i := range spec.Volumes {
		volumes[spec.Volumes[i].Name] = &spec.Volumes[i].VolumeSource
	}
	for i := range claims {
		volumes[claims[i].Name] = &corev1.VolumeSource{PersistentVolumeClaim: &corev1.PersistentVolumeClaimVolumeSource{}}
	}
	for c := range containers(spec) {
		find := func(list string, i int, key, name string) *corev1.VolumeSource {
			if volumes[name] == nil && name != "" {
				r.invalid(prefix+c.at(item(list, i, key)), "the pod has no volume named %q", name)
			}
			return volumes[name]
		}
		for i, mount := range c.VolumeMounts {
			find("volumeMounts", i, "name", mount.Name)
		}
		for i, device := range c.VolumeDevices {
			if v := find("volumeDevices", i, "name", device.Name); v != nil && v.PersistentVolumeClaim == nil && v.Ephemeral == nil {
				r.invalid(prefix+c.at(item("volumeDevices", i, "name")), "a block device needs a persistentVolumeClaim or an ephemeral volume")
			}
		}
		for i, env := range c.Env {
			if env.ValueFrom == nil || env.ValueFrom.FileKeyRef == nil {
				continue
			}
			const key = "valueFrom.fileKeyRef.volumeName"
			if v := find("env", i, key, env.ValueFrom.FileKeyRef.VolumeName); v != nil && v.EmptyDir == nil && *v != (corev1.VolumeSource{}) {
				r.invalid(prefix+c.at(item("env", i, key)), "must name an emptyDir volume")
			}
		}
	}
}
