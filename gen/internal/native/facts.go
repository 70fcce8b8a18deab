package native

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/kindsmith/kindsmith/gen/internal/load"
	"github.com/kindsmith/kindsmith/kinds"
)

// A fact changes the row of one field to what the API server demands of it.
// One about a value holds for each item of a list and each value of a map.
type fact func(*kinds.Schema)

// facts is keyed by group.Type.field, which holds for every version of the group.
type facts map[string][]fact

// factTables hold what the API server's code demands of one field and no tag declares.
var factTables = []facts{podFacts, volumeFacts, workloadFacts, networkFacts, accessFacts, clusterFacts, deviceFacts}

// required demands a value that is not a zero that Go cannot tell from none.
func required(row *kinds.Schema) { row.Required = true }

// unique refuses a repeated item.
func unique(row *kinds.Schema) { row.ListType, row.Unique = cmp.Or(row.ListType, "set"), true }

// uniqueBy refuses two items with the same value in a field.
func uniqueBy(key string) fact {
	return func(row *kinds.Schema) { row.ListType, row.ListKeys, row.Unique = "map", []string{key}, true }
}

func format(name string) fact {
	if !isFormat(name) {
		panic("no format " + name)
	}
	return func(row *kinds.Schema) { element(row).Format = name }
}

func keys(name string) fact {
	if !isFormat(name) {
		panic("no format " + name)
	}
	return func(row *kinds.Schema) { limits(row).KeyFormat = name }
}

func oneOf(values ...string) fact {
	return func(row *kinds.Schema) { limits(element(row)).Enum = anys(values) }
}

func pattern(expression string) fact {
	return func(row *kinds.Schema) { limits(element(row)).Pattern = expression }
}

func number(n int64) json.Number { return json.Number(strconv.FormatInt(n, 10)) }

func atLeast(n int64) fact {
	return func(row *kinds.Schema) { limits(element(row)).Minimum = number(n) }
}

func between(least, most int64) fact {
	return all(atLeast(least), func(row *kinds.Schema) { limits(element(row)).Maximum = number(most) })
}

func maxLength(n int64) fact {
	return func(row *kinds.Schema) { limits(element(row)).MaxLength = number(n) }
}

func maxItems(n int64) fact { return func(row *kinds.Schema) { limits(row).MaxItems = number(n) } }

func maxKeys(n int64) fact { return func(row *kinds.Schema) { limits(row).MaxProperties = number(n) } }

// notEmpty refuses "" where Go can tell it from none: behind a pointer, or in a list.
func notEmpty(row *kinds.Schema) { limits(element(row)).MinLength = "1" }

// defaults states a default that a fact or a rule of uniqueness depends on.
func defaults(value string) fact { return func(row *kinds.Schema) { row.Default = value } }

func all(parts ...fact) fact {
	return func(row *kinds.Schema) {
		for _, part := range parts {
			part(row)
		}
	}
}

// The facts that many fields share.
var (
	shortName    = format("k8s-short-name")
	longName     = format(kinds.FormatLongName)
	labelKey     = format("k8s-label-key")
	labelValue   = format("k8s-label-value")
	pathSegment  = format("k8s-path-segment-name")
	labels       = all(keys("k8s-label-key"), labelValue)
	notNegative  = atLeast(0)
	port         = between(1, 65535)
	portOrName   = all(port, format("port-name"))
	countOrShare = all(notNegative, format("percent"))
	unixID       = between(0, 1<<31-1)
	fileMode     = between(0, 0o777)
	csiDriver    = all(format("k8s-long-name-caseless"), maxLength(63))
)

var versionedPackage = regexp.MustCompile(`^.*/(\w+)/v\d\w*\.`)

func (b *builder) applyFacts(row *kinds.Schema, at string) {
	key := versionedPackage.ReplaceAllString(at, "$1.")
	apply := func(id string, change fact) {
		before, _ := json.Marshal(row) // a schema is plain data
		change(row)
		after, _ := json.Marshal(row)
		b.used[id] = b.used[id] || string(before) != string(after)
	}
	if exception, ok := exceptions[key]; ok {
		apply("the exception "+key, exception.fact)
	}
	for _, table := range factTables {
		if table[key] != nil {
			apply(key, all(table[key]...))
		}
	}
}

// reportUnused fails on the rows that no longer bear on the pinned types.
// Only a source with all of k8s.io/api can tell.
func (b *builder) reportUnused(packages []*load.Package) {
	if !slices.ContainsFunc(packages, func(pkg *load.Package) bool { return pkg.PkgPath == "k8s.io/api" }) {
		return
	}
	rows := slices.Concat(slices.Collect(maps.Keys(tagsWithoutEffect)), slices.Collect(maps.Keys(nameFormats)), gatesOn, gatesOff)
	for _, table := range factTables {
		rows = slices.AppendSeq(rows, maps.Keys(table))
	}
	for key := range exceptions {
		rows = append(rows, "the exception "+key)
	}
	for _, exception := range kindExceptions {
		rows = append(rows, exception.name)
	}
	slices.Sort(rows)
	for _, row := range rows {
		if !b.used[row] {
			b.errs = append(b.errs, fmt.Errorf("%s changes nothing in the pinned types; move or remove its row in gen/internal/native", row))
		}
	}
}

// isGatedOff reports whether a default API server drops a field behind the gates.
func (b *builder) isGatedOff(gates, at string) (off bool) {
	for gate := range strings.SplitSeq(gates, ",") {
		b.used[gate] = true
		if !slices.Contains(gatesOn, gate) && !slices.Contains(gatesOff, gate) {
			b.errs = append(b.errs, fmt.Errorf("%s is behind the feature gate %s; add that to gatesOn or gatesOff, by its default in the pinned release", at, gate))
		}
		off = off || slices.Contains(gatesOff, gate)
	}
	return off
}

func (b *builder) nameFormat(k *kinds.Kind) string {
	name := k.GroupVersionKind().GroupKind().String()
	b.used[name] = true
	return nameFormats[name]
}
