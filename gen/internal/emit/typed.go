package emit

import (
	"fmt"
	"path"

	"github.com/dave/jennifer/jen"

	"github.com/kindsmith/kindsmith/gen/internal/model"
	"github.com/kindsmith/kindsmith/kinds"
)

// typed emits the package that joins a source's tables with the upstream types.
func (e *emitter) typed(source *model.Source) {
	tables := path.Join(e.importPath, source.Name, tablesPackage)
	var descriptors []jen.Code
	for _, gv := range groupVersions(source) {
		f := e.file(source.Name, gv.subject, gv.packages()...)
		f.ImportName(tables, tablesPackage)
		for _, k := range gv.kinds {
			f.ImportAlias(k.Package, alias(k.Package))
			typedKind(f, k, tables)
			descriptors = append(descriptors, jen.Id(k.GoName+"Kind"))
		}
	}

	f := e.file(source.Name, "source", origins(source)...)
	f.ImportName(tables, tablesPackage)
	f.PackageComment(fmt.Sprintf("// Package %s creates, decodes and checks the kinds of the %[1]s source.", source.Name))
	f.Comment("Source lists the kinds with their Go types, for [kinds.NewCatalog].")
	f.Var().Id("Source").Op("=").Op("&").Qual(kindsPath, "Source").Add(lines(
		jen.Id("Name").Op(":").Lit(source.Name),
		jen.Id("Kinds").Op(":").Index().Qual(kindsPath, "Descriptor").Add(lines(descriptors...)),
		jen.Id("Absent").Op(":").Qual(tables, "Source").Dot("Absent"),
	))
	f.Comment("AddToScheme registers every kind of this package, and its list.")
	f.Func().Id("AddToScheme").Params(jen.Id("scheme").Op("*").Qual(runtimePath, "Scheme")).Error().Block(
		jen.Return(jen.Id("Source").Dot("AddToScheme").Call(jen.Id("scheme"))),
	)
}

func typedKind(f *jen.File, k *model.Kind, tables string) {
	descriptor := k.GoName + "Kind"
	object := func() *jen.Statement { return jen.Op("*").Qual(k.Package, k.TypeName) }

	fields := []jen.Code{jen.Id("Kind").Op(":").Op("&").Qual(tables, descriptor)}
	if k.HasList {
		fields = append(fields, jen.Id("List").Op(":").Parens(jen.Op("*").Qual(k.Package, k.TypeName+"List")).Call(jen.Nil()))
	}
	if k.Builtin() {
		f.ImportName(builtinPath, "builtin")
		fields = append(fields, jen.Id("Validate").Op(":").Qual(builtinPath, "Validate"))
	}
	document(f, k, "%s describes %s, whose Go type is [%s.%s].", descriptor, k, alias(k.Package), k.TypeName)
	f.Var().Id(descriptor).Op("=").Op("&").Qual(kindsPath, "Typed").Index(object()).Values(fields...)

	params, namespace := jen.List(jen.Id("name"), jen.Id("namespace")), jen.Id("namespace")
	if k.Scope == kinds.Cluster {
		params, namespace = jen.Id("name"), jen.Lit("")
	}
	document(f, k, "Create%s returns an object of %s with its identity and nothing else.", k.GoName, k)
	f.Func().Id("Create" + k.GoName).Params(params.String()).Add(object()).Block(
		jen.Return(jen.Id(descriptor).Dot("Create").Call(jen.Id("name"), namespace)),
	)

	document(f, k, "Decode%s strictly reads one document of %s; its error is [kinds.Findings].", k.GoName, k)
	f.Func().Id("Decode"+k.GoName).Params(jen.Id("data").Index().Byte()).Params(object(), jen.Error()).Block(
		jen.Return(jen.Id(descriptor).Dot("Decode").Call(jen.Id("data"))),
	)
}

// document writes a doc comment, with what upstream says of the version.
func document(f *jen.File, k *model.Kind, format string, args ...any) {
	f.Commentf(format, args...)
	switch {
	case k.Experimental:
		f.Comment("Only upstream's experimental channel serves this version.")
	case k.Builtin() && k.Stage() != "stable":
		f.Commentf("This version is %s, and the API server serves it only when told to.", k.Stage())
	}
	if k.Lifecycle.Deprecated {
		f.Comment("//")
		if k.Lifecycle.Replacement != "" {
			f.Commentf("Deprecated: Use %s.", k.Lifecycle.Replacement)
		} else {
			f.Comment("Deprecated: Upstream has deprecated this version.")
		}
	}
}
