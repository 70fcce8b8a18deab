// Package filetree changes several files of a folder at once, so that a
// failure to write leaves the old ones whole.
package filetree

import (
	"errors"
	"maps"
	"os"
	"path"
	"runtime"
	"slices"

	"golang.org/x/sync/errgroup"
)

// StagedSuffix ends the name of a file that is written and not yet in place.
// An interrupted run may leave such files.
const StagedSuffix = ".kindsmith-staged"

// Write gives the files of a folder their new contents, and deletes those
// whose content is nil. Paths are slash-separated and cannot leave the folder.
// Every file is written beside its place before the first is moved in, and
// those at the top are moved first.
func Write(dir string, files map[string][]byte) error {
	root, err := os.OpenRoot(dir)
	if err != nil {
		return err
	}
	defer root.Close()
	names := slices.Sorted(maps.Keys(files))
	written := slices.DeleteFunc(slices.Clone(names), func(name string) bool { return files[name] == nil })
	err = inFolders(root, written, func(folder *os.Root, name string) error {
		return folder.WriteFile(path.Base(name)+StagedSuffix, files[name], 0o644)
	})
	if err != nil {
		for _, staged := range written {
			_ = remove(root, staged+StagedSuffix) // the failure to report is the first
		}
		return err
	}
	err = inFolders(root, written, func(folder *os.Root, name string) error {
		return folder.Rename(path.Base(name)+StagedSuffix, path.Base(name))
	})
	if err != nil {
		return err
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

// inFolders works on the top's files and then, several at a time, on those of each folder, which it makes and opens once.
func inFolders(root *os.Root, names []string, work func(folder *os.Root, name string) error) error {
	byFolder := map[string][]string{}
	for _, name := range names {
		byFolder[path.Dir(name)] = append(byFolder[path.Dir(name)], name)
	}
	inFolder := func(dir string) error {
		if err := root.MkdirAll(dir, 0o755); err != nil {
			return err
		}
		folder, err := root.OpenRoot(dir)
		if err != nil {
			return err
		}
		defer folder.Close()
		for _, name := range byFolder[dir] {
			if err := work(folder, name); err != nil {
				return err
			}
		}
		return nil
	}
	if err := inFolder("."); err != nil {
		return err
	}
	var group errgroup.Group
	group.SetLimit(runtime.GOMAXPROCS(0))
	for dir := range byFolder {
		if dir != "." {
			group.Go(func() error { return inFolder(dir) })
		}
	}
	return group.Wait()
}

// remove deletes a file, and the folders that are empty without it.
func remove(root *os.Root, name string) error {
	err := root.Remove(name)
	for parent := path.Dir(name); parent != "."; parent = path.Dir(parent) {
		// A file or a link may stand where a folder was wanted, and is not ours to remove.
		if info, err := root.Lstat(parent); err == nil && (!info.IsDir() || root.Remove(parent) != nil) {
			break
		}
	}
	return err
}
