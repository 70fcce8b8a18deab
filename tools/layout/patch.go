package layout

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/kindsmith/kindsmith/kinds/document"
	"github.com/kindsmith/kindsmith/tools/layout/api"
)

// placePatches gives a bundle's patches to the Kustomizations that build its objects.
func (p *planner) placePatches() {
	unitsOf := map[*bundle][]*unit{}
	for _, u := range p.units {
		holders := u.dir.bundles
		if u.dir.layout != nil {
			holders = []*bundle{u.bundle}
		}
		for _, b := range holders {
			if unitsOf[b] = append(unitsOf[b], u); b.isGroup {
				unitsOf[b.parent] = append(unitsOf[b.parent], u)
			}
		}
	}
	for _, u := range p.units {
		for _, b := range u.dir.bundles {
			p.placePatchesOf(b, unitsOf[b])
		}
	}
}

// placePatchesOf places a patch with no target by the objects that it names, while no earlier one can have renamed any.
func (p *planner) placePatchesOf(b *bundle, units []*unit) {
	allPlain := true
	for i, patch := range b.Patches {
		at := b.below("patches[%d]", i)
		names, isPlain := namedBy(patch.Patch)
		allPlain = allPlain && isPlain
		placed := false
		for _, u := range units {
			objects := u.dir.build()
			holdsAll := isPlain && !slices.ContainsFunc(names, func(id identity) bool {
				return !slices.ContainsFunc(objects, func(o *object) bool { return sameToKustomize(identityOf(&o.root), id) })
			})
			if patch.Target == nil && !holdsAll && (allPlain || u != b.dir.unit) {
				continue
			}
			u.patches, placed = append(u.patches, patch), true
			for _, o := range objects {
				id, other := identityOf(&o.root), o.owner.bundle
				if other != nil && other != b && other.dir == b.dir && (patch.Target != nil && maySelect(patch.Target, id) || patch.Target == nil && slices.Contains(names, id)) {
					p.refuse(at, CodeTwoOwners, "this patch of %s may change %s of %s, which shares its Kustomization; narrow the target, or set rules.bundleGrouping", b.what, id, other.what)
				}
			}
		}
		if !placed {
			p.refuse(at, CodeNotCarried, "no one Kustomization of %s builds %v; give the patch a target, or write one for each object", b.what, names)
		}
	}
}

func sameToKustomize(a, b identity) bool {
	a.namespace, b.namespace = cmp.Or(a.namespace, "default"), cmp.Or(b.namespace, "default")
	return a == b
}

// namedBy returns the objects of a strategic merge patch, and whether it is one that keeps their identities.
func namedBy(patch string) (names []identity, isPlain bool) {
	for doc := range document.All([]byte(patch)) {
		id := identityOf(&doc.Root)
		if len(doc.Faults) > 0 || id.kind == "" || id.name == "" {
			return nil, false
		}
		names = append(names, id)
	}
	return names, len(names) > 0 && !strings.Contains(patch, "internal.config.kubernetes.io/")
}

// maySelect reads no selector, and so errs towards yes.
func maySelect(t *api.Target, id identity) bool {
	for _, pair := range [][2]string{{t.Group, id.group}, {t.Kind, id.kind}, {t.Namespace, id.namespace}, {t.Name, id.name}} {
		if matches, err := regexp.MatchString("^(?:"+pair[0]+")$", pair[1]); pair[0] != "" && err == nil && !matches {
			return false
		}
	}
	return true
}

// build returns the objects that kustomize builds from a directory.
func (d *dir) build() []*object {
	objects := slices.Clone(d.objects)
	for _, child := range d.children {
		if child.unit == nil {
			objects = append(objects, child.build()...)
		}
	}
	return objects
}
