// Package gen is the generator. It reads a kindgen.yaml, loads the pinned
// packages, builds a plain model, and returns the files in memory, to be
// written or compared.
package gen

import (
	"errors"
	"fmt"
	"path"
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
)

// Output is what a configuration generates, held against what is on disk.
type Output struct {
	// Sources are the generated tables.
	Sources []*kinds.Source

	dir     string
	changes []outdir.Change
}

// Generate runs the generator and writes nothing. Faults in the configuration,
// or in the packages that it names, are [kinds.Findings].
func Generate(configFile string) (*Output, error) {
	c, err := config.Read(configFile)
	if err != nil {
		return nil, err
	}
	importPath, err := load.ImportPath(c.Dir)
	if err != nil {
		return nil, err
	}
	sources, err := buildModel(c)
	if err != nil {
		return nil, err
	}
	out := &Output{dir: c.Dir}
	for _, source := range sources {
		out.Sources = append(out.Sources, source.Tables())
	}
	files, err := render(c, sources, out.Sources, path.Join(importPath, c.Output))
	if err != nil {
		return nil, err
	}
	folders := []string{c.Output}
	if c.Inventory != "" {
		folders = append(folders, c.Inventory)
	}
	out.changes, err = outdir.Compare(c.Dir, folders, files)
	return out, err
}

func render(c *config.Config, sources []*model.Source, tables []*kinds.Source, importPath string) (map[string][]byte, error) {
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
	}
	add(c.Output, func() (map[string][]byte, error) { return emit.Catalog(sources, importPath) })
	if c.Inventory != "" {
		add(c.Inventory, func() (map[string][]byte, error) { return inventory.Files(tables), nil })
	}
	group.Wait()
	return files, errors.Join(errs...)
}

// Changed returns how many files on disk differ from the output.
func (o *Output) Changed() int { return len(o.changes) }

// Write makes the files on disk match the output. It deletes only files that
// carry the generator's header, and a failure to write changes nothing.
func (o *Output) Write() error { return outdir.Apply(o.dir, o.changes) }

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
