package emit

import (
	"fmt"
	"path"
	"reflect"
	"slices"
	"strings"

	"github.com/dave/jennifer/jen"

	"github.com/kindsmith/kindsmith/gen/internal/model"
	"github.com/kindsmith/kindsmith/kinds"
)

// tables emits the sub-package that holds a source's schemas.
func (e *emitter) tables(source *model.Source) {
	pkg := path.Join(source.Name, tablesPackage)
	shared := slices.Clone(source.Types)
	var lists, descriptors []jen.Code
	for _, gv := range groupVersions(source) {
		f := e.file(pkg, gv.subject, gv.packages()...)
		for _, k := range gv.kinds {
			f.Commentf("%sKind is the table of %s.", k.GoName, k)
			fields := append(members(reflect.ValueOf(k.Kind).Elem()), jen.Id("Table").Op(":").Op("&").Id("table"))
			f.Var().Id(k.GoName+"Kind").Op("=").Qual(kindsPath, "Kind").Add(lines(fields...))
			descriptors = append(descriptors, jen.Op("&").Id(k.GoName+"Kind"))
		}
		// A type goes with the kinds of the package that declares it.
		var own []kinds.Schema
		packages := gv.packages()
		shared = slices.DeleteFunc(shared, func(t kinds.Schema) bool {
			isOwn := slices.ContainsFunc(packages, func(pkg string) bool { return strings.HasPrefix(t.Name, pkg+".") })
			if isOwn {
				own = append(own, t)
			}
			return isOwn
		})
		f.Var().Id(gv.ident).Op("=").Add(literal(reflect.ValueOf(own)))
		lists = append(lists, jen.Id(gv.ident))
	}
	if len(shared) > 0 {
		f := e.file(pkg, "shared", "the packages that this source's types import")
		f.Var().Id("typesShared").Op("=").Add(literal(reflect.ValueOf(shared)))
		lists = append(lists, jen.Id("typesShared"))
	}

	f := e.file(pkg, "source", origins(source)...)
	f.PackageComment(fmt.Sprintf("// Package tables holds the schemas of the %s source. It imports no upstream type.", source.Name))
	f.Comment("If this is undefined, this code and the kindsmith runtime are too far apart: run the kindgen of the version in go.mod.")
	f.Const().Id("_").Op("=").Qual(kindsPath, "ReadsFormat1ElseRunKindgenAgain")
	f.Comment("Source lists the kinds as tables alone, for [kinds.NewCatalog].")
	fields := []jen.Code{
		jen.Id("Name").Op(":").Lit(source.Name),
		jen.Id("Kinds").Op(":").Index().Qual(kindsPath, "Descriptor").Add(lines(descriptors...)),
	}
	if len(source.Absent) > 0 {
		fields = append(fields, jen.Id("Absent").Op(":").Add(literal(reflect.ValueOf(source.Absent))))
	}
	f.Var().Id("Source").Op("=").Op("&").Qual(kindsPath, "Source").Add(lines(fields...)).Line()
	f.Var().Id("table").Op("=").Qual(kindsPath, "Table").Add(lines(
		jen.Id("Modules").Op(":").Add(literal(reflect.ValueOf(source.Modules))),
		jen.Id("Types").Op(":").Index().Index().Qual(kindsPath, "Schema").Add(lines(lists...)),
	))
}
