package layout

import (
	"cmp"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"golang.org/x/mod/module"

	"github.com/kindsmith/kindsmith/kinds"
	"github.com/kindsmith/kindsmith/kinds/document"
	appapi "github.com/kindsmith/kindsmith/tools/app/api"
	"github.com/kindsmith/kindsmith/tools/internal/manifest"
	"github.com/kindsmith/kindsmith/tools/layout/api"
)

// bootstrapSource is the one that the bootstrap makes, or that flux bootstrap would.
func (p *planner) bootstrapSource() api.SourceRef {
	source := api.SourceRef{Repository: api.Repository{Kind: api.Git}, Name: appapi.Name(p.namespace)}
	if b := p.spec.Bootstrap; b != nil {
		if source.Kind = b.Kind; b.Mode == api.Toolkit {
			source.Name = cmp.Or(appapi.Name(p.spec.Root.Name), source.Name)
		}
	}
	return source
}

func (p *planner) sourceOf(b *bundle) api.SourceRef {
	for ; b != nil; b = b.parent {
		if b.SourceRef != nil {
			return *b.SourceRef
		}
	}
	return *cmp.Or(p.spec.SourceRef, new(p.bootstrapSource()))
}

// nodeSource is that of the nearest bundle at or above a node, else the cluster's, else the one that all bundles below share.
func (p *planner) nodeSource(d *dir) api.SourceRef {
	for n := d.node; n != nil; n = n.parent {
		if n.bundle != nil {
			return p.sourceOf(n.bundle)
		}
	}
	var first *bundle
	d.each(func(below *dir) {
		for _, b := range below.bundles {
			if p.spec.SourceRef != nil || p.spec.Bootstrap != nil {
				return
			}
			if first = cmp.Or(first, b); p.sourceOf(first) != p.sourceOf(b) {
				p.refuse(d.party, kinds.CodeRequired, "%s has no one source, as %s and %s differ; set spec.sourceRef", d.what, first.what, b.what)
			}
		}
	})
	return p.sourceOf(first)
}

// hostSources puts each source that has a URL in the bootstrap's own build, which is applied before all that use it.
func (p *planner) hostSources() {
	hosted := map[identity]*unit{}
	for _, u := range p.units {
		source := p.sourceObject(u.source, u.dir.party)
		id := identityOf(&source)
		switch first := hosted[id]; {
		case p.spec.ArgoCD != nil:
		case u.source.URL == "":
			if u.source.Ref+u.source.SecretName != "" {
				p.refuse(u.dir.party, CodeNotCarried, "the source %s has a ref or a secretName and no url, so none is made", u.source.Name)
			}
		case first == nil:
			host := p.rootDir
			if hosted[id] = u; p.spec.Rules.Placement == api.Separate {
				host = p.engine()
			} else if host.unit != nil {
				host = p.top
			}
			p.add(host, &object{root: source, owner: &owner{party: party{u.dir.party.path, "the sourceRef.url of " + u.dir.what}}, sorted: true, unchecked: true})
		case first.source.Repository != u.source.Repository:
			p.refuse(u.dir.party, CodeTwoOwners, "%s and %s describe %s differently; change a sourceRef.name", first.dir.what, u.dir.what, id)
		}
	}
}

func (p *planner) checkURL(address string, at party) {
	if manifest.HoldsCredential(address) {
		p.refuse(at, kinds.CodeForbidden, "the repository's URL must not hold a credential; name a Secret")
	}
}

func (p *planner) sourceObject(source api.SourceRef, at party) document.Node {
	p.checkURL(source.URL, at)
	root := newObject("source.toolkit.fluxcd.io/v1", string(source.Kind), cmp.Or(string(source.Namespace), p.namespace), string(source.Name)).
		Set(text(source.URL), "spec", "url").Set(text(p.spec.Interval), "spec", "interval")
	if source.SecretName != "" {
		root = root.Set(text(source.SecretName), "spec", "secretRef", "name")
	}
	if source.Kind == api.OCI {
		return root.Set(text(cmp.Or(source.Ref, "latest")), "spec", "ref", "tag")
	}
	return root.Set(text(cmp.Or(source.Ref, "main")), "spec", "ref", "branch")
}

// bootstrap adds Flux itself to the tree, pointed at the top.
func (p *planner) bootstrap() {
	b, o := p.spec.Bootstrap, &owner{party: party{"spec.bootstrap", "the bootstrap"}}
	if b == nil || p.spec.ArgoCD != nil {
		return
	}
	p.addInstall(b, o)
	source := p.bootstrapSource()
	source.Repository = b.Repository
	sync := newObject(fluxGroup+"/v1", "Kustomization", p.namespace, p.namespace)
	if b.Mode == api.Operator {
		p.add(p.engine(), &object{root: p.fluxInstance(b, o), owner: o, sorted: true, unchecked: true})
		for _, made := range []document.Node{sync, p.sourceObject(source, o.party)} {
			if b.URL != "" {
				p.add(new(dir), &object{root: made, owner: o}) // the operator makes it, so it only takes the name
			}
		}
		return
	}
	if b.FluxVersion+b.Registry != "" {
		p.refuse(o.party, CodeNotCarried, "in the mode gotk, the install file decides fluxVersion and registry")
	}
	const file = "gotk-sync.yaml"
	if b.URL != "" {
		p.add(p.engine(), &object{root: p.sourceObject(source, o.party), owner: o, file: file, sorted: true, unchecked: true})
	}
	spec := kustomizationSpec{Path: p.top.path, Interval: p.spec.Interval, Prune: p.spec.Prune, SourceRef: reference{Kind: string(source.Kind), Name: string(source.Name)}}
	p.add(p.engine(), &object{root: sync.With(manifest.Tree(spec).As("spec")), owner: o, file: file, sorted: true, unchecked: true})
}

func (p *planner) fluxInstance(b *api.Bootstrap, o *owner) document.Node {
	if b.FluxVersion == "" || b.Registry == "" {
		p.refuse(o.party, kinds.CodeRequired, "a FluxInstance needs both fluxVersion and registry")
	}
	root := newObject("fluxcd.controlplane.io/v1", "FluxInstance", p.namespace, "flux").
		Set(text(b.FluxVersion), "spec", "distribution", "version").Set(text(b.Registry), "spec", "distribution", "registry")
	if b.URL == "" {
		return root
	}
	ref := cmp.Or(b.Ref, "latest")
	if b.Kind == api.Git {
		ref = "refs/heads/" + cmp.Or(b.Ref, "main")
	}
	sync := map[string]string{"kind": string(b.Kind), "url": b.URL, "ref": ref, "path": "./" + strings.TrimPrefix(p.top.path+"/", "./"), "interval": p.spec.Interval}
	if sync["path"] != "./" {
		sync["path"] = strings.TrimSuffix(sync["path"], "/")
	}
	if b.SecretName != "" {
		sync["pullSecret"] = b.SecretName
	}
	return root.Set(manifest.Tree(sync), "spec", "sync")
}

func (p *planner) addInstall(b *api.Bootstrap, o *owner) {
	name := b.Install
	if name == "" {
		if b.Mode == api.Toolkit || b.InstallModule != "" {
			p.refuse(o.below("install"), kinds.CodeRequired, "name the file of Flux's manifests")
		}
		return
	}
	if b.InstallModule != "" {
		dir, err := p.download(b.InstallModule)
		if err != nil {
			p.refuse(o.below("installModule"), CodePath, "%v", err)
			return
		}
		name = filepath.Join(dir, filepath.Clean("/"+name))
	}
	file := map[api.Mode]string{api.Toolkit: "gotk-components.yaml", api.Operator: "flux-operator.yaml"}[b.Mode]
	in, _ := p.read(o.below("install"), name)
	for doc := range document.All(in.Data) {
		p.addDocument(p.engine(), doc, object{owner: o, source: in.Name, file: file, unchecked: true})
	}
}

// download returns the folder of a pinned module, which the go command fetches and verifies.
func (p *planner) download(pin string) (string, error) {
	path, version, _ := strings.Cut(pin, "@")
	if err := module.Check(path, version); err != nil || module.CanonicalVersion(version) != version {
		return "", fmt.Errorf("%q is no module at one version, such as example.com/flux@v1.2.3", pin)
	}
	command := exec.CommandContext(p.ctx, "go", "mod", "download", "-json", pin)
	if command.Dir = os.TempDir(); p.Build.Offline {
		command.Env = append(os.Environ(), "GOPROXY=off")
	}
	var answer struct{ Dir, Error string }
	output, err := command.Output()
	if json.Unmarshal(output, &answer) != nil || answer.Dir == "" {
		return "", fmt.Errorf("go mod download: %s", cmp.Or(answer.Error, fmt.Sprint(err)))
	}
	return answer.Dir, nil
}
