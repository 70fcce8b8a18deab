package builtin_test

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/kindsmith/kindsmith/kinds"
	"github.com/kindsmith/kindsmith/tools/app"
	"github.com/kindsmith/kindsmith/tools/internal/fetch/fetchtest"
	"github.com/kindsmith/kindsmith/tools/policy"
)

// A refusal is an object that one policy refuses and its twin permits.
type refusal struct {
	class                      kinds.Code
	apiVersion, kind, typeName string
	spec                       string
	refuses, permits           policy.Policy
	// others are the hand-written components that can ask for the same.
	others []string
}

func refusals() []refusal {
	inPod := func(class kinds.Code, ofPod, ofContainer, workload string, refuses, permits policy.Policy) refusal {
		r := refusal{class, "v1", "Pod", "pod", ofPod + "containers: [{name: c, " + image + ", " + ofContainer + "}]", refuses, permits, nil}
		for _, typeName := range list("webservice", "worker", "daemonset", "statefulset") {
			r.others = append(r.others, component(typeName, image+", "+workload))
		}
		r.others = append(r.others, component("cronjob", image+`, schedule: "@daily", `+workload))
		return r
	}
	const privileged, capability, cpu = "securityContext: {privileged: true}", "securityContext: {capabilities: {add: [NET_ADMIN]}}", `resources: {limits: {cpu: "2"}}`
	const cluster = "instances: 3, imageName: registry.example.com/pg:17, storage: {size: 5Gi}"
	none := policy.Policy{}
	most := func(m policy.Maxima) policy.Policy { return policy.Policy{Max: m} }
	registries := func(hosts ...string) policy.Policy { return policy.Policy{AllowedRegistries: hosts} }
	return []refusal{
		inPod(policy.HostNamespace, "hostPID: true, ", "", "hostPID: true", policy.Policy{AllowHostNetwork: true}, policy.Policy{AllowHostPID: true}),
		inPod(policy.Privileged, "", privileged, "initContainers: [{name: i, "+image+", "+privileged+"}]", none, policy.Policy{AllowPrivileged: true}),
		inPod(policy.HostPath, "volumes: [{name: v, hostPath: {path: /}}], ", "", "volumes: [{name: v, mountPath: /v, type: hostPath, path: /}]", none, policy.Policy{AllowHostPathVolumes: true}),
		inPod(policy.ContainerCapability, "", capability, capability, policy.Policy{ContainerCapabilities: policy.Choice{Allowed: list("CHOWN")}}, none),
		inPod(policy.Registry, "", "", "", registries("registry.example.org"), registries("registry.example.com")),
		inPod(policy.ResourceMaximum, "", cpu, cpu, most(policy.Maxima{CPU: "1"}), most(policy.Maxima{CPU: "2"})),
		{policy.StorageMaximum, "postgresql.cnpg.io/v1", "Cluster", "cnpg-cluster", cluster, most(policy.Maxima{Storage: "1Gi"}), most(policy.Maxima{Storage: "5Gi"}), list(
			component("postgresql", "storageSize: 5Gi"), web("", trait("pvc", "name: p, size: 5Gi")), component("statefulset", image+", volumeClaimTemplates: [{name: d, size: 5Gi, mountPath: /d}]"))},
		{policy.ReplicaMaximum, "postgresql.cnpg.io/v1", "Cluster", "cnpg-cluster", cluster, most(policy.Maxima{Replicas: new(int32(2))}), most(policy.Maxima{Replicas: new(int32(3))}), list(
			component("postgresql", "replicas: 3"), web("replicas: 3"), web("", trait("scaler", "maxReplicas: 3")))},
		{policy.ExplicitSecret, "v1", "Secret", "secret", "", policy.Policy{ForbidExplicitSecrets: true}, none, list(
			web("", trait("secret", "name: s")), component("helm", `chart: c, source: {kind: HelmRepository, name: r}, secretValues: {a: word}`))},
		{policy.ObjectKind, "rbac.authorization.k8s.io/v1", "ClusterRole", "clusterrole", "", policy.Policy{ForbidClusterScoped: true}, none, list(
			web("", trait("rbac", "clusterWide: true, rules: [{resources: [pods], verbs: [get]}]")))},
		{policy.ObjectKind, "v1", "ConfigMap", "configmap", "", policy.Policy{Kinds: policy.Choice{Forbidden: list("ConfigMap")}}, none, list(web("", trait("configmap", "name: c")))},
		{class: policy.TraitCapability, refuses: policy.Policy{Traits: policy.Choice{Allowed: list("pvc")}}, others: list(web("", "{type: force-replace}"))},
		{class: policy.TraitCapability, refuses: policy.Policy{RequiredTraits: list("scaler")}, others: list(web(""))},
	}
}

// carriers returns a component for each way to hand on a whole object.
func carriers(server *fetchtest.Server, name, object string) []string {
	server.Files["/"+name+".yaml"] = []byte(object)
	server.AddChart(name, "1.0.0", map[string]string{"templates/object.yaml": object})
	return list(
		component("passthrough", "object: "+object),
		component("manifests", "inline: '"+object+"'"),
		component("manifests", "inline: '{apiVersion: v1, kind: List, items: [{apiVersion: v1, kind: List, items: ["+object+"]}]}'"),
		component("manifests", fmt.Sprintf("url: %q", server.URL+"/"+name+".yaml")),
		component("helmtemplate", fmt.Sprintf("chart: %s, source: {url: %q}", name, server.URL)),
		component("helm", fmt.Sprintf(`delivery: template, version: 1.0.0, source: {url: "oci://%s/charts/%s"}`, server.Host(), name)),
	)
}

func TestEachClassIsRefusedOnEachPathAndItsTwinBuilds(t *testing.T) {
	server, all := fetchtest.New(t), refusals()
	for i := range all {
		if r := &all[i]; r.kind != "" {
			object := fmt.Sprintf("{apiVersion: %s, kind: %s, metadata: {name: one}, spec: {%s}}", r.apiVersion, r.kind, r.spec)
			r.others = slices.Concat(r.others, list(component(r.typeName, r.spec)), carriers(server, fmt.Sprint("case", i), strings.Replace(object, ", spec: {}", "", 1)))
		}
	}
	for _, r := range all {
		if r.class == policy.Registry {
			r.refuses.AllowedRegistries = append(r.refuses.AllowedRegistries, server.Host())
			r.permits.AllowedRegistries = append(r.permits.AllowedRegistries, server.Host())
		}
		for _, path := range r.others {
			_, problems := build(t, registry, application("", path), app.Options{Policy: &r.refuses})
			if len(problems) == 0 || slices.ContainsFunc(problems, func(p app.Problem) bool {
				return p.Code != r.class || p.Line == 0 || p.Component == "" && r.refuses.RequiredTraits == nil
			}) {
				t.Errorf("%s: want %s, got\n%v", path, r.class, problems)
			}
			if _, problems = build(t, registry, application("", path), app.Options{Policy: &r.permits}); problems != nil {
				t.Errorf("%s: the twin of %s has\n%v", path, r.class, problems)
			}
		}
	}
}

func TestWhatCannotBeReadIsRefusedOnEachPath(t *testing.T) {
	server := fetchtest.New(t)
	const encrypted = `"ENC[AES256_GCM,data:YQ==,iv:YQ==,tag:YQ==,type:str]"`
	for _, path := range slices.Concat(
		carriers(server, "old", "{apiVersion: apps/v9, kind: Deployment, metadata: {name: one, namespace: a}}"),
		carriers(server, "hidden", "{apiVersion: v1, kind: Pod, metadata: {name: one}, spec: {containers: [{name: c, image: "+encrypted+"}]}, sops: {mac: "+encrypted+", version: 3.9.0}}"),
	) {
		if _, problems := build(t, registry, application("", path), app.Options{}); !strings.Contains(problems.Error(), "[unreadable-object]") {
			t.Errorf("%s: got\n%v", path, problems)
		}
	}
}

func TestTheAllowlistHoldsForEveryRequest(t *testing.T) {
	allowed, other := fetchtest.New(t), fetchtest.New(t)
	allowed.Redirects["/moved.yaml"] = other.URL + "/a.yaml"
	allowed.Files["/index.yaml"] = fmt.Appendf(nil, "{apiVersion: v1, entries: {c: [{apiVersion: v2, name: c, version: 1.0.0, urls: [%q]}]}}", other.URL+"/c.tgz")
	options := app.Options{Policy: &policy.Policy{AllowedRegistries: list(allowed.Host())}}
	for _, path := range list(
		component("manifests", fmt.Sprintf("url: %q", other.URL+"/a.yaml")),
		component("manifests", fmt.Sprintf("url: %q", allowed.URL+"/moved.yaml")),
		component("helmtemplate", fmt.Sprintf("chart: c, source: {url: %q}", allowed.URL)),
		component("helm", fmt.Sprintf("chart: c, source: {url: %q}", other.URL)),
		component("oci", fmt.Sprintf(`version: v1, source: {url: "oci://%s/a"}`, other.Host())),
	) {
		_, problems := build(t, registry, application("", path), options)
		expectProblems(t, problems, "[registry]")
	}
	if other.Requests.Load() > 0 {
		t.Error("a request went to a host that is not allowed")
	}
}

func TestParticularHoldsAndOperatorRules(t *testing.T) {
	only := app.Options{Policy: &policy.Policy{AllowedRegistries: list("registry.example.com"), ForbidExplicitSecrets: true, ContainerCapabilities: policy.Choice{Allowed: list("CHOWN")}}}
	play(t, []scenario{
		{name: "latest", components: list(component("worker", "image: web:latest")), problems: list("[image-tag]")},
		{name: "a catalog's image", options: only, components: list(component("cnpg-imagecatalog", "images: [{major: 17, image: other.example.com/pg:17}]")), problems: list("[registry]")},
		{name: "an image that the operator chooses", options: only, components: list(component("alertmanager", "")),
			problems: list("container alertmanager", "container config-reloader", "container init-config-reloader")},
		{name: "an address that is the credential", options: only, components: list(component("fluxcd-provider", `type: slack, address: "https://hooks.example.com/a"`)), problems: list("[explicit-secret]")},
		{name: "a password in an address", components: list(component("fluxcd-provider", `type: github, address: "https://me:word@example.com/a"`)), problems: list("[operator]")},
		{name: "a Cilium policy with no rule", components: list(component("cilium-networkpolicy", "")), problems: list("spec")},
		{name: "a reserved database", components: list(component("postgresql", "databases: [{name: postgres, owner: me}]")), problems: list("postgres")},
		{name: "negative replicas", components: list(component("prometheus", "replicas: -1")), problems: list("spec.replicas")},
		{name: "a container with no image", components: list(component("thanosruler", `queryEndpoints: ["http://q"], containers: [{name: extra}]`)), problems: list("spec.containers[0]")},
	})
}

func TestAnRsyncMoverIsHeldToTheCapabilitiesInVolSyncsSource(t *testing.T) {
	source, err := os.ReadFile(filepath.Join(moduleDir(t, "github.com/backube/volsync"), "internal/controller/mover/rsync/mover.go"))
	if err != nil {
		t.Fatal(err)
	}
	_, added, _ := strings.Cut(string(source), "Add: []corev1.Capability{")
	added, _, _ = strings.Cut(added, "}")
	want := regexp.MustCompile(`"[A-Z_]+"`).FindAllString(added, -1)
	for i := range want {
		want[i] = strings.Trim(want[i], `"`)
	}
	options := app.Options{Policy: &policy.Policy{ContainerCapabilities: policy.Choice{Allowed: list("KILL")}}}
	_, problems := build(t, registry, application("", component("replicationsource", "sourcePVC: a, rsync: {}")), options)
	if expectProblems(t, problems, want...); len(want) == 0 {
		t.Error("the source adds no capability")
	}
}

func TestAPolicyFileIsReadStrictly(t *testing.T) {
	for text, want := range map[string]string{
		"# nothing\n": "the file is empty", "allowedRegistry: [a]": `p.yaml:1:1: allowedRegistry: unknown field`, "max: {cpu: lots}": "p.yaml:1:12: max.cpu",
	} {
		if _, err := policy.Parse("p.yaml", []byte(text)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q gives %v", text, err)
		}
	}
}
