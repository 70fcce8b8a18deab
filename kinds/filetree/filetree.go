// Package filetree changes several files of a folder at once, so that a
// failure to write or an interrupt leaves the old ones whole.
package filetree

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"os/signal"
	"path"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"syscall"

	"golang.org/x/sync/errgroup"
)

// Write gives the files of a folder their new contents, and deletes those
// whose content is nil. Paths are slash-separated and cannot leave the folder.
//
// All is first written to a hidden folder that is named after the owner. Until
// then a failure or the context's end changes nothing; from then on Write
// finishes, and moves the files at the top first. A run that is killed leaves
// that folder, and the owner's next run removes it.
func Write(ctx context.Context, dir, owner string, files map[string][]byte) (err error) {
	root, err := os.OpenRoot(dir)
	if err != nil {
		return err
	}
	defer root.Close()
	staging := "." + strings.TrimPrefix(owner, ".") + ".staged"
	if err := root.RemoveAll(staging); err != nil {
		return err
	}
	defer func() { err = errors.Join(err, root.RemoveAll(staging)) }()

	names := slices.Sorted(maps.Keys(files))
	written := slices.DeleteFunc(slices.Clone(names), func(name string) bool { return files[name] == nil })
	moves, err := plan(root, written)
	if err == nil {
		err = stage(ctx, filepath.Join(dir, staging), written, files)
	}
	if err != nil {
		return fmt.Errorf("no file is changed: %w", err)
	}
	for _, name := range moves {
		if err := root.Rename(path.Join(staging, name), name); err != nil {
			return err
		}
	}
	for _, name := range names {
		if files[name] == nil {
			err = errors.Join(err, remove(root, name))
		}
	}
	return err
}

// Interruptible returns a context for a command's [Write], which an interrupt ends in place of the process.
func Interruptible(ctx context.Context) (_ context.Context, stop context.CancelFunc) {
	return signal.NotifyContext(ctx, os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
}

// plan returns what to move into place: each new folder whole, and the other files one by one.
func plan(root *os.Root, names []string) (moves []string, _ error) {
	isNew := map[string]bool{}
	for _, name := range names {
		if !fs.ValidPath(name) || !filepath.IsLocal(name) {
			return nil, fmt.Errorf("%q is no path inside the folder", name)
		}
		move, err := outermostNew(root, name, isNew)
		if err != nil {
			return nil, err
		}
		moves = append(moves, move)
	}
	moves = slices.Compact(moves)
	depth := func(name string) int { return strings.Count(name, "/") }
	slices.SortStableFunc(moves, func(a, b string) int { return depth(a) - depth(b) })
	return moves, nil
}

// outermostNew returns the first folder on the way to a file that is not there yet, or else the file.
func outermostNew(root *os.Root, name string, isNew map[string]bool) (string, error) {
	for end, c := range name {
		if c != '/' {
			continue
		}
		folder := name[:end]
		if _, known := isNew[folder]; !known {
			info, err := root.Stat(folder)
			if isNew[folder] = errors.Is(err, fs.ErrNotExist); err == nil && !info.IsDir() {
				return "", fmt.Errorf("%s is a file, where a folder is to be; move it away", folder)
			} else if err != nil && !isNew[folder] {
				return "", err
			}
		}
		if isNew[folder] {
			return folder, nil
		}
	}
	if info, err := root.Lstat(name); err == nil && info.IsDir() {
		return "", fmt.Errorf("%s is a folder, where a file is to be; move it away", name)
	}
	return name, nil
}

// stage writes the files below a new folder, which holds no link that could lead out of it.
func stage(ctx context.Context, staging string, names []string, files map[string][]byte) error {
	const filesPerJob = 64
	group, groupCtx := errgroup.WithContext(ctx)
	group.SetLimit(runtime.GOMAXPROCS(0))
	for some := range slices.Chunk(names, filesPerJob) {
		group.Go(func() (err error) {
			made := ""
			for i := 0; i < len(some) && err == nil && groupCtx.Err() == nil; i++ {
				file := filepath.Join(staging, some[i])
				if folder := filepath.Dir(file); folder != made {
					made, err = folder, os.MkdirAll(folder, 0o755)
				}
				if err == nil {
					err = writeFile(file, files[some[i]])
				}
			}
			return err
		})
	}
	return errors.Join(group.Wait(), context.Cause(ctx))
}

func writeFile(name string, data []byte) error {
	// O_NONBLOCK means nothing for a regular file, and spares Go four system calls that set and unset it.
	file, err := os.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_EXCL|syscall.O_NONBLOCK, 0o644)
	if err != nil {
		return err
	}
	_, err = file.Write(data)
	return errors.Join(err, file.Close())
}

// remove deletes a file, and the folders that are empty without it.
func remove(root *os.Root, name string) error {
	if err := root.Remove(name); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	for parent := path.Dir(name); parent != "."; parent = path.Dir(parent) {
		// A file or a link may stand where a folder was, and is not ours to remove.
		info, err := root.Lstat(parent)
		if stays := err == nil && (!info.IsDir() || root.Remove(parent) != nil); stays {
			break
		}
	}
	return nil
}
