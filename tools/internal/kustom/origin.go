package kustom

import (
	"cmp"
	"regexp"
	"slices"

	"github.com/kindsmith/kindsmith/kinds"
	"github.com/kindsmith/kindsmith/kinds/document"
	"github.com/kindsmith/kindsmith/tools/internal/tree"
)

// Object is one result of a build.
type Object struct {
	JSON []byte
	// Root is the JSON, whose positions mean nothing.
	Root document.Node

	// leaf is nil for an object that a plugin made, which is placed at the fallback.
	leaf     *leaf
	fallback func() tree.Place
}

var hashSuffix = regexp.MustCompile(`-[a-z0-9]{10}$`)

// trace pairs each object with the leaf that would have its identity, and
// then, since a patch may rename one, those that are left by kind.
func (p *plan) trace(overlay Overlay) {
	type identity struct{ kind, namespace, name string }
	by := map[identity][]*leaf{}
	for _, l := range p.leaves {
		namespace, name := l.expected()
		for _, id := range []identity{{l.kind, namespace, name}, {l.kind, "", name}, {l.kind, "", l.name}, {kind: l.kind}} {
			by[id] = append(by[id], l)
		}
	}
	claim := func(o *Object, id identity) {
		for ; o.leaf == nil && len(by[id]) > 0; by[id] = by[id][1:] {
			if l := by[id][0]; !l.claimed {
				o.leaf, l.claimed = l, true
			}
		}
	}
	for pass := range 3 {
		for _, o := range p.Objects {
			id := identity{o.Root.GetString("kind"), o.Root.GetString("metadata", "namespace"), o.Root.GetString("metadata", "name")}
			if o.fallback = func() tree.Place { return overlay.Locate("path") }; pass > 0 {
				id.namespace = ""
			}
			if pass == 2 {
				id.name = ""
			}
			if claim(o, id); o.leaf == nil {
				id.name = hashSuffix.ReplaceAllString(id.name, "")
				claim(o, id)
			}
		}
	}
}

// expected returns the namespace and the name that the kustomizations above a leaf give it.
func (l *leaf) expected() (namespace, name string) {
	namespace, name = cmp.Or(l.root.GetString("metadata", "namespace"), l.root.GetString("namespace")), l.name
	for f := l.folder; f != nil; f = f.parent {
		namespace = cmp.Or(f.root().GetString("namespace"), namespace)
		name = f.root().GetString("namePrefix") + name + f.root().GetString("nameSuffix")
	}
	if l.kind == "Namespace" {
		return "", cmp.Or(namespace, l.name)
	}
	return namespace, name
}

// match is how far an authored tree has the way to a value.
type match struct {
	node  *document.Node
	depth int
	// agrees is set if it has the value itself: the same scalar, or a container there.
	agrees bool
}

// Locate returns where the value at a path was authored, or its key, and whether that is in a patch.
func (o *Object) Locate(path string, atKey bool) (_ tree.Place, inPatch bool) {
	if o.leaf == nil {
		return o.fallback(), false
	}
	trail, rest := kinds.Trail(&o.Root, path)
	best := follow(trail, o.leaf.root)
	place := func(at document.Position) tree.Place { return tree.Place{File: o.leaf.file, At: at} }
	isScalar := len(trail[len(trail)-1].Children) == 0 && rest == ""
	if len(trail) > 1 || rest != "" {
		// Of equal matches the last patch holds, since it is applied last.
		for _, patch := range o.leaf.folder.patchesAbove() {
			m, placeIn := patch.find(o, trail, rest)
			if m.depth > best.depth || m.agrees && isScalar && (inPatch || !best.agrees) {
				best, place, inPatch = m, placeIn, true
			}
		}
	}
	if atKey && best.node.KeyAt.Line != 0 {
		return place(best.node.KeyAt), inPatch
	}
	return place(best.node.Start()), inPatch
}

// patchesAbove returns the patches that can reach a folder's objects, in the order applied.
func (f *folder) patchesAbove() (patches []*patch) {
	var add func(*folder)
	add = func(f *folder) {
		for _, component := range f.components {
			if component.folder != nil {
				add(component.folder)
			}
		}
		patches = append(patches, f.patches...)
	}
	for ; f != nil; f = f.parent {
		add(f)
	}
	return patches
}

// follow goes along a trail in another tree, whose top stands for the trail's first value.
func follow(trail []*document.Node, n *document.Node) match {
	m := match{node: n}
	for ; m.depth+1 < len(trail); m.depth++ {
		next := m.node.Get(trail[m.depth+1].Key)
		if trail[m.depth].Kind == document.List {
			next = sameItem(trail[m.depth], trail[m.depth+1], m.node.Items())
		}
		if next == nil {
			return m
		}
		m.node = next
	}
	last := trail[m.depth]
	m.agrees = len(last.Children) > 0 || document.Equal(last, m.node) || last.Text != "" && last.Text == m.node.Text
	return m
}

// sameItem finds a list's item among others: by its value, by what merges it, or by its place.
func sameItem(list, item *document.Node, others []document.Node) *document.Node {
	if i := slices.IndexFunc(others, func(other document.Node) bool { return document.Equal(item, &other) }); i >= 0 {
		return &others[i]
	}
	for _, key := range []string{"mountPath", "name", "containerPort", "port"} {
		i := slices.IndexFunc(others, func(other document.Node) bool {
			return item.Get(key) != nil && other.Get(key) != nil && document.Equal(item.Get(key), other.Get(key))
		})
		if i >= 0 {
			return &others[i]
		}
	}
	for i := range others {
		if len(others) == len(list.Children) && &list.Children[i] == item {
			return &others[i]
		}
	}
	return nil
}
