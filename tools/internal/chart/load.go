// Package chart loads Helm charts and renders them with Helm's own engine,
// as helm template does. It reads no cluster and opens no connection.
package chart

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"helm.sh/helm/v4/pkg/chart/loader/archive"
	helm "helm.sh/helm/v4/pkg/chart/v2"
	"helm.sh/helm/v4/pkg/chart/v2/loader"
	"helm.sh/helm/v4/pkg/ignore"

	"github.com/kindsmith/kindsmith/tools/internal/fetch"
	"github.com/kindsmith/kindsmith/tools/internal/tree"
)

// Chart serves one render, which changes it.
type Chart struct{ *helm.Chart }

// FromArchive loads a packaged chart.
func FromArchive(data []byte) (Chart, error) {
	files, err := archive.LoadArchiveFiles(bytes.NewReader(data))
	if err != nil {
		return Chart{}, err
	}
	return fromFiles(files)
}

func fromFiles(files []*archive.BufferedFile) (Chart, error) {
	if roomAfter(files, tree.MaxSize) < 0 {
		return Chart{}, fmt.Errorf("with its dependencies unpacked, %w", tree.ErrTooLarge)
	}
	loaded, err := loader.LoadFiles(files)
	return Chart{loaded}, err
}

// roomAfter counts archives inside archives too, each of which Helm limits only by itself.
func roomAfter(files []*archive.BufferedFile, room int) int {
	for _, file := range files {
		if room -= len(file.Data); room >= 0 && strings.HasPrefix(file.Name, "charts/") && path.Ext(file.Name) == ".tgz" {
			inner, _ := archive.LoadArchiveFiles(bytes.NewReader(file.Data)) // Helm reports one that it cannot read
			room = roomAfter(inner, room)
		}
	}
	return room
}

// Finder returns the tree that holds a path, and the path in it.
type Finder func(name string) (_ *tree.Tree, at string, _ error)

// In finds every path in one tree.
func In(t *tree.Tree) Finder {
	return func(name string) (*tree.Tree, string, error) { return t, name, nil }
}

// OnDisk finds a folder or an archive by its path from a folder.
func OnDisk(base string) Finder {
	return func(name string) (*tree.Tree, string, error) {
		if name = filepath.FromSlash(name); !filepath.IsAbs(name) {
			name = filepath.Join(base, name)
		}
		if info, err := os.Stat(name); err != nil || !info.IsDir() {
			data, err := tree.ReadFile(os.Open, name)
			return tree.New(map[string]*tree.File{"chart": tree.Foreign(name, data)}), "chart", err
		}
		root, err := os.OpenRoot(name)
		if err != nil {
			return nil, "", err
		}
		t, err := tree.Open(root, name) // the root is closed when the tree is let go
		return t, ".", err
	}
}

// Load loads a chart's folder or archive. A dependency that a folder does not
// hold is found as the chart is if it is local, and else fetched.
func Load(ctx context.Context, find Finder, name string, client *fetch.Client) (Chart, error) {
	return load(ctx, find, path.Clean(name), client, nil)
}

func load(ctx context.Context, find Finder, name string, client *fetch.Client, above []string) (Chart, error) {
	t, dir, err := find(name)
	if err != nil {
		return Chart{}, err
	}
	switch file := t.File(dir); {
	case file != nil:
		return FromArchive(file.Text())
	case !t.IsDir(dir):
		return Chart{}, fmt.Errorf("%q %s", dir, t.Absence(dir))
	case slices.Contains(above, name):
		return Chart{}, fmt.Errorf("%q depends on itself", name)
	}
	files, err := readFolder(t.Sub(dir))
	if err != nil {
		return Chart{}, err
	}
	loaded, err := fromFiles(files)
	if err != nil {
		return Chart{}, err
	}
	wanted := loaded.Metadata.Dependencies
	if loaded.Lock != nil {
		wanted = loaded.Lock.Dependencies
	}
	for _, dependency := range wanted {
		if slices.ContainsFunc(loaded.Dependencies(), func(held *helm.Chart) bool { return held.Name() == dependency.Name }) {
			continue
		}
		var inner Chart
		if local, ok := strings.CutPrefix(dependency.Repository, "file://"); ok {
			inner, err = load(ctx, find, path.Join(name, local), client, append(above, name))
		} else {
			inner, err = fetchDependency(ctx, client, dependency)
		}
		if err != nil {
			return Chart{}, fmt.Errorf("its dependency %s: %w", dependency.Name, err)
		}
		loaded.AddDependency(inner.Chart)
	}
	return loaded, nil
}

// ErrFetch is in the error about a dependency that could not be fetched.
var ErrFetch = errors.New("cannot be fetched")

func fetchDependency(ctx context.Context, client *fetch.Client, dependency *helm.Dependency) (Chart, error) {
	if dependency.Repository == "" {
		return Chart{}, errors.New("it is not in the charts folder, and names no repository")
	}
	fetched, err := client.Chart(ctx, fetch.Chart{Repository: dependency.Repository, Name: dependency.Name, Version: dependency.Version})
	if err != nil {
		return Chart{}, fmt.Errorf("%w: %w", ErrFetch, err)
	}
	return FromArchive(fetched.Data)
}

// readFolder reads what a .helmignore does not leave out.
func readFolder(t *tree.Tree) (files []*archive.BufferedFile, err error) {
	rules := ignore.Empty()
	if file := t.File(ignore.HelmIgnore); file != nil {
		if rules, err = ignore.Parse(bytes.NewReader(file.Text())); err != nil {
			return nil, err
		}
	}
	rules.AddDefaults()
	room := tree.MaxSize
	var read func(dir string) error
	read = func(dir string) error {
		for _, name := range t.List(dir) {
			switch file := t.File(name); {
			case rules.Ignore(name, entryInfo{isDir: file == nil}):
			case file == nil:
				err = read(name)
			default:
				var text []byte
				text, err = file.Read()
				if room -= len(text); room < 0 {
					return tree.ErrTooLarge
				}
				files = append(files, &archive.BufferedFile{Name: name, Data: bytes.TrimPrefix(text, []byte("\ufeff"))})
			}
			if err != nil {
				return err
			}
		}
		return nil
	}
	err = read(".")
	return files, err
}

// entryInfo is all that Helm's ignore rules ask of a file.
type entryInfo struct {
	fs.FileInfo
	isDir bool
}

func (e entryInfo) IsDir() bool { return e.isDir }
