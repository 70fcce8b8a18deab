package builtin_test

import (
	"bytes"
	"encoding/base64"
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"helm.sh/helm/v4/pkg/action"
	"helm.sh/helm/v4/pkg/chart/common"
	"helm.sh/helm/v4/pkg/chart/v2/loader"
	release "helm.sh/helm/v4/pkg/release/v1"
	"sigs.k8s.io/kustomize/api/krusty"
	"sigs.k8s.io/kustomize/kyaml/filesys"

	"github.com/kindsmith/kindsmith/kinds/document"
	"github.com/kindsmith/kindsmith/tools/app"
	"github.com/kindsmith/kindsmith/tools/internal/fetch/fetchtest"
	"github.com/kindsmith/kindsmith/tools/policy"
)

func hook(name, event string, weight int) string {
	return fmt.Sprintf("{apiVersion: v1, kind: ConfigMap, metadata: {name: %s, annotations: {helm.sh/hook: %s, helm.sh/hook-weight: \"%d\"}}}", name, event, weight)
}

func TestHookGroupsAndTheCache(t *testing.T) {
	server := fetchtest.New(t)
	server.AddChart("c", "1.0.0", map[string]string{
		"templates/a.yaml": strings.Join(list(hook("after", "post-install", 0), hook("second", "pre-install", 5), hook("first", "pre-install", -1), hook("check", "test", 0)), "\n---\n"),
		"templates/b.yaml": "apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: {{ .Release.Name }}-{{ .Release.Namespace }}\n",
	})
	chart := func(more string) []app.Input {
		return application("", component("helmtemplate", fmt.Sprintf("chart: c, version: 1.0.0, source: {url: %q}, %s", server.URL, more)))
	}
	options := app.Options{CacheDir: t.TempDir()}
	var got []string
	for _, group := range mustBuild(t, chart(""), options).Bundles[0].Parts[0].HookGroups() {
		got = append(got, fmt.Sprint(group.Name, group.Objects))
	}
	if want := list("shop-one-00-pre-install[ConfigMap first]", "shop-one-01-pre-install[ConfigMap second]", "shop-one-02-main[ConfigMap one-shop]", "shop-one-03-post-install[ConfigMap after]"); !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
	server.Close()
	options.Offline = true
	if part := mustBuild(t, chart("hookGroupNamePrefix: mine, layoutKustomizationName: top"), options).Bundles[0].Parts[0]; part.HookGroups()[2].Name != "mine-02-main" || part.LayoutName != "top" {
		t.Errorf("got %+v", part)
	}
	_, problems := build(t, registry, chart("hookGroupNamePrefix: "+strings.Repeat("a", 48)), options)
	expectProblems(t, problems, "03-post-install\" has 64 characters")
}

func TestASecretValueIsInNoMessageAndOnlyInASecret(t *testing.T) {
	const marker = "MARKER_of_a_secret"
	var logged bytes.Buffer
	log.SetOutput(&logged)
	defer log.SetOutput(os.Stderr)
	server := fetchtest.New(t)
	templates := list(`{{ fail .Values.word }}`, "a: [{{ .Values.word }}", "apiVersion: v1\nkind: Service\nmetadata:\n  name: {{ .Values.word }}\nspec:\n  type: {{ .Values.word }}\n")
	components := list(component("helm", "secretValues: "+marker), component("helm", "values: {word: a}, secretValues: {word: "+marker+"}, chart: c, source: {kind: Bucket, name: b}"),
		web("", trait("secret", "name: s, data: {a: "+marker+"}")))
	for i, template := range templates {
		name := fmt.Sprint("c", i)
		server.AddChart(name, "1.0.0", map[string]string{"templates/a.yaml": template})
		components = append(components, component("helmtemplate", fmt.Sprintf("secretValues: {word: %s}, chart: %s, source: {url: %q}", marker, name, server.URL)))
	}
	for _, c := range components {
		if _, problems := build(t, registry, application("", c), app.Options{}); problems == nil || strings.Contains(problems.Error()+logged.String(), marker) {
			t.Errorf("%s has\n%v\n%s", c, problems, &logged)
		}
	}
	result := mustBuild(t, application("", component("helm", "valuesMode: configMap, values: {a: b}, secretValues: {word: "+marker+"}, chart: c, source: {kind: Bucket, name: b}")), app.Options{})
	if text := yamlOf(t, result); strings.Contains(text, marker) || strings.Count(text, base64.StdEncoding.EncodeToString([]byte(`{"word":"`+marker+`"}`))) != 1 {
		t.Errorf("got\n%s", text)
	}
}

func TestThePostRendererLabelsPodsUnderKustomize(t *testing.T) {
	release := mustBuild(t, application("", component("helm", "chart: c, source: {kind: Bucket, name: b}")), app.Options{}).Bundles[0].Objects()[0]
	files := filesys.MakeFsInMemory()
	for name, text := range map[string]string{
		"kustomization.yaml": `{"resources": ["all.yaml"], "patches": ` + release.Root.Items("spec", "postRenderers")[0].Get("kustomize", "patches").JSON() + "}",
		"all.yaml": "apiVersion: v1\nkind: Pod\nmetadata: {name: a}\n---\napiVersion: batch/v1\nkind: CronJob\nmetadata: {name: b}\n---\n" +
			"apiVersion: example.com/v1\nkind: Pod\nmetadata: {name: c}\n---\napiVersion: example.com/v1\nkind: Job\nmetadata: {name: d}\n",
	} {
		if err := files.WriteFile("/"+name, []byte(text)); err != nil {
			t.Fatal(err)
		}
	}
	built, err := krusty.MakeKustomizer(krusty.MakeDefaultOptions()).Run(files, "/")
	if err != nil {
		t.Fatal(err)
	}
	var labelled []string
	for _, object := range built.Resources() {
		if strings.Contains(object.MustYaml(), "launcher.gokure.dev/component: one") {
			labelled = append(labelled, object.GetName())
		}
	}
	if !slices.Equal(labelled, list("a", "b")) {
		t.Errorf("the label is on %v", labelled)
	}
}

func moduleDir(t *testing.T, module string) string {
	t.Helper()
	dir, err := exec.CommandContext(t.Context(), "go", "list", "-m", "-f", "{{.Dir}}", module).Output()
	if err != nil {
		t.Fatal(err)
	}
	return strings.TrimSpace(string(dir))
}

// helmTemplate is what helm template --include-crds does.
func helmTemplate(t *testing.T, dir string) (objects map[string]string) {
	t.Helper()
	chart, err := loader.Load(dir)
	if err != nil {
		t.Fatal(err)
	}
	install := action.NewInstall(action.NewConfiguration())
	install.DryRunStrategy, install.IncludeCRDs, install.ReleaseName, install.Namespace = action.DryRunClient, true, "one", "shop"
	install.KubeVersion = &common.KubeVersion{Version: "v1.37.0", Major: "1", Minor: "37"}
	installed, err := install.Run(chart, nil)
	if err != nil {
		t.Fatal(err)
	}
	text := installed.(*release.Release).Manifest
	for _, h := range installed.(*release.Release).Hooks {
		text += "\n---\n" + h.Manifest
	}
	objects = map[string]string{}
	for doc := range document.All([]byte(text)) {
		objects[doc.Root.GetString("kind")+" "+doc.Root.GetString("metadata", "name")] = withoutOurs(doc.Root)
	}
	return objects
}

// withoutOurs drops what a build adds: the component label and the namespace.
func withoutOurs(root document.Node) string {
	root = root.Rewrite(func(n *document.Node) {
		if *n = n.Without("launcher.gokure.dev/component"); n.Get("labels") != nil && n.Get("labels").IsZero() {
			*n = n.Without("labels")
		}
	})
	return new(root.With(root.Get("metadata").Without("namespace")).Sorted()).JSON()
}

func TestRealChartsRenderAsHelmTemplateDoes(t *testing.T) {
	permissive := &policy.Policy{AllowHostNetwork: true, AllowHostPathVolumes: true, AllowPrivileged: true, AllowUntaggedImages: true, AllowHostPID: true}
	for module, chart := range map[string]string{"github.com/cert-manager/cert-manager": "deploy/charts/cert-manager", "go.universe.tf/metallb": "charts/metallb"} {
		dir := filepath.Join(moduleDir(t, module), chart)
		want := helmTemplate(t, dir)
		objects := mustBuild(t, application("", component("helmtemplate", fmt.Sprintf("source: {path: %q}", dir))), app.Options{Policy: permissive, Offline: true}).Bundles[0].Objects()
		if len(objects) != len(want) || len(want) < 20 {
			t.Errorf("%s: %d objects, and Helm has %d", module, len(objects), len(want))
		}
		for _, o := range objects {
			if got := withoutOurs(o.Root); got != want[o.String()] {
				t.Errorf("%s: got\n%s\nand Helm has\n%s", o, got, want[o.String()])
			}
		}
	}
}

func TestTheScopeOfWhatAChartRenders(t *testing.T) {
	const crd = `{apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition, metadata: {name: gadgets.example.com}, spec: {group: example.com, scope: Cluster,
names: {kind: Gadget, plural: gadgets}, versions: [{name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object}}}]}}`
	server := fetchtest.New(t)
	server.AddChart("c", "1.0.0", map[string]string{"templates/a.yaml": "{apiVersion: example.com/v1, kind: Gadget, metadata: {name: g}}"})
	chart := func(more string) string {
		return component("helm", fmt.Sprintf("delivery: template, chart: c, source: {url: %q}, %s", server.URL, more))
	}
	const stated = "scopeOverrides: [{apiVersion: example.com/v1, kind: Gadget, scope: Namespaced}]"
	play(t, []scenario{
		{name: "unknown", components: list(chart("")), claims: list(`Gadget g metadata.namespace = absent`, `Gadget g kind = "Gadget"`)},
		{name: "stated", components: list(chart(stated + ", targetNamespace: other")), claims: list(`Gadget g metadata.namespace = "other"`)},
		{name: "against a CRD", components: list(chart(stated), "{name: crds, type: crd, properties: {inline: '"+crd+"'}}"), problems: list("says that the kind is Cluster")},
	})
}
