package layout_test

import (
	"archive/tar"
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"math/rand/v2"
	"os"
	"strings"
	"testing"

	"github.com/kindsmith/kindsmith/tools/app"
	appapi "github.com/kindsmith/kindsmith/tools/app/api"
	"github.com/kindsmith/kindsmith/tools/audit"
	"github.com/kindsmith/kindsmith/tools/layout"
	"github.com/kindsmith/kindsmith/tools/layout/api"
)

type maker struct {
	*rand.Rand
	names, objects int
	bundles        []string
}

func pick[T any](m *maker, choices ...T) T { return choices[m.IntN(len(choices))] }

// name now and then repeats one.
func (m *maker) name() string {
	if m.IntN(60) > 0 {
		m.names++
	}
	return fmt.Sprint("n", m.names)
}

func (m *maker) layout(depth int) api.Layout {
	l := api.Layout{Name: m.name()}
	for range m.IntN(3) {
		m.objects++
		l.Objects = append(l.Objects, appapi.Raw{Raw: fmt.Appendf(nil, `{"apiVersion": "v1", "kind": "ServiceAccount", "metadata": {"name": "o%d", "namespace": "default"}}`, m.objects)})
	}
	if depth > 0 && m.IntN(4) == 0 {
		l.Layouts = append(l.Layouts, m.layout(depth-1))
		l.ExtraFiles, l.ConfigMaps = []api.ExtraFile{{Name: "a.yaml", Content: "no: object"}}, []api.ConfigMap{{Name: appapi.Name(l.Name), Namespace: "default", Files: []string{"a.yaml"}}}
	}
	return l
}

func (m *maker) bundle(depth int) api.Bundle {
	b := api.Bundle{Name: appapi.Name(m.name())}
	if len(m.bundles) > 0 && m.IntN(4) == 0 {
		b.DependsOn = []string{pick(m, m.bundles...)}
	}
	if m.bundles = append(m.bundles, string(b.Name)); m.IntN(8) == 0 {
		b.Wait, b.DirName = new(true), strings.ToUpper(m.name())
	}
	for range m.IntN(3) {
		b.Applications = append(b.Applications, api.Application{Layout: m.layout(2), PruneProtection: m.IntN(3) == 0})
	}
	for range m.IntN(depth + 1) {
		b.Children = append(b.Children, m.bundle(depth-1))
	}
	return b
}

func (m *maker) node(depth int) api.Node {
	n := api.Node{Name: m.name()}
	if m.IntN(3) > 0 {
		n.Bundle = new(m.bundle(1))
	}
	for range m.IntN(depth + 1) {
		n.Children = append(n.Children, m.node(depth-1))
	}
	return n
}

func (m *maker) cluster() (c api.Cluster) {
	grouping := func() api.Grouping { return pick(m, api.ByName, api.Flat) }
	c.Metadata.Name, c.Spec.Root = "c", m.node(3)
	c.Spec.Root.Name = pick(m, "", "top")
	c.Spec.Bootstrap = &api.Bootstrap{Repository: api.Repository{URL: "https://example.com/r"}, FluxVersion: "2.x", Registry: "ghcr.io/fluxcd"}
	c.Spec.Rules = &api.Rules{
		ClusterName: pick(m, "", ".", "prod", "clusters/prod"), NodeGrouping: grouping(), BundleGrouping: grouping(), ApplicationGrouping: grouping(),
		FileNaming: pick(m, api.KindName, api.NamespaceKindName), Placement: pick(m, api.Separate, api.PerBundle, api.PerLayout), FlattenSingleTier: m.IntN(2) == 0,
	}
	return c
}

func readFolder(t *testing.T, dir string) map[string]string {
	t.Helper()
	files, folder := map[string]string{}, os.DirFS(dir)
	if err := fs.WalkDir(folder, ".", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			var data []byte
			data, err = fs.ReadFile(folder, name)
			files[name] = string(data)
		}
		return err
	}); err != nil {
		t.Fatal(err)
	}
	return files
}

func readTar(t *testing.T, tree *layout.Tree) map[string]string {
	t.Helper()
	var archive bytes.Buffer
	if err := tree.WriteTar(&archive); err != nil {
		t.Fatal(err)
	}
	files, reader := map[string]string{}, tar.NewReader(&archive)
	for header, err := reader.Next(); err == nil; header, err = reader.Next() {
		data, _ := io.ReadAll(reader)
		files[header.Name] = string(data)
	}
	return files
}

// One folder takes every tree in turn, so what an earlier one leaves behind shows too.
func TestARandomClusterIsRefusedOrAuditsClean(t *testing.T) {
	const count = 200
	dir, written := t.TempDir(), 0
	for seed := range uint64(count) {
		m := &maker{Rand: rand.New(rand.NewPCG(seed, 1))}
		tree, err := layout.Plan(t.Context(), m.cluster(), layout.Options{})
		if problem, ok := errors.AsType[app.Problem](err); ok && problem.Path != "" && (problem.Code == layout.CodeTwoOwners || problem.Code == layout.CodeNotCarried || problem.Code == app.CodeOrder) {
			continue
		}
		if written++; err == nil {
			_, err = tree.Write(t.Context(), dir)
		}
		if err != nil {
			t.Fatalf("seed %d: %v", seed, err)
		}
		if !maps.Equal(readFolder(t, dir), readTar(t, tree)) {
			t.Fatalf("seed %d: the folder and the tar differ", seed)
		}
		report, err := audit.Dir(t.Context(), dir, audit.Options{})
		if err != nil {
			t.Fatalf("seed %d: %v", seed, err)
		}
		var objects bytes.Buffer
		if err := report.WriteObjects(&objects); err != nil || report.Summary.Errors > 0 || strings.Count(objects.String(), "kind: ServiceAccount") != m.objects {
			t.Fatalf("seed %d: %d objects, %v, %+v in\n%s\n%s", seed, m.objects, err, report.Report, tree, &objects)
		}
		for i := range m.objects {
			if strings.Count(objects.String(), fmt.Sprintf(" name: o%d\n", i+1)) != 1 {
				t.Fatalf("seed %d: o%d is not applied once", seed, i+1)
			}
		}
	}
	if written < count/2 || written == count {
		t.Errorf("%d of %d clusters are written", written, count)
	}
}
