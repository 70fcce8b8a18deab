package audit

import (
	"cmp"
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/kindsmith/kindsmith/kinds/document"
	"github.com/kindsmith/kindsmith/tools/internal/fetch"
	"github.com/kindsmith/kindsmith/tools/internal/tree"
)

// source is a Flux source, which is read or fetched when first opened.
type source struct {
	open func() (*content, error)
	// isLocal is set for the repository itself, which a cluster has whether or not it is declared.
	isLocal bool
}

// content is what a source holds.
type content struct {
	tree *tree.Tree
	// name is empty for the repository itself.
	name string
	// unpinned is the version that a source that can move had.
	unpinned string
	// partial says why the cluster may have files that the tree lacks.
	partial string
}

func (c *content) within() string {
	if c.name == "" {
		return ""
	}
	return " in " + c.name
}

// unreadable is the reason that a source is not at hand, where nothing is wrong.
type unreadable string

func (u unreadable) Error() string { return string(u) }

func localSource(t *tree.Tree) *source {
	return &source{isLocal: true, open: func() (*content, error) { return &content{tree: t}, nil }}
}

func unreadableSource(reason string) *source {
	return &source{open: func() (*content, error) { return nil, unreadable(reason) }}
}

// source returns nil for one that nothing has yielded so far.
func (c *cluster) source(wanted id) *source {
	if c.sources[wanted] == nil {
		if found := c.newSource(wanted); found != nil {
			c.sources[wanted] = found
		}
	}
	return c.sources[wanted]
}

func (c *cluster) newSource(wanted id) *source {
	declared := c.find(wanted)
	if dir := cmp.Or(c.settings.Sources[wanted.qualified()], c.settings.Sources[wanted.name]); dir != "" {
		return c.repositoryAt(dir, declared)
	}
	switch {
	case wanted.name == "":
		return unreadableSource("its source has no name that is known")
	case wanted.GroupKind == artifactKind && c.promised[wanted] != nil:
		return c.generated(wanted, c.promised[wanted])
	case wanted.GroupKind == artifactKind:
		return c.generatedByPattern(wanted)
	case c.isBootstrap(wanted):
		return c.repositoryAt(c.likeliestTop(wanted), declared)
	case declared == nil:
		return nil
	case c.isThisRepository(declared):
		return c.repositoryAt(c.likeliestTop(wanted), declared)
	case wanted.Kind == "OCIRepository":
		return &source{open: sync.OnceValues(func() (*content, error) { return c.pull(declared) })}
	default:
		return unreadableSource("its source is another repository or branch")
	}
}

func (c *cluster) repositoryAt(dir string, declared *object) *source {
	got := &content{tree: c.published.Sub(dir)}
	if declared != nil && declared.root.GetString("spec", "ignore") != "" {
		got.tree = c.repository.Sub(dir).Ignoring(declared.root.GetString("spec", "ignore"))
	}
	if declared != nil && (len(declared.root.Items("spec", "include")) > 0 || declared.root.IsTrue("spec", "recurseSubmodules")) {
		got.partial = "its source includes other repositories"
	}
	return &source{isLocal: true, open: func() (*content, error) { return got, nil }}
}

// isBootstrap reports whether a source is the one that the entry point comes from, which Git seldom declares.
func (c *cluster) isBootstrap(wanted id) bool {
	if wanted.remote != "" || !slices.Contains([]string{"GitRepository", "OCIRepository", "Bucket"}, wanted.Kind) {
		return false
	}
	isNamed := func(sync authored) bool { return sync.GetString("name") == wanted.name }
	if wanted.namespace == fluxNamespace && (wanted.name == fluxNamespace || slices.ContainsFunc(c.survey.syncs, isNamed)) {
		return true
	}
	// One that was made by hand has any name, and is then the only one that the entry point's Kustomizations use.
	uses := false
	for _, o := range c.units[0].objects {
		if o.GroupKind == kustomizationKind {
			if uses = o.sourceAt(o.root.Get("spec", "sourceRef")) == wanted; !uses {
				return false
			}
		}
	}
	return uses && c.find(wanted) == nil && c.units[0].definition == nil && len(c.survey.syncs)+len(c.survey.bootstrapped) == 0
}

// pathsInto returns the paths that the waiting units want of a source.
func (c *cluster) pathsInto(wanted id) (paths []string) {
	for _, u := range c.waiting {
		for _, spec := range []*document.Node{u.spec(), u.spec().Get("chart", "spec")} {
			dir := path.Join(".", cmp.Or(spec.GetString("path"), spec.GetString("chart")))
			if dir != "." && u.definition.sourceAt(spec.Get("sourceRef")) == wanted {
				paths = append(paths, dir)
			}
		}
	}
	return paths
}

func (c *cluster) countFolders(top string, paths []string) int {
	return len(slices.DeleteFunc(slices.Clone(paths), func(dir string) bool { return !c.published.IsDir(path.Join(top, dir)) }))
}

// likeliestTop is the repository's own for Git. An artifact may be made of a folder above the entry point.
func (c *cluster) likeliestTop(wanted id) string {
	best, paths := ".", c.pathsInto(wanted)
	for _, top := range above(c.settings.Entry) {
		if wanted.Kind != "GitRepository" && c.countFolders(top, paths) > c.countFolders(best, paths) {
			best = top
		}
	}
	return best
}

// isThisRepository compares a declared source with the bootstrap one or,
// where that is not declared, asks whether the folders that are wanted of it are here.
func (c *cluster) isThisRepository(declared *object) bool {
	address, ref := normalURL(declared.root.GetString("spec", "url")), refOf(declared.root.Get("spec", "ref"))
	sameRef := func(other string) bool {
		return ref == other || isDefaultRef(ref) && isDefaultRef(other) && (ref == "" || other == "")
	}
	stated := false
	for known, s := range c.sources {
		if own := c.find(known); s.isLocal && own != nil && own.Kind == declared.Kind {
			if stated = true; normalURL(own.root.GetString("spec", "url")) == address && sameRef(refOf(own.root.Get("spec", "ref"))) {
				return true
			}
		}
	}
	for _, sync := range c.survey.syncs {
		if normalURL(sync.GetString("url")) == address {
			return sameRef(strings.TrimPrefix(sync.GetString("ref"), "refs/heads/"))
		}
	}
	paths := c.pathsInto(declared.id)
	return !stated && isDefaultRef(ref) && 2*c.countFolders(c.likeliestTop(declared.id), paths) >= max(len(paths), 1)
}

func refOf(ref *document.Node) string {
	text := cmp.Or(ref.GetString("commit"), ref.GetString("digest"), ref.GetString("name"), ref.GetString("semver"), ref.GetString("tag"), ref.GetString("branch"))
	return strings.TrimPrefix(text, "refs/heads/")
}

func isDefaultRef(ref string) bool {
	return slices.Contains([]string{"", "main", "master", "latest"}, ref)
}

// normalURL leaves the host and the path, which ssh and https share.
func normalURL(address string) string {
	_, rest, _ := strings.Cut(strings.ToLower(address), "://")
	return strings.TrimSuffix(strings.TrimSuffix(rest[strings.IndexByte(rest, '@')+1:], "/"), ".git")
}

func ociRef(repository *object) fetch.OCI {
	spec := repository.root.Get("spec")
	return fetch.OCI{
		URL: spec.GetString("url"), MediaType: spec.GetString("layerSelector", "mediaType"), Insecure: spec.IsTrue("insecure"),
		Digest: spec.GetString("ref", "digest"), Range: spec.GetString("ref", "semver"), Filter: spec.GetString("ref", "semverFilter"), Tag: spec.GetString("ref", "tag"),
	}
}

// fetched turns what the fetcher says of something that is not at hand into the reason for the report.
func fetched(a *fetch.Artifact, err error) (*fetch.Artifact, error) {
	if errors.Is(err, fetch.ErrOffline) {
		return nil, errNotFetched
	}
	return a, err
}

const (
	errNotFetched = unreadable("it is not in the cache, which --fetch fills")
	errUnknown    = unreadable("its address or version is a value that only the cluster knows")
)

func (c *cluster) pull(repository *object) (*content, error) {
	ref := ociRef(repository)
	if ref.URL == "" || repository.root.Get("spec", "ref") != nil && repository.root.Get("spec", "ref").HasUnknown() {
		return nil, errUnknown
	}
	a, err := fetched(c.fetcher.OCI(c.ctx, ref))
	if errors.Is(err, errNotFetched) && ref.Digest == "" {
		return nil, errNotFetched + ", and has no digest to pin it"
	} else if err != nil {
		return nil, err
	}
	got := &content{name: fetch.Redact(ref.URL)}
	if ref.Digest == "" {
		got.unpinned = a.Version
	}
	if got.tree, err = tree.Unpack(got.name, a.Data); err != nil {
		return nil, fmt.Errorf("%s is no tar.gz: %w", got.name, err)
	}
	return got, nil
}
