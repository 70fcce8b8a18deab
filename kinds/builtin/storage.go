package builtin

import (
	"maps"
	"path"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	storagev1 "k8s.io/api/storage/v1"
	"k8s.io/utils/ptr"
)

func storageRules() []rule {
	return []rule{
		on(persistentVolume), on(persistentVolumeSpec), on(csiPersistentVolume), on(claim), on(claimSpec), on(storageClass), on(csiDriver), on(attachment), on(attachmentSource),
		on(func(r *report, c *storagev1.VolumeAttributesClass) {
			classDriver(r, "driverName", c.DriverName, c.Parameters)
		}),
		on(func(r *report, c *storagev1.CSIStorageCapacity) { r.notNegative("capacity", c.Capacity) }),
	}
}

func accessModes(r *report, modes []corev1.PersistentVolumeAccessMode) {
	if slices.Contains(modes, corev1.ReadWriteOncePod) && slices.ContainsFunc(modes, func(m corev1.PersistentVolumeAccessMode) bool { return m != corev1.ReadWriteOncePod }) {
		r.forbidden("accessModes", "ReadWriteOncePod must be the only mode")
	}
}

func persistentVolume(r *report, v *corev1.PersistentVolume) {
	storage, ok := v.Spec.Capacity[corev1.ResourceStorage]
	if !ok || len(v.Spec.Capacity) > 1 {
		r.required("spec.capacity", "must have storage, and nothing else")
	} else {
		r.positive("spec.capacity[storage]", &storage)
	}
}

func persistentVolumeSpec(r *report, spec *corev1.PersistentVolumeSpec) {
	accessModes(r, spec.AccessModes)
	sources := r.presentExcept("accessModes", "capacity", "claimRef", "mountOptions", "nodeAffinity", "persistentVolumeReclaimPolicy",
		"storageClassName", "volumeAttributesClassName", "volumeMode")
	// The server misses a flexVolume beside a source that is older than it.
	older := []string{"hostPath", "gcePersistentDisk", "awsElasticBlockStore", "glusterfs", "flocker", "nfs", "rbd", "quobyte", "cephfs", "iscsi", "cinder", "fc"}
	if len(sources) != 2 || spec.FlexVolume == nil || !slices.ContainsFunc(older, r.has) {
		r.atMostOne(sources...)
	}
	if spec.PersistentVolumeSource == (corev1.PersistentVolumeSource{}) {
		r.required("", "needs a source, such as csi, nfs or local")
	}
	if spec.Local != nil && spec.NodeAffinity == nil {
		r.required("nodeAffinity", "is required for a local volume")
	}
	if spec.CSI == nil {
		r.forbid("without csi", "volumeAttributesClassName")
	}
	if spec.HostPath != nil && path.Clean(spec.HostPath.Path) == "/" && spec.PersistentVolumeReclaimPolicy == corev1.PersistentVolumeReclaimRecycle {
		r.forbidden("persistentVolumeReclaimPolicy", "Recycle would wipe the host's root")
	}
}

func csiPersistentVolume(r *report, v *corev1.CSIPersistentVolumeSource) {
	for key, ref := range map[string]*corev1.SecretReference{
		"controllerPublishSecretRef": v.ControllerPublishSecretRef, "controllerExpandSecretRef": v.ControllerExpandSecretRef,
		"nodePublishSecretRef": v.NodePublishSecretRef, "nodeExpandSecretRef": v.NodeExpandSecretRef,
	} {
		if ref != nil {
			r.format(key+".name", ref.Name, longName)
			r.format(key+".namespace", ref.Namespace, shortName)
		}
	}
}

// claim names the data sources that the server drops from a claim, though not from a template of one.
func claim(r *report, c *corev1.PersistentVolumeClaim) {
	if len(r.path) > 0 {
		return
	}
	ref := c.Spec.DataSourceRef
	if ref != nil && ptr.Deref(ref.Namespace, "") != "" {
		r.skip("spec.dataSourceRef")
		ref = nil
	}
	if source := c.Spec.DataSource; source != nil && ref == nil {
		if kind := source.Kind + "." + ptr.Deref(source.APIGroup, ""); kind != "PersistentVolumeClaim." && kind != "VolumeSnapshot.snapshot.storage.k8s.io" {
			r.skip("spec.dataSource")
		}
	}
}

func claimSpec(r *report, spec *corev1.PersistentVolumeClaimSpec) {
	accessModes(r, spec.AccessModes)
	if storage, ok := spec.Resources.Requests[corev1.ResourceStorage]; ok {
		r.positive("resources.requests[storage]", &storage)
	} else {
		r.required("resources.requests[storage]", "a claim must request storage")
	}
	r.optionalFormat("storageClassName", ptr.Deref(spec.StorageClassName, ""), longName)
	r.optionalFormat("volumeAttributesClassName", ptr.Deref(spec.VolumeAttributesClassName, ""), longName)
	source, ref := spec.DataSource, spec.DataSourceRef
	if source != nil {
		dataSource(r, "dataSource", ptr.Deref(source.APIGroup, ""), source.Kind)
	}
	if ref != nil {
		dataSource(r, "dataSourceRef", ptr.Deref(ref.APIGroup, ""), ref.Kind)
		r.optionalFormat("dataSourceRef.namespace", ptr.Deref(ref.Namespace, ""), shortName)
	}
	if source != nil && ref != nil && ptr.Deref(ref.Namespace, "") == "" && (!ptr.Equal(source.APIGroup, ref.APIGroup) || source.Kind != ref.Kind || source.Name != ref.Name) {
		r.invalid("dataSource", "must equal dataSourceRef when both are set")
	}
}

func dataSource(r *report, at, group, kind string) {
	if r.optionalFormat(at+".apiGroup", group, longName); group == "" && kind != "PersistentVolumeClaim" {
		r.invalid(at+".kind", "must be PersistentVolumeClaim when there is no apiGroup")
	}
}

func storageClass(r *report, c *storagev1.StorageClass) {
	classDriver(r, "provisioner", c.Provisioner, c.Parameters)
	distinct(r, "allowedTopologies", "matchLabelExpressions", c.AllowedTopologies, func(term *corev1.TopologySelectorTerm) string {
		var parts []string
		for _, requirement := range term.MatchLabelExpressions {
			parts = append(parts, requirement.Key+"="+strings.Join(slices.Sorted(slices.Values(requirement.Values)), ","))
		}
		slices.Sort(parts)
		return "{" + strings.Join(parts, " ") + "}"
	})
}

func classDriver(r *report, at, driver string, parameters map[string]string) {
	const mostBytes = 256 << 10
	r.format(at, strings.ToLower(driver), labelKey)
	if _, ok := parameters[""]; ok {
		r.invalid("parameters", "a key must not be empty")
	}
	if size := totalSize(parameters) + len(strings.Join(slices.Collect(maps.Keys(parameters)), "")); size > mostBytes {
		r.invalid("parameters", "must not be larger than %d bytes in all", mostBytes)
	}
}

func csiDriver(r *report, spec *storagev1.CSIDriverSpec) {
	if len(spec.TokenRequests) == 0 {
		r.forbid("without tokenRequests", "serviceAccountTokenInSecrets")
	}
}

func attachment(r *report, _ *storagev1.VolumeAttachmentSpec) {
	if !r.has("source") {
		r.required("source", "an attachment needs a volume")
	}
}

func attachmentSource(r *report, source *storagev1.VolumeAttachmentSource) {
	r.exactlyOne("persistentVolumeName", "inlineVolumeSpec")
	if spec := source.InlineVolumeSpec; spec != nil {
		r.forbid("on an inline volume", "inlineVolumeSpec.claimRef", "inlineVolumeSpec.capacity", "inlineVolumeSpec.nodeAffinity", "inlineVolumeSpec.storageClassName")
		if spec.CSI == nil {
			r.required("inlineVolumeSpec.csi", "an inline volume must be a CSI volume")
		}
		if spec.PersistentVolumeReclaimPolicy != "" {
			r.oneOf("inlineVolumeSpec.persistentVolumeReclaimPolicy", string(spec.PersistentVolumeReclaimPolicy), "Retain")
		}
		r.oneOf("inlineVolumeSpec.volumeMode", string(ptr.Deref(spec.VolumeMode, corev1.PersistentVolumeFilesystem)), "Filesystem")
	}
}
