package inventory_test

import (
	"os"
	"path/filepath"
	"testing"

	"golang.org/x/mod/modfile"

	"github.com/kindsmith/kindsmith/inventory"
	"github.com/kindsmith/kindsmith/kinds"
)

func read(t *testing.T, name string) []byte {
	t.Helper()
	data, err := os.ReadFile(name)
	if err != nil {
		t.Fatal(err)
	}
	return data
}

// committed reads the plain model, so that these tests run while the generated Go is broken.
func committed(t *testing.T) (sources []*kinds.Source) {
	t.Helper()
	names, _ := filepath.Glob("model/*.yaml")
	for _, name := range names {
		source, err := inventory.ReadModel(read(t, name))
		if err != nil {
			t.Fatalf("%s: %v", name, err)
		}
		if source.Kinds[0].Describe().Scope != "" { // else it holds properties, which are no kinds
			sources = append(sources, source)
		}
	}
	if len(sources) == 0 {
		t.Fatal("there is no model")
	}
	return sources
}

func TestEveryKindIsDecidedAndEveryDecisionHasAKind(t *testing.T) {
	decisions, err := inventory.ReadDecisions("inventory/"+inventory.DecisionsFile, read(t, inventory.DecisionsFile))
	if err == nil {
		err = decisions.Check(committed(t)...).Err()
	}
	if err != nil {
		t.Errorf("\n%v", err)
	}
}

func TestRecordedVersionsAreThoseOfGoMod(t *testing.T) {
	goMod, err := modfile.Parse("go.mod", read(t, "../go.mod"), nil)
	if err != nil {
		t.Fatal(err)
	}
	required := map[string]string{}
	for _, require := range goMod.Require {
		required[require.Mod.Path] = require.Mod.Version
	}
	for _, source := range committed(t) {
		for _, module := range source.Kinds[0].Describe().Table.Modules {
			if required[module.Path] != module.Version {
				t.Errorf("%s was generated at %s, and go.mod has %q; run: go run ./tools/kindgen", module.Path, module.Version, required[module.Path])
			}
		}
	}
}

func TestEveryFieldThatAPolicyCouldHoldIsDecided(t *testing.T) {
	holds, err := inventory.ReadHolds("inventory/"+inventory.HoldsFile, read(t, inventory.HoldsFile))
	if err == nil {
		err = holds.Check(committed(t)...).Err()
	}
	if err != nil {
		t.Errorf("\n%v", err)
	}
	if none, err := inventory.ReadHolds("empty.yaml", []byte("{}")); err != nil || !none.Check(committed(t)...).HasError() {
		t.Errorf("a file that decides nothing passes: %v", err)
	}
}
