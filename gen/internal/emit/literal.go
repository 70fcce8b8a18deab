package emit

import (
	"reflect"
	"strconv"
	"strings"

	"github.com/dave/jennifer/jen"

	"github.com/kindsmith/kindsmith/kinds"
)

// constants are the runtime's names for the values that tables repeat.
var constants = map[any]string{
	kinds.Object: "Object", kinds.List: "List", kinds.String: "String", kinds.Integer: "Integer",
	kinds.Number: "Number", kinds.Boolean: "Boolean", kinds.IntOrString: "IntOrString",
	kinds.DropsZero: "DropsZero", kinds.SelfCoded: "SelfCoded", kinds.NoGoField: "NoGoField", kinds.GoOnly: "GoOnly",
	kinds.Namespaced: "Namespaced", kinds.Cluster: "Cluster",
	kinds.FromCRD: "FromCRD", kinds.FromMarkers: "FromMarkers", kinds.FromTags: "FromTags",
}

// lines writes its items between braces, one a line.
func lines(items ...jen.Code) *jen.Statement {
	return jen.Custom(jen.Options{Open: "{", Close: "}", Separator: ",", Multi: true}, items...)
}

// literal writes plain data as a Go expression that the linker can lay out,
// so that no code runs to build it.
func literal(v reflect.Value) *jen.Statement {
	switch v.Kind() {
	case reflect.Pointer:
		return jen.Op("&").Add(literal(v.Elem()))
	case reflect.Interface:
		if v.IsNil() {
			return jen.Nil()
		}
		return literal(v.Elem())
	case reflect.Struct, reflect.Slice, reflect.Map:
		return typeOf(v.Type()).Add(body(v))
	case reflect.String:
		if name, ok := constants[v.Interface()]; ok {
			return jen.Qual(kindsPath, name)
		}
		return text(v.String())
	default:
		return jen.Lit(v.Interface())
	}
}

func text(s string) *jen.Statement {
	if strings.ContainsAny(s, `"\`) && strconv.CanBackquote(s) {
		return jen.Id("`" + s + "`")
	}
	return jen.Lit(s)
}

func typeOf(t reflect.Type) *jen.Statement {
	switch t.Kind() {
	case reflect.Slice:
		return jen.Index().Add(typeOf(t.Elem()))
	case reflect.Map:
		return jen.Map(jen.String()).Add(typeOf(t.Elem()))
	case reflect.Interface:
		return jen.Any()
	case reflect.Struct:
		return jen.Qual(t.PkgPath(), t.Name())
	default:
		return jen.Id(t.Name())
	}
}

// body writes the braces of a composite literal. Each item of a list of structs gets a line.
func body(v reflect.Value) *jen.Statement {
	switch v.Kind() {
	case reflect.Struct:
		return jen.Values(members(v)...)
	case reflect.Map:
		entries := jen.Dict{}
		for key, value := range v.Seq2() {
			entries[literal(key)] = literal(value)
		}
		return jen.Values(entries)
	}
	ofStructs := v.Type().Elem().Kind() == reflect.Struct
	var items []jen.Code
	for _, item := range v.Seq2() {
		if ofStructs {
			items = append(items, body(item))
		} else {
			items = append(items, literal(item))
		}
	}
	if ofStructs {
		return lines(items...)
	}
	return jen.Values(items...)
}

// members writes the fields of a struct that are set and are data, with lists
// of fields and rules last, since they take several lines.
func members(v reflect.Value) []jen.Code {
	var short, long []jen.Code
	for field, value := range v.Fields() {
		if !field.IsExported() || field.Tag.Get("json") == "-" || field.Name == "GoField" || value.IsZero() || value.Kind() == reflect.Slice && value.Len() == 0 {
			continue
		}
		member := jen.Id(field.Name).Op(":").Add(literal(value))
		if field.Name == "Fields" || field.Name == "Rules" {
			long = append(long, member)
		} else {
			short = append(short, member)
		}
	}
	return append(short, long...)
}
