package builtin

import (
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	apivalidation "k8s.io/apimachinery/pkg/api/validation"
	"k8s.io/utils/ptr"
)

func containerRules() []rule {
	return []rule{
		on(container), on(volumeMount), on(envVar), on(envSource), on(envFrom), on(resourceField),
		on(func(r *report, _ *corev1.ProbeHandler) { r.exactlyOne("exec", "httpGet", "tcpSocket", "grpc") }),
		on(func(r *report, _ *corev1.LifecycleHandler) { r.exactlyOne("exec", "httpGet", "tcpSocket", "sleep") }),
	}
}

func container(r *report, c *corev1.Container) {
	distinct(r, "ports", "name", c.Ports, func(p *corev1.ContainerPort) string { return p.Name })
	distinct(r, "volumeDevices", "name", c.VolumeDevices, func(d *corev1.VolumeDevice) string { return d.Name })
	resourceRequirements(r, "resources", &c.Resources)
	if len(c.RestartPolicyRules) > 0 && c.RestartPolicy == nil {
		r.required("restartPolicy", "is required when there are restartPolicyRules")
	}
	for key, probe := range map[string]*corev1.Probe{"livenessProbe": c.LivenessProbe, "startupProbe": c.StartupProbe} {
		if probe != nil && probe.SuccessThreshold > 1 {
			r.invalid(key+".successThreshold", "must be 1")
		}
	}
	r.forbid("on a readiness probe", "readinessProbe.terminationGracePeriodSeconds")
	privileged := c.SecurityContext != nil && isTrue(c.SecurityContext.Privileged)
	for i, mount := range c.VolumeMounts {
		if ptr.Deref(mount.MountPropagation, "") == corev1.MountPropagationBidirectional && !privileged {
			r.forbidden(item("volumeMounts", i, "mountPropagation"), "Bidirectional needs a privileged container")
		}
		if slices.ContainsFunc(c.VolumeDevices, func(d corev1.VolumeDevice) bool { return d.Name == mount.Name || d.DevicePath == mount.MountPath }) {
			r.invalid(item("volumeMounts", i), "its name or its path is among the volumeDevices too")
		}
	}
}

// containerInPod holds the rules that depend on a container's role, or on its pod.
func containerInPod(r *report, c placedContainer, spec *corev1.PodSpec) {
	if c.isInit() && !c.isSidecar() {
		// The server drops a lifecycle that has no hook.
		hasHook := c.Lifecycle != nil && (c.Lifecycle.PostStart != nil || c.Lifecycle.PreStop != nil)
		for key, set := range map[string]bool{
			"lifecycle": hasHook, "livenessProbe": c.LivenessProbe != nil, "readinessProbe": c.ReadinessProbe != nil, "startupProbe": c.StartupProbe != nil,
		} {
			if set {
				r.forbidden(c.at(key), "must not be set on an init container, unless its restartPolicy is Always")
			}
		}
	}
	for i, policy := range c.ResizePolicy {
		if policy.RestartPolicy == corev1.RestartContainer && (spec.RestartPolicy == corev1.RestartPolicyNever || c.isInit() && !c.isSidecar()) {
			r.invalid(c.at(item("resizePolicy", i, "restartPolicy")), "must be NotRequired for a container that is never restarted")
		}
	}
	if c.Lifecycle != nil {
		grace := ptr.Deref(spec.TerminationGracePeriodSeconds, corev1.DefaultTerminationGracePeriodSeconds)
		for key, hook := range map[string]*corev1.LifecycleHandler{"postStart": c.Lifecycle.PostStart, "preStop": c.Lifecycle.PreStop} {
			if hook != nil && hook.Sleep != nil && hook.Sleep.Seconds > grace {
				r.invalid(c.at("lifecycle", key, "sleep.seconds"), "must not be more than terminationGracePeriodSeconds, which is %d", grace)
			}
		}
	}
	containerClaims(r, c, spec)
}

func containerClaims(r *report, c placedContainer, spec *corev1.PodSpec) {
	for i, claim := range c.Resources.Claims {
		at := c.at(item("resources.claims", i, "name"))
		if !slices.ContainsFunc(spec.ResourceClaims, func(p corev1.PodResourceClaim) bool { return p.Name == claim.Name }) {
			r.invalid(at, "the pod's resourceClaims have none named %q", claim.Name)
		}
		if slices.ContainsFunc(c.Resources.Claims[:i], func(earlier corev1.ResourceClaim) bool {
			return earlier.Name == claim.Name && (earlier.Request == claim.Request || earlier.Request == "" || claim.Request == "")
		}) {
			r.invalid(at, "%q is claimed twice", claim.Name)
		}
	}
}

func volumeMount(r *report, m *corev1.VolumeMount) {
	r.atMostOne("subPath", "subPathExpr")
	if mode := ptr.Deref(m.RecursiveReadOnly, corev1.RecursiveReadOnlyDisabled); mode != corev1.RecursiveReadOnlyDisabled &&
		(!m.ReadOnly || ptr.Deref(m.MountPropagation, corev1.MountPropagationNone) != corev1.MountPropagationNone) {
		r.forbidden("recursiveReadOnly", "needs readOnly: true, and no mountPropagation")
	}
}

func envVar(r *report, _ *corev1.EnvVar) { r.atMostOne("value", "valueFrom") }

func envSource(r *report, source *corev1.EnvVarSource) {
	r.exactlyOne("fieldRef", "resourceFieldRef", "configMapKeyRef", "secretKeyRef", "fileKeyRef")
	if ref := source.FieldRef; ref != nil && ref.FieldPath != "spec.host" { // an old spelling of spec.nodeName
		fieldPath(r, ref.FieldPath, "metadata.name", "metadata.namespace", "metadata.uid", "spec.nodeName", "spec.serviceAccountName",
			"status.hostIP", "status.hostIPs", "status.podIP", "status.podIPs")
	}
	if source.ConfigMapKeyRef != nil {
		r.format("configMapKeyRef.name", source.ConfigMapKeyRef.Name, longName)
	}
	if source.SecretKeyRef != nil {
		r.format("secretKeyRef.name", source.SecretKeyRef.Name, longName)
	}
}

// fieldPath checks a downward API path: one of the allowed, or one label or annotation.
func fieldPath(r *report, path string, allowed ...string) {
	const at = "fieldRef.fieldPath"
	inner, closed := strings.CutSuffix(path, "']")
	switch object, key, _ := strings.Cut(inner, "['"); {
	case closed && object == "metadata.labels":
		r.format(at, key, labelKey)
	case closed && object == "metadata.annotations":
		r.format(at, strings.ToLower(key), labelKey)
	default:
		r.oneOf(at, path, append(allowed, "metadata.labels['KEY']", "metadata.annotations['KEY']")...)
	}
}

func envFrom(r *report, source *corev1.EnvFromSource) {
	r.exactlyOne("configMapRef", "secretRef")
	// The server checks these names as prefixes, so one may end in a dash.
	if ref := source.ConfigMapRef; ref != nil {
		r.problems("configMapRef.name", ref.Name, apivalidation.NameIsDNSSubdomain(ref.Name, true))
	}
	if ref := source.SecretRef; ref != nil {
		r.problems("secretRef.name", ref.Name, apivalidation.NameIsDNSSubdomain(ref.Name, true))
	}
}

func resourceField(r *report, selector *corev1.ResourceFieldSelector) {
	side, name, _ := strings.Cut(selector.Resource, ".")
	if side != "limits" && side != "requests" || !isContainerResource(corev1.ResourceName(name)) {
		r.invalid("resource", "%q must be limits or requests, a dot, and cpu, memory, ephemeral-storage or a size of hugepages", selector.Resource)
	}
	switch divisor := selector.Divisor.DeepCopy(); {
	case divisor.IsZero():
	case name == "cpu":
		r.oneOf("divisor", divisor.String(), "1m", "1")
	default:
		r.oneOf("divisor", divisor.String(), "1", "1k", "1M", "1G", "1T", "1P", "1E", "1Ki", "1Mi", "1Gi", "1Ti", "1Pi", "1Ei")
	}
}
