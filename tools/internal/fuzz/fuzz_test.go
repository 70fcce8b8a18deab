package fuzz

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/kindsmith/kindsmith/kinds"
	"github.com/kindsmith/kindsmith/kinds/crd"
	"github.com/kindsmith/kindsmith/kinds/document"
	"github.com/kindsmith/kindsmith/tools/app"
	"github.com/kindsmith/kindsmith/tools/app/builtin"
	"github.com/kindsmith/kindsmith/tools/audit"
	"github.com/kindsmith/kindsmith/tools/explain"
	"github.com/kindsmith/kindsmith/tools/layout"
	"github.com/kindsmith/kindsmith/tools/policy"
	"github.com/kindsmith/kindsmith/tools/schemas"
	"github.com/kindsmith/kindsmith/tools/validate"
)

const (
	examples   = testdata + "applications/"
	somePolicy = `{allowedRegistries: [registry.example.com, ghcr.io], max: {replicas: 10, cpu: 4, memory: 8Gi, storage: 100Gi},
defaults: {cpuRequest: 100m, memoryLimit: 512Mi, storage: 1Gi, replicas: 2}, containerCapabilities: {allowed: [NET_BIND_SERVICE]},
kinds: {forbidden: ["*.rbac.authorization.k8s.io"]}, traits: {forbidden: [rbac]}, requiredTraits: [scaler], forbidExplicitSecrets: true}`
)

var registry = builtin.Registry()

// check validates a stream, and demands that whatever is refused has a reason and a line.
func check(t *testing.T, text []byte, options validate.Options) *validate.Report {
	t.Helper()
	options.Stdin, options.SourceLines = bytes.NewReader(text), true
	report, err := validate.Paths(t.Context(), []string{"-"}, options)
	if err != nil {
		t.Fatal(err)
	}
	for _, result := range report.Results {
		for _, finding := range result.Findings {
			if finding.Line == 0 || finding.Message == "" || strings.Contains(finding.Message, " panicked: ") {
				t.Fatalf("%+v is about\n%s", finding, text)
			}
		}
	}
	return report
}

// expectFindings demands that an error is the input's fault, and no panic that was caught.
func expectFindings(t *testing.T, err error, text []byte) {
	t.Helper()
	_, isFindings := errors.AsType[kinds.Findings](err)
	_, isProblems := errors.AsType[app.Problems](err)
	if err != nil && (!isFindings && !isProblems || strings.Contains(err.Error(), " panicked: ")) {
		t.Fatalf("%v\nis about\n%s", err, text)
	}
}

func FuzzManifests(f *testing.F) {
	addSeeds(f, "builtin/*.yaml", "manifests/*.yaml")
	for _, kind := range []string{"Prometheus", "Alertmanager", "ThanosRuler"} {
		addText(f, "{apiVersion: monitoring.coreos.com/v1, kind: "+kind+`, metadata: {name: a}, spec: {replicas: 2, secrets: [a], containers: [{name: a, ports: [{name: a, containerPort: 1}]}],
resources: {limits: {memory: 1Gi}}, storage: {volumeClaimTemplate: {spec: {resources: {requests: {storage: 1Gi}}}}}}}`)
	}
	strict, err := policy.Parse("policy.yaml", []byte(somePolicy))
	if err != nil {
		f.Fatal(err)
	}
	f.Fuzz(func(t *testing.T, text []byte, seed uint64) {
		check(t, edited(text, seed), validate.Options{Policy: strict})
	})
}

// FuzzCRD checks an object that has every field of the CRD, and describes the kind.
func FuzzCRD(f *testing.F) {
	addSeeds(f, "crds/*.yaml")
	f.Fuzz(func(t *testing.T, text []byte, seed uint64) {
		text = edited(text, seed)
		stream := bytes.Clone(text)
		for doc := range document.All(text) {
			versions, _ := crd.Read(&doc.Root)
			for _, k := range versions {
				object := filled(&k.Schema).Set(document.NewString(k.APIVersion()), "apiVersion").Set(document.NewString(k.Kind), "kind").
					Set(document.NewString("a"), "metadata", "name")
				stream = fmt.Appendf(stream, "\n---\n%s\n---\n%s", object.JSON(), edited(object.AppendJSON(nil), seed+1))
				if explanation, err := explain.Path(k, ""); err != nil || explanation.WriteText(io.Discard) != nil {
					t.Fatal(err)
				}
				_, _ = schemas.Files(kinds.NewCatalog(&kinds.Source{Kinds: []kinds.Descriptor{k}}), nil) // it may refuse the name
			}
		}
		check(t, stream, validate.Options{})
	})
}

func filled(s *kinds.Schema) document.Node {
	switch {
	case s.Items != nil:
		return document.NewList(filled(s.Items), filled(s.Items))
	case s.Type == kinds.String:
		return document.NewString("a")
	case s.Type == kinds.Boolean:
		return document.NewBool(true)
	case s.Type != kinds.Object && s.Type != "":
		return document.NewInt(1)
	}
	object := document.NewObject()
	for i := range s.Fields {
		object = object.With(filled(&s.Fields[i]).As(s.Fields[i].Name))
	}
	if s.Values != nil {
		object = object.With(filled(s.Values).As("key"))
	}
	return object
}

// build demands that what an application builds to is valid.
func build(t *testing.T, application, profile []byte, limits *policy.Policy) {
	t.Helper()
	result, err := registry.Build(t.Context(), []app.Input{{Name: examples + "app.yaml", Data: application}},
		app.Options{Profiles: []app.Input{{Name: "profile.yaml", Data: profile}}, Policy: limits, Offline: true, CacheDir: examples + "no-cache"})
	if expectFindings(t, err, application); err != nil {
		return
	}
	var objects bytes.Buffer
	if err := result.WriteYAML(&objects); err != nil {
		t.Fatal(err)
	}
	for _, r := range check(t, objects.Bytes(), validate.Options{}).Results {
		if r.Status == validate.Invalid {
			t.Fatalf("%s\nbuilds to an invalid %s: %v", application, r.Object(), r.Findings)
		}
	}
}

func FuzzApplication(f *testing.F) {
	for _, name := range []string{"blog.yaml", "shop.yaml", "platform.yaml"} {
		for doc := range document.All(read(f, examples+name)) {
			// An edit is likelier to reach a rule where there is one component.
			for _, component := range doc.Root.Items("spec", "components") {
				addText(f, new(doc.Root.With(document.NewObject(document.NewList(component).As("components")).As("spec"))).JSON())
			}
		}
		addSeeds(f, "applications/"+name)
	}
	profile := read(f, examples+"profile.yaml")
	f.Fuzz(func(t *testing.T, text []byte, seed uint64) {
		text = edited(text, seed)
		stayInFolder(t, text)
		build(t, text, profile, nil)
	})
}

func FuzzProfile(f *testing.F) {
	addText(f, string(read(f, examples+"profile.yaml"))+`
---
{apiVersion: launcher.gokure.dev/v1alpha1, kind: CapabilityDefinition, metadata: {name: scaler}, spec: {rendering: {properties: {minReplicas: {type: integer, default: 1}}}}}`)
	shop := read(f, examples+"shop.yaml")
	f.Fuzz(func(t *testing.T, text []byte, seed uint64) { build(t, shop, edited(text, seed), nil) })
}

func FuzzPolicy(f *testing.F) {
	addText(f, somePolicy)
	shop, profile := read(f, examples+"shop.yaml"), read(f, examples+"profile.yaml")
	f.Fuzz(func(t *testing.T, text []byte, seed uint64) {
		text = edited(text, seed)
		limits, err := policy.Parse("policy.yaml", text)
		if expectFindings(t, err, text); err == nil {
			build(t, shop, profile, limits)
		}
	})
}

func FuzzSettings(f *testing.F) {
	addText(f, `{exclude: ["**/a"], failUnchecked: true, kubernetesVersion: "1.33", clusters: [{entry: a, variables: {A: b}}],
ignore: [{code: required, kind: Pod, path: "spec.containers[].name", file: "a/**", reason: some}]}`)
	file := filepath.Join(f.TempDir(), validate.ConfigName)
	f.Fuzz(func(t *testing.T, text []byte, seed uint64) {
		text = edited(text, seed)
		if err := os.WriteFile(file, text, 0o644); err != nil {
			t.Fatal(err)
		}
		config, err := validate.ReadConfig(file)
		if expectFindings(t, err, text); err == nil {
			config.CRDs, config.Catalog = nil, ""
			check(t, []byte("{apiVersion: v1, kind: Pod, metadata: {name: a}, spec: {containers: [{}]}}"), validate.Options{Config: config})
		}
	})
}

// FuzzCluster demands that a tree which is planned can be written, and is then in order.
func FuzzCluster(f *testing.F) {
	addSeeds(f, "applications/cluster.yaml")
	for _, settings := range []string{
		"rules: {placement: perLayout, applicationGrouping: byName}, bootstrap: {url: 'https://example.com/a', fluxVersion: 2.x, registry: ghcr.io/fluxcd}",
		"rules: {clusterName: ., nodeGrouping: flat, flattenSingleTier: true}", "argocd: {repoURL: 'https://example.com/a'}",
	} {
		addText(f, `{apiVersion: kindsmith/v1alpha1, kind: Cluster, metadata: {name: a}, spec: {`+settings+`, root: {name: top, children: [
{name: one, bundle: {name: one, patches: [{patch: '[]', target: {kind: Pod}}], children: [{name: two, applications: [{name: objects, objects: [{apiVersion: v1, kind: Namespace, metadata: {name: a}}]}]},
{name: three, dependsOn: [two], applications: [{name: files, extraFiles: [{name: a.txt, content: a}], configMaps: [{name: a, namespace: a, files: [a.txt]}], layouts: [{name: inner}]}]}]}}]}}}`)
	}
	f.Fuzz(func(t *testing.T, text []byte, seed uint64) {
		text = edited(text, seed)
		stayInFolder(t, text)
		tree, err := layout.PlanDocument(t.Context(), app.Input{Name: examples + "cluster.yaml", Data: text}, layout.Options{Build: app.Options{Offline: true, CacheDir: examples + "no-cache"}})
		if expectFindings(t, err, text); err != nil {
			return
		}
		dir := t.TempDir()
		_, err = tree.Write(t.Context(), dir)
		if drift, driftErr := tree.Drift(dir); err != nil || driftErr != nil || drift != "" {
			t.Fatalf("%s\ngives %v, %v and the drift\n%s", text, err, driftErr, drift)
		}
	})
}

// FuzzAudit edits the Flux objects of a repository.
func FuzzAudit(f *testing.F) {
	const source = "sourceRef: {kind: GitRepository, name: flux-system}"
	addText(f, `{apiVersion: kustomize.toolkit.fluxcd.io/v1, kind: Kustomization, metadata: {name: a, namespace: flux-system}, spec: {interval: 1m, prune: true, path: ./apps, `+source+`,
targetNamespace: a, dependsOn: [{name: b}], commonMetadata: {labels: {a: b}}, images: [{name: a, newTag: b}], patches: [{target: {kind: Deployment}, patch: '[{op: add, path: /spec/replicas, value: "${a:=1}"}]'}],
postBuild: {substitute: {b: c}, substituteFrom: [{kind: ConfigMap, name: a}]}}}
---
{apiVersion: helm.toolkit.fluxcd.io/v2, kind: HelmRelease, metadata: {name: a, namespace: flux-system}, spec: {interval: 1m, chart: {spec: {chart: chart, valuesFiles: [a], `+source+`}},
values: {a: b}, valuesFrom: [{kind: ConfigMap, name: a, valuesKey: a, targetPath: a.b}], postRenderers: [{kustomize: {images: [{name: a, newTag: b}]}}]}}
---
{apiVersion: source.extensions.fluxcd.io/v1beta1, kind: ArtifactGenerator, metadata: {name: a, namespace: flux-system}, spec: {sources: [{alias: a, kind: GitRepository, name: flux-system}],
artifacts: [{name: b, copy: [{from: "@a/apps/**", to: "@artifact/", exclude: [a]}]}]}}
---
{apiVersion: kustomize.toolkit.fluxcd.io/v1, kind: Kustomization, metadata: {name: b, namespace: flux-system}, spec: {interval: 1m, prune: true, sourceRef: {kind: ExternalArtifact, name: b}}}
---
{apiVersion: v1, kind: ConfigMap, metadata: {name: a, namespace: flux-system}, data: {a: "2"}}`)
	dir := f.TempDir()
	if err := errors.Join(os.CopyFS(dir+"/apps", os.DirFS(testdata+"manifests")), os.CopyFS(dir+"/chart", os.DirFS(examples+"chart")), os.Mkdir(dir+"/cluster", 0o755)); err != nil {
		f.Fatal(err)
	}
	f.Fuzz(func(t *testing.T, text []byte, seed uint64) {
		text = edited(text, seed)
		if err := os.WriteFile(dir+"/cluster/all.yaml", text, 0o644); err != nil {
			t.Fatal(err)
		}
		report, err := audit.Dir(t.Context(), dir, audit.Options{Entries: []string{"cluster"}, CacheDir: dir + "/no-cache"})
		if err != nil || report.WriteObjects(io.Discard) != nil || report.WriteGraph(io.Discard) != nil {
			t.Fatalf("%v\nis about\n%s", err, text)
		}
	})
}
