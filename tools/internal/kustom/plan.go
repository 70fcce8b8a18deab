package kustom

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"

	"sigs.k8s.io/kustomize/api/konfig"

	"github.com/kindsmith/kindsmith/kinds"
	"github.com/kindsmith/kindsmith/kinds/document"
	"github.com/kindsmith/kindsmith/tools/internal/manifest"
	"github.com/kindsmith/kindsmith/tools/internal/tree"
)

// plan is what a build will read, found before kustomize runs. It keeps
// kustomize off the network, says where objects come from, explains a failure,
// and lets a large build be split.
type plan struct {
	*Result
	tree *tree.Tree
	top  *folder
	// suspects would explain a failure. They count only if kustomize fails, since it is the judge.
	suspects []Fault
	leaves   []*leaf
	folders  []*folder
	given    edits
	// tangled is set where any object may bear on any other, and ownSchema where a kustomization brings its own OpenAPI.
	tangled, ownSchema bool
}

// folder is one use of a kustomization.
type folder struct {
	parent *folder
	// path is the file's in the tree, and file is nil if it is generated.
	path string
	file *tree.File
	// authored has positions. given is what kustomize gets, if that differs.
	authored, given *document.Node

	resources, components []*entry
	patches               []*patch
	// generated counts the objects of its generators.
	generated int
	// configures is set for a folder of plugin configurations, which are no objects.
	configures bool
}

// entry is an item of a kustomization's resources or components.
type entry struct {
	text, path string
	// One of these is set, unless the entry is at fault.
	file   *tree.File
	folder *folder
	// objects counts what it adds. It is bound if kustomize may rewrite references between those and others.
	objects int
	bound   bool
}

// leaf is an object as authored, or a generator's entry.
type leaf struct {
	folder  *folder
	file    *tree.File
	root    *document.Node
	kind    string
	name    string
	claimed bool
}

func (f *folder) place(n *document.Node) tree.Place { return tree.Place{File: f.file, At: n.Start()} }

// root returns the kustomization as kustomize gets it.
func (f *folder) root() *document.Node { return cmp.Or(f.given, f.authored) }

func (p *plan) suspect(at tree.Place, format string, args ...any) {
	p.suspects = append(p.suspects, Fault{at, fmt.Sprintf(format, args...)})
}

// kustomizationIn returns the path of a folder's kustomization, or "".
func kustomizationIn(t *tree.Tree, dir string) string {
	for _, name := range konfig.RecognizedKustomizationFileNames() {
		if t.File(path.Join(dir, name)) != nil {
			return path.Join(dir, name)
		}
	}
	return ""
}

// documents returns what can be read of a file, and notes what cannot.
func (p *plan) documents(file *tree.File) (roots []*document.Node) {
	p.Files = append(p.Files, file)
	docs := file.Documents()
	if _, err := file.Read(); err != nil && len(docs) == 0 {
		p.suspect(tree.Place{File: file}, "%v", err)
	}
	for i := range docs {
		for _, fault := range docs[i].Faults {
			at := tree.Place{File: file, At: fault.At}
			if p.suspect(at, "%s", fault.Message); fault.Code == document.TooLarge || fault.Code == document.TooDeep {
				p.Faults = append(p.Faults, Fault{at, fault.Message})
			}
		}
		if docs[i].Root.Kind != document.Null {
			roots = append(roots, &docs[i].Root)
		}
	}
	return roots
}

func (p *plan) readFolder(name string, parent *folder, configures bool) *folder {
	f := &folder{parent: parent, path: name, file: p.tree.File(name), authored: new(document.NewObject()), configures: configures}
	before := len(p.suspects)
	if roots := p.documents(f.file); len(roots) > 0 {
		f.authored = roots[0]
	} else if parent != nil && len(p.suspects) == before {
		p.suspect(tree.Place{File: f.file, At: document.Position{Line: 1, Column: 1}}, "the kustomization is empty")
	} else {
		p.Faults = append(p.Faults, p.suspects[before:]...)
	}
	return f
}

// fill reads all that a kustomization names.
func (p *plan) fill(f *folder) {
	p.folders = append(p.folders, f)
	// kustomize reads its own keys in any letter case.
	for _, member := range f.authored.Members() {
		switch key := strings.ToLower(member.Key); key {
		case "resources", "bases", "components":
			for _, item := range member.Items() {
				p.addEntry(f, item.Text, f.place(&item), key == "components")
			}
		case "patches", "patchesstrategicmerge", "patchesjson6902":
			for i := range member.Items() {
				item := &member.Children[i]
				p.addPatch(f, item, func(key string) tree.Place { return f.place(cmp.Or(item.Get(key), item)) })
			}
		case "configmapgenerator", "secretgenerator":
			p.addGenerators(f, &member, map[bool]string{true: "Secret", false: "ConfigMap"}[key == "secretgenerator"])
		case "transformers", "generators", "validators":
			p.tangled = true
			p.addPlugins(f, &member)
		case "vars", "replacements", "configurations", "crds", "openapi", "sortoptions":
			p.tangled, p.ownSchema = true, p.ownSchema || key == "openapi"
			p.refuseAddresses(f.file, &member)
		}
		if f.configures && !slices.Contains([]string{"apiVersion", "kind", "resources"}, member.Key) {
			p.Unread = cmp.Or(p.Unread, fmt.Sprintf("%s rewrites the configuration of plugins, which could make kustomize fetch", f.file.Name))
		}
	}
}

func (p *plan) addEntry(f *folder, text string, at tree.Place, isComponent bool) {
	const mostFolders = 100_000
	if isRemote(text) {
		p.Remote = append(p.Remote, Fault{at, text})
		f.given = new(withoutItem(*f.root(), text))
		return
	}
	e := &entry{text: text, path: path.Join(path.Dir(f.path), text)}
	if isComponent {
		f.components = append(f.components, e)
	} else {
		f.resources = append(f.resources, e)
	}
	if e.file = p.tree.File(e.path); e.file != nil && !isComponent {
		p.addFile(f, e)
		return
	}
	switch name := kustomizationIn(p.tree, e.path); {
	case e.file == nil && !p.tree.IsDir(e.path):
		p.suspect(at, "%q %s", text, p.tree.Absence(e.path))
	case name == "":
		p.suspect(at, "%q is no folder with a kustomization.yaml", text)
	case f.isWithin(name):
		p.Faults = append(p.Faults, Fault{at, fmt.Sprintf("%q leads back to a kustomization that includes it", text)})
	case len(p.folders) > mostFolders:
		p.Faults = []Fault{{at, fmt.Sprintf("the build reads more than %d kustomizations", mostFolders)}}
	default:
		e.folder = p.readFolder(name, f, f.configures)
		if (e.folder.authored.GetString("kind") == "Component") != isComponent {
			p.suspect(at, "%q must be under components if it is of kind Component, and under resources if not", text)
		}
		p.fill(e.folder)
		e.objects, e.bound = e.folder.generated, e.folder.generated > 0
		for _, inner := range slices.Concat(e.folder.resources, e.folder.components) {
			e.objects, e.bound = e.objects+inner.objects, e.bound || inner.bound
		}
	}
}

func (f *folder) isWithin(name string) bool {
	return f != nil && (f.path == name || f.parent.isWithin(name))
}

// withoutItem drops a text from a kustomization's lists.
func withoutItem(root document.Node, text string) document.Node {
	return root.Rewrite(func(n *document.Node) {
		if n.Kind == document.List {
			n.Children = slices.DeleteFunc(n.Children, func(item document.Node) bool { return item.Text == text })
		}
	})
}

func (p *plan) addFile(f *folder, e *entry) {
	for _, root := range p.documents(e.file) {
		if f.configures {
			p.refuseAddresses(e.file, root)
			continue
		}
		for _, object := range kinds.NewCatalog().Open(document.Document{Root: *root}) {
			l := &leaf{folder: f, file: e.file, root: &object.Root, kind: object.Kind, name: object.Root.GetString("metadata", "name")}
			p.checkObject(l)
			p.leaves = append(p.leaves, l)
			// kustomize knows of references only between Kubernetes' own kinds, and of none to a Namespace.
			group := manifest.Group(object.APIVersion)
			e.objects, e.bound = e.objects+1, e.bound || l.kind != "Namespace" && (!strings.Contains(group, ".") || strings.HasSuffix(group, ".k8s.io"))
		}
	}
}

// checkObject notes what kustomize refuses of any object, with a message that would repeat the whole of it.
func (p *plan) checkObject(l *leaf) {
	if l.root.IsZero() {
		return
	}
	at := tree.Place{File: l.file, At: l.root.At}
	if l.kind == "" {
		p.suspect(at, "the document has no kind, so it is no Kubernetes object")
	} else if l.root.Get("metadata", "name") == nil {
		p.suspect(at, "the %s has no metadata.name", l.kind)
	}
}

func (p *plan) addGenerators(f *folder, list *document.Node, kind string) {
	for i := range list.Items() {
		generator := &list.Children[i]
		f.generated++
		p.leaves = append(p.leaves, &leaf{folder: f, file: f.file, root: generator, kind: kind, name: generator.GetString("name")})
		for _, member := range generator.Members() {
			if !slices.Contains([]string{"files", "envs", "env"}, strings.ToLower(member.Key)) {
				continue
			}
			p.refuseAddresses(f.file, &member)
			for _, item := range member.Items() {
				p.needFile(f, item.Text[strings.IndexByte(item.Text, '=')+1:], f.place(&item))
			}
		}
	}
}

func (p *plan) needFile(f *folder, text string, at tree.Place) *tree.File {
	name := path.Join(path.Dir(f.path), text)
	file := p.tree.File(name)
	if file == nil {
		p.suspect(at, "%q %s", text, p.tree.Absence(name))
	} else {
		p.Files = append(p.Files, file)
	}
	return file
}

// addPlugins reads the configurations of kustomize's own plugins, which are inline, in files or in folders.
func (p *plan) addPlugins(f *folder, list *document.Node) {
	holder := &folder{parent: f, path: f.path, file: f.file, authored: f.authored, configures: true}
	for _, item := range list.Items() {
		inline := false
		for doc := range document.All([]byte(item.Text)) {
			if doc.Root.Kind == document.Object {
				inline = true
				p.refuseAddresses(f.file, &doc.Root)
			}
		}
		if isRemote(item.Text) && !inline {
			p.Unread = cmp.Or(p.Unread, fmt.Sprintf("%s names a remote plugin configuration, which is never fetched", f.file.Name))
		} else if !inline {
			p.addEntry(holder, item.Text, f.place(&item), false)
		}
	}
}
