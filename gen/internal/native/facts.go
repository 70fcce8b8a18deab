package native

import (
	"encoding/json"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/kindsmith/kindsmith/gen/internal/load"
	"github.com/kindsmith/kindsmith/kinds"
)

// A fact changes the row of one field to what the API server demands of it.
type fact func(*kinds.Schema)

// exception overrules what upstream's tags say of a field.
type exception struct {
	fact   fact
	reason string
}

// optional lifts a field's being required.
func optional(row *kinds.Schema) { row.Required = false }

// anyValue lifts a field's enum.
func anyValue(row *kinds.Schema) {
	if row = element(row); row.Limits != nil {
		row.Limits = nil
	}
}

var versionedPackage = regexp.MustCompile(`^.*/(\w+)/v\d\w*\.`)

// factKey shortens a field's name to group.Type.field, which holds for every version.
func factKey(at string) string { return versionedPackage.ReplaceAllString(at, "$1.") }

func (b *builder) applyFacts(row *kinds.Schema, at string) {
	key := factKey(at)
	if exception, ok := exceptions[key]; ok {
		before, _ := json.Marshal(row) // a schema is plain data
		exception.fact(row)
		after, _ := json.Marshal(row)
		b.used[key] = b.used[key] || string(before) != string(after)
	}
}

// reportUnused fails on the rows that no longer bear on the pinned types.
// Only a source with all of k8s.io/api can tell.
func (b *builder) reportUnused(packages []*load.Package) {
	if !slices.ContainsFunc(packages, func(pkg *load.Package) bool { return pkg.PkgPath == "k8s.io/api" }) {
		return
	}
	rows := slices.Concat(slices.Collect(maps.Keys(exceptions)), slices.Collect(maps.Keys(tagsWithoutEffect)))
	for _, exception := range kindExceptions {
		rows = append(rows, exception.name)
	}
	if rows = slices.DeleteFunc(rows, func(row string) bool { return b.used[row] }); len(rows) > 0 {
		slices.Sort(rows)
		b.errs = append(b.errs, fmt.Errorf("these rows of the tables in gen/internal/native change nothing in the pinned types; move or remove them: %s", strings.Join(rows, ", ")))
	}
}
