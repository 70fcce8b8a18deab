package kustom

import (
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	flux "github.com/fluxcd/pkg/kustomize"
	"github.com/google/go-cmp/cmp"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/kustomize/kyaml/openapi"
	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/kindsmith/kindsmith/kinds/document"
	"github.com/kindsmith/kindsmith/tools/internal/tree"
)

// maker writes a seeded repository, large enough to be built in parts, with objects that refer to each other.
type maker struct {
	*rand.Rand
	files   map[string]string
	objects int
}

func (m *maker) maybe(text string) string { return []string{"", text}[m.IntN(2)] }

func (m *maker) manifests(count int, builtin bool) (text string) {
	for range count {
		m.objects++
		if text += "---\n"; builtin && m.IntN(4) == 0 {
			text += fmt.Sprintf("{apiVersion: v1, kind: Pod, metadata: {name: o%d}, spec: {containers: [{name: a, image: web}], volumes: [{name: a, configMap: {name: shared}}]}}\n", m.objects)
		} else {
			text += fmt.Sprintf("{apiVersion: example.com/v1, kind: Gadget, metadata: {name: o%d}, spec: {on: yes, mode: 010}}\n", m.objects)
		}
	}
	return text
}

func (m *maker) folder(dir string, depth int) {
	var resources []string
	for i := range 1 + m.IntN(4) {
		name := fmt.Sprint("e", i)
		if depth > 0 && m.IntN(2) == 0 {
			m.folder(dir+"/"+name, depth-1)
		} else {
			name += ".yaml"
			m.files[dir+"/"+name] = m.manifests([]int{1, 3, 40}[m.IntN(3)], m.IntN(2) == 0)
		}
		resources = append(resources, name)
	}
	if dir != "top" || m.IntN(2) == 0 {
		m.files[dir+"/kustomization.yaml"] = "resources: [" + strings.Join(resources, ", ") + "]\n" + m.maybe("namePrefix: p-\n") + m.maybe("images: [{name: web, newTag: v1}]\n") +
			m.maybe(`patches: [{target: {kind: Gadget}, patch: "- {op: add, path: /spec/at, value: `+dir+`}"}]`+"\n")
	}
	if m.files["generated"] == "" && m.files[dir+"/kustomization.yaml"] != "" && m.IntN(3) == 0 {
		m.files["generated"] = dir
		m.files[dir+"/kustomization.yaml"] += "configMapGenerator: [{name: shared, literals: [a=b]}]\n"
	}
}

func TestBuildGivesWhatFluxsOwnLibraryGives(t *testing.T) {
	split := 0
	for seed := range uint64(12) {
		m := maker{Rand: rand.New(rand.NewPCG(seed, 0)), files: map[string]string{
			"component/kustomization.yaml": "{apiVersion: kustomize.config.k8s.io/v1alpha1, kind: Component, labels: [{pairs: {a: b}}]}",
		}}
		m.folder("top", 2)
		spec := slices.Collect(document.All([]byte("{path: top, " + m.maybe("targetNamespace: shop, ") + m.maybe("nameSuffix: -s, ") +
			m.maybe("components: [../component, ../absent], ignoreMissingComponents: true, ") + m.maybe("images: [{name: web, newName: app}], ") +
			m.maybe(`patches: [{target: {name: "o1.*"}, patch: "{apiVersion: v1, kind: Any, metadata: {name: a, labels: {c: d}}}"}]`) + "}")))[0].Root
		dir, files := t.TempDir(), map[string]*tree.File{}
		for name, text := range m.files {
			files[name] = tree.Foreign(name, []byte(text))
			if os.MkdirAll(filepath.Dir(filepath.Join(dir, name)), 0o755) != nil || os.WriteFile(filepath.Join(dir, name), []byte(text), 0o644) != nil {
				t.Fatalf("cannot write %s", name)
			}
		}
		overlay := Overlay{Spec: &spec, Locate: func(string) tree.Place { return tree.Place{} }}
		if len(newPlan(tree.New(files), "top", overlay).parts(false)) > 1 {
			split++
		}
		var got []string
		built := Build(t.Context(), tree.New(files), "top", overlay)
		for _, o := range built.Objects {
			got = append(got, string(o.JSON))
			if place, _ := o.Locate("", false); o.Root.GetString("kind") != "ConfigMap" && !strings.Contains(place.Line(), strings.Trim(o.Root.GetString("metadata", "name"), "ps-")+"}") {
				t.Errorf("seed %d: %s is placed at %s", seed, o.JSON, place.Line())
			}
		}
		slices.Sort(got)
		if diff := cmp.Diff(fluxBuild(t, dir, &spec), got); diff != "" {
			t.Errorf("seed %d: %v\n%s", seed, built.Faults, diff)
		}
	}
	if split == 0 {
		t.Error("no build was split")
	}
}

// Flux's library empties the schema after each of its builds. Filling it during ours would be a race.
func TestEveryBuildStartsWithTheSchemaFilled(t *testing.T) {
	defer openapi.ResetOpenAPI()
	for round := range 2 {
		openapi.ResetOpenAPI()
		files := map[string]*tree.File{"top/a.yaml": tree.Foreign("top/a.yaml", []byte("{apiVersion: v1, kind: Namespace, metadata: {name: a}}"))}
		built := Build(t.Context(), tree.New(files), "top", Overlay{Locate: func(string) tree.Place { return tree.Place{} }})
		openapi.SuppressBuiltInSchemaUse() // or looking would fill it
		if len(built.Objects) != 1 || openapi.SchemaForResourceType(yaml.TypeMeta{APIVersion: "v1", Kind: "Pod"}) == nil {
			t.Errorf("build %d gave %d objects, or ran without the schema", round, len(built.Objects))
		}
	}
}

func fluxBuild(t *testing.T, dir string, spec *document.Node) (objects []string) {
	t.Helper()
	top := filepath.Join(dir, "top")
	if _, err := flux.NewGenerator(dir, unstructured.Unstructured{Object: map[string]any{"spec": spec.Value()}}).WriteFile(top); err != nil {
		t.Fatal(err)
	}
	built, err := flux.SecureBuild(dir, top, false)
	if err != nil {
		t.Fatal(err)
	}
	for _, resource := range built.Resources() {
		text, err := resource.MarshalJSON()
		if err != nil {
			t.Fatal(err)
		}
		objects = append(objects, string(text))
	}
	slices.Sort(objects)
	return objects
}
