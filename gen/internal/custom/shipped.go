// Package custom builds the model of a source of custom kinds: it takes their
// CRDs, shipped or derived from markers, and joins them with the Go types.
package custom

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/kindsmith/kindsmith/gen/internal/load"
	"github.com/kindsmith/kindsmith/kinds"
	"github.com/kindsmith/kindsmith/kinds/crd"
	"github.com/kindsmith/kindsmith/kinds/document"
)

// Shipped reads the served kinds of the CRDs at a file, folder or glob inside
// the modules that hold the packages.
func Shipped(pattern string, packages []*load.Package) ([]*kinds.Kind, error) {
	var out []*kinds.Kind
	var searched []string
	for _, pkg := range packages {
		if slices.Contains(searched, pkg.Module.Path) {
			continue
		}
		if searched = append(searched, pkg.Module.Path); pkg.Module.Dir == "" {
			return nil, errors.New("a vendor folder holds no CRDs; run with GOFLAGS=-mod=mod")
		}
		found, err := ReadCRDs(os.DirFS(pkg.Module.Dir), pattern)
		if err != nil {
			return nil, fmt.Errorf("in %s: %w", pkg.Module.Path, err)
		}
		out = append(out, found...)
	}
	if len(out) == 0 {
		return nil, fmt.Errorf("%q holds no CRD in %v; name a file, folder or glob from the module's root, or remove crds to derive the schemas from markers", pattern, searched)
	}
	return out, nil
}

// Files reads the served kinds of the CRDs at a file, folder or glob, which starts at dir unless it is absolute.
func Files(dir, pattern string) ([]*kinds.Kind, error) {
	base, rest := doublestar.SplitPattern(path.Clean(filepath.ToSlash(pattern)))
	if !filepath.IsAbs(base) {
		base = filepath.Join(dir, base)
	}
	found, err := ReadCRDs(os.DirFS(base), rest)
	if err != nil {
		return nil, fmt.Errorf("in %s: %w", base, err)
	}
	if len(found) == 0 {
		return nil, fmt.Errorf("%q holds no served CRD of %s; name a file, folder or glob from the configuration's folder", pattern, crd.APIVersion)
	}
	return found, nil
}

// ReadCRDs reads the served kinds of the CRDs at a file, folder or glob.
// Other documents are passed over.
func ReadCRDs(files fs.FS, pattern string) ([]*kinds.Kind, error) {
	matches, err := doublestar.Glob(files, path.Clean(pattern))
	if err != nil {
		return nil, err
	}
	var out []*kinds.Kind
	for _, match := range matches {
		err := fs.WalkDir(files, match, func(name string, entry fs.DirEntry, err error) error {
			if err != nil || entry.IsDir() || name != match && !slices.Contains([]string{".yaml", ".yml", ".json"}, path.Ext(name)) {
				return err
			}
			found, err := readCRDFile(files, name)
			out = append(out, found...)
			return err
		})
		if err != nil {
			return nil, err
		}
	}
	return out, nil
}

func readCRDFile(files fs.FS, name string) ([]*kinds.Kind, error) {
	file, err := files.Open(name)
	if err != nil {
		return nil, err
	}
	defer file.Close() //nolint:errcheck // it was only read
	data, err := document.ReadAll(file)
	if err != nil {
		return nil, err
	}
	var out []*kinds.Kind
	for doc := range document.All(data) {
		if len(doc.Faults) > 0 {
			return nil, fmt.Errorf("%s:%d: %s", name, doc.Faults[0].At.Line, doc.Faults[0].Message)
		}
		for _, entry := range kinds.NewCatalog().Open(doc) {
			if entry.APIVersion != crd.APIVersion || entry.Kind != crd.Kind {
				continue
			}
			found, err := crd.Read(&entry.Root)
			if err != nil {
				return nil, fmt.Errorf("%s:%d: %w", name, entry.Root.At.Line, err)
			}
			out = append(out, found...)
		}
	}
	return out, nil
}

// MarkExperimental marks the versions and fields that the stable channel lacks.
func MarkExperimental(all, stable []*kinds.Kind) {
	for _, k := range all {
		i := slices.IndexFunc(stable, func(s *kinds.Kind) bool { return s.GroupVersionKind() == k.GroupVersionKind() })
		if k.Experimental = i < 0; i >= 0 {
			markFields(&k.Schema, &stable[i].Schema)
		}
	}
}

func markFields(s, stable *kinds.Schema) {
	if s == nil {
		return
	}
	if s.Experimental = stable == nil; stable == nil {
		return
	}
	markFields(s.Items, stable.Items)
	markFields(s.Values, stable.Values)
	for i := range s.Fields {
		markFields(&s.Fields[i], stable.Field(s.Fields[i].Name))
	}
}
