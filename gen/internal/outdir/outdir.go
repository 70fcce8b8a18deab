// Package outdir compares generated files with those on disk, and writes them.
package outdir

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"slices"

	"github.com/kindsmith/kindsmith/inventory"
	"github.com/kindsmith/kindsmith/kinds/filetree"
)

// Owner names the folder that the generator stages its files in.
const Owner = "kindgen"

// Change is a file on disk that differs from what is generated.
type Change struct {
	// Path is slash-separated, from the configuration's folder.
	Path string
	// Old is nil for a missing file, and New for a leftover one.
	Old, New []byte
}

// Compare returns the changed, missing and leftover files of the folders,
// sorted. Only a file with the generator's header can be left over.
func Compare(dir string, folders []string, files map[string][]byte) ([]Change, error) {
	root, err := os.OpenRoot(dir)
	if err != nil {
		return nil, err
	}
	defer root.Close()
	names := slices.Collect(maps.Keys(files))
	for _, folder := range folders {
		err := fs.WalkDir(root.FS(), folder, func(name string, entry fs.DirEntry, err error) error {
			if err == nil && entry.Type().IsRegular() {
				names = append(names, name)
			}
			return err
		})
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			return nil, err
		}
	}
	slices.Sort(names)
	var changes []Change
	for _, name := range slices.Compact(names) {
		old, err := root.ReadFile(name)
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			return nil, err
		}
		// A checkout on Windows may have changed the line endings, and that is no drift.
		old = normalized(old)
		if want, wanted := files[name]; wanted && !bytes.Equal(old, want) || !wanted && hasHeader(old) {
			changes = append(changes, Change{name, old, want})
		}
	}
	return changes, nil
}

func normalized(text []byte) []byte {
	if !bytes.Contains(text, []byte("\r\n")) {
		return text
	}
	return bytes.ReplaceAll(text, []byte("\r\n"), []byte("\n"))
}

func hasHeader(text []byte) bool {
	first, _, _ := bytes.Cut(text, []byte("\n"))
	return slices.Contains([]string{"// " + inventory.Header, "# " + inventory.Header, "<!-- " + inventory.Header + " -->"}, string(first))
}

// Apply makes the changes, or on a failure to write none of them.
func Apply(ctx context.Context, dir string, changes []Change) error {
	files := map[string][]byte{}
	for _, change := range changes {
		// A merge conflict may have pushed the header down, so look for it anywhere.
		if len(change.Old) > 0 && !bytes.Contains(change.Old, []byte(inventory.Header)) {
			return fmt.Errorf("%s lacks the generator's header, so it is not overwritten; move or delete it", change.Path)
		}
		files[change.Path] = change.New
	}
	return filetree.Write(ctx, dir, Owner, files)
}
