package emit

import (
	"fmt"
	"path"
	"reflect"

	"github.com/dave/jennifer/jen"
	"k8s.io/apimachinery/pkg/util/intstr"

	"github.com/kindsmith/kindsmith/gen/internal/model"
	"github.com/kindsmith/kindsmith/kinds"
)

const metaPath = "k8s.io/apimachinery/pkg/apis/meta/v1"

// goTypes emits the types of a source that has only CRDs, and their deep copies.
func (e *emitter) goTypes(pkg *model.GoPackage) {
	f, copies := e.file(pkg.Folder, "types", origin(pkg)), e.file(pkg.Folder, "deepcopy", origin(pkg))
	f.PackageComment(fmt.Sprintf("// Package %s holds the Go types of %s.", path.Base(pkg.Folder), pkg.APIVersion))
	f.ImportAlias(metaPath, "metav1")
	f.ImportName(reflect.TypeFor[intstr.IntOrString]().PkgPath(), "intstr")
	for _, t := range pkg.Types {
		f.Commentf("%s is %s of %s.", t.Name, kinds.Printable(t.Use), pkg.APIVersion)
		switch t.Form {
		case model.Enum:
			declareEnum(f, t)
		case model.Object:
			declareStruct(f, copies, t, "ObjectMeta")
			list := &model.GoType{Form: model.Object, Name: t.Name + "List", Fields: []model.GoField{
				{Name: "Items", Tag: "items", Type: &model.GoType{Form: model.Slice, Elem: t}},
			}}
			f.Commentf("%s is a list of [%s].", list.Name, t.Name)
			declareStruct(f, copies, list, "ListMeta")
		default:
			declareStruct(f, copies, t, "")
		}
		for _, name := range t.Aliases {
			f.Commentf("%s has the shape of [%s].", name, t.Name)
			f.Type().Id(name).Op("=").Id(t.Name)
		}
	}
}

func declareEnum(f *jen.File, t *model.GoType) {
	f.Type().Id(t.Name).String()
	f.Commentf("The values of [%s].", t.Name)
	f.Const().DefsFunc(func(g *jen.Group) {
		for _, value := range t.Values {
			g.Id(value.Name).Id(t.Name).Op("=").Lit(value.Value)
		}
	})
}

// declareStruct writes a struct, which is a whole object if it has a type of metadata.
func declareStruct(f, copies *jen.File, t *model.GoType, metadata string) {
	tag := func(value string) map[string]string { return map[string]string{"json": value} }
	f.Type().Id(t.Name).StructFunc(func(g *jen.Group) {
		if metadata != "" {
			g.Qual(metaPath, "TypeMeta").Tag(tag(",inline"))
			g.Qual(metaPath, metadata).Tag(tag("metadata,omitzero"))
		}
		for _, field := range t.Fields {
			g.Id(field.Name).Add(goType(field.Type)).Tag(tag(field.Tag))
		}
	})
	deepCopies(copies, t, metadata)
}

func goType(t *model.GoType) *jen.Statement {
	switch {
	case t.Form == model.Pointer:
		return jen.Op("*").Add(goType(t.Elem))
	case t.Form == model.Slice:
		return jen.Index().Add(goType(t.Elem))
	case t.Form == model.Map:
		return jen.Map(jen.String()).Add(goType(t.Elem))
	case t.Existing == reflect.TypeFor[byte]():
		return jen.Byte()
	case t.Form == model.Existing:
		return typeOf(t.Existing)
	default:
		return jen.Id(t.Name)
	}
}
