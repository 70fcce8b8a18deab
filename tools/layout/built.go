package layout

import (
	"cmp"
	"errors"
	"fmt"
	"reflect"
	"slices"

	"github.com/kindsmith/kindsmith/kinds"
	"github.com/kindsmith/kindsmith/kinds/document"
	"github.com/kindsmith/kindsmith/tools/app"
	appapi "github.com/kindsmith/kindsmith/tools/app/api"
	"github.com/kindsmith/kindsmith/tools/layout/api"
	"github.com/kindsmith/kindsmith/tools/policy"
	"github.com/kindsmith/kindsmith/tools/validate"
)

func (p *planner) read(at party, name string) (in app.Input, ok bool) {
	in.Name = p.resolve(name)
	var err error
	if in.Data, err = document.ReadFile(in.Name); err != nil {
		p.refuse(at, CodePath, "%v", err)
	}
	return in, err == nil
}

// buildApplications builds all files in one run, so that each sees the others' CRDs and names.
func (p *planner) buildApplications() (err error) {
	options, spec := &p.Build, party{path: "spec"}
	options.FluxNamespace = cmp.Or(string(p.spec.FluxNamespace), options.FluxNamespace)
	if len(p.spec.Profiles) > 0 {
		options.Profiles = nil
	}
	for i, name := range p.spec.Profiles {
		if in, ok := p.read(spec.below("profiles[%d]", i), name); ok {
			options.Profiles = append(options.Profiles, in)
		}
	}
	if p.spec.Policy != "" {
		if in, ok := p.read(spec.below("policy"), p.spec.Policy); ok {
			options.Policy, err = policy.Parse(in.Name, in.Data)
			findings, _ := errors.AsType[kinds.Findings](err)
			p.report(in.Name, findings)
		}
	}
	if p.checker, err = validate.NewChecker(validate.Options{Config: validate.Config{CRDs: options.CRDs}}); err != nil {
		return err
	}
	result, err := p.Registry.Build(p.ctx, p.readNode(&p.spec.Root, spec.below("root"), nil), *options)
	if err != nil {
		return err
	}
	p.built, p.problems = map[string][]*app.Bundle{}, append(p.problems, result.Warnings...)
	for _, built := range result.Bundles {
		p.built[built.File] = append(p.built[built.File], built)
	}
	return nil
}

// readNode adds the files to build of a node and all below it.
func (p *planner) readNode(n *api.Node, at party, inputs []app.Input) []app.Input {
	if n.Bundle != nil {
		inputs = p.readBundle(n.Bundle, at.below("bundle"), inputs)
	}
	for i := range n.Children {
		inputs = p.readNode(&n.Children[i], at.below("children[%d]", i), inputs)
	}
	return inputs
}

func (p *planner) readBundle(b *api.Bundle, at party, inputs []app.Input) []app.Input {
	for i := range b.Applications {
		if name := b.Applications[i].Build; name == "" {
			continue
		} else if in, ok := p.read(at.below("applications[%d].build", i), name); ok {
			inputs = append(inputs, in)
		}
	}
	for i := range b.Children {
		inputs = p.readBundle(&b.Children[i], at.below("children[%d]", i), inputs)
	}
	return inputs
}

// addBuilt puts an application's parts in a bundle, and its ordered groups in a chain of children.
func (p *planner) addBuilt(b *bundle, a *api.Application, at party) {
	if !reflect.ValueOf(a.Layout).IsZero() {
		p.refuse(at, CodeNotCarried, "beside build an application takes only its intent; write another for a name, files or settings")
	}
	for _, built := range p.built[p.resolve(a.Build)] {
		groups := built.Groups
		// Only where a child's Kustomization is in its parent's directory is it applied after the parent's objects.
		if len(groups) > 0 && len(built.Parts) > 0 && p.spec.Rules.Placement == api.Separate {
			groups = append([]app.Group{{Name: app.Shorten(built.Name, "-sources", maxUnitName), Parts: built.Parts}}, groups...)
		} else {
			p.addParts(b, a, at, built, built.Parts)
		}
		var before []string
		for _, group := range groups {
			model := &api.Bundle{Name: appapi.Name(group.Name), PostBuild: b.PostBuild, Decryption: b.Decryption}
			model.Settings, model.DependsOn, model.KustomizationName = b.Settings, before, appapi.Name(app.Shorten(group.Name, "", maxUnitName))
			if p.spec.ArgoCD == nil {
				model.Wait = cmp.Or(b.Wait, new(true)) // else the next group would follow as soon as this is applied
			}
			child := p.addBundle(model, party{path: at.path}, p.subdir(b.dir, group.Name, party{at.path, fmt.Sprintf("the group %q", group.Name)}), b)
			child.isGroup, before = true, []string{group.Name}
			p.addParts(child, a, at, built, group.Parts)
		}
	}
}

func (p *planner) addParts(b *bundle, a *api.Application, at party, built *app.Bundle, parts []*app.Part) {
	for _, part := range parts {
		owner := &owner{
			party: party{at.path, fmt.Sprintf("%q of the application %q", part.Name, built.Name)}, bundle: b,
			intent: app.Intent{PruneProtection: a.PruneProtection || part.Intent.PruneProtection, ForceReplace: a.ForceReplace || part.Intent.ForceReplace},
		}
		hooks, d := part.HookGroups(), b.dir
		if len(hooks) > 0 && p.spec.Rules.Placement != api.PerLayout {
			p.refuse(at, CodeNotCarried, "%s has hooks, whose order only the placement perLayout keeps; set rules.placement", owner.what)
			hooks = nil
		}
		if len(hooks) > 0 || part.LayoutName != "" || p.spec.Rules.ApplicationGrouping == api.ByName {
			d = p.layoutDir(b.dir, &api.Layout{Name: part.Name, Unit: api.Unit{KustomizationName: appapi.Name(part.LayoutName)}}, owner)
		}
		rest := slices.Clone(part.Objects)
		var before []string
		for _, group := range hooks {
			layout := &api.Layout{Name: group.Name, Unit: api.Unit{DependsOn: before}}
			if layout.Wait = cmp.Or(b.Wait, new(true)); group.Named {
				layout.KustomizationName = appapi.Name(group.Name)
			}
			p.addBuiltObjects(p.layoutDir(d, layout, owner), group.Objects, owner)
			rest, before = slices.DeleteFunc(rest, func(o *app.Object) bool { return slices.Contains(group.Objects, o) }), []string{group.Name}
		}
		p.addBuiltObjects(d, rest, owner)
	}
}

func (p *planner) addBuiltObjects(d *dir, objects []*app.Object, owner *owner) {
	for _, o := range objects {
		p.add(d, &object{root: o.Root, owner: owner, sorted: true})
	}
}
