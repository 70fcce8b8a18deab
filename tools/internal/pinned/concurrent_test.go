package pinned

import (
	"bytes"
	"fmt"
	"os"
	"sync"
	"testing"

	"github.com/kindsmith/kindsmith/generated/catalog"
	"github.com/kindsmith/kindsmith/kinds"
	"github.com/kindsmith/kindsmith/tools/app"
	"github.com/kindsmith/kindsmith/tools/app/builtin"
	"github.com/kindsmith/kindsmith/tools/audit"
	"github.com/kindsmith/kindsmith/tools/explain"
	"github.com/kindsmith/kindsmith/tools/layout"
	"github.com/kindsmith/kindsmith/tools/validate"
)

// Run alone under the race detector, it also covers the first use of the tables.
func TestCallsSideBySideGiveWhatOneAloneDoes(t *testing.T) {
	const testdata = repository + "/testdata/"
	input := func(name string) app.Input {
		data, err := os.ReadFile(testdata + name)
		if err != nil {
			t.Fatal(err)
		}
		return app.Input{Name: testdata + name, Data: data}
	}
	service, shop, profile, cluster := input("bench/service.yaml"), input("applications/shop.yaml"), input("applications/profile.yaml"), input("applications/cluster.yaml")
	all, registry, ctx := catalog.New(), builtin.Registry(), t.Context()
	calls := map[string]func() (any, error){
		"parse": func() (any, error) {
			objects, err := all.Parse(bytes.ReplaceAll(service.Data, []byte("NAME"), []byte("a")), kinds.RefuseUnknown)
			return len(objects), err
		},
		"validate": func() (any, error) {
			report, err := validate.Paths(ctx, []string{testdata + "builtin", testdata + "manifests"}, validate.Options{})
			return report.Summary, err
		},
		"audit": func() (any, error) {
			report, err := audit.Dir(ctx, testdata+"manual", audit.Options{})
			return report.Summary, err
		},
		"build": func() (any, error) {
			var text bytes.Buffer
			result, err := registry.Build(ctx, []app.Input{shop}, app.Options{Profiles: []app.Input{profile}, Offline: true})
			if err == nil {
				err = result.WriteYAML(&text)
			}
			return text.String(), err
		},
		"layout": func() (any, error) { return layout.PlanDocument(ctx, cluster, layout.Options{Registry: registry}) },
		"explain": func() (any, error) {
			explanation, err := explain.Query(all, "httproute.spec", "")
			return len(explanation.Fields), err
		},
	}
	var group sync.WaitGroup
	results := map[string]*[4]string{}
	for name, call := range calls {
		results[name] = new([4]string)
		for i := range results[name] {
			into := &results[name][i]
			group.Go(func() { *into = fmt.Sprint(call()) })
		}
	}
	group.Wait()
	for name, call := range calls {
		alone, err := call()
		for _, got := range results[name] {
			if err != nil || got != fmt.Sprint(alone, err) {
				t.Errorf("%s gave %.300s\nand alone %.300v, %v", name, got, alone, err)
			}
		}
	}
}
