package policy

import (
	"fmt"
	"path"
	"regexp"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/util/validation"
)

func (m monitored) dataVolume() string { return m.prefix + "-" + m.name + "-" + m.data }

func (m monitored) checkStorage(c *check) {
	arm, name := m.storageArm(), m.spec.GetString("storage", "volumeClaimTemplate", "metadata", "name")
	const namePath = "spec.storage.volumeClaimTemplate.metadata.name"
	at, claim := "spec.storage.volumeClaimTemplate.spec", m.spec.Get("storage", "volumeClaimTemplate", "spec")
	switch {
	case name == "" || name == m.dataVolume():
	case arm != "volumeClaimTemplate":
		c.breaks(namePath, "beside %s it must be %q, or the data is mounted from no volume", arm, m.dataVolume())
	case len(validation.IsDNS1123Label(name)) > 0 || slices.Contains(m.ownVolumes(), name):
		c.breaks(namePath, "%q must be one DNS label, and no volume that the operator adds", name)
	}
	if arm == "ephemeral" {
		at, claim = "spec.storage.ephemeral.volumeClaimTemplate.spec", m.spec.Get("storage", "ephemeral", "volumeClaimTemplate", "spec")
		if len(claim.Items("accessModes")) == 0 {
			c.breaks(at+".accessModes", "is required: the operator gives an ephemeral claim none")
		}
	}
	if size := quantityOf(claim.Get("resources", "requests", "storage")).Value(); arm != "" && arm != "emptyDir" && (size == nil || size.Sign() <= 0) {
		c.breaks(at+".resources.requests.storage", "the claim needs a request above 0")
	}
}

// ownVolumes are those that the operator adds, but for the data volume and those of secrets and configMaps.
func (m monitored) ownVolumes() []string {
	names := slices.Clone(m.volumes)
	for i := range m.ruleVolumes {
		names = append(names, fmt.Sprintf("%s-%s-rulefiles-%d", m.prefix, m.name, i))
	}
	if isBareFile(m.spec.GetString("queryLogFile")) || isBareFile(m.spec.GetString("scrapeFailureLogFile")) {
		names = append(names, "log-file")
	}
	if m.spec.Get("thanos") != nil {
		names = append(names, "thanos-prometheus-http-client-file")
	}
	return names
}

var notInLabel = regexp.MustCompile(`[^-a-z0-9]+`)

func (m monitored) checkVolumes(c *check) {
	taken, mounts := append(m.ownVolumes(), m.dataVolume()), slices.Clone(m.mounts)
	for _, key := range []string{"secrets", "configMaps"} {
		folder := strings.ToLower(key)
		for i, entry := range m.spec.Items(key) {
			name := strings.Trim(notInLabel.ReplaceAllString(strings.TrimSuffix(folder, "s")+"-"+strings.ToLower(entry.Text), "-"), "-")
			if name = name[:min(len(name), validation.DNS1123LabelMaxLength)]; slices.Contains(taken, name) || strings.HasSuffix(name, "-") {
				c.breaks(fmt.Sprintf("spec.%s[%d]", key, i), "the operator names its volume %q, which is taken or ends in a dash", name)
			}
			taken, mounts = append(taken, name), append(mounts, path.Join("/etc", m.main, folder, entry.Text))
		}
	}
	for i, volume := range m.spec.Items("volumes") {
		name := volume.GetString("name")
		if slices.Contains(taken, name) {
			c.breaks(fmt.Sprintf("spec.volumes[%d].name", i), "the pods would have two volumes named %q", name)
		}
		taken = append(taken, name)
	}
	for i, mount := range m.spec.Items("volumeMounts") {
		if slices.Contains(mounts, mount.GetString("mountPath")) {
			c.breaks(fmt.Sprintf("spec.volumeMounts[%d].mountPath", i), "the operator mounts a volume of its own there")
		}
	}
}
