package kustom

import (
	"bytes"
	"maps"
	"path"
	"slices"

	"github.com/kindsmith/kindsmith/kinds/document"
)

// partSize is how many objects a part is filled to. kustomize compares every
// object of a build with every other, so its time grows with their square.
const partSize = 32

// parts splits a build into ones that together give the same objects. Those
// that kustomize may tie to each other stay in one part.
func (p *plan) parts(apart bool) []edits {
	if apart {
		return p.apart()
	}
	if p.tangled {
		return []edits{nil}
	}
	return p.top.parts(!slices.ContainsFunc(p.folders, (*folder).mayRename))
}

// mayRename reports whether the kustomization can give an object another name, which references then follow.
func (f *folder) mayRename() bool {
	root := f.root()
	return f.generated > 0 || len(f.patches) > 0 || root.GetString("namespace")+root.GetString("namePrefix")+root.GetString("nameSuffix") != ""
}

// with returns the edit that leaves a kustomization only some of its resources.
func (f *folder) with(entries ...*entry) edits {
	var items []document.Node
	for _, e := range entries {
		items = append(items, document.NewString(e.text))
	}
	return edits{f.path: new(f.root().Without("bases").With(document.NewList(items...).As("resources"))).AppendJSON(nil)}
}

// parts splits a kustomization's resources. If nothing is renamed, no entry is bound to another.
func (f *folder) parts(allFree bool) []edits {
	total := 0
	for _, e := range f.resources {
		total += e.objects
	}
	// What the kustomization adds itself would be in every part.
	if total <= partSize || f.generated > 0 || slices.ContainsFunc(f.components, func(e *entry) bool { return e.objects > 0 }) {
		return []edits{nil}
	}
	var parts []edits
	var bound, batch []*entry
	filled := 0
	flush := func() {
		if len(batch) > 0 {
			parts, batch, filled = append(parts, f.with(batch...)), nil, 0
		}
	}
	for _, e := range f.resources {
		switch {
		case e.bound && !allFree && len(f.resources) > 1:
			bound = append(bound, e)
		case e.objects > partSize:
			flush()
			for _, inner := range e.parts(allFree) {
				part := f.with(e)
				maps.Copy(part, inner)
				parts = append(parts, part)
			}
		default:
			if batch, filled = append(batch, e), filled+e.objects; filled >= partSize {
				flush()
			}
		}
	}
	if flush(); len(bound) > 0 {
		parts = slices.Insert(parts, 0, f.with(bound...))
	}
	return parts
}

func (e *entry) parts(allFree bool) (parts []edits) {
	if e.folder != nil {
		return e.folder.parts(allFree)
	}
	if e.bound && !allFree {
		return []edits{nil}
	}
	for chunks := range slices.Chunk(slices.Collect(document.Split(e.file.Text(), document.MaxSize)), partSize) {
		var text bytes.Buffer
		for _, chunk := range chunks {
			text.WriteString("\n---\n")
			text.Write(chunk.Text)
		}
		parts = append(parts, edits{e.path: text.Bytes()})
	}
	return parts
}

// apart gives each folder of a plain build a part of its own, since overlays
// of one base hold the same objects. A folder or a file that another uses is built only there.
func (p *plan) apart() []edits {
	used := map[string]bool{}
	for _, f := range p.folders[1:] {
		for _, e := range f.resources {
			used[e.path] = true
		}
		for _, patch := range f.patches {
			used[path.Join(path.Dir(f.path), patch.path)] = true
		}
	}
	var parts []edits
	var files []*entry
	for _, e := range p.top.resources {
		switch {
		case used[e.path]:
		case e.folder != nil:
			parts = append(parts, p.top.with(e))
		default:
			files = append(files, e)
		}
	}
	loose := &folder{path: p.top.path, given: p.top.given, resources: files}
	for _, part := range loose.parts(true) {
		if part == nil {
			part = loose.with(files...)
		}
		parts = append(parts, part)
	}
	return parts
}
