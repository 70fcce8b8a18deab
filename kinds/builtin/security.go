package builtin

import (
	"cmp"
	"slices"
	"strings"
	"unicode"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/utils/ptr"
)

func securityRules() []rule {
	return []rule{
		on(securityContext), on(windowsOptions),
		on(func(r *report, p *corev1.SeccompProfile) {
			r.onlyWhen(p.Type == corev1.SeccompProfileTypeLocalhost, "type is Localhost", "localhostProfile")
		}),
		on(func(r *report, p *corev1.AppArmorProfile) {
			r.onlyWhen(p.Type == corev1.AppArmorProfileTypeLocalhost, "type is Localhost", "localhostProfile")
		}),
	}
}

func securityContext(r *report, c *corev1.SecurityContext) {
	if ptr.Deref(c.AllowPrivilegeEscalation, true) {
		return
	}
	if isTrue(c.Privileged) {
		r.invalid("allowPrivilegeEscalation", "cannot be false for a privileged container")
	}
	if c.Capabilities != nil && slices.Contains(c.Capabilities.Add, "CAP_SYS_ADMIN") {
		r.invalid("allowPrivilegeEscalation", "cannot be false for a container that adds CAP_SYS_ADMIN")
	}
}

func windowsOptions(r *report, options *corev1.WindowsSecurityContextOptions) {
	if options.RunAsUserName == nil {
		return
	}
	const longestUser, longestDomain = 104, 255
	domain, user, hasDomain := strings.Cut(*options.RunAsUserName, `\`)
	if !hasDomain {
		domain, user = "", domain
	}
	if strings.Trim(user, ". ") == "" || len(user) > longestUser || strings.ContainsAny(user, `"/\:;|=,+*?<>@[]`) ||
		hasDomain && (domain == "" || domain[0] == '.' || len(domain) > longestDomain || strings.ContainsAny(domain, `/:*?"<>|`)) ||
		strings.ContainsFunc(*options.RunAsUserName, unicode.IsControl) {
		r.invalid("runAsUserName", `must be a Windows user's name, alone or as DOMAIN\user`)
	}
}

// podSecurity holds the rules between a pod's namespaces, its system and its containers.
func podSecurity(r *report, spec *corev1.PodSpec) {
	if isTrue(spec.ShareProcessNamespace) && spec.HostPID {
		r.invalid("shareProcessNamespace", "cannot be true together with hostPID")
	}
	hostUsers := ptr.Deref(spec.HostUsers, true)
	if !hostUsers {
		r.forbid("when hostUsers is false", "hostNetwork", "hostPID", "hostIPC")
	}
	for c := range containers(spec) {
		if !hostUsers && len(c.VolumeDevices) > 0 {
			r.forbidden(c.at("volumeDevices"), "must not be set when hostUsers is false")
		}
		if hostUsers && c.SecurityContext != nil && ptr.Deref(c.SecurityContext.ProcMount, "") == corev1.UnmaskedProcMount {
			r.invalid(c.at("securityContext.procMount"), "Unmasked needs hostUsers: false")
		}
	}
	if spec.SecurityContext != nil {
		for i, sysctl := range spec.SecurityContext.Sysctls {
			if shared := hostNamespaceOf(sysctl.Name); shared != "" && r.has(shared) {
				r.invalid(item("securityContext.sysctls", i, "name"), "%s would change the host, since %s is true", sysctl.Name, shared)
			}
		}
	}
	hostProcess(r, spec)
	if spec.OS != nil {
		operatingSystem(r, spec)
	}
}

// profileAnnotations refuses an old seccomp or AppArmor annotation that differs from the field that replaced it.
func profileAnnotations(r *report, annotations map[string]string, spec *corev1.PodSpec) {
	agree := func(key, profileType string, local *string) {
		want := map[string]string{"Unconfined": "unconfined", "RuntimeDefault": "runtime/default", "Localhost": "localhost/" + ptr.Deref(local, "")}[profileType]
		if have, ok := annotations[key]; ok && want != "" && have != want && (have != "docker/default" || profileType != "RuntimeDefault") {
			r.forbidden(entry("metadata.annotations", key), "must be %s, as the securityContext says", want)
		}
	}
	pod := ptr.Deref(spec.SecurityContext, corev1.PodSecurityContext{})
	if p := pod.SeccompProfile; p != nil {
		agree(corev1.SeccompPodAnnotationKey, string(p.Type), p.LocalhostProfile)
	}
	for c := range containers(spec) {
		own := ptr.Deref(c.SecurityContext, corev1.SecurityContext{})
		if p := own.SeccompProfile; p != nil {
			agree(corev1.SeccompContainerAnnotationKeyPrefix+c.Name, string(p.Type), p.LocalhostProfile)
		}
		// On a pod itself, the server first copies the annotation to a container that has no profile.
		if p := cmp.Or(own.AppArmorProfile, pod.AppArmorProfile); p != nil && (own.AppArmorProfile != nil || len(r.path) > 0) {
			agree(corev1.DeprecatedAppArmorBetaContainerAnnotationKeyPrefix+c.Name, string(p.Type), p.LocalhostProfile)
		}
	}
}

// hostNamespaceOf returns the pod field that would share a sysctl with the host, if any does.
func hostNamespaceOf(sysctl string) string {
	name := strings.ReplaceAll(sysctl, "/", ".")
	switch {
	case strings.HasPrefix(name, "net."):
		return "hostNetwork"
	case name == "kernel.sem" || strings.HasPrefix(name, "kernel.shm") || strings.HasPrefix(name, "kernel.msg") || strings.HasPrefix(name, "fs.mqueue."):
		return "hostIPC"
	default:
		return ""
	}
}

// hostProcess demands that all of a pod's containers are Windows host processes, or none.
func hostProcess(r *report, spec *corev1.PodSpec) {
	var forPod *bool
	if spec.SecurityContext != nil && spec.SecurityContext.WindowsOptions != nil {
		forPod = spec.SecurityContext.WindowsOptions.HostProcess
	}
	onHost, all := 0, 0
	for c := range containers(spec) {
		own := forPod
		if c.SecurityContext != nil && c.SecurityContext.WindowsOptions != nil && c.SecurityContext.WindowsOptions.HostProcess != nil {
			own = c.SecurityContext.WindowsOptions.HostProcess
		}
		if forPod != nil && *own != *forPod {
			r.invalid(c.at("securityContext.windowsOptions.hostProcess"), "must equal the pod's")
		}
		if all++; isTrue(own) {
			onHost++
		}
	}
	if onHost > 0 && (onHost < all || !spec.HostNetwork) {
		r.invalid("hostNetwork", "a pod with a hostProcess container needs hostNetwork: true, and no container that is not one")
	}
}

func operatingSystem(r *report, spec *corev1.PodSpec) {
	when := "when os.name is " + string(spec.OS.Name)
	foreign := []string{"windowsOptions"}
	if spec.OS.Name == corev1.Windows {
		r.forbid(when, "hostPID", "hostIPC", "hostUsers", "shareProcessNamespace", "resources")
		foreign = []string{
			"allowPrivilegeEscalation", "appArmorProfile", "capabilities", "fsGroup", "fsGroupChangePolicy", "privileged", "procMount",
			"readOnlyRootFilesystem", "runAsGroup", "runAsUser", "seLinuxChangePolicy", "seLinuxOptions", "seccompProfile",
			"supplementalGroups", "supplementalGroupsPolicy", "sysctls",
		}
	}
	for _, key := range foreign {
		r.forbid(when, "securityContext."+key)
		for c := range containers(spec) {
			if list := r.node.Get(c.list); list != nil && list.Children[c.index].Get("securityContext", key) != nil {
				r.forbidden(c.at("securityContext", key), "must not be set %s", when)
			}
		}
	}
}
