package pinned

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/serializer/json"

	"github.com/kindsmith/kindsmith/generated/catalog"
	"github.com/kindsmith/kindsmith/generated/certmanager"
	"github.com/kindsmith/kindsmith/generated/flux"
	"github.com/kindsmith/kindsmith/generated/gateway"
	"github.com/kindsmith/kindsmith/generated/k8s"
	"github.com/kindsmith/kindsmith/generated/prometheus"
)

func manifest(t testing.TB, name string) []byte {
	t.Helper()
	data, err := os.ReadFile(repository + "/testdata/manifests/" + name + ".yaml")
	if err != nil {
		t.Fatal(err)
	}
	return data
}

func manyRules(count int) []byte {
	var text strings.Builder
	text.WriteString("apiVersion: monitoring.coreos.com/v1\nkind: PrometheusRule\nmetadata:\n  name: shop\nspec:\n  groups:\n    - name: shop\n      rules:\n")
	for i := range count {
		fmt.Fprintf(&text, `        - alert: ShopErrors%d
          expr: sum(rate(http_requests_total{job="shop-%[1]d",code=~"5.."}[5m])) > 0.05
          for: 10m
          labels:
            severity: warning
          annotations:
            summary: Shop %[1]d answers too many requests with an error.
`, i)
	}
	return []byte(text.String())
}

// BenchmarkDecode times Decode<Kind>, with every check, beside apimachinery's
// strict serializer, which checks only field names and types.
func BenchmarkDecode(b *testing.B) {
	benchmarkDecode(b, "small-Certificate", manifest(b, "certificate"), certmanager.DecodeCertificate)
	benchmarkDecode(b, "typical-Deployment", manifest(b, "deployment"), k8s.DecodeDeployment)
	benchmarkDecode(b, "typical-HelmRelease", manifest(b, "helmrelease"), flux.DecodeHelmRelease)
	benchmarkDecode(b, "many-rules-HTTPRoute", manifest(b, "httproute"), gateway.DecodeHTTPRoute)
	benchmarkDecode(b, "large-PrometheusRule", manyRules(400), prometheus.DecodePrometheusRule)
}

func benchmarkDecode[T any](b *testing.B, name string, data []byte, decode func([]byte) (T, error)) {
	scheme := runtime.NewScheme()
	if err := catalog.New().AddToScheme(scheme); err != nil {
		b.Fatal(err)
	}
	strict := json.NewSerializerWithOptions(json.DefaultMetaFactory, scheme, scheme, json.SerializerOptions{Yaml: true, Strict: true})
	// The names differ from one document to the next, as rules remember the values that they have passed.
	variants := make([][]byte, 1000)
	for i := range variants {
		variants[i] = []byte(strings.NewReplacer("web", fmt.Sprint("w", i), "shop", fmt.Sprint("s", i)).Replace(string(data)))
	}
	run := func(decoder string, once func([]byte) error) {
		b.Run("object="+name+"/decoder="+decoder, func(b *testing.B) {
			b.ReportAllocs()
			for i := 0; b.Loop(); i++ {
				if err := once(variants[i%len(variants)]); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
	run("apimachinery", func(data []byte) error { _, _, err := strict.Decode(data, nil, nil); return err })
	run("kindsmith", func(data []byte) error { _, err := decode(data); return err })
}
