package policy

import (
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/kindsmith/kindsmith/kinds/document"
)

// particular are the holds that no field's role gives, by Kind.group.
var particular map[string]func(*check)

func init() {
	address := func(key string) func(*check) { return func(c *check) { c.checkAddress(key) } }
	particular = map[string]func(*check){
		"GitRepository.source.toolkit.fluxcd.io":          address("url"),
		"HelmRepository.source.toolkit.fluxcd.io":         address("url"),
		"OCIRepository.source.toolkit.fluxcd.io":          address("url"),
		"Bucket.source.toolkit.fluxcd.io":                 address("endpoint"),
		"ResourceSetInputProvider.fluxcd.controlplane.io": address("url"),
		"Provider.notification.toolkit.fluxcd.io":         (*check).checkProvider,
		"ExternalSecret.external-secrets.io":              func(c *check) { c.checkTarget("spec") },
		"ClusterExternalSecret.external-secrets.io":       func(c *check) { c.checkTarget("spec", "externalSecretSpec") },
		"ReplicationSource.volsync.backube":               (*check).checkRsync,
		"ReplicationDestination.volsync.backube":          (*check).checkRsync,
		"Alertmanager." + monitoringGroup:                 (*check).checkChosenImages,
		"Prometheus." + monitoringGroup:                   (*check).checkChosenImages,
		"PrometheusAgent." + monitoringGroup:              (*check).checkChosenImages,
		"ThanosRuler." + monitoringGroup:                  (*check).checkChosenImages,
	}
}

func (c *check) checkAddress(key string) {
	if address := c.root.GetString("spec", key); address != "" && !c.AllowsAddress(address) {
		c.refuse(Registry, "spec."+key, "its host is no allowed registry: %s", strings.Join(c.AllowedRegistries, ", "))
	}
}

// addressIsCredential are the notifiers that post to their address with no token of their own.
var addressIsCredential = []string{"discord", "generic", "generic-hmac", "googlechat", "lark", "msteams", "rocket", "slack"}

func (c *check) checkProvider() {
	address, kind := c.root.GetString("spec", "address"), c.root.GetString("spec", "type")
	if c.ForbidExplicitSecrets && address != "" && (slices.Contains(addressIsCredential, kind) || kind == "azureeventhub" && strings.Contains(address, "SharedAccessKey")) {
		c.refuse(ExplicitSecret, "spec.address", "the policy forbids explicit secrets, and this address may be one; put it under the key address of the Secret that secretRef names")
	}
}

// checkTarget holds an object that an external secret has the operator write, whose content no build sees.
func (c *check) checkTarget(keys ...string) {
	keys = append(keys, "target", "manifest")
	target, path := c.root.Get(keys...), strings.Join(keys, ".")
	if target == nil || target.HasUnknown() {
		return
	}
	apiVersion, name := target.GetString("apiVersion"), target.GetString("kind")
	if version, err := schema.ParseGroupVersion(apiVersion); err != nil || version.Version == "" {
		c.refuse(UnreadableObject, path+".apiVersion", "%q is not an API version", apiVersion)
	} else if isRead(kindOf(apiVersion, name)) {
		c.refuse(UnreadableObject, path+".kind", "the policy must read a %s, and this one is rendered in the cluster", name)
	}
	c.checkKind(apiVersion, name, path+".kind")
}

// rsyncCapabilities are those that VolSync's mover over SSH adds. A test holds them to its source.
var rsyncCapabilities = []string{"AUDIT_WRITE", "CHOWN", "DAC_OVERRIDE", "FOWNER", "SETGID", "SETUID", "SYS_CHROOT"}

func (c *check) checkRsync() {
	if mover := c.root.Get("spec", "rsync"); mover != nil && mover.Kind != document.Null {
		for _, added := range rsyncCapabilities {
			c.checkCapability(added, "spec.rsync", ", which this mover adds")
		}
	}
}

// checkChosenImages refuses, under an allowlist, a container whose image the operator would choose.
func (c *check) checkChosenImages() {
	if len(c.AllowedRegistries) == 0 {
		return
	}
	m := monitoredBy(c.root)
	for _, name := range slices.Concat(m.containers(), m.initContainers) {
		own := map[string]*document.Node{m.main: m.spec.Get("image"), "thanos-sidecar": m.spec.Get("thanos", "image")}[name]
		if patch, _ := m.patch(name); !isSet(own) && !isSet(patch.Get("image")) {
			c.refuse(Registry, "spec", "the operator would choose the image of the container %s, where no allowlist reaches; name one", name)
		}
	}
}

func isSet(n *document.Node) bool { return n != nil && !n.IsZero() }
