package layout

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/kindsmith/kindsmith/kinds"
	"github.com/kindsmith/kindsmith/kinds/document"
	appapi "github.com/kindsmith/kindsmith/tools/app/api"
	"github.com/kindsmith/kindsmith/tools/internal/manifest"
	"github.com/kindsmith/kindsmith/tools/layout/api"
)

const fluxGroup = "kustomize.toolkit.fluxcd.io"

type reference struct {
	Kind      string `json:"kind,omitempty"`
	Name      string `json:"name"`
	Namespace string `json:"namespace,omitempty"`
}

// kustomizationSpec is the part of Flux's that a layout writes. Durations stay as they are authored.
type kustomizationSpec struct {
	Path          string            `json:"path"`
	SourceRef     reference         `json:"sourceRef"`
	Interval      string            `json:"interval"`
	Timeout       string            `json:"timeout,omitempty"`
	RetryInterval string            `json:"retryInterval,omitempty"`
	Prune         bool              `json:"prune"`
	Wait          bool              `json:"wait,omitempty"`
	Force         bool              `json:"force,omitempty"`
	Suspend       bool              `json:"suspend,omitempty"`
	DependsOn     []reference       `json:"dependsOn,omitempty"`
	HealthChecks  []api.HealthCheck `json:"healthChecks,omitempty"`
	Patches       []api.Patch       `json:"patches,omitempty"`
	PostBuild     *appapi.Raw       `json:"postBuild,omitempty"`
	Decryption    *appapi.Raw       `json:"decryption,omitempty"`
}

func (p *planner) renderUnits() {
	if p.spec.ArgoCD != nil {
		p.checkArgoCD()
	}
	for _, u := range p.units {
		for key, values := range map[string]map[string]string{"labels": u.Labels, "annotations": u.Annotations} {
			if len(values) > 0 {
				u.object.root = u.object.root.Set(manifest.Tree(values), "metadata", key)
			}
		}
		if p.spec.ArgoCD != nil {
			u.object.root = p.application(u)
		} else {
			u.object.root = p.kustomization(u)
		}
	}
}

func (p *planner) prunes(u *unit) bool { return *cmp.Or(u.Prune, &p.spec.Prune) }

func (p *planner) kustomization(u *unit) document.Node {
	spec := kustomizationSpec{
		Path: u.dir.path, SourceRef: reference{string(u.source.Kind), string(u.source.Name), string(u.source.Namespace)},
		Interval: cmp.Or(u.Interval, p.spec.Interval), Timeout: u.Timeout, RetryInterval: u.RetryInterval,
		Prune: p.prunes(u), Wait: isTrue(u.Wait), Force: isTrue(u.Force), Suspend: isTrue(u.Suspend), HealthChecks: u.checks, Patches: u.patches,
	}
	for _, name := range u.dependsOn {
		spec.DependsOn = append(spec.DependsOn, reference{Name: name})
	}
	if u.bundle != nil {
		spec.PostBuild, spec.Decryption = u.bundle.PostBuild, u.bundle.Decryption
	}
	root := u.object.root.With(manifest.Tree(spec).As("spec"))
	// The build that holds this one would substitute in its patches and variables first.
	if host := u.host.applier(); host != nil && host.bundle != nil && host.bundle.PostBuild != nil && strings.Contains(new(manifest.Tree([]any{spec.Patches, spec.PostBuild})).JSON(), "${") {
		if strings.Contains(root.Get("metadata").JSON()+spec.Path, "${") {
			p.refuse(u.dir.party, CodeNotCarried, "%s substitutes in all of %s or in none, and a variable is both in its metadata and in its patches or postBuild", host.name, u.name)
		}
		root = root.Set(text("disabled"), "metadata", "annotations", fluxGroup+"/substitute")
	}
	return root
}

// checkArgoCD refuses what only Flux has.
func (p *planner) checkArgoCD() {
	refuse := func(at party, keys ...string) {
		written, _ := kinds.Locate(p.root, at.path)
		for _, key := range keys {
			if written.Get(key) != nil {
				p.refuse(at.below("%s", key), CodeNotCarried, "Argo CD has no such setting; remove it, or spec.argocd")
			}
		}
	}
	refuse(party{path: "spec"}, "bootstrap", "sourceRef", "interval")
	if p.checkURL(p.spec.ArgoCD.RepoURL, party{path: "spec.argocd.repoURL"}); p.spec.Rules.Placement != api.Separate {
		refuse(party{path: "spec.rules"}, "placement")
	}
	names := map[string]bool{}
	for _, u := range p.units {
		names[u.name] = true
	}
	for _, u := range p.units {
		for _, b := range u.dir.bundles {
			refuse(b.party, "sourceRef", "interval", "timeout", "retryInterval", "wait", "force", "healthChecks", "postBuild", "decryption")
		}
		if at := slices.IndexFunc(u.dependsOn, func(name string) bool { return !names[name] }); at >= 0 {
			p.refuse(u.dir.party, CodeNotCarried, "a sync wave cannot wait for %q, which is outside the tree; remove it from namedDependsOn", u.dependsOn[at])
		}
	}
}

// application orders by sync waves, as an Application has no dependencies.
func (p *planner) application(u *unit) document.Node {
	argo := p.spec.ArgoCD
	root := u.object.root.Set(text(argo.Project), "spec", "project").Set(text(argo.Server), "spec", "destination", "server").
		Set(manifest.Tree(map[string]string{"repoURL": argo.RepoURL, "targetRevision": argo.TargetRevision, "path": u.dir.path}), "spec", "source")
	if len(u.patches) > 0 {
		root = root.Set(manifest.Tree(u.patches), "spec", "source", "kustomize", "patches")
	}
	if !isTrue(u.Suspend) {
		root = root.Set(document.NewBool(p.prunes(u)), "spec", "syncPolicy", "automated", "prune")
	}
	if u.wave > 0 {
		root = root.Set(text(strconv.Itoa(u.wave)), "metadata", "annotations", "argocd.argoproj.io/sync-wave")
	}
	return root
}
