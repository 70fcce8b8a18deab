package layout

import (
	"cmp"
	"fmt"
	"os"
	"path"
	"slices"
	"strings"

	"github.com/kindsmith/kindsmith/kinds"
	"github.com/kindsmith/kindsmith/tools/app"
	"github.com/kindsmith/kindsmith/tools/layout/api"
)

// dir is a directory of the tree.
type dir struct {
	party
	name, path string
	parent     *dir
	children   []*dir
	// byName has the children by their names in lower case.
	byName     map[string]*dir
	naming     api.FileNaming
	objects    []*object
	extraFiles map[string][]byte
	// It renders bundles, or is a layout of an application's, or else is a node's.
	bundles []*bundle
	layout  *api.Layout
	owner   *owner
	node    *node
	// unit is the Kustomization whose path it is, if there is one.
	unit *unit
}

type node struct {
	*api.Node
	party
	dir    *dir
	bundle *bundle
	parent *node
}

type bundle struct {
	*api.Bundle
	party
	dir      *dir
	parent   *bundle
	children []*bundle
	// isGroup marks an ordered group of a built application.
	isGroup bool
}

// owner is an application, or the engine.
type owner struct {
	party
	bundle *bundle
	intent app.Intent
}

func isSegment(name string) bool {
	return name != "" && name != "." && name != ".." && len(name) <= 255 && !strings.ContainsAny(name, "/\\\x00\r\n")
}

func (p *planner) subdir(parent *dir, name string, at party) *dir {
	d := &dir{party: at, name: name, path: path.Join(parent.path, name), parent: parent, naming: parent.naming}
	if !isSegment(name) || strings.EqualFold(name, ".git") {
		p.refuse(at, CodePath, "%q cannot name the directory of %s: it must be one segment of a path", name, at.what)
	} else if first := parent.byName[strings.ToLower(name)]; first != nil {
		p.refuse(at, CodeTwoOwners, "%s and %s both have the directory %s; change a name or a dirName", first.what, at.what, d.path)
	}
	if parent.byName == nil {
		parent.byName = map[string]*dir{}
	}
	parent.byName[strings.ToLower(name)], parent.children = d, append(parent.children, d)
	return d
}

func (p *planner) walk() {
	rules, root := p.spec.Rules, &p.spec.Root
	at := party{"spec.root", "the root node"}
	top := path.Clean(strings.TrimLeft(cmp.Or(rules.ClusterName, root.Name, "cluster"), "/"))
	if slices.Contains(strings.Split(rules.ClusterName, "/"), "..") || strings.ContainsAny(rules.ClusterName, "\\\x00\r\n") || slices.Contains(strings.Split(strings.ToLower(top), "/"), ".git") {
		p.refuse(party{path: "spec.rules.clusterName"}, CodePath, "%q is no path inside the output", rules.ClusterName)
	}
	p.top = &dir{party: at, path: top, naming: rules.FileNaming}
	if p.rootDir = p.top; root.Name != "" && path.Base(top) != root.Name && rules.ClusterName != "" {
		p.rootDir = p.subdir(p.top, root.Name, at)
	} else if root.Name != "" && !isSegment(root.Name) {
		p.refuse(at.below("name"), CodePath, "%q must be one segment of a path", root.Name)
	}
	p.nodes, p.bundles, p.owners = map[string]*node{}, map[string]*bundle{}, map[identity]*object{}
	p.walkNode(&node{Node: root, party: at, dir: p.rootDir}, "")
	if only := p.top.children; rules.FlattenSingleTier && !strings.Contains(top, "/") && len(only) == 1 && len(only[0].children)+len(only[0].bundles) == 0 {
		p.top.children, p.top.byName, p.rootDir = nil, nil, p.top
	}
}

func (p *planner) walkNode(n *node, nodePath string) {
	if first := p.nodes[nodePath]; first != nil && n.dir.node != nil {
		p.refuse(n.party, CodeTwoOwners, "two nodes have the path %q; change a name", nodePath)
	}
	if p.nodes[nodePath] = n; n.dir.node == nil {
		n.dir.node = n
	}
	if b := n.Bundle; b != nil {
		at, d := party{n.path + ".bundle", fmt.Sprintf("the bundle %q", b.Name)}, n.dir
		switch name := cmp.Or(b.DirName, string(b.Name)); {
		case p.spec.Rules.BundleGrouping == api.ByName:
			d = p.subdir(d, name, at)
		case d == p.rootDir && p.rootUnit == nil: // the top cannot hold the Kustomization that applies it
			p.rootUnit = p.subdir(d, name, at)
			fallthrough
		case d == p.rootDir:
			d = p.rootUnit
		case !isSegment(name):
			p.refuse(at.below("dirName"), CodePath, "%q must be one segment of a path", name)
		}
		n.bundle = p.addBundle(b, at, d, nil)
	}
	for i := range n.Children {
		model := &n.Children[i]
		childPath := strings.TrimPrefix(nodePath+"/"+model.Name, "/")
		child := &node{Node: model, party: party{fmt.Sprintf("%s.children[%d]", n.path, i), fmt.Sprintf("the node %q", childPath)}, dir: n.dir, parent: n}
		if p.spec.Rules.NodeGrouping == api.ByName {
			child.dir = p.subdir(n.dir, model.Name, child.party)
		} else if !isSegment(model.Name) {
			p.refuse(child.below("name"), CodePath, "%q must be one segment of a path", model.Name)
		}
		p.walkNode(child, childPath)
	}
}

func (p *planner) addBundle(model *api.Bundle, at party, d *dir, parent *bundle) *bundle {
	at.what = fmt.Sprintf("the bundle %q", model.Name)
	b := &bundle{Bundle: model, party: at, dir: d, parent: parent}
	if first := p.bundles[string(b.Name)]; first != nil {
		p.refuse(at, CodeTwoOwners, "the bundle at %s has the name %q too", first.path, b.Name)
	}
	if p.bundles[string(b.Name)], d.bundles = b, append(d.bundles, b); parent != nil {
		parent.children = append(parent.children, b)
	}
	for i := range b.Applications {
		a, at := &b.Applications[i], at.below("applications[%d]", i)
		if a.Build != "" {
			p.addBuilt(b, a, at)
			continue
		}
		o := &owner{party{at.path, fmt.Sprintf("the application %q", a.Name)}, b, app.Intent{PruneProtection: a.PruneProtection, ForceReplace: a.ForceReplace}}
		switch hasOwn := len(a.ExtraFiles)+len(a.ConfigMaps)+len(a.Layouts) > 0 || a.FileNaming != ""; {
		case a.Name == "":
			p.refuse(at, kinds.CodeRequired, "an application needs build, or a name")
		case hasOwn || p.spec.Rules.ApplicationGrouping == api.ByName:
			p.fill(p.layoutDir(d, &a.Layout, o), &a.Layout, o)
		default:
			p.refuseUncarried(&a.Unit, o.party, "it has no directory; set rules.applicationGrouping")
			p.fill(d, &a.Layout, o)
		}
	}
	for i := range b.Children {
		child := &b.Children[i]
		at := party{fmt.Sprintf("%s.children[%d]", at.path, i), fmt.Sprintf("the bundle %q", child.Name)}
		p.addBundle(child, at, p.subdir(d, cmp.Or(child.DirName, string(child.Name)), at), b)
	}
	return b
}

func (p *planner) layoutDir(parent *dir, layout *api.Layout, o *owner) *dir {
	d := p.subdir(parent, layout.Name, o.party)
	d.layout, d.owner, d.naming = layout, o, cmp.Or(layout.FileNaming, d.naming)
	return d
}

// fill adds what a layout holds to its directory.
func (p *planner) fill(d *dir, layout *api.Layout, o *owner) {
	p.addManifests(d, layout, o)
	for i, extra := range layout.ExtraFiles {
		at, content := o.below("extraFiles[%d]", i), []byte(extra.Content)
		if extra.From != "" {
			var err error
			if content, err = os.ReadFile(p.resolve(extra.From)); err != nil {
				p.refuse(at.below("from"), CodePath, "%v", err)
			}
		}
		if d.extraFiles == nil {
			d.extraFiles = map[string][]byte{}
		}
		switch {
		case !isSegment(extra.Name):
			p.refuse(at.below("name"), CodePath, "%q must be one segment of a path", extra.Name)
		case extra.From != "" && extra.Content != "":
			p.refuse(at, kinds.CodeAlternatives, "takes from or content, not both")
		case d.extraFiles[extra.Name] != nil:
			p.refuse(at.below("name"), CodeTwoOwners, "an earlier extra file has this name")
		}
		d.extraFiles[extra.Name] = content
	}
	for i, generated := range layout.ConfigMaps {
		p.addGenerated(d, generated, &owner{o.below("configMaps[%d]", i), o.bundle, o.intent})
	}
	for i := range layout.Layouts {
		inner := &layout.Layouts[i]
		o := &owner{party{fmt.Sprintf("%s.layouts[%d]", o.path, i), fmt.Sprintf("the layout %q", inner.Name)}, o.bundle, o.intent}
		p.fill(p.layoutDir(d, inner, o), inner, o)
	}
}

// each visits a directory and all below it, parents first.
func (d *dir) each(visit func(*dir)) {
	visit(d)
	for _, child := range d.children {
		child.each(visit)
	}
}

// applier returns the unit whose build holds the directory, or nil for the bootstrap's.
func (d *dir) applier() *unit {
	for d != nil && d.unit == nil {
		d = d.parent
	}
	if d == nil {
		return nil
	}
	return d.unit
}

// engine returns the directory of the engine's own objects.
func (p *planner) engine() *dir {
	if p.engineDir == nil {
		name := "flux-system"
		if p.spec.ArgoCD != nil {
			name = "argocd"
		}
		p.engineDir = p.subdir(p.top, name, party{"spec.rules", "the engine"})
	}
	return p.engineDir
}
