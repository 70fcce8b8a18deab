package layout

import (
	"fmt"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/util/validation"

	"github.com/kindsmith/kindsmith/kinds"
	"github.com/kindsmith/kindsmith/kinds/document"
	"github.com/kindsmith/kindsmith/tools/app"
	"github.com/kindsmith/kindsmith/tools/internal/manifest"
	"github.com/kindsmith/kindsmith/tools/internal/parallel"
	"github.com/kindsmith/kindsmith/tools/layout/api"
	"github.com/kindsmith/kindsmith/tools/validate"
)

type identity struct{ group, kind, namespace, name string }

func (id identity) String() string {
	return id.kind + " " + strings.TrimPrefix(id.namespace+"/"+id.name, "/")
}

func identityOf(root *document.Node) identity {
	return identity{manifest.Group(root.GetString("apiVersion")), root.GetString("kind"), root.GetString("metadata", "namespace"), root.GetString("metadata", "name")}
}

type object struct {
	root  document.Node
	owner *owner
	// file, if set, outranks the directory's naming. A manifest keeps its keys' order, on which SOPS' MAC depends.
	file   string
	sorted bool
	// source is the file that a manifest was read from. Build has checked its own objects.
	source    string
	unchecked bool
	// files are those of a ConfigMap that kustomize generates.
	files []string
}

func text(s string) document.Node { return document.NewString(s) }

func newObject(apiVersion, kind, namespace, name string) document.Node {
	return document.NewObject(text(apiVersion).As("apiVersion"), text(kind).As("kind")).Set(text(name), "metadata", "name").Set(text(namespace), "metadata", "namespace")
}

// add puts an object in a directory, with its application's intent.
func (p *planner) add(d *dir, o *object) {
	id := identityOf(&o.root)
	if first := p.owners[id]; first != nil {
		remedy := "remove one, or rename it"
		if id.kind == "Kustomization" || id.kind == "Application" {
			remedy = "set kustomizationName"
		}
		p.refuse(o.owner.party, CodeTwoOwners, "%s belongs to both %s and %s; %s", id, first.owner.what, o.owner.what, remedy)
	}
	p.owners[id], d.objects = o, append(d.objects, o)
	for _, annotation := range p.annotationsFor(o.owner.intent) {
		if authored := o.root.Get("metadata", "annotations", annotation.Key); authored != nil && authored.Text != annotation.Text {
			p.refuse(o.owner.party, kinds.CodeForbidden, "%s has the annotation %s: %s, against the intent of %s", id, annotation.Key, authored.Text, o.owner.what)
		}
		o.root = o.root.Set(annotation, "metadata", "annotations", annotation.Key)
	}
}

func (p *planner) annotationsFor(intent app.Intent) (annotations []document.Node) {
	var options []string
	if intent.PruneProtection {
		annotations, options = append(annotations, text("disabled").As(fluxGroup+"/prune")), append(options, "Prune=false,Delete=false")
	}
	if intent.ForceReplace {
		annotations, options = append(annotations, text("enabled").As(fluxGroup+"/force")), append(options, "Force=true,Replace=true")
	}
	if p.spec.ArgoCD != nil && options != nil {
		return []document.Node{text(strings.Join(options, ",")).As("argocd.argoproj.io/sync-options")}
	}
	return annotations
}

func (p *planner) addManifests(d *dir, layout *api.Layout, o *owner) {
	for i, name := range layout.Manifests {
		in, _ := p.read(o.below("manifests[%d]", i), name)
		for doc := range document.All(in.Data) {
			p.addDocument(d, doc, object{owner: o, source: in.Name, unchecked: true})
		}
	}
	written, _ := kinds.Locate(p.root, o.path)
	for i := range layout.Objects {
		p.addDocument(d, document.Document{Root: written.Items("objects")[i]}, object{owner: o, source: p.file, unchecked: true})
	}
}

func (p *planner) addDocument(d *dir, doc document.Document, like object) {
	for _, entry := range p.checker.Catalog().Open(doc) {
		if p.report(like.source, append(entry.Findings, entry.Envelope...)); !entry.Findings.HasError() {
			o := like
			o.root = entry.Root
			p.add(d, &o)
		}
	}
}

func (p *planner) addGenerated(d *dir, generated api.ConfigMap, o *owner) {
	for i, name := range generated.Files {
		if d.extraFiles[name] == nil || len(validation.IsConfigMapKey(name)) > 0 {
			p.refuse(o.below("files[%d]", i), CodePath, "%q must be among the layout's extraFiles, and a ConfigMap's key", name)
		}
	}
	p.add(d, &object{root: newObject("v1", "ConfigMap", string(generated.Namespace), string(generated.Name)), owner: o, files: append([]string{}, generated.Files...)})
}

// checkObjects gives the manifests and the engine's objects their verdict, and holds the manifests to a policy that is given.
func (p *planner) checkObjects() {
	type job struct {
		*object
		findings kinds.Findings
	}
	var jobs []*job
	var crds []validate.Declaration
	p.top.each(func(d *dir) {
		for _, o := range d.objects {
			if o.unchecked {
				jobs = append(jobs, &job{object: o})
			}
			if o.root.GetString("kind") == "CustomResourceDefinition" {
				crds = append(crds, validate.Declaration{Root: &o.root, Place: o.source})
			}
		}
	})
	checker := p.checker.With(crds...)
	parallel.Each(p.ctx, jobs, func(j *job) { j.findings = p.verdict(checker, j.object) })
	for _, j := range jobs {
		for _, f := range j.findings {
			if id := identityOf(&j.root); f.Line == 0 && f.Severity == kinds.Error {
				p.refuse(j.owner.party, f.Code, "%s of %s: %s: %s", id, j.owner.what, f.Path, f.Message)
			} else {
				f.File = j.source
				p.problems = append(p.problems, app.Problem{Finding: f, Object: fmt.Sprint(id)})
			}
		}
	}
}

func (p *planner) verdict(checker *validate.Checker, o *object) kinds.Findings {
	entry := kinds.Entry{Root: o.root, APIVersion: o.root.GetString("apiVersion"), Kind: o.root.GetString("kind")}
	if b := o.owner.bundle; b != nil && b.PostBuild != nil {
		// Only Flux knows a variable's value; an audit checks the result.
		entry.Root = o.root.Rewrite(func(n *document.Node) {
			if n.Kind == document.String && strings.Contains(n.Text, "${") {
				n.Kind = document.Unknown
			}
		})
	}
	findings := checker.Check("", &entry).Findings
	if p.Build.Policy != nil && o.owner.bundle != nil {
		findings = append(findings, p.Build.Policy.Check(&o.root, checker.Catalog())...)
	}
	if k := checker.Catalog().Find(entry.APIVersion, entry.Kind); k != nil && k.Describe().Scope == kinds.Namespaced && o.root.GetString("metadata", "namespace") == "" {
		findings = append(findings, kinds.FindingAt(&o.root, "metadata", kinds.CodeRequired, "needs a namespace, as nothing in the tree gives it one"))
	}
	if o.root.GetString("metadata", "name") == "" && !slices.ContainsFunc(findings, func(f kinds.Finding) bool { return f.Path == "metadata.name" }) {
		findings = append(findings, kinds.FindingAt(&o.root, "metadata", kinds.CodeRequired, "needs a name, as kustomize takes no object without one"))
	}
	return findings
}
