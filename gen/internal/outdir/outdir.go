// Package outdir compares generated files with those on disk, and writes them.
package outdir

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path"
	"slices"
	"strings"

	"github.com/kindsmith/kindsmith/inventory"
)

// Change is a file on disk that differs from what is generated.
type Change struct {
	// Path is slash-separated, from the configuration's folder.
	Path string
	// Old is nil for a missing file, and New for a leftover one.
	Old, New []byte
}

// stagedSuffix ends the name of a file that is written and not yet in place.
const stagedSuffix = ".kindgen-staged"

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

// Apply makes the changes. Every new file is written beside its place before
// the first is moved in, so that a failure to write leaves the old output whole.
func Apply(dir string, changes []Change) error {
	root, err := os.OpenRoot(dir)
	if err != nil {
		return err
	}
	defer root.Close()
	for _, change := range changes {
		// A merge conflict may have pushed the header down, so look for it anywhere.
		if len(change.Old) > 0 && !bytes.Contains(change.Old, []byte(inventory.Header)) {
			return fmt.Errorf("%s lacks the generator's header, so it is not overwritten; move or delete it", change.Path)
		}
	}
	written := slices.DeleteFunc(slices.Clone(changes), func(c Change) bool { return c.New == nil })
	for i, change := range written {
		if err := stage(root, change); err != nil {
			for _, staged := range written[:i+1] {
				_ = remove(root, staged.Path+stagedSuffix) // the failure to report is the first
			}
			return err
		}
	}
	for _, change := range written {
		if err := root.Rename(change.Path+stagedSuffix, change.Path); err != nil {
			return err
		}
	}
	for _, change := range changes {
		if change.New != nil {
			continue
		}
		// What an interrupted run left staged may have been written over and moved by now.
		if err := remove(root, change.Path); err != nil && !strings.HasSuffix(change.Path, stagedSuffix) {
			return err
		}
	}
	return nil
}

func stage(root *os.Root, change Change) error {
	if err := root.MkdirAll(path.Dir(change.Path), 0o755); err != nil {
		return err
	}
	return root.WriteFile(change.Path+stagedSuffix, change.New, 0o644)
}

// remove deletes a file, and the folders that are empty without it.
func remove(root *os.Root, name string) error {
	err := root.Remove(name)
	for parent := path.Dir(name); parent != "." && root.Remove(parent) == nil; {
		parent = path.Dir(parent)
	}
	return err
}
