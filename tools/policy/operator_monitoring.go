package policy

import (
	"cmp"
	"fmt"
	"maps"
	"net/url"
	"slices"
	"strings"
	"time"

	"github.com/Masterminds/semver/v3"
	"k8s.io/apimachinery/pkg/util/validation"

	"github.com/kindsmith/kindsmith/kinds/document"
)

// check refuses what would fail late, on the StatefulSet or the pods that the operator makes.
func (m monitored) check(c *check, kind string) {
	m.checkNames(c)
	m.checkContainers(c)
	m.checkPorts(c)
	m.checkPod(c)
	m.checkStorage(c)
	m.checkVolumes(c)
	for _, key := range m.defaulted {
		if value := m.spec.Get(key); value != nil && value.Kind == document.String && value.Text == "" {
			c.breaks("spec."+key, "an empty one is not kept, and a default takes its place; leave it out")
		}
	}
	for _, key := range []string{"baseImage", "tag", "sha"} {
		for path, value := range map[string]*document.Node{"spec.": m.spec.Get(key), "spec.thanos.": m.spec.Get("thanos", key)} {
			if value != nil && (value.Text != "" || path != "spec.") {
				c.breaks(path+key, "it is deprecated, and hides which image runs; write image")
			}
		}
	}
	switch kind {
	case "Alertmanager":
		m.checkAlertmanager(c)
	case "Prometheus":
		m.checkPrometheus(c)
	}
}

func (m monitored) checkNames(c *check) {
	// The controller's revision label adds a hash of up to ten characters to a StatefulSet's name.
	const longestStatefulSet = 52
	set := m.prefix + "-" + m.name
	labels := []string{set + "-" + m.data}
	if m.ruleVolumes > 0 {
		labels = append(labels, fmt.Sprintf("%s-rulefiles-%d", set, m.ruleVolumes-1))
	}
	if shards := m.count("shards"); shards > 1 {
		set += fmt.Sprintf("-shard-%d", shards-1)
	}
	runs := m.count("replicas") > 0
	if runs {
		labels = append(labels, fmt.Sprintf("%s-%d", set, m.count("replicas")-1))
	}
	if i := slices.IndexFunc(labels, func(name string) bool { return len(validation.IsDNS1123Label(name)) > 0 }); i >= 0 && m.name != "" {
		c.breaks("metadata.name", "the operator makes %q of it, which must be one DNS label: no dot, and at most 63 characters", labels[i])
	} else if runs && len(set) > longestStatefulSet {
		c.breaks("metadata.name", "the operator names a StatefulSet %q, and no pod of one past %d characters can be made", set, longestStatefulSet)
	}
	if name := m.spec.GetString("serviceName"); name != "" && len(validation.IsDNS1035Label(name)) > 0 {
		c.breaks("spec.serviceName", "%q is no name of a Service", name)
	}
	for key, least := range map[string]int64{"replicas": 0, "shards": 1} {
		if n := m.spec.Get(key); n != nil && n.Kind == document.Int && n.Int() < least {
			c.breaks("spec."+key, "must be at least %d, or the operator runs another number", least)
		}
	}
}

func (m monitored) checkContainers(c *check) {
	own := map[string][]string{"containers": m.containers(), "initContainers": m.initContainers}
	listed := map[string]string{}
	for _, key := range []string{"containers", "initContainers"} {
		for i, entry := range m.spec.Items(key) {
			name, path := entry.GetString("name"), fmt.Sprintf("spec.%s[%d]", key, i)
			isOwn := slices.Contains(own[key], name)
			switch {
			case listed[name] == key:
				c.breaks(path+".name", "%q is listed twice, and the operator runs only the last", name)
			case listed[name] != "" || !isOwn && slices.Contains(slices.Concat(m.containers(), m.initContainers), name):
				c.breaks(path+".name", "%q names both a container and an init container", name)
			case !isOwn && entry.GetString("image") == "":
				c.breaks(path+".image", "is required, since %q patches none of the operator's own: %s", name, strings.Join(own[key], ", "))
			}
			listed[name] = key
			checkNotNegative(c, entry.Get("resources"), path+".resources")
		}
	}
	checkNotNegative(c, m.spec.Get("resources"), "spec.resources")
	checkNotNegative(c, m.spec.Get("thanos", "resources"), "spec.thanos.resources")
	if request, limit := quantityOf(m.resource("requests", "memory")).Value(), quantityOf(m.resource("limits", "memory")).Value(); request != nil && limit != nil && limit.Cmp(*request) < 0 {
		c.breaks("spec.resources.limits.memory", "is below the request of %s that the container runs with", request)
	}
}

func checkNotNegative(c *check, resources *document.Node, path string) {
	for _, side := range resources.Members() {
		for _, amount := range side.Members() {
			if value := quantityOf(&amount).Value(); value != nil && value.Sign() < 0 {
				c.breaks(path+"."+side.Key+"."+amount.Key, "must not be negative")
			}
		}
	}
}

func (m monitored) checkPorts(c *check) {
	name := cmp.Or(m.spec.GetString("portName"), "web")
	taken := m.servicePorts
	if m.spec.Get("thanos") != nil {
		taken = []string{"grpc"}
	}
	onContainer, onService := !m.spec.IsTrue("listenLocal"), m.spec.Get("serviceName") == nil
	if onContainer && len(validation.IsValidPortName(name)) > 0 || onService && len(validation.IsDNS1123Label(name)) > 0 {
		c.breaks("spec.portName", "%q is no name of a port", name)
	} else if onService && slices.Contains(taken, name) {
		c.breaks("spec.portName", "the operator's Service has another port named %q", name)
	}
	// The operator merges a patch's ports into its own by number.
	ports := map[int64]string{}
	if maps.Copy(ports, m.ports); onContainer {
		ports[m.webPort] = name
	}
	patch, path := m.patch(m.main)
	for _, port := range patch.Items("ports") {
		if number := port.Get("containerPort"); number != nil && port.GetString("name") != "" {
			ports[number.Int()] = port.GetString("name")
		}
	}
	if names := slices.Sorted(maps.Values(ports)); len(slices.Compact(names)) < len(ports) {
		c.breaks(cmp.Or(strings.TrimPrefix(path+".ports", ".ports"), "spec.portName"), "the container %s would have two ports of one name", m.main)
	}
}

func (m monitored) checkPod(c *check) {
	if m.spec.GetString("dnsPolicy") == "None" && len(m.spec.Items("dnsConfig", "nameservers")) == 0 {
		c.breaks("spec.dnsPolicy", "None needs a nameserver in dnsConfig")
	}
	if m.spec.IsTrue("securityContext", "windowsOptions", "hostProcess") && !m.spec.IsTrue("hostNetwork") {
		c.breaks("spec.securityContext.windowsOptions.hostProcess", "needs hostNetwork")
	}
}

func (m monitored) checkAlertmanager(c *check) {
	patch, _ := m.patch(m.main)
	if text := m.spec.GetString("version"); text == "" && (isSet(m.spec.Get("image")) || isSet(patch.Get("image"))) {
		c.breaks("spec.version", "is required beside an image, or the operator gives that the flags of its own default version")
	} else if version, err := semver.NewVersion(text); text != "" && (err != nil || version.Major() > 0 || version.Minor() < 15) {
		c.breaks("spec.version", "the operator does not support the version %q", text)
	}
	for _, key := range []string{"retention", "clusterGossipInterval", "clusterPushpullInterval", "clusterPeerTimeout"} {
		if duration, err := time.ParseDuration(m.spec.GetString(key)); err == nil && duration <= 0 {
			c.breaks("spec."+key, "the operator ignores a duration of 0")
		}
	}
	for i, argument := range m.spec.Items("additionalArgs") {
		if name := strings.TrimPrefix(argument.GetString("name"), "no-"); slices.Contains(alertmanagerFlags, name) {
			c.breaks(fmt.Sprintf("spec.additionalArgs[%d].name", i), "the operator generates the flag %s, and fails on a second", name)
		}
	}
	keys := map[string]bool{}
	for i, template := range m.spec.Items("alertmanagerConfiguration", "templates") {
		key := cmp.Or(template.GetString("configMap", "key"), template.GetString("secret", "key"))
		if keys[key] {
			c.breaks(fmt.Sprintf("spec.alertmanagerConfiguration.templates[%d]", i), "the operator loads only the first template with the key %q", key)
		}
		keys[key] = true
	}
	for path, config := range map[string]*document.Node{"spec.web.tlsConfig": m.spec.Get("web", "tlsConfig"), "spec.clusterTLS.server": m.spec.Get("clusterTLS", "server")} {
		if config != nil && (isSet(config.Get("cert")) == isSet(config.Get("certFile")) || isSet(config.Get("keySecret")) == isSet(config.Get("keyFile"))) {
			c.breaks(path, "needs exactly one of cert and certFile, and one of keySecret and keyFile")
		}
	}
}

// alertmanagerFlags are those that the operator generates for every spec.
var alertmanagerFlags = []string{"config.file", "storage.path", "data.retention", "web.listen-address", "web.route-prefix", "cluster.reconnect-timeout"}

func (m monitored) checkPrometheus(c *check) {
	address := m.spec.GetString("externalUrl")
	if _, err := url.Parse(address); err != nil || address != strings.Trim(address, `"'`) {
		c.breaks("spec.externalUrl", "Prometheus exits on this address as it starts")
	}
	for i, mount := range m.spec.Items("thanos", "volumeMounts") {
		path := fmt.Sprintf("spec.thanos.volumeMounts[%d]", i)
		hasStore := m.spec.Get("thanos", "objectStorageConfig") != nil || m.spec.Get("thanos", "objectStorageConfigFile") != nil
		if at := mount.GetString("mountPath"); at == "/etc/thanos/config" || at == "/prometheus" && hasStore {
			c.breaks(path+".mountPath", "the operator mounts a volume of its own there")
		}
		for _, dropped := range mount.Without("name", "mountPath").Children {
			c.breaks(path+"."+dropped.Key, "the operator drops all but name and mountPath")
		}
	}
	const logFolder = "/var/log/prometheus"
	isWritable := func(mount document.Node) bool {
		return strings.TrimSuffix(mount.GetString("mountPath"), "/") == logFolder && !mount.IsTrue("readOnly")
	}
	patch, _ := m.patch(m.main)
	if isBareFile(m.spec.GetString("queryLogFile")) && strings.Contains(m.spec.GetString("scrapeFailureLogFile"), "/") &&
		!slices.ContainsFunc(slices.Concat(m.spec.Items("volumeMounts"), patch.Items("volumeMounts")), isWritable) {
		c.breaks("spec.queryLogFile", "beside this scrapeFailureLogFile the operator mounts no volume for it; mount a writable one at %s", logFolder)
	}
}

func isBareFile(name string) bool { return name != "" && !strings.Contains(name, "/") }
