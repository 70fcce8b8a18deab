package custom

import (
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/tools/go/packages"
	"k8s.io/apimachinery/pkg/runtime/schema"
	crdgen "sigs.k8s.io/controller-tools/pkg/crd"
	"sigs.k8s.io/controller-tools/pkg/loader"
	"sigs.k8s.io/controller-tools/pkg/markers"

	"github.com/kindsmith/kindsmith/gen/internal/load"
	"github.com/kindsmith/kindsmith/kinds"
	"github.com/kindsmith/kindsmith/kinds/crd"
)

// Deriver derives CRDs from Go markers, as controller-gen does. It is not
// safe for concurrent use.
type Deriver struct {
	program   *load.Program
	collector *markers.Collector
}

// NewDeriver returns a Deriver for a type-checked program.
func NewDeriver(program *load.Program) (*Deriver, error) {
	registry := &markers.Registry{}
	err := crdgen.Generator{}.RegisterMarkers(registry)
	return &Deriver{program, &markers.Collector{Registry: registry}}, err
}

// Derive returns the served kinds that the packages declare.
func (d *Deriver) Derive(roots []*load.Package) ([]*kinds.Kind, error) {
	parser := &crdgen.Parser{Collector: d.collector, Checker: d.program.Checker, AllowDangerousTypes: true, IgnoreUnexportedFields: true}
	crdgen.AddKnownTypes(parser)
	var names []schema.GroupKind
	for _, pkg := range roots {
		parser.NeedPackage(pkg)
		for _, name := range pkg.Types.Scope().Names() {
			groupKind := schema.GroupKind{Group: parser.GroupVersions[pkg].Group, Kind: name}
			if !d.isRoot(pkg, name) || slices.Contains(names, groupKind) {
				continue
			}
			if groupKind.Group == "" {
				return nil, fmt.Errorf("%s has no +groupName marker; add one above its package clause, or name its CRDs under crds or crdFiles", pkg.PkgPath)
			}
			names = append(names, groupKind)
		}
	}
	var out []*kinds.Kind
	for _, name := range names {
		parser.NeedCRDFor(name, new(0))
		definition := parser.CustomResourceDefinitions[name]
		crdgen.FixTopLevelMetadata(definition)
		if err := markerErrors(parser); err != nil {
			return nil, fmt.Errorf("cannot derive the schema of %s; mend the Go type, or name the module's CRDs under crds:\n%w", name, err)
		}
		versions, err := crd.Kinds(&definition)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", name, err)
		}
		for _, k := range versions {
			k.Origin = kinds.FromMarkers
		}
		out = append(out, versions...)
	}
	return out, nil
}

// isRoot tells a kind from a template of one, which embeds the same metadata.
func (d *Deriver) isRoot(pkg *load.Package, name string) bool {
	if load.KindType(pkg, name) == nil {
		return false
	}
	root, marked := load.Tag(d.program.Comments(pkg.Types.Scope().Lookup(name)), "kubebuilder:object:root")
	return marked && root != "false" || pkg.Types.Scope().Lookup(name+"List") != nil
}

// markerErrors returns what controller-tools recorded against the packages.
// Type errors are left out: they come from the imports that were not needed.
func markerErrors(parser *crdgen.Parser) error {
	var lines []string
	for pkg := range parser.GroupVersions {
		for _, err := range pkg.Errors {
			// Which version is stored does not matter here, and the source may not list it.
			if err.Kind != packages.TypeError && !strings.HasSuffix(err.Msg, "has no storage version") && !strings.Contains(err.Msg, "does not serve any version") {
				lines = append(lines, fmt.Sprintf("  %s%s: %s", pkg.PkgPath, declarationAt(pkg, err.Pos), err.Msg))
			}
		}
	}
	if slices.Sort(lines); len(lines) > 0 {
		return errors.New(strings.Join(slices.Compact(lines), "\n"))
	}
	return nil
}

// declarationAt names the type or field that a file:line:column is in or above.
func declarationAt(pkg *loader.Package, position string) string {
	file, rest, _ := strings.Cut(filepath.Base(position), ":")
	var line int
	if _, err := fmt.Sscan(strings.ReplaceAll(rest, ":", " "), &line); err != nil {
		return ""
	}
	for declaration := range load.Declarations(pkg) {
		if at := pkg.Fset.Position(declaration.Pos); filepath.Base(at.Filename) == file && at.Line >= line {
			return fmt.Sprintf(".%s (%s:%d)", declaration.Name, file, line)
		}
	}
	return ""
}

// UnknownMarkers returns the validation markers that controller-tools would
// pass over in silence, each with the first type or field that has it.
func (d *Deriver) UnknownMarkers(roots []*load.Package) map[string]string {
	unknown := map[string]string{}
	for _, pkg := range roots {
		for declaration := range load.Declarations(pkg) {
			for _, line := range declaration.Lines {
				name, _, _ := strings.Cut(strings.TrimPrefix(line, "+"), "=")
				name = strings.TrimSuffix(name, ":")
				if strings.HasPrefix(line, "+kubebuilder:validation") && unknown[name] == "" &&
					d.collector.Lookup(line, markers.DescribesField) == nil && d.collector.Lookup(line, markers.DescribesType) == nil {
					unknown[name] = pkg.PkgPath + "." + declaration.Name
				}
			}
		}
	}
	return unknown
}
