// Package tree holds the files of a source, as Flux's controllers would see
// them: a repository less what is ignored, or an artifact made from others.
package tree

import (
	"bytes"
	"io/fs"
	"iter"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/fluxcd/pkg/sourceignore"
	"github.com/fluxcd/pkg/sourceignore/gitignore"

	"github.com/kindsmith/kindsmith/kinds/document"
)

// File is read and parsed once, when first needed.
type File struct {
	// Name is how a finding names it.
	Name string
	// Foreign is set for a file that is not in the repository.
	Foreign bool
	Read    func() ([]byte, error)
	// Documents are none if the file cannot be read.
	Documents func() []document.Document
}

func newFile(name string, read func() ([]byte, error)) *File {
	f := &File{Name: name, Read: sync.OnceValues(read)}
	f.Documents = sync.OnceValue(func() []document.Document { return slices.Collect(document.All(f.Text())) })
	return f
}

// Foreign returns a file that was fetched or made.
func Foreign(name string, text []byte) *File {
	f := newFile(name, func() ([]byte, error) { return text, nil })
	f.Foreign = true
	return f
}

// Text returns the file's content, or nothing if it cannot be read.
func (f *File) Text() []byte {
	text, _ := f.Read()
	return text
}

// Place is a position in a file. The zero Place is nowhere.
type Place struct {
	File *File
	At   document.Position
}

// Line returns the text of the place's line.
func (p Place) Line() string {
	n := int32(0)
	for line := range bytes.Lines(p.File.Text()) {
		if n++; n == p.At.Line {
			return strings.TrimRight(string(line), "\r\n")
		}
	}
	return ""
}

// Tree is a view of files by clean slash-separated paths, whose top is ".".
type Tree struct {
	files map[string]*File
	// folders has the sorted names in each folder, and links the paths of the links that were left out.
	folders map[string][]string
	links   map[string]bool
	top     string
	ignore  gitignore.Matcher
}

// New returns a tree of the files.
func New(files map[string]*File) *Tree {
	t := &Tree{files: files, folders: map[string][]string{".": nil}, top: "."}
	for name := range files {
		for known := false; !known && name != "."; name = path.Dir(name) {
			_, known = t.folders[path.Dir(name)]
			t.folders[path.Dir(name)] = append(t.folders[path.Dir(name)], path.Base(name))
		}
	}
	for _, names := range t.folders {
		slices.Sort(names)
	}
	return t
}

// Open lists a folder, whose files are named after the given name of it. It
// leaves out links, as Flux does, and so reads nothing outside the folder.
func Open(root *os.Root, name string) (*Tree, error) {
	t := &Tree{files: map[string]*File{}, folders: map[string][]string{".": nil}, links: map[string]bool{}, top: "."}
	return t, fs.WalkDir(os.DirFS(root.Name()), ".", func(at string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil || at == ".":
			return err
		case entry.IsDir() && entry.Name() == ".git":
			return fs.SkipDir
		case entry.IsDir():
			t.folders[at] = nil
		case entry.Type().IsRegular():
			t.files[at] = newFile(filepath.Join(name, filepath.FromSlash(at)), func() ([]byte, error) { return ReadFile(root.Open, at) })
		default:
			t.links[at] = true
			return nil
		}
		t.folders[path.Dir(at)] = append(t.folders[path.Dir(at)], entry.Name())
		return nil
	})
}

// Sub returns the tree below a folder.
func (t Tree) Sub(dir string) *Tree {
	t.top = path.Join(t.top, dir)
	return &t
}

// Ignoring returns the tree less what Flux leaves out of an artifact: its
// defaults, what .sourceignore files say, and a source's own patterns.
func (t Tree) Ignoring(own string) *Tree {
	var patterns []gitignore.Pattern
	var names []string
	for name := range t.files {
		if path.Base(name) == sourceignore.IgnoreFile {
			names = append(names, name)
		}
	}
	slices.SortFunc(names, func(a, b string) int { return len(a) - len(b) })
	for _, name := range names {
		patterns = append(patterns, sourceignore.ReadPatterns(bytes.NewReader(t.files[name].Text()), steps(path.Dir(name)))...)
	}
	patterns = append(patterns, sourceignore.ReadPatterns(strings.NewReader(own), steps(t.top))...)
	t.ignore = sourceignore.NewDefaultMatcher(patterns, nil)
	return &t
}

func steps(name string) []string {
	if name == "." {
		return nil
	}
	return strings.Split(name, "/")
}

// whole returns a path from the top of all files, or "" for one that leaves the tree.
func (t *Tree) whole(name string) string {
	if name = path.Clean(name); !fs.ValidPath(name) {
		return ""
	}
	return path.Join(t.top, name)
}

func (t *Tree) ignores(whole string, isDir bool) bool {
	return t.ignore != nil && whole != "." && t.ignore.Match(steps(whole), isDir)
}

// File returns the file at a path, or nil.
func (t *Tree) File(name string) *File {
	whole := t.whole(name)
	if f := t.files[whole]; f != nil && !t.ignores(whole, false) {
		return f
	}
	return nil
}

// IsDir reports whether there is a folder at a path. An ignored one is there if anything in it is not ignored.
func (t *Tree) IsDir(name string) bool {
	whole := t.whole(name)
	_, exists := t.folders[whole]
	return exists && (!t.ignores(whole, true) || len(t.List(name)) > 0)
}

// List returns the paths of what is in a folder.
func (t *Tree) List(dir string) []string {
	var names []string
	for _, name := range t.folders[t.whole(dir)] {
		if name = path.Join(dir, name); t.File(name) != nil || t.IsDir(name) {
			names = append(names, name)
		}
	}
	return names
}

// Walk returns the files at or below a path.
func (t *Tree) Walk(name string) iter.Seq2[string, *File] {
	return func(yield func(string, *File) bool) { t.walk(path.Clean(name), yield) }
}

func (t *Tree) walk(name string, yield func(string, *File) bool) bool {
	if f := t.File(name); f != nil {
		return yield(name, f)
	}
	for _, child := range t.folders[t.whole(name)] {
		if !t.walk(path.Join(name, child), yield) {
			return false
		}
	}
	return true
}

// Absence says why there is nothing at a path, as the end of a sentence about it.
func (t *Tree) Absence(name string) string {
	whole := t.whole(name)
	_, isFolder := t.folders[whole]
	for above := whole; above != "." && above != ""; above = path.Dir(above) {
		if t.links[above] {
			return "is behind a link, and Flux leaves links out of a source"
		}
	}
	switch {
	case whole == "":
		return "is outside the source"
	case t.files[whole] != nil || isFolder:
		return "is left out of the source by a .sourceignore, its ignore field or Flux's defaults"
	default:
		return "does not exist"
	}
}

// IsYAML reports whether Flux takes a file for manifests by its name.
func IsYAML(name string) bool { return path.Ext(name) == ".yaml" || path.Ext(name) == ".yml" }
