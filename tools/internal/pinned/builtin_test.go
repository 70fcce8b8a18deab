package pinned

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/kindsmith/kindsmith/generated/k8s"
	"github.com/kindsmith/kindsmith/kinds"
	"github.com/kindsmith/kindsmith/kinds/document"
	"github.com/kindsmith/kindsmith/tools/internal/sample"
)

// builtinManifests returns the files that the conformance task holds against a real server too.
func builtinManifests(t *testing.T) map[string][]byte {
	t.Helper()
	names, err := filepath.Glob(repository + "/testdata/builtin/*.yaml")
	if err != nil || len(names) == 0 {
		t.Fatalf("no manifests: %v", err)
	}
	files := map[string][]byte{}
	for _, name := range names {
		if files[filepath.Base(name)], err = os.ReadFile(name); err != nil {
			t.Fatal(err)
		}
	}
	return files
}

func TestBuiltinRulesFindTheMarkedFaultsAndNoOthers(t *testing.T) {
	all := kinds.NewCatalog(k8s.Source)
	for name, data := range builtinManifests(t) {
		var want, got []string
		for i, line := range strings.Split(string(data), "\n") {
			if _, codes, marked := strings.Cut(line, " # want "); marked && !strings.HasPrefix(line, "#") {
				for code := range strings.FieldsSeq(codes) {
					want = append(want, fmt.Sprintf("%s:%d %s", name, i+1, code))
				}
			}
		}
		var findings kinds.Findings
		for doc := range document.All(data) {
			findings = append(findings, all.Find(doc.Root.GetString("apiVersion"), doc.Root.GetString("kind")).CheckNode(&doc.Root).Findings...)
		}
		for _, finding := range findings {
			if finding.Severity == kinds.Error {
				got = append(got, fmt.Sprintf("%s:%d %s", name, finding.Line, finding.Code))
			}
		}
		slices.Sort(want)
		slices.Sort(got)
		if diff := cmp.Diff(want, got); diff != "" {
			t.Errorf("-want +got:\n%s\n%v", diff, findings)
		}
	}
}

// A rule sees values that the tables refuse, and must bear them. What is accepted, the exported schema accepts.
func TestBuiltinRulesBearBrokenDocuments(t *testing.T) {
	all := kinds.NewCatalog(k8s.Source)
	for _, data := range builtinManifests(t) {
		for doc := range document.All(data) {
			descriptor := all.Find(doc.Root.GetString("apiVersion"), doc.Root.GetString("kind"))
			maker, start := sample.New(descriptor.Describe(), *seed), doc.Root.Value().(sample.Object)
			refused, object, exported := 0, start, jsonSchemaOf(t, descriptor.Describe())
			for i := range *edits {
				if i%5 == 0 {
					object = start
				}
				object, _ = maker.Edit(object)
				root, err := document.FromValue(object)
				if err != nil {
					t.Fatal(err)
				}
				if descriptor.CheckNode(&root).Findings.HasError() {
					refused++
				} else {
					exported.accept(t, root.AppendJSON(nil))
				}
			}
			if refused == 0 {
				t.Errorf("no edit of the %s on line %d is refused", descriptor.Describe(), doc.Root.At.Line)
			}
		}
	}
}
