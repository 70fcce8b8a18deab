package pinned

import (
	"compress/gzip"
	"encoding/json"
	"errors"
	"os"
	"testing"

	"github.com/kindsmith/kindsmith/generated/catalog"
	"github.com/kindsmith/kindsmith/kinds"
)

type recordedCase struct{ ID, APIVersion, Kind, Edit, Verdict, YAML string }

func recordedCases(t testing.TB) []recordedCase {
	t.Helper()
	file, err := os.Open(repository + "/../shared/verdicts/cases.jsonl.gz")
	if errors.Is(err, os.ErrNotExist) {
		t.Skip("the recorded verdicts are not beside the repository")
	} else if err != nil {
		t.Fatal(err)
	}
	defer file.Close()
	lines, err := gzip.NewReader(file)
	if err != nil {
		t.Fatal(err)
	}
	var cases []recordedCase
	for decoder := json.NewDecoder(lines); decoder.More(); {
		var c recordedCase
		if err := decoder.Decode(&c); err != nil {
			t.Fatal(err)
		}
		cases = append(cases, c)
	}
	return cases
}

func TestDecodeAcceptsRealManifests(t *testing.T) {
	// Both have metadata alone. The Go type always writes a spec, which the server then refuses.
	refused := map[string]bool{"8497860ab878": true, "562b925c532d": true}
	all := catalog.New()
	for _, c := range recordedCases(t) {
		if c.Verdict == "valid" && c.Edit == "" {
			if _, err := all.Parse([]byte(c.YAML), kinds.RefuseUnknown); (err != nil) != refused[c.ID] {
				t.Errorf("%s %s: %v", c.ID, c.Kind, err)
			}
		}
	}
}
