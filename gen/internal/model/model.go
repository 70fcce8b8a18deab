// Package model is the plain data between loading upstream and writing files.
package model

import (
	"cmp"
	"go/types"
	"slices"
	"strings"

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
}

// Kind is a kind's table and the Go names around it.
type Kind struct {
	*kinds.Kind
	// Package is the import path of the upstream type, which has the kind's name.
	Package string
	// HasList is set if that package has a list type for the kind.
	HasList bool
	// GoName follows Create and Decode in the generated package.
	GoName string
}

// NewKind joins a table with the package that declares its Go type.
func NewKind(table *kinds.Kind, pkg *types.Package, module string) *Kind {
	table.GoType, table.Module = pkg.Path()+"."+table.Kind, module
	return &Kind{Kind: table, Package: pkg.Path(), HasList: pkg.Scope().Lookup(table.Kind+"List") != nil}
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
		k.GoName = k.Kind.Kind
		if slices.ContainsFunc(s.Kinds, func(other *Kind) bool { return other.Kind.Kind == k.Kind.Kind && other.Group != k.Group }) {
			label, _, _ := strings.Cut(k.Group, ".")
			k.GoName = Exported(label) + k.GoName
		}
		if !k.Preferred {
			k.GoName += Exported(k.Version)
		}
	}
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
	return out.String()
}
