package kinds_test

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/kindsmith/kindsmith/generated/catalog"
	"github.com/kindsmith/kindsmith/generated/cnpg"
	"github.com/kindsmith/kindsmith/kinds"
)

func TestComponents(t *testing.T) {
	byName := map[string]*kinds.Kind{}
	for _, descriptor := range catalog.New().Kinds() {
		byName[descriptor.Describe().Projection.Name] = descriptor.Describe()
	}
	const namespaced, clusterWide = `"metadata":{"name":"a","namespace":"b"}`, `"metadata":{"name":"a"}`
	for _, c := range []struct{ component, properties, want string }{
		{"cnpg-databaserole", "{name: r, cluster: {name: c}, connectionLimit: 0}", namespaced + `,"spec":{"cluster":{"name":"c"},"connectionLimit":0,"name":"r"}}`},
		{"namespace", "{}", clusterWide + "}"},
		{"storageclass", "{provisioner: p}", clusterWide + `,"provisioner":"p"}`},
		{"cilium-networkpolicy", "{specs: [{endpointSelector: {}, ingress: [{}]}]}", namespaced + `,"specs":[{"endpointSelector":{},"ingress":[{}]}]}`},
		{"thanosruler", "{externalLabels: {site: x}}", namespaced + `,"spec":{"labels":{"site":"x"}}}`},
		{"thanosruler", "{externalLabels: {site: 1}, Labels: {}}", "unknown-field Labels; wrong-type externalLabels[site]"},
		{"helmrelease", "{interval: 1h, chartRef: {kind: HelmChart, name: c}}", `"interval":"1h","releaseName":"a"}}`},
		{"helmrelease", "{interval: 1h, chartRef: {kind: HelmChart, name: c}, releaseName: r}", `"releaseName":"r"}}`},
		{"clustergenerator", "{kind: UUID, generator: {uuidSpec: {}}}", `"kind":"UUID"}}`},
		{"storageclass", "{provisioner: p, kind: X, apiVersion: v, metadata: {}}", "identity-key apiVersion; identity-key kind; identity-key metadata"},
		{"cnpg-cluster", "{metadata: {}, instance: 1}", "unknown-field instance; identity-key metadata"},
		{"fluxcd-kustomization", "{interval: 1h, prune: true}", "required sourceRef"},
		{"k8s-cronjob", "{status: {}}", "forbidden status"},
	} {
		object, err := byName[c.component].Component("a", "b", parse([]byte(c.properties)).Value().(map[string]any))
		got := brief(err)
		if err == nil {
			text, _ := json.Marshal(object.Object)
			got = string(text)
		}
		if !strings.HasSuffix(got, c.want) {
			t.Errorf("%s %s: got %s, want %s", c.component, c.properties, got, c.want)
		}
	}
}

func TestTheTypedComponentRefusesWhatGoWouldChange(t *testing.T) {
	properties := map[string]any{"name": "r", "cluster": map[string]string{"name": "c"}, "connectionLimit": 0}
	if _, err := cnpg.DatabaseRoleKind.Component("a", "b", properties); brief(err) != "go-changes connectionLimit" {
		t.Error(err)
	}
	properties["connectionLimit"] = 5
	role, err := cnpg.DatabaseRoleKind.Component("a", "b", properties)
	if err != nil || role.Spec.ConnectionLimit != 5 || role.Namespace != "b" {
		t.Errorf("got %+v, %v", role, err)
	}
}
