package audit

import (
	"bytes"
	"context"
	"fmt"
	"maps"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/kindsmith/kindsmith/kinds"
	"github.com/kindsmith/kindsmith/kinds/document"
	"github.com/kindsmith/kindsmith/tools/internal/manifest"
	"github.com/kindsmith/kindsmith/tools/internal/parallel"
	"github.com/kindsmith/kindsmith/tools/internal/tree"
	"github.com/kindsmith/kindsmith/tools/validate"
)

// survey is what the repository's files say as written, before any build.
type survey struct {
	tree           *tree.Tree
	kustomizations []authored
	// syncs are the settings with which the Flux Operator bootstraps a cluster.
	syncs []authored
	// bootstrapped are the folders that flux bootstrap has written to.
	bootstrapped []string
}

// authored is a part of a document in a file.
type authored struct {
	path string
	file *tree.File
	*document.Node
}

func newSurvey(ctx context.Context, t *tree.Tree) *survey {
	s := &survey{tree: t}
	var files []*authored
	for name, file := range t.Walk(".") {
		if tree.IsYAML(name) {
			files = append(files, &authored{path: name, file: file})
		}
		if dir, ok := strings.CutSuffix("/"+name, "/"+fluxNamespace+"/gotk-sync.yaml"); ok {
			s.bootstrapped = append(s.bootstrapped, path.Join(".", dir))
		}
	}
	matters := func(f *authored) bool {
		return bytes.Contains(f.file.Text(), []byte(kustomizationKind.Group)) || bytes.Contains(f.file.Text(), []byte("sync"))
	}
	parallel.Each(ctx, slices.Collect(slices.Chunk(files, 32)), func(some []*authored) {
		for _, f := range some {
			if matters(f) {
				f.file.Documents()
			}
		}
	})
	for _, f := range slices.DeleteFunc(files, func(f *authored) bool { return !matters(f) }) {
		for _, doc := range f.file.Documents() {
			s.add(f, &doc.Root)
		}
	}
	return s
}

func (s *survey) add(f *authored, root *document.Node) {
	if kindOf(root) == kustomizationKind && root.Get("spec", "sourceRef") != nil {
		s.kustomizations = append(s.kustomizations, authored{f.path, f.file, root})
	}
	// The Flux Operator's chart takes the same settings, in a release or in a file of values.
	sync := root.Get("instance", "sync")
	if kindOf(root) == releaseKind {
		sync = root.Get("spec", "values", "instance", "sync")
	} else if kindOf(root) == instanceKind {
		sync = root.Get("spec", "sync")
	}
	if sync.GetString("path") != "" {
		s.syncs = append(s.syncs, authored{f.path, f.file, sync})
	}
}

var variable = regexp.MustCompile(`\$\{[^}]*\}`)

// folders returns those that a path in a file may mean: from the top, or
// else from a folder above the file, which an artifact may be made of.
func (s *survey) folders(text, from string) []string {
	for _, top := range slices.Backward(above(from)) {
		found := []string{top}
		for step := range strings.SplitSeq(path.Join(".", variable.ReplaceAllString(text, "*")), "/") {
			var next []string
			for _, dir := range found {
				for _, name := range append(s.tree.List(dir), dir) {
					if matches, _ := path.Match(path.Join(dir, step), name); matches && s.tree.IsDir(name) {
						next = append(next, name)
					}
				}
			}
			found = next
		}
		if len(found) > 0 {
			return found
		}
	}
	return nil
}

// above returns the folders that hold a path, nearest first.
func above(name string) (dirs []string) {
	for name != "." {
		name = path.Dir(name)
		dirs = append(dirs, name)
	}
	return dirs
}

// entries returns the folders that Flux is bootstrapped with or, where none
// is shown, the outermost ones with a Kustomization that no other one builds.
func (s *survey) entries() []string {
	entries := slices.Clone(s.bootstrapped)
	for _, sync := range s.syncs {
		entries = append(entries, s.folders(sync.GetString("path"), sync.path)...)
	}
	if len(entries) == 0 {
		entries = s.unbuilt()
	}
	slices.Sort(entries)
	return slices.Compact(entries)
}

func (s *survey) unbuilt() (entries []string) {
	built, selfBuilt := map[string]bool{}, map[string]bool{}
	for _, k := range s.kustomizations {
		switch dir := path.Join(".", k.GetString("spec", "path")); {
		case !slices.Contains(above(k.path), dir):
			built[dir] = true
		case k.GetString("spec", "sourceRef", "name") == fluxNamespace || dir != ".":
			selfBuilt[dir] = true
		}
	}
	if len(selfBuilt) > 0 {
		return slices.Collect(maps.Keys(selfBuilt))
	}
	for _, k := range s.kustomizations {
		if !slices.ContainsFunc(above(k.path), func(dir string) bool { return built[dir] && dir != "." }) {
			entries = append(entries, path.Dir(k.path))
		}
	}
	// By Flux's convention, what is outside a clusters folder is included from one.
	if inClusters := slices.DeleteFunc(slices.Clone(entries), func(dir string) bool { return !strings.Contains("/"+dir+"/", "/clusters/") }); len(inClusters) > 0 {
		entries = inClusters
	}
	isEntry := map[string]bool{}
	for _, dir := range entries {
		isEntry[dir] = true
	}
	return slices.DeleteFunc(entries, func(dir string) bool {
		return slices.ContainsFunc(above(dir), func(outer string) bool { return isEntry[outer] })
	})
}

// entries returns the settings of each cluster to audit.
func (a *audit) entries(dir string) (clusters []validate.Cluster, _ error) {
	configured := map[string]validate.Cluster{}
	var names []string
	for _, c := range a.Clusters {
		names, configured[path.Clean(c.Entry)] = append(names, c.Entry), c
	}
	switch {
	case len(a.Entries) > 0:
		names = a.Entries
	case len(names) == 0:
		if names = a.survey.entries(); len(names) == 0 {
			names = []string{"."}
		}
	}
	for _, given := range names {
		name := path.Clean(filepath.ToSlash(given))
		// A shell completes the path from the working folder.
		if relative, err := filepath.Rel(manifest.DisplayName(dir), manifest.DisplayName(given)); err == nil && !a.published.IsDir(name) && a.published.IsDir(filepath.ToSlash(relative)) {
			name = filepath.ToSlash(relative)
		}
		if a.published.File(name) != nil {
			return nil, fmt.Errorf("the entry point %q is a file; name its folder", given)
		} else if !a.published.IsDir(name) {
			return nil, fmt.Errorf("the entry point %q %s%s", given, a.published.Absence(name), kinds.Suggest(name, a.survey.entries()))
		}
		c := configured[name]
		c.Entry = name
		for source, folder := range c.Sources {
			if !a.published.IsDir(folder) {
				return nil, fmt.Errorf("the folder %q of the source %s %s", folder, source, a.published.Absence(folder))
			}
		}
		if !slices.ContainsFunc(clusters, func(other validate.Cluster) bool { return other.Entry == name }) {
			clusters = append(clusters, c)
		}
	}
	return clusters, nil
}
