// Package model is the plain data between loading upstream and writing files.
package model

import (
	"cmp"
	"go/types"
	"slices"
	"strings"
	"unicode"

	"github.com/kindsmith/kindsmith/kinds"
)

// Source is one generated package.
type Source struct {
	Name    string
	Modules []kinds.Module
	Kinds   []*Kind
	// Types are the named types that the kinds refer to, sorted by name.
	Types  []kinds.Schema
	Absent []kinds.AbsentKind
	// Properties is set if the tables are of property types. They are in no catalog and no inventory.
	Properties bool
	// Packages are the Go types to generate, for a source that has only CRDs.
	Packages []*GoPackage
}

// Kind is a kind's table and the Go names around it.
type Kind struct {
	*kinds.Kind
	// Package and TypeName are the import path and the name of the Go type.
	Package, TypeName string
	// HasList is set if that package has a list type for the kind.
	HasList bool
}

// NewKind joins a table with its Go type.
func NewKind(table *kinds.Kind, goType types.Object, module string) *Kind {
	pkg, name := goType.Pkg(), goType.Name()
	table.GoType, table.Module = pkg.Path()+"."+name, module
	return &Kind{Kind: table, Package: pkg.Path(), TypeName: name, HasList: pkg.Scope().Lookup(name+"List") != nil}
}

// Finish sorts the source, names its kinds in Go, and gives them one table.
func (s *Source) Finish() {
	slices.SortFunc(s.Modules, func(a, b kinds.Module) int { return cmp.Compare(a.Path, b.Path) })
	s.Modules = slices.Compact(s.Modules)
	slices.SortFunc(s.Types, func(a, b kinds.Schema) int { return cmp.Compare(a.Name, b.Name) })
	slices.SortFunc(s.Kinds, func(a, b *Kind) int {
		return cmp.Or(cmp.Compare(a.Group, b.Group), cmp.Compare(a.Kind.Kind, b.Kind.Kind), cmp.Compare(a.Version, b.Version))
	})
	table := &kinds.Table{Modules: s.Modules, Types: [][]kinds.Schema{s.Types}}
	for _, k := range s.Kinds {
		k.Table = table
		k.GoName = s.groupPrefix(k) + k.TypeName
		if !k.Preferred {
			k.GoName += Exported(k.Version)
		}
	}
}

// groupPrefix is as much of a kind's group as tells it from the others of its name.
func (s *Source) groupPrefix(k *Kind) string {
	label, _, _ := strings.Cut(k.Group, ".")
	prefix := ""
	for _, other := range s.Kinds {
		switch {
		case other.TypeName != k.TypeName || other.Group == k.Group:
		case strings.HasPrefix(other.Group, label+"."):
			return Exported(k.Group)
		default:
			prefix = Exported(label)
		}
	}
	return prefix
}

// Tables returns the source as the runtime holds it.
func (s *Source) Tables() *kinds.Source {
	out := &kinds.Source{Name: s.Name, Absent: s.Absent}
	for _, k := range s.Kinds {
		out.Kinds = append(out.Kinds, k.Kind)
	}
	return out
}

// Exported turns a DNS name into an exported Go identifier.
func Exported(name string) string {
	var out strings.Builder
	for word := range strings.FieldsFuncSeq(name, func(r rune) bool { return r == '.' || r == '-' }) {
		out.WriteString(strings.ToUpper(word[:1]) + word[1:])
	}
	if text := out.String(); text != "" && unicode.IsDigit(rune(text[0])) {
		return "X" + text
	}
	return out.String()
}
