package synth

import (
	"go/token"
	"go/types"
	"path"
	"reflect"
	"strconv"

	"github.com/kindsmith/kindsmith/gen/internal/load"
	"github.com/kindsmith/kindsmith/gen/internal/model"
)

// declarations are a designed package as the type checker would see it, so
// that it is joined with its schemas as an upstream package is.
type declarations struct{ pkg *types.Package }

func declare(designed *model.GoPackage, importPath string) *types.Package {
	d := declarations{types.NewPackage(importPath, path.Base(importPath))}
	for _, t := range designed.Types {
		d.pkg.Scope().Insert(newNamed(d.pkg, t.Name, nil).Obj())
		if t.Form == model.Object {
			d.pkg.Scope().Insert(newNamed(d.pkg, t.Name+"List", types.NewStruct(nil, nil)).Obj())
		}
	}
	for _, t := range designed.Types {
		var underlying types.Type = types.Typ[types.String]
		if t.Form != model.Enum {
			var fields []*types.Var
			var tags []string
			for _, field := range t.Fields {
				fields = append(fields, types.NewField(token.NoPos, d.pkg, field.Name, d.typeOf(field.Type), false))
				tags = append(tags, "json:"+strconv.Quote(field.Tag))
			}
			underlying = types.NewStruct(fields, tags)
		}
		d.typeOf(t).(*types.Named).SetUnderlying(underlying)
	}
	return d.pkg
}

func newNamed(pkg *types.Package, name string, underlying types.Type) *types.Named {
	return types.NewNamed(types.NewTypeName(token.NoPos, pkg, name, nil), underlying, nil)
}

func (d declarations) typeOf(t *model.GoType) types.Type {
	switch t.Form {
	case model.Existing:
		return existingType(t.Existing)
	case model.Pointer:
		return types.NewPointer(d.typeOf(t.Elem))
	case model.Slice:
		return types.NewSlice(d.typeOf(t.Elem))
	case model.Map:
		return types.NewMap(types.Typ[types.String], d.typeOf(t.Elem))
	default:
		return d.pkg.Scope().Lookup(t.Name).Type()
	}
}

// existingType declares a basic type, or a struct of Kubernetes' own.
func existingType(t reflect.Type) types.Type {
	if t.Kind() != reflect.Struct {
		return types.Universe.Lookup(t.Kind().String()).Type()
	}
	pkg := types.NewPackage(t.PkgPath(), path.Base(t.PkgPath()))
	named := newNamed(pkg, t.Name(), nil)
	var fields []*types.Var
	var tags []string
	if _, readsItself := load.KnownType(named); !readsItself {
		for field := range t.Fields() {
			fields, tags = append(fields, types.NewField(token.NoPos, pkg, field.Name, existingType(field.Type), false)), append(tags, string(field.Tag))
		}
	}
	named.SetUnderlying(types.NewStruct(fields, tags))
	return named
}
