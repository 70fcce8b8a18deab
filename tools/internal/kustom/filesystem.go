package kustom

import (
	"errors"
	"fmt"
	"io/fs"
	"path"
	"path/filepath"
	"strings"

	"sigs.k8s.io/kustomize/kyaml/filesys"

	"github.com/kindsmith/kindsmith/tools/internal/tree"
)

// mountPoint is where kustomize finds the tree. Nothing is outside it.
const mountPoint = "/kindsmith-source"

// fileSystem gives kustomize a tree to read. A build calls no other method of
// the interface, and a call would be a panic that fails that build.
type fileSystem struct {
	filesys.FileSystem
	tree *tree.Tree
	// edits outrank given, and both the tree.
	given, edits edits
}

func inTree(name string) string {
	rest, inside := strings.CutPrefix(path.Clean(filepath.ToSlash(name))+"/", mountPoint+"/")
	if !inside {
		return ".."
	}
	return path.Clean(rest)
}

func (f fileSystem) IsDir(name string) bool { return f.tree.IsDir(inTree(name)) }

func (f fileSystem) Exists(name string) bool {
	return f.IsDir(name) || f.given[inTree(name)] != nil || f.tree.File(inTree(name)) != nil
}

func (f fileSystem) CleanedAbs(name string) (filesys.ConfirmedDir, string, error) {
	switch name = filepath.Clean(name); {
	case f.IsDir(name):
		return filesys.ConfirmedDir(name), "", nil
	case f.Exists(name):
		return filesys.ConfirmedDir(filepath.Dir(name)), filepath.Base(name), nil
	default:
		return "", "", fmt.Errorf("%s: %w", name, fs.ErrNotExist)
	}
}

var errNoFile = errors.New("no such file")

func (f fileSystem) ReadFile(name string) ([]byte, error) {
	at := inTree(name)
	for _, files := range []edits{f.edits, f.given} {
		if text := files[at]; text != nil {
			return text, nil
		}
	}
	if file := f.tree.File(at); file != nil {
		return file.Read()
	}
	return nil, &fs.PathError{Op: "open", Path: at, Err: errNoFile}
}
