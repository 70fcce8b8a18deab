// Package filetree changes several files of a folder at once, so that a
// failure to write leaves the old ones whole.
package filetree

import (
	"errors"
	"maps"
	"os"
	"path"
	"slices"
)

// StagedSuffix ends the name of a file that is written and not yet in place.
// An interrupted run may leave such files.
const StagedSuffix = ".kindsmith-staged"

// Write gives the files of a folder their new contents, and deletes those
// whose content is nil. Paths are slash-separated and cannot leave the folder.
// Every file is written beside its place before the first is moved in.
func Write(dir string, files map[string][]byte) error {
	root, err := os.OpenRoot(dir)
	if err != nil {
		return err
	}
	defer root.Close()
	names := slices.Sorted(maps.Keys(files))
	written := slices.DeleteFunc(slices.Clone(names), func(name string) bool { return files[name] == nil })
	for i, name := range written {
		if err := stage(root, name, files[name]); err != nil {
			for _, staged := range written[:i+1] {
				_ = remove(root, staged+StagedSuffix) // the failure to report is the first
			}
			return err
		}
	}
	for _, name := range written {
		if err := root.Rename(name+StagedSuffix, name); err != nil {
			return err
		}
	}
	for _, name := range names {
		if files[name] != nil {
			continue
		}
		// What an interrupted run left staged may have been written over and moved by now.
		if err := remove(root, name); err != nil && !errors.Is(err, os.ErrNotExist) {
			return err
		}
	}
	return nil
}

func stage(root *os.Root, name string, content []byte) error {
	if err := root.MkdirAll(path.Dir(name), 0o755); err != nil {
		return err
	}
	return root.WriteFile(name+StagedSuffix, content, 0o644)
}

// remove deletes a file, and the folders that are empty without it.
func remove(root *os.Root, name string) error {
	err := root.Remove(name)
	for parent := path.Dir(name); parent != "." && root.Remove(parent) == nil; {
		parent = path.Dir(parent)
	}
	return err
}
