// Package load finds the pinned packages and reads their Go types. It checks
// declarations from source and compiles nothing, so it needs no build cache
// and works while the generated code is broken.
package load

import (
	"fmt"
	"go/ast"
	"go/types"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"golang.org/x/tools/go/packages"
	"sigs.k8s.io/controller-tools/pkg/loader"

	"github.com/kindsmith/kindsmith/gen/internal/config"
	"github.com/kindsmith/kindsmith/kinds"
)

// Package is a loaded Go package.
type Package = loader.Package

// Program is every package that a configuration names.
type Program struct {
	// BySource holds each source's packages, sorted by import path.
	BySource [][]*Package
	Checker  *loader.TypeChecker

	byPath   map[string]*Package
	comments sync.Map
}

// Packages resolves a configuration's packages from go.mod, downloading the
// modules that are not at hand.
func Packages(c *config.Config) (*Program, error) {
	var patterns []string
	for _, source := range c.Sources {
		patterns = append(patterns, source.Packages...)
	}
	if len(patterns) == 0 {
		return &Program{BySource: make([][]*Package, len(c.Sources))}, nil
	}
	roots, err := loader.LoadRootsWithConfig(&packages.Config{
		Dir:  c.Dir,
		Mode: packages.NeedModule,
		// Build constraints must pick the same files on every machine.
		Env: append(os.Environ(), "GOOS=linux", "GOARCH=amd64", "CGO_ENABLED=0"),
	}, patterns...)
	if err != nil {
		return nil, fmt.Errorf("%w\nkindgen runs in a Go module whose go.mod and go.sum are in order; try: go mod tidy", err)
	}
	slices.SortFunc(roots, func(a, b *Package) int { return strings.Compare(a.PkgPath, b.PkgPath) })
	p := &Program{Checker: &loader.TypeChecker{NodeFilters: []loader.NodeFilter{isMarshalled}}, byPath: map[string]*Package{}}
	var findings kinds.Findings
	for i, source := range c.Sources {
		var own []*Package
		for j, pattern := range source.Packages {
			matched := slices.DeleteFunc(slices.Clone(roots), func(pkg *Package) bool { return !matches(pattern, pkg.ID) })
			if problem := unusable(pattern, matched); problem != "" {
				findings = append(findings, c.Fault(fmt.Sprintf("sources[%d].packages[%d]", i, j), "%s", problem))
			}
			own = append(own, slices.DeleteFunc(matched, func(pkg *Package) bool { return slices.Contains(own, pkg) })...)
		}
		p.BySource = append(p.BySource, own)
	}
	for _, root := range roots {
		p.index(root)
	}
	return p, findings.Err()
}

func matches(pattern, path string) bool {
	parent, isTree := strings.CutSuffix(pattern, "/...")
	return path == parent || isTree && strings.HasPrefix(path, parent+"/")
}

func unusable(pattern string, matched []*Package) string {
	remedy := fmt.Sprintf("pin its module with: go get %s@VERSION", strings.TrimSuffix(pattern, "/..."))
	if len(matched) == 0 {
		return fmt.Sprintf("no module in go.mod provides %s; %s", pattern, remedy)
	}
	for _, pkg := range matched {
		switch {
		case len(pkg.Errors) > 0:
			cause, _, _ := strings.Cut(pkg.Errors[0].Msg, "; to add")
			return fmt.Sprintf("cannot load %s: %s; %s", pkg.ID, strings.Join(strings.Fields(cause), " "), remedy)
		case pkg.Module == nil:
			return fmt.Sprintf("%s is in no module; name an API package", pkg.ID)
		}
	}
	return ""
}

func (p *Program) index(pkg *Package) {
	if p.byPath[pkg.PkgPath] != nil {
		return
	}
	p.byPath[pkg.PkgPath] = pkg
	if pkg.Module != nil && strings.HasPrefix(pkg.Module.Path, "k8s.io/") {
		// Four fifths of these modules is protobuf and documentation code, which declares no API type.
		pkg.CompiledGoFiles = slices.DeleteFunc(pkg.CompiledGoFiles, func(file string) bool {
			return filepath.Base(file) == "generated.pb.go" || filepath.Base(file) == "types_swagger_doc_generated.go"
		})
	}
	for _, imported := range pkg.Imports() {
		p.index(imported)
	}
}

// isMarshalled keeps the type checker to the declarations that JSON can reach.
func isMarshalled(node ast.Node) bool {
	switch node := node.(type) {
	case *ast.InterfaceType:
		return false
	case *ast.Field:
		return loader.ParseAstTag(node.Tag).Get("json") != "-" && (len(node.Names) == 0 || node.Names[0].IsExported())
	default:
		return true
	}
}

// TypeCheck reads the declarations of every package.
func (p *Program) TypeCheck() error {
	for _, pkg := range slices.Concat(p.BySource...) {
		p.Checker.Check(pkg)
		for _, err := range pkg.Errors {
			if err.Kind == packages.ParseError {
				return fmt.Errorf("cannot read %s: %w", pkg.PkgPath, err)
			}
		}
	}
	return nil
}

// KindType returns a package's type of the given name if it is a whole API
// object: a struct that embeds TypeMeta and ObjectMeta. Otherwise it is nil.
func KindType(pkg *Package, name string) types.Type {
	object, ok := pkg.Types.Scope().Lookup(name).(*types.TypeName)
	if !ok || !object.Exported() {
		return nil
	}
	fields, ok := object.Type().Underlying().(*types.Struct)
	if !ok {
		return nil
	}
	embeds := 0
	for field := range fields.Fields() {
		if name := TypeName(field.Type()); field.Embedded() && (name == metaV1+"TypeMeta" || name == ObjectMeta) {
			embeds++
		}
	}
	if embeds != 2 {
		return nil
	}
	return object.Type()
}
