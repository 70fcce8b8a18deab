package layout_test

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/kindsmith/kindsmith/kinds"
	"github.com/kindsmith/kindsmith/kinds/document"
	"github.com/kindsmith/kindsmith/tools/app"
	"github.com/kindsmith/kindsmith/tools/audit"
	"github.com/kindsmith/kindsmith/tools/layout"
)

// plan lays out a spec whose paths start at testdata/applications.
func plan(t *testing.T, spec string) (*layout.Tree, app.Problems) {
	t.Helper()
	in := app.Input{Name: "../../testdata/applications/test.yaml", Data: []byte("{apiVersion: kindsmith/v1alpha1, kind: Cluster, metadata: {name: c}, spec: {" + spec + "}}")}
	tree, err := layout.PlanDocument(t.Context(), in, layout.Options{Build: app.Options{Offline: true}})
	problems, ok := errors.AsType[app.Problems](err)
	if err != nil && !ok {
		t.Fatal(err)
	}
	return tree, problems
}

func mustPlan(t *testing.T, spec string) *layout.Tree {
	t.Helper()
	tree, problems := plan(t, spec)
	if problems != nil {
		t.Fatalf("\n%v", problems)
	}
	return tree
}

// expect checks claims of the form "FILE PATH = JSON" about a file's last document. The JSON "absent" means that there is no such value.
func expect(t *testing.T, tree *layout.Tree, claims ...string) {
	t.Helper()
	for _, claim := range claims {
		place, want, _ := strings.Cut(claim, " = ")
		name, path, _ := strings.Cut(place, " ")
		got := "absent"
		for doc := range document.All(tree.Files[name]) {
			if value, rest := kinds.Locate(&doc.Root, path); rest == "" {
				got = new(value.Sorted()).JSON()
			}
		}
		if got != want {
			t.Errorf("%s is %s, want %s, in\n%s", place, got, want, tree)
		}
	}
}

func configMap(name string) string {
	return "{apiVersion: v1, kind: ConfigMap, metadata: {name: " + name + ", namespace: default}}"
}

func holding(name string) string {
	return "applications: [{name: " + name + ", objects: [" + configMap(name) + "]}]"
}

func example(placement string) string {
	return `rules: {clusterName: ., fileNaming: kindName, placement: ` + placement + `}, root: {children: [
	{name: applications, children: [
		{name: blog, bundle: {name: blog, ` + holding("blog") + `}},
		{name: shop, bundle: {name: shop, children: [{name: shop-infra, ` + holding("infra") + `}, {name: shop-services, dependsOn: [shop-infra], ` + holding("services") + `}]}}]},
	{name: backend, children: [{name: api, bundle: {name: api, ` + holding("api") + `}}]}]}`
}

func TestTheThreePlacements(t *testing.T) {
	integrated := []string{
		`applications/kustomization.yaml resources = ["kustomization-blog.yaml","kustomization-shop.yaml"]`,
		`applications/kustomization-blog.yaml spec.path = "applications/blog"`, `applications/kustomization-blog.yaml metadata.name = "blog"`,
		`applications/kustomization-shop.yaml spec.path = "applications/shop"`, `applications/kustomization-shop.yaml spec.healthChecks[1].name = "shop-services"`,
		`applications/blog/kustomization.yaml resources = ["configmap-blog.yaml"]`,
		`applications/shop/kustomization.yaml resources = ["kustomization-shop-infra.yaml","kustomization-shop-services.yaml"]`,
		`applications/shop/kustomization-shop-infra.yaml spec.path = "applications/shop/shop-infra"`,
		`applications/shop/kustomization-shop-services.yaml spec.dependsOn = [{"name":"shop-infra"}]`,
		`applications/shop/shop-services/configmap-services.yaml kind = "ConfigMap"`, `backend/kustomization-api.yaml spec.path = "backend/api"`,
	}
	expect(t, mustPlan(t, example("perBundle")), append(integrated, `kustomization.yaml resources = ["applications","backend"]`)...)
	expect(t, mustPlan(t, example("perLayout")), append(integrated, `kustomization.yaml resources = ["kustomization-applications-node.yaml","kustomization-backend-node.yaml"]`)...)
	expect(t, mustPlan(t, example("separate")), `applications/kustomization.yaml resources = []`, `kustomization.yaml resources = ["applications","backend","flux-system"]`,
		`flux-system/kustomization.yaml resources = ["kustomization-api.yaml","kustomization-blog.yaml","kustomization-shop-infra.yaml","kustomization-shop-services.yaml","kustomization-shop.yaml"]`)
}

func TestLayoutsInheritFromTheirBundle(t *testing.T) {
	patch := `{patch: '{apiVersion: v1, kind: ConfigMap, metadata: {name: b, namespace: default}, data: {a: "${A}"}}'}`
	expect(t, mustPlan(t, `rules: {placement: perLayout, fileNaming: kindName}, root: {name: top, bundle: {name: web, dirName: 00-web, wait: true, prune: true, labels: {a: b},
		postBuild: {substitute: {A: x}}, patches: [`+patch+`], sourceRef: {name: git, url: "https://example.com/r"}, applications: [{name: web, wait: false, pruneProtection: true,
		extraFiles: [{name: a.conf, content: x}], configMaps: [{name: conf, namespace: default, files: [a.conf]}],
		layouts: [{name: a}, {name: b, dependsOn: [a], objects: [`+configMap("b")+`]}]}]}}`),
		`top/kustomization.yaml resources = ["gitrepository-git.yaml","kustomization-web.yaml"]`, `top/kustomization-web.yaml spec.patches = absent`,
		`top/00-web/kustomization-web-web.yaml spec.wait = absent`, `top/00-web/kustomization-web-web.yaml spec.prune = true`,
		`top/00-web/web/kustomization.yaml configMapGenerator = [{"files":["a.conf"],"name":"conf","namespace":"default","options":{"annotations":{"kustomize.toolkit.fluxcd.io/prune":"disabled"}}}]`,
		`top/00-web/web/kustomization-web-b.yaml spec.dependsOn = [{"name":"web-a"}]`, `top/00-web/web/kustomization-web-b.yaml spec.wait = true`,
		`top/00-web/web/kustomization-web-b.yaml metadata = {"annotations":{"kustomize.toolkit.fluxcd.io/substitute":"disabled"},"labels":{"a":"b"},"name":"web-b","namespace":"flux-system"}`,
		`top/00-web/web/b/configmap-b.yaml metadata.annotations = {"kustomize.toolkit.fluxcd.io/prune":"disabled"}`)
	for _, length := range []int{1, 53, 54, 55, 200} {
		if name := layout.KustomizationName(strings.Repeat("u", 63), strings.Repeat("l", length)); len(name) > 63 || name[0] == '-' || !strings.Contains(name, strings.Repeat("l", min(length, 54))) {
			t.Errorf("a layout of %d characters gives %q", length, name)
		}
	}
}

func TestABuildCarriesThrough(t *testing.T) {
	expect(t, mustPlan(t, `profiles: [profile.yaml], rules: {placement: perLayout, fileNaming: kindName}, root: {bundle: {name: all, applications: [{build: shop.yaml}, {build: platform.yaml}]}}`),
		`cluster/all/kustomization-shop-01.yaml spec.dependsOn = [{"name":"shop-00"}]`, `cluster/all/kustomization-shop-01.yaml spec.wait = true`,
		`cluster/all/shop-00/cronjob-report.yaml metadata.annotations = {"kustomize.toolkit.fluxcd.io/force":"enabled"}`,
		`cluster/all/platform-00/greeter/kustomization-platform-00-platform-greeter-01-main.yaml spec.dependsOn = [{"name":"platform-00-platform-greeter-00-pre-install"}]`)
	expect(t, mustPlan(t, `argocd: {repoURL: "https://example.com/r"}, profiles: [profile.yaml], rules: {fileNaming: kindName}, root: {bundle: {name: all, applications: [{build: shop.yaml}]}}`),
		`cluster/argocd/application-shop-01.yaml metadata = {"annotations":{"argocd.argoproj.io/sync-wave":"1"},"name":"shop-01","namespace":"argocd"}`,
		`cluster/argocd/application-shop-01.yaml spec.source.path = "cluster/all/shop-01"`,
		`cluster/all/shop-01/deployment-mailer.yaml metadata.annotations = {"argocd.argoproj.io/sync-options":"Prune=false,Delete=false"}`)
}

func TestBootstrapPointsAtTheTop(t *testing.T) {
	install := filepath.Join(t.TempDir(), "install.yaml")
	if err := os.WriteFile(install, []byte("{apiVersion: v1, kind: Namespace, metadata: {name: flux-system}}"), 0o644); err != nil {
		t.Fatal(err)
	}
	const rest = `url: "https://example.com/r"}, rules: {clusterName: /clusters/a, fileNaming: kindName}, root: {name: top, bundle: {name: b}}`
	expect(t, mustPlan(t, `bootstrap: {fluxVersion: 2.x, registry: ghcr.io/fluxcd, `+rest), `clusters/a/flux-system/fluxinstance-flux.yaml spec.sync.path = "./clusters/a"`,
		`clusters/a/flux-system/kustomization-b.yaml spec.sourceRef = {"kind":"GitRepository","name":"flux-system"}`, `clusters/a/flux-system/kustomization-b.yaml spec.path = "clusters/a/top/b"`)
	expect(t, mustPlan(t, fmt.Sprintf(`bootstrap: {mode: gotk, install: %q, `, install)+rest), `clusters/a/flux-system/gotk-sync.yaml spec.path = "clusters/a"`,
		`clusters/a/flux-system/gotk-components.yaml kind = "Namespace"`, `clusters/a/flux-system/kustomization-b.yaml spec.sourceRef.name = "top"`)
}

func TestRefusals(t *testing.T) {
	two := func(a, b string) string {
		return "root: {children: [{name: a, bundle: {name: a, " + a + "}}, {name: b, bundle: {name: b, " + b + "}}]}"
	}
	for spec, want := range map[string]string{
		"root: {children: [{name: web}, {name: WEB}]}":                    `the node "web" and the node "WEB" both have the directory`,
		"root: {children: [{name: flux-system, bundle: {name: a}}]}":      `and the engine both have the directory`,
		"root: {children: [{name: ../up}]}":                               "[path]",
		"rules: {clusterName: a/../b}, root: {}":                          "[path]",
		"root: {nmae: a}":                                                 `did you mean "name"?`,
		two(holding("x"), holding("x")):                                   "ConfigMap default/x belongs to both",
		two("", "kustomizationName: a"):                                   `the bundle "a" and the bundle "b"; set kustomizationName`,
		two("dependsOn: [b]", "dependsOn: [a]"):                           "a has dependsOn b; b has dependsOn a",
		two("dependsOn: [c]", ""):                                         `no bundle is named "c"`,
		two("children: [{name: c, dependsOn: [a]}]", ""):                  "a wait can never end",
		two("timeout: -1s", ""):                                           "spec.timeout",
		two("kustomizationName: "+strings.Repeat("a", 64), ""):            "at most 63 characters",
		two("patches: [{patch: '"+configMap("x")+"'}]", ""):               "no one Kustomization",
		two("applications: [{name: x, wait: true}]", ""):                  "[not-carried]",
		two(`sourceRef: {name: s, url: "https://me:word@a.example"}`, ""): "must not hold a credential",
		"root: {children: [{name: a, kustomizationName: k}]}":             "[not-carried]",
		"bootstrap: {}, root: {}":                                         "both fluxVersion and registry",
		"rules: {nodeGrouping: flat}, " + two("prune: true", ""):          "differ in their settings",
		"argocd: {repoURL: r}, " + two("postBuild: {}", ""):               "Argo CD has no such setting",

		two(`sourceRef: {name: s, url: "https://a.example"}`, `sourceRef: {name: s, url: "https://b.example"}`):                                                 "differently",
		two("applications: [{name: x, extraFiles: [{name: Kustomization.yaml}]}]", ""):                                                                          "both have the path",
		two("applications: [{name: x, objects: [{apiVersion: v1, kind: ConfigMap, metadata: {name: x}}]}]", ""):                                                 "needs a namespace",
		"rules: {nodeGrouping: flat}, " + two("patches: [{patch: '[]', target: {kind: ConfigMap}}]", holding("x")):                                              `may change ConfigMap default/x of the bundle "b"`,
		"profiles: [profile.yaml], " + two("applications: [{build: platform.yaml}]", ""):                                                                        "set rules.placement",
		"rules: {placement: perBundle}, root: {children: [{name: a, bundle: {name: a, wait: true}, children: [{name: b, bundle: {name: b, dependsOn: [a]}}]}]}": "a has wait, and applies b",
	} {
		if _, problems := plan(t, spec); !strings.Contains(problems.Error(), want) || problems[0].Line == 0 {
			t.Errorf("%s has\n%v\nwant %q", spec, problems, want)
		}
	}
}

func TestTheDocumentedExampleAuditsClean(t *testing.T) {
	const name = "../../testdata/applications/cluster.yaml"
	data, err := os.ReadFile(name)
	if err != nil {
		t.Fatal(err)
	}
	tree, err := layout.PlanDocument(t.Context(), app.Input{Name: name, Data: data}, layout.Options{})
	dir := t.TempDir()
	if err == nil {
		_, err = tree.Write(t.Context(), dir)
	}
	if err != nil {
		t.Fatal(err)
	}
	report, err := audit.Dir(t.Context(), dir, audit.Options{})
	if err != nil || report.Summary.Errors+report.Summary.Warnings > 0 || report.Summary.Valid != 10 {
		t.Errorf("%v, %+v", err, report)
	}
}
