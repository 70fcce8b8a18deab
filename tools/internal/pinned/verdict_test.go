package pinned

import (
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"log/slog"
	"math"
	"os"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/cilium/cilium/pkg/logging"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	"sigs.k8s.io/yaml"

	"github.com/kindsmith/kindsmith/generated/catalog"
	"github.com/kindsmith/kindsmith/kinds"
	"github.com/kindsmith/kindsmith/kinds/crd"
	"github.com/kindsmith/kindsmith/kinds/document"
	"github.com/kindsmith/kindsmith/testdata/widgets/generated/plain"
	"github.com/kindsmith/kindsmith/tools/internal/sample"
)

var (
	edits = flag.Int("edits", 150, "how many documents to try for each kind")
	seed  = flag.Uint64("seed", 1, "the seed of the documents")
)

func TestMain(m *testing.M) {
	// Cilium's types log each Envoy resource that they cannot read.
	logging.DefaultSlogLogger = slog.New(slog.DiscardHandler)
	m.Run()
}

func TestCustomKindsAnswerAsTheServerAndDecodeKeepsItsPromise(t *testing.T) {
	all, definitions := catalog.New(), upstream(t)
	for _, descriptor := range all.Kinds() {
		if k := descriptor.Describe(); !k.Builtin() {
			t.Run(k.String(), func(t *testing.T) {
				t.Parallel()
				s, exported := newServer(t, definitions.of(k), k.Version), jsonSchemaOf(t, k)
				explore(t, k, s, *edits, func(text []byte, stored map[string]any) {
					checkFidelity(t, all, k, s, text, stored)
					exported.accept(t, text)
				})
			})
		}
	}
}

// The pinned CRDs leave some of the schema language unused; this one uses it all.
func TestACRDReadAtRunTimeAnswersAsTheServer(t *testing.T) {
	data, err := os.ReadFile(repository + "/testdata/crds/everything.yaml")
	if err != nil {
		t.Fatal(err)
	}
	var definition apiextensionsv1.CustomResourceDefinition
	if err := yaml.UnmarshalStrict(data, &definition); err != nil {
		t.Fatal(err)
	}
	versions, err := crd.Kinds(&definition)
	if err != nil {
		t.Fatal(err)
	}
	// The types generated from it keep the fidelity promise too, and its JSON Schema is no stricter.
	s, typed, exported := newServer(t, &definition, "v1"), kinds.NewCatalog(plain.Source), jsonSchemaOf(t, versions[0])
	explore(t, versions[0], s, 40**edits, func(text []byte, stored map[string]any) {
		checkFidelity(t, typed, typed.Find(versions[0].APIVersion(), versions[0].Kind).Describe(), s, text, stored)
		exported.accept(t, text)
	})
}

// explore edits a document again and again, keeps each edit that leaves it no
// worse, and compares the two verdicts on every one.
func explore(t *testing.T, k *kinds.Kind, s *server, count int, onValid func(text []byte, stored map[string]any)) {
	const startOverEvery, searchLimit = 75, 20000
	maker := sample.New(k, *seed)
	var best, firstValid sample.Object
	fewest, valid, invalid := math.MaxInt, 0, 0
	for i := 0; (i < count || valid == 0) && i < searchLimit && !t.Failed(); i++ {
		candidate, what := firstValid, "start"
		if i%startOverEvery > 0 {
			candidate, what = maker.Edit(best)
		} else if fewest = math.MaxInt; firstValid == nil {
			candidate = maker.Minimal()
		}
		text, err := yaml.Marshal(candidate)
		if err != nil {
			t.Fatal(err)
		}
		stored, refusals := s.create(text)
		ours := k.CheckNode(&slices.Collect(document.All(text))[0].Root).Findings
		if ours.HasError() != (len(refusals) > 0) {
			t.Errorf("%s\n%s\nserver: %q\nours: %v", what, text, refusals, ours)
		}
		if len(refusals) <= fewest && stored != nil {
			best, fewest = candidate, len(refusals)
		}
		if len(refusals) > 0 {
			invalid++
			continue
		}
		if valid++; firstValid == nil {
			firstValid = candidate
		}
		onValid(text, stored)
	}
	if !t.Failed() && (valid == 0 || invalid == 0) {
		t.Errorf("%d valid and %d invalid documents prove nothing", valid, invalid)
	}
}

func checkFidelity(t *testing.T, all *kinds.Catalog, k *kinds.Kind, s *server, text []byte, stored map[string]any) {
	objects, err := all.Parse(text, kinds.RefuseUnknown)
	if findings, refused := errors.AsType[kinds.Findings](err); refused {
		// A refusal must be needed: reading the document as it is must go wrong.
		if plainDecodeKeeps(all, k, s, text, stored) {
			t.Errorf("%s\nDecode refuses what the Go type keeps: %v", text, findings)
		}
		return
	}
	written, err := json.Marshal(objects[0])
	if err != nil {
		t.Fatal(err)
	}
	again, refusals := s.create(written)
	if lost := firstLoss(stored, again, ""); len(refusals) > 0 || lost != "" {
		t.Errorf("%s\ndecodes to %s\nrefused: %q\nlost: %s", text, written, refusals, lost)
	}
}

func plainDecodeKeeps(all *kinds.Catalog, k *kinds.Kind, s *server, text []byte, stored map[string]any) (keeps bool) {
	defer func() { _ = recover() }() // a type that panics keeps nothing
	object := create(all.Find(k.APIVersion(), k.Kind), "", "")
	data, _ := yaml.YAMLToJSON(text)
	if json.Unmarshal(data, object) != nil {
		return false
	}
	written, err := json.Marshal(object)
	again, refusals := s.create(written)
	// A create drops the status, and Decode must still keep it.
	return err == nil && len(refusals) == 0 && firstLoss(stored, again, "") == "" && !strings.Contains(string(text), "\nstatus:")
}

// firstLoss names a value of want that got lacks. A zero may go, and a
// quantity, duration or time may be respelt.
func firstLoss(want, got any, path string) string {
	switch want := want.(type) {
	case map[string]any:
		if other, ok := got.(map[string]any); ok || got == nil {
			for key, value := range want {
				if lost := firstLoss(value, other[key], path+"."+key); lost != "" {
					return lost
				}
			}
			return ""
		}
	case []any:
		if other, ok := got.([]any); (ok || got == nil) && len(other) == len(want) {
			for i, value := range want {
				if lost := firstLoss(value, other[i], fmt.Sprintf("%s[%d]", path, i)); lost != "" {
					return lost
				}
			}
			return ""
		}
	default:
		if want == got || got == nil && reflect.ValueOf(want).IsZero() || sameMeaning(fmt.Sprint(want), fmt.Sprint(got)) {
			return ""
		}
	}
	return fmt.Sprintf("%s: %v became %v", path, want, got)
}

func sameMeaning(a, b string) bool {
	return same(a, b, time.ParseDuration, func(x, y time.Duration) bool { return x == y }) ||
		same(a, b, resource.ParseQuantity, resource.Quantity.Equal) ||
		same(a, b, func(text string) (time.Time, error) { return time.Parse(time.RFC3339, text) }, time.Time.Equal)
}

func same[T any](a, b string, parse func(string) (T, error), equal func(T, T) bool) bool {
	x, errA := parse(a)
	y, errB := parse(b)
	return errA == nil && errB == nil && equal(x, y)
}
