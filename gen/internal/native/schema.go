package native

import (
	"fmt"
	"go/constant"
	"go/types"
	"slices"

	"github.com/kindsmith/kindsmith/gen/internal/load"
	"github.com/kindsmith/kindsmith/kinds"
)

type builder struct {
	program *load.Program
	types   map[string]*kinds.Schema
	// used holds the rows of the exception tables that had an effect.
	used map[string]bool
	errs []error
}

func newBuilder(program *load.Program) *builder {
	return &builder{program: program, types: map[string]*kinds.Schema{}, used: map[string]bool{}}
}

func (b *builder) schema(t types.Type, at string) kinds.Schema {
	t = load.Deref(t)
	if known, ok := load.KnownType(t); ok {
		return known.Schema
	}
	jsonType, ok := load.JSONType(t)
	if !ok || load.ReadsItself(t) {
		b.errs = append(b.errs, fmt.Errorf("%s has the unsupported type %s; say what it reads in the generator's knownTypes", at, t))
		return kinds.Schema{}
	}
	row := kinds.Schema{Type: jsonType}
	switch underlying := t.Underlying().(type) {
	case *types.Struct:
		return kinds.Schema{Ref: b.object(t)}
	case *types.Map:
		row.Values = new(b.schema(underlying.Elem(), at))
	case *types.Slice:
		if load.IsBytes(t) {
			row.Format = kinds.FormatBytes
		} else {
			row.Items = new(b.schema(underlying.Elem(), at))
		}
	case *types.Basic:
		if underlying.Kind() == types.Int32 {
			row.Format = "int32"
		}
	}
	if named, ok := t.(*types.Named); ok {
		b.applyTags(&target{row: &row, goType: t, at: load.TypeName(t)}, b.program.Comments(named.Obj()))
	}
	return row
}

func (b *builder) object(t types.Type) (name string) {
	name = load.TypeName(t)
	if b.types[name] != nil {
		return name
	}
	definition := &kinds.Schema{Name: name, Type: kinds.Object}
	b.types[name] = definition
	unions := map[string][]string{}
	for _, field := range load.Fields(t) {
		at := load.TypeName(field.Owner) + "." + field.Key
		row := b.schema(field.Type(), at)
		row.Name, row.Writes, row.GoField = field.Key, field.Writes(), field.Declaration()
		if field.DropsZero() {
			row.Go = kinds.DropsZero
		}
		// A create drops the status, and the rules of metadata depend on what it describes.
		if row.Unchecked = row.Ref == load.ObjectMeta || field.Key == "status" && row.Ref != ""; name != load.ObjectMeta {
			b.applyFieldTags(&row, field, at, unions)
			b.applyFacts(&row, at)
		}
		definition.Fields = append(definition.Fields, row)
	}
	b.applyUnions(definition, unions)
	return name
}

// enum returns the values of a named type's constants.
func enum(t types.Type) []any {
	var values []string
	scope := t.(*types.Named).Obj().Pkg().Scope()
	for _, name := range scope.Names() {
		if c, ok := scope.Lookup(name).(*types.Const); ok && c.Exported() && types.Identical(c.Type(), t) {
			values = append(values, constant.StringVal(c.Val()))
		}
	}
	slices.Sort(values)
	return anys(slices.Compact(values))
}

func anys(values []string) []any {
	out := make([]any, len(values))
	for i, value := range values {
		out[i] = value
	}
	return out
}

// limits returns a row's limits for changing.
func limits(row *kinds.Schema) *kinds.Limits {
	if row.Limits == nil {
		row.Limits = &kinds.Limits{}
	}
	return row.Limits
}

// element returns the row of a list's items or a map's values, or else the row itself.
func element(row *kinds.Schema) *kinds.Schema {
	switch {
	case row.Items != nil:
		return row.Items
	case row.Values != nil:
		return row.Values
	default:
		return row
	}
}
