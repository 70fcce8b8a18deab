package audit_test

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/kindsmith/kindsmith/tools/audit"
	"github.com/kindsmith/kindsmith/tools/internal/fetch/fetchtest"
	"github.com/kindsmith/kindsmith/tools/validate"
)

func crd(kind, sizeType string) string {
	return fmt.Sprintf(`---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: %[1]ss.example.com}
spec:
  group: example.com
  scope: Cluster
  names: {kind: %s, plural: %[1]ss}
  versions: [{name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object, properties: {size: {type: %[3]s}}}}}]
`, strings.ToLower(kind), kind, sizeType)
}

func instance(kind string) string {
	return fmt.Sprintf("---\n{apiVersion: example.com/v1, kind: %s, metadata: {name: %s}, size: large}\n", kind, strings.ToLower(kind))
}

func fluxObject(kind, name, spec string) string {
	group := map[bool]string{true: "helm.toolkit.fluxcd.io/v2", false: "source.toolkit.fluxcd.io/v1"}[kind == "HelmRelease"]
	return fmt.Sprintf("---\napiVersion: %s\nkind: %s\nmetadata: {name: %s, namespace: shop}\nspec: {interval: 1h, %s}\n", group, kind, name, spec)
}

var webChart = map[string]string{
	"values.yaml":         "port: 80\ntype: ClusterIP\n",
	"values.schema.json":  `{"properties": {"type": {"type": "string"}}}`,
	"crds/gadget.yaml":    crd("Gadget", "integer"),
	"templates/crd.yaml":  crd("Gizmo", "integer"),
	"templates/NOTES.txt": "not: [yaml",
	"templates/service.yaml": `{{ if .Values.broken }}{{ fail "on purpose" }}{{ end }}
apiVersion: v1
kind: Service
metadata:
  name: {{ .Release.Name }}
spec: {type: {{ .Values.type }}, ports: [{port: {{ .Values.port }} }]}`,
}

func repository(t *testing.T, apps string, more map[string]string) string {
	files := map[string]string{"clusters/a/apps.yaml": kustomization("apps", "./apps", ""), "apps/all.yaml": apps}
	for name, text := range more {
		files[name] = text
	}
	return writeFiles(t, files)
}

func TestChartsAreFetchedOnlyWhenAskedAndThenServeOffline(t *testing.T) {
	server := fetchtest.New(t)
	server.AddChart("web", "1.0.0", webChart)
	const values = ", values: {type: Public}"
	for name, release := range map[string]string{
		"a Helm repository": fluxObject("HelmRepository", "charts", "url: "+server.URL) +
			fluxObject("HelmRelease", "web", "chart: {spec: {chart: web, version: 1.0.0, sourceRef: {kind: HelmRepository, name: charts}}}"+values),
		"a repository in a registry": fluxObject("HelmRepository", "charts", "type: oci, url: oci://"+server.Host()+"/charts") +
			fluxObject("HelmChart", "web", "chart: web, version: 1.0.0, sourceRef: {kind: HelmRepository, name: charts}") +
			fluxObject("HelmRelease", "web", "chartRef: {kind: HelmChart, name: web}"+values),
		"an OCIRepository": fluxObject("OCIRepository", "web", "ref: {tag: 1.0.0}, url: oci://"+server.Host()+"/charts/web") +
			fluxObject("HelmRelease", "web", "chartRef: {kind: OCIRepository, name: web}"+values),
	} {
		t.Run(name, func(t *testing.T) {
			dir, options := repository(t, release+instance("Gadget")+instance("Gizmo"), nil), audit.Options{CacheDir: t.TempDir()}
			offline := func(want ...string) {
				t.Helper()
				before := server.Requests.Load()
				if expect(t, run(t, dir, options), want...); server.Requests.Load() != before {
					t.Error("a request was made")
				}
			}
			want := []string{"error wrong-type gadget size", "error wrong-type gizmo size", "error enum web spec.type"}
			offline()
			expect(t, run(t, dir, audit.Options{CacheDir: options.CacheDir, Fetch: true}), want...)
			offline(want...)
			archives, _ := filepath.Glob(filepath.Join(options.CacheDir, "*.tgz"))
			if len(archives) != 1 || os.WriteFile(archives[0], []byte("damaged"), 0o600) != nil {
				t.Fatalf("the cache holds %q", archives)
			}
			offline()
		})
	}
}

func TestAReleaseIsRenderedWithItsValues(t *testing.T) {
	server := fetchtest.New(t)
	server.AddChart("web", "1.0.0", webChart)
	server.AddChart("web", "1.2.0", webChart)
	local := map[string]string{"charts/web/Chart.yaml": "{apiVersion: v2, name: web, version: 1.0.0}", "charts/web/other.yaml": "{port: 0, type: ClusterIP}"}
	for name, text := range webChart {
		local["charts/web/"+name] = text
	}
	const pinned = "chart: {spec: {chart: web, version: 1.0.0, sourceRef: {kind: HelmRepository, name: charts}}}, "
	const inGit = "chart: {spec: {chart: ./charts/web, valuesFiles: [charts/web/other.yaml], sourceRef: {kind: GitRepository, name: flux-system, namespace: flux-system}}}"
	for spec, want := range map[string][]string{
		pinned: nil,
		strings.Replace(pinned, "1.0.0", "1.x", 1):   {"warning unpinned web spec.chart.spec.chart"},
		strings.Replace(pinned, "1.0.0", "2.0.0", 1): {"error missing-reference web spec.chart.spec.chart"},
		inGit:                          {"error required web spec.ports[0].port"},
		pinned + "values: {type: 1}":   {"error chart web spec.values.type"},
		pinned + "values: {broken: 1}": {"error chart web spec.values"},
		pinned + "targetNamespace: a, values: {port: -1}":                                                                               {"error bounds a-web spec.ports[0].port"},
		pinned + "valuesFrom: [{kind: ConfigMap, name: values}]":                                                                        {"error bounds web spec.ports[0].port"},
		pinned + "valuesFrom: [{kind: ConfigMap, name: values}], values: {port: 1}":                                                     nil,
		pinned + "valuesFrom: [{kind: ConfigMap, name: values, valuesKey: port, targetPath: port}], values: {port: -1}":                 nil,
		pinned + "valuesFrom: [{kind: Secret, name: values}], values: {port: -1}":                                                       {"warning bounds web spec.ports[0].port"},
		pinned + "valuesFrom: [{kind: Secret, name: values}], values: {broken: 1}":                                                      nil,
		pinned + `postRenderers: [{kustomize: {patches: [{target: {kind: Service}, patch: "- {op: add, path: /spec/a, value: 1}"}]}}]`:  {"error unknown-field web spec.a"},
		pinned + `postRenderers: [{kustomize: {patches: [{target: {kind: Service}, patch: "- {op: replace, path: /a/b, value: 1}"}]}}]`: {"error build web"},
	} {
		dir := repository(t, fluxObject("HelmRepository", "charts", "url: "+server.URL)+fluxObject("HelmRelease", "web", spec)+`---
{apiVersion: v1, kind: ConfigMap, metadata: {name: values, namespace: shop}, data: {values.yaml: "port: -2", port: "8080"}}
---
{apiVersion: v1, kind: Secret, metadata: {name: values, namespace: shop}, stringData: {values.yaml: "type: hunter2"}}`, local)
		t.Run(spec, func(t *testing.T) { expect(t, run(t, dir, audit.Options{Fetch: true}), want...) })
	}
}

func TestTheLadderOfCRDs(t *testing.T) {
	server := fetchtest.New(t)
	server.AddChart("web", "1.0.0", webChart)
	pushed := server.Push("crds", "main", "application/vnd.cncf.flux.content.v1.tar+gzip",
		fetchtest.Pack("", map[string]string{"all.yaml": crd("Gadget", "string") + crd("Gizmo", "string") + crd("Widget", "string")}))
	given := writeFiles(t, map[string]string{"all.yaml": crd("Widget", "integer") + crd("Doodad", "string")})
	for ref, warnings := range map[string]int{"digest: " + pushed: 0, "tag: main": 1} {
		dir := repository(t, crd("Gadget", "string")+instance("Gadget")+instance("Gizmo")+instance("Widget")+instance("Doodad")+
			fluxObject("OCIRepository", "crds", "url: oci://"+server.Host()+"/crds, ref: {"+ref+"}")+
			strings.Replace(kustomization("crds", "./", ""), "GitRepository, name: flux-system", "OCIRepository, name: crds, namespace: shop", 1)+
			fluxObject("HelmRepository", "charts", "url: "+server.URL)+
			fluxObject("HelmRelease", "web", "chart: {spec: {chart: web, version: 1.0.0, sourceRef: {kind: HelmRepository, name: charts}}}"), nil)
		options := audit.Options{Fetch: true}
		options.CRDs = []string{given}
		options.Ignore = []validate.Ignore{{Code: audit.CodeAppliedTwice, Reason: "the CRDs are repeated on purpose"}}
		report := run(t, dir, options)
		for kind, schema := range map[string]string{"Gadget": filepath.Join("apps", "all.yaml"), "Gizmo": "chart web 1.0.0", "Widget": "oci://", "Doodad": filepath.Base(given)} {
			if r := report.Results[slices.IndexFunc(report.Results, func(r validate.Result) bool { return r.Kind == kind })]; !strings.Contains(r.Schema, schema) {
				t.Errorf("%s is held to %q, not to %s", kind, r.Schema, schema)
			}
		}
		expect(t, report, []string{"error wrong-type gizmo size", "warning unpinned crds spec.sourceRef"}[:1+warnings]...)
	}
}
