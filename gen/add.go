package gen

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/mod/semver"

	"github.com/kindsmith/kindsmith/gen/internal/config"
	"github.com/kindsmith/kindsmith/gen/internal/discover"
	"github.com/kindsmith/kindsmith/gen/internal/load"
	"github.com/kindsmith/kindsmith/gen/internal/outdir"
	"github.com/kindsmith/kindsmith/kinds/document"
	"github.com/kindsmith/kindsmith/kinds/filetree"
)

// Addition is what [Add] wrote.
type Addition struct {
	// Name is the source's, and Packages are those that it gained.
	Name     string
	Packages []string
	// CRDs are where the schemas come from. Without any, they come from markers.
	CRDs     []string
	Warnings []string
}

// Add writes a source's entry into a configuration, which it creates if need
// be. The target is a package or a folder of packages, with an optional
// @version that is then pinned in go.mod, or a file of CRDs. An empty name is
// taken from the target. A failure leaves go.mod and go.sum as they were.
func Add(configFile, target, name string) (_ *Addition, err error) {
	text, err := document.ReadFile(configFile)
	isNew := errors.Is(err, os.ErrNotExist)
	c := &config.Config{Dir: filepath.Dir(configFile)}
	if err == nil {
		c, err = config.Parse(configFile, text)
	}
	if err != nil && !isNew {
		return nil, err
	}
	module, err := load.FindMainModule(c.Dir)
	if err != nil {
		return nil, err
	}
	pins := map[string][]byte{}
	for _, file := range []string{"go.mod", "go.sum"} {
		pins[file], _ = os.ReadFile(filepath.Join(module.Dir, file)) // a new module has no go.sum
	}
	defer func() {
		if err != nil {
			err = errors.Join(err, filetree.Write(context.Background(), module.Dir, outdir.Owner, pins))
		}
	}()
	source, warnings, err := findSource(c.Dir, target)
	if err == nil {
		err = checkOthersKept(module, target)
	}
	if err != nil {
		return nil, err
	}
	source.Name = cmp.Or(name, source.Name)
	if isNew {
		text, err = config.New(configFile, source)
	} else {
		text, err = merge(configFile, text, c, &source)
	}
	if err == nil {
		err = filetree.Write(context.Background(), c.Dir, outdir.Owner, map[string][]byte{filepath.Base(configFile): text})
	}
	return &Addition{source.Name, source.Packages, append(source.CRDs, source.CRDFiles...), warnings}, err
}

func findSource(dir, target string) (source config.Source, warnings []string, err error) {
	if slices.Contains([]string{".yaml", ".yml", ".json"}, filepath.Ext(target)) {
		source, err = discover.CRDFile(dir, target)
		return source, nil, err
	}
	pattern, version, _ := strings.Cut(target, "@")
	pattern = strings.TrimSuffix(pattern, "/...")
	if strings.HasPrefix(pattern, "-") {
		return source, nil, fmt.Errorf("%q is no package", pattern)
	}
	// Asking go for less than kindsmith requires would remove kindsmith instead.
	for module, floor := range load.Floors(dir) {
		if strings.HasPrefix(pattern+"/", module+"/") && semver.IsValid(version) && semver.Compare(version, floor) < 0 {
			warnings, version = append(warnings, raised(module, version, floor)), floor
		}
	}
	source, err = discover.Packages(dir, pattern, version)
	return source, warnings, err
}

// checkOthersKept refuses a version so low that the go command lowered or removed the modules that require a higher one.
func checkOthersKept(before *load.MainModule, target string) error {
	after, err := load.FindMainModule(before.Dir)
	if err != nil {
		return err
	}
	pattern, _, _ := strings.Cut(target, "@")
	for _, module := range slices.Sorted(maps.Keys(before.Requires)) {
		if !strings.HasPrefix(pattern+"/", module+"/") && semver.Compare(after.Requires[module], before.Requires[module]) < 0 {
			return fmt.Errorf("%s would lower or remove %s %s, which requires a later version of it; ask for a later one", target, module, before.Requires[module])
		}
	}
	return nil
}

// merge adds a source to a configuration's text. One whose name is taken by
// the same module gives that entry its new packages, and keeps only those.
func merge(file string, text []byte, c *config.Config, source *config.Source) (_ []byte, err error) {
	for _, other := range c.Sources {
		listed := func(pkg string) bool { return slices.Contains(other.Packages, pkg) }
		had := len(source.Packages) > 0
		if source.Packages = slices.DeleteFunc(source.Packages, listed); had && len(source.Packages) == 0 {
			return nil, fmt.Errorf("the source %q has these packages already", other.Name)
		}
	}
	at := slices.IndexFunc(c.Sources, func(other config.Source) bool { return other.Name == source.Name })
	if at < 0 {
		if _, err := config.New(file, *source); err != nil {
			return nil, err
		}
		return config.Append(file, text, "sources", source)
	}
	other := c.Sources[at]
	if len(source.Packages) == 0 || len(other.Packages) == 0 || !slices.Equal(other.CRDs, source.CRDs) || discover.Name(other.Packages[0]) != discover.Name(source.Packages[0]) {
		return nil, fmt.Errorf("another source is named %q; choose a name with --name", source.Name)
	}
	for _, pkg := range source.Packages {
		if text, err = config.Append(file, text, fmt.Sprintf("sources[%d].packages", at), pkg); err != nil {
			return nil, err
		}
	}
	return text, nil
}
