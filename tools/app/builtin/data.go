package builtin

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/validation"

	"github.com/kindsmith/kindsmith/kinds"
	"github.com/kindsmith/kindsmith/kinds/document"
	"github.com/kindsmith/kindsmith/tools/app"
	"github.com/kindsmith/kindsmith/tools/app/api"
)

func lowerCertificate(c *app.Context, p *api.Certificate) {
	if len(p.DNSNames) == 0 {
		c.RefuseAs(kinds.CodeRequired, "dnsNames", "needs a name")
	}
	emit(c, "certificate", string(p.SecretName), p)
}

func lowerExternalSecret(c *app.Context, p *api.ExternalSecret) {
	secret := cmp.Or(text(p.TargetSecretName), c.Written().GetString("target", "name"), string(p.SecretName))
	if named := c.Written().GetString("target", "name"); named != "" && named != secret {
		c.Refuse("target.name", "targetSecretName names the Secret %q", secret)
	}
	target := document.NewObject(c.Written().Members("target")...).With(document.NewString(secret).As("name"))
	spec := fields{"secretStoreRef": p.SecretStoreRef, "refreshInterval": p.RefreshInterval, "target": target.Value()}
	var data []fields
	for _, entry := range p.Data {
		ref := fields{"key": c.Namespace + "/" + string(p.SecretName), "property": entry.SecretKey}
		if _, hasKey := entry.RemoteRef["key"]; hasKey {
			delete(ref, "property")
		}
		for key, value := range entry.RemoteRef {
			ref[key] = value
		}
		data = append(data, fields{"secretKey": entry.SecretKey, "remoteRef": ref})
	}
	if p.RemoteRef != nil {
		forbid(c, "remoteRef is for a Secret of one key; write that key under data", "data", "dataFrom")
		data = []fields{{"secretKey": p.SecretName, "remoteRef": p.RemoteRef}}
	}
	if len(data)+len(p.DataFrom) == 0 {
		c.RefuseAs(kinds.CodeRequired, "", "needs data, dataFrom or remoteRef")
	}
	setList(spec, "data", data)
	setList(spec, "dataFrom", p.DataFrom)
	emit(c, "externalsecret", string(p.SecretName), spec)
	if p.EnvFrom {
		from := corev1.EnvFromSource{SecretRef: &corev1.SecretEnvSource{LocalObjectReference: corev1.LocalObjectReference{Name: secret}}}
		changePods(c, "envFrom", func(podSpec document.Node) document.Node {
			return changeContainers(podSpec, "containers", 1, func(main document.Node) document.Node { return appendTo(main, "envFrom", from) })
		})
	}
	mountAt(c, p.MountPath, secret, corev1.VolumeSource{Secret: &corev1.SecretVolumeSource{SecretName: secret}})
}

// mountAt mounts a volume in the first container, if there is a path.
func mountAt(c *app.Context, path, object string, source corev1.VolumeSource) {
	if path == "" {
		return
	}
	name := app.Shorten(strings.ReplaceAll(object, ".", "-"), "", validation.DNS1123LabelMaxLength)
	changePods(c, "mountPath", func(podSpec document.Node) document.Node {
		name := name
		if slices.ContainsFunc(podSpec.Items("volumes"), func(v document.Node) bool { return v.GetString("name") == name }) {
			name = app.Shorten(name, fmt.Sprintf("-%d", len(podSpec.Items("volumes"))), validation.DNS1123LabelMaxLength)
		}
		return changeContainers(appendTo(podSpec, "volumes", corev1.Volume{Name: name, VolumeSource: source}), "containers", 1, func(main document.Node) document.Node {
			return appendTo(main, "volumeMounts", corev1.VolumeMount{Name: name, MountPath: path})
		})
	})
}

func lowerConfigMap(c *app.Context, p *api.ConfigMap) {
	name := string(p.Name)
	emit(c, "configmap", name, new(c.Written().Without("name", "mountPath")))
	mountAt(c, p.MountPath, name, corev1.VolumeSource{ConfigMap: &corev1.ConfigMapVolumeSource{LocalObjectReference: corev1.LocalObjectReference{Name: name}}})
}

func lowerSecret(c *app.Context, p *api.Secret) {
	data := map[string][]byte{}
	maps.Copy(data, p.Data)
	for key, value := range p.StringData {
		if _, taken := data[key]; taken {
			c.Refuse("stringData["+key+"]", "the key is under data too")
		}
		data[key] = []byte(value)
	}
	properties := fields{"data": data}
	set(properties, "type", p.Type)
	set(properties, "immutable", p.Immutable)
	emit(c, "secret", string(p.Name), properties)
}

func lowerPVC(c *app.Context, p *api.PVC) {
	spec := claimSpec(c, "size", api.Claim{Size: p.Size, StorageClass: p.StorageClassName, AccessModes: p.AccessModes})
	spec.VolumeMode, spec.Selector, spec.DataSourceRef = p.VolumeMode, p.Selector, p.DataSourceRef
	spec.VolumeName, spec.VolumeAttributesClassName = p.VolumeName, p.VolumeAttributesClassName
	emit(c, "persistentvolumeclaim", string(p.Name), spec)
}

func lowerVolSync(c *app.Context, p *api.VolSync) {
	restic := fields{
		"repository": cmp.Or(text(p.Repository), app.Shorten(c.Name, "-volsync-secret", validation.DNS1123SubdomainMaxLength)),
		"copyMethod": p.CopyMethod, "pruneIntervalDays": p.PruneIntervalDays, "retain": p.Retain,
	}
	set(restic, "storageClassName", p.StorageClassName)
	set(restic, "volumeSnapshotClassName", p.VolumeSnapshotClassName)
	name := c.ResolveName(RoleReplicationSource, text(p.Name), string(p.SourcePVC), "-backup")
	emit(c, "replicationsource", name, fields{"sourcePVC": p.SourcePVC, "trigger": fields{"schedule": p.Schedule}, "restic": restic})
}
