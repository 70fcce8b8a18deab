package discover

import (
	"bytes"
	"cmp"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/kindsmith/kindsmith/gen/internal/config"
	"github.com/kindsmith/kindsmith/gen/internal/custom"
	"github.com/kindsmith/kindsmith/gen/internal/load"
	"github.com/kindsmith/kindsmith/kinds"
	"github.com/kindsmith/kindsmith/kinds/crd"
)

// CRDFile returns the entry for a file of CRDs, named from the working folder.
func CRDFile(dir, file string) (config.Source, error) {
	tables, err := custom.Files(".", file)
	if err != nil {
		return config.Source{}, err
	}
	if !filepath.IsAbs(file) {
		absoluteDir, _ := filepath.Abs(dir) // a failure shows in Rel
		absoluteFile, _ := filepath.Abs(file)
		file, err = filepath.Rel(absoluteDir, absoluteFile)
	}
	label, _, _ := strings.Cut(tables[0].Group, ".")
	return config.Source{Name: Name(label), CRDFiles: []string{filepath.ToSlash(file)}}, err
}

// candidate is a file or a folder with CRDs of the packages' kinds.
type candidate struct {
	path   string
	tables []*kinds.Kind
	// fields tells a whole schema from one that is cut down.
	fields int
}

// shippedCRDs returns the fewest files and folders of the packages' module
// that hold the fullest CRD of each of their kinds, once.
func shippedCRDs(packages []*load.Package) (paths []string, tables []*kinds.Kind) {
	candidates := findCandidates(packages)
	slices.SortStableFunc(candidates, func(a, b candidate) int {
		return cmp.Or(cmp.Compare(len(b.tables), len(a.tables)), cmp.Compare(b.fields, a.fields),
			cmp.Compare(convention(a.path), convention(b.path)), cmp.Compare(len(a.path), len(b.path)))
	})
	for _, c := range candidates {
		if !hasRepeat(slices.Concat(tables, c.tables)) {
			paths, tables = append(paths, c.path), append(tables, c.tables...)
		}
	}
	slices.Sort(paths)
	return paths, tables
}

// convention puts first what is named for CRDs, and so is less likely to be a bundle that a release rewrites.
func convention(name string) int {
	if strings.Contains(strings.ToLower(name), "crd") {
		return 0
	}
	return 1
}

func hasRepeat(tables []*kinds.Kind) bool {
	seen := map[string]bool{}
	for _, k := range tables {
		seen[k.String()] = true
	}
	return len(seen) < len(tables)
}

func findCandidates(packages []*load.Package) (candidates []candidate) {
	module := os.DirFS(packages[0].Module.Dir)
	places := map[string]bool{}
	// What cannot be read offers no CRD.
	_ = fs.WalkDir(module, ".", func(name string, entry fs.DirEntry, _ error) error {
		if entry != nil && entry.IsDir() && name != "." && (notAPI.MatchString(name) || entry.Name()[0] == '.') {
			return fs.SkipDir
		}
		if ext := path.Ext(name); ext == ".yaml" || ext == ".yml" {
			if text, _ := fs.ReadFile(module, name); bytes.Contains(text, []byte(crd.Kind)) && bytes.Contains(text, []byte("openAPIV3Schema")) {
				places[name], places[path.Dir(name)] = true, true
			}
		}
		return nil
	})
	delete(places, ".")
	for _, name := range slices.Sorted(maps.Keys(places)) {
		tables, err := custom.ReadCRDs(module, name)
		if err != nil {
			continue // such as a chart's templates
		}
		c := candidate{path: name}
		for _, k := range tables {
			if goType, _ := custom.DeclaredIn(packages)(k); goType != nil {
				c.tables, c.fields = append(c.tables, k), c.fields+countFields(&k.Schema)
			}
		}
		if len(c.tables) > 0 {
			candidates = append(candidates, c)
		}
	}
	return candidates
}

func countFields(s *kinds.Schema) int {
	if s == nil {
		return 0
	}
	count := len(s.Fields) + countFields(s.Items) + countFields(s.Values)
	for i := range s.Fields {
		count += countFields(&s.Fields[i])
	}
	return count
}
