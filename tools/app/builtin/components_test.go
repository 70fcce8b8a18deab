package builtin_test

import (
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/kindsmith/kindsmith/kinds/document"
	"github.com/kindsmith/kindsmith/tools/app"
	"github.com/kindsmith/kindsmith/tools/policy"
)

const pod = "spec.template.spec."

func examples(t *testing.T, names ...string) (inputs []app.Input) {
	t.Helper()
	for _, name := range names {
		name = "../../../testdata/applications/" + name + ".yaml"
		data, err := os.ReadFile(name)
		if err != nil {
			t.Fatal(err)
		}
		inputs = append(inputs, app.Input{Name: name, Data: data})
	}
	return inputs
}

func TestTheExamplesUseEveryHandWrittenTypeAndAlwaysGiveTheSameBytes(t *testing.T) {
	inputs, options := examples(t, "shop", "platform"), app.Options{Profiles: examples(t, "profile")}
	var used []string
	for _, in := range inputs {
		for doc := range document.All(in.Data) {
			for _, value := range doc.Root.All() {
				used = append(used, value.GetString("type"))
			}
		}
	}
	for _, d := range registry.Definitions() {
		if !d.IsKind() && !slices.Contains(used, d.Type) {
			t.Errorf("no example has %s", d)
		}
		if d.Contract.Family != d.Type || d.Contract.Version == "" {
			t.Errorf("%s has the contract %+v", d, d.Contract)
		}
	}
	first := yamlOf(t, mustBuild(t, inputs, options))
	for range 5 {
		if yamlOf(t, mustBuild(t, inputs, options)) != first {
			t.Fatal("two builds differ")
		}
	}
	if strings.Contains(first, "kustomize.toolkit.fluxcd.io/prune") || strings.Contains(first, "kustomize.toolkit.fluxcd.io/force") {
		t.Error("intent is in the objects")
	}
}

func TestWorkloads(t *testing.T) {
	play(t, []scenario{
		{name: "defaults", components: list(web("")), claims: list(
			`Deployment web spec.replicas = 1`, `Deployment web spec.selector = {"matchLabels":{"app":"web"}}`,
			`Deployment web `+pod+`containers[0].ports = [{"containerPort":80,"name":"http","protocol":"TCP"}]`,
			`Deployment web spec.template.metadata.labels = {"app":"web","launcher.gokure.dev/component":"web"}`,
			`Deployment web `+pod+`topologySpreadConstraints = absent`,
			`Service web spec.ports[0].port = 80`, `ServiceAccount web automountServiceAccountToken = false`)},
		{name: "zeros stay", components: list(web("replicas: 0"), component("cronjob", image+`, schedule: "@daily", failedJobsHistoryLimit: 0`)), claims: list(
			`Deployment web spec.replicas = 0`, `CronJob one spec.failedJobsHistoryLimit = 0`, `CronJob one spec.successfulJobsHistoryLimit = 3`,
			`CronJob one spec.jobTemplate.metadata.labels[launcher.gokure.dev/component] = "one"`)},
		{name: "references follow names", components: list(web("deploymentObjectName: d, serviceObjectName: s, serviceAccountObjectName: a",
			trait("scaler", "maxReplicas: 3, hpaName: h"), trait("ingress", "rules: [{host: a.example.com, paths: [{}]}]"), trait("rbac", "name: r, rules: [{resources: [pods], verbs: [get]}]"))),
			claims: list(`HorizontalPodAutoscaler h spec.scaleTargetRef.name = "d"`, `Ingress web-ingress spec.rules[0].http.paths[0].backend.service = {"name":"s","port":{"number":80}}`,
				`Deployment d `+pod+`serviceAccountName = "a"`, `RoleBinding r subjects[0].name = "a"`, `RoleBinding r roleRef.name = "r"`, `Service s spec.selector = {"app":"web"}`)},
		{name: "an account that exists", components: list(web("serviceAccountName: mine")), claims: list(`ServiceAccount web kind = absent`, `Deployment web `+pod+`serviceAccountName = "mine"`)},
		{name: "claims", components: list(web("volumes: [{name: d, mountPath: /d, type: pvc, size: 1Gi}, {name: e, mountPath: /e, type: pvc, claimName: old}]")),
			claims: list(`PersistentVolumeClaim web-d spec.accessModes = ["ReadWriteOnce"]`, `Deployment web spec.strategy.type = "Recreate"`, `Deployment web `+pod+`volumes[1].persistentVolumeClaim.claimName = "old"`)},
		{name: "the policy's defaults", components: list(web("resources: {limits: {cpu: 50m}}")),
			options: app.Options{Policy: &policy.Policy{Defaults: policy.Defaults{Replicas: new(int32(3)), CPURequest: "100m", MemoryLimit: "1Gi"}}},
			claims:  list(`Deployment web spec.replicas = 3`, `Deployment web `+pod+`containers[0].resources = {"limits":{"cpu":"50m","memory":"1Gi"}}`)},
		{name: "a headless Service", components: list(component("statefulset", image+", serviceName: peers"), "{name: agent, type: daemonset, properties: {"+image+"}}"),
			claims: list(`Service peers spec.clusterIP = "None"`, `StatefulSet one spec.serviceName = "peers"`, `Service agent kind = absent`)},
		{name: "all findings at once", components: list(web("prot: 1", trait("scaler", "maxReplicas: many")), component("webservise", ""), "{name: two, type: worker}"),
			problems: list(`prot: unknown field "prot"; did you mean "port"?`, "maxReplicas", `did you mean "webservice"?`, `app.yaml:7:1: error: component "two": image`)},
		{name: "a finding in an object points at its cause", components: list("{name: web, type: worker, properties: {\n" + image + ",\nvolumes: [{name: a, mountPath: /a},\n{name: b, mountPath: /a}]}}"),
			problems: list("app.yaml:8:")},
		{name: "keys of another type of volume", components: list(web("volumes: [{name: d, mountPath: /d, size: 1Gi}]")), problems: list("volumes[0].size: is for a volume of the type pvc")},
		{name: "two accounts", components: list(web("serviceAccountName: a, serviceAccountObjectName: b")), problems: list("serviceAccountObjectName")},
		{name: "an empty name", components: list(web(`deploymentObjectName: ""`)), problems: list("deploymentObjectName")},
	})
}

func TestPostgreSQL(t *testing.T) {
	play(t, []scenario{
		{name: "defaults", components: list(component("postgresql", "")),
			claims: list(`Cluster one spec = {"imageName":"ghcr.io/cloudnative-pg/postgresql:16","instances":1,"storage":{"size":"1Gi"}}`)},
		{name: "references follow names", components: list(component("postgresql", `clusterObjectName: c, objectStoreObjectName: o, objectStore: {destinationPath: "s3://b"}, pooler: {enabled: true}, databases: [{name: my_db, owner: me}]`)),
			claims: list(`Cluster c spec.plugins[0].parameters.barmanObjectName = "o"`, `Pooler one-pooler spec.cluster.name = "c"`, `Database one-my-db spec.name = "my_db"`,
				`Pooler one-pooler metadata.labels = {"launcher.gokure.dev/component":"one"}`)},
		{name: "backup and recovery", components: list(component("postgresql", `backup: {destinationPath: "s3://b", retentionPolicy: 7d}, affinity: {enablePodAntiAffinity: false},
			bootstrap: {pg_basebackup: {source: old}}, externalClusters: [{name: old, connectionParameters: {host: db}}]`)),
			claims: list(`Cluster one spec.backup = {"barmanObjectStore":{"destinationPath":"s3://b"},"retentionPolicy":"7d"}`, `Cluster one spec.affinity.enablePodAntiAffinity = false`, `Cluster one spec.bootstrap = {"pg_basebackup":{"source":"old"}}`)},
		{name: "names of nothing", components: list(component("postgresql", "poolerName: p, objectStoreObjectName: o")), problems: list("poolerName", "objectStoreObjectName")},
		{name: "a pooler named as a component", components: list(web(""), component("postgresql", "poolerName: web, pooler: {enabled: true}")), problems: list(`the name "web" is taken by component "web"`)},
		{name: "a Cluster's name is never shortened", components: list(component("postgresql", "clusterObjectName: "+strings.Repeat("a", 51))), problems: list("[operator]")},
	})
}

func TestFluxSources(t *testing.T) {
	oci := func(name, more string) string {
		return "{name: " + name + `, type: oci, properties: {source: {url: "oci://r.example.com/a"}, version: 1.0.0, ` + more + "}}"
	}
	const chart = `chart: c, version: 1.0.0, source: {url: "https://charts.example.com", name: charts}, `
	play(t, []scenario{
		{name: "oci keeps its source", components: list(oci("a", "prune: false"), oci("b", "interval: 5m")), claims: list(
			`Kustomization a spec = {"interval":"60m","path":"./","prune":false,"sourceRef":{"kind":"OCIRepository","name":"a"}}`, `OCIRepository b spec.ref = {"tag":"1.0.0"}`)},
		{name: "helm in the Flux namespace", components: list(component("helm", chart+"valuesMode: configMap, values: {a: 1}, valuesConfigMapName: v, secretValues: {b: word}, valuesSecretName: s, valuesFrom: [{kind: Secret, name: last}], helmReleaseName: r")),
			options: app.Options{FluxNamespace: "flux-system"}, claims: list(
				`HelmRelease r metadata.namespace = "flux-system"`, `HelmRelease r spec.targetNamespace = "shop"`, `HelmRelease r spec.releaseName = "one"`,
				`HelmRelease r spec.valuesFrom[0].name = "v"`, `HelmRelease r spec.valuesFrom[1].name = "s"`, `HelmRelease r spec.valuesFrom[2].name = "last"`,
				`ConfigMap v metadata.namespace = "flux-system"`, `Secret s metadata.namespace = "flux-system"`, `HelmRepository charts metadata = {"name":"charts","namespace":"flux-system"}`)},
		{name: "a chart in a registry", components: list(component("helm", `source: {url: "oci://r.example.com/charts", name: s}, chart: c, version: "1.x", values: {a: null}`)),
			claims: list(`OCIRepository s spec.url = "oci://r.example.com/charts/c"`, `OCIRepository s spec.ref = {"semver":"1.x"}`, `HelmRelease one spec.chartRef.name = "s"`, `HelmRelease one spec.values = {"a":null}`)},
		{name: "a source that exists", components: list(component("helm", "chart: c, source: {kind: GitRepository, name: g, namespace: n1}")),
			claims: list(`HelmRelease one spec.chart.spec.sourceRef = {"kind":"GitRepository","name":"g","namespace":"n1"}`)},
		{name: "the kind has a release name too", components: list(component("helmrelease", "interval: 1m, chartRef: {kind: OCIRepository, name: c}")), claims: list(`HelmRelease one spec.releaseName = "one"`)},
		{name: "secret values' refusals", components: list(component("helm", chart+"values: {a: {b: 1}}, secretValues: {a: {b: word}, global: {x: fine}, sub: {global: {x: word}}}")),
			problems: list("secretValues.a.b: is set in values too", "secretValues.sub.global")},
		{name: "a credential in a URL", components: list(component("helm", `chart: c, source: {url: "https://me:word@charts.example.com"}`)), problems: list("source.url: must not have a user")},
		{name: "keys of the other delivery", components: list(component("helm", chart+"hookGroupNamePrefix: h")), problems: list("hookGroupNamePrefix")},
		{name: "a shared source cannot be placed", components: list(component("helm", chart)), policies: "{name: p, type: placement, properties: {component: charts, tier: apps}}", problems: list("is a shared source")},
	})
	bundle := mustBuild(t, application("", oci("a", ""), oci("b", "interval: 1h")), app.Options{}).Bundles[0]
	if len(bundle.Parts) != 1 || !strings.HasPrefix(bundle.Parts[0].Name, "shop-source-") || len(bundle.Objects()) != 3 || len(bundle.Groups) != 1 {
		t.Errorf("two components of one artifact give %v", bundle.Objects())
	}
}

func TestCarriedObjects(t *testing.T) {
	const gadget = "{apiVersion: example.com/v1, kind: Gadget, metadata: {name: g}}"
	manifests := func(text, more string) []string { return list(component("manifests", "inline: '"+text+"', "+more)) }
	play(t, []scenario{
		{name: "an unknown scope", components: manifests(gadget, ""), problems: list("[scope]")},
		{name: "a stated scope", components: manifests(gadget, "scopeOverrides: [{apiVersion: example.com/v1, kind: Gadget, scope: Namespaced}]"), claims: list(`Gadget g metadata.namespace = "shop"`)},
		{name: "Kubernetes outranks the statement", components: manifests("{apiVersion: v1, kind: Namespace, metadata: {name: a}}", "scopeOverrides: [{apiVersion: v1, kind: Namespace, scope: Namespaced}]"),
			claims: list(`Namespace a metadata.namespace = absent`)},
		{name: "a List with labels", components: manifests("{apiVersion: v1, kind: List, metadata: {labels: {a: b}}, items: [{apiVersion: v1, kind: ConfigMap, metadata: {name: a}}]}", ""), problems: list("[unreadable-object]")},
		{name: "items in what is no List", components: manifests("{apiVersion: example.com/v1, kind: Gadget, metadata: {name: g, namespace: a}, items: []}", ""), problems: list("[unreadable-object]")},
		{name: "nothing", components: manifests("# none", ""), problems: list("holds no object")},
		{name: "crd holds only CRDs", components: list(component("crd", "inline: '"+gadget+"'")), problems: list("holds a Gadget")},
		{name: "passthrough is namespaced", components: list(component("passthrough", "object: "+gadget)), claims: list(`Gadget g metadata.namespace = "shop"`)},
		{name: "unless it says otherwise", components: list(component("passthrough", "clusterScoped: true, object: "+gadget)), claims: list(`Gadget g metadata.namespace = absent`, `Gadget g kind = "Gadget"`)},
		{name: "against Kubernetes", components: list(component("passthrough", "clusterScoped: true, object: {apiVersion: v1, kind: ConfigMap}")), problems: list("[scope]")},
		{name: "a needless namespace", components: list(component("passthrough", "object: {apiVersion: v1, kind: Namespace, metadata: {namespace: a}}")), problems: list("[scope]")},
		{name: "a List", components: list(component("passthrough", "object: {apiVersion: v1, kind: List, items: []}")), problems: list("[unreadable-object]")},
	})
}
