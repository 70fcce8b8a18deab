// Call runs one library call of the benchmark over and over, and prints its mean time on standard error.
// The first call, which compiles rules and links tables, counts only if it is too slow to repeat.
package main

import (
	"context"
	"fmt"
	"io"
	"log"
	"os"
	"strings"
	"time"

	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/serializer/json"

	"github.com/kindsmith/kindsmith/gen"
	"github.com/kindsmith/kindsmith/generated/catalog/tables"
	"github.com/kindsmith/kindsmith/generated/certmanager"
	"github.com/kindsmith/kindsmith/generated/gateway"
	"github.com/kindsmith/kindsmith/generated/k8s"
	"github.com/kindsmith/kindsmith/generated/prometheus"
	"github.com/kindsmith/kindsmith/inventory"
	"github.com/kindsmith/kindsmith/kinds"
	"github.com/kindsmith/kindsmith/tools/app"
	"github.com/kindsmith/kindsmith/tools/app/builtin"
	"github.com/kindsmith/kindsmith/tools/audit"
	"github.com/kindsmith/kindsmith/tools/explain"
	"github.com/kindsmith/kindsmith/tools/layout"
	"github.com/kindsmith/kindsmith/tools/schemas"
	"github.com/kindsmith/kindsmith/tools/validate"
)

func main() {
	const enough = 500 * time.Millisecond
	call := prepare(context.Background(), os.Args[1], os.Args[len(os.Args)-1])
	var total time.Duration
	calls := 0
	for round := 0; total < enough; round++ {
		check(os.RemoveAll(output))
		start := time.Now()
		call(round)
		if took := time.Since(start); round > 0 || took > 4*enough {
			total, calls = total+took, calls+1
		}
	}
	fmt.Fprintln(os.Stderr, total/time.Duration(calls))
}

const output = "out"

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}

func must[T any](value T, err error) T {
	check(err)
	return value
}

func clean(summary validate.Summary) {
	if summary.Valid == 0 || summary.Errors > 0 {
		log.Fatalf("the input is not valid: %+v", summary.Counts)
	}
}

func prepare(ctx context.Context, job, path string) func(round int) {
	input := func() app.Input { return app.Input{Name: path, Data: must(os.ReadFile(path))} }
	catalog := func() *kinds.Catalog {
		return must(validate.NewChecker(validate.Options{Config: validate.Config{CRDs: []string{path}}})).Catalog()
	}
	if job == "decode" || job == "strict" {
		return decoder(job, path)
	}
	return map[string]func(int){
		"validate": func(int) {
			clean(must(validate.Stream(ctx, []string{path}, validate.Options{}, func(*validate.Result) error { return nil })))
		},
		"audit": func(int) { clean(must(audit.Dir(ctx, path, audit.Options{})).Summary) },
		"build": func(int) {
			check(must(builtin.Registry().Build(ctx, []app.Input{input()}, app.Options{})).WriteYAML(io.Discard))
		},
		"layout":   func(int) { must(must(layout.PlanDocument(ctx, input(), layout.Options{})).Write(ctx, output)) },
		"generate": func(int) { check(must(gen.Generate(path)).Write(ctx)) },
		"explain":  func(int) { must(explain.Query(catalog(), "deployment.spec", "")) },
		"schemas":  func(int) { must(schemas.Write(ctx, catalog(), builtin.Registry(), output)) },
		"kinds":    func(int) { inventory.Rows(inventory.Pinned(), tables.Sources...) },
	}[job]
}

// decoder times Decode<Kind>, with every check, or apimachinery's strict serializer, which checks only names and types.
func decoder(job, kind string) func(int) {
	// The names differ from one document to the next, as rules remember the values that they have passed.
	template := string(must(os.ReadFile(kind)))
	documents := make([][]byte, max(1, min(1000, 4<<20/len(template))))
	for i := range documents {
		documents[i] = []byte(strings.ReplaceAll(template, "NAME", fmt.Sprint("ledger-", i)))
	}
	decode := map[string]func([]byte){
		"Certificate":    func(data []byte) { must(certmanager.DecodeCertificate(data)) },
		"Deployment":     func(data []byte) { must(k8s.DecodeDeployment(data)) },
		"HTTPRoute":      func(data []byte) { must(gateway.DecodeHTTPRoute(data)) },
		"PrometheusRule": func(data []byte) { must(prometheus.DecodePrometheusRule(data)) },
	}[kind]
	if job == "strict" {
		scheme := runtime.NewScheme()
		check(kinds.NewCatalog(certmanager.Source, k8s.Source, gateway.Source, prometheus.Source).AddToScheme(scheme))
		strict := json.NewSerializerWithOptions(json.DefaultMetaFactory, scheme, scheme, json.SerializerOptions{Yaml: true, Strict: true})
		decode = func(data []byte) { _, _, err := strict.Decode(data, nil, nil); check(err) }
	}
	return func(round int) { decode(documents[round%len(documents)]) }
}
