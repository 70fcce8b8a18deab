package layout_test

import (
	"bytes"
	"errors"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/kindsmith/kindsmith/kinds/document"
	"github.com/kindsmith/kindsmith/tools/app"
	"github.com/kindsmith/kindsmith/tools/app/builtin"
	"github.com/kindsmith/kindsmith/tools/layout"
)

func sample(t *testing.T, name string) app.Input {
	t.Helper()
	name = "../../testdata/applications/" + name + ".yaml"
	data, err := os.ReadFile(name)
	if err != nil {
		t.Fatal(err)
	}
	return app.Input{Name: name, Data: data}
}

// eachEdit runs a document with each of its values in turn replaced by some that do not belong.
func eachEdit(t *testing.T, in app.Input, run func(app.Input) error) {
	t.Helper()
	root := slices.Collect(document.All(in.Data))[0].Root
	null := document.Node{}
	for path, target := range root.All() {
		for _, wrong := range []document.Node{null, document.NewString(""), document.NewInt(-1), document.NewObject(), document.NewList(), document.NewList(null)} {
			edited := root.Rewrite(func(n *document.Node) {
				if n.At == target.At && n.KeyAt == target.KeyAt && n.Kind == target.Kind {
					*n = wrong.As(n.Key)
				}
			})
			var text bytes.Buffer
			if err := edited.WriteYAML(&text); err != nil || edited.Kind == document.Null {
				continue
			}
			err := run(app.Input{Name: in.Name, Data: text.Bytes()})
			problems, ok := errors.AsType[app.Problems](err)
			if err != nil && (!ok || strings.Contains(err.Error(), "panic") || slices.ContainsFunc(problems, func(p app.Problem) bool { return p.Line == 0 })) {
				t.Errorf("%s with %s = %s:\n%v", in.Name, path, wrong.JSON(), err)
			}
		}
	}
}

func TestAWrongValueAnywhereIsAProblemWithALine(t *testing.T) {
	registry := builtin.Registry()
	build := func(in, profile app.Input) error {
		_, err := registry.Build(t.Context(), []app.Input{in}, app.Options{Profiles: []app.Input{profile}, Offline: true, FluxNamespace: "flux-system"})
		return err
	}
	profile, shop := sample(t, "profile"), sample(t, "shop")
	eachEdit(t, shop, func(in app.Input) error { return build(in, profile) })
	eachEdit(t, sample(t, "platform"), func(in app.Input) error { return build(in, profile) })
	eachEdit(t, profile, func(in app.Input) error { return build(shop, in) })
	for _, cluster := range []app.Input{sample(t, "cluster"), {Name: "example.yaml", Data: []byte("{apiVersion: kindsmith/v1alpha1, kind: Cluster, metadata: {name: c}, spec: {" + example("perLayout") + "}}")}} {
		eachEdit(t, cluster, func(in app.Input) error {
			_, err := layout.PlanDocument(t.Context(), in, layout.Options{Registry: registry})
			return err
		})
	}
}
