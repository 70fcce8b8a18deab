package layout_test

import (
	"fmt"
	"os"
	"path/filepath"
	"testing"

	appapi "github.com/kindsmith/kindsmith/tools/app/api"
	"github.com/kindsmith/kindsmith/tools/layout"
	"github.com/kindsmith/kindsmith/tools/layout/api"
)

const application = `{apiVersion: launcher.gokure.dev/v1alpha1, kind: Application, metadata: {name: %[1]s, namespace: %[1]s},
spec: {components: [{name: web, type: webservice, properties: {image: "web:1"}, traits: [{type: scaler, properties: {maxReplicas: 5}}]}]}}`

func BenchmarkLayout(b *testing.B) {
	for _, count := range []int{10, 1000} {
		var cluster api.Cluster
		cluster.Metadata.Name = "big"
		dir := b.TempDir()
		for i := range count {
			name := fmt.Sprint("a", i)
			file := filepath.Join(dir, name+".yaml")
			if err := os.WriteFile(file, fmt.Appendf(nil, application, name), 0o644); err != nil {
				b.Fatal(err)
			}
			bundle := &api.Bundle{Name: appapi.Name(name), Applications: []api.Application{{Build: file}}}
			cluster.Spec.Root.Children = append(cluster.Spec.Root.Children, api.Node{Name: name, Bundle: bundle})
		}
		b.Run(fmt.Sprint(count), func(b *testing.B) {
			for b.Loop() {
				tree, err := layout.Plan(b.Context(), cluster, layout.Options{})
				if err == nil {
					_, err = tree.Write(b.TempDir())
				}
				if err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
