package model

import "reflect"

// GoPackage is the generated Go types of one version of a group.
type GoPackage struct {
	// Folder is below the output folder, and ends in the package's name.
	Folder     string
	APIVersion string
	// Types are the structs and enums, kinds first.
	Types []*GoType
}

// Form is the sort of a [GoType].
type Form uint8

// The forms of a [GoType].
const (
	// Existing is a type of Go's or Kubernetes' own.
	Existing Form = iota
	Pointer
	Slice
	Map
	Struct
	Enum
	// Object is a struct with an identity: a kind.
	Object
)

// GoType is a type in a [GoPackage].
type GoType struct {
	Form     Form
	Existing reflect.Type
	// Elem is what a pointer, a slice or a map holds.
	Elem *GoType

	// Name is set for a struct, an enum and a kind, and Use says where it is first met.
	Name, Use string
	// Aliases are the names of the specs and statuses that have the same shape.
	Aliases []string
	Fields  []GoField
	Values  []GoValue
}

// GoField is a struct's field. Tag is the value of its json tag.
type GoField struct {
	Name, Tag string
	Type      *GoType
}

// GoValue is an enum's constant.
type GoValue struct{ Name, Value string }
