// Package gen is the generator. It reads a kindgen.yaml, loads the pinned
// packages, builds a plain model, and returns the files in memory, to be
// written or compared.
package gen

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/rogpeppe/go-internal/diff"

	"github.com/kindsmith/kindsmith/gen/internal/config"
	"github.com/kindsmith/kindsmith/gen/internal/emit"
	"github.com/kindsmith/kindsmith/gen/internal/load"
	"github.com/kindsmith/kindsmith/gen/internal/model"
	"github.com/kindsmith/kindsmith/gen/internal/outdir"
	"github.com/kindsmith/kindsmith/inventory"
	"github.com/kindsmith/kindsmith/kinds"
	"github.com/kindsmith/kindsmith/kinds/document"
)

// Output is what a configuration generates, held against what is on disk.
type Output struct {
	// Sources are the generated tables.
	Sources []*kinds.Source
	// Pending is what a person must settle: kinds with no decision, decisions
	// with no kind, and unused exceptions. It stops no generation, so that a bump can be read first.
	Pending kinds.Findings

	*generation
	files   map[string][]byte
	changes []outdir.Change
}

// FindConfig returns the path of the nearest kindgen.yaml, from the working folder up to its module's top.
func FindConfig() string { return config.Find() }

// Generate runs the generator and writes nothing. Faults in the configuration,
// or in the packages that it names, are [kinds.Findings].
func Generate(configFile string) (*Output, error) {
	g, err := newGeneration(configFile)
	if err != nil {
		return nil, err
	}
	sources, err := g.buildModel()
	if err != nil {
		return nil, err
	}
	out := &Output{generation: g}
	for _, source := range ofKinds(sources) {
		out.Sources = append(out.Sources, source.Tables())
	}
	out.Pending = slices.Concat(g.unused.Sorted(), g.decisions.Check(out.Sources...), g.holds.Check(out.Sources...))
	if out.files, err = g.render(sources, out.Sources); err != nil {
		return nil, err
	}
	out.changes, err = outdir.Compare(g.config.Dir, g.folders(), out.files)
	return out, err
}

func newGeneration(configFile string) (g *generation, err error) {
	g = &generation{}
	if g.config, err = config.Read(configFile); err != nil {
		return nil, err
	}
	if g.module, err = load.FindMainModule(g.config.Dir); err != nil || g.config.Inventory == "" {
		return g, err
	}
	dir := filepath.Join(g.config.Dir, g.config.Inventory)
	if g.decisions, err = readOptional(filepath.Join(dir, inventory.DecisionsFile), inventory.ReadDecisions); err == nil {
		g.holds, err = readOptional(filepath.Join(dir, inventory.HoldsFile), inventory.ReadHolds)
	}
	return g, err
}

// readOptional returns nil for a file that does not exist.
func readOptional[T any](file string, read func(string, []byte) (*T, error)) (*T, error) {
	data, err := document.ReadFile(file)
	if errors.Is(err, os.ErrNotExist) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	return read(file, data)
}

// folders are those that hold generated files.
func (g *generation) folders() []string {
	if g.config.Inventory == "" {
		return []string{g.config.Output}
	}
	return []string{g.config.Output, g.config.Inventory}
}

func (g *generation) render(sources []*model.Source, tables []*kinds.Source) (map[string][]byte, error) {
	c, importPath := g.config, g.importPath()
	var (
		group sync.WaitGroup
		mutex sync.Mutex
		errs  []error
	)
	files := map[string][]byte{}
	add := func(folder string, produce func() (map[string][]byte, error)) {
		group.Go(func() {
			produced, err := produce()
			mutex.Lock()
			defer mutex.Unlock()
			errs = append(errs, err)
			for name, text := range produced {
				files[path.Join(folder, name)] = text
			}
		})
	}
	for _, source := range sources {
		add(c.Output, func() (map[string][]byte, error) { return emit.Source(source, importPath) })
		add("", func() (map[string][]byte, error) {
			return map[string][]byte{g.modelFile(source.Name): inventory.Model(source.Tables())}, nil
		})
	}
	add(c.Output, func() (map[string][]byte, error) { return emit.Catalog(ofKinds(sources), importPath) })
	if c.Inventory != "" {
		add(c.Inventory, func() (map[string][]byte, error) { return inventory.Files(inventory.Rows(g.decisions, tables...)), nil })
	}
	group.Wait()
	return files, errors.Join(errs...)
}

// Changed returns how many files on disk differ from the output.
func (o *Output) Changed() int { return len(o.changes) }

// Write makes the files on disk match the output. It deletes only files that
// carry the generator's header, and a failure to write or the context's end changes nothing.
func (o *Output) Write(ctx context.Context) error { return outdir.Apply(ctx, o.config.Dir, o.changes) }

// Drift names each changed, missing and leftover file, with the start of the
// diff of a changed one. It is empty if the files on disk match.
func (o *Output) Drift() string {
	const longestDiff = 60
	var out strings.Builder
	for _, change := range o.changes {
		switch {
		case change.Old == nil:
			fmt.Fprintf(&out, "missing: %s\n", change.Path)
		case change.New == nil:
			fmt.Fprintf(&out, "leftover: %s\n", change.Path)
		default:
			fmt.Fprintf(&out, "changed: %s\n", change.Path)
			lines := strings.SplitAfter(string(diff.Diff("on disk", change.Old, "generated", change.New)), "\n")[1:]
			out.WriteString(strings.Join(lines[:min(len(lines), longestDiff)], ""))
			if more := len(lines) - longestDiff - 1; more > 0 {
				fmt.Fprintf(&out, "… and %d more lines\n", more)
			}
		}
	}
	return out.String()
}
