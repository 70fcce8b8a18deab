package layout

import (
	"bytes"
	"cmp"
	"errors"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/kindsmith/kindsmith/kinds/document"
	"github.com/kindsmith/kindsmith/tools/app"
	"github.com/kindsmith/kindsmith/tools/internal/manifest"
	"github.com/kindsmith/kindsmith/tools/internal/parallel"
	"github.com/kindsmith/kindsmith/tools/layout/api"
)

const listingFile = "kustomization.yaml"

// fileName is one that any file system takes. Objects that get the same share the file.
func (d *dir) fileName(o *object) string {
	id := identityOf(&o.root)
	name := id.kind + "-" + id.name
	if d.naming == api.NamespaceKindName {
		name = cmp.Or(id.namespace, "cluster") + "-" + name
	}
	name = strings.Map(func(r rune) rune {
		if r >= 'a' && r <= 'z' || r >= '0' && r <= '9' || r == '-' || r == '.' {
			return r
		}
		return '_'
	}, strings.ToLower(name))
	return cmp.Or(o.file, app.Shorten(name, ".yaml", 200))
}

// A file is the documents of one path.
type file struct {
	path    string
	objects []*object
	text    bytes.Buffer
	err     error
}

func (p *planner) files() (texts map[string][]byte, err error) {
	var all []*file
	texts = map[string][]byte{}
	p.top.each(func(d *dir) {
		files := d.files()
		taken := map[string]string{"kustomization.yml": "kustomize", "kustomization": "kustomize"}
		for name := range files {
			taken[name], all = "a file of objects", append(all, files[name])
		}
		claim := func(name, what string, at party) {
			if first := taken[strings.ToLower(name)]; first != "" {
				p.refuse(at, CodeTwoOwners, "%s and %s both have the path %s; change a name", first, what, path.Join(d.path, name))
			}
			taken[strings.ToLower(name)] = what
		}
		for _, name := range slices.Sorted(maps.Keys(d.byName)) {
			claim(d.byName[name].name, d.byName[name].what, d.byName[name].party)
		}
		for _, name := range slices.Sorted(maps.Keys(d.extraFiles)) {
			claim(name, "an extra file of "+d.what, d.party)
			texts[path.Join(d.path, name)] = d.extraFiles[name]
		}
	})
	if p.failed() {
		return nil, nil
	}
	parallel.Each(p.ctx, slices.Collect(slices.Chunk(all, 32)), func(batch []*file) {
		for _, f := range batch {
			f.write()
		}
	})
	for _, f := range all {
		texts[f.path], err = f.text.Bytes(), errors.Join(err, f.err)
	}
	return texts, err
}

func (f *file) write() {
	for i, o := range f.objects {
		if i > 0 {
			f.text.WriteString("---\n")
		}
		if o.sorted {
			o.root = o.root.Sorted()
		}
		f.err = errors.Join(f.err, o.root.WriteYAML(&f.text))
	}
}

// files returns a directory's files by name. Its listing has all that no Kustomization of its own applies.
func (d *dir) files() map[string]*file {
	files := map[string]*file{}
	var resources, generators []document.Node
	for _, o := range d.objects {
		if o.files != nil {
			metadata := o.root.Get("metadata")
			generator := metadata.Without("annotations").With(manifest.Tree(o.files).As("files"))
			if annotations := metadata.Get("annotations"); annotations != nil {
				generator = generator.Set(*annotations, "options", "annotations")
			}
			generators = append(generators, generator.As(""))
			continue
		}
		name := d.fileName(o)
		if files[name] == nil {
			files[name], resources = &file{path: path.Join(d.path, name)}, append(resources, text(name))
		}
		files[name].objects = append(files[name].objects, o)
	}
	for _, child := range d.children {
		if child.unit == nil {
			resources = append(resources, text(child.name))
		}
	}
	slices.SortFunc(resources, func(a, b document.Node) int { return strings.Compare(a.Text, b.Text) })
	listing := document.NewObject(text("kustomize.config.k8s.io/v1beta1").As("apiVersion"), text("Kustomization").As("kind"), document.NewList(resources...).As("resources"))
	if generators != nil {
		listing = listing.With(document.NewList(generators...).As("configMapGenerator"))
	}
	files[listingFile] = &file{path: path.Join(d.path, listingFile), objects: []*object{{root: listing}}}
	return files
}
