// Package emit turns the model into Go files, in memory.
package emit

import (
	"bytes"
	"cmp"
	"fmt"
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/dave/jennifer/jen"

	"github.com/kindsmith/kindsmith/gen/internal/config"
	"github.com/kindsmith/kindsmith/gen/internal/model"
	"github.com/kindsmith/kindsmith/inventory"
)

const (
	kindsPath   = "github.com/kindsmith/kindsmith/kinds"
	builtinPath = kindsPath + "/builtin"
	runtimePath = "k8s.io/apimachinery/pkg/runtime"
	// tablesPackage is the sub-package that imports no upstream type.
	tablesPackage = "tables"
)

// emitter collects the files of one package and its tables.
type emitter struct {
	// importPath is that of the output folder.
	importPath string
	files      map[string]*jen.File
}

// file starts zz_generated.<subject>.go in a package below the output folder.
func (e *emitter) file(pkg, subject string, sources ...string) *jen.File {
	f := jen.NewFilePathName(path.Join(e.importPath, pkg), path.Base(pkg))
	f.HeaderComment("// " + inventory.Header)
	f.HeaderComment("// Source: " + strings.Join(sources, ", "))
	f.ImportNames(map[string]string{kindsPath: "kinds", runtimePath: "runtime"})
	e.files[path.Join(pkg, "zz_generated."+subject+".go")] = f
	return f
}

func (e *emitter) render() (map[string][]byte, error) {
	out := map[string][]byte{}
	for name, f := range e.files {
		var text bytes.Buffer
		if err := f.Render(&text); err != nil {
			problem, _, _ := strings.Cut(err.Error(), "\n")
			return nil, fmt.Errorf("%s would not be valid Go: %s", name, problem)
		}
		out[name] = text.Bytes()
	}
	return out, nil
}

// groupVersion is the kinds that share a file.
type groupVersion struct {
	// subject names the file, and ident its list of types.
	subject, ident string
	kinds          []*model.Kind
}

func groupVersions(source *model.Source) []*groupVersion {
	bySubject := map[string]*groupVersion{}
	for _, k := range source.Kinds {
		subject := cmp.Or(k.Group, "core") + "." + k.Version
		if bySubject[subject] == nil {
			bySubject[subject] = &groupVersion{subject: subject, ident: "types" + model.Exported(subject)}
		}
		bySubject[subject].kinds = append(bySubject[subject].kinds, k)
	}
	return slices.SortedFunc(maps.Values(bySubject), func(a, b *groupVersion) int { return cmp.Compare(a.subject, b.subject) })
}

func (gv *groupVersion) packages() []string {
	var paths []string
	for _, k := range gv.kinds {
		paths = append(paths, k.Package)
	}
	slices.Sort(paths)
	return slices.Compact(paths)
}

// origins names what a source is generated from.
func origins(source *model.Source) []string {
	var names []string
	for _, module := range source.Modules {
		names = append(names, module.Path)
	}
	for _, pkg := range source.Packages {
		names = append(names, origin(pkg))
	}
	return names
}

func origin(pkg *model.GoPackage) string { return "the CRDs of " + pkg.APIVersion }

// Source returns the files of one source, by their paths below the output
// folder, which has the given import path.
func Source(source *model.Source, importPath string) (map[string][]byte, error) {
	e := &emitter{importPath: importPath, files: map[string]*jen.File{}}
	e.tables(source)
	if !source.Properties {
		e.typed(source)
	}
	for _, pkg := range source.Packages {
		e.goTypes(pkg)
	}
	return e.render()
}

// Catalog returns the files of the packages that list every source.
func Catalog(sources []*model.Source, importPath string) (map[string][]byte, error) {
	e := &emitter{importPath: importPath, files: map[string]*jen.File{}}
	for below, doc := range map[string]string{
		"":            "Package catalog lists every source with its Go types, and so links every upstream API package.",
		tablesPackage: "Package tables lists every source as tables alone, and so links no upstream API package.",
	} {
		f := e.file(path.Join(config.CatalogPackage, below), "catalog", "kindgen.yaml")
		f.PackageComment("// " + doc)
		var all []jen.Code
		for _, source := range sources {
			pkg := path.Join(importPath, source.Name, below)
			f.ImportAlias(pkg, source.Name)
			all = append(all, jen.Qual(pkg, "Source"))
		}
		f.Comment("Sources holds every source, in the configuration's order.")
		f.Var().Id("Sources").Op("=").Index().Op("*").Qual(kindsPath, "Source").Add(lines(all...))
		f.Comment("New returns a catalog of every source.")
		f.Func().Id("New").Params().Op("*").Qual(kindsPath, "Catalog").Block(jen.Return(jen.Qual(kindsPath, "NewCatalog").Call(jen.Id("Sources").Op("..."))))
	}
	return e.render()
}

var (
	versionElement = regexp.MustCompile(`^v\d+((alpha|beta)\d+)?$`)
	notIdentifier  = regexp.MustCompile(`[^a-z0-9]`)
)

// alias names an upstream package after the last telling element of its path and its version.
func alias(importPath string) string {
	elements := strings.Split(importPath, "/")
	last := elements[len(elements)-1]
	if !versionElement.MatchString(last) {
		last = ""
	}
	elements = slices.DeleteFunc(elements, func(e string) bool {
		return versionElement.MatchString(e) || e == "api" || e == "apis" || e == "pkg"
	})
	name := notIdentifier.ReplaceAllString(strings.ToLower(elements[len(elements)-1]), "")
	return strings.TrimLeft(name, "0123456789") + cmp.Or(last, "api")
}
