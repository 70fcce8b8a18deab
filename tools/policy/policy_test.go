package policy_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/kindsmith/kindsmith/kinds"
	"github.com/kindsmith/kindsmith/kinds/document"
	"github.com/kindsmith/kindsmith/tools/policy"
)

var apiVersions = map[string]string{
	"Alertmanager": "monitoring.coreos.com/v1", "Prometheus": "monitoring.coreos.com/v1", "ThanosRuler": "monitoring.coreos.com/v1",
	"CiliumNetworkPolicy": "cilium.io/v2", "Cluster": "postgresql.cnpg.io/v1", "Pooler": "postgresql.cnpg.io/v1", "Issuer": "cert-manager.io/v1",
	"GitRepository": "source.toolkit.fluxcd.io/v1", "ImageRepository": "image.toolkit.fluxcd.io/v1", "ExternalSecret": "external-secrets.io/v1",
	"ReplicationSource": "volsync.backube/v1alpha1", "PersistentVolume": "v1", "Pod": "v1",
}

// check takes rows of "KIND[/NAME] SPEC => PATH", with no path where nothing is to be found.
func check(t *testing.T, find func(*document.Node) kinds.Findings, rows ...string) {
	t.Helper()
	for _, row := range rows {
		object, want, _ := strings.Cut(row, " => ")
		identity, spec, _ := strings.Cut(object, " ")
		kind, name, named := strings.Cut(identity, "/")
		if !named {
			name = "main"
		}
		doc := slices.Collect(document.All([]byte("{apiVersion: " + apiVersions[kind] + ", kind: " + kind + ", metadata: {name: " + name + ", namespace: a}, spec: {" + spec + "}}")))[0]
		var got []string
		for _, finding := range find(&doc.Root) {
			got = append(got, finding.Path)
		}
		if len(doc.Faults) > 0 || strings.Join(got, " ") != want {
			t.Errorf("%s: got %v %v", row, find(&doc.Root), doc.Faults)
		}
	}
}

func TestRulesThatTheMonitoringKindsShare(t *testing.T) {
	for _, kind := range []string{"Alertmanager", "Prometheus", "ThanosRuler"} {
		check(t, policy.Operator,
			kind+" replicas: 2, storage: {volumeClaimTemplate: {spec: {resources: {requests: {storage: 1Gi}}}}}, containers: [{name: config-reloader}]",
			kind+"/a.b replicas: 1 => metadata.name",
			kind+"/"+strings.Repeat("a", 45)+" replicas: 1 => metadata.name",
			kind+" replicas: -1 => spec.replicas",
			kind+" serviceName: 1st => spec.serviceName",
			kind+" containers: [{name: extra}] => spec.containers[0].image",
			kind+" containers: [{name: a, image: a}, {name: a, image: b}] => spec.containers[1].name",
			kind+" containers: [{name: a, image: a}], initContainers: [{name: a, image: b}] => spec.initContainers[0].name",
			kind+" resources: {requests: {cpu: -1}} => spec.resources.requests.cpu",
			kind+" portName: much-too-long-for-a-port => spec.portName",
			kind+" dnsPolicy: None => spec.dnsPolicy",
			kind+" storage: {volumeClaimTemplate: {spec: {}}} => spec.storage.volumeClaimTemplate.spec.resources.requests.storage",
			kind+" storage: {emptyDir: {}, volumeClaimTemplate: {metadata: {name: other}}} => spec.storage.volumeClaimTemplate.metadata.name",
			kind+" volumes: [{name: tls-assets}] => spec.volumes[0].name",
		)
	}
}

func TestRulesOfOneKind(t *testing.T) {
	check(t, policy.Operator,
		"Alertmanager image: a:1, version: v0.28.0",
		"Alertmanager image: a:1 => spec.version",
		"Alertmanager resources: {limits: {memory: 100Mi}} => spec.resources.limits.memory",
		"Alertmanager retention: 0s => spec.retention",
		"Alertmanager additionalArgs: [{name: storage.path}] => spec.additionalArgs[0].name",
		"Alertmanager secrets: [a.b, a-b] => spec.secrets[1]",
		"Alertmanager web: {tlsConfig: {certFile: a}} => spec.web.tlsConfig",
		"Prometheus tag: v3 => spec.tag",
		"Prometheus shards: 0 => spec.shards",
		"Prometheus thanos: {}, portName: grpc => spec.portName",
		"Prometheus thanos: {volumeMounts: [{name: a, mountPath: /a, readOnly: true}]} => spec.thanos.volumeMounts[0].readOnly",
		"Prometheus volumeMounts: [{name: a, mountPath: /prometheus}] => spec.volumeMounts[0].mountPath",
		"Prometheus queryLogFile: q.log, scrapeFailureLogFile: /dev/stdout => spec.queryLogFile",
		"CiliumNetworkPolicy endpointSelector: {}, ingress: [{}]",
		"CiliumNetworkPolicy endpointSelector: {} => spec",
		"CiliumNetworkPolicy nodeSelector: {}, ingress: [{}] => spec.nodeSelector",
		"Cluster/1st instances: 1 => metadata.name",
		"Pooler cluster: {name: main} => metadata.name",
		`GitRepository url: "ssh://git@example.com/a"`,
		`GitRepository url: "https://token@example.com/a" => spec.url`,
	)
}

func TestParticularHolds(t *testing.T) {
	p := &policy.Policy{AllowedRegistries: []string{"registry.example.com", "ghcr.io/ours"}, Max: policy.Maxima{CPU: "1", Storage: "1Gi"}}
	const image, solver = "registry.example.com/pg:17", "spec.acme.solvers[0].http01.ingress.podTemplate.spec"
	check(t, func(root *document.Node) kinds.Findings { return p.Check(root, nil) },
		"Pod containers: [{image: ghcr.io/ours/a:1}]",
		"Pod containers: [{image: ghcr.io/ours-not/a:1}] => spec.containers[0].image",
		"Pod containers: [{image: registry.example.com.example.org/a:1}] => spec.containers[0].image",
		"Pod volumes: [{name: a, image: {reference: other.example.com/a:1}}] => spec.volumes[0].image.reference",
		"PersistentVolume local: {path: /a} => spec.local",
		"PersistentVolume capacity: {storage: 2Gi} => spec.capacity.storage",
		"Issuer acme: {solvers: [{http01: {ingress: {podTemplate: {spec: {resources: {limits: {cpu: 2}}}}}}}]} => "+solver+".resources.limits.cpu",
		"Cluster imageName: "+image+", postgresql: {extensions: [{name: a, image: {reference: other.example.com/a:1}}]} => spec.postgresql.extensions[0].image.reference",
		"Cluster imageName: "+image+", walStorage: {size: 2Gi} => spec.walStorage.size",
		"ReplicationSource restic: {cacheCapacity: 2Gi, moverResources: {limits: {cpu: 2}}} => spec.restic.cacheCapacity spec.restic.moverResources.limits.cpu",
		"ImageRepository image: registry.example.com/a",
		"ImageRepository image: other.example.com/a => spec.image",
		"ExternalSecret target: {manifest: {apiVersion: v1, kind: ConfigMap}}",
		"ExternalSecret target: {manifest: {apiVersion: apps/v1, kind: Deployment}} => spec.target.manifest.kind",
	)
}
