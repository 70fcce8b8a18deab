package validate_test

import (
	"context"
	"errors"
	"fmt"
	"log"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/kindsmith/kindsmith/kinds"
	"github.com/kindsmith/kindsmith/testdata/widgets/generated/widgets"
	"github.com/kindsmith/kindsmith/tools/validate"
)

func ExamplePaths() {
	input := `
apiVersion: v1
kind: ConfigMap
metadata: {name: settings}
data: {tracing: on}
`
	report, err := validate.Paths(context.Background(), []string{"-"}, validate.Options{Stdin: strings.NewReader(input)})
	if err != nil {
		log.Fatal(err)
	}
	for _, result := range report.Results {
		fmt.Println(result.Object(), result.Status, result.Authority)
		fmt.Println(result.Findings)
	}
	// Output:
	// ConfigMap settings invalid core
	// -:5:17: data[tracing]: must be a string, not a boolean; write "on", in quotes
}

func TestACallersSourceJoinsTheCatalog(t *testing.T) {
	input := strings.NewReader("{apiVersion: widgets.example.com/v1, kind: Widget, metadata: {name: a}, spec: {tags: [a]}}")
	report, err := validate.Paths(t.Context(), []string{"-"}, validate.Options{Stdin: input, Sources: []*kinds.Source{widgets.Source}})
	if err != nil {
		t.Fatal(err)
	}
	if found := report.Results[0].Findings; len(found) != 1 || found[0].Path != "spec.colour" {
		t.Errorf("got %v", found)
	}
}

// largeStream is too large to keep in memory, and ends with the CRD of its objects.
func largeStream(t *testing.T, objects int) string {
	t.Helper()
	definition, err := os.ReadFile("../../testdata/crds/everything.yaml")
	if err != nil {
		t.Fatal(err)
	}
	var stream strings.Builder
	for i := range objects {
		fmt.Fprintf(&stream, "{\"apiVersion\": \"example.com/v1\", \"kind\": \"Everything\", \"metadata\": {\"name\": \"n%d\"}, \"spec\": {\"free\": %q}}\n---\n", i, strings.Repeat("x", 10_000))
	}
	return stream.String() + string(definition)
}

func TestALargeStreamComesOutInOrder(t *testing.T) {
	const objects = 2000
	stream := largeStream(t, objects)
	file := filepath.Join(t.TempDir(), "stream.yaml")
	if err := os.WriteFile(file, []byte(stream), 0o644); err != nil {
		t.Fatal(err)
	}
	for _, path := range []string{file, "-"} {
		report, err := validate.Paths(t.Context(), []string{path}, validate.Options{Stdin: strings.NewReader(stream)})
		if err != nil || len(report.Results) != objects+1 {
			t.Fatalf("%s: %d results: %v", path, len(report.Results), err)
		}
		for i, r := range report.Results[:objects] {
			if r.Name != fmt.Sprint("n", i) || r.Line != 2*i+1 || r.Status != validate.Valid || r.Authority != validate.Declared {
				t.Fatalf("%s: result %d is %+v", path, i, r)
			}
		}
	}
}

func TestStreamStopsWhenTold(t *testing.T) {
	stream := strings.Repeat("{apiVersion: v1, kind: Namespace, metadata: {name: a}}\n---\n", 20_000)
	enough, emitted := errors.New("enough"), 0
	_, err := validate.Stream(t.Context(), []string{"-"}, validate.Options{Stdin: strings.NewReader(stream)}, func(*validate.Result) error {
		emitted++
		return enough
	})
	if !errors.Is(err, enough) || emitted != 1 {
		t.Errorf("%d results, then %v", emitted, err)
	}
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := validate.Paths(ctx, []string{"-"}, validate.Options{Stdin: strings.NewReader(stream)}); !errors.Is(err, context.Canceled) {
		t.Errorf("a cancelled run gave %v", err)
	}
}
