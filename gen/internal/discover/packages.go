// Package discover works out a source's entry from a package or a file.
package discover

import (
	"cmp"
	"encoding/json"
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"maps"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/kindsmith/kindsmith/gen/internal/config"
	"github.com/kindsmith/kindsmith/gen/internal/custom"
	"github.com/kindsmith/kindsmith/gen/internal/load"
	"github.com/kindsmith/kindsmith/kinds"
)

// Packages returns the entry for the API packages at or below an import path.
// It pins their module, at the version if one is given.
func Packages(dir, pattern, version string) (config.Source, error) {
	paths, err := pin(dir, pattern, version)
	if err != nil {
		return config.Source{}, err
	}
	program, err := load.Packages(&config.Config{Dir: dir, Sources: []config.Source{{Packages: paths}}})
	if err == nil {
		err = program.TypeCheck()
	}
	if err != nil {
		return config.Source{}, err
	}
	packages := program.BySource[0]
	source := config.Source{Name: Name(packages[0].Module.Path)}
	var tables []*kinds.Kind
	if source.CRDs, tables = shippedCRDs(packages); len(tables) == 0 {
		deriver, err := custom.NewDeriver(program)
		if err != nil {
			return source, err
		}
		if tables, err = deriver.Derive(packages); err != nil {
			return source, fmt.Errorf("%s ships no CRD of these kinds, and %w", packages[0].Module.Path, err)
		}
		for _, marker := range slices.Sorted(maps.Keys(deriver.UnknownMarkers(serving(packages, tables)))) {
			source.IgnoreMarkers = append(source.IgnoreMarkers, config.IgnoredMarker{Marker: marker, Reason: "controller-tools does not know it, so a CRD made with that lacks the check too"})
		}
	}
	for _, pkg := range serving(packages, tables) {
		source.Packages = append(source.Packages, pkg.PkgPath)
	}
	if len(source.Packages) == 0 {
		return source, fmt.Errorf("%s declares no kind that is served", pattern)
	}
	return source, nil
}

func serving(packages []*load.Package, tables []*kinds.Kind) []*load.Package {
	return slices.DeleteFunc(slices.Clone(packages), func(pkg *load.Package) bool {
		return !slices.ContainsFunc(tables, func(k *kinds.Kind) bool { return custom.Declares(pkg, k) })
	})
}

// pin returns the API packages that a pattern stands for, with all that they import in go.mod.
func pin(dir, pattern, version string) ([]string, error) {
	found, isMain := apiPackages(dir, pattern)
	if !isMain && (version != "" || len(found) == 0) {
		if strings.HasPrefix(pattern, ".") {
			return nil, fmt.Errorf("no package at or below %s declares a kind", pattern)
		}
		// Only a pattern finds the module of a folder that is no package, and that would fetch all that it imports.
		_, err := load.Go(dir, "get", pattern+"@"+cmp.Or(version, "upgrade"))
		if err != nil {
			if _, errBelow := load.Go(dir, "get", pattern+"/...@"+cmp.Or(version, "upgrade")); errBelow != nil {
				return nil, err
			}
		}
		found, isMain = apiPackages(dir, pattern)
	}
	if len(found) == 0 {
		return nil, fmt.Errorf("no package at or below %s declares a kind: a struct that embeds TypeMeta and ObjectMeta", pattern)
	}
	if _, err := load.Go(dir, append([]string{"list", "-deps"}, paths(found, false)...)...); err != nil && !isMain {
		if _, err := load.Go(dir, append([]string{"get"}, paths(found, true)...)...); err != nil {
			return nil, err
		}
	}
	return paths(found, false), nil
}

// listed is what go list says of a package.
type listed struct {
	ImportPath, Dir string
	GoFiles         []string
	Module          struct {
		Version string
		Main    bool
	}
}

func paths(packages []listed, withVersion bool) []string {
	var out []string
	for _, pkg := range packages {
		if withVersion {
			pkg.ImportPath += "@" + pkg.Module.Version
		}
		out = append(out, pkg.ImportPath)
	}
	return out
}

// notAPI matches the folders that hold no API of the module's own.
var notAPI = regexp.MustCompile(`(^|/)(internal|tests?|testdata|testing|e2e|hack|examples?|docs?|site|cmd|third_party|vendor)(/|$)`)

// apiPackages returns the package of an import path if it declares a kind, and else those below it that do.
func apiPackages(dir, pattern string) (found []listed, isMain bool) {
	for _, below := range []string{"", "/..."} {
		out, _ := load.Go(dir, "list", "-e", "-find", "-json=ImportPath,Dir,GoFiles,Module", pattern+below) // what is not pinned yet lists nothing
		for decoder := json.NewDecoder(strings.NewReader(out)); decoder.More(); {
			var pkg listed
			if decoder.Decode(&pkg) != nil {
				break
			}
			if (below == "" || !notAPI.MatchString(strings.TrimPrefix(pkg.ImportPath, pattern))) && declaresKind(pkg) {
				found = append(found, pkg)
			}
		}
		if len(found) > 0 {
			return found, found[0].Module.Main
		}
	}
	return nil, false
}

// declaresKind reads the syntax alone, since the package's imports may not be at hand yet.
func declaresKind(pkg listed) bool {
	for _, name := range pkg.GoFiles {
		file, err := parser.ParseFile(token.NewFileSet(), filepath.Join(pkg.Dir, name), nil, parser.SkipObjectResolution)
		if err != nil {
			continue
		}
		for _, decl := range file.Decls {
			if group, ok := decl.(*ast.GenDecl); ok && slices.ContainsFunc(group.Specs, isKind) {
				return true
			}
		}
	}
	return false
}

func isKind(spec ast.Spec) bool {
	declared, ok := spec.(*ast.TypeSpec)
	if !ok {
		return false
	}
	fields, ok := declared.Type.(*ast.StructType)
	embeds := func(name string) bool {
		return slices.ContainsFunc(fields.Fields.List, func(field *ast.Field) bool {
			selector, ok := field.Type.(*ast.SelectorExpr)
			return ok && len(field.Names) == 0 && selector.Sel.Name == name
		})
	}
	return ok && embeds("TypeMeta") && embeds("ObjectMeta")
}

var (
	apiFolders    = regexp.MustCompile(`(/(pkg|apis?|v\d+\w*)(/.*)?)$`)
	notIdentifier = regexp.MustCompile(`^[^a-z]+|[^a-z0-9]`)
)

// Name returns a source's name for a module or a package: that of its project.
func Name(importPath string) string {
	return notIdentifier.ReplaceAllString(strings.ToLower(path.Base(apiFolders.ReplaceAllString(importPath, ""))), "")
}
