package gen

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"

	"github.com/kindsmith/kindsmith/gen/internal/config"
	"github.com/kindsmith/kindsmith/gen/internal/custom"
	"github.com/kindsmith/kindsmith/gen/internal/load"
	"github.com/kindsmith/kindsmith/gen/internal/model"
	"github.com/kindsmith/kindsmith/gen/internal/native"
	"github.com/kindsmith/kindsmith/kinds"
)

// sourceBuilder builds the model of one entry of the configuration.
type sourceBuilder struct {
	config.Source
	config   *config.Config
	index    int
	packages []*load.Package
	tables   []*kinds.Kind
	findings kinds.Findings
}

func buildModel(c *config.Config) ([]*model.Source, error) {
	program, err := load.Packages(c)
	if err != nil {
		return nil, err
	}
	// The shipped CRDs need no Go type, so read them while the types are checked.
	var reading sync.WaitGroup
	builders := make([]*sourceBuilder, len(c.Sources))
	for i, source := range c.Sources {
		builders[i] = &sourceBuilder{Source: source, config: c, index: i, packages: program.BySource[i]}
		reading.Go(builders[i].readShipped)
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
		findings = model.Project(sources, c)
	}
	return sources, findings.Err()
}

// fail records a fault at a key of the source's entry, one for each line of the message.
func (b *sourceBuilder) fail(key, format string, args ...any) {
	for line := range strings.Lines(fmt.Sprintf(format, args...)) {
		b.findings = append(b.findings, b.config.Fault(fmt.Sprintf("sources[%d].%s", b.index, key), "%s", strings.TrimSpace(line)))
	}
}

func (b *sourceBuilder) readShipped() {
	read := func(key string, patterns []string) (all []*kinds.Kind) {
		for i, pattern := range patterns {
			found, err := custom.Shipped(pattern, b.packages)
			if err != nil {
				b.fail(fmt.Sprintf("%s[%d]", key, i), "%v", err)
			}
			all = append(all, found...)
		}
		return all
	}
	if b.tables = read("crds", b.CRDs); len(b.StableCRDs) > 0 {
		custom.MarkExperimental(b.tables, read("stableCRDs", b.StableCRDs))
	}
}

// build returns nil if it records a fault.
func (b *sourceBuilder) build(program *load.Program, deriver *custom.Deriver) *model.Source {
	if !b.Builtin && len(b.CRDs) == 0 {
		b.derive(deriver)
	}
	if len(b.findings) > 0 {
		return nil
	}
	var source *model.Source
	var err error
	if b.Builtin {
		source, err = native.Source(program, b.packages)
	} else {
		source, err = custom.Join(b.tables, b.packages)
	}
	if err != nil {
		b.fail("packages", "%v", err)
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
			b.fail(fmt.Sprintf("ignoreMarkers[%d]", i), "no package of the source has the unknown marker +%s; remove the row", ignored.Marker)
		}
		delete(unknown, ignored.Marker)
	}
	for _, marker := range slices.Sorted(maps.Keys(unknown)) {
		b.fail("packages", "%s has the marker +%s, which controller-tools does not know; mend it, or add {marker: %[2]q, reason: …} to the source's ignoreMarkers", unknown[marker], marker)
	}
}
