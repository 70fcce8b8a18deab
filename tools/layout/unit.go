package layout

import (
	"cmp"
	"maps"
	"reflect"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/util/validation"

	"github.com/kindsmith/kindsmith/kinds"
	"github.com/kindsmith/kindsmith/tools/app"
	"github.com/kindsmith/kindsmith/tools/internal/manifest"
	"github.com/kindsmith/kindsmith/tools/layout/api"
)

// Flux labels all that it applies with the Kustomization's name.
const maxUnitName = validation.LabelValueMaxLength

// unit is the Kustomization, or the Application, of a directory.
type unit struct {
	api.Settings
	name      string
	dir, host *dir
	object    *object
	source    api.SourceRef
	// bundle gives it its substitution and decryption, and is nil for a node's.
	bundle    *bundle
	dependsOn []string
	checks    []api.HealthCheck
	patches   []api.Patch
	wave      int
}

func (b *bundle) unitName() string { return string(cmp.Or(b.KustomizationName, b.Name)) }

// KustomizationName returns the default name of the Kustomization of an application's layout.
func KustomizationName(unit, layout string) string {
	const longestLayout = maxUnitName - len("-") - 8
	switch whole := unit + "-" + layout; {
	case len(whole) <= maxUnitName:
		return whole
	case len(layout) > longestLayout:
		return strings.TrimLeft(strings.TrimRight(layout[:longestLayout], "-.")+"-"+app.Digest(whole)[:8], "-")
	default:
		prefix := strings.TrimRight(unit[:max(0, longestLayout-len(layout)-1)], "-.")
		return strings.TrimLeft(prefix+"-"+app.Digest(whole)[:8]+"-"+layout, "-")
	}
}

func (p *planner) refuseUncarried(u *api.Unit, at party, why string) {
	if !reflect.ValueOf(*u).IsZero() {
		var keys []string
		for _, member := range manifest.Tree(u).Children {
			keys = append(keys, member.Key)
		}
		p.refuse(at, CodeNotCarried, "%s has no Kustomization of its own to carry %s: %s", at.what, strings.Join(keys, ", "), why)
	}
}

func (p *planner) makeUnits() {
	perLayout := p.spec.Rules.Placement == api.PerLayout
	p.top.each(func(d *dir) {
		switch {
		case len(d.bundles) > 0:
			p.bundleUnit(d)
		case d.layout != nil && perLayout:
			b := d.owner.bundle
			name := cmp.Or(string(d.layout.KustomizationName), KustomizationName(b.dir.unit.name, d.name))
			p.addUnit(&unit{name: name, dir: d, bundle: b, Settings: inherit(d.layout.Settings, b.Settings), source: p.sourceOf(b)})
		case d.layout != nil:
			p.refuseUncarried(&d.layout.Unit, d.party, "set rules.placement to perLayout")
		case d != p.top && perLayout:
			name := cmp.Or(string(d.node.KustomizationName), strings.ReplaceAll(d.path, "/", "-")+"-node")
			p.addUnit(&unit{name: name, dir: d, Settings: d.node.Settings, source: p.nodeSource(d)})
		}
	})
	for _, nodePath := range slices.Sorted(maps.Keys(p.nodes)) {
		if n := p.nodes[nodePath]; n.unit() == nil {
			p.refuseUncarried(&n.Unit, n.party, "only a node below the top whose directory has no bundle gets one, under the placement perLayout")
		}
	}
	p.hostUnits()
	p.orderUnits()
}

func (n *node) unit() *unit {
	if n.dir.node != n || len(n.dir.bundles) > 0 {
		return nil
	}
	return n.dir.unit
}

func (p *planner) addUnit(u *unit) {
	if problems := validation.IsDNS1123Subdomain(u.name); len(problems) > 0 || len(u.name) > maxUnitName && p.spec.ArgoCD == nil {
		p.refuse(u.dir.party, kinds.CodeFormat, "the Kustomization of %s cannot be named %q, which is no DNS name of at most %d characters; set kustomizationName", u.dir.what, u.name, maxUnitName)
		u.name = app.Digest(u.name) // so that it is refused once
	}
	u.dir.unit, p.units = u, append(p.units, u)
}

// bundleUnit makes the one unit of a directory's bundles, which must agree.
func (p *planner) bundleUnit(d *dir) {
	first := d.bundles[0]
	d.party = first.party
	for _, b := range d.bundles[1:] {
		if !reflect.DeepEqual([]any{b.Settings, p.sourceOf(b), b.PostBuild, b.Decryption}, []any{first.Settings, p.sourceOf(first), first.PostBuild, first.Decryption}) {
			p.refuse(b.party, CodeNotCarried, "%s and %s share one Kustomization, and differ in their settings or source; set rules.bundleGrouping to byName", first.what, b.what)
		}
	}
	p.addUnit(&unit{name: first.unitName(), dir: d, bundle: first, Settings: first.Settings, source: p.sourceOf(first)})
}

func inherit(own, from api.Settings) api.Settings {
	merged := func(own, from map[string]string) map[string]string {
		all := map[string]string{}
		maps.Copy(all, from)
		maps.Copy(all, own)
		return all
	}
	return api.Settings{
		Interval: cmp.Or(own.Interval, from.Interval), Timeout: cmp.Or(own.Timeout, from.Timeout), RetryInterval: cmp.Or(own.RetryInterval, from.RetryInterval),
		Wait: cmp.Or(own.Wait, from.Wait), Prune: cmp.Or(own.Prune, from.Prune), Force: cmp.Or(own.Force, from.Force), Suspend: cmp.Or(own.Suspend, from.Suspend),
		Labels: merged(own.Labels, from.Labels), Annotations: merged(own.Annotations, from.Annotations),
	}
}

// hostUnits puts each unit's object, which has only its identity so far, where it is applied.
func (p *planner) hostUnits() {
	apiVersion, kind := fluxGroup+"/v1", "Kustomization"
	if p.spec.ArgoCD != nil {
		apiVersion, kind = "argoproj.io/v1alpha1", "Application"
	}
	for _, u := range p.units {
		if u.host = u.dir.parent; p.spec.Rules.Placement == api.Separate {
			u.host = p.engine()
		}
		u.object = &object{root: newObject(apiVersion, kind, p.namespace, u.name), owner: &owner{party: u.dir.party}, sorted: true, unchecked: true}
		p.add(u.host, u.object)
	}
	p.hostSources()
}

// orderUnits turns every reference into the name of a unit, or of a Kustomization outside the tree.
func (p *planner) orderUnits() {
	merged := map[string]string{}
	for _, u := range p.units {
		for _, b := range u.dir.bundles {
			if other, taken := merged[b.unitName()]; taken && other != u.name {
				p.refuse(b.party, CodeTwoOwners, "a bundle of the Kustomization %s has the name %q too; set kustomizationName", other, b.unitName())
			}
			merged[b.unitName()] = u.name
		}
	}
	for _, u := range p.units {
		var names []string
		switch d := u.dir; {
		case len(d.bundles) > 0:
			for _, b := range d.bundles {
				names = append(names, p.bundleDependencies(b)...)
				p.addChecks(u, b, merged)
			}
		case d.layout != nil:
			names = append(p.layoutDependencies(d), named(&d.layout.Unit)...)
		default:
			names = append(p.nodeDependencies(d.node), named(&d.node.Unit)...)
		}
		for _, name := range names {
			// Among bundles of one directory, a reference to another is one to itself.
			if name = cmp.Or(merged[name], name); !slices.Contains(u.dependsOn, name) && (name != u.name || len(u.dir.bundles) < 2) {
				u.dependsOn = append(u.dependsOn, name)
			}
		}
	}
}

func named(u *api.Unit) (names []string) {
	for _, name := range u.NamedDependsOn {
		names = append(names, string(name))
	}
	return names
}

func (p *planner) bundleDependencies(b *bundle) (names []string) {
	// In a directory of its own, a child's Kustomization does not wait for its umbrella's to apply it.
	if b.parent != nil && p.spec.Rules.Placement == api.Separate {
		names = slices.DeleteFunc(p.bundleDependencies(b.parent), func(name string) bool {
			return slices.ContainsFunc(b.parent.dir.bundles, func(sharer *bundle) bool { return sharer.unitName() == name })
		})
	}
	for i, name := range b.DependsOn {
		if other := p.bundles[name]; other != nil {
			names = append(names, other.unitName())
		} else if p.built != nil {
			p.refuse(b.below("dependsOn[%d]", i), app.CodeOrder, "no bundle is named %q%s", name, kinds.Suggest(name, slices.Sorted(maps.Keys(p.bundles))))
		}
	}
	return append(names, named(&b.Unit)...)
}

func (p *planner) nodeDependencies(n *node) (names []string) {
	for i, nodePath := range n.DependsOn {
		if other := p.nodes[nodePath]; other == nil {
			p.refuse(n.below("dependsOn[%d]", i), app.CodeOrder, "no node has the path %q%s", nodePath, kinds.Suggest(nodePath, slices.Sorted(maps.Keys(p.nodes))))
		} else if other.unit() == nil {
			p.refuse(n.below("dependsOn[%d]", i), app.CodeOrder, "%s cannot wait for %s, which has no Kustomization of its own; use namedDependsOn", n.what, other.what)
		} else {
			names = append(names, other.unit().name)
		}
	}
	return names
}

// layoutDependencies takes a name for a sibling's, else for that of the one such layout of the unit, else for a Kustomization's.
func (p *planner) layoutDependencies(d *dir) (names []string) {
	for i, name := range d.layout.DependsOn {
		var found []*dir
		if sibling := d.parent.byName[strings.ToLower(name)]; sibling != nil && sibling.layout != nil {
			found = append(found, sibling)
		} else {
			d.owner.bundle.dir.each(func(other *dir) {
				if other.name == name && other.layout != nil && other.owner.bundle.dir == d.owner.bundle.dir {
					found = append(found, other)
				}
			})
		}
		if len(found) > 1 {
			p.refuse(d.below("dependsOn[%d]", i), app.CodeOrder, "both %s and %s have this name; use namedDependsOn", found[0].path, found[1].path)
		}
		if len(found) > 0 {
			name = found[0].unit.name
		}
		names = append(names, name)
	}
	return names
}

// addChecks has an umbrella check its children, unless it waits: Flux then ignores all checks.
func (p *planner) addChecks(u *unit, b *bundle, merged map[string]string) {
	for _, child := range b.children {
		if !isTrue(u.Wait) {
			u.checks = append(u.checks, api.HealthCheck{APIVersion: fluxGroup + "/v1", Kind: "Kustomization", Name: child.dir.unit.name, Namespace: p.namespace})
		}
	}
	for _, check := range b.HealthChecks {
		if p.isUnitCheck(check) {
			if check.Name = cmp.Or(merged[check.Name], check.Name); check.Name == u.name {
				continue
			}
		}
		u.checks = append(u.checks, check)
	}
}

func (p *planner) isUnitCheck(check api.HealthCheck) bool {
	return check.Kind == "Kustomization" && cmp.Or(check.Namespace, p.namespace) == p.namespace
}

func isTrue(b *bool) bool { return b != nil && *b }
