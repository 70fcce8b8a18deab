package kinds

import (
	"regexp"
	"slices"
	"sync"

	"github.com/kindsmith/kindsmith/kinds/document"
)

// shape is a [Schema] made ready for the walk. Its parts are linked when a
// document first reaches it, so a run pays only for what its input uses.
type shape struct {
	*Schema
	table *Table
	// native is set where the API server reads the value into a Go type, which
	// cannot tell a zero or a null from an absent field.
	native bool

	linkOnce sync.Once
	fields   []*slot
	byName   map[string]*slot
	// expected are the fields whose absence matters.
	expected      []*slot
	items, values *slot
	limits        *limits
	format        func(string) string
	rules         []linkedRule
	held          heldValues

	celOnce sync.Once
	cel     *celSchema
}

// slot is a place for a value: the row that says whether it is required,
// defaulted or nullable, and the shape of the value itself.
type slot struct {
	*Schema
	shape *shape
	// fallback is the parsed Default, or nil.
	fallback *document.Node
}

func (k *Kind) shape() *shape {
	k.linkOnce.Do(func() { k.linked = k.Table.shape(&k.Schema, k.Builtin()) })
	return k.linked.link()
}

func (t *Table) shape(row *Schema, native bool) *shape {
	row = t.Resolve(row)
	t.mutex.Lock()
	defer t.mutex.Unlock()
	if t.shapes == nil {
		t.shapes = map[*Schema]*shape{}
	}
	s := t.shapes[row]
	if s == nil {
		s = &shape{Schema: row, table: t, native: native}
		t.shapes[row] = s
	}
	return s
}

func (s *shape) link() *shape {
	s.linkOnce.Do(s.linkParts)
	return s
}

func (s *shape) linkParts() {
	s.items, s.values = s.slot(s.Items), s.slot(s.Values)
	s.byName = make(map[string]*slot, len(s.Fields))
	for i := range s.Fields {
		if s.Fields[i].Go == GoOnly {
			continue
		}
		field := s.slot(&s.Fields[i])
		s.fields = append(s.fields, field)
		s.byName[field.Name] = field
		if !field.Unchecked && (field.Required || field.fallback != nil || s.native && field.isStruct()) {
			s.expected = append(s.expected, field)
		}
	}
	s.limits = s.linkLimits()
	s.format = formatCheck(s.Format, s.Type, s.native)
	if len(s.Rules) > 0 {
		s.rules = s.linkRules()
	}
}

func (s *shape) slot(row *Schema) *slot {
	if row == nil {
		return nil
	}
	out := &slot{Schema: row, shape: s.table.shape(row, s.native)}
	if row.Default != "" {
		value, _ := document.FromJSON([]byte(row.Default)) // tables hold JSON here
		out.fallback = &value
	}
	return out
}

// member returns the slot of an object's member and how a path spells it.
func (s *shape) member(key string) (*slot, int) {
	if field := s.byName[key]; field != nil || s.values == nil {
		return field, fieldStep
	}
	return s.values, keyStep
}

func (s *shape) fieldNames() []string {
	names := make([]string, len(s.fields))
	for i, field := range s.fields {
		names[i] = field.Name
	}
	return names
}

// isStruct reports whether Go holds the field as a struct, which is there
// even when nobody wrote it.
func (s *slot) isStruct() bool { return s.Writes == "{}" }

// hidesZero reports whether Go cannot tell the field's zero from its absence.
func (s *slot) hidesZero() bool {
	if s.Writes == "null" { // of what may be nil, only a list or a map is as good as none when empty
		return s.shape.Type == List || s.shape.Values != nil
	}
	return s.Go == DropsZero || s.Writes != "" && !s.isStruct() && s.Go != SelfCoded
}

// isIdentity reports whether a key is one that every whole object has.
func isIdentity(key string) bool {
	return slices.Contains([]string{"apiVersion", "kind", "metadata"}, key)
}

var patterns sync.Map

// compilePattern shares compiled patterns, since CRDs repeat a few long ones.
func compilePattern(pattern string) func() (*regexp.Regexp, error) {
	compile, _ := patterns.LoadOrStore(pattern, sync.OnceValues(func() (*regexp.Regexp, error) { return regexp.Compile(pattern) }))
	return compile.(func() (*regexp.Regexp, error))
}
