package kinds

import (
	"fmt"
	"iter"
	"slices"

	"github.com/kindsmith/kindsmith/kinds/document"
)

// RequiredField is a field that must be there wherever its parent is. In a
// path, [] stands for every item of a list and [*] for every key of a map.
type RequiredField struct {
	Path string
	// WrittenUnauthored is set where the Go type writes the field even if
	// nobody set it, so that a Go value cannot show the omission.
	WrittenUnauthored bool
}

// FieldDefault is a value that the API server fills in.
type FieldDefault struct {
	Path string
	// JSON is the value.
	JSON string
}

// FieldRule is an expression rule and the field that it is on.
type FieldRule struct {
	Path string `json:"path"`
	Rule
}

// place is one field, list item or map value of a kind.
type place struct {
	*slot
	path string
	// parent is nil for the kind's root.
	parent *shape
}

// places returns the root and everything below it that a create keeps,
// parents first. A recursive type is not entered a second time.
func (k *Kind) places() iter.Seq[place] {
	return func(yield func(place) bool) {
		var open []*shape
		var visit func(place) bool
		visit = func(p place) bool {
			s := p.shape.link()
			if more := yield(p); !more || slices.Contains(open, s) {
				return more
			}
			open = append(open, s)
			defer func() { open = open[:len(open)-1] }()
			for _, field := range s.fields {
				ignored := field.Unchecked || p.path == "" && k.Scope != "" && (isIdentity(field.Name) || field.Name == "status" && k.DropsStatus)
				if !ignored && !visit(place{field, joinPath(p.path, field.Name), s}) {
					return false
				}
			}
			return (s.items == nil || visit(place{s.items, p.path + "[]", s})) &&
				(s.values == nil || visit(place{s.values, p.path + "[*]", s}))
		}
		visit(place{slot: &slot{Schema: &k.Schema, shape: k.shape()}})
	}
}

// RequiredFields lists the fields that an author must write, which leaves out
// a required field that has a default. See [Schema.Required] for the meaning.
func (k *Kind) RequiredFields() []RequiredField {
	var out []RequiredField
	for p := range k.places() {
		if p.Required && p.fallback == nil {
			out = append(out, RequiredField{Path: p.path, WrittenUnauthored: p.Writes != ""})
		}
	}
	return out
}

// Defaults lists the defaults that the kind's schema declares.
func (k *Kind) Defaults() []FieldDefault {
	var out []FieldDefault
	for p := range k.places() {
		if p.fallback != nil {
			out = append(out, FieldDefault{Path: p.path, JSON: p.Default})
		}
	}
	return out
}

// Rules lists the kind's expression rules.
func (k *Kind) Rules() []FieldRule {
	var out []FieldRule
	for p := range k.places() {
		for _, rule := range p.shape.Rules {
			out = append(out, FieldRule{Path: p.path, Rule: rule})
		}
	}
	return out
}

// SpotClass is a way in which a Go type would change a document.
type SpotClass string

// The classes of [Spot]. Decoding fills in a [SpotHiddenDefault], and refuses
// a document that the others would change.
const (
	// SpotDroppedZero is an authored zero that omitempty drops, where a default
	// then replaces it or the field is required.
	SpotDroppedZero SpotClass = "dropped-zero"
	// SpotRefusedZero is a field that is written unauthored, with a value that the API server refuses.
	SpotRefusedZero SpotClass = "refused-zero"
	// SpotHiddenDefault is a field that is written unauthored, so that its default never applies.
	SpotHiddenDefault SpotClass = "hidden-default"
	// SpotCRDOnly is a field that the Go type lacks.
	SpotCRDOnly SpotClass = "crd-only"
	// SpotNullItem is a list whose null item becomes an empty object.
	SpotNullItem SpotClass = "null-item"
	// SpotNarrow is a number whose Go type holds less than the schema allows.
	SpotNarrow SpotClass = "narrow"
	// SpotSelfCoded is a value whose type has its own JSON code, which may
	// read less than the schema allows, as a Go duration has no days.
	SpotSelfCoded SpotClass = "self-coded"
)

// Spot is a place where the kind's Go type would change a document.
type Spot struct {
	Path   string
	Class  SpotClass
	Detail string
}

// Spots lists where the kind's Go type would change a document.
func (k *Kind) Spots() []Spot {
	var out []Spot
	for p := range k.places() {
		add := func(class SpotClass, format string, args ...any) {
			out = append(out, Spot{Path: p.path, Class: class, Detail: fmt.Sprintf(format, args...)})
		}
		if p.parent != nil && p.slot == p.parent.items && p.shape.Type == Object && (k.Builtin() || p.Nullable) {
			add(SpotNullItem, "null becomes {}")
		}
		if k.Builtin() {
			continue
		}
		for _, row := range p.shape.Fields {
			if row.Go == GoOnly {
				out = append(out, Spot{joinPath(p.path, row.Name), SpotRefusedZero, "written as " + row.Writes + ", and the CRD has no such field"})
			}
		}
		if class, detail := p.unauthoredSpot(); class != "" {
			add(class, "%s", detail)
		}
		if p.Narrow != "" {
			add(SpotNarrow, "held in a Go %s", p.Narrow)
		}
		switch zero := zeroOf(p.shape.Type); {
		case p.Go == NoGoField:
			add(SpotCRDOnly, "the Go type has no such field")
		case p.Go == SelfCoded:
			add(SpotSelfCoded, "read and written by the type's own code")
		case p.Go != DropsZero || len(refusalsOf(&zero, p.slot)) > 0:
		case p.fallback != nil && !p.fallback.IsZero():
			add(SpotDroppedZero, "%s is dropped, and becomes the default %s", zero.JSON(), p.Default)
		case p.fallback == nil && p.Required:
			add(SpotDroppedZero, "%s is dropped, and the field is required", zero.JSON())
		}
	}
	return out
}

// unauthoredSpot classes what the Go type writes for a field that nobody wrote.
func (p place) unauthoredSpot() (SpotClass, string) {
	if p.Writes == "" || p.Writes == "null" && !p.Nullable {
		return "", ""
	}
	written := unauthoredValue(p.slot)
	switch {
	case p.fallback != nil && !document.Equal(&written, p.fallback):
		return SpotHiddenDefault, fmt.Sprintf("written as %s, in place of the default %s", p.Writes, p.Default)
	case p.fallback == nil && !p.Required:
		if refusals := refusalsOf(forGo(&written, p.shape), p.slot); len(refusals) > 0 {
			return SpotRefusedZero, fmt.Sprintf("written as %s: %s", written.JSON(), refusals[0].Error())
		}
	}
	return "", ""
}

// unauthoredValue is what the Go type writes for a field that it always writes.
func unauthoredValue(field *slot) document.Node {
	value, _ := document.FromJSON([]byte(field.Writes)) // tables hold JSON here
	if field.isStruct() {
		for _, inner := range field.shape.link().fields {
			if inner.Writes != "" && inner.fallback == nil {
				value.Children = append(value.Children, unauthoredValue(inner).As(inner.Name))
			}
		}
	}
	return value
}

func refusalsOf(v *document.Node, at *slot) Findings {
	w := newWalker(v)
	w.visit(v, at)
	return slices.DeleteFunc(w.findings, func(f Finding) bool { return f.Severity != Error })
}
