// Package sample makes seeded documents from a kind's table, and edits them,
// so that tests can hold our verdict against the API server's.
package sample

import (
	"cmp"
	"encoding/json"
	"maps"
	"math/rand/v2"
	"regexp"
	"regexp/syntax"
	"slices"
	"strconv"
	"strings"

	"github.com/kindsmith/kindsmith/kinds"
)

// Object is a document in unstructured form.
type Object = map[string]any

// Maker makes and edits documents of one kind. The same seed gives the same documents.
type Maker struct {
	kind *kinds.Kind
	rand *rand.Rand
	// words are the texts that the kind's rules compare with.
	words []string
	// learnt are the texts that other documents have, by key.
	learnt map[string][]string
	// Skip, if set, keeps a field of a named type out of the documents.
	Skip func(typeName, field string) bool
}

// New returns a Maker.
func New(kind *kinds.Kind, seed uint64) *Maker {
	m := &Maker{kind: kind, rand: rand.New(rand.NewPCG(seed, uint64(len(kind.String())))), words: []string{"web"}, learnt: map[string][]string{}}
	for _, rule := range kind.Rules() {
		for _, quoted := range quotedWord.FindAllStringSubmatch(rule.Rule.Rule, -1) {
			m.words = append(m.words, quoted[1])
		}
	}
	return m
}

// Learn takes the texts of a document, to use them for fields of the same names.
func (m *Maker) Learn(object Object) {
	var learn func(key string, value any)
	learn = func(key string, value any) {
		switch value := value.(type) {
		case string:
			if !slices.Contains(m.learnt[key], value) {
				m.learnt[key] = append(m.learnt[key], value)
			}
		case []any:
			for _, item := range value {
				learn(key, item)
			}
		case Object:
			for _, key := range slices.Sorted(maps.Keys(value)) {
				learn(key, value[key])
			}
		}
	}
	learn("", object)
}

var quotedWord = regexp.MustCompile(`['"]([\w./-]+)['"]`)

// Minimal returns a document with the required fields. It may break a rule.
func (m *Maker) Minimal() Object {
	object := m.value(&m.kind.Schema, 0).(Object)
	object["apiVersion"], object["kind"], object["metadata"] = m.kind.APIVersion(), m.kind.Kind, Object{"name": pick(m, "sample", strings.ToLower(pick(m, m.words...)))}
	if metadata := m.kind.Table.Resolve(&m.kind.Schema).Field("metadata"); metadata != nil && !m.kind.Builtin() {
		if name := m.kind.Table.Resolve(metadata).Field("name"); name != nil {
			object["metadata"] = Object{"name": m.value(name, 0)}
		}
	}
	return object
}

func pick[T any](m *Maker, options ...T) T { return options[m.rand.IntN(len(options))] }

// value returns a value that mostly fits the row. Each optional field has the given chance.
func (m *Maker) value(row *kinds.Schema, chance float64) any {
	s := m.kind.Table.Resolve(row)
	limits := cmp.Or(s.Limits, &kinds.Limits{})
	if len(limits.Enum) > 0 {
		return pick(m, limits.Enum...)
	}
	switch s.Type {
	case kinds.Object:
		return m.object(s, limits, chance)
	case kinds.List:
		items := []any{}
		for range max(number(limits.MinItems, 0), int64(pick(m, 1, 1, 1, 2))) {
			item := *s.Items
			item.Name = row.Name
			items = append(items, m.value(&item, chance))
		}
		return items
	case kinds.String:
		if learnt := m.learnt[row.Name]; len(learnt) > 0 && m.rand.IntN(3) > 0 {
			return pick(m, learnt...)
		}
		return m.text(s, limits)
	case kinds.Integer, kinds.Number:
		least := number(limits.Minimum, 0)
		return min(least+pick[int64](m, 0, 1, 1, 2, 30, 80), number(limits.Maximum, least+80))
	case kinds.Boolean:
		return pick(m, true, false)
	case kinds.IntOrString:
		if s.Format == kinds.FormatQuantity || strings.Contains(limits.Pattern, "KMGTPE") {
			return pick[any](m, int64(1), "1Gi", "1024Mi", "100m", "0.5")
		}
		return pick[any](m, int64(1), int64(80), "http", "10%")
	default:
		return Object{"any": pick[any](m, "text", int64(1), nil)}
	}
}

func (m *Maker) object(s *kinds.Schema, limits *kinds.Limits, chance float64) Object {
	object := Object{}
	wanted := limits.Requires
	for _, branches := range [][]kinds.Schema{limits.OneOf, limits.AnyOf} {
		if len(branches) > 0 {
			wanted = append(wanted[:len(wanted):len(wanted)], cmp.Or(pick(m, branches...).Limits, &kinds.Limits{}).Requires...)
		}
	}
	fields := m.fields(s)
	if number(limits.MinProperties, 0) > 0 && len(fields) > 0 {
		wanted = append(wanted[:len(wanted):len(wanted)], pick(m, fields...).Name)
	}
	for _, field := range fields {
		if field.Required || slices.Contains(wanted, field.Name) || m.rand.Float64() < chance {
			object[field.Name] = m.value(field, chance/2)
		}
	}
	if s.Values != nil {
		object[pick(m, "app", "cpu", "storage", "example.com/key")] = m.value(s.Values, chance)
	}
	if s.Embedded {
		object["apiVersion"], object["kind"] = "v1", "ConfigMap"
	}
	return object
}

func (m *Maker) fields(s *kinds.Schema) []*kinds.Schema {
	var fields []*kinds.Schema
	for i := range s.Fields {
		if field := &s.Fields[i]; field.Go != kinds.GoOnly && (m.Skip == nil || !m.Skip(s.Name, field.Name)) {
			fields = append(fields, field)
		}
	}
	return fields
}

func number(n json.Number, unset int64) int64 {
	if value, err := n.Float64(); err == nil {
		return int64(value)
	}
	return unset
}

var byFormat = map[string][]string{
	"byte": {"aGVsbG8="}, "date": {"2026-01-02"}, "duration": {"90s", "1h"}, "cidr": {"10.0.0.0/8"},
	"date-time": {"2026-01-02T03:04:05Z", "2026-01-02T03:04:05+01:00"}, "micro-time": {"2026-01-02T03:04:05.000001Z"},
	"ip": {"10.0.0.1", "fd00::1"}, "canonical-cidr": {"10.1.0.0/16", "fd00:1::/108"}, "percent": {"10%"},
	"ipv4": {"10.0.0.1"}, "ipv6": {"fd00::1"}, "uri": {"https://example.com/a"}, "uuid": {"9b2f6c1e-3f5a-4b8e-9c1d-2a7e5f0b6d43"},
}

func (m *Maker) text(s *kinds.Schema, limits *kinds.Limits) string {
	if options := byFormat[s.Format]; options != nil {
		return pick(m, options...)
	}
	if s.Go == kinds.SelfCoded && m.rand.IntN(4) > 0 {
		return pick(m, "90s", "1h")
	}
	if pattern, err := syntax.Parse(limits.Pattern, syntax.Perl); err == nil && limits.Pattern != "" {
		return m.match(pattern.Simplify())
	}
	return pick(m, "web", pick(m, m.words...), "data", "a"+strconv.Itoa(m.rand.IntN(100))) + strings.Repeat("x", int(max(number(limits.MinLength, 0)-2, 0)))
}

// match returns a text that the pattern most likely matches.
func (m *Maker) match(pattern *syntax.Regexp) string {
	repeat := func(times int) (out string) {
		for range times {
			out += m.match(pattern.Sub[0])
		}
		return out
	}
	switch pattern.Op {
	case syntax.OpLiteral:
		return string(pattern.Rune)
	case syntax.OpCharClass:
		i := 2 * m.rand.IntN(len(pattern.Rune)/2)
		return string(min(max(pattern.Rune[i]+m.rand.Int32N(3), '!'), pattern.Rune[i+1]))
	case syntax.OpAnyChar, syntax.OpAnyCharNotNL:
		return "a"
	case syntax.OpAlternate:
		return m.match(pick(m, pattern.Sub...))
	case syntax.OpStar, syntax.OpQuest:
		return repeat(m.rand.IntN(2))
	case syntax.OpPlus:
		return repeat(1 + m.rand.IntN(2))
	default:
		var out strings.Builder
		for _, sub := range pattern.Sub {
			out.WriteString(m.match(sub))
		}
		return out.String()
	}
}
