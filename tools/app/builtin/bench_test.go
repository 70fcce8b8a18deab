package builtin_test

import (
	"fmt"
	"io"
	"testing"

	"github.com/kindsmith/kindsmith/tools/app"
)

func BenchmarkBuild(b *testing.B) {
	for _, count := range []int{10, 1000, 10000} {
		components := make([]string, count)
		for i := range components {
			components[i] = fmt.Sprintf("{name: web-%d, type: webservice, properties: {%s}, traits: [%s]}", i, image, trait("scaler", "maxReplicas: 5"))
		}
		inputs := application("", components...)
		b.Run(fmt.Sprint(count), func(b *testing.B) {
			for b.Loop() {
				result, err := registry.Build(b.Context(), inputs, app.Options{})
				if err == nil {
					err = result.WriteYAML(io.Discard)
				}
				if err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
