package builtin

import (
	"net"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/utils/ptr"
)

func volumeRules() []rule {
	return []rule{
		on(volume), on(projected), on(projection), on(downwardFile), on(trustBundleProjection), on(certificateProjection),
		on(fibreChannel), on(quobyte), on(azureDisk),
		on(func(r *report, t *corev1.PersistentVolumeClaimTemplate) { onlyLabelsAndAnnotations(r, &t.ObjectMeta) }),
		on(func(r *report, v *corev1.ConfigMapVolumeSource) { r.notEmpty("name", v.Name) }),
		on(func(r *report, v *corev1.ConfigMapProjection) { r.notEmpty("name", v.Name) }),
		on(func(r *report, v *corev1.SecretProjection) { r.notEmpty("name", v.Name) }),
		on(func(r *report, v *corev1.EmptyDirVolumeSource) { r.notNegative("sizeLimit", v.SizeLimit) }),
		on(func(r *report, _ *corev1.FlockerVolumeSource) { r.exactlyOne("datasetName", "datasetUUID") }),
		on(func(r *report, v *corev1.FlexVolumeSource) { flexOptions(r, v.Options) }),
		on(func(r *report, v *corev1.FlexPersistentVolumeSource) { flexOptions(r, v.Options) }),
		on(func(r *report, v *corev1.ISCSIVolumeSource) { chap(r, v.DiscoveryCHAPAuth || v.SessionCHAPAuth) }),
		on(func(r *report, v *corev1.ISCSIPersistentVolumeSource) {
			chap(r, v.DiscoveryCHAPAuth || v.SessionCHAPAuth)
			r.secretRef("name")
		}),
		on(func(r *report, _ *corev1.CinderVolumeSource) { r.secretRef("name") }),
		on(func(r *report, _ *corev1.CinderPersistentVolumeSource) { r.secretRef("name", "namespace") }),
		on(func(r *report, _ *corev1.StorageOSVolumeSource) { r.secretRef("name") }),
		on(func(r *report, _ *corev1.StorageOSPersistentVolumeSource) {
			r.secretRef("name", "namespace")
		}),
		on(func(r *report, v *corev1.CSIVolumeSource) {
			if v.NodePublishSecretRef != nil {
				r.format("nodePublishSecretRef.name", v.NodePublishSecretRef.Name, longName)
			}
		}),
	}
}

// secretRef demands the given fields of the secretRef, if it is set.
func (r *report) secretRef(keys ...string) {
	const ref = "secretRef"
	for _, key := range keys {
		if r.has(ref) {
			r.notEmpty(ref+"."+key, r.node.GetString(ref, key))
		}
	}
}

// volume allows one source. A volume with none is an emptyDir.
func volume(r *report, _ *corev1.Volume) { r.atMostOne(r.presentExcept("name")...) }

func projection(r *report, _ *corev1.VolumeProjection) { r.atMostOne(r.presentExcept()...) }

// projected refuses two files at one path.
func projected(r *report, v *corev1.ProjectedVolumeSource) {
	var taken []string
	for i, source := range v.Sources {
		var paths []string
		for _, file := range slices.Concat(ptr.Deref(source.Secret, corev1.SecretProjection{}).Items, ptr.Deref(source.ConfigMap, corev1.ConfigMapProjection{}).Items) {
			paths = append(paths, file.Path)
		}
		for _, file := range ptr.Deref(source.DownwardAPI, corev1.DownwardAPIProjection{}).Items {
			paths = append(paths, file.Path)
		}
		certificate := ptr.Deref(source.PodCertificate, corev1.PodCertificateProjection{})
		paths = append(paths, ptr.Deref(source.ClusterTrustBundle, corev1.ClusterTrustBundleProjection{}).Path,
			certificate.CredentialBundlePath, certificate.KeyPath, certificate.CertificateChainPath)
		for _, path := range paths {
			if path != "" && slices.Contains(taken, path) {
				r.invalid(item("sources", i), "the path %q is taken by another file of the volume", path)
			}
			taken = append(taken, path)
		}
	}
}

func downwardFile(r *report, file *corev1.DownwardAPIVolumeFile) {
	r.exactlyOne("fieldRef", "resourceFieldRef")
	if file.FieldRef != nil {
		fieldPath(r, file.FieldRef.FieldPath, "metadata.name", "metadata.namespace", "metadata.uid", "metadata.labels", "metadata.annotations")
	}
	if file.ResourceFieldRef != nil {
		r.notEmpty("resourceFieldRef.containerName", file.ResourceFieldRef.ContainerName)
	}
}

func trustBundleProjection(r *report, p *corev1.ClusterTrustBundleProjection) {
	r.exactlyOne("name", "signerName")
	if p.Name != nil {
		r.forbid("together with name", "labelSelector")
		r.format("name", (*p.Name)[strings.LastIndex(*p.Name, ":")+1:], longName)
	} else if p.SignerName != nil {
		signerName(r, "signerName", *p.SignerName)
	}
}

func certificateProjection(r *report, p *corev1.PodCertificateProjection) {
	signerName(r, "signerName", p.SignerName)
	r.atLeastOne("credentialBundlePath", "keyPath", "certificateChainPath")
	for key := range p.UserAnnotations {
		r.format(entry("userAnnotations", key), strings.ToLower(key), "k8s-prefixed-label-key")
	}
}

func fibreChannel(r *report, v *corev1.FCVolumeSource) {
	if r.exactlyOne("targetWWNs", "wwids"); len(v.TargetWWNs) > 0 && v.Lun == nil {
		r.required("lun", "is required beside targetWWNs")
	}
}

func quobyte(r *report, v *corev1.QuobyteVolumeSource) {
	for address := range strings.SplitSeq(v.Registry, ",") {
		if _, _, err := net.SplitHostPort(address); err != nil {
			r.invalid("registry", "must be one or more of host:port, with commas between")
		}
	}
}

func azureDisk(r *report, v *corev1.AzureDiskVolumeSource) {
	prefix := "https://"
	if ptr.Deref(v.Kind, "") == corev1.AzureManagedDisk {
		prefix = "/subscriptions/"
	}
	if !strings.HasPrefix(v.DataDiskURI, prefix) {
		r.invalid("diskURI", "must start with %s for a disk of this kind", prefix)
	}
}

func flexOptions(r *report, options map[string]string) {
	for key := range options {
		domain, _, _ := strings.Cut(strings.ToLower(key), "/")
		if domain = "." + domain; strings.HasSuffix(domain, ".kubernetes.io") || strings.HasSuffix(domain, ".k8s.io") {
			r.invalid(entry("options", key), "the domains kubernetes.io and k8s.io are reserved")
		}
	}
}

func chap(r *report, authenticates bool) {
	if authenticates && !r.has("secretRef") {
		r.required("secretRef", "is required for CHAP authentication")
	}
}
