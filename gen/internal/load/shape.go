package load

import (
	"cmp"
	"go/types"
	"reflect"
	"slices"
	"strings"

	"github.com/kindsmith/kindsmith/kinds"
)

const (
	metaV1        = "k8s.io/apimachinery/pkg/apis/meta/v1."
	apiextensions = "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1."
	// ObjectMeta is the name of the type of an object's metadata.
	ObjectMeta = metaV1 + "ObjectMeta"
)

// Known is a type of Kubernetes' own that has its own JSON code.
type Known struct {
	// Schema is what the code reads.
	Schema kinds.Schema
	// Zero is the JSON that it writes for the zero value.
	Zero string
	// ReadsLess is set if it refuses values that the usual CRD schema allows.
	ReadsLess bool
}

var knownTypes = map[string]Known{
	metaV1 + "Time":      {Schema: kinds.Schema{Type: kinds.String, Format: kinds.FormatTime}, Zero: "null"},
	metaV1 + "MicroTime": {Schema: kinds.Schema{Type: kinds.String, Format: kinds.FormatMicroTime}, Zero: "null", ReadsLess: true},
	metaV1 + "Duration":  {Schema: kinds.Schema{Type: kinds.String, Format: kinds.FormatDuration}, Zero: `"0s"`, ReadsLess: true},
	metaV1 + "FieldsV1":  {Schema: kinds.Schema{Preserve: true}, Zero: "null"},

	"k8s.io/apimachinery/pkg/api/resource.Quantity":   {Schema: kinds.Schema{Type: kinds.IntOrString, Format: kinds.FormatQuantity}, Zero: `"0"`},
	"k8s.io/apimachinery/pkg/util/intstr.IntOrString": {Schema: kinds.Schema{Type: kinds.IntOrString, Format: "int32"}, Zero: "0"},
	"k8s.io/apimachinery/pkg/runtime.RawExtension":    {Schema: kinds.Schema{Preserve: true}, Zero: "null"},

	apiextensions + "JSON": {Schema: kinds.Schema{Preserve: true}, Zero: "null"},
	// These three read a schema without the strict decoder, so the server passes any field in them.
	apiextensions + "JSONSchemaPropsOrArray":       {Schema: kinds.Schema{Preserve: true}, Zero: "null"},
	apiextensions + "JSONSchemaPropsOrBool":        {Schema: kinds.Schema{Preserve: true}, Zero: "false"},
	apiextensions + "JSONSchemaPropsOrStringArray": {Schema: kinds.Schema{Preserve: true}, Zero: "null"},
}

// KnownType returns what is known of a type with its own JSON code.
func KnownType(t types.Type) (Known, bool) {
	known, ok := knownTypes[TypeName(t)]
	return known, ok
}

// TypeName returns a named type's import path and name, and "" for any other type.
func TypeName(t types.Type) string {
	if named, ok := types.Unalias(t).(*types.Named); ok && named.Obj().Pkg() != nil {
		return named.Obj().Pkg().Path() + "." + named.Obj().Name()
	}
	return ""
}

// Deref returns the type behind any pointers and aliases.
func Deref(t types.Type) types.Type {
	if pointer, ok := t.Underlying().(*types.Pointer); ok {
		return Deref(pointer.Elem())
	}
	return types.Unalias(t)
}

// ReadsItself reports whether encoding/json leaves the reading to the type.
func ReadsItself(t types.Type) bool { return hasMethod(t, "UnmarshalJSON", "UnmarshalText") }

// WritesItself reports whether encoding/json leaves the writing to the type.
func WritesItself(t types.Type) bool { return hasMethod(t, "MarshalJSON", "MarshalText") }

func hasMethod(t types.Type, names ...string) bool {
	return slices.ContainsFunc(names, func(name string) bool {
		method, _, _ := types.LookupFieldOrMethod(t, true, nil, name)
		_, ok := method.(*types.Func)
		return ok
	})
}

// IsBytes reports whether encoding/json writes the type as base64.
func IsBytes(t types.Type) bool {
	slice, ok := t.Underlying().(*types.Slice)
	return ok && types.Identical(slice.Elem().Underlying(), types.Typ[types.Byte])
}

// Field is a struct's field as encoding/json sees it.
type Field struct {
	*types.Var
	// Key is the field's name in JSON.
	Key string
	// Owner is the struct that declares it, which may be an embedded one.
	Owner types.Type
	// Quoted is set by the tag's string option.
	Quoted bool

	omitEmpty, omitZero bool
	// behindPointer is set for a field of an embedded pointer, which may be nil.
	behindPointer bool
	depth         int
}

// Fields returns a struct's JSON fields, those of embedded structs included, sorted by key.
func Fields(t types.Type) []Field {
	fields := collectFields(t, 0, false)
	slices.SortStableFunc(fields, func(a, b Field) int { return cmp.Or(cmp.Compare(a.Key, b.Key), cmp.Compare(a.depth, b.depth)) })
	return slices.CompactFunc(fields, func(a, b Field) bool { return a.Key == b.Key })
}

func collectFields(t types.Type, depth int, behindPointer bool) []Field {
	const deepestEmbedding = 16 // a struct may embed a pointer to itself
	var out []Field
	members := t.Underlying().(*types.Struct)
	for i := range members.NumFields() {
		member := members.Field(i)
		tag := reflect.StructTag(members.Tag(i)).Get("json")
		options := strings.Split(tag, ",")
		_, isStruct := Deref(member.Type()).Underlying().(*types.Struct)
		switch {
		case tag == "-" || depth > deepestEmbedding:
		case member.Embedded() && options[0] == "" && isStruct:
			out = append(out, collectFields(Deref(member.Type()), depth+1, behindPointer || IsPointer(member.Type()))...)
		case member.Exported():
			has := func(option string) bool { return slices.Contains(options[1:], option) }
			out = append(out, Field{
				Var: member, Key: cmp.Or(options[0], member.Name()), Owner: t, Quoted: has("string"),
				omitEmpty: has("omitempty"), omitZero: has("omitzero"), behindPointer: behindPointer, depth: depth,
			})
		}
	}
	return out
}

// IsPointer reports whether a type is a pointer.
func IsPointer(t types.Type) bool {
	_, ok := t.Underlying().(*types.Pointer)
	return ok
}

// Declaration returns the field's name and type, as its own package spells them.
func (f Field) Declaration() string {
	return f.Name() + " " + types.TypeString(f.Type(), types.RelativeTo(f.Pkg()))
}

// Omits reports whether the tag has omitempty or omitzero.
func (f Field) Omits() bool { return f.omitEmpty || f.omitZero }

// DropsZero reports whether an authored zero is left out when the field is written.
func (f Field) DropsZero() bool {
	switch f.Type().Underlying().(type) {
	case *types.Pointer, *types.Interface:
		return false
	case *types.Struct:
		return f.omitZero
	case *types.Slice, *types.Map:
		return f.omitEmpty
	default:
		return f.Omits()
	}
}

// Writes returns the JSON that is written for the field when nobody set it, or "".
func (f Field) Writes() string {
	underlying := f.Type().Underlying()
	if _, isStruct := underlying.(*types.Struct); f.behindPointer || f.omitZero || f.omitEmpty && !isStruct {
		return ""
	}
	if known, ok := KnownType(f.Type()); ok {
		return known.Zero
	}
	switch t := underlying.(type) {
	case *types.Struct:
		return "{}"
	case *types.Basic:
		switch {
		case t.Info()&types.IsString != 0:
			return `""`
		case t.Info()&types.IsBoolean != 0:
			return "false"
		}
		return "0"
	default:
		return "null"
	}
}

// JSONType returns the JSON type of a Go type without JSON code of its own,
// and false for a type that encoding/json cannot read.
func JSONType(t types.Type) (kinds.Type, bool) {
	switch underlying := t.Underlying().(type) {
	case *types.Struct, *types.Map:
		return kinds.Object, true
	case *types.Slice, *types.Array:
		if IsBytes(t) {
			return kinds.String, true
		}
		return kinds.List, true
	case *types.Interface:
		return "", underlying.Empty()
	case *types.Basic:
		for info, jsonType := range map[types.BasicInfo]kinds.Type{
			types.IsString: kinds.String, types.IsBoolean: kinds.Boolean, types.IsInteger: kinds.Integer, types.IsFloat: kinds.Number,
		} {
			if underlying.Info()&info != 0 {
				return jsonType, true
			}
		}
	}
	return "", false
}

// Elem returns the type of a list's items or a map's values, or nil.
func Elem(t types.Type) types.Type {
	if container, ok := t.Underlying().(interface{ Elem() types.Type }); ok {
		return container.Elem()
	}
	return nil
}
