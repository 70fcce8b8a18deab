package gen

import (
	"bytes"
	"cmp"
	"fmt"
	"maps"
	"os/exec"
	"path"
	"slices"
	"strings"
	"sync"

	"golang.org/x/mod/semver"

	"github.com/kindsmith/kindsmith/gen/internal/load"
	"github.com/kindsmith/kindsmith/inventory"
	"github.com/kindsmith/kindsmith/kinds"
)

// modelFile is where a source's plain model is kept: in the inventory, or else beside its code.
func (g *generation) modelFile(source string) string {
	if g.config.Inventory == "" {
		return path.Join(g.config.Output, source, "zz_generated.model.yaml")
	}
	return path.Join(g.config.Inventory, "model", "zz_generated."+source+".yaml")
}

func isModelFile(name string) bool {
	inInventory, _ := path.Match("zz_generated.*.yaml", path.Base(name))
	return inInventory && path.Base(path.Dir(name)) == "model" || path.Base(name) == "zz_generated.model.yaml"
}

// Report says what changed against the output that was on disk or, if base is
// not empty, against that of a git revision. The warnings are about what
// could not be compared, and about pins that kindsmith's own requirements raised.
func (o *Output) Report(base string) (_ *inventory.Report, warnings []string, err error) {
	before, after := map[string][]byte{}, map[string][]byte{}
	if base == "" {
		for _, change := range o.changes {
			before[change.Path], after[change.Path] = change.Old, change.New
		}
	} else if before, err = o.modelsAt(base); err != nil {
		return nil, nil, err
	} else {
		after = o.files
	}
	// Both sides are read from text, so that they differ only where the files do.
	var old []*kinds.Source
	var reading sync.WaitGroup
	reading.Go(func() { old, warnings = readModels(before) })
	current, _ := readModels(after)
	reading.Wait()
	report := inventory.Compare(old, current)
	return report, append(warnings, o.raisedPins(report.Modules)...), nil
}

func readModels(files map[string][]byte) (sources []*kinds.Source, warnings []string) {
	for _, name := range slices.Sorted(maps.Keys(files)) {
		if !isModelFile(name) || files[name] == nil {
			continue
		}
		if source, err := inventory.ReadModel(files[name]); err != nil {
			warnings = append(warnings, fmt.Sprintf("the earlier %s cannot be read, so its kinds are reported as added: %v", name, err))
		} else {
			sources = append(sources, source)
		}
	}
	return sources, warnings
}

func (o *Output) modelsAt(revision string) (map[string][]byte, error) {
	git := func(args ...string) ([]byte, error) {
		cmd := exec.Command("git", args...)
		var stderr bytes.Buffer
		cmd.Dir, cmd.Stderr = o.config.Dir, &stderr
		out, err := cmd.Output()
		if err != nil {
			return nil, fmt.Errorf("cannot read the revision %q: %s", revision, cmp.Or(strings.TrimSpace(stderr.String()), err.Error()))
		}
		return out, nil
	}
	names, err := git(append([]string{"ls-tree", "-r", "-z", "--name-only", "--end-of-options", revision}, o.folders()...)...)
	files := map[string][]byte{}
	for name := range strings.SplitSeq(string(names), "\x00") {
		if isModelFile(name) && err == nil {
			files[name], err = git("cat-file", "blob", revision+":./"+name)
		}
	}
	return files, err
}

// raisedPins warns of each moved pin that sits at the least version that kindsmith allows.
func (o *Output) raisedPins(moved []inventory.ModuleChange) (warnings []string) {
	if o.module.Path == load.Kindsmith || len(o.changes) == 0 {
		return nil
	}
	floors := load.Floors(o.config.Dir)
	if floors == nil {
		return []string{"the generated code imports " + load.Kindsmith + ", which go.mod lacks; add it with go get, and run kindgen again, as its requirements may raise yours"}
	}
	for _, pin := range moved {
		asked := o.module.Requires[pin.Path]
		if asked == pin.To {
			asked = pin.From
		}
		switch {
		case pin.To == "" || floors[pin.Path] != pin.To:
		case asked == "":
			warnings = append(warnings, fmt.Sprintf("%s is at %s, the least that kindsmith requires; if you asked for an earlier version, that raised it", pin.Path, pin.To))
		case semver.Compare(asked, pin.To) < 0:
			warnings = append(warnings, raised(pin.Path, asked, pin.To))
		}
	}
	return warnings
}

func raised(module, asked, floor string) string {
	return fmt.Sprintf("%s is raised from %s to %s, the least that kindsmith requires", module, asked, floor)
}
