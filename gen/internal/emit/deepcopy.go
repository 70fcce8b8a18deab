package emit

import (
	"reflect"
	"slices"
	"strconv"

	"github.com/dave/jennifer/jen"

	"github.com/kindsmith/kindsmith/gen/internal/model"
)

// deepCopies writes the methods that Kubernetes' clients and caches expect of a struct.
func deepCopies(f *jen.File, t *model.GoType, metadata string) {
	method := func(name string) *jen.Statement { return f.Func().Params(jen.Id("in").Op("*").Id(t.Name)).Id(name) }
	orNil := func() jen.Code { return jen.If(jen.Id("in").Op("==").Nil()).Block(jen.Return(jen.Nil())) }

	f.Comment("DeepCopyInto copies the value into out, which then shares nothing with it.")
	method("DeepCopyInto").Params(jen.Id("out").Op("*").Id(t.Name)).BlockFunc(func(g *jen.Group) {
		g.Op("*").Id("out").Op("=").Op("*").Id("in")
		if metadata != "" {
			g.Id("in").Dot(metadata).Dot("DeepCopyInto").Call(jen.Op("&").Id("out").Dot(metadata))
		}
		for _, field := range t.Fields {
			unshare(g, field.Type, "out."+field.Name, 0)
		}
	})
	f.Comment("DeepCopy returns a copy that shares nothing with the value.")
	method("DeepCopy").Params().Op("*").Id(t.Name).Block(
		orNil(),
		jen.Id("out").Op(":=").New(jen.Id(t.Name)),
		jen.Id("in").Dot("DeepCopyInto").Call(jen.Id("out")),
		jen.Return(jen.Id("out")),
	)
	if metadata != "" {
		f.Comment("DeepCopyObject is DeepCopy for [runtime.Object].")
		method("DeepCopyObject").Params().Qual(runtimePath, "Object").Block(orNil(), jen.Return(jen.Id("in").Dot("DeepCopy").Call()))
	}
}

// unshare writes what replaces all that the value at a place points to with a copy.
func unshare(g *jen.Group, t *model.GoType, at string, depth int) {
	if !holdsPointer(t) {
		return
	}
	place, key := jen.Id(at), "k"+strconv.Itoa(depth)
	switch {
	case t.Form == model.Pointer && holdsPointer(t.Elem):
		g.Add(place).Op("=").Id(at).Dot("DeepCopy").Call()
	case t.Form == model.Pointer:
		g.If(jen.Id(at).Op("!=").Nil()).Block(
			jen.Id("value").Op(":=").Op("*").Id(at),
			jen.Id(at).Op("=").Op("&").Id("value"),
		)
	case t.Form == model.Slice || t.Form == model.Map:
		g.Add(place).Op("=").Qual(map[model.Form]string{model.Slice: "slices", model.Map: "maps"}[t.Form], "Clone").Call(jen.Id(at))
		if holdsPointer(t.Elem) {
			g.For(jen.Id(key).Op(":=").Range().Id(at)).BlockFunc(func(g *jen.Group) {
				if t.Form == model.Map && t.Elem.Elem == nil {
					// A map's value has no address to call a method on.
					g.Id("value").Op(":=").Id(at).Index(jen.Id(key))
					g.Id(at).Index(jen.Id(key)).Op("=").Op("*").Id("value").Dot("DeepCopy").Call()
				} else {
					unshare(g, t.Elem, at+"["+key+"]", depth+1)
				}
			})
		}
	default:
		g.Add(place).Op("=").Op("*").Id(at).Dot("DeepCopy").Call()
	}
}

func holdsPointer(t *model.GoType) bool {
	if t.Form == model.Existing {
		_, copies := reflect.PointerTo(t.Existing).MethodByName("DeepCopy")
		return copies
	}
	return t.Elem != nil || t.Form == model.Object || slices.ContainsFunc(t.Fields, func(f model.GoField) bool { return holdsPointer(f.Type) })
}
