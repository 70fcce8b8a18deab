package kinds

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"
)

// Field is one place in a kind's schema: its root, a field, a list's items or a map's values.
type Field struct {
	// Path spells a list's items as [] and a map's values as [*]. It is empty for the root.
	Path string
	// Row says whether the value is required and what its default is, and
	// Type what it must be. They differ where the row refers to a named type.
	Row, Type *Schema

	slot *slot
	// isObject is set for the top of a kind.
	isObject bool
}

// Root returns the top of the kind's schema.
func (k *Kind) Root() Field {
	root := newField("", &slot{Schema: &k.Schema, shape: k.shape()})
	root.isObject = k.Scope != ""
	return root
}

func newField(path string, at *slot) Field {
	return Field{Path: path, Row: at.Schema, Type: at.shape.link().Schema, slot: at}
}

// Fields returns an object's fields by name. A whole object's include apiVersion, kind and metadata.
func (f Field) Fields() []Field {
	var out []Field
	whole := f.isObject || f.Type.Embedded
	if whole {
		text, metadata := &shape{Schema: &Schema{Type: String}}, objectMetaSlot().shape
		for name, s := range map[string]*shape{"apiVersion": text, "kind": text, "metadata": metadata} {
			out = append(out, newField(joinPath(f.Path, name), &slot{Schema: &Schema{Name: name, Required: s == text}, shape: s}))
		}
	}
	for _, field := range f.slot.shape.fields {
		if !whole || !isIdentity(field.Name) {
			out = append(out, newField(joinPath(f.Path, field.Name), field))
		}
	}
	slices.SortFunc(out, func(a, b Field) int { return strings.Compare(a.Row.Name, b.Row.Name) })
	return out
}

// Element returns a list's items or a map's values, if the schema describes them.
func (f Field) Element() (Field, bool) {
	switch s := f.slot.shape; {
	case s.items != nil:
		return newField(f.Path+"[]", s.items), true
	case s.values != nil:
		return newField(f.Path+"[*]", s.values), true
	default:
		return Field{}, false
	}
}

// Innermost returns what is inside any lists and maps around the value.
func (f Field) Innermost() Field {
	if element, ok := f.Element(); ok && len(f.Type.Fields) == 0 {
		return element.Innermost()
	}
	return f
}

// TypeName spells the value's type, as in []string or map[string]integer.
func (f Field) TypeName() string {
	element, ok := f.Element()
	switch {
	case !ok || len(f.Type.Fields) > 0:
		return cmp.Or(string(f.Type.Type), "any")
	case f.Type.Type == List:
		return "[]" + element.TypeName()
	default:
		return "map[string]" + element.TypeName()
	}
}

// MustBeAuthored reports whether the API server refuses the field's parent without it.
func (f Field) MustBeAuthored() bool {
	return f.Row.Required && f.Row.Default == "" && !f.Row.Unchecked && (!f.Native() || !f.slot.isStruct())
}

// Native reports whether the API server reads the value into a Go type, where
// null is the zero value: all of a built-in kind, and every object's metadata.
func (f Field) Native() bool { return f.slot.shape.native }

// ZeroIsAbsent reports whether the API server takes the field's zero for no value at all.
func (f Field) ZeroIsAbsent() bool { return f.Native() && f.slot.hidesZero() }

var subscripts = regexp.MustCompile(`^(\[[^\]]*\])+\.?`)

// Lookup returns the field at a path. Lists and maps are entered with or
// without a subscript, so spec.ports.name is spec.ports[0].name too.
func (k *Kind) Lookup(path string) (Field, error) {
	f := k.Root()
	for path != "" {
		var found Field
		var names []string
		rest := path
		// A key may hold dots, so try those that are there.
		for _, field := range f.Innermost().Fields() {
			if after, ok := cutPath(path, field.Row.Name); ok && len(after) < len(rest) {
				found, rest = field, after
			}
			names = append(names, field.Row.Name)
		}
		if found.Row == nil {
			name, _, _ := strings.Cut(path, ".")
			return f, fmt.Errorf("%s has no field %q%s", strings.TrimSuffix(k.Kind+"."+f.Path, "."), name, Suggest(name, names))
		}
		f, path = found, subscripts.ReplaceAllString(rest, "")
	}
	return f, nil
}
