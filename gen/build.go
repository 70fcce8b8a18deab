package gen

import (
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/kindsmith/kindsmith/gen/internal/config"
	"github.com/kindsmith/kindsmith/gen/internal/custom"
	"github.com/kindsmith/kindsmith/gen/internal/load"
	"github.com/kindsmith/kindsmith/gen/internal/model"
	"github.com/kindsmith/kindsmith/gen/internal/native"
	"github.com/kindsmith/kindsmith/gen/internal/synth"
	"github.com/kindsmith/kindsmith/inventory"
	"github.com/kindsmith/kindsmith/kinds"
)

// generation is one run of the generator.
type generation struct {
	config *config.Config
	module *load.MainModule
	// decisions and holds are nil where none are kept.
	decisions *inventory.Decisions
	holds     *inventory.Holds
	// unused are the configuration's exceptions that had no effect.
	unused kinds.Findings
}

// importPath is that of the output folder.
func (g *generation) importPath() string { return path.Join(g.module.ImportPath, g.config.Output) }

// sourceBuilder builds the model of one entry of the configuration.
type sourceBuilder struct {
	config.Source
	*generation
	index    int
	packages []*load.Package
	tables   []*kinds.Kind
	findings kinds.Findings
}

func (g *generation) buildModel() ([]*model.Source, error) {
	program, err := load.Packages(g.config)
	if err != nil {
		return nil, err
	}
	// The CRDs need no Go type, so read them while the types are checked.
	var reading sync.WaitGroup
	builders := make([]*sourceBuilder, len(g.config.Sources))
	for i, source := range g.config.Sources {
		builders[i] = &sourceBuilder{Source: source, generation: g, index: i, packages: program.BySource[i]}
		reading.Go(builders[i].readCRDs)
	}
	err = program.TypeCheck()
	if reading.Wait(); err != nil {
		return nil, err
	}
	deriver, err := custom.NewDeriver(program)
	if err != nil {
		return nil, err
	}
	var sources []*model.Source
	var findings kinds.Findings
	for _, b := range builders {
		sources = append(sources, b.build(program, deriver))
		findings = append(findings, b.findings...)
	}
	if len(findings) == 0 {
		var unused kinds.Findings
		findings, unused = model.Project(ofKinds(sources), g.config, g.decisions != nil)
		g.unused = append(g.unused, unused...)
	}
	return sources, findings.Err()
}

// ofKinds leaves out the sources of properties.
func ofKinds(sources []*model.Source) []*model.Source {
	return slices.DeleteFunc(slices.Clone(sources), func(s *model.Source) bool { return s.Properties })
}

// fail records a fault at a key of the source's entry, one for each line of the message.
func (b *sourceBuilder) fail(key, format string, args ...any) {
	for line := range strings.Lines(fmt.Sprintf(format, args...)) {
		b.findings = append(b.findings, b.config.Fault(fmt.Sprintf("sources[%d].%s", b.index, key), "%s", strings.TrimSpace(line)))
	}
}

func (b *sourceBuilder) readCRDs() {
	read := func(key string, patterns []string, from func(string) ([]*kinds.Kind, error)) (all []*kinds.Kind) {
		for i, pattern := range patterns {
			found, err := from(pattern)
			if err != nil {
				b.fail(fmt.Sprintf("%s[%d]", key, i), "%v", err)
			}
			all = append(all, found...)
		}
		return all
	}
	shipped := func(pattern string) ([]*kinds.Kind, error) { return custom.Shipped(pattern, b.packages) }
	local := func(pattern string) ([]*kinds.Kind, error) { return custom.Files(b.config.Dir, pattern) }
	if b.tables = append(read("crds", b.CRDs, shipped), read("crdFiles", b.CRDFiles, local)...); len(b.StableCRDs) > 0 {
		custom.MarkExperimental(b.tables, read("stableCRDs", b.StableCRDs, shipped))
	}
}

// join gives the tables their Go types, and returns the key of the entry that a fault belongs to.
func (b *sourceBuilder) join(program *load.Program) (_ *model.Source, key string, _ error) {
	switch {
	case b.Builtin:
		source, err := native.Source(program, b.packages)
		return source, "packages", err
	case b.Properties:
		source, err := native.Properties(program, b.packages)
		return source, "packages", err
	case len(b.packages) > 0:
		source, err := custom.Join(b.tables, custom.DeclaredIn(b.packages))
		return source, "packages", err
	}
	designed, err := synth.Design(b.tables, b.Name, b.importPath())
	if err != nil {
		return nil, "crdFiles", err
	}
	source, err := custom.Join(b.tables, designed.Of)
	if err == nil {
		source.Packages = designed.Packages
	}
	return source, "crdFiles", err
}

// build returns nil if it records a fault.
func (b *sourceBuilder) build(program *load.Program, deriver *custom.Deriver) *model.Source {
	if !b.Builtin && !b.Properties && !b.HasCRDs() {
		b.derive(deriver)
	}
	if len(b.findings) > 0 {
		return nil
	}
	source, key, err := b.join(program)
	if err != nil {
		b.fail(key, "%v", err)
		return nil
	}
	for i, pattern := range b.Packages {
		prefix, isTree := strings.CutSuffix(pattern, "/...")
		if !slices.ContainsFunc(source.Kinds, func(k *model.Kind) bool {
			return k.Package == prefix || isTree && strings.HasPrefix(k.Package, prefix+"/")
		}) {
			b.fail(fmt.Sprintf("packages[%d]", i), "%s declares no kind that is served; remove it, or name the package of a served version", pattern)
		}
	}
	source.Name = b.Name
	for _, pkg := range b.packages {
		if !slices.ContainsFunc(source.Modules, func(m kinds.Module) bool { return m.Path == pkg.Module.Path }) {
			source.Modules = append(source.Modules, load.Module(pkg))
		}
	}
	source.Finish()
	return source
}

func (b *sourceBuilder) derive(deriver *custom.Deriver) {
	var err error
	if b.tables, err = deriver.Derive(b.packages); err != nil {
		b.fail("packages", "%v", err)
	}
	unknown := deriver.UnknownMarkers(b.packages)
	for i, ignored := range b.IgnoreMarkers {
		if unknown[ignored.Marker] == "" {
			b.unused = append(b.unused, b.config.Fault(fmt.Sprintf("sources[%d].ignoreMarkers[%d]", b.index, i),
				"no package of the source has the unknown marker +%s; remove the row", ignored.Marker))
		}
		delete(unknown, ignored.Marker)
	}
	for _, marker := range slices.Sorted(maps.Keys(unknown)) {
		b.fail("packages", "%s has the marker +%s, which controller-tools does not know; mend it, or add {marker: %[2]q, reason: …} to the source's ignoreMarkers", unknown[marker], marker)
	}
}
