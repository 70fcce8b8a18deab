package policy

import (
	"cmp"
	"fmt"
	"slices"

	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/kindsmith/kindsmith/kinds/document"
)

const monitoringGroup = "monitoring.coreos.com"

// workload is what the Prometheus operator makes of one of its kinds.
type workload struct {
	// prefix starts the names of its objects, and main is its container's.
	prefix, main   string
	initContainers []string
	// data ends the name of its data volume.
	data string
	// volumes and mounts are those that the operator always adds.
	volumes, mounts []string
	// servicePorts are the other ports of the governing Service, and ports those of the main container by number.
	servicePorts []string
	ports        map[int64]string
	webPort      int64
	// ruleVolumes is how many rule ConfigMaps it mounts at the least.
	ruleVolumes int
	// memory is the request that it fills in.
	memory Quantity
	// defaulted are the texts for which an empty one is no way to ask for the default.
	defaulted []string
}

var workloads = map[string]workload{
	"Alertmanager": {
		prefix: "alertmanager", main: "alertmanager", initContainers: []string{"init-config-reloader"}, data: "db", memory: "200Mi",
		volumes: []string{"config-volume", "tls-assets", "config-out", "web-config", "cluster-tls-config"},
		mounts:  []string{"/etc/alertmanager/config", "/etc/alertmanager/config_out", "/etc/alertmanager/certs", "/alertmanager"},
		webPort: 9093, ports: map[int64]string{9094: "mesh-tcp"}, servicePorts: []string{"tcp-mesh", "udp-mesh"},
		defaulted: []string{"portName", "retention", "schedulerName", "imagePullPolicy"},
	},
	"Prometheus": {
		prefix: "prometheus", main: "prometheus", initContainers: []string{"init-config-reloader"}, data: "db", ruleVolumes: 3, webPort: 9090,
		volumes:   []string{"config", "tls-assets", "config-out", "web-config"},
		mounts:    []string{"/etc/prometheus/config_out", "/etc/prometheus/certs", "/prometheus"},
		defaulted: []string{"portName", "scrapeInterval", "evaluationInterval", "schedulerName", "imagePullPolicy"},
	},
	"PrometheusAgent": {
		prefix: "prom-agent", main: "prometheus", initContainers: []string{"init-config-reloader"}, data: "db", webPort: 9090,
		volumes: []string{"config", "tls-assets", "config-out", "web-config"},
		mounts:  []string{"/etc/prometheus/config_out", "/etc/prometheus/certs", "/prometheus"},
	},
	"ThanosRuler": {
		prefix: "thanos-ruler", main: "thanos-ruler", data: "data", ruleVolumes: 1, memory: "200Mi",
		volumes: []string{"tls-assets", "web-config", "remote-write-config"},
		mounts:  []string{"/etc/thanos/certs", "/thanos/data"},
		webPort: 10902, ports: map[int64]string{10901: "grpc"}, servicePorts: []string{"grpc"},
		defaulted: []string{"portName", "evaluationInterval", "retention"},
	},
}

// monitored is one object of those kinds.
type monitored struct {
	workload
	name string
	spec *document.Node
}

func monitoredBy(root *document.Node) monitored {
	return monitored{workloads[root.GetString("kind")], root.GetString("metadata", "name"), cmp.Or(root.Get("spec"), new(document.NewObject()))}
}

// containers are those that the operator generates.
func (m monitored) containers() []string {
	if m.spec.Get("thanos") != nil {
		return []string{m.main, "config-reloader", "thanos-sidecar"}
	}
	return []string{m.main, "config-reloader"}
}

// patch returns the listed entry that the operator merges into a container of its own, and its path.
func (m monitored) patch(name string) (*document.Node, string) {
	key := "containers"
	if slices.Contains(m.initContainers, name) {
		key = "initContainers"
	}
	for i, entry := range slices.Backward(m.spec.Items(key)) {
		if entry.GetString("name") == name {
			return &entry, fmt.Sprintf("spec.%s[%d]", key, i)
		}
	}
	return nil, ""
}

// count reads a number as the operator does, which runs one for none and for a negative one.
func (m monitored) count(key string) int64 {
	if n := m.spec.Get(key); n != nil && n.Kind == document.Int && n.Int() >= 0 {
		return n.Int()
	}
	return 1
}

// resource returns one of the main container's, as its patch and the operator's default leave it.
func (m monitored) resource(side, name string) *document.Node {
	patch, _ := m.patch(m.main)
	value := cmp.Or(patch.Get("resources", side, name), m.spec.Get("resources", side, name))
	if value == nil && side == "requests" && name == "memory" && m.memory != "" {
		return new(document.NewString(string(m.memory)))
	}
	return value
}

// storageArm returns the key of the storage that the operator uses.
func (m monitored) storageArm() string {
	for _, key := range []string{"emptyDir", "ephemeral", "volumeClaimTemplate"} {
		if m.spec.Get("storage", key) != nil {
			return key
		}
	}
	return ""
}

// asRun returns an object as its operator would run it, where that differs in what the policy holds.
func asRun(kind schema.GroupKind, root *document.Node) *document.Node {
	m := monitoredBy(root)
	if kind.Group != monitoringGroup || m.main == "" || m.spec.Kind != document.Object {
		return root
	}
	spec := *m.spec
	if patch, _ := m.patch(m.main); isSet(patch.Get("image")) {
		spec = spec.Without("image")
	}
	for _, side := range []string{"requests", "limits"} {
		for _, name := range []string{"cpu", "memory"} {
			if patch, _ := m.patch(m.main); patch.Get("resources", side, name) != nil {
				spec = spec.Set(document.Node{}, "resources", side, name) // the patch's is held in its place
			} else if value := m.resource(side, name); value != nil {
				spec = spec.Set(*value, "resources", side, name)
			}
		}
	}
	if replicas := spec.Get("replicas"); replicas == nil || replicas.Kind == document.Int {
		spec = spec.Set(document.NewInt(min(m.count("replicas"), 1<<31)*min(max(m.count("shards"), 1), 1<<31)), "replicas")
	}
	if arm := m.storageArm(); arm != "" {
		spec = spec.Set(document.NewObject(*spec.Get("storage", arm)), "storage")
	}
	return new(root.Set(spec, "spec"))
}
